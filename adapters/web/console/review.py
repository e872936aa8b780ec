"""Review: what waits for an agent."""

from functools import partial

from fastapi import APIRouter, Request, Response

from adapters.web.pages import page
from bot.insights.wordings import proposed_wordings
from bot.phrases import Phrases
from bot.staff.corrections import correction_for
from bot.staff.review import Review
from storage.database import Database

MOST_ARTICLES = 10
MOST_RECALLS = 30
MOST_ACTIONS = 20
MOST_PROPOSALS = 10


def review_routes(database: Database, review: Review, phrases: Phrases) -> APIRouter:
    router = APIRouter()

    @router.get("/review")
    def queues(request: Request) -> Response:
        lapsed = review.lapsed()
        listed = {each.article.id for each in lapsed}
        unverified = review.unverified(MOST_ARTICLES + len(listed))
        return page(
            request,
            "review",
            paused=review.is_paused(),
            incidents=review.incidents(),
            handovers=review.handovers(),
            drafts=review.drafts(),
            recalls=review.recalls(MOST_RECALLS),
            more_recalls=max(review.open_recalls() - MOST_RECALLS, 0),
            correction_for=partial(correction_for, phrases=phrases),
            unsent=review.unsent(),
            down_voted=review.down_voted(),
            proposed=proposed_wordings(database)[:MOST_PROPOSALS],
            lapsed=lapsed,
            unverified=[u for u in unverified if u.article.id not in listed][:MOST_ARTICLES],
            outdated=review.outdated(),
            actions=review.actions(MOST_ACTIONS),
        )

    return router
