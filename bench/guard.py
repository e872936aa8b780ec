"""Fails when quality drops on a small fixed slice of the benchmark.

python -m bench.guard DATA
"""

import argparse
import sys
from pathlib import Path

from bench.commands import fresh_home
from bench.corpora import HELP_CENTERS, documents_of, load, trials
from bench.messages import measured
from deskhand.application import Application
from deskhand.evaluation.question_files import read_questions
from deskhand.evaluation.scoring import Trial, figures_of
from deskhand.settings import Settings
from tests.models import DEFAULT, STAND_IN, embedding_model

EVERY = 2
GROUPS = {"help centers": HELP_CENTERS, "techqa": ("techqa",), "doc2dial": ("doc2dial",)}
# A few questions below what this slice measures, since int8 results differ between processors.
FLOORS = {
    DEFAULT: {
        "help centers": {"hit@1": 0.84, "precision": 0.81, "coverage": 0.65, "holds_answer": 0.52},
        "techqa": {"hit@1": 0.79, "precision": 0.84, "coverage": 0.6},
        # Of a page with copies only one is labelled, so a sure answer from another counts as wrong.
        "doc2dial": {"hit@1": 0.66, "precision": 0.78, "coverage": 0.49},
    },
    # It answers less often, since the weights were fitted to the default.
    STAND_IN: {
        "help centers": {"hit@1": 0.82, "precision": 0.81, "coverage": 0.61, "holds_answer": 0.49},
        "techqa": {"hit@1": 0.75, "precision": 0.79, "coverage": 0.42},
        "doc2dial": {"hit@1": 0.67, "precision": 0.78, "coverage": 0.49},
    },
}
MOST_OFF_TOPIC_ANSWERED = {"zulip-help": 0.045, "techqa": 0.02}


def ask(data: Path, corpus: str, model: str) -> tuple[list[Trial], list[Trial]]:
    """Its own questions, and the off-topic ones."""
    files = [data / corpus / name for name in ("questions.jsonl", "followups.jsonl")]
    questions = [q for file in files if file.exists() for q in read_questions(file)[::EVERY]]
    off_topic = read_questions(data / "off-topic" / "questions.jsonl")[::EVERY]
    strays = off_topic if corpus in MOST_OFF_TOPIC_ANSWERED else []
    with load(corpus, documents_of(data / corpus), embedding_model=model) as app:
        return trials(app, questions), trials(app, strays)


def missed_messages(data: Path, model: str) -> list[str]:
    with Application(Settings(home=fresh_home("messages"), embedding_model=model)) as app:
        shares = [(measure, share) for measure, share, *_ in measured(app.classifier, data)]
    print("messages", {measure.name: round(share, 3) for measure, share in shares})
    return [
        f"{', '.join(measure.kinds)}: {share:.3f} {measure.name}, against {measure.target}."
        for measure, share in shares
        if (share > measure.target if measure.at_most else share < measure.target)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    if (model := embedding_model()) not in FLOORS:
        sys.exit(f"There are no floors for {model}. Unset DESKHAND_TEST_EMBEDDING_MODEL.")
    if model != DEFAULT:
        print(f"{model} stands in for {DEFAULT}, with floors of its own.")
    failures = []
    for group, floors in FLOORS[model].items():
        asked = [ask(data, corpus, model) for corpus in GROUPS[group]]
        figures = figures_of([trial for own, _ in asked for trial in own])
        print(group, {name: figures[name] for name in floors})
        failures += [
            f"{group}: {name} is {figures[name]}, below {floor}."
            for name, floor in floors.items()
            if figures[name] < floor
        ]
        for corpus, (_, strays) in zip(GROUPS[group], asked, strict=True):
            if not strays:
                continue
            answered = figures_of(strays)["false_answers"]
            print(corpus, "off-topic answered:", answered)
            if answered > MOST_OFF_TOPIC_ANSWERED[corpus]:
                failures.append(f"{corpus}: {answered} of the off-topic questions were answered.")
    failures += missed_messages(data, model)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
