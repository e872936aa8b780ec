"""What the knowledge base is made of."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Protocol

from retrieval.links import with_stable_links
from storage.values import storable

APPROVED_SOURCE = "approved-answers"
"""The source that holds the answers which agents wrote."""
_THREAD = "chat:"


class Kind(StrEnum):
    ARTICLE = "article"
    TICKET = "ticket"


class Audience(StrEnum):
    PUBLIC = "public"
    STAFF = "staff"


class DocumentKey(NamedTuple):
    """Names a document within its source."""

    id: str
    locale: str = ""


@dataclass(frozen=True)
class Document:
    id: str
    title: str
    text: str
    """Markdown: an article's body, or the reply that solved a ticket."""
    url: str | None = None
    kind: Kind = Kind.ARTICLE
    audience: Audience = Audience.PUBLIC
    locale: str = ""
    problem: str = ""
    """What the customer reported. A ticket is matched on this, and it is never quoted."""
    updated_at: datetime | None = None
    requester: str | None = None
    """A keyed hash of who opened the ticket, for erasure."""
    is_reread: bool = field(default=False, compare=False)
    """Its source has not changed: any difference comes from reading it by newer rules."""

    def __post_init__(self) -> None:
        for name in ("id", "title", "text", "url", "locale", "problem"):
            if value := getattr(self, name):
                object.__setattr__(self, name, storable(value))

    @property
    def key(self) -> DocumentKey:
        return DocumentKey(self.id, self.locale)

    def version_in(self, source: str) -> str:
        """For a text that was never stored before."""
        return digest(source, self.id, self.locale, self.kind, self.title, self.problem, self.text)


@dataclass(frozen=True)
class Passage:
    """A piece of one section. The bodies of a section's passages, joined, are that section."""

    section: int
    """Counts the document's sections, so that two under equal headings stay apart."""
    headings: tuple[str, ...]
    anchor: str
    match: str
    """What is embedded and indexed: title, heading path and the body as plain text."""
    body: str
    lead: str = ""
    """Repeats the table header or opening code fence that the body continues."""
    tail: str = ""
    """Closes a code fence that the body leaves open."""
    tabs: tuple[int, ...] = ()
    """Which of the headings name a tab: one of several, of which a reader needs just one."""

    @property
    def text(self) -> str:
        """Markdown that reads correctly on its own."""
        return (self.lead + self.body + self.tail).strip("\n").rstrip()


@dataclass(frozen=True)
class Unseen:
    """What one search must do without, so that a rehearsed thread does not answer itself."""

    passages: Mapping[int, int]
    """The row id of each, with that of its document."""
    wordings: frozenset[str]
    """Their hashes."""


@dataclass(frozen=True)
class Scope:
    """What a search may see. Staff see public material too."""

    audience: Audience = Audience.PUBLIC
    sources: tuple[str, ...] = ()
    """Empty means every source."""
    unseen: Unseen | None = field(default=None, compare=False, repr=False)
    """Applied after whatever is cached by scope."""


class Content(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def problem(self) -> str: ...
    @property
    def text(self) -> str: ...


def fingerprint(content: Content) -> str:
    """Equal for the same text, wherever it stands and however it is wrapped or signed."""
    return digest(content.kind, content.title, *map(wording, (content.problem, content.text)))


def wording(markdown: str) -> str:
    pieces = with_stable_links(markdown).split("```")
    pieces[::2] = [" ".join(prose.split()) for prose in pieces[::2]]  # in code, layout counts
    return "```".join(pieces)


def thread_id(platform: str, channel: str, thread: str) -> str:
    """The id of the ticket that a chat's thread becomes, in whichever source."""
    return f"{_THREAD}{platform}:{channel}:{thread}"


def is_thread(document_id: str) -> bool:
    return document_id.startswith(_THREAD) and document_id.count(":") == 3


def digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]
