"""The seam between finding evidence and putting it into words."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from bot.answering.finder import Found
from bot.answers import Answer, Citation, Question
from bot.phrases import Phrases
from retrieval.documents import Kind


@dataclass
class Effort:
    """What one answer has cost so far. All its calls to a language model share one deadline."""

    started: float = field(default_factory=time.monotonic)
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    searches: list[str] = field(default_factory=list)
    """The rewordings that were searched after the question itself."""

    def facts(self) -> dict[str, Any]:
        return {name: fact for name, fact in vars(self).items() if name != "started"}


@dataclass(frozen=True)
class Finding:
    """What a search came to."""

    unanswered: Answer
    """The decline, with the search's confidence and trace."""
    sources: tuple[Citation, ...] = ()
    sure: bool = False
    disagree: bool = False
    reading: tuple[Citation, ...] = ()
    """For a language model: the sources at full length."""
    found: Found | None = None


SearchAgain = Callable[[Question, Finding, Callable[[str], Finding], Effort], Finding]


@dataclass(frozen=True)
class Brief:
    question: Question
    sources: Sequence[Citation]
    """Strongest first and numbered from 1, one for each document, each with its quote."""
    disagree: bool = False
    """The first two sources give different answers."""
    reading: Sequence[Citation] = ()
    """What a language model reads in place of the sources, when there is more than they hold."""
    effort: Effort = field(default_factory=Effort)


@dataclass(frozen=True)
class Written:
    text: str
    """Markdown, drawn only from the sources. Empty when they turn out not to answer."""
    citations: tuple[Citation, ...]
    trace: dict[str, Any] = field(default_factory=dict)
    """Kept under "writer" in the answer's trace."""
    composed: bool = False
    """Written for this question and checked, where a quote merely trusts the search."""


class Writer(Protocol):
    def write(self, brief: Brief) -> Written:
        """Never raises because of a language model: its faults end in the quote."""


class Quoter:
    """The writer that needs no language model: it lets the source speak."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases

    def write(self, brief: Brief) -> Written:
        first = brief.sources[0]
        if brief.disagree:
            both = [f"**[{c.number}]** ({c.note})\n\n{c.quote}" for c in brief.sources[:2]]
            text = "\n\n".join([self._phrases("articles_disagree"), *both])
        elif first.kind is Kind.TICKET:
            text = f"{self._phrases('past_case_lead')}\n\n{first.quote}"
        else:
            text = first.quote
        return Written(text, tuple(brief.sources))
