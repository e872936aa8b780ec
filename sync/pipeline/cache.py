"""Sources' notes on single pages and topics, kept from one sync to the next."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from sqlmodel import col, delete, select

from retrieval.documents import DocumentKey, digest
from storage.database import Database, in_chunks
from storage.leases import Lease
from storage.values import now
from sync.source import CacheEntry, Remember
from sync.tables import CacheRow, SourceRow

# Servers miss changes and Deskhand's cleaning improves, so everything is read afresh in time.
TRUSTED_FOR = timedelta(days=7)


class SourceCache:
    def __init__(self, database: Database, source: str, read_with: str) -> None:
        self._database = database
        self._source = source
        self._read_with = read_with
        self._in_use: set[str] = set()

    def look_up(self, name: str, stored: Collection[DocumentKey]) -> CacheEntry | None:
        self._in_use.add(digest(name))
        with self._database.reading() as session:
            row = session.get(CacheRow, (self._source, digest(name)))
            if row is None:
                return None
            lost = bool(row.document_id) and (row.document_id, row.locale) not in stored
            old = row.read_with != self._read_with or now() - row.saved_at > TRUSTED_FOR
            return CacheEntry(row.note, row.saved_at, stale=lost or old, is_lost=lost)

    def save(self, notes: Iterable[Remember], lease: Lease) -> None:
        with self._database.writing() as session:
            lease.confirm(session)
            for note in notes:
                row = CacheRow(
                    source=self._source,
                    name_hash=digest(note.name),
                    note=dict(note.note),
                    document_id=note.key.id if note.key else None,
                    locale=note.key.locale if note.key else "",
                    read_with=self._read_with,
                    saved_at=now(),
                )
                self._in_use.add(row.name_hash)
                session.merge(row)

    def drop_unused(self, lease: Lease) -> None:
        """Forget the items that a complete listing never asked about."""
        its_own = col(CacheRow.source) == self._source
        with self._database.writing() as session:
            lease.confirm(session)
            unused = set(session.exec(select(CacheRow.name_hash).where(its_own))) - self._in_use
            for some in in_chunks(list(unused)):
                session.exec(delete(CacheRow).where(its_own, col(CacheRow.name_hash).in_(some)))


def forget_note(database: Database, name: str) -> None:
    """Whichever source holds the item then reads it again."""
    sources = col(CacheRow.source).in_(select(SourceRow.name))  # which lets it use the key
    with database.writing(brings_work=False) as session:
        session.exec(delete(CacheRow).where(sources).filter_by(name_hash=digest(name)))
