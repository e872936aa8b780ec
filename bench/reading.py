"""Measures what a trusted language model is shown, without calling one.

python -m bench.reading DATA [--show 3]
"""

import argparse
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.corpora import EVERYTHING, HELP_CENTERS, documents_of, load
from bot.answers import Question
from bot.llm import prompts
from bot.llm.model import tokens_in
from bot.llm.provider import Prompt
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from deskhand.evaluation.scoring import holds
from retrieval.search.pipeline import Stopwatch


@dataclass(frozen=True)
class Shown:
    prompt: Prompt
    passages: int
    has_article: bool
    has_answer: bool
    """One paragraph of a relevant article, with the next, holds the reference's words."""


def shown_for(app: Application, rows: Sequence[QuestionRow]) -> Iterator[Shown]:
    for row in rows:
        found = app.finder.find(row.text, [t.text for t in row.history], EVERYTHING, Stopwatch())
        readings = app.reader.read([found] if found else [])
        prompt, texts = prompts.answering(Question(row.text, row.history), readings, app.settings)
        relevant = [
            text.split("\n\n")
            for text, reading in zip(texts, readings, strict=False)
            if reading.sections[0].id in (row.relevant or ())
        ]
        pairs = ("\n".join(each[at : at + 2]) for each in relevant for at in range(len(each)))
        has_answer = any(holds(pair, row.answer) for pair in pairs)
        yield Shown(prompt, len(texts), bool(relevant), has_answer)


def report(name: str, shown: Sequence[Shown]) -> None:
    tokens = [tokens_in(each.prompt.system + each.prompt.user) for each in shown]
    print(
        f"| {name} | {len(shown)} | {statistics.mean(each.has_article for each in shown):.3f} "
        f"| {statistics.mean(each.has_answer for each in shown):.3f} "
        f"| {statistics.mean(each.passages for each in shown):.1f} "
        f"| {statistics.median(tokens):.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", type=int, default=0, help="print so many prompts of each set")
    options = parser.parse_args()
    print("| Set | Answerable | Article read | Answer read | Passages | Median tokens |")
    print("|---" * 6 + "|")
    pooled = []
    for name in HELP_CENTERS:
        rows = read_questions(options.data / name / "questions.jsonl")
        with load(name, documents_of(options.data / name)) as app:
            shown = list(shown_for(app, [row for row in rows if row.relevant]))
        for each in shown[: options.show]:
            print(each.prompt.user, end="\n\n")
        report(name, shown)
        pooled += shown
    report("Pooled", pooled)


if __name__ == "__main__":
    main()
