"""One interface over SQLite and PostgreSQL."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple, overload

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlmodel import Session, SQLModel, create_engine
from sqlmodel.sql.expression import Select, SelectOfScalar

from storage.errors import DeskhandError

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

# Without this SQLite hands a deleted row's id to the next row, and stale references go astray.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}

_URL_HELP = "Write it as postgresql://user:password@host:5432/deskhand."


class DatabaseUnavailable(DeskhandError):
    pass


class Database:
    def __init__(self, location: str | Path) -> None:
        """Open the SQLite file at a path, or the database at a URL."""
        self._url = _url_of(location)
        self._is_sqlite = self._url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(self._url) if self._is_sqlite else _postgres_engine(self._url)
        self._writer = self._engine.execution_options(writes=True)

    def __str__(self) -> str:
        if self._is_sqlite:
            return f"SQLite at {self._url.database}"
        return f"PostgreSQL at {self._url.host or 'its local socket'}/{self._url.database}"

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explained(), Session(self._engine) as session:
            yield session

    @contextmanager
    def writing(self, lock: str | None = None) -> Iterator[Session]:
        """A transaction that commits on leaving. Those with the same `lock` run one at a time."""
        with (
            self._explained(),
            Session(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            if lock is not None:
                self.lock(session, lock)
            yield session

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

    def check(self) -> None:
        with self.reading() as session:
            session.connection().execute(text("SELECT 1"))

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
                "Check that the folder is writable and the disk has room."
                if self._is_sqlite
                else "Check that the server is up and DESKHAND_DATABASE_URL is right."
            )
            raise DatabaseUnavailable(f"{self}: {cause}. {fix}") from error
        except DatabaseError as error:
            code = getattr(error.orig, "sqlite_errorname", "")
            if not code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise
            raise DatabaseUnavailable(
                f"{self}: {error.orig}. Restore it from a backup, or move it away to start afresh."
            ) from error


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
    return create_engine(
        url,
        pool_pre_ping=True,
        hide_parameters=True,  # they hold customers' text, and errors are logged
        connect_args={"connect_timeout": 5},
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, max_overflow=-1, connect_args={"timeout": 60})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None
        # Switching a new file to WAL ignores the busy time-out, so processes take turns.
        with FileLock(f"{url.database}.lock"):
            connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # or erased text stays in free pages

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that turns writer fails at once if another wrote meanwhile; this one waits.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine
