"""The buttons. Each calls the same action of the desk as its twin in chat."""

import re
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field, ValidationError

from adapters.web.console.access import Fields, SignedIn
from adapters.web.pages import go_to
from bot.insights.gaps import dismiss_gap
from bot.staff.actions import Desk
from bot.staff.tables import ActionRow, Verdict
from storage.database import Database

LARGEST_ID = 2**31 - 1
RowId = Annotated[int | None, Query(ge=0, le=LARGEST_ID)]

_OWN_PAGE = re.compile(r"(/[a-z0-9]+)+")
_DAMAGED = "This form is incomplete. Go back, reload the page and try again."


class _Pressed(BaseModel):
    id: str = ""
    number: int = Field(default=0, ge=0, le=LARGEST_ID)
    version: str = ""
    verdict: Verdict | None = None
    back: str = ""

    @property
    def row(self) -> int:
        if not re.fullmatch("[0-9]{1,9}", self.id):
            raise HTTPException(400, _DAMAGED)
        return int(self.id)

    @property
    def judged(self) -> Verdict:
        if self.verdict is None:
            raise HTTPException(400, _DAMAGED)
        return self.verdict


def action_routes(desk: Desk) -> APIRouter:
    actions: dict[str, Callable[[_Pressed, str], ActionRow]] = {
        "citation": lambda p, by: desk.verdicts.on_citation(p.id, p.number, p.judged, by),
        "article": lambda p, by: desk.verdicts.on_article(p.row, p.version, p.judged, by),
        "reviewed": lambda p, by: desk.review.dismiss(p.id, by),
        "claim": lambda p, by: desk.handovers.claim(p.row, by),
        "resolve": lambda p, by: desk.handovers.resolve(p.row, by),
        "hand-back": lambda p, by: desk.handovers.hand_back(p.row, by),
        "correct": lambda p, by: desk.recalls.correct(p.row, by),
        "leave": lambda p, by: desk.recalls.dismiss(p.row, by),
        "send": lambda p, by: desk.drafts.send(p.id, by),
        "discard": lambda p, by: desk.drafts.discard(p.id, by),
        "withdraw": lambda p, by: desk.approvals.withdraw(p.id, by),
        "dismiss-gap": lambda p, by: dismiss_gap(desk.database, p.id.split(), by),
        "pause": lambda _, by: desk.pause.set(True, by),
        "resume": lambda _, by: desk.pause.set(False, by),
        "undo": lambda p, by: desk.undo(p.row, by),
    }
    router = APIRouter()

    @router.post("/actions/{name}")
    def act(name: str, fields: Fields, agent: SignedIn) -> Response:
        if name not in actions:
            raise HTTPException(404)
        try:
            pressed = _Pressed.model_validate(fields)
        except ValidationError:
            raise HTTPException(400, _DAMAGED) from None
        return showing(actions[name](pressed, agent.name), pressed.back)

    return router


def showing(action: ActionRow, back: str) -> Response:
    """Back to the page, which says what was done and offers to undo it."""
    return go_to(f"{back if _OWN_PAGE.fullmatch(back) else '/review'}?did={action.id}")


def last_action(database: Database) -> Callable[..., None]:
    def load(request: Request, did: RowId = None) -> None:
        if did is not None:
            with database.reading() as session:
                request.state.did = session.get(ActionRow, did)

    return load
