"""Wordings: pointing questions at an article that exists, and the list of what was taught."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.actions import showing
from adapters.web.pages import page
from bot.insights.gaps import questions_of
from bot.insights.wordings import taught_wordings
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused
from bot.staff.teaching.choices import choices_for
from retrieval.search.pipeline import Search
from storage.database import Database
from storage.values import storable

PER_PAGE = 100


def wording_routes(database: Database, desk: Desk, search: Callable[[], Search]) -> APIRouter:
    """`search` is asked for when needed, since it opens the index."""
    router = APIRouter()

    @router.get("/wordings")
    def wordings(request: Request, q: str = "", skip: Annotated[int, Query(ge=0)] = 0) -> Response:
        found = taught_wordings(database, q)
        shown = found[skip : skip + PER_PAGE]
        return page(request, "wordings", wordings=shown, total=len(found), q=storable(q), skip=skip)

    @router.post("/teach")  # a large gap's ids would not fit in a URL
    def teach(request: Request, fields: Fields, agent: SignedIn) -> Response:
        ids, back, problem = fields.get("id", "").split(), fields.get("back", ""), ""
        ticked = [each for each in ids if f"tick-{each}" in fields or "do" not in fields]
        if fields.get("do") == "teach":
            try:
                if not (ticked and fields.get("passage")):
                    raise ActionRefused("Tick a question and choose an article.")
                chosen = {"id": " ".join(ticked), "passage": fields["passage"]}
                return showing(desk.perform("teach", agent.name, **chosen), back)
            except ActionRefused as refusal:
                problem = str(refusal)
        if not (questions := questions_of(database, ids)):
            raise ActionRefused("That question is no longer stored.")
        q = fields.get("q", "")
        return page(
            request,
            "teach",
            409 if problem else 200,
            questions=questions,
            ticked=ticked,
            q=q,
            choices=choices_for(database, search(), q or next(iter(questions.values()))),
            back=back,
            problem=problem,
        )

    return router
