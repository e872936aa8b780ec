"""What the bot needs from a chat platform, in words that fit all of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Protocol, runtime_checkable

from storage.errors import DeskhandError


class ChatUnavailable(DeskhandError):
    """The platform may or may not have acted, and a later try can succeed."""


class ChatRefused(DeskhandError):
    """The platform did not act, and trying again will not help: a locked thread, say."""


class ChatLockedOut(ChatRefused):
    """The bot is kept out of the channel, until someone lets it in again."""


class ChatSignedOut(ChatLockedOut):
    """The bot is kept out of every channel: its token no longer works."""


class TokenRefused(DeskhandError):
    def __init__(self, message: str, setting: str) -> None:
        super().__init__(message)
        self.setting = setting


@dataclass(frozen=True)
class Listed:
    """Something that an admin can choose by name."""

    id: str
    name: str
    kind: str = "channel"
    """Or forum, group or person."""
    note: str = ""
    """What tells it from others of its name."""
    private: bool = False
    shared: bool = False
    """With another organisation."""

    @property
    def is_a_channel(self) -> bool:
        return self.kind in ("channel", "forum")


@dataclass(frozen=True)
class Person:
    id: str
    roles: tuple[str, ...] = ()
    """Role ids, where the platform sends them with the event."""
    external: bool = False
    """From another organisation, or from an unknown one. Never staff."""
    name: str = field(default="", compare=False)
    """As shown in chat, where the event says."""


@dataclass(frozen=True)
class Attachment:
    name: str
    location: str = ""
    """Whatever the adapter needs to download it. Dropped once it has been tried."""
    media_type: str = ""
    size: int = 0
    is_message: bool = False
    """The platform made it from a message that was too long to send."""
    excerpt: str = ""
    """What was worth keeping of its text, with secrets masked."""
    problem: str = ""
    """The name of the phrase that says why it could not be read."""


@dataclass(frozen=True)
class Message:
    """Written by a person. Adapters pass on nothing from bots, webhooks or the platform itself."""

    platform: str
    channel: str
    """The channel that settings name; for a message in a thread or forum post, its parent."""
    id: str
    thread: str | None
    """The thread that it is in. None at the top of a channel or DM, and for a post's opener."""
    author: Person
    text: str
    """Readable text, without the bot's mention or the platform's escapes."""
    sent_at: datetime
    to_bot: bool = False
    """It mentions the bot, replies to it, or is its command."""
    to_others: bool = False
    """It mentions or replies to other people, a group or everyone."""
    direct: bool = False
    title: str = ""
    """The title of the forum post that it opens."""
    has_attachments: bool = False
    replies_to: str | None = None
    """The id of the message that it replies to outside any thread."""
    reply_token: str = ""
    """Whatever the adapter needs to answer a command; handed back in `Place`."""
    link: str | None = field(default=None, compare=False)
    """Opens the message, or else its channel."""
    pick: tuple[str, int] | None = None
    """Not written but pressed: the id of an answer, and the number of an article that it offers."""
    by_reply: bool = False
    """It is `to_bot` only because it replies to one of the bot's posts."""
    in_group: bool = False
    """In a private conversation of several people, to which they have added the bot."""
    quoted: str = ""
    """A message that it forwards, or that it replies to while mentioning the bot."""
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class Place:
    """Where the bot posts."""

    channel: str
    thread: str | None = None
    """A thread's id, which is that of its first message. The adapter opens it if need be."""
    title: str = ""
    """The question. It names a new thread, and is quoted above the answer to a command."""
    direct: bool = False
    reply_token: str = ""


@dataclass(frozen=True)
class Reference:
    """A numbered source under a reply."""

    number: int
    title: str
    url: str | None = None
    note: str = ""


@dataclass(frozen=True)
class Button:
    action: str
    """Up to 80 characters of `[a-z0-9:_-]`. It holds row ids, so it outlives the process."""
    label: str
    group: str = ""
    """A new group starts a new row."""
    in_menu: bool = False
    """For staff, under a post that customers read: it goes in the platform's menu for the post."""


@dataclass(frozen=True)
class Post:
    """`text` is Markdown; all else is plain text. Nothing in it may ping anyone."""

    text: str
    references: tuple[Reference, ...] = ()
    footnote: str = ""
    buttons: tuple[Button, ...] = ()
    pings_on_call: bool = False
    """The adapter mentions those on call above it. That is the only mention there is."""

    def button_rows(self, width: int) -> list[list[Button]]:
        shown = (button for button in self.buttons if not button.in_menu)
        groups = [list(group) for _, group in groupby(shown, lambda button: button.group)]
        return [each[at : at + width] for each in groups for at in range(0, len(each), width)]


@dataclass(frozen=True)
class Delivery:
    key: str
    """Unique, up to 25 characters, and the same on every try."""
    place: Place
    part: Post
    created_at: datetime


@dataclass(frozen=True)
class FormField:
    name: str
    label: str
    value: str = ""


@dataclass(frozen=True)
class Form:
    """Submitting it makes a `Click` with this action and the fields' values."""

    action: str
    title: str
    fields: tuple[FormField, ...]


@dataclass(frozen=True)
class Click:
    platform: str
    id: str
    """The same on redelivery, and different for each press."""
    action: str
    person: Person
    values: Mapping[str, str] = field(default_factory=dict)
    message_id: str = ""
    """For a menu that is the same on every message: which one. `action` then lacks its ids."""


@dataclass(frozen=True)
class Reaction:
    """A thumb up or down, in any skin tone, put on a message or taken off it."""

    platform: str
    message_id: str
    channel: str
    """Where the event says the message is, which may be a thread's id."""
    person: Person
    up: bool
    added: bool


@dataclass(frozen=True)
class Deletion:
    """Messages that are gone from the chat, whoever wrote or deleted them."""

    platform: str
    channel: str
    message_ids: tuple[str, ...]
    thread: str | None = None
    """A thread that was deleted with all that was in it."""


class Listener(Protocol):
    """Each call only touches the database. Adapters acknowledge an event after it returns."""

    async def message_posted(self, message: Message) -> None: ...

    async def message_edited(self, message: Message) -> None:
        """The message as it is now. Its words may be unchanged."""

    async def clicked(self, click: Click) -> Post | Form | None:
        """What it returns is shown to the person who clicked, and to nobody else."""

    async def reacted(self, reaction: Reaction) -> None: ...

    async def deleted(self, deletion: Deletion) -> None: ...

    def events_were_missed(self, platform: str) -> None:
        """The adapter is back after a time in which it may not have heard everything."""


class Chat(Protocol):
    """Methods that call the platform raise `ChatUnavailable` or `ChatRefused`."""

    @property
    def platform(self) -> str: ...

    @property
    def connected(self) -> bool: ...

    async def check(self) -> list[str]:
        """Prove tokens, scopes and intents without listening; return lines worth showing.

        Raises `DeskhandError`, naming the fix.
        """

    async def start(self, listener: Listener) -> None:
        """Check, connect and return; from then on, reconnect whenever needed."""

    async def stop(self) -> None:
        """Close everything. Safe to call whether or not `start` succeeded."""

    def split(self, post: Post) -> list[Post]:
        """Parts that each fit one message. References, footnote and buttons go on the last."""

    async def post(self, delivery: Delivery) -> str:
        """Send one part and return the platform's id for it."""

    async def find(self, delivery: Delivery) -> str | None:
        """The platform's id if an earlier, unconfirmed try did arrive."""

    async def edit(self, place: Place, message_id: str, part: Post) -> None: ...

    async def history(self, place: Place, limit: int) -> list[Message]:
        """People's latest messages in a thread (its first included) or channel, oldest first."""

    async def written_since(self, channel: str, since: datetime) -> list[Message]:
        """What people have written in a channel and its threads, oldest first."""

    async def show_working(self, message: Message, working: bool) -> None:
        """Show or clear the sign that the bot is on it. Failing to is logged, never raised."""

    async def is_staff(self, person: Person) -> bool: ...


# What a `Chat` may also be able to do. Without it, the bot does without the feature.


@runtime_checkable
class Downloads(Protocol):
    async def locate(self, attachment: Attachment) -> Attachment:
        """With the name, type and address that its event may have left out."""

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        """From the platform's own hosts only. It stops one byte past `most_bytes`."""


@runtime_checkable
class Directory(Protocol):
    async def names(self, person: str, channel: str) -> tuple[str, str]:
        """Of a person and a channel, by their ids. Empty where the bot may not know."""


@runtime_checkable
class Browsable(Protocol):
    async def channels(self) -> list[Listed]:
        """Those that the bot can read."""

    async def groups(self) -> list[Listed]: ...

    async def people(self, name: str) -> list[Listed]: ...

    async def invite_link(self) -> str:
        """Empty unless a link adds the bot."""


@runtime_checkable
class Inspectable(Protocol):
    async def inspect(self) -> list[str]:
        """What is wrong with the channels and people in the settings, each with its fix."""


@runtime_checkable
class Forums(Protocol):
    async def mark_solved(self, place: Place, solved: bool) -> None:
        """Does nothing unless the place is a post in a forum that has a tag for this."""
