"""The registered sources, and how their syncs have gone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, select

from retrieval.documents import Audience, Kind
from storage.database import Database
from storage.errors import DeskhandError
from storage.leases import Lease
from storage.values import now, storable
from sync.flaws import FlawedPage, flawed_pages
from sync.report import LeftOut
from sync.source import SourceSpec
from sync.sources.registry import Registry
from sync.tables import CacheRow, FlawRow, SourceRow


@dataclass(frozen=True)
class SourceStatus:
    spec: SourceSpec
    checkpoint: Mapping[str, Any] | None = None
    read_with: str = ""
    requested_at: datetime | None = None
    last_attempt_at: datetime | None = None
    """When a sync last ended. One that was killed or stopped leaves the source due."""
    last_success_at: datetime | None = None
    last_error: str | None = None
    failures: int = 0
    """Failed syncs since the last good one."""
    is_rereading: bool | None = None
    left_out: Sequence[LeftOut] = ()

    @property
    def name(self) -> str:
        return self.spec.name

    def is_due(self, default_minutes: float) -> bool:
        if self.requested_at is not None or self.last_attempt_at is None:
            return True
        interval = timedelta(minutes=self.spec.every_minutes or default_minutes)
        return now() - self.last_attempt_at >= interval


class Catalog:
    def __init__(self, database: Database, sources: Registry) -> None:
        self._database = database
        self._sources = sources

    def add(self, spec: SourceSpec) -> SourceSpec:
        """Register a source, or update the one at that location. Returns what now holds."""
        with self._database.writing(lock="sources") as session:
            spec = _merged(session, spec, self._sources)
            stored = asdict(spec)
            del stored["guessed"], stored["moved"], stored["whole"]
            if row := session.get(SourceRow, spec.name):
                if row.location != spec.location:
                    _relocate(session, row, spec, self._sources)
                if (row.columns, row.kind, row.type) != (spec.columns, spec.kind, spec.type):
                    row.checkpoint, row.read_with = None, ""  # what it yields is another text
                row.sqlmodel_update(stored)
            else:
                session.add(SourceRow(**stored))
        return spec

    def resolve(self, spec: SourceSpec) -> SourceSpec:
        """What `add` would return, without storing it."""
        with self._database.reading() as session:
            return _merged(session, spec, self._sources)

    def find(self, name: str) -> SourceStatus | None:
        with self._database.reading() as session:
            row = session.get(SourceRow, name)
            return _status_of(row) if row else None

    def get(self, name: str) -> SourceStatus:
        with self._database.reading() as session:
            return _status_of(_row(session, name))

    def all(self) -> list[SourceStatus]:
        return [_status_of(row) for row in self._database.all(select(SourceRow).order_by("name"))]

    def remove(self, name: str) -> None:
        """Forget a source. `Syncer.remove` deletes its documents as well."""
        with self._database.writing(lock="sources") as session:
            session.delete(_row(session, name))
            for table in (CacheRow, FlawRow):
                session.exec(delete(table).filter_by(source=name))

    def flawed_pages(self, name: str) -> list[FlawedPage]:
        return flawed_pages(self._database, name)

    def request_sync(self, name: str) -> None:
        """Have whichever process runs the schedule sync the source now."""
        with self._database.writing(lock="sources") as session:
            _row(session, name).requested_at = now()

    def save_checkpoint(
        self, name: str, checkpoint: Mapping[str, Any] | None, read_with: str, lease: Lease
    ) -> None:
        with self._database.writing(lock="sources") as session:
            lease.confirm(session)
            row = _row(session, name)
            row.checkpoint = None if checkpoint is None else dict(checkpoint)
            if row.read_with != read_with:
                row.read_with, row.is_rereading = read_with, bool(row.read_with)

    def record_attempt(
        self,
        started_from: SourceStatus,
        error: str | None,
        lease: Lease,
        left_out: Sequence[LeftOut] | None = None,
    ) -> None:
        """Without `left_out`, what an earlier sync left out stays on record."""
        with self._database.writing(lock="sources") as session:
            lease.confirm(session)
            row = _row(session, started_from.name)
            # A request made during the sync may be about a change that it had already passed.
            if row.requested_at == started_from.requested_at:
                row.requested_at = None
            row.last_attempt_at = now()
            if left_out is not None:
                row.left_out = [asdict(each) for each in left_out]
            if error is None:
                row.last_success_at, row.last_error, row.failures = row.last_attempt_at, None, 0
                row.is_rereading = False
            else:
                row.last_error, row.failures = storable(error), row.failures + 1


def lease_name(source: str) -> str:
    return f"sync:{source}"


def _row(session: Session, name: str) -> SourceRow:
    if row := session.get(SourceRow, name):
        return row
    names = ", ".join(session.exec(select(SourceRow.name).order_by("name")))
    known = f"There are: {names}." if names else "Add one with `deskhand add LOCATION`."
    raise DeskhandError(f"No source is named '{name}'. {known}")


def _merged(session: Session, new: SourceSpec, sources: Registry) -> SourceSpec:
    """Options left out stay as they were, so adding again cannot make staff material public."""
    at_location = session.exec(select(SourceRow).where(SourceRow.location == new.location))
    old = next((spec for spec in map(_spec_of, at_location) if _is_same(spec, new, sources)), None)
    if old is None and (old := _of_an_older_type(session, new, sources)) and not new.whole:
        new = replace(new, location=old.location)
    if new.whole:
        if old and old.name != new.name:
            raise DeskhandError(f"That is already the source '{old.name}'. Edit that one instead.")
        return new
    old = old or _moved_source(session, new, sources)
    if old is None:
        return new
    if new.name != old.name and "name" not in new.guessed:
        raise DeskhandError(
            f"{new.location} is already the source '{old.name}'. Leave out --name to update it, "
            f"or run `deskhand remove {old.name}` first."
        )
    keeps_type = "type" in new.guessed and new.type != old.type
    return replace(
        old,
        location=new.location,
        moved=new.location != old.location,
        type=old.type if keeps_type else new.type,
        kind=old.kind if keeps_type else new.kind or old.kind,
        audience=new.audience or old.audience,
        base_url=old.base_url if new.base_url is None else new.base_url or None,
        columns=new.columns or old.columns,
        every_minutes=new.every_minutes or old.every_minutes,
        confined=new.confined,
    )


def _of_an_older_type(session: Session, new: SourceSpec, sources: Registry) -> SourceSpec | None:
    """One that a catch-all type took, at an address that the guessed type spells its own way."""
    if "type" not in new.guessed:
        return None
    guess = sources.type_of(new)
    catch_alls = [each.name for each in sources.types.values() if each.is_catch_all]
    for row in session.exec(select(SourceRow).where(col(SourceRow.type).in_(catch_alls))):
        with suppress(DeskhandError):
            is_its = guess.one_per_location and guess.recognises(row.location)
            if is_its and guess.locate(row.location) == new.location:
                return _spec_of(row)
    return None


def _relocate(session: Session, moved: SourceRow, new: SourceSpec, sources: Registry) -> None:
    """Sources inside it go along, or the staff ones among them would become public."""
    old = moved.location
    source_type = sources.types.get(moved.type) or sources.type_of(new)
    for row in session.exec(select(SourceRow).filter_by(type=moved.type)).all():
        location = source_type.moved_along(row.location, old, new.location)
        if row is moved or location != row.location:
            row.location = location
            row.confined = row.confined or new.confined
            row.checkpoint, row.read_with = None, ""


def _moved_source(session: Session, new: SourceSpec, sources: Registry) -> SourceSpec | None:
    if not new.moved and session.get(SourceRow, new.name) is None:
        return None
    old = _spec_of(_row(session, new.name))
    is_alike = old.type == new.type and sources.type_of(old).has_vanished(old.location)
    # Another export with the same file name must not inherit the choice to publish tickets.
    is_doubtful = "name" in new.guessed and old.audience is Audience.PUBLIC
    if not (new.moved or (is_alike and not is_doubtful)):
        raise DeskhandError(
            f"The name '{new.name}' is taken by {old.location}. Choose another with --name, add "
            f"--moved if this is its new place, or run `deskhand remove {new.name}` first."
        )
    return old


def _is_same(old: SourceSpec, new: SourceSpec, sources: Registry) -> bool:
    """One helpdesk can be two sources: its articles and its tickets."""
    is_only_one = old.type in sources.types and sources.types[old.type].one_per_location
    return old.kind == new.kind or (is_only_one and (old.type == new.type or "type" in new.guessed))


def _spec_of(row: SourceRow) -> SourceSpec:
    return SourceSpec(
        name=row.name,
        location=row.location,
        type=row.type,
        kind=Kind(row.kind) if row.kind else None,
        audience=Audience(row.audience) if row.audience else None,
        base_url=row.base_url,
        columns=row.columns,
        every_minutes=row.every_minutes,
        confined=bool(row.confined),
    )


def _status_of(row: SourceRow) -> SourceStatus:
    same_named = {field.name for field in fields(SourceStatus)} - {"left_out"}
    left_out = [LeftOut(**each) for each in row.left_out or ()]
    return SourceStatus(_spec_of(row), left_out=left_out, **row.model_dump(include=same_named))
