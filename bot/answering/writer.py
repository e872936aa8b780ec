"""The seam between finding evidence and putting it into words."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from bot.answering.finder import Found
from bot.answering.reading import Reading
from bot.answers import Citation, Question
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


SearchAgain = Callable[[Question, Found, Callable[[str], Found | None], Effort, bool], list[Found]]
"""Gets the first search, a way to search, and whether the model is trusted. Returns every search,
led by the one that is to speak if the model does not."""


class ModelTrust(Protocol):
    def holds(self, is_needed: bool) -> bool:
        """May the model answer below the threshold? `is_needed` when an answer hangs on that."""

    def start(self) -> None:
        """Find that out in the background, and from now on keep nobody waiting long for it."""


@dataclass(frozen=True)
class Brief:
    question: Question
    sources: Sequence[Citation]
    """What the search is sure of, if anything: strongest first and numbered from 1, one for each
    document, each with its quote."""
    disagree: bool = False
    """The two best documents give different answers."""
    reading: Sequence[Reading] = ()
    """What a language model reads in place of the sources."""
    trusted: bool = False
    """The model's choice of a passage counts even where the search is not sure."""
    effort: Effort = field(default_factory=Effort)


@dataclass(frozen=True)
class Written:
    text: str = ""
    """Markdown, drawn only from the brief. Empty when there is no answer to give."""
    citations: tuple[Citation, ...] = ()
    trace: dict[str, Any] = field(default_factory=dict)
    """Kept under "writer" in the answer's trace."""
    declined: bool = False
    """A language model read the passages, and found that they do not answer."""


class Writer(Protocol):
    def write(self, brief: Brief) -> Written:
        """Never raises because of a language model: its faults end in the quote."""


class Quoter:
    """The writer that needs no language model: it lets the source speak."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases

    def write(self, brief: Brief) -> Written:
        if not brief.sources:
            return Written()
        first = brief.sources[0]
        if brief.disagree:
            both = [f"**[{c.number}]** ({c.note})\n\n{c.quote}" for c in brief.sources[:2]]
            text = "\n\n".join([self._phrases("articles_disagree"), *both])
        elif first.kind is Kind.TICKET:
            text = f"{self._phrases('past_case_lead')}\n\n{first.quote}"
        else:
            text = first.quote
        return Written(text, tuple(brief.sources))
