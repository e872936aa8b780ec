"""One stored answer with its evidence, and votes on it."""

from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.evidence import ranking_of
from adapters.web.console.matches import asked_terms, shared_words
from adapters.web.console.reasons import explanation_of
from adapters.web.markdown import marked
from adapters.web.pages import go_to, page
from bot.insights.conversations.follow_ups import try_up_to
from bot.insights.history import details_of
from bot.insights.origins import CONSOLE
from bot.store.votes import record_vote
from retrieval.chunking.plain import plain_text
from retrieval.search.weights import Weights
from retrieval.terms import Terms
from storage.database import Database
from storage.values import storable

_UNKNOWN = "No answer has this id. It may have been erased; check the link."
_VOTES = {"up": True, "down": False, "none": None}


def answer_routes(database: Database, terms: Terms, weights: Weights) -> APIRouter:
    router = APIRouter()

    @router.get("/answers/{answer_id}")
    def show(request: Request, answer_id: str, agent: SignedIn) -> Response:
        details = details_of(database, storable(answer_id).lower(), _voter(agent.name))
        if details is None:
            raise HTTPException(404, _UNKNOWN)
        answer = details.logged.answer
        find = partial(terms.spans, wanted=asked_terms(answer, terms))
        return page(
            request,
            "answer",
            logged=details.logged,
            answer=answer,
            tried=try_up_to(database, answer.id),
            conversation=details.conversation,
            explanation=explanation_of(answer, weights),
            words=shared_words(answer, terms),
            plain_text=plain_text,
            find=find,
            marked=partial(marked, find=find),
            ranking=ranking_of(answer, details.ranked),
            verdicts=details.verdicts,
            cited=details.cited,
            voted_up=details.voted_up,
        )

    @router.post("/answers/{answer_id}/vote")
    def vote(answer_id: str, fields: Fields, agent: SignedIn) -> Response:
        if (choice := fields.get("vote", "")) not in _VOTES:
            raise HTTPException(
                400, "A vote is up, down or none. Go back and press one of the buttons."
            )
        answer_id = storable(answer_id).lower()
        if not record_vote(database, answer_id, _voter(agent.name), _VOTES[choice]):
            raise HTTPException(404, _UNKNOWN)
        return go_to(f"/answers/{answer_id}#vote-{choice}")

    return router


def _voter(name: str) -> str:
    return f"{CONSOLE}:{name}"
