"""`teach` and `wordings`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.ask import AsJson
from deskhand.cli.shell import application, say


def teach(
    file: Annotated[Path, typer.Argument(help="Labelled questions, as for `eval`.")],
    source: Annotated[
        list[str] | None, typer.Option(help="Look the ids up in this source only. May be repeated.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Remove what this file taught.")] = False,
) -> None:
    """Make each question another way to find the article that answers it."""
    from deskhand.evaluation.question_files import read_questions
    from deskhand.runtime.teaching import teach_questions, unteach_questions
    from storage.errors import DeskhandError

    with application() as app:
        questions = read_questions(file)
        if undo:
            say(unteach_questions(app, questions))
            return
        try:
            say(teach_questions(app, questions, source or ()))
        except DeskhandError as error:
            raise DeskhandError(f"{file}: {error}") from error


def wordings(
    containing: Annotated[
        str, typer.Argument(metavar="[WORDS]", help="Only those whose text or title has these.")
    ] = "",
    remove: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Remove this one. May be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the taught wordings, or remove some."""
    from bot.insights.wordings import taught_wordings
    from deskhand.runtime.teaching import remove_wordings

    with application() as app:
        if remove:
            say("\n".join(remove_wordings(app, remove)))
            return
        listed = taught_wordings(app.database, containing)
        for each in listed:
            row, article = each.row, each.article
            fields = {
                "id": row.id,
                "question": row.text,
                "relevant": [article.external_id],
                "source": article.source,
                "section": " › ".join(row.headings),
                "taught_by": row.actor,
                "taught_at": row.at.isoformat(),
            }
            about = f"{each.label} ({article.external_id}) · {row.actor} · {row.at:%Y-%m-%d}"
            say(json.dumps(fields) if as_json else f"{row.id:>5}  {row.text}\n       {about}")
        if not (listed or as_json):
            say("None has those words." if containing else "Nothing is taught yet.")
