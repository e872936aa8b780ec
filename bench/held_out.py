"""Each help center, answered with weights that were fitted without it.

python -m bench.held_out DATA [--plot FILE]

The threshold is the shipped one. Each set's weights and replies are left in bench/out/held-out.

The signals were chosen on these sets, the threshold was read off their curve, and the weights that
choose a quote were fitted on all six.
"""

import argparse
import json
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from bench.commands import OUT
from bench.corpora import HELP_CENTERS, trials
from bench.fit import Fitting, use
from bench.quality import COLUMNS
from bench.tables import print_table
from bench.tuning import Asked, Tuning
from deskhand.evaluation.question_files import read_questions
from deskhand.evaluation.scoring import Trial, figures_of, operating_points
from retrieval.search.weights import Weights, load_weights

FOLDER = OUT / "held-out"


def weights_without(corpus: str) -> Weights:
    """From the last run."""
    try:
        return Weights(**json.loads((FOLDER / f"{corpus}.json").read_text()))
    except FileNotFoundError:
        raise SystemExit("Run `python -m bench.held_out DATA` first.") from None


def held_out(data: Path, sets: Sequence[Asked], corpus: str) -> list[Trial]:
    shipped = load_weights(english=True)
    fitted = Fitting([asked for asked in sets if asked.corpus != corpus]).fit()
    weights = replace(fitted, threshold=shipped.threshold, worth_offering=shipped.worth_offering)
    app = next(asked.app for asked in sets if asked.corpus == corpus)
    use(app, weights)
    some = trials(app, read_questions(data / corpus / "questions.jsonl"))
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / f"{corpus}.json").write_text(json.dumps(asdict(weights)))
    replies = (json.dumps(t.answer.to_json() | {"id": t.question.id}) + "\n" for t in some)
    (FOLDER / f"{corpus}.jsonl").write_text("".join(replies))
    return some


def row_for(name: str, some: Sequence[Trial]) -> list[object]:
    figures = figures_of(some)
    quote = statistics.median(len(trial.answer.text) for trial in some if trial.answered)
    return [name, *(figures[column] for column in COLUMNS), round(quote)]


def plot(results: Mapping[str, list[Trial]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name in results:
        # The first few answers alone make precision jump about.
        points = [point for point in operating_points(results[name]) if point.coverage >= 0.05]
        curve = [p.coverage for p in points], [p.precision for p in points]
        [line] = axes.plot(*curve, label=name, linewidth=3 if name == "pooled" else 1)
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
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    sets = Tuning(options.data).sets
    results = {corpus: held_out(options.data, sets, corpus) for corpus in HELP_CENTERS}
    results = {"pooled": [trial for some in results.values() for trial in some]} | results
    print_table(["set", *COLUMNS, "median quote"], [row_for(*each) for each in results.items()])
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
