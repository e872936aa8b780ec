"""One document: its text, who judged it, and the answers that cited it."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Request, Response

from adapters.web.console.paging import PageNumber, Pages
from adapters.web.listing import flaws_of
from adapters.web.long_text import page_as_html, pages_of
from adapters.web.pages import page
from bot.insights.articles import article_details
from bot.settings import BotSettings
from bot.staff.audit import LARGEST_ID
from bot.staff.listing import stretch_of
from retrieval.documents import APPROVED_SOURCE
from storage.database import Database


def article_routes(database: Database, settings: BotSettings) -> APIRouter:
    router = APIRouter()

    @router.get("/articles/{row_id}")
    def article(
        request: Request,
        row_id: Annotated[int, Path(ge=0, le=LARGEST_ID)],
        number: PageNumber = 1,
    ) -> Response:
        details = article_details(database, row_id, settings.verification_days)
        if details is None:
            raise HTTPException(404, "This article has been removed from the knowledge base.")
        row = details.article
        text = f"# Problem\n\n{row.problem}\n\n# Reply\n\n{row.text}" if row.problem else row.text
        whole = partial(stretch_of, pages_of(row.title, text))
        [shown], pages = Pages.load(whole, number, 1, f"/articles/{row_id}")
        return page(
            request,
            "article",
            article=row,
            details=details,
            flaws=flaws_of(database, row_id),
            approved=APPROVED_SOURCE,
            text=page_as_html(shown),
            pages=pages,
        )

    return router
