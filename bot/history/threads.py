"""A channel's past, as a source of solved threads and a rehearsal read it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, runtime_checkable

from bot.chat import Listed, Message
from retrieval.documents import thread_id


@dataclass(frozen=True)
class PastMessage:
    message: Message
    by_staff: bool = False
    ticked: bool = False
    """The asker or staff put a check mark on it."""


@dataclass(frozen=True)
class PastThread:
    """A message at the top of a channel, or a forum post, with its replies. It may have none."""

    messages: tuple[PastMessage, ...]
    """What people wrote, the opening message first. Nothing that a bot posted."""
    tagged_solved: bool = False
    bot_posts: tuple[datetime, ...] = ()
    """When bots posted in it, since a "that worked" after one is not about a person's reply."""

    @property
    def opening(self) -> Message:
        return self.messages[0].message

    @property
    def id(self) -> str:
        return thread_id(self.opening.platform, self.opening.channel, self.opening.id)


@dataclass(frozen=True)
class ListedThread:
    """What is known of a thread without a call of its own."""

    id: str
    """Its document's id."""
    mark: str
    """Changes with its opening message, its tags and its list of replies, but not their text."""
    active_at: datetime
    has_replies: bool
    read: Callable[[], Awaitable[PastThread | None]]
    """None if its opening message is gone."""


@runtime_checkable
class PastThreads(Protocol):
    """What a `Chat` may also be able to do, started or not. It leaves the bot its rate limit."""

    async def find_channel(self, name: str) -> Listed:
        """By id or name. It is `private` unless everyone is known to be able to read it."""

    async def threads_since(self, channel: str, since: datetime | None) -> list[ListedThread]:
        """Those that people have opened, newest first."""
