"""Fits bot/answering/quote_weights.json, and scores each help center on weights fitted without it.

python -m bench.fit_quotes DATA [--every N]
"""

import argparse
import json
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bench.corpora import EVERYTHING, HELP_CENTERS, documents_of, load
from bench.regression import Option, fit_choice
from bot.answering import quote_signals
from bot.answering.excerpts import Excerpts
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from deskhand.evaluation.scoring import WORDS_NEEDED, holds
from retrieval.search.pipeline import Evidence, Stopwatch
from retrieval.search.weights import Signals

WEIGHTS = Path(__file__).parent.parent / "bot/answering/quote_weights.json"
# Long technical notes and government pages, whose tuning questions join every fit.
TUNING = ("techqa", "doc2dial")


@dataclass(frozen=True)
class Case:
    """A question, and the parts of the best document that answers it."""

    corpus: str
    question: QuestionRow
    evidence: Evidence
    options: Sequence[quote_signals.Option]
    is_first: bool
    confidence: float

    def choices(self) -> list[Option]:
        # The answer may run on into the next part; what counts is where it starts.
        wanted = _words(" ".join(self.question.answer.split()[:25]))
        pieces = [option.piece for option in self.options]
        texts = [f"{'' if p.position else p.heading} {p.part.text}" for p in pieces]
        held = [(_words(text) & wanted).total() for text in texts]
        enough = max(*held, WORDS_NEEDED * wanted.total())
        return [Option(at, o.signals, held[at] >= enough) for at, o in enumerate(self.options)]


def cases_of(corpus: str, app: Application, questions: Sequence[QuestionRow]) -> Iterator[Case]:
    for question in questions:
        if not (question.relevant and question.answer):
            continue
        earlier = [turn.text for turn in question.history]
        found = app.finder.find(question.text, earlier, EVERYTHING, Stopwatch())
        if found is None:
            continue
        ranked = found.standing.ranked
        best = next((c for c in ranked if c.stored.document.id in question.relevant), None)
        if best:
            passages = app.search.read_through(found.evidence, best, EVERYTHING)
            if options := app.citer.excerpts.options(found.evidence, passages):
                is_first = best is ranked[0]
                yield Case(corpus, question, found.evidence, options, is_first, found.confidence)


def fit(cases: Sequence[Case]) -> Signals:
    return fit_choice([case.choices() for case in cases], penalty=0.05)


def report(name: str, quoted: Sequence[tuple[Case, str]]) -> None:
    """Of the questions whose first document is relevant."""
    by_confidence = sorted(quoted, key=lambda each: -each[0].confidence)
    held = [holds(text, case.question.answer) for case, text in by_confidence]
    figures = {
        "questions": len(held),
        "holds": round(statistics.mean(held), 3),
        "holds_of_surest_75%": round(statistics.mean(held[: len(held) * 3 // 4]), 3),
        "median_characters": statistics.median(len(text) for _, text in quoted),
    }
    print(name, json.dumps(figures), flush=True)


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every Nth tuning question")
    arguments = parser.parse_args()
    cases: list[Case] = []
    for name in (*HELP_CENTERS, *TUNING):
        folder = arguments.data / name
        if name in TUNING:
            questions = read_questions(folder / "tuning.jsonl")[:: arguments.every]
        else:
            questions = read_questions(folder / "questions.jsonl")
        with load(f"quotes-{name}", documents_of(folder)) as app:
            cases += cases_of(name, app, questions)
            excerpts: Excerpts = app.citer.excerpts

    def quoted(name: str, weights: Signals) -> list[tuple[Case, str]]:
        choose = replace(excerpts, weights=weights).chosen_from
        own = [case for case in cases if case.corpus == name and case.is_first]
        return [(case, choose(case.options, case.evidence).text) for case in own]

    pooled = []
    for name in HELP_CENTERS:
        pooled += (held_out := quoted(name, fit([case for case in cases if case.corpus != name])))
        report(name, held_out)
    report("help centers", pooled)
    weights = fit(cases)
    for name in TUNING:
        report(f"{name} (fitted on)", quoted(name, weights))
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
