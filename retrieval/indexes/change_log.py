"""The log of changed documents, read by bookmark."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, delete, select

from retrieval.tables import ChangeRow
from storage.database import Database

BEFORE_ANY_CHANGE = "0:"


@dataclass(frozen=True)
class Changes:
    document_ids: Sequence[int]
    dropped_passages: Sequence[int]
    bookmark: str


class ChangeLog:
    """Changes are written under the library's lock, so they commit in the order of their ids."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def end(self) -> str:
        latest = select(ChangeRow).order_by(col(ChangeRow.id).desc()).limit(1)
        with self._database.reading() as session:
            row = session.exec(latest).first()
            return BEFORE_ANY_CHANGE if row is None else _bookmark(row)

    def after(self, bookmark: str, limit: int) -> Changes | None:
        """The next changes, or None when this log does not hold the bookmark."""
        number = bookmark.partition(":")[0]
        if not number.isdecimal():
            return None
        # The bookmark's own row comes in the same statement, so pruning cannot open a gap unseen.
        statement = select(ChangeRow).where(ChangeRow.id >= int(number)).order_by(col(ChangeRow.id))
        with self._database.reading() as session:
            rows = session.exec(statement.limit(limit + 1)).all()
            if not rows or _bookmark(rows[0]) != bookmark:
                return None
            return Changes(
                document_ids=sorted({row.document_id for row in rows[1:]}),
                dropped_passages=[passage for row in rows[1:] for passage in row.dropped_passages],
                bookmark=_bookmark(rows[-1]),
            )

    def prune(self, keep: int) -> int:
        newest_first = select(ChangeRow.id).order_by(col(ChangeRow.id).desc())
        with self._database.reading() as session:
            # The last row always stays: it is what an up-to-date index points at.
            cut = session.exec(newest_first.offset(max(keep, 1)).limit(1)).first()
        if cut is None:
            return 0
        with self._database.writing() as session:
            return session.exec(delete(ChangeRow).where(col(ChangeRow.id) <= cut)).rowcount


def _bookmark(row: ChangeRow) -> str:
    return f"{row.id}:{row.token}"
