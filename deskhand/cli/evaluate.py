"""`eval`."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.ask import AsJson, AsStaff, Sources, scope_for
from deskhand.cli.shell import application, say
from storage.errors import DeskhandError

if TYPE_CHECKING:
    from deskhand.application import Application
    from deskhand.evaluation.question_files import QuestionRow
    from deskhand.evaluation.scoring import Figures, OperatingPoint, Trial
    from retrieval.documents import Scope

log = logging.getLogger(__name__)

FLOORED = ("hit@1", "hit@5", "mrr@10", "precision", "coverage", "holds_answer", "offered")
SHOWN_PER_STAGE = 10


def evaluate(
    file: Annotated[Path, typer.Argument(help="Labelled questions, as JSON Lines or CSV.")],
    floor: Annotated[
        list[str] | None,
        typer.Option("--min", metavar="FIGURE=VALUE", help="Fail below this, e.g. hit@1=0.8."),
    ] = None,
    calibrating: Annotated[
        bool, typer.Option("--calibrate", help="Pick the threshold that reaches --precision.")
    ] = False,
    precision: Annotated[float, typer.Option(min=0, max=1, help="For --calibrate.")] = 0.9,
    as_json: AsJson = False,
    staff: AsStaff = False,
    source: Sources = None,
) -> None:
    """Measure the engine on labelled questions. Nothing is added to the usage figures."""
    from deskhand.evaluation.question_files import read_questions
    from deskhand.evaluation.scoring import calibrate, figures_of

    floors = dict(map(_floor, floor or []))
    with application() as app:
        questions = read_questions(file)
        _check_labels(app, file, questions)
        trials = _run(app, questions, scope_for(app, staff, source))
        figures = figures_of(trials)
        point = calibrate(trials, precision) if calibrating else None
        (_print_json if as_json else _print_text)(figures, trials, point)
        failures = [
            f"{name} is {figures[name]}, below the floor of {lowest}."
            for name, lowest in floors.items()
            if (figures[name] or 0) < lowest
        ]
        if calibrating and point is None:
            failures.append(f"No threshold reaches precision {precision}. Try a lower --precision.")
        if failures:
            raise DeskhandError(" ".join(failures))


def _floor(written: str) -> tuple[str, float]:
    name, _, value = written.partition("=")
    try:
        if name.strip() in FLOORED and 0 <= float(value) <= 1:
            return name.strip(), float(value)
    except ValueError:
        pass
    advice = f"write FIGURE=VALUE, with a value from 0 to 1 and one of {', '.join(FLOORED)}."
    raise typer.BadParameter(advice, param_hint="--min")


def _check_labels(app: "Application", file: Path, questions: Sequence["QuestionRow"]) -> None:
    if unlabelled := next((q for q in questions if q.relevant is None), None):
        raise DeskhandError(
            f'{file}: question {unlabelled.id} has no "relevant". List the ids of the documents '
            "that answer it, or leave it empty when none does."
        )
    stored = {key.id for source in app.library.counts() for key in app.library.keys(source)}
    if unknown := sorted({label for q in questions for label in q.relevant or ()} - stored):
        log.warning(
            "%d labels name no stored document and count as misses, such as '%s'. "
            "`deskhand documents` lists the ids.",
            len(unknown),
            unknown[0],
        )


def _run(app: "Application", questions: Sequence["QuestionRow"], scope: "Scope") -> list["Trial"]:
    from rich.console import Console
    from rich.progress import track

    from bot.answers import Question
    from deskhand.evaluation.scoring import Trial

    app.indexer.catch_up()
    app.load_models()
    engine = app.engine_for_measuring()
    console = Console(stderr=True)
    shown = track(
        questions, "Asking", console=console, transient=True, disable=not console.is_terminal
    )
    return [Trial(q, engine.answer(Question(q.text, q.history, scope))) for q in shown]


def _print_json(
    figures: "Figures", trials: Sequence["Trial"], point: "OperatingPoint | None"
) -> None:
    misses = [
        {"id": t.question.id, "stage": t.miss, "rank": t.rank, "retrieved": t.answer.retrieved}
        for t in trials
        if t.miss
    ]
    say(json.dumps({**figures, "misses": misses, "calibration": asdict(point) if point else None}))


def _print_text(
    figures: "Figures", trials: Sequence["Trial"], point: "OperatingPoint | None"
) -> None:
    from deskhand.evaluation.scoring import Miss

    for name, value in figures.items():
        say(f"{name:<15}{'-' if value is None else value}")
    for stage in Miss:
        missed = [trial for trial in trials if trial.miss is stage]
        say(f"\n{stage}: {len(missed)}")
        for trial in missed[:SHOWN_PER_STAGE]:
            first = "".join(trial.answer.retrieved[:1]) or "nothing"
            asked = " ".join(trial.question.text.split())[:70]
            say(f"  {trial.question.id}  {asked}  (first: {first}, {trial.answer.confidence:.2f})")
        if len(missed) > SHOWN_PER_STAGE:
            say(f"  and {len(missed) - SHOWN_PER_STAGE} more; --json lists them all")
    if point:
        say(f"\nPrecision {point.precision:.3f} and coverage {point.coverage:.3f} here with:")
        say(f"DESKHAND_THRESHOLD={point.threshold}")
