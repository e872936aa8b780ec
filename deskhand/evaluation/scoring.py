"""Scores answers against labelled questions, with no judge model."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.answers import Answer, Outcome
from deskhand.evaluation.question_files import QuestionRow

# A reply holds the reference when what a person reads of it has most of the reference's words.
CHARACTERS_READ = 1200
WORDS_NEEDED = 0.7

Figures = dict[str, float | None]


class Miss(StrEnum):
    NOT_RETRIEVED = "not retrieved"
    RANKED_LOW = "ranked low"
    DECLINED = "declined"
    WRONG_PASSAGE = "wrong passage quoted"
    FALSE_ANSWER = "answered, but has no answer"


@dataclass(frozen=True)
class Trial:
    question: QuestionRow
    answer: Answer

    @property
    def relevant(self) -> tuple[str, ...]:
        return self.question.relevant or ()

    @property
    def rank(self) -> int | None:
        found = enumerate(self.answer.retrieved, 1)
        return next((rank for rank, document in found if document in self.relevant), None)

    @property
    def answered(self) -> bool:
        return self.answer.outcome is Outcome.ANSWERED

    @property
    def right(self) -> bool:
        return self.answered and self.answer.citations[0].id in self.relevant

    @property
    def offered(self) -> bool:
        return any(citation.id in self.relevant for citation in self.answer.citations)

    @property
    def holds_answer(self) -> bool:
        return self.right and holds(self.answer.text, self.question.answer)

    @property
    def miss(self) -> Miss | None:
        """The first stage that went wrong."""
        if not self.relevant:
            return Miss.FALSE_ANSWER if self.answered else None
        if self.rank is None:
            return Miss.NOT_RETRIEVED
        if self.rank > 1:
            return Miss.RANKED_LOW
        if not self.answered:
            return Miss.DECLINED
        return None if self.holds_answer else Miss.WRONG_PASSAGE


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    precision: float
    coverage: float


def holds(reply: str, reference: str) -> bool:
    needed = _words(reference)
    return (_words(reply[:CHARACTERS_READ]) & needed).total() >= WORDS_NEEDED * needed.total()


def figures_of(trials: Sequence[Trial]) -> Figures:
    answerable = [trial for trial in trials if trial.relevant]
    ranks = [trial.rank for trial in answerable]
    times = sorted(trial.answer.ms for trial in trials)
    return {
        "questions": len(trials),
        "hit@1": _mean([rank == 1 for rank in ranks]),
        "hit@5": _mean([rank is not None and rank <= 5 for rank in ranks]),
        "mrr@10": _mean([1 / rank if rank else 0 for rank in ranks]),
        "precision": _mean([trial.right for trial in trials if trial.answered]),
        "coverage": _mean([trial.right for trial in answerable]),
        "false_answers": _mean([trial.answered for trial in trials if not trial.relevant]),
        "offered": _mean([trial.offered for trial in answerable]),
        "false_offers": _mean([bool(t.answer.citations) for t in trials if not t.relevant]),
        "holds_answer": _mean([t.holds_answer for t in answerable if t.question.answer]),
        "p50_ms": round(statistics.median(times)),
        "p95_ms": round(times[int(0.95 * (len(times) - 1))]),
    }


def operating_points(trials: Sequence[Trial]) -> list[OperatingPoint]:
    """What each possible threshold would give, highest first."""
    answerable = sum(bool(trial.relevant) for trial in trials)
    searched = sorted((t for t in trials if t.answer.retrieved), key=lambda t: -t.answer.confidence)
    points: dict[float, OperatingPoint] = {}
    right = 0
    for answered, trial in enumerate(searched, 1):
        right += trial.rank == 1
        # Rounded down, so that the printed threshold still lets this answer through.
        threshold = int(trial.answer.confidence * 1000) / 1000
        points[threshold] = OperatingPoint(threshold, right / answered, right / (answerable or 1))
    return list(points.values())


def calibrate(trials: Sequence[Trial], precision: float) -> OperatingPoint | None:
    """The threshold with the most coverage at that precision or better."""
    good = [point for point in operating_points(trials) if point.precision >= precision]
    return max(good, key=lambda point: point.coverage, default=None)


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def _mean(values: Sequence[float]) -> float | None:
    return round(sum(values) / len(values), 3) if values else None
