"""Gaps: what the help center is missing, and writing the answer."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.actions import RowId, showing
from adapters.web.console.overview import Days
from adapters.web.pages import page
from bot.insights.clusters import Clusterer
from bot.insights.figures import start_of
from bot.insights.gaps import MOST_QUESTIONS, gaps_among, questions_of, unanswered_since
from bot.staff.actions import Desk
from bot.staff.approvals import LONGEST_ANSWER, LONGEST_QUESTION
from bot.staff.audit import ActionRefused
from bot.staff.proposals import Proposal, Proposals
from bot.staff.review import Review
from storage.database import Database
from storage.values import storable

MOST_GAPS = 50


def gap_routes(
    database: Database, desk: Desk, proposals: Proposals, review: Review, clusterer: Clusterer
) -> APIRouter:
    router = APIRouter()

    def form(
        request: Request, draft: Proposal, closes: Sequence[str], back: str, problem: str = ""
    ) -> Response:
        return page(
            request,
            "write",
            409 if problem else 200,
            draft=draft,
            closes=questions_of(database, closes),
            back=back,
            problem=problem,
            longest_question=LONGEST_QUESTION,
            longest_answer=LONGEST_ANSWER,
        )

    @router.get("/gaps")
    def gaps(request: Request, days: Days = 30) -> Response:
        unanswered = unanswered_since(database, start_of(days))
        found = gaps_among(unanswered, clusterer)
        return page(
            request,
            "gaps",
            days=days,
            gaps=found[:MOST_GAPS],
            more=len(found[MOST_GAPS:]),
            questions=len(unanswered),
            capped=len(unanswered) == MOST_QUESTIONS,
        )

    @router.post("/gaps/write")  # a large gap's ids would not fit in a URL
    def write_for_gap(request: Request, fields: Fields) -> Response:
        typical = proposals.from_answer(fields.get("typical", ""))
        return form(request, Proposal(typical.question, ""), fields.get("id", "").split(), "/gaps")

    @router.get("/write")
    def write(
        request: Request,
        answer: str = "",
        approved: str = "",
        handover: RowId = None,
        ticket: RowId = None,
    ) -> Response:
        closes = storable(answer).split()[:1]
        if handover is not None:
            return form(request, proposals.from_handover(handover), closes, "/review")
        if ticket is not None:
            return form(request, proposals.from_ticket(ticket), closes, "/review")
        if closes:
            return form(request, proposals.from_answer(closes[0]), closes, "/review")
        known = {row.external_id: Proposal(row.title, row.text) for row in review.approved()}
        return form(request, known.get(approved, Proposal("", "")), [], "/sources")

    @router.post("/write")
    def publish(request: Request, fields: Fields, agent: SignedIn) -> Response:
        draft = Proposal(fields.get("question", ""), fields.get("text", ""))
        closes = [value for name, value in fields.items() if name.startswith("closes-")]
        back = fields.get("back", "")
        try:
            action = desk.perform(
                "approve",
                agent.name,
                id="".join(closes[:1]),
                question=draft.question,
                answer=draft.text,
                closes=" ".join(closes),
            )
        except ActionRefused as refusal:
            return form(request, draft, closes, back, str(refusal))
        return showing(action, back)

    return router
