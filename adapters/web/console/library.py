"""Library: the documents of each source, with their state, citations and votes."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated
from urllib.parse import urlencode

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Request, Response

from adapters.web import listing
from adapters.web.console.paging import PageNumber, Pages
from adapters.web.pages import page
from bot.settings import BotSettings
from retrieval.documents import APPROVED_SOURCE, Audience, Kind, Scope
from retrieval.indexes import protocol
from retrieval.library import Library
from retrieval.terms import Terms
from storage.database import Database
from storage.values import storable
from sync.catalog import Catalog

LONGEST_SEARCH = 200
# Up to this many texts are read for a search. Of more, the index picks which.
MOST_READ, SHORTLIST = 2000, 500
PER_PAGE, SKIPPED_PER_PAGE = 50, 20


def library_routes(
    database: Database,
    library: Library,
    catalog: Catalog,
    settings: BotSettings,
    terms: Terms,
    index: Callable[[], protocol.Index],
) -> APIRouter:
    """`index` is asked for only when a large library is searched."""
    router = APIRouter()

    @router.get("/library")
    def documents(
        request: Request,
        source: str = "",
        q: Annotated[str, Query(max_length=LONGEST_SEARCH)] = "",
        state: listing.Filter = "",
        sort: listing.Order = "",
        number: PageNumber = 1,
        skipped: Annotated[int, Query(ge=1, le=10**6)] = 1,
    ) -> Response:
        sizes = {each.name: 0 for each in catalog.all()} | {APPROVED_SOURCE: 0} | library.counts()
        if source and source not in sizes:
            raise HTTPException(404, "No source has this name. Choose one in the Library.")
        wanted = listing.Wanted(source, storable(q).strip(), state, sort)
        size = sizes[source] if source else sum(sizes.values())
        shortlist = _shortlist(index(), terms, wanted) if wanted.q and size > MOST_READ else None
        load = partial(listing.entries, database, wanted, shortlist, settings.verification_days)
        given = {name: value for name, value in asdict(wanted).items() if value}
        entries, pages = Pages.load(load, number, PER_PAGE, "/library", **given)
        load_skipped = partial(listing.skipped_files, database, source)
        files, skipped_pages = Pages.load(load_skipped, skipped, SKIPPED_PER_PAGE, "/library")

        def address(**changes: object) -> str:
            query = urlencode({k: v for k, v in (given | changes).items() if v})
            return f"/library?{query}".rstrip("?")

        return page(
            request,
            "library",
            wanted=wanted,
            address=address,
            sizes=sizes,
            size=size,
            approved=APPROVED_SOURCE,
            entries=entries,
            pages=pages,
            capped=len(shortlist or ()) >= SHORTLIST,
            longest_search=LONGEST_SEARCH,
            skipped=files,
            skipped_counts=listing.skipped_counts(database),
            skipped_pages=replace(skipped_pages, address=f"{address()}&skipped="),
        )

    return router


def _shortlist(index: protocol.Index, terms: Terms, wanted: listing.Wanted) -> list[int]:
    words = dict.fromkeys(terms.of(wanted.q), 1.0)
    scope = Scope(Audience.STAFF, (wanted.source,) if wanted.source else ())
    # With no model named, an index compares keywords only.
    no_vector = np.zeros(0, np.float32)
    queries = [protocol.Query(words, no_vector, "", kind, scope, SHORTLIST) for kind in Kind]
    return [hit.id for hits in index.search(queries) for hit in hits.documents]
