"""Review: what waits for an agent."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.console.actions import RowId
from adapters.web.console.paging import PageNumber, Pages
from adapters.web.pages import page
from bot.insights.wordings import proposed_wordings
from bot.phrases import Phrases
from bot.staff.corrections import correction_for
from bot.staff.listing import Listing
from bot.staff.review import Review
from storage.database import Database

# Of each queue on the page that shows them all, and on a queue's own pages.
AT_A_GLANCE, PER_PAGE = 4, 15


def review_routes(database: Database, review: Review, phrases: Phrases) -> APIRouter:
    router = APIRouter()
    queues: dict[str, Callable[[slice], Listing[Any]]] = {
        "unsent": review.unsent,
        "incidents": review.incidents,
        "handovers": review.handovers,
        "drafts": review.drafts,
        "recalls": review.recalls,
        "down-voted": review.down_voted,
        "wordings": partial(proposed_wordings, database),
        "lapsed": review.lapsed,
        "unverified": review.unverified,
        "outdated": review.outdated,
        "actions": lambda window: review.actions(window.stop - window.start, window.start),
    }
    parts_of_one: dict[str, Callable[[int, slice], Listing[Any]]] = {
        "reports": review.reports,
        "recalled": review.recalled,
    }

    @router.get("/review")
    def show(
        request: Request, queue: str = "", of: RowId = None, number: PageNumber = 1
    ) -> Response:
        pages = None
        if queue:
            load = (
                partial(parts_of_one[queue], of or 0)
                if queue in parts_of_one
                else queues.get(queue)
            )
            if load is None:
                raise HTTPException(404, "Review has no such list. Check the link.")
            listing, pages = Pages.load(load, number, PER_PAGE, "/review", queue=queue, of=of)
            listings = {queue: listing}
        else:
            listings = {name: load(slice(0, AT_A_GLANCE)) for name, load in queues.items()}
        outdated = review.outdated_places()
        return page(
            request,
            "review",
            listings=listings,
            pages=pages,
            paused=review.is_paused(),
            outdated_rows=outdated.keys(),
            outdated_places=set(outdated.values()),
            correction_for=partial(correction_for, phrases=phrases),
        )

    return router
