"""A channel's past, as a source of solved threads and a rehearsal read it."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, runtime_checkable

from bot.chat import Listed, Message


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
    def document_id(self) -> str:
        """What every source stores it under."""
        return thread_document_id(self.opening.platform, self.opening.channel, self.opening.id)


def thread_document_id(platform: str, channel: str, thread: str) -> str:
    return f"{platform}:{channel}:{thread}"


@runtime_checkable
class PastThreads(Protocol):
    """What a `Chat` may also be able to do, started or not. It leaves the bot its rate limit."""

    async def find_channel(self, name: str) -> Listed:
        """By id or name. It is `private` unless everyone is known to be able to read it."""

    def threads_since(self, channel: str, since: datetime) -> AsyncIterator[PastThread]:
        """Those that people opened since then, newest first."""
