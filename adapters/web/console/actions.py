"""The buttons. Each names an action of the table that chat uses too."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from adapters.web.addresses import own_page, with_notice
from adapters.web.console.access import Fields, SignedIn
from adapters.web.forms import INCOMPLETE
from adapters.web.pages import go_to
from bot.staff.actions import BadArguments, Desk
from bot.staff.audit import LARGEST_ID
from bot.staff.review import Review
from bot.staff.tables import ActionRow

RowId = Annotated[int | None, Query(ge=0, le=LARGEST_ID)]


def action_routes(desk: Desk) -> APIRouter:
    router = APIRouter()

    @router.post("/actions/{name}")
    def act(name: str, fields: Fields, agent: SignedIn) -> Response:
        if name not in desk.actions:
            raise HTTPException(404)
        try:
            return showing(desk.perform(name, agent.name, **fields), fields.get("back", ""))
        except BadArguments:
            raise HTTPException(400, INCOMPLETE) from None

    return router


def showing(action: ActionRow, back: str) -> Response:
    """Back to the page, which says what was done and offers to undo it."""
    again = {"done": "before"} if action.is_repeat else {}
    return go_to(with_notice(own_page(back, "/review"), did=action.id, **again))


def notices(review: Review) -> Callable[..., None]:
    def load(request: Request, did: RowId = None) -> None:
        request.state.held = sum(each.count for each in review.held())
        request.state.pause = review.pause()
        if did is not None:
            request.state.did = review.action(did)

    return load
