"""One interface over SQLite and PostgreSQL."""

import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple, overload

from sqlalchemy import URL, ColumnElement, Connection, Engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlmodel import Session, SQLModel, col, create_engine
from sqlmodel.sql.expression import Select, SelectOfScalar

from storage.errors import DatabaseUnavailable as DatabaseUnavailable
from storage.errors import DeskhandError
from storage.sqlite_files import NOT_WRITABLE, sqlite_engine

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

# Without this SQLite hands a deleted row's id to the next row, and stale references go astray.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}

# Another process cannot say that it is waiting, so a long job pauses this often regardless.
BUSY_SECONDS, PAUSE_SECONDS = 0.4, 0.11

_DAMAGED = "Restore it from a backup, or move it away to start afresh."
_URL_HELP = "Write it as postgresql://user:password@host:5432/deskhand."


class Database:
    def __init__(self, location: str | Path) -> None:
        """Open the SQLite file at a path, or the database at a URL."""
        self._url = _url_of(location)
        self._is_sqlite = self._url.get_backend_name() == "sqlite"
        self._engine = sqlite_engine(self._url) if self._is_sqlite else _postgres_engine(self._url)
        self._writer = self._engine.execution_options(writes=True)
        self._writing: set[int] = set()
        self.sleepers: set[Callable[[], object]] = set()
        """Each is called after a write that may bring work."""
        self._gave_way = self.written_at = time.monotonic()

    def __str__(self) -> str:
        if self._is_sqlite:
            return f"SQLite at {self._url.database}"
        return f"PostgreSQL at {self._url.host or 'its local socket'}/{self._url.database}"

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explained(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self, lock: str | None = None, brings_work: bool = True) -> Iterator[Session]:
        """A transaction that commits on leaving. Those with the same `lock` run one at a time.

        Without `brings_work`, as for a heartbeat, it does not quicken this process's polls.
        """
        self._writing.add(thread := threading.get_ident())
        try:
            with (
                self._explained(),
                Session(self._writer, expire_on_commit=False) as session,
                session.begin(),
            ):
                if lock is not None:
                    self.lock(session, lock)
                yield session
            if brings_work:
                self.written_at = time.monotonic()
                for wake in tuple(self.sleepers):
                    wake()
        finally:
            self._writing.discard(thread)

    def give_way(self) -> None:
        """Call it between the transactions of a long job.

        SQLite has no queue: those who wait look again ten times a second, and may never find a gap.
        """
        if self._is_sqlite and (self._writing or time.monotonic() - self._gave_way > BUSY_SECONDS):
            time.sleep(PAUSE_SECONDS)
            self._gave_way = time.monotonic()

    @overload
    def all(self, statement: Select[*Columns]) -> list[tuple[*Columns]]: ...
    @overload
    def all(self, statement: SelectOfScalar[T]) -> list[T]: ...
    def all(self, statement: Any) -> list[Any]:
        with self.reading() as session:
            return list(session.exec(statement))

    def get(self, table: type[T], key: object) -> T | None:
        with self.reading() as session:
            return session.get(table, key)

    def lock(self, session: Session, name: str) -> None:
        """Take a further lock, for the rest of the transaction."""
        self._lock(session.connection(), name)

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        """A transaction for changing the schema, held by one process at a time."""
        with self._explained(), self._writer.begin() as connection:
            self._lock(connection, "schema")
            yield connection

    def insert_new(self, session: Session, row: SQLModel) -> bool:
        """Insert the row unless one of its unique keys is taken; say whether it was inserted."""
        insert = sqlite.insert if self._is_sqlite else postgresql.insert
        values = {name: value for name, value in row.model_dump().items() if value is not None}
        statement = insert(type(row)).values(values).on_conflict_do_nothing()
        result = session.connection().execute(statement.execution_options(preserve_rowcount=True))
        return result.rowcount == 1

    def insert_all_new(
        self, session: Session, table: type[SQLModel], rows: Sequence[dict[str, Any]]
    ) -> None:
        insert = sqlite.insert if self._is_sqlite else postgresql.insert
        session.connection().execute(insert(table).on_conflict_do_nothing(), rows)

    def check(self) -> None:
        with self.reading() as session:
            session.connection().execute(text("SELECT 1"))

    def verify(self) -> None:
        """Read every page of an SQLite file, and write. PostgreSQL looks after its own files."""
        if self._is_sqlite:
            with self.reading() as session:
                found = session.connection().execute(text("PRAGMA integrity_check(1)")).scalar_one()
            if found != "ok":
                raise DatabaseUnavailable(
                    f"{self} is damaged: {' '.join(found.split())}. {_DAMAGED}"
                )
        with self.writing() as session:
            session.connection().execute(text("UPDATE leases SET holder = holder WHERE name = ''"))

    def flush_log(self) -> None:
        """Empty SQLite's write-ahead log, which holds the old text of deleted rows."""
        if self._is_sqlite:
            with self._explained(), self._engine.connect() as connection:
                # On the driver's own cursor, since no transaction may be open.
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    def _lock(self, connection: Connection, name: str) -> None:
        # SQLite has one writer at a time anyway.
        if not self._is_sqlite:
            key = zlib.crc32(f"deskhand:{name}".encode())
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": key})

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OperationalError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            fix = (
                NOT_WRITABLE
                if self._is_sqlite
                else "Check that the server is up and DESKHAND_DATABASE_URL is right."
            )
            raise DatabaseUnavailable(f"{self}: {cause}. {fix}") from error
        except DatabaseError as error:
            code = getattr(error.orig, "sqlite_errorname", "")
            if not code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise
            raise DatabaseUnavailable(f"{self}: {error.orig}. {_DAMAGED}") from error


def due_by(column: Any, moment: datetime) -> ColumnElement[bool]:
    """As a closed range. With an open one, SQLite may prefer another index, and read all of it."""
    return col(column).between(datetime(2000, 1, 1, tzinfo=UTC), moment)


def in_chunks(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Slices short enough for an SQL `IN` list."""
    return (values[start : start + size] for start in range(0, len(values), size))


def sqlite_file(location: str | Path) -> Path | None:
    """None for PostgreSQL."""
    url = _url_of(location)
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


def _url_of(location: str | Path) -> URL:
    if isinstance(location, Path):
        return URL.create("sqlite", database=str(location))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise DeskhandError(f"DESKHAND_DATABASE_URL is not a URL. {_URL_HELP}") from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and url.database:
        return url
    raise DeskhandError(
        f"DESKHAND_DATABASE_URL names {backend}, but Deskhand needs PostgreSQL or an SQLite file. "
        + _URL_HELP
    )


def _postgres_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        pool_pre_ping=True,
        hide_parameters=True,  # they hold customers' text, and errors are logged
        connect_args={"connect_timeout": 5},
    )

    @event.listens_for(engine, "connect")
    def without_jit(connection: Any, _: object) -> None:
        """It spends seconds compiling queries that then run in milliseconds."""
        connection.execute("SET jit = off")
        connection.commit()

    return engine
