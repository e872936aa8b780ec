"""Named, expiring claims, so that one process at a time does a piece of work."""

import logging
import secrets
import threading
import time
from datetime import datetime, timedelta
from typing import Self

from sqlmodel import Field, Session, SQLModel, col, delete, select, update

from storage.database import Database, DatabaseUnavailable
from storage.errors import DeskhandError
from storage.values import now

log = logging.getLogger(__name__)

PROGRESS_EVERY_SECONDS = 1


class LeaseRow(SQLModel, table=True):
    __tablename__ = "leases"

    name: str = Field(primary_key=True)
    holder: str
    expires_at: datetime
    # The holder's progress, which thus ends with a holder that was killed.
    done: int | None = None
    expected: int | None = None


class LeaseLost(DeskhandError):
    pass


class Lease:
    """Renews itself until released, so it runs out only when its process is dead or cut off."""

    def __init__(self, database: Database, name: str, holder: str, term: timedelta) -> None:
        self._database = database
        self._name = name
        self._term = term
        self._mine = (col(LeaseRow.name) == name) & (col(LeaseRow.holder) == holder)
        self._released = threading.Event()
        self._noted_at = time.monotonic()
        threading.Thread(target=self._keep_alive, name=f"lease {name}", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def confirm(self, session: Session | None = None) -> None:
        """Raise `LeaseLost` if another process took over; in `session`, it guards that commit."""
        if session is None:
            with self._database.writing(brings_work=False) as own:
                return self.confirm(own)
        renewal = update(LeaseRow).where(self._mine).values(expires_at=now() + self._term)
        if session.exec(renewal).rowcount != 1:
            raise LeaseLost(f"Another process took over '{self._name}' and will finish it.")
        return None

    def note_progress(self, done: int, expected: int | None) -> None:
        """Call it as often as you like: it writes only now and then."""
        if time.monotonic() - self._noted_at >= PROGRESS_EVERY_SECONDS:
            with self._database.writing(brings_work=False) as session:
                mine = update(LeaseRow).where(self._mine)
                session.exec(mine.values(done=done, expected=expected))
            self._noted_at = time.monotonic()

    def release(self) -> None:
        self._released.set()
        try:
            with self._database.writing(brings_work=False) as session:
                session.exec(delete(LeaseRow).where(self._mine))
        except DatabaseUnavailable as error:
            log.warning("Lease '%s' is left to run out: %s", self._name, error)

    def _keep_alive(self) -> None:
        while not self._released.wait(self._term.total_seconds() / 3):
            try:
                self.confirm()
            except LeaseLost:
                return
            except DatabaseUnavailable as error:
                log.warning("Lease '%s' was not renewed: %s", self._name, error)


class Leases:
    def __init__(self, database: Database, seconds: float = 30) -> None:
        self.database = database
        self._term = timedelta(seconds=seconds)

    def take(self, name: str) -> Lease | None:
        """The lease, or None while someone else holds it."""
        row = LeaseRow(name=name, holder=secrets.token_hex(8), expires_at=now() + self._term)
        with self.database.writing(brings_work=False) as session:
            expired = (col(LeaseRow.name) == name) & (col(LeaseRow.expires_at) < now())
            session.exec(delete(LeaseRow).where(expired))
            taken = self.database.insert_new(session, row)
        return Lease(self.database, name, row.holder, self._term) if taken else None

    def held(self) -> dict[str, LeaseRow]:
        rows = self.database.all(select(LeaseRow).where(col(LeaseRow.expires_at) >= now()))
        return {row.name: row for row in rows}

    def wait_for(self, name: str) -> Lease:
        lease = self.take(name)
        if lease is None:
            log.info("Waiting for another process to finish with '%s'.", name)
        while lease is None:
            time.sleep(0.25)
            lease = self.take(name)
        return lease
