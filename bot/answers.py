"""What goes into the engine and what comes out."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from retrieval.documents import Kind, Scope

ID_LENGTH = 12


@dataclass(frozen=True)
class Turn:
    """An earlier message of the conversation."""

    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Question:
    text: str
    history: tuple[Turn, ...] = ()
    """Oldest first."""
    scope: Scope = field(default_factory=Scope)


class Outcome(StrEnum):
    ANSWERED = "answered"
    SUGGESTED = "suggested"
    """Not sure, but the cited articles are close."""
    DECLINED = "declined"
    CHAT = "chat"
    """A greeting or thanks; nothing was searched."""
    FAILED = "failed"
    """The customer got an apology. Only in chat: elsewhere the error is raised."""


@dataclass(frozen=True)
class Citation:
    number: int
    id: str
    """The document's id within its source."""
    source: str
    locale: str
    kind: Kind
    version: str
    title: str
    section: str
    url: str | None
    """Links to the section, where the page has an anchor for it."""
    quote: str
    updated_at: datetime | None = None
    note: str = ""
    """Shown beside the title: a date, or that it is a past case."""

    @property
    def label(self) -> str:
        return f"{self.title} › {self.section}" if self.section else self.title


@dataclass(frozen=True)
class Answer:
    question: Question
    outcome: Outcome
    text: str
    """Markdown. Empty when silence is the fitting reply."""
    confidence: float = 0.0
    """The estimated chance that the first citation is the right one."""
    citations: tuple[Citation, ...] = ()
    retrieved: tuple[str, ...] = ()
    """The ids of the ten best documents, also when declined."""
    ms: float = 0.0
    trace: dict[str, Any] = field(default_factory=dict, repr=False)
    """Each stage's candidates, scores and times. Its layout is not part of the public API."""
    id: str = field(default_factory=lambda: secrets.token_hex(ID_LENGTH // 2))

    @property
    def is_pick(self) -> bool:
        """A further source for an earlier answer's question: a suggested one, or the next best."""
        return self.id != offer_id(self.id)

    def to_json(self) -> dict[str, Any]:
        cited = ("number", "id", "source", "version", "title", "section", "url", "quote", "note")
        return {
            "id": self.id,
            "outcome": self.outcome.value,
            "confidence": round(self.confidence, 4),
            "text": self.text,
            "citations": [{name: getattr(c, name) for name in cited} for c in self.citations],
            "retrieved": list(self.retrieved),
            "ms": round(self.ms, 1),
        }


def is_follow_up(trace: Mapping[str, Any]) -> bool:
    return bool(trace.get("same_topic", 0) > 0.5)


def pick_id(offer: Answer) -> str:
    """It begins with the offer's id, a link that outlasts the trace and the question's words."""
    return offer_id(offer.id) + secrets.token_hex(3)


def offer_id(answer_id: str) -> str:
    """The id of the answer that a pick was chosen from. Any other answer's is its own."""
    return answer_id[:ID_LENGTH]
