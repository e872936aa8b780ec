"""Loads a benchmark's documents into a home of their own."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bench.commands import OUT, fresh_home
from bench.remembered import RememberedModels
from bot.answers import Question
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow
from deskhand.evaluation.scoring import Trial
from deskhand.settings import Settings
from retrieval.documents import Audience, Scope
from retrieval.models.protocols import Embedder

EVERYTHING = Scope(Audience.STAFF)
HELP_CENTERS = tuple(
    f"{name}-help" for name in ("chatwoot", "ente", "mastodon", "paperless", "plausible", "zulip")
)

_loaded: dict[tuple[str, str, str], RememberedModels] = {}


def documents_of(folder: Path) -> Path:
    paths = (folder / name for name in ("articles.jsonl", "tickets.jsonl", "files"))
    return next(path for path in paths if path.exists())


def load(name: str, documents: Path, *, remember: bool = True, **settings: Any) -> Application:
    """A fresh home each time, so that it always reflects today's cleaning and chunking."""
    app = Application(Settings(home=fresh_home(name), **settings))
    if remember:
        app.heading_embedder = _remembering(app, app.heading_embedder)
        app.embedder = app.reranker = _remembering(app, app.embedder)
    if error := app.syncer.add(app.sources.describe(documents, name="corpus")).error:
        raise SystemExit(error)
    app.indexer.catch_up()
    app.headings.fill()
    return app


def _remembering(app: Application, embedder: Embedder) -> RememberedModels:
    key = (app.settings.runtime, embedder.name, app.settings.reranker)
    if key not in _loaded:
        _loaded[key] = RememberedModels(app, embedder, OUT / "remembered.db")
    return _loaded[key]


def trials(app: Application, questions: Iterable[QuestionRow]) -> list[Trial]:
    return [Trial(q, app.engine.answer(Question(q.text, q.history, EVERYTHING))) for q in questions]
