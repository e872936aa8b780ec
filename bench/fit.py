"""Fits retrieval/search/weights.json on the tuning files, and on nothing else.

python -m bench.fit DATA [--language multi] [--every N]
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from bench.corpora import EVERYTHING, load, trials
from bench.regression import Option, fit_choice, fit_odds
from bot.answering.excerpts import Excerpts
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from deskhand.evaluation.scoring import Trial, holds, operating_points
from retrieval.search.pipeline import Evidence, Stopwatch
from retrieval.search.weights import Weights, probability, weigh

WEIGHTS = Path(__file__).parent.parent / "retrieval/search/weights.json"
# Libraries of these many articles teach confidence what a lead is worth when rivals are few.
SMALL_LIBRARIES = (1, 1, 1, 1, 2, 3, 5, 10, 25)
# The threshold is the lowest at which each tuning set reaches its precision.
PRECISION = {"techqa": 0.90, "doc2dial": 0.85}


@dataclass(frozen=True)
class Asked:
    app: Application
    questions: Sequence[QuestionRow]

    def evidence(self) -> Iterator[tuple[QuestionRow, Evidence]]:
        for question in self.questions:
            earlier = [turn.text for turn in question.history]
            yield question, self.app.search.find(question.text, earlier, EVERYTHING, Stopwatch())


class Fitting:
    def __init__(self, data: Path, language: str, every: int) -> None:
        self.data, self.language = data, language
        self.random = random.Random(0)
        self.apps: list[Application] = []
        self.tuning = {n: read_questions(data / n / "tuning.jsonl")[::every] for n in PRECISION}
        tech, dial = (self.library(name, data / name / "articles.jsonl") for name in PRECISION)
        self.weights = tech.weights
        openings = [q for q in self.tuning["doc2dial"] if not q.history]
        follow_ups = [q for q in self.tuning["doc2dial"] if q.history]
        self.alone = {
            "techqa": Asked(tech, self.tuning["techqa"]),
            "doc2dial": Asked(dial, openings),
        }
        self.follow_ups = Asked(dial, follow_ups)
        # A forum post's subject is as short and as specific as a question in chat.
        short = [replace(q, text=q.text.partition("\n")[0]) for q in self.tuning["techqa"]]
        self.subjects = Asked(tech, short)
        # The tuning conversations never change topic, so openings are put after other histories.
        self.new_topics = Asked(dial, [self.after_another(q, follow_ups) for q in openings])
        subjects = [q.text[:120] for q in short[::4]]
        self.strays = Asked(dial, [self.stray(text, follow_ups) for text in subjects])
        asides = [f"And what about {' '.join(text.split()[-2:])}" for text in subjects]
        self.off_topic = [
            self.strays,
            Asked(dial, [self.stray(text, follow_ups) for text in asides]),
            Asked(tech, _unanswerable(openings[::2])),
            Asked(dial, _unanswerable(self.tuning["techqa"][::6])),
        ]

    def library(self, name: str, articles: Path) -> Application:
        self.apps.append(load(f"fit-{self.language}-{name}", articles, language=self.language))
        return self.apps[-1]

    def after_another(self, question: QuestionRow, others: Sequence[QuestionRow]) -> QuestionRow:
        other = self.random.choice([q for q in others if q.relevant != question.relevant])
        return replace(question, history=other.history)

    def neighbouring_topics(self) -> Asked:
        """Harder changes of topic: the conversation was about a page close to the question's."""
        moved = []
        for question, found in self.alone["doc2dial"].evidence():
            # The first two may be copies of the question's own page.
            close = {c.stored.document.id for c in found.ranked[2:12]} - set(question.relevant)
            if others := [q for q in self.follow_ups.questions if close & set(q.relevant)]:
                moved.append(self.after_another(question, others))
        return Asked(self.follow_ups.app, moved)

    def stray(self, text: str, others: Sequence[QuestionRow]) -> QuestionRow:
        """A follow-up that nothing in the library answers."""
        return replace(self.random.choice(others), text=text, relevant=())

    def use(self, **fitted: object) -> None:
        print(json.dumps(fitted), flush=True)
        self.weights = replace(self.weights, **fitted)
        for app in self.apps:
            app.weights = self.weights
            for part in ("search", "finder", "citer", "suggestions", "engine"):
                vars(app).pop(part, None)

    def fit(self) -> Weights:
        self.ranking()
        self.same_topic()
        self.reranker()
        self.excerpt()
        self.confidence()
        return self.weights

    def ranking(self) -> None:
        def choices(sets: Sequence[Asked], query: str) -> list[list[Option]]:
            return [
                [_option(q, c.stored.document.id, getattr(c, query)) for c in found.candidates]
                for asked in sets
                for q, found in asked.evidence()
            ]

        self.use(
            alone=fit_choice(choices([*self.alone.values()], "alone")),
            in_context=fit_choice(choices([self.follow_ups], "in_context")),
        )

    def same_topic(self) -> None:
        stays = [found.topic for _, found in self.follow_ups.evidence()]
        others = (self.new_topics, self.neighbouring_topics(), self.strays)
        changes = [found.topic for asked in others for _, found in asked.evidence()]
        # Most follow-ups stay on their topic, so those count double.
        rows = [(row, True, 2) for row in stays if row] + [
            (row, False, 1) for row in changes if row
        ]
        self.use(same_topic=fit_odds(*zip(*rows, strict=True)))

    def reranker(self) -> None:
        def factor(sets: Sequence[Asked]) -> float:
            choices = [
                [
                    _option(q, c.stored.document.id, {"fused": c.fused, "logit": c.reranked})
                    for c in found.ranked
                    if c.reranked is not None
                ]
                for asked in sets
                for q, found in asked.evidence()
            ]
            fitted = fit_choice(choices)
            return round(max(fitted["logit"] / fitted["fused"], 0), 3)

        alone, in_context = factor([*self.alone.values()]), factor([self.follow_ups])
        self.use(reranker={"alone": alone, "in_context": in_context})

    def excerpt(self) -> None:
        choices = []
        for asked in self.alone.values():
            excerpts = Excerpts(asked.app.search, self.weights)
            for question, found in asked.evidence():
                best = found.ranked[0]
                if best.stored.document.id in question.relevant and question.answer:
                    passages = asked.app.search.read_through(found, best, EVERYTHING)
                    # The answer may run on into the next passage; what counts is where it starts.
                    opening = " ".join(question.answer.split()[:25])
                    choices.append(
                        [
                            Option(at, signals, holds(passages[at].stored.passage.text, opening))
                            for at, signals in enumerate(excerpts.signals(found, passages))
                        ]
                    )
        self.use(excerpt=fit_choice(choices, penalty=0.03))

    def confidence(self) -> None:
        self.use(threshold=2.0)  # nothing is quoted while the signals are collected
        main = {name: trials(asked.app, asked.questions) for name, asked in self.alone.items()}
        others = [self.subjects, self.follow_ups, self.new_topics, *self.off_topic]
        others += self.small_libraries()
        rest = [trial for asked in others for trial in trials(asked.app, asked.questions)]
        central = [trial for some in main.values() for trial in some]
        weighted = [(t, 1.0) for t in central] + [(t, 0.4) for t in rest]
        rows = [
            (t.answer.trace["confidence"], t.rank == 1, w)
            for t, w in weighted
            if t.answer.retrieved
        ]
        self.use(confidence=fit_odds(*zip(*rows, strict=True)))
        lowest = [
            min(
                p.threshold
                for p in operating_points(self.rescored(main[name]))
                if p.precision >= wanted
            )
            for name, wanted in PRECISION.items()
        ]
        self.use(threshold=max(lowest))

    def rescored(self, some: Sequence[Trial]) -> list[Trial]:
        def confidence(trial: Trial) -> float:
            signals = trial.answer.trace.get("confidence")
            return probability(weigh(self.weights.confidence, signals)) if signals else 0

        return [Trial(t.question, replace(t.answer, confidence=confidence(t))) for t in some]

    def small_libraries(self) -> Iterator[Asked]:
        """Each is asked what it answers, and as much again that it does not."""
        for name, asked in self.alone.items():
            lines = (self.data / name / "articles.jsonl").read_text(encoding="utf-8").splitlines()
            articles = {json.loads(line)["id"]: line for line in lines}
            titles = {label: json.loads(line)["title"] for label, line in articles.items()}
            wanted = sorted({label for q in asked.questions for label in q.relevant})
            for number, size in enumerate(SMALL_LIBRARIES * 2):
                kept = self.random.sample(wanted, size)
                with tempfile.TemporaryDirectory() as scratch:
                    file = Path(scratch, "articles.jsonl")
                    file.write_text("\n".join(articles[label] for label in kept), encoding="utf-8")
                    app = self.library(f"{name}-{number}", file)
                app.weights = self.weights
                inside = [q for q in asked.questions if set(q.relevant) & set(kept)]
                # Pages that share a title are versions of one another, and answer alike.
                present = {titles[label] for label in kept}
                outside = [
                    q for q in asked.questions if not present & {titles[r] for r in q.relevant}
                ]
                strays = self.random.sample(outside, min(len(inside) + 4, len(outside)))
                yield Asked(app, inside + _unanswerable(strays))


def _option(question: QuestionRow, document: str, signals: dict[str, float]) -> Option:
    return Option(document, signals, document in question.relevant)


def _unanswerable(questions: Sequence[QuestionRow]) -> list[QuestionRow]:
    return [replace(question, relevant=()) for question in questions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--language", default="en", choices=["en", "multi"])
    parser.add_argument("--every", type=int, default=1, help="use every Nth tuning question")
    options = parser.parse_args()
    weights = Fitting(options.data, options.language, options.every).fit()
    stored = json.loads(WEIGHTS.read_text())
    stored["english" if options.language == "en" else "multilingual"] = asdict(weights)
    WEIGHTS.write_text(json.dumps(stored, indent=2) + "\n")


if __name__ == "__main__":
    main()
