"""Uploaded files. They lie in the database, which is all that replicas and backups share."""

import os
import re
import secrets
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import IO

from sqlmodel import col, delete, select

from storage.database import Database
from storage.errors import DeskhandError
from storage.values import storable
from sync.tables import UploadRow
from sync.upload_locations import SCHEME, is_upload

_PIECE_BYTES = 1_000_000
_LONGEST_NAME = 200


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database = database

    def store(self, name: str, content: IO[bytes]) -> str:
        """Returns the location by which a source names it."""
        name = _plain(name)
        location, number = f"{SCHEME}{secrets.token_hex(8)}/{name}", 0
        while piece := content.read(_PIECE_BYTES):
            with self._database.writing(brings_work=False) as session:
                session.add(UploadRow(location=location, number=number, content=piece))
            self._database.give_way()
            number += 1
        if not number:
            raise DeskhandError(f"{name} is empty. Save or export it again.")
        return location

    def has(self, location: str) -> bool:
        return bool(self._database.all(select(UploadRow.number).filter_by(location=location)))

    def copy(self, location: str, target: Path) -> bool:
        """False if it is no longer kept."""
        pieces = select(UploadRow).filter_by(location=location).order_by("number")
        with self._database.reading() as session, target.open("wb") as file:
            row = None
            for number, row in enumerate(session.exec(pieces.execution_options(yield_per=1))):
                if row.number != number:
                    raise DeskhandError(f"A part of {target.name} is missing. Upload it again.")
                file.write(row.content)
        if row:
            # A document without a date of its own is as old as its file.
            os.utime(target, (row.stored_at.timestamp(), row.stored_at.timestamp()))
        return row is not None

    def discard(self, location: str) -> None:
        if is_upload(location) and self.has(location):
            with self._database.writing(brings_work=False) as session:
                session.exec(delete(UploadRow).filter_by(location=location))
            self._database.flush_log()

    def discard_all_but(self, used: Collection[str], stored_before: datetime) -> None:
        old = select(UploadRow.location).where(col(UploadRow.stored_at) < stored_before)
        for location in set(self._database.all(old)).difference(used):
            self.discard(location)


def _plain(name: str) -> str:
    """Without folders, and fit for any file system."""
    last = re.split(r"[/\\]", storable(name))[-1]
    last = re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", last).strip(". ")
    return last.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "file"
