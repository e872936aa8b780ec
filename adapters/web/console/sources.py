"""Sources: how fresh each one is, what it left out, and who changed it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from adapters.web.addresses import own_page
from adapters.web.console import source_words
from adapters.web.console.access import Fields
from adapters.web.forms import PAGE
from adapters.web.pages import go_to, page
from retrieval.documents import APPROVED_SOURCE
from storage.leases import LeaseRow
from storage.values import now, storable
from sync.catalog import Catalog, SourceStatus, lease_name
from sync.changes import Change, Changes, State
from sync.flaws import FlawedPage, flawed_counts, flawed_pages
from sync.report import LeftOut
from sync.syncer import Syncer

FLAWS_IN_THE_LIST, FLAWS_OF_ONE = 5, 50
# Later sources only link to theirs, so that the page stays small.
SOURCES_WITH_DETAILS = 15
CHANGES_SHOWN = 20


@dataclass(frozen=True)
class Entry:
    status: SourceStatus
    documents: int
    flawed_count: int
    flawed: Sequence[FlawedPage]
    """The first few."""
    every_minutes: float
    lease: LeaseRow | None
    change: Change | None
    """The one that is being carried out."""

    @property
    def is_busy(self) -> bool:
        return bool(self.lease or self.change or self.status.requested_at)

    @property
    def is_overdue(self) -> bool:
        """A whole turn was missed; a sync that is merely under way is not late."""
        synced = self.status.last_success_at
        return synced is not None and now() - synced > 2 * timedelta(minutes=self.every_minutes)

    @property
    def left_out(self) -> list[LeftOut]:
        return not_among(self.status.left_out, self.flawed)


def not_among(left_out: Sequence[LeftOut], flawed: Sequence[FlawedPage]) -> list[LeftOut]:
    """A broken file is both skipped and flawed, and is named once."""
    reasons = {reason for each in flawed for reason in each.flaws.get("unread", ())}
    return [each for each in left_out if not any(map(each.reason.startswith, reasons))]


def source_page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    return page(request, f"sources/{template}", status, words=source_words, **values)


def source_named(catalog: Catalog, name: str) -> SourceStatus:
    if (status := catalog.find(storable(name))) is None:
        raise HTTPException(404, "There is no such source. It may have been removed.")
    return status


def source_routes(syncer: Syncer, catalog: Catalog, changes: Changes) -> APIRouter:
    router, database = APIRouter(), syncer.database

    def entries(sources: Sequence[SourceStatus], counts: dict[str, int], flaws: int) -> list[Entry]:
        flawed, held = flawed_counts(database), syncer.leases.held()
        applying = {each.name: each for each in changes.running() if each.state is State.APPLYING}
        detailed = [each.name for each in sources if each.name in flawed][:SOURCES_WITH_DETAILS]
        return [
            Entry(
                each,
                counts.get(each.name, 0),
                flawed.get(each.name, 0),
                flawed_pages(database, each.name, flaws) if each.name in detailed else (),
                each.spec.every_minutes or syncer.settings.sync_minutes,
                held.get(lease_name(each.name)),
                applying.get(each.name),
            )
            for each in sources
        ]

    @router.get("/sources")
    def sources(request: Request) -> Response:
        known, counts = catalog.all(), syncer.library.counts()
        listed = {each.name for each in known}
        unfinished = changes.unfinished(CHANGES_SHOWN)
        return source_page(
            request,
            "list",
            entries=entries(known, counts, FLAWS_IN_THE_LIST),
            with_details=SOURCES_WITH_DETAILS,
            waiting=[
                c for c in unfinished if c.state is not State.APPLYING or c.name not in listed
            ],
            history=changes.history(CHANGES_SHOWN),
            approved_source=APPROVED_SOURCE,
            approved=counts.get(APPROVED_SOURCE, 0),
        )

    @router.get("/sources/details")
    def details(request: Request, name: str) -> Response:
        status = source_named(catalog, name)
        [entry] = entries([status], syncer.library.counts(), FLAWS_OF_ONE)
        history = changes.history(CHANGES_SHOWN, status.name)
        return source_page(request, "details", entry=entry, history=history)

    @router.post("/sources/sync")
    def sync_now(fields: Fields) -> Response:
        catalog.request_sync(fields.get("name", ""))
        return go_to(own_page(fields.get(PAGE, ""), "/sources"), "syncing")

    return router
