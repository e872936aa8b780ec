"""How often the answers are right beyond the help centers, on files that nothing was fitted to.

python -m bench.quality DATA [CORPUS ...] [--set NAME=VALUE ...]

--set measures another set-up, such as runtime=torch, elasticsearch_url=URL or language=multi.
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from bench.corpora import documents_of, load, trials
from bench.tables import print_table
from deskhand.application import Application
from deskhand.evaluation.question_files import read_questions
from deskhand.evaluation.scoring import Trial, figures_of

# For each corpus, the question files that are put to it.
SETS = {
    "techqa": {"techqa": "techqa/questions.jsonl", "off-topic": "off-topic/questions.jsonl"},
    "doc2dial": {
        "doc2dial opening": "doc2dial/questions.jsonl",
        "doc2dial follow-ups": "doc2dial/followups.jsonl",
    },
    "mtrag-govt": {"mtrag-govt": "mtrag-govt/questions.jsonl"},
    "zulip-help": {"off-topic, zulip": "off-topic/questions.jsonl"},
    "ente-help": {"off-topic, ente": "off-topic/questions.jsonl"},
    "hadoop-tickets": {"hadoop-tickets": "hadoop-tickets/questions.jsonl"},
}
COLUMNS = (
    "questions",
    "hit@1",
    "precision",
    "coverage",
    "false_answers",
    "holds_answer",
    "offered",
    "false_offers",
)
SAME_WORDS = 0.95


def hit_or_copy(app: Application, some: Sequence[Trial]) -> float | None:
    """hit@1 if a copy of the labelled document counts too."""
    words = {
        doc.id: set(re.findall(r"\w+", f"{doc.title} {doc.problem} {doc.text}"))
        for _, doc in app.library.documents()
    }

    def is_copy(first: str, label: str) -> bool:
        ours, theirs = words[first], words.get(label, set())
        return len(ours & theirs) >= SAME_WORDS * len(ours | theirs)

    hits = [
        any(is_copy(first, label) for first in t.answer.retrieved[:1] for label in t.relevant)
        for t in some
        if t.relevant
    ]
    return round(sum(hits) / len(hits), 3) if hits else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=list(SETS))
    parser.add_argument("--set", action="append", default=[], help="a setting, as runtime=torch")
    options = parser.parse_args()
    settings = dict(setting.split("=", 1) for setting in options.set)
    rows = []
    for corpus in options.corpora:
        home = "-".join([corpus, *settings])
        with load(home, documents_of(options.data / corpus), **settings) as app:
            for name, file in SETS[corpus].items():
                some = trials(app, read_questions(options.data / file))
                figures = figures_of(some)
                rows.append([name, *(figures[c] for c in COLUMNS), hit_or_copy(app, some)])
    print_table(["set", *COLUMNS, "hit@1 with copies"], rows)


if __name__ == "__main__":
    main()
