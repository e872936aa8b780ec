"""Searches for one wording of a question, and says how far the result can be trusted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from bot.answering.confidence import Confidence
from bot.answering.precedence import Standing, standing_of, without_copies
from bot.answering.trace import rounded, trace_of
from retrieval.documents import Scope
from retrieval.search.fusion import Candidate
from retrieval.search.opposites import direction_of
from retrieval.search.passages import StoredDocument
from retrieval.search.pipeline import Evidence, Search, Stopwatch

MOST_CLOSE = 3
# How far behind the best a document may be: beside a sure answer, and beside a hedged one.
LINKED_WITHIN, OFFERED_WITHIN = 2.5, 4.5
AT_MOST_IF_OPPOSED = 0.3

VerifiedOn = Callable[[Sequence[StoredDocument]], Mapping[int, datetime]]
"""By `row_id`, when each document was verified, if that still holds for its present version."""


@dataclass(frozen=True)
class Found:
    scope: Scope
    evidence: Evidence
    standing: Standing
    confidence: float
    sure: bool
    close: Sequence[Candidate]
    """The documents that are worth the customer's time, best first."""
    trace: dict[str, Any]

    @property
    def quoted(self) -> Sequence[Candidate]:
        """The best document when it is sure, and the one that disagrees with it."""
        return self.standing.ranked[: 2 if self.standing.dissenter else 1] if self.sure else []

    @property
    def retrieved(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(c.stored.document.id for c in self.standing.ranked))[:10]


@dataclass
class Finder:
    search: Search
    confidence: Confidence
    verified_on: VerifiedOn
    threshold: float
    worth_offering: float
    is_junk: Callable[[Candidate], bool]

    def find(
        self, query: str, earlier: Sequence[str], scope: Scope, watch: Stopwatch
    ) -> Found | None:
        """None when the scope holds no document."""
        evidence = self.search.find(query, earlier, scope, watch)
        ranked = without_copies([c for c in evidence.ranked if not self.is_junk(c)])
        evidence = replace(evidence, ranked=ranked)
        if not evidence.ranked:
            return None
        verified = self.verified_on([c.stored.document for c in evidence.ranked])
        standing = standing_of(evidence.ranked, verified)
        best = standing.ranked[0]
        signals = self.confidence.signals(evidence, best, standing.rivals)
        confidence = self.confidence.of(signals)
        if _says_the_opposite(evidence, best):
            confidence = min(confidence, AT_MOST_IF_OPPOSED)
        trace = trace_of(evidence, standing.ranked)
        trace |= {"confidence": rounded(signals), "threshold": self.threshold}
        sure = confidence >= self.threshold
        if sure or self.confidence.of_an_offer(signals) >= self.worth_offering:
            close = [best, *self._runners_up(evidence, standing, sure)]
        else:
            close = []
        return Found(scope, evidence, standing, confidence, sure, close, trace)

    def _runners_up(self, evidence: Evidence, standing: Standing, sure: bool) -> list[Candidate]:
        best, *others = standing.ranked[:MOST_CLOSE]

        def is_close(other: Candidate) -> bool:
            behind = best.score - other.score
            if not sure:
                return behind <= OFFERED_WITHIN
            if other is standing.dissenter:
                return True
            rivals = [c for c in evidence.ranked if c is not other]
            return behind <= LINKED_WITHIN and self.threshold <= self.confidence.if_it_led(
                self.confidence.signals(evidence, other, rivals)
            )

        return [other for other in others if is_close(other)]


def _says_the_opposite(evidence: Evidence, best: Candidate) -> bool:
    """The document tells how to turn on what is to be turned off, and nothing of the reverse."""
    direction = direction_of(evidence.queries[0].brief)
    own = (c.text for c in evidence.candidates if c.stored.document == best.stored.document)
    return direction is not None and direction.is_opposed_by("\n".join(own))
