"""What a source must do: report what it sees. Comparing and deleting are the runner's job."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from retrieval.documents import Document, DocumentKey
from storage.errors import DeskhandError


class SourceFailed(DeskhandError):
    """The source cannot go on. What it reported so far counts, but the listing is incomplete."""


class Stopped(DeskhandError):
    def __init__(self) -> None:
        super().__init__("The sync was stopped. What it stored stays, and the next one carries on.")


@dataclass(frozen=True)
class Reply:
    text: str
    """Markdown, as it was written: with greeting, signature and quoted mail."""
    by_agent: bool


@dataclass(frozen=True)
class Ticket:
    """A solved ticket before cleaning and redaction. Sources leave private notes out of it."""

    id: str
    subject: str
    description: str
    replies: tuple[Reply, ...]
    """The public conversation, oldest first, without what bots and triggers wrote."""
    names: tuple[str, ...] = ()
    """People named in the ticket's own fields, to be redacted from its text."""
    requester: str | None = None
    """The requester's id or address. Only a keyed hash of it is stored."""
    url: str | None = None
    updated_at: datetime | None = None


@dataclass(frozen=True)
class Upsert:
    item: Document | Ticket


@dataclass(frozen=True)
class Gone:
    """Deleted, restricted, drafted or reopened. Always applied, even if the sync then fails."""

    key: DocumentKey
    reason: str


@dataclass(frozen=True)
class Skipped:
    """Something that could not be used this time. What was stored of it stays."""

    where: str
    reason: str
    key: DocumentKey | None = None
    hides_documents: bool = False
    """It may have held any document (a folder, a broken line), so absence proves nothing."""


@dataclass(frozen=True)
class Checkpoint:
    """Saved once everything reported before it is stored, and handed to the next `read`."""

    state: Mapping[str, Any]


@dataclass(frozen=True)
class Expected:
    """How many items there will be, for the progress bar."""

    count: int


@dataclass(frozen=True)
class Unchanged:
    """Still there, and known from a `CacheEntry` to be what is stored."""

    key: DocumentKey


@dataclass(frozen=True)
class Remember:
    """A note on one page or topic, saved once everything reported before it is stored."""

    name: str
    note: Mapping[str, Any]
    key: DocumentKey | None = None
    """The document that the page or topic became."""


@dataclass(frozen=True)
class Notice:
    """Something the operator should know, though the sync can go on."""

    text: str


@dataclass(frozen=True)
class Faltered:
    """Fails the sync in the end. The source goes on, and its listing still counts as complete."""

    error: str


@dataclass(frozen=True)
class CacheEntry:
    """What an earlier sync asked to `Remember`."""

    note: Mapping[str, Any]
    saved_at: datetime
    stale: bool
    """It cannot vouch for what is stored, so the item must be read in full."""


LookUp = Callable[[str], CacheEntry | None]
Event = Upsert | Gone | Skipped | Checkpoint | Expected | Unchanged | Remember | Notice | Faltered


class Source(Protocol):
    @property
    def lists_everything(self) -> bool:
        """True for a full listing, where absence means deletion; False for a feed of changes."""

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]: ...
