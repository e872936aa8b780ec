"""Ask: try a question."""

from collections.abc import Callable

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.console.access import Fields
from adapters.web.pages import go_to, page
from bot.answers import Answer, Question
from bot.insights.conversations.follow_ups import try_up_to
from bot.insights.history import recent_questions
from bot.insights.origins import CONSOLE
from retrieval.documents import Audience, Scope
from retrieval.library import Library
from storage.database import Database
from storage.values import storable

RECENT = 15
Ask = Callable[[Question, str, str | None], Answer]
"""Keeps the answer under an origin, and with the first answer of its conversation."""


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
        if not fields.get("follows"):
            audience = Audience.STAFF if fields.get("audience") == "staff" else Audience.PUBLIC
            answer = ask(Question(fields["question"], scope=Scope(audience)), CONSOLE, None)
        elif earlier := try_up_to(database, storable(fields["follows"])):
            answer = ask(earlier.followed_by(fields["question"]), CONSOLE, earlier.key)
        else:
            raise HTTPException(404, "Only a question asked here takes a follow-up. Ask it anew.")
        return go_to(f"/answers/{answer.id}")

    return router
