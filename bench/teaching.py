"""Whether three taught wordings of a question help with other wordings, and what they cost.

python -m bench.teaching DATA [HELP_CENTER ...]

The wordings are model-labelled. They were written from the question alone, for questions that
were missed, so the figures before teaching are lower than the help centers' own.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from bench.corpora import HELP_CENTERS, documents_of, load, trials
from bench.fit import use
from bench.held_out import weights_without
from bench.tables import print_table
from deskhand.evaluation.question_files import QuestionRow, read_questions
from deskhand.evaluation.scoring import Trial, figures_of
from deskhand.runtime.teaching import teach_questions

WORDINGS = Path(__file__).with_name("teaching_wordings.jsonl")
COLUMNS = ("questions", "hit@1", "precision", "coverage", "false_answers")


def reworded(questions: list[QuestionRow], part: str) -> list[QuestionRow]:
    """Each wording has the labels of the question that it rewords."""
    written = {row["id"]: row[part] for row in map(json.loads, WORDINGS.read_text().splitlines())}
    return [replace(q, text=text) for q in questions for text in written.get(q.id, ())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=HELP_CENTERS)
    options = parser.parse_args()
    pooled: dict[tuple[str, str], list[Trial]] = defaultdict(list)
    for corpus in options.corpora:
        questions = read_questions(options.data / corpus / "questions.jsonl")
        lessons = reworded(questions, "taught")
        ids = {lesson.id for lesson in lessons}
        sets = {
            "unseen wordings": reworded(questions, "unseen"),
            "the questions that were reworded": [q for q in questions if q.id in ids],
            "other questions": [q for q in questions if q.id not in ids],
        }
        with load(f"{corpus}-taught", documents_of(options.data / corpus)) as app:
            use(app, weights_without(corpus))
            for name, some in sets.items():
                pooled[name, "before"] += trials(app, some)
            teach_questions(app, lessons)
            for name, some in sets.items():
                pooled[name, "after"] += trials(app, some)
    figures = {key: figures_of(pooled[key]) for key in sorted(pooled, reverse=True)}
    rows = [[*key, *(found[column] for column in COLUMNS)] for key, found in figures.items()]
    print_table(["set", "teaching", *COLUMNS], rows)


if __name__ == "__main__":
    main()
