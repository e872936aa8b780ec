"""What a source declares, and what it reports. Comparing and deleting are the pipeline's job."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from retrieval.documents import Audience, Document, DocumentKey, Kind
from storage.errors import DeskhandError

if TYPE_CHECKING:
    from sync.uploads import Uploads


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
    aliases: tuple[str, ...] = ()
    """The requester's other identities: name, addresses, phone numbers, ids. Hashed likewise."""
    is_thread: bool = False
    """Even a lone reply is only a comment, which nobody has chosen as the resolution."""


@dataclass(frozen=True)
class Upsert:
    item: Document | Ticket
    untouched_since: datetime | None = field(default=None, compare=False)
    """When it was last written, if that is certain."""
    dated: datetime | None = field(default=None, compare=False)
    """When it claims to be last written. A copy of an older edit claims that edit's time."""
    unfilled: tuple[str, ...] = field(default=(), compare=False)
    """Includes and template tags that left a gap in it."""


@dataclass(frozen=True)
class Gone:
    """Deleted, restricted, drafted or reopened. Always applied, even if the sync then fails."""

    key: DocumentKey
    reason: str
    unfilled: tuple[str, ...] = field(default=(), compare=False)
    """Includes and template tags for want of which it is empty."""
    is_fault: bool = field(default=False, compare=False)
    """It has content, which cannot be read."""
    where: str | None = field(default=None, compare=False)
    """Names it in the report, where its id would tell a person nothing."""


@dataclass(frozen=True)
class Disowned:
    """What is now withheld may be stored under this key.

    Unless something else in the listing has the key, it is removed, and counts as no outage.
    """

    key: DocumentKey


@dataclass(frozen=True)
class Skipped:
    """Something that could not be used this time. What was stored of it stays."""

    where: str
    reason: str
    key: DocumentKey | None = None
    hides_documents: bool = False
    """It may have held any document (a folder, a broken line), so none counts as deleted."""
    is_fault: bool = field(default=False, compare=False)
    """It was meant to be read. That goes without saying if it has a key or hides documents."""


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
class Mapped:
    """How a table's columns were understood."""

    where: str
    kind: Kind
    fields: Mapping[str, str]
    """The column of each field that has one."""
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notice:
    """Something the operator should know, though the sync can go on."""

    text: str


@dataclass(frozen=True)
class Faltered:
    """Fails the sync in the end. The source goes on, and its listing still counts as complete."""

    error: str


@dataclass(frozen=True)
class OpenChannels:
    """The only channels whose threads may be public. It comes before any thread."""

    prefixes: tuple[str, ...]
    """What the ids of each one's threads start with."""
    is_personal: Callable[[str], bool] = lambda _: False
    """Whether a resolution is for staff all the same."""


@dataclass(frozen=True)
class CacheEntry:
    """What an earlier sync asked to `Remember`."""

    note: Mapping[str, Any]
    saved_at: datetime
    stale: bool
    """It cannot vouch for what is stored, so the item must be read in full."""
    is_lost: bool = False
    """Its document is not stored."""


LookUp = Callable[[str], CacheEntry | None]
Event = (
    Upsert
    | Gone
    | Disowned
    | Skipped
    | Checkpoint
    | Expected
    | Unchanged
    | Remember
    | Mapped
    | Notice
    | Faltered
    | OpenChannels
)


class Source(Protocol):
    @property
    def lists_everything(self) -> bool:
        """True for a full listing, which deletes what it omits; False for a feed of changes."""

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]: ...


@dataclass(frozen=True)
class SourceSpec:
    name: str
    location: str
    """As its type's `locate` spells it, such as an absolute path or a URL."""
    type: str
    kind: Kind | None = None
    """None lets each file show by its columns what it holds."""
    audience: Audience | None = None
    """None makes articles public and tickets staff-only."""
    base_url: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    every_minutes: float | None = None
    """None follows the `sync_minutes` setting."""
    confined: bool = False
    """Its location was given in the console, so it may not read the server's files or network."""
    whole: bool = field(default=False, compare=False, repr=False)
    """It states every option, so one that it leaves out is not kept from an earlier `add`."""
    guessed: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """Which of "name" and "type" were inferred, and so yield to those of an earlier `add`."""
    moved: bool = field(default=False, compare=False, repr=False)
    """This is the new location of the source that has this name."""

    @property
    def is_for_staff(self) -> bool:
        return self.audience is Audience.STAFF or (not self.audience and self.kind is Kind.TICKET)


@dataclass(frozen=True)
class SourceContext:
    spec: SourceSpec
    settings: Any
    """All settings, and so an instance of the type's own model."""
    look_up: LookUp
    stop: threading.Event
    staff_sources: Sequence[SourceSpec] = ()
    """Others of its type that are for staff. What lies in them is left out of this one."""
    uploads: "Uploads | None" = None
    rules: str = ""
    """Changes when the same item would be stored with another text."""


class Export(Protocol):
    """A product's export, whose files only mean something together. They are keyed by name."""

    def recognises(self, files: Mapping[str, Path]) -> bool: ...

    def read(self, files: Mapping[str, Path], context: SourceContext) -> Iterator[Event]: ...


class SourceType(ABC):
    """One sort of source. Every command loads all of them, so `open` imports what is slow."""

    name: str
    """For `--type`. It is stored with each source, so it never changes."""
    example: str = ""
    """A location, as the console shows it beside the field."""
    kinds: tuple[Kind | None, ...] = (Kind.ARTICLE, Kind.TICKET)
    """What `--kind` may be. The first is the default."""
    options: tuple[str, ...] = ()
    """Which it takes of "--base-url", "--branch", "--folder", "--column" and "--column NAME=",
    which ignores a field."""
    settings: type | None = None
    """A pydantic model, whose fields become `DESKHAND_` settings."""
    one_per_location = False
    """Otherwise a location can be two sources: its articles and its tickets."""
    is_catch_all = False
    """It gets only those locations that no other type recognises."""
    is_on_disk = False
    """Its locations are paths, which the console allows only inside DESKHAND_SOURCE_ROOT."""
    reads_uploads = False

    @abstractmethod
    def recognises(self, typed: str) -> bool:
        """Whether a location is of this type when `--type` does not say."""

    @abstractmethod
    def locate(self, typed: str) -> str:
        """The location in the one spelling that is stored. A bad one raises `DeskhandError`."""

    def locate_confined(self, typed: str, settings: Any) -> str:
        """For the console. A type that reads files or connects must also heed `spec.confined`."""
        return self.locate(typed)

    def with_parts(self, location: str, branch: str | None, folder: str | None) -> str:
        """The stored spelling of a location with `--branch` and `--folder`."""
        return location

    def parts_of(self, location: str) -> tuple[str, str, str]:
        """The reverse: the location without them, the branch and the folder."""
        return location, "", ""

    def default_name(self, location: str, kind: Kind | None) -> str:
        return location

    def has_vanished(self, location: str) -> bool:
        """If so, its name may be given to a new location without `--moved`."""
        return False

    def moved_along(self, location: str, old: str, new: str) -> str:
        """Where a source is once another has moved from `old` to `new`."""
        prefix = old.rstrip("/") + ("/" if "://" in old else os.sep)
        is_inside = location.startswith(prefix)
        return new.rstrip("/") + location[len(prefix) - 1 :] if is_inside else location

    def keys_within(
        self, spec: SourceSpec, staff: SourceSpec, stored: Collection[DocumentKey]
    ) -> set[DocumentKey]:
        """The documents of `spec` that lie in `staff`, a source of this type. Fetches nothing."""
        return set()

    @abstractmethod
    def open(self, context: SourceContext) -> AbstractContextManager[Source]: ...
