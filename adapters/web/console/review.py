"""Review: what waits for an agent, and the articles that they judge."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Request, Response

from adapters.web.console.actions import LARGEST_ID
from adapters.web.pages import page
from bot.staff.actions import Desk
from retrieval.tables import DocumentRow

MOST_ARTICLES = 10
MOST_ACTIONS = 20


def review_routes(desk: Desk) -> APIRouter:
    router = APIRouter()

    @router.get("/review")
    def review(request: Request) -> Response:
        lapsed = desk.review.lapsed()
        listed = {each.article.id for each in lapsed}
        unverified = desk.review.unverified(MOST_ARTICLES + len(listed))
        return page(
            request,
            "review",
            paused=desk.pause.is_on(),
            handovers=desk.handovers.unresolved(),
            drafts=desk.drafts.waiting(),
            recalls=desk.recalls.open(),
            down_voted=desk.review.down_voted(),
            lapsed=lapsed,
            unverified=[u for u in unverified if u.article.id not in listed][:MOST_ARTICLES],
            outdated=desk.review.outdated(),
            actions=desk.actions(MOST_ACTIONS),
        )

    @router.get("/articles/{row_id}")
    def article(request: Request, row_id: Annotated[int, Path(ge=0, le=LARGEST_ID)]) -> Response:
        with desk.database.reading() as session:
            row = session.get(DocumentRow, row_id)
        if row is None:
            raise HTTPException(404, "This article has been removed from the knowledge base.")
        return page(request, "article", article=row)

    return router
