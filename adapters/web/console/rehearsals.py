"""Rehearsal: what the bot would have said to a channel's past questions."""

import threading
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response

from adapters.history.rehearsals import MOST_DAYS, Rehearsals
from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.paging import PageNumber, Pages
from adapters.web.pages import go_to, page
from bot.insights.clusters import Clusterer
from bot.rehearsal import results, store
from bot.rehearsal.tables import RehearsalRow, Rehearsed
from bot.setup.stored import StoredSettings
from bot.staff.audit import LARGEST_ID
from bot.staff.listing import stretch_of
from storage.errors import DeskhandError

PER_PAGE = 20


def rehearsal_routes(
    rehearsals: Rehearsals, stored: StoredSettings, clusterer: Clusterer
) -> APIRouter:
    router, database = APIRouter(), rehearsals.leases.database

    def listing(request: Request, typed: Fields, problem: str = "") -> Response:
        settings = stored.settings
        return page(
            request,
            "rehearsal/list",
            409 if problem else 200,
            rehearsals=store.all_rehearsals(database),
            running=rehearsals.leases.held(),
            channels=sorted(f"{on}:{name}" for (on, _), name in settings.channel_names.items()),
            typed=typed,
            problem=problem,
            most_days=MOST_DAYS,
        )

    @router.get("/rehearsals")
    def all_of_them(request: Request) -> Response:
        return listing(request, {})

    @router.post("/rehearsals")
    def start(request: Request, fields: Fields, agent: SignedIn) -> Response:
        days = fields.get("days", "")[:9]
        try:
            row, lease = rehearsals.begin(
                fields.get("channel", ""), int(days) if days.isdecimal() else 0, agent.admin
            )
        except DeskhandError as error:
            return listing(request, fields, str(error))
        # Its lease ends with the process, and the page then says that it was cut short.
        threading.Thread(target=rehearsals.play, args=(row, lease), daemon=True).start()
        return go_to(f"/rehearsals/{row.id}")

    @router.get("/rehearsals/{id}")
    def one(
        request: Request,
        id: Annotated[int, Path(ge=0, le=LARGEST_ID)],
        result: Rehearsed | None = None,
        unmarked: Annotated[float | None, Query(ge=0, le=1)] = None,
        number: PageNumber = 1,
    ) -> Response:
        held = rehearsals.leases.held()  # first, or one that ends now would seem cut short
        if (rehearsal := database.get(RehearsalRow, id)) is None:
            raise HTTPException(404)
        if lease := held.get(rehearsal.lease_name):
            return page(request, "rehearsal/running", rehearsal=rehearsal, lease=lease)
        rows, threshold = store.questions_in(database, rehearsal), rehearsals.threshold()
        wanted = [row for row in rows if result in (None, row.result)]
        wanted = wanted if unmarked is None else results.to_mark(wanted, unmarked)
        chosen = partial(stretch_of, wanted)
        shown, pages = Pages.load(
            chosen, number, PER_PAGE, f"/rehearsals/{id}", result=result, unmarked=unmarked
        )
        return page(
            request,
            "rehearsal/result",
            rehearsal=rehearsal,
            total=len(rows),
            counts=results.counts_of(rows),
            levels=results.levels_of(rows, threshold),
            gaps=results.gaps_in(rows, clusterer),
            threshold=threshold,
            seen_threshold=stored.values().get("threshold", ""),
            can_choose=not stored.is_locked("threshold"),
            result=result,
            unmarked=unmarked,
            questions=shown,
            pages=pages,
        )

    return router
