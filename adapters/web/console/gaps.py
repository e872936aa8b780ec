"""Gaps: what the help center is missing."""

from functools import partial

from fastapi import APIRouter, Request, Response

from adapters.web.console.overview import Days
from adapters.web.console.paging import PageNumber, Pages
from adapters.web.pages import page
from bot.history.drafts import Resolutions
from bot.insights.clusters import Clusterer
from bot.insights.figures import start_of
from bot.insights.gaps import MOST_QUESTIONS, gaps_among, unanswered_since
from bot.staff.listing import stretch_of
from storage.database import Database

PER_PAGE = 15


def gap_routes(database: Database, clusterer: Clusterer, resolutions: Resolutions) -> APIRouter:
    router = APIRouter()

    @router.get("/gaps")
    def gaps(request: Request, days: Days = 30, number: PageNumber = 1) -> Response:
        unanswered = unanswered_since(database, start_of(days))
        found = partial(stretch_of, gaps_among(unanswered, clusterer))
        shown, pages = Pages.load(found, number, PER_PAGE, "/gaps", days=days)
        return page(
            request,
            "gaps",
            days=days,
            gaps=shown,
            solved=[resolutions.in_threads_of([a.answer_id for a in gap.asked]) for gap in shown],
            pages=pages,
            questions=len(unanswered),
            capped=len(unanswered) == MOST_QUESTIONS,
            unread=clusterer.unread([each.question for each in unanswered]),
        )

    return router
