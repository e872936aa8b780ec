"""Ask: try a question."""

from fastapi import APIRouter, Request, Response

from adapters.web.api import Ask
from adapters.web.console.access import Fields
from adapters.web.pages import go_to, page
from bot.answers import Question
from bot.insights.history import recent_questions
from bot.insights.origins import CONSOLE
from retrieval.documents import Audience, Scope
from retrieval.library import Library
from storage.database import Database
from storage.values import storable

RECENT = 15


def ask_routes(database: Database, library: Library, ask: Ask) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def start(request: Request, before: str = "") -> Response:
        rows = recent_questions(database, storable(before), RECENT + 1)
        has_sources = bool(rows or library.counts())
        older = len(rows) > RECENT
        return page(request, "ask", recent=rows[:RECENT], older=older, has_sources=has_sources)

    @router.post("/ask")
    def try_question(fields: Fields) -> Response:
        if not fields.get("question"):
            return go_to("/")
        audience = Audience.STAFF if fields.get("audience") == "staff" else Audience.PUBLIC
        answer = ask(Question(fields["question"], scope=Scope(audience)), CONSOLE)
        return go_to(f"/answers/{answer.id}")

    return router
