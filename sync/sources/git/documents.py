"""Adds to a checkout's documents what only the repository knows: their dates and addresses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from retrieval.documents import Document, DocumentKey
from sync.source import CacheEntry, Event, Gone, LookUp, Remember, Unchanged, Upsert
from sync.sources.git.checkout import Checkout
from sync.sources.git.history import History
from sync.sources.git.replay import note_on

_MAY_BE_STAFF = (
    "it is new, and may have moved from the staff source '{0}', whose folder is gone. Give that "
    "its new place with `deskhand add URL --folder FOLDER --name {0} --moved`, or remove it"
)


@dataclass(frozen=True)
class Documents:
    top: Path
    root: Path
    checkout: Checkout
    history: History
    look_up: LookUp
    links: str | None
    lost_staff_source: str | None

    def completed(self, events: Iterator[Event]) -> Iterator[Event]:
        yield from self.checkout.left_out_of(self.root)
        for event in events:
            if isinstance(event, Upsert):
                yield from self._upsert(event)
                continue
            yield event
            if isinstance(event, Unchanged) and (noted := self.look_up(note_on(event.key))):
                yield from [Remember(note_on(event.key), noted.note, event.key)] * noted.stale

    def _upsert(self, event: Upsert) -> Iterator[Event]:
        item = event.item
        key = item.key if isinstance(item, Document) else DocumentKey(item.id)
        noted, path = self.look_up(note_on(key)), self._folder / key.id
        if self.lost_staff_source and noted is None:
            yield Gone(key, _MAY_BE_STAFF.format(self.lost_staff_source))
            return
        blob = date = None
        # A record is no file, and the commit that changed its table may not have changed it.
        if isinstance(item, Document) and (blob := self.checkout.blob_of(path)):
            date = _known_date(noted, blob) or self.history.date_of(blob)
            page = self.links and self.links + quote(path.relative_to(self.top).as_posix())
            item = replace(item, url=item.url or page, updated_at=item.updated_at or date)
        yield replace(event, item=item, dated=date)
        yield Remember(note_on(key), {"blob": blob, "date": date and date.isoformat()}, key)

    @cached_property
    def _folder(self) -> Path:
        return self.root if self.root.is_dir() else self.root.parent


def _known_date(noted: CacheEntry | None, blob: str) -> datetime | None:
    """It outlasts the commit that told it, which may be rewritten or fall out of reach."""
    date = noted.note["date"] if noted and noted.note["blob"] == blob else None
    return datetime.fromisoformat(date) if date else None
