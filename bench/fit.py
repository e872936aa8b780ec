"""Fits retrieval/search/weights.json on the help centers and the tuning files.

python -m bench.fit DATA [--language multi] [--every N] [--threshold T]
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from bench.corpora import EVERYTHING, HELP_CENTERS
from bench.regression import Option, fit_choice, fit_odds
from bench.tuning import Asked, Tuning
from bot.answering.confidence import Confidence
from bot.answering.finder import MOST_CLOSE
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow
from retrieval.search.pipeline import Stopwatch
from retrieval.search.weights import Signals, Weights

WEIGHTS = Path(__file__).parent.parent / "retrieval/search/weights.json"
# The threshold and the offers are set for these, on the help centers' opening questions.
PRECISION = 0.86
FALSE_OFFERS = 0.56
# How much a question counts, by its kind. Most others are made-up cases.
IMPORTANCE = {"opening": 1.0, "follow-up": 0.7}
OTHERS = 0.2
HELP_CENTER_COUNTS = {"ranking": 2, "confidence": 1.5, "offer": 4}
# The threshold is set on the help centers. This keeps the other corpora as precise at it.
WRONG_ELSEWHERE = {"opening": 3.0, "follow-up": 1.5}
# The heading model reads a follow-up without its conversation, so it says little of the topic.
ALONE_ONLY = dict.fromkeys(("heading", "post_heading"), 0.0)


@dataclass(frozen=True)
class Case:
    asked: Asked
    question: QuestionRow
    signals: Signals
    right: bool
    is_close: bool
    """A relevant document is among those that would be offered."""

    @property
    def importance(self) -> float:
        is_costly = self.asked.corpus not in HELP_CENTERS and not self.right
        cost = WRONG_ELSEWHERE.get(self.asked.kind, 1) if is_costly else 1
        return cost * _importance(self.asked, "confidence")


def use(app: Application, weights: Weights) -> None:
    app.weights = app.search.weights = weights
    app.finder.confidence = Confidence(weights, app.terms, app.settings.language)
    app.finder.threshold, app.finder.worth_offering = weights.threshold, weights.worth_offering


class Fitting:
    def __init__(self, sets: Sequence[Asked]) -> None:
        self.sets = sets
        self.weights = sets[0].app.weights

    def of_kind(self, *kinds: str) -> list[Asked]:
        return [asked for asked in self.sets if asked.kind in kinds]

    def use(self, **fitted: object) -> None:
        self.weights = replace(self.weights, **fitted)
        for asked in self.sets:
            use(asked.app, self.weights)

    def fit(self) -> Weights:
        self.ranking()
        self.same_topic()
        self.reranker()
        self.confidence()
        return self.weights

    def ranking(self) -> None:
        def fitted(kind: str, query: str, unused: Signals) -> Signals:
            choices, importance = [], []
            for asked in self.of_kind(kind):
                for q, found in asked.gathered():
                    options = [(c.stored.document.id, getattr(c, query)) for c in found.candidates]
                    choices.append([_option(q, id, {**s, **unused}) for id, s in options if s])
                    importance.append(_importance(asked, "ranking") / IMPORTANCE[kind])
            return {**fit_choice(choices, importance=importance), **unused}

        self.use(alone=fitted("opening", "alone", {}))
        self.use(in_context=fitted("follow-up", "in_context", ALONE_ONLY))

    def same_topic(self) -> None:
        # Most follow-ups stay on their topic, so those count double.
        rows = [
            (found.topic, asked.kind == "follow-up", 1 + (asked.kind == "follow-up"))
            for asked in self.of_kind("follow-up", "new topic", "stray")
            for _, found in asked.evidence()
            if found.topic
        ]
        self.use(same_topic=fit_odds(*zip(*rows, strict=True)))

    def reranker(self) -> None:
        def factor(kind: str) -> float:
            choices = [
                [
                    _option(q, c.stored.document.id, {"fused": c.fused, "logit": c.reranked})
                    for c in found.read
                ]
                for asked in self.of_kind(kind)
                for q, found in asked.evidence()
            ]
            fitted = fit_choice(choices)
            return round(max(fitted["logit"] / fitted["fused"], 0), 3)

        self.use(reranker={"alone": factor("opening"), "in_context": factor("follow-up")})

    def confidence(self) -> None:
        cases = list(self.cases())
        rows = [(case.signals, case.right, case.importance) for case in cases]
        self.use(confidence=fit_odds(*zip(*rows, strict=True)))
        rows = [(case.signals, case.is_close, _importance(case.asked, "offer")) for case in cases]
        self.use(offer=fit_odds(*zip(*rows, strict=True)))
        judge = Confidence(self.weights, self.sets[0].app.terms)
        main = [c for c in cases if c.asked.corpus in HELP_CENTERS and c.asked.kind == "opening"]
        main.sort(key=lambda case: -judge.of(case.signals))
        precisions = np.cumsum([case.right for case in main]) / np.arange(1, len(main) + 1)
        last = main[np.flatnonzero(precisions >= PRECISION)[-1]]
        unanswerable = [judge.of_an_offer(c.signals) for c in main if not c.question.relevant]
        self.use(
            threshold=round(judge.of(last.signals), 3),
            worth_offering=round(float(np.quantile(unanswerable, 1 - FALSE_OFFERS)), 3),
        )

    def cases(self) -> Iterator[Case]:
        self.use(threshold=2.0)  # or runners-up would be weighed for nothing
        for asked in self.sets:
            for question in asked.questions:
                earlier = [turn.text for turn in question.history]
                if found := asked.app.finder.find(question.text, earlier, EVERYTHING, Stopwatch()):
                    right = found.retrieved[0] in question.relevant
                    is_close = not set(found.retrieved[:MOST_CLOSE]).isdisjoint(question.relevant)
                    yield Case(asked, question, found.trace["confidence"], right, is_close)


def _importance(asked: Asked, model: str) -> float:
    counts = HELP_CENTER_COUNTS[model] if asked.corpus in HELP_CENTERS else 1
    return counts * IMPORTANCE.get(asked.kind, OTHERS)


def _option(question: QuestionRow, document: str, signals: Signals) -> Option:
    return Option(document, signals, document in question.relevant)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--language", default="en", choices=["en", "multi"])
    parser.add_argument("--every", type=int, default=1, help="use every Nth tuning question")
    parser.add_argument("--threshold", type=float, help="one read off bench.held_out's curve")
    options = parser.parse_args()
    weights = Fitting(Tuning(options.data, options.language, options.every).sets).fit()
    weights = replace(weights, threshold=options.threshold or weights.threshold)
    stored = json.loads(WEIGHTS.read_text())
    stored["english" if options.language == "en" else "multilingual"] = asdict(weights)
    WEIGHTS.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
