"""One stored answer with its evidence, and votes on it."""

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.evidence import ranking_of
from adapters.web.pages import go_to, page
from bot.insights.history import details_of
from bot.insights.origins import CONSOLE
from bot.store.votes import record_vote
from retrieval.documents import DocumentKey
from retrieval.library import Library
from storage.database import Database
from storage.values import storable

_UNKNOWN = "No answer has this id. It may have been erased; check the link."


def answer_routes(database: Database, library: Library) -> APIRouter:
    router = APIRouter()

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
