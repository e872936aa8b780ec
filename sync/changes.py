"""Changes that admins make to sources: tried first, then confirmed, and carried out by any replica.

checking -> (cut short ->) checked -> applying -> done. A removal starts at `applying`.
"""

from dataclasses import replace
from datetime import timedelta
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlmodel import Session, col, delete, select, update

from storage.database import Database
from storage.errors import DeskhandError
from storage.leases import Lease
from storage.values import now
from sync.catalog import Catalog
from sync.report import SyncReport
from sync.source import SourceSpec
from sync.tables import ChangeRow, SourceRow
from sync.uploads import Uploads

KEPT_FOR = timedelta(days=1)
"""A dry run that nobody confirms, a report, and an upload that became no source."""

_SPEC = TypeAdapter(SourceSpec)
_REPORT = TypeAdapter(SyncReport)


class State(StrEnum):
    CHECKING = "checking"
    CUT_SHORT = "cut short"
    CHECKED = "checked"
    APPLYING = "applying"
    DONE = "done"


_RUNNING = (State.CHECKING, State.CUT_SHORT, State.APPLYING)
_UNCONFIRMED = (State.CHECKING, State.CUT_SHORT, State.CHECKED)


class Change:
    def __init__(self, row: ChangeRow) -> None:
        self.id, self.name, self.actor, self.at = row.id, row.name, row.actor, row.at
        self.state = State(row.state)
        self.before = _SPEC.validate_python(row.before) if row.before else None
        self.after = _SPEC.validate_python(row.after) if row.after else None
        self.report = _REPORT.validate_python(row.report) if row.report else None
        self.is_partial, self.allows_mass_delete = row.is_partial, row.allows_mass_delete
        self.starts, self.took_effect = row.starts, row.took_effect

    @property
    def lease_name(self) -> str:
        return f"source-change:{self.id}"

    @property
    def is_running(self) -> bool:
        return self.state in _RUNNING

    @property
    def can_be_confirmed(self) -> bool:
        """A source that is down can still be edited, such as to hide it from customers."""
        if self.state is not State.CHECKED or not (self.report and self.after):
            return False
        stays = self.before is not None and self.before.location == self.after.location
        found = self.report.added + self.report.changed + self.report.unchanged
        return self.report.ok or stays or found > 0

    @property
    def removes_most(self) -> bool:
        report = self.report
        if report is None:
            return False
        return report.removed - report.moved > report.changed + report.unchanged + report.moved


class Changes:
    def __init__(self, database: Database, catalog: Catalog) -> None:
        self._database = database
        self._catalog = catalog
        self.uploads = Uploads(database)

    def propose(self, before: SourceSpec | None, after: SourceSpec, actor: str) -> int:
        """Starts the dry run of adding a source, or of editing `before`."""
        after = replace(after, whole=True, moved=before is not None)
        self._check(before, after)
        row = ChangeRow(name=after.name, state=State.CHECKING, actor=actor)
        row.before, row.after = _stored(before), _stored(after)
        with self._database.writing() as session:
            session.add(row)
        return row.id

    def cut_short(self, id: int) -> None:
        """Ends a dry run, whose report then holds what it has read so far."""
        with self._database.writing("source-changes") as session:
            at_work = update(ChangeRow).filter_by(id=id, state=State.CHECKING)
            session.exec(at_work.values(state=State.CUT_SHORT))

    def confirm(self, id: int, actor: str) -> None:
        with self._database.writing("source-changes") as session:
            row = session.get(ChangeRow, id)
            if row is None or not (change := Change(row)).can_be_confirmed or not change.after:
                return
            if _under_way(session, row.name):
                raise DeskhandError(
                    f"Another change to '{row.name}' is under way. Try again when it is done."
                )
            self._check(change.before, change.after)
            row.allows_mass_delete = change.removes_most
            row.state, row.actor, row.at = State.APPLYING, actor, now()
            row.report, row.starts, row.is_partial = None, 0, False

    def remove(self, name: str, actor: str) -> int:
        """Starts removing a source, and gives up whatever else is being done to it."""
        before = _stored(self._catalog.get(name).spec)
        with self._database.writing("source-changes") as session:
            if other := _under_way(session, name):
                if other.after is None:
                    return other.id
                other.state, other.took_effect = State.DONE, other.before is None
            row = ChangeRow(name=name, state=State.APPLYING, actor=actor, before=before)
            session.add(row)
        return row.id

    def discard(self, id: int, but_for: str = "") -> None:
        """Drops an unconfirmed change with its upload, unless that is the location `but_for`."""
        change = self.find(id)
        with self._database.writing("source-changes") as session:
            unconfirmed = col(ChangeRow.state).in_(_UNCONFIRMED)
            session.exec(delete(ChangeRow).filter_by(id=id).where(unconfirmed))
        needed = {*_in_use(self._database), but_for}
        if change and change.after and change.after.location not in needed:
            self.uploads.discard(change.after.location)

    def find(self, id: int) -> Change | None:
        row = self._database.get(ChangeRow, id)
        return Change(row) if row else None

    def running(self) -> list[Change]:
        return _newest(self._database, col(ChangeRow.state).in_(_RUNNING))

    def unfinished(self, count: int) -> list[Change]:
        return _newest(self._database, col(ChangeRow.state) != State.DONE, limit=count)

    def history(self, count: int, name: str | None = None) -> list[Change]:
        """What was confirmed. One that failed without effect is listed until it expires."""
        of_source = [] if name is None else [col(ChangeRow.name) == name]
        return _newest(self._database, col(ChangeRow.state) == State.DONE, *of_source, limit=count)

    def note_start(self, id: int) -> None:
        with self._database.writing(brings_work=False) as session:
            session.exec(update(ChangeRow).filter_by(id=id).values(starts=ChangeRow.starts + 1))

    def finish(self, change: Change, report: SyncReport, lease: Lease, **facts: bool) -> None:
        is_applied = change.state is State.APPLYING
        # Titles would outlast the erasure of a ticket.
        kept = replace(report, changes=()) if is_applied else report
        was = (State.APPLYING,) if is_applied else (State.CHECKING, State.CUT_SHORT)
        row = update(ChangeRow).filter_by(id=change.id).where(col(ChangeRow.state).in_(was))
        state = State.DONE if is_applied else State.CHECKED
        stored = _REPORT.dump_python(kept, mode="json")
        with self._database.writing("source-changes") as session:
            lease.confirm(session)
            session.exec(row.values(state=state, report=stored, at=now(), **facts))

    def _check(self, before: SourceSpec | None, after: SourceSpec) -> None:
        current = self._catalog.find(after.name)
        if before and (current is None or current.spec != before):
            raise DeskhandError(
                f"'{after.name}' has been {'edited' if current else 'removed'} since this "
                "preview was made, so nothing was changed. Start again from Sources."
            )
        self._catalog.resolve(after)
        if current and not before:
            raise DeskhandError(
                f"There is already a source named '{after.name}'. Edit that one, or give this "
                "one another --name."
            )


def expire_changes(database: Database, kept_for: timedelta = KEPT_FOR) -> None:
    """Who changed what stays on record."""
    before = now() - kept_for
    old = col(ChangeRow.at) < before, col(ChangeRow.report).is_not(None)
    if database.all(select(ChangeRow.id).where(*old)):
        with database.writing("source-changes", brings_work=False) as session:
            session.exec(delete(ChangeRow).filter_by(took_effect=False).where(*old))
            session.exec(update(ChangeRow).where(*old).values(report=None))
    Uploads(database).discard_all_but(_in_use(database), before)


def _in_use(database: Database) -> set[str]:
    # In this order, or a change that finishes meanwhile would be missed both times.
    waiting = _newest(database, col(ChangeRow.state) != State.DONE)
    locations = {change.after.location for change in waiting if change.after}
    return locations.union(database.all(select(SourceRow.location)))


def _newest(database: Database, *conditions: Any, limit: int | None = None) -> list[Change]:
    rows = select(ChangeRow).where(*conditions).order_by(col(ChangeRow.id).desc())
    return [Change(row) for row in database.all(rows.limit(limit))]


def _under_way(session: Session, name: str) -> ChangeRow | None:
    return session.exec(select(ChangeRow).filter_by(name=name, state=State.APPLYING)).first()


def _stored(spec: SourceSpec | None) -> dict[str, Any] | None:
    return _SPEC.dump_python(spec, mode="json") if spec else None
