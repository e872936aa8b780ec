"""Draws the guided set-up and the settings. Both are made of the same forms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

from anyio import from_thread
from fastapi import APIRouter, Query, Request, Response

from adapters.web.console.access import Admin
from adapters.web.console.setup.platforms import Platforms, Standing
from adapters.web.pages import page
from bot.chat import Listed
from bot.insights.origins import CONSOLE
from bot.settings import Mode
from bot.setup import answering, channels
from bot.setup.progress import drafts_waiting, last_try
from bot.setup.stored import StoredSettings, entries
from bot.setup.team import ROLES
from bot.staff.audit import LARGEST_ID
from retrieval.documents import Audience
from retrieval.library import Library
from storage.database import Database
from storage.errors import DeskhandError
from storage.settings import variable
from sync.catalog import Catalog

CHANGES_PER_PAGE = 20
MOST_FOUND = 25
MOST_OPTIONS = 300

_Id = Annotated[int, Query(ge=0, le=LARGEST_ID)]


@dataclass(frozen=True)
class Refusal:
    """The form with this id comes back with its problem, and with what was typed."""

    form: str = ""
    problem: str = ""
    typed: Mapping[str, str] | None = None
    needs_confirming: bool = False


@dataclass
class SetupPages:
    database: Database
    stored: StoredSettings
    platforms: Platforms
    catalog: Catalog
    library: Library
    fitted_threshold: float
    serves_an_api: bool

    def routes(self) -> APIRouter:
        router = APIRouter()

        @router.get("/setup")
        @router.get("/settings")
        def show(request: Request, _: Admin, changed: _Id = 0, before: _Id = 0) -> Response:
            return self.draw(request, request.url.path, Refusal(), changed, before)

        return router

    async def remind(self, request: Request) -> None:
        """A dependency: until customers can reach the bot, each page leads back to the guide."""
        request.state.unfinished = not self.serves_an_api and not any(
            each.chat and (each.channels or each.staff_channel)
            for each in self.stored.settings.platforms().values()
        )

    def draw(
        self, request: Request, path: str, refusal: Refusal, changed: int = 0, before: int = 0
    ) -> Response:
        stored = self.stored
        stored.refresh()
        standings, query = from_thread.run(self.platforms.all), request.query_params
        found: list[Listed] = []
        if (who := query.get("who", "").strip()[:100]) and not refusal.form:
            try:
                found = from_thread.run(self.platforms.people, query.get("on", ""), who)
            except DeskhandError as error:
                refusal = Refusal(f"{query['on']}-team", str(error))
        values: dict[str, Any] = {
            "here": path,
            "refusal": refusal,
            "changed": stored.record_of(changed) if changed else None,
            "platforms": standings,
            "names": {each.name: stored.names(each.name) for each in standings},
            "teams": {
                each.name: self._team(each, found * (query.get("on") == each.name), refusal)
                for each in standings
            },
            "query": {key: query.get(key, "") for key in ("on", "who", "edit")},
            "found": len(found),
            "settings": stored.settings,
            "stored": stored.values(),
            "entries": entries,
            "locked": _variable_if(stored.is_locked),
            "token_locked": _variable_if(self.platforms.connections.is_locked),
            "sources": self.catalog.all(),
            "modes": channels.MODES,
            "roles": ROLES,
            "most_options": MOST_OPTIONS,
        }
        own = self._guide(standings) if path == "/setup" else self._settings(before)
        status = 409 if refusal.typed is not None else 200
        return page(request, f"setup{path}", status, **values, **own)

    def _guide(self, standings: list[Standing]) -> dict[str, Any]:
        watched = [(each, c) for each in standings for c in each.settings.channels]
        return {
            "counts": self.library.counts(),
            "public": self.library.counts(Audience.PUBLIC),
            "last_try": last_try(self.database, CONSOLE),
            "drafts": drafts_waiting(self.database),
            "shadowed": [(each, c) for each, c in watched if c.mode is Mode.SHADOW],
            "live": [(each, c) for each, c in watched if c.mode is not Mode.SHADOW],
        }

    def _settings(self, before: int) -> dict[str, Any]:
        changes, settings = self.stored.history(CHANGES_PER_PAGE + 1, before), self.stored.settings
        return {
            "changes": changes[:CHANGES_PER_PAGE],
            "has_older": len(changes) > CHANGES_PER_PAGE,
            "days": answering.DAYS,
            "shifts": [(s.weekday, *answering.clock_times(s)) for s in settings.support_hours],
            "zones": sorted({*_zones(), settings.support_timezone}),
            "learned_topics": answering.LEARNED_TOPICS,
            "levels": answering.levels(self.fitted_threshold),
        }

    def _team(self, standing: Standing, found: list[Listed], refusal: Refusal) -> list[Listed]:
        """Those who have a role, then those who could be given one."""
        chosen = [
            id_
            for role in ROLES
            for id_ in getattr(self.stored.settings, f"{standing.name}_{role}", ())
        ]
        offered = [*found[:MOST_FOUND], *standing.groups[:MOST_FOUND]]
        if refusal.typed and refusal.form == f"{standing.name}-team":
            offered = [*members_in(refusal.typed).values(), *offered]
        known = self.stored.names(standing.name) | {e.id: e for e in (*offered, *standing.groups)}
        ids = dict.fromkeys([*chosen, *(each.id for each in offered)])
        return [known.get(id_, Listed(id_, id_, "person")) for id_ in ids]


def members_in(fields: Mapping[str, str]) -> dict[str, Listed]:
    """The rows of a team's form."""
    rows = ((name.partition(":"), shown) for name, shown in fields.items())
    return {
        id_: Listed(id_, shown[:100], kind)
        for (kind, _, id_), shown in rows
        if kind in ("person", "group") and id_.isalnum()
    }


def _variable_if(is_locked: Callable[[str], bool]) -> Callable[[str], str]:
    return lambda name: variable(name) if is_locked(name) else ""


@cache
def _zones() -> set[str]:
    return {zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone} | {"UTC"}
