"""Ask: try a question, and open any stored answer with its evidence."""

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.api import Ask
from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.evidence import ranking_of
from adapters.web.pages import go_to, page
from bot.answers import Question
from bot.insights.history import details_of, recent_questions
from bot.insights.origins import CONSOLE
from bot.store.votes import record_vote
from retrieval.documents import Audience, DocumentKey, Scope
from retrieval.library import Library
from storage.database import Database
from storage.values import storable

RECENT = 15
_UNKNOWN = "No answer has this id. It may have been erased; check the link."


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

    @router.get("/answers/{answer_id}")
    def show(request: Request, answer_id: str, agent: SignedIn) -> Response:
        details = details_of(database, storable(answer_id).lower(), _voter(agent.name))
        if details is None:
            raise HTTPException(404, _UNKNOWN)
        answer = details.logged.answer
        return page(
            request,
            "answer",
            logged=details.logged,
            answer=answer,
            ranking=ranking_of(answer, details.ranked),
            verdicts=details.verdicts,
            versions={
                c.number: library.version(c.source, DocumentKey(c.id, c.locale))
                for c in answer.citations
            },
            voted_up=details.voted_up,
            thread_link=details.thread_link,
        )

    @router.post("/answers/{answer_id}/vote")
    def vote(answer_id: str, fields: Fields, agent: SignedIn) -> Response:
        if fields.get("vote") not in ("up", "down"):
            raise HTTPException(400, "A vote is up or down. Go back and press one of the buttons.")
        answer_id = storable(answer_id).lower()
        if not record_vote(database, answer_id, _voter(agent.name), fields["vote"] == "up"):
            raise HTTPException(404, _UNKNOWN)
        return go_to(f"/answers/{answer_id}", "voted")

    return router


def _voter(name: str) -> str:
    return f"{CONSOLE}:{name}"
