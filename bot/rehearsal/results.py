"""What a rehearsal shows: its counts, its gaps, and what each threshold would do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from bot.insights.clusters import Clusterer
from bot.rehearsal.tables import Rehearsed, RehearsedRow

THRESHOLDS = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)
Z = 1.96
# Past this share of answers in bands without a mark, the marks say too little about the whole.
MOST_UNJUDGED = 0.2
MOST_GAPS = 10


@dataclass(frozen=True)
class Share:
    """With its 95% Wilson interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, size: float) -> "Share":
        middle, room = value + Z**2 / (2 * size), 1 + Z**2 / size
        spread = Z * sqrt(value * (1 - value) / size + Z**2 / (4 * size**2))
        return cls(value, max((middle - spread) / room, 0), min((middle + spread) / room, 1))

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.low:.0%}–{self.high:.0%})"


@dataclass(frozen=True)
class Level:
    threshold: float
    answered: int
    marked: int
    coverage: Share
    """Of all questions, those that would get a sure answer."""
    precision: Share | None
    """Of those answers, the right ones. None until enough are marked."""


def counts_of(rows: Sequence[RehearsedRow]) -> dict[Rehearsed, int]:
    counts = Counter(row.result for row in rows)
    return {result: counts[result] for result in Rehearsed}


def levels_of(rows: Sequence[RehearsedRow], current: float) -> list[Level]:
    """Strictest first.

    Agents mark some confidences more than others, so a mark stands for its own band alone.
    """
    left = list(filter(_could_be_answered, rows))
    bands, levels = [], []
    for threshold in sorted({*THRESHOLDS, current}, reverse=True) if rows else ():
        bands.append([row for row in left if row.confidence >= threshold])
        left = [row for row in left if row.confidence < threshold]
        answered = sum(map(len, bands))
        marked = sum(row.mark is not None for band in bands for row in band)
        coverage = Share.of(answered / len(rows), len(rows))
        levels.append(Level(threshold, answered, marked, coverage, _precision(bands)))
    return levels


def to_mark(rows: Sequence[RehearsedRow], threshold: float) -> list[RehearsedRow]:
    """What this threshold would answer and nobody has judged. The least sure tell most about it."""
    waiting = (r for r in rows if _could_be_answered(r) and r.mark is None)
    return sorted((r for r in waiting if r.confidence >= threshold), key=lambda r: r.confidence)


def _could_be_answered(row: RehearsedRow) -> bool:
    return bool(row.citations) and row.result != Rehearsed.HANDED_OVER


def _precision(bands: Sequence[Sequence[RehearsedRow]]) -> Share | None:
    weighted = []
    for band in bands:
        marks = [row.mark == 1 for row in band if row.mark is not None]
        weighted += [(len(band) / len(marks), is_right) for is_right in marks]
    judged = sum(weight for weight, _ in weighted)
    if not weighted or judged < (1 - MOST_UNJUDGED) * sum(map(len, bands)):
        return None
    # Kish's effective size: uneven weights are worth fewer marks.
    size = judged**2 / sum(weight**2 for weight, _ in weighted)
    right = Share.of(sum(weight for weight, is_right in weighted if is_right) / judged, size)
    # A band without a mark may be all wrong, or all right.
    known = judged / sum(map(len, bands))
    return Share(right.value, right.low * known, right.high * known + 1 - known)


def gaps_in(rows: Sequence[RehearsedRow], clusterer: Clusterer) -> list[list[RehearsedRow]]:
    """The largest. Each starts with its most typical question."""
    waiting = [row for row in rows if row.is_a_gap]
    questions = [row.question for row in waiting]
    clusterer.embed_ahead(questions)
    gaps = [[waiting[at] for at in group] for group in clusterer.groups(questions)]
    gaps.sort(key=lambda gap: (len(gap), any(row.is_solved for row in gap)), reverse=True)
    return gaps[:MOST_GAPS]
