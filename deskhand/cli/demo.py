"""`demo`."""

import logging
import random
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.shell import application, say
from storage.errors import DeskhandError

if TYPE_CHECKING:
    from bot.answers import Turn
    from deskhand.application import Application
    from deskhand.settings import Settings

log = logging.getLogger(__name__)

SAMPLE = Path(__file__).parent.parent / "sample"
FIRST_QUESTIONS = ("How do I export my invoices?", "What is the capital of Australia?")


def demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Serve the console even without a terminal.")
    ] = False,
) -> None:
    """Load a sample help center into a home of its own, ask it questions and serve the console."""
    from deskhand.application import Application

    with application() as real, Application(_settings_apart_from(real.settings)) as app:
        _load_sample(app)
        say("This is the help center of Quillfeather, a made-up invoicing product.")
        for question in FIRST_QUESTIONS:
            say(f"\n> {question}\n")
            _answer(app, question)
        say()
        if _has_terminal() or serve:
            _ask_sample_questions(app)
            _serve(app)
        else:
            say("For the console, run this in a terminal, or run `deskhand demo --serve`.")
        say(f'More: DESKHAND_HOME="{app.settings.home}" deskhand ask "Can I get a refund?"')


def link_to_running_demo(real: "Settings", name: str, admin: bool) -> str | None:
    from deskhand.application import Application
    from deskhand.runtime.web import checked_sign_in_link

    settings = _settings_apart_from(real)
    if not settings.home.is_dir():
        return None
    with Application(settings) as app:
        link, works = checked_sign_in_link(app, name, admin)
    return link if works else None


def _has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _settings_apart_from(real: "Settings") -> "Settings":
    """Keeps what suits the machine. No chat, database or service of a real set-up is used."""
    from adapters.web.settings import WebSettings
    from deskhand.settings import Settings
    from retrieval.settings import RetrievalSettings

    kept = {*RetrievalSettings.model_fields, *WebSettings.model_fields} - {"language", "public_url"}
    return Settings.model_validate(
        {name: getattr(real, name) for name in kept & real.model_fields_set}
        | {"home": real.home / "demo", "company_contacts": ("example.com",)}
    )


def _load_sample(app: "Application") -> None:
    describe = app.sources.describe
    app.refresh_index()  # an index that is first made for a full library looks like a lost one
    articles = describe(SAMPLE / "articles", name="help", base_url="https://help.example.com")
    for spec in (articles, describe(SAMPLE / "tickets.jsonl", name="tickets")):
        known = app.catalog.find(spec.name)
        if known and known.spec.location != spec.location:
            app.syncer.remove(spec.name)  # from an installation elsewhere
        if error := app.syncer.add(spec).error:
            raise DeskhandError(error)


def _ask_sample_questions(app: "Application") -> None:
    """Gives the console a history. Each is asked once, however often the demo runs."""
    from sqlmodel import select

    from bot.answers import Question
    from bot.insights import origins
    from bot.store.tables import AnswerRow
    from deskhand.evaluation.question_files import read_questions

    known = select(AnswerRow.question).where(AnswerRow.origin == origins.SAMPLE)
    asked = set(app.database.all(known))
    rows = [row for row in read_questions(SAMPLE / "questions.jsonl") if row.text not in asked]
    if rows:
        log.info("Asking %d sample questions, to give the console a history.", len(rows))
    random.Random(0).shuffle(rows)  # the file ends with all those that have no answer
    for row in rows:
        app.ask(Question(row.text, row.history), origins.SAMPLE)


def _serve(app: "Application") -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError), _service_in_background(app) as url:
        _say_link(app, url)
        if _has_terminal():
            _converse(app, url)
        else:
            say("Serving until you press Ctrl+C.")
            while not threading.Event().wait(1):  # on Windows, Ctrl+C cannot end an endless wait
                pass
    say()


@contextmanager
def _service_in_background(app: "Application") -> Iterator[str]:
    """The service of `run`, without chats, so that this thread is free for the prompt."""
    from anyio.from_thread import start_blocking_portal

    from deskhand.runtime import service

    service.log.setLevel(logging.WARNING)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(service.Service(app).running()) as url,
    ):
        yield url


def _say_link(app: "Application", url: str) -> None:
    from adapters.web.sign_ins import LINK_MINUTES
    from deskhand.runtime.web import sign_in_link

    say(f"Open the console (this link works once, for {LINK_MINUTES} minutes):")
    say(f"\n    {sign_in_link(app, 'Demo', url, admin=True)}\n")


def _converse(app: "Application", url: str) -> None:
    say('Or ask here. Start with "staff:" to search past tickets too.')
    say('"link" prints a new link, and an empty line ends the demo.')
    history: list[Turn] = []
    while question := input("\n> ").strip():
        say()
        if question == "link":
            _say_link(app, url)
        else:
            history = _answer(app, question, history)


def _answer(app: "Application", text: str, history: "Sequence[Turn]" = ()) -> "list[Turn]":
    from bot.answers import Question, Turn
    from deskhand.cli.display import answer_text
    from retrieval.documents import Audience, Scope

    asked = text.removeprefix("staff:").strip()
    scope = Scope(Audience.PUBLIC if asked == text else Audience.STAFF)
    answer = app.ask(Question(asked, tuple(history), scope), origin="cli")
    say(answer_text(answer))
    return [Turn("user", asked), *(Turn("assistant", c.title) for c in answer.citations[:1])]
