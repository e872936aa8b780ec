"""The pages of each source that could not be read in full, kept until they are mended."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from sqlmodel import col, delete, func, select

from retrieval.documents import digest
from retrieval.redaction import mask_secrets
from storage.database import Database, in_chunks
from storage.leases import Lease
from storage.values import storable
from sync.tables import FlawRow

SORTS = {
    "unread": "could not be read",
    "unfilled": "could not be filled in",
    "markup": "markup left over",
    "empty": "empty sections",
}
EXAMPLES = 5
_LONGEST_EXAMPLE = 300


@dataclass(frozen=True)
class FlawedPage:
    id: str
    flaws: Mapping[str, list[str]]
    """The first few examples of each of `SORTS` that it has."""

    @property
    def lines(self) -> list[str]:
        found = (sort for sort in SORTS if sort in self.flaws)
        return [f"{SORTS[sort]}: {'; '.join(self.flaws[sort])}" for sort in found]


def flawed_pages(database: Database, source: str, limit: int | None = None) -> list[FlawedPage]:
    rows = select(FlawRow).filter_by(source=source).order_by("place").limit(limit)
    return [FlawedPage(row.place, row.flaws) for row in database.all(rows)]


def flawed_counts(database: Database) -> dict[str, int]:
    return dict(database.all(select(FlawRow.source, func.count()).group_by(FlawRow.source)))


class FlawLog:
    """What one sync finds, on top of what earlier ones found in pages that it does not read."""

    def __init__(self, database: Database, source: str) -> None:
        self._database = database
        self._source = source
        self._pages = {page.id: page.flaws for page in flawed_pages(database, source)}
        self._unmet = set(self._pages)
        self._unsaved: set[str] = set()

    @property
    def pages(self) -> list[FlawedPage]:
        return [FlawedPage(place, flaws) for place, flaws in sorted(self._pages.items())]

    def note(self, place: str, **found: Iterable[str]) -> None:
        """Sorts that are not given stay as they were."""
        place = storable(place)
        self._unmet.discard(place)
        before = self._pages.pop(place, {})
        merged = {**before, **{sort: _examples(each) for sort, each in found.items()}}
        if flaws := {sort: examples for sort, examples in merged.items() if examples}:
            self._pages[place] = flaws
        if flaws != before:
            self._unsaved.add(place)

    def replace(self, place: str, **found: Iterable[str]) -> None:
        """Sorts that are not given are cleared."""
        self.note(place, **{**dict.fromkeys(SORTS, ()), **found})

    def clear_unmet(self) -> None:
        """After a complete listing."""
        for place in list(self._unmet):
            self.replace(place)

    def save(self, lease: Lease) -> None:
        for places in in_chunks(list(self._unsaved)):
            with self._database.writing() as session:
                lease.confirm(session)
                among = col(FlawRow.place_hash).in_([digest(place) for place in places])
                session.exec(delete(FlawRow).filter_by(source=self._source).where(among))
                session.add_all(self._row(place) for place in places if place in self._pages)
        self._unsaved.clear()

    def _row(self, place: str) -> FlawRow:
        flaws = dict(self._pages[place])
        return FlawRow(source=self._source, place_hash=digest(place), place=place, flaws=flaws)


def _examples(found: Iterable[str]) -> list[str]:
    first = islice(dict.fromkeys(found), EXAMPLES)
    return [storable(mask_secrets(each)[:_LONGEST_EXAMPLE]) for each in first]
