"""`report`."""

import io
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from deskhand.cli.shell import application, say
from storage.errors import DeskhandError

if TYPE_CHECKING:
    from storage.database import Database

log = logging.getLogger(__name__)

USUAL_DAYS = 30
MOST_DAYS = 3660


class Export(StrEnum):
    ANSWERS = "answers"
    VOTES = "votes"
    QUESTIONS = "questions"


def report(
    days: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MOST_DAYS,
            help=f"How many days, today included. Default: {USUAL_DAYS}; for an export, all.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON; for an export, JSON Lines.")
    ] = False,
    export: Annotated[
        Export | None,
        typer.Option(help="Answers or votes as CSV, or reviewed questions for `deskhand eval`."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the export to this file.")
    ] = None,
) -> None:
    """Show what became of customers' questions, or export answers, votes or reviewed questions."""
    from bot.insights.figures import figures_for
    from bot.insights.report import report_text

    if output and not export:
        raise typer.BadParameter("--output needs --export answers, votes or questions.")
    with application() as app:
        if export:
            as_json = as_json or (output is not None and output.suffix.lower() == ".jsonl")
            _export(app.database, export, days, as_json, output)
            return
        figures = figures_for(app.database, days or USUAL_DAYS)
        say(json.dumps(figures.to_json()) if as_json else report_text(figures))


def _export(
    database: "Database", export: Export, days: int | None, as_json: bool, output: Path | None
) -> None:
    from datetime import UTC, datetime

    from bot.insights import exports
    from bot.insights.figures import start_of
    from bot.insights.reviewed import reviewed_questions

    since = start_of(days) if days else datetime.fromtimestamp(0, UTC)
    read, columns = {
        Export.ANSWERS: (exports.answer_records, exports.ANSWER_COLUMNS),
        Export.VOTES: (exports.vote_records, exports.VOTE_COLUMNS),
        Export.QUESTIONS: (reviewed_questions, ()),
    }[export]
    with _opened(output) as out:
        if as_json or not columns:
            written = exports.write_json_lines(out, read(database, since))
        else:
            written = exports.write_csv(out, columns, read(database, since))
    if not written and export is Export.QUESTIONS:
        log.warning("No answer has been reviewed yet. Mark cited articles correct in the console.")
    elif output:
        log.info("Wrote %d %s to %s.", written, export, output)


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    """UTF-8 with line ends as written, whatever the terminal's own habits."""
    if output is None:
        out = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="")
        try:
            yield out
        finally:
            out.detach()
        return
    try:
        with output.open("w", encoding="utf-8", newline="") as file:
            yield file
    except OSError as error:
        raise DeskhandError(f"{output}: {error.strerror}. Choose another --output.") from error
