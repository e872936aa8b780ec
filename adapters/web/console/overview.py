"""Overview: what became of customers' questions."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from adapters.web.charts import chart_of
from adapters.web.pages import page
from bot.insights.figures import Result, figures_for
from storage.database import Database

Days = Annotated[int, Query(ge=1, le=366)]


def overview_routes(database: Database) -> APIRouter:
    router = APIRouter()

    @router.get("/overview")
    def overview(request: Request, days: Days = 30) -> Response:
        figures = figures_for(database, days, with_words=False)
        chart = chart_of(figures)
        return page(request, "overview", days=days, figures=figures, chart=chart, results=Result)

    return router
