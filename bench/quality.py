"""How often the answers are right, on the files that nothing was fitted to.

python -m bench.quality DATA [CORPUS ...] [--set NAME=VALUE ...] [--plot FILE]
"""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench.corpora import documents_of, load, trials
from bench.tables import print_table
from deskhand.application import Application
from deskhand.evaluation.question_files import read_questions
from deskhand.evaluation.scoring import Trial, figures_of, operating_points

# For each corpus, the question files that are put to it.
SETS = {
    "techqa": {"techqa": "techqa/questions.jsonl", "off-topic": "off-topic/questions.jsonl"},
    "doc2dial": {
        "doc2dial opening": "doc2dial/questions.jsonl",
        "doc2dial follow-ups": "doc2dial/followups.jsonl",
    },
    "mtrag-govt": {"mtrag-govt": "mtrag-govt/questions.jsonl"},
    "hadoop-tickets": {"hadoop-tickets": "hadoop-tickets/questions.jsonl"},
}
COLUMNS = (
    "questions",
    "hit@1",
    "hit@5",
    "mrr@10",
    "precision",
    "coverage",
    "false_answers",
    "holds_answer",
)
SAME_WORDS = 0.95
PLOTTED = ("techqa", "doc2dial opening", "doc2dial follow-ups", "mtrag-govt")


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


def plot(results: Mapping[str, list[Trial]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name in (name for name in PLOTTED if name in results):
        # The first few answers alone make precision jump about.
        points = [point for point in operating_points(results[name]) if point.coverage >= 0.05]
        [line] = axes.plot([p.coverage for p in points], [p.precision for p in points], label=name)
        shipped = figures_of(results[name])
        axes.plot(shipped["coverage"], shipped["precision"], "o", color=line.get_color())
    axes.set(xlabel="coverage", ylabel="precision", xlim=(0, 1), ylim=(0.5, 1.01))
    axes.set_title("Each dot is the shipped threshold", loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower left")
    figure.savefig(file, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=list(SETS))
    parser.add_argument("--set", action="append", default=[], help="a setting, as runtime=torch")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    settings = dict(setting.split("=", 1) for setting in options.set)
    results, rows = {}, []
    for corpus in options.corpora:
        home = "-".join([corpus, *settings])
        with load(home, documents_of(options.data / corpus), **settings) as app:
            for name, file in SETS[corpus].items():
                some = results[name] = trials(app, read_questions(options.data / file))
                figures = figures_of(some)
                rows.append([name, *(figures[c] for c in COLUMNS), hit_or_copy(app, some)])
    print_table(["set", *COLUMNS, "hit@1 with copies"], rows)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
