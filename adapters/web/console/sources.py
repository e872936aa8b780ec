"""Sources: how fresh each one is, and what went wrong."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response

from adapters.web.console.access import Fields
from adapters.web.pages import go_to, page
from bot.staff.review import Review
from retrieval.library import Library
from storage.values import now
from sync.catalog import Catalog, SourceStatus


def source_routes(
    catalog: Catalog, library: Library, review: Review, sync_minutes: float
) -> APIRouter:
    router = APIRouter()

    @router.get("/sources")
    def sources(request: Request) -> Response:
        known = catalog.all()
        return page(
            request,
            "sources",
            sources=known,
            overdue={source.name for source in known if _is_overdue(source, sync_minutes)},
            flawed={source.name: catalog.flawed_pages(source.name) for source in known},
            counts=library.counts(),
            minutes=sync_minutes,
            approved=review.approved(),
        )

    @router.post("/sources/sync")
    def sync_now(fields: Fields) -> Response:
        catalog.request_sync(fields.get("name", ""))
        return go_to("/sources", "syncing")

    return router


def _is_overdue(source: SourceStatus, sync_minutes: float) -> bool:
    """A whole turn was missed; a sync that is merely under way is not late."""
    interval = timedelta(minutes=source.spec.every_minutes or sync_minutes)
    return source.last_success_at is not None and now() - source.last_success_at > 2 * interval
