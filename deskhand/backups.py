"""Backs up and restores the embedded set-up. The database is all there is to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlmodel import col, delete

from bot.store.tables import FlagRow
from deskhand.schema import refuse_if_newer
from deskhand.settings import Settings
from storage.database import Database, sqlite_file
from storage.errors import DeskhandError
from storage.snapshots import is_in_use, move, schema_of, snapshot
from storage.values import now


def back_up(settings: Settings, target: Path) -> Path:
    """Returns the file that was written: `target`, or a dated one inside it if it is a folder."""
    database = _database_file(settings, instead="pg_dump")
    if not database.is_file():
        raise DeskhandError(f"There is no database at {database} to back up. Check DESKHAND_HOME.")
    with _explained(target):
        if target.is_dir():
            target /= f"deskhand-{_stamp()}.db"
        if target.exists():
            raise DeskhandError(f"{target} exists already and is left as it is. Choose a new name.")
        with snapshot(database, target.parent) as copy:
            _put_in_place(copy, target)
    return target


def restore(settings: Settings, backup: Path) -> Path | None:
    """Returns where the database that it replaced has been put, if there was one."""
    database = _database_file(settings, instead="pg_restore")
    if not backup.is_file():
        raise DeskhandError(f"{backup} is not a file. Name one that `deskhand backup` wrote.")
    with _explained(database.parent):
        database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with snapshot(backup, database.parent) as copy:
            schema = schema_of(copy)
            if schema is None:
                raise DeskhandError(
                    f"{backup} is no Deskhand database. Name a file that `deskhand backup` wrote."
                )
            refuse_if_newer(schema, str(backup))
            if database.exists() and is_in_use(database):
                raise DeskhandError(f"{database} is in use. Stop `deskhand run`, then restore.")
            aside = _free_name_beside(database)
            move(database, aside)
            _put_in_place(copy, database)
    return aside if aside.exists() else None


def skip_missed_messages(database: Database) -> None:
    """To a restored database the bot seems to have been down, but those questions were answered."""
    with database.writing() as session:
        session.exec(delete(FlagRow).where(col(FlagRow.name).startswith("listening:")))


def _database_file(settings: Settings, instead: str) -> Path:
    file = sqlite_file(settings.database_location)
    if file is None:
        raise DeskhandError(
            f"DESKHAND_DATABASE_URL names PostgreSQL. Use {instead}, as docs/operations.md shows."
        )
    return file


def _put_in_place(copy: Path, target: Path) -> None:
    with copy.open("r+b") as file:
        os.fsync(file.fileno())
    copy.replace(target)


def _free_name_beside(database: Path) -> Path:
    aside = database.with_name(f"replaced-{_stamp()}.db")
    while aside.exists():
        aside = aside.with_stem(f"{aside.stem}-again")
    return aside


def _stamp() -> str:
    return f"{now():%Y%m%d-%H%M%S}"


@contextmanager
def _explained(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeskhandError(
            f"{place}: {error.strerror}. Check that the folder exists, is writable and has room."
        ) from error
