"""`ask` and `why`."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.shell import application, say

if TYPE_CHECKING:
    from deskhand.application import Application
    from retrieval.documents import Scope

log = logging.getLogger(__name__)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsStaff = Annotated[
    bool, typer.Option("--staff", help="Use tickets and other staff-only material too.")
]
Sources = Annotated[
    list[str] | None, typer.Option("--source", help="Search only this source. May be repeated.")
]


def ask(
    question: Annotated[list[str] | None, typer.Argument(metavar="QUESTION")] = None,
    batch: Annotated[
        Path | None, typer.Option(help="Answer a JSON Lines or CSV file; print JSON Lines.")
    ] = None,
    as_json: AsJson = False,
    staff: AsStaff = False,
    source: Sources = None,
) -> None:
    """Answer a question with the engine that the chats use."""
    from bot.answers import Question
    from deskhand.cli.display import answer_text
    from deskhand.evaluation.question_files import read_questions

    text = " ".join(question or []).strip()
    if bool(text) == bool(batch):
        raise typer.BadParameter("Give either a question or --batch FILE.")
    with application() as app:
        rows = read_questions(batch) if batch else []
        scope = scope_for(app, staff, source)
        if not batch:
            answer = app.ask(Question(text, scope=scope), origin="cli")
            say(json.dumps(answer.to_json()) if as_json else answer_text(answer))
            return
        app.load_models()
        for row in rows:
            answer = app.ask(Question(row.text, row.history, scope), origin="cli")
            say(json.dumps(answer.to_json() | {"id": row.id, "answer_id": answer.id}))


def why(answer_id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Show how an answer came about: each stage's candidates, scores and times."""
    from bot.store.answers import load_answer
    from deskhand.cli.display import explanation
    from retrieval.documents import DocumentKey

    with application() as app:
        with app.database.reading() as session:
            logged = load_answer(session, answer_id)
        answer = logged.answer
        if as_json:
            more = {"question": answer.question.text, "trace": answer.trace}
            say(json.dumps(answer.to_json() | more))
            return
        versions = [
            app.library.version(cited.source, DocumentKey(cited.id, cited.locale))
            for cited in answer.citations
        ]
        say(explanation(logged, versions))


def scope_for(app: "Application", staff: bool, sources: list[str] | None) -> "Scope":
    from retrieval.documents import Audience, Scope

    for name in sources or []:
        app.catalog.get(name)
    scope = Scope(Audience.STAFF if staff else Audience.PUBLIC, tuple(sources or ()))
    if not app.passage_store.kinds_in(scope):
        hidden = app.passage_store.kinds_in(Scope(Audience.STAFF, scope.sources))
        log.warning(
            "Everything stored is staff-only. Use --staff to search it."
            if hidden
            else "Nothing is stored yet. Add your help center with `deskhand add LOCATION`."
        )
    return scope
