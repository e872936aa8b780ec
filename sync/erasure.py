"""Erases a requester's tickets, and keeps every later sync from storing them again."""

import hmac
import secrets
from collections.abc import Callable, Sequence
from datetime import timedelta

from sqlmodel import col, func, select

from retrieval.documents import DocumentKey, Kind, digest
from retrieval.library import Library
from retrieval.tables import DocumentRow
from storage.database import Database, in_chunks
from storage.leases import Leases
from sync.catalog import lease_name
from sync.changes import expire_changes
from sync.identities import ADDRESS, ID, entries_in, hashes_of, requester_column
from sync.source import Ticket
from sync.tables import ErasedRow, SourceRow, SyncSecretRow

_KEY_NAME = "requester-hash"


def requester_key(database: Database, *, create: bool = True) -> bytes:
    """The installation's key. Without `create`, a missing one is made up and not kept."""
    if row := database.get(SyncSecretRow, _KEY_NAME):
        return bytes.fromhex(row.value)
    key = secrets.token_bytes(32)
    if not create:
        return key
    with database.writing() as session:
        database.insert_new(session, SyncSecretRow(name=_KEY_NAME, value=key.hex()))
    return requester_key(database)


def ticket_hash(key: bytes, source: str, ticket_id: str) -> str:
    named = f"\0{source}\0{ticket_id}".encode(errors="replace")
    return hmac.new(key, named, "sha256").hexdigest()[:32]


def _within(source: str, hashed: str) -> str:
    """What bars an id in one source only."""
    return digest(source, hashed)


class Erased:
    """Recognises the tickets of those who had been erased when a sync began."""

    def __init__(self, database: Database, key: bytes, source: str) -> None:
        self._key = key
        self._source = source
        self._hashes = set(database.all(select(ErasedRow.hash)))

    def has(self, identity: str) -> bool:
        return not self._hashes.isdisjoint(hashes_of(self._key, identity))

    def __contains__(self, ticket: Ticket) -> bool:
        if not self._hashes:
            return False
        column = requester_column(self._key, [ticket.requester, *ticket.aliases])
        own = [hashed for _, hashed in entries_in(column)]
        own += [_within(self._source, hashed) for hashed in own]
        return not self._hashes.isdisjoint([*own, ticket_hash(self._key, self._source, ticket.id)])


class Erasure:
    def __init__(self, database: Database, leases: Leases, library: Library) -> None:
        self._database = database
        self._leases = leases
        self._library = library

    def tickets_of(self, requester: str) -> Sequence[DocumentRow]:
        return self._search(requester_key(self._database, create=False), requester)[0]

    def _search(self, key: bytes, requester: str) -> tuple[list[DocumentRow], set[str]]:
        """The tickets with this identity, or with an address or id of those; and what to bar."""
        statement = select(DocumentRow.id, DocumentRow.source, DocumentRow.requester)
        rows = self._database.all(statement.where(col(DocumentRow.requester).is_not(None)))
        typed = set(hashes_of(key, requester))
        bars = typed | {
            hashed if sort == ADDRESS else _within(source, hashed)
            for _, source, column in rows
            if any(hashed in (column or "") for hashed in typed)
            for sort, hashed in entries_in(column)
            if sort in (ADDRESS, ID)
        }
        ids = [
            id
            for id, source, column in rows
            if any(h in bars or _within(source, h) in bars for _, h in entries_in(column))
        ]
        whole = select(DocumentRow).order_by(col(DocumentRow.id))
        found = (whole.where(col(DocumentRow.id).in_(some)) for some in in_chunks(sorted(ids)))
        return [row for some in found for row in self._database.all(some)], bars

    def tickets_with_one_identity(self) -> dict[str, int]:
        """How many of each source's tickets an earlier version stored, and no sync has reread."""
        statement = select(DocumentRow.source, func.count()).where(
            col(DocumentRow.requester).not_like("%:%")
        )
        return dict(self._database.all(statement.group_by(DocumentRow.source)))

    def anonymous_tickets(self) -> dict[str, int]:
        """How many of each source's tickets name no requester, and so cannot be found."""
        statement = select(DocumentRow.source, func.count()).where(
            DocumentRow.kind == Kind.TICKET, col(DocumentRow.requester).is_(None)
        )
        return dict(self._database.all(statement.group_by(DocumentRow.source)))

    def erase(self, requester: str, before_removing: Callable[[DocumentRow], None]) -> int:
        """Returns how many tickets were removed."""
        key = requester_key(self._database)
        for hashed in self._search(key, requester)[1]:
            self._bar(hashed)
        # A sync that is under way does not know of the bar, and may still store some.
        sources = self._database.all(select(SourceRow.name, SourceRow.kind))
        for name, kind in sources:
            if kind != Kind.ARTICLE:
                self._leases.wait_for(lease_name(name)).release()
        tickets = self.tickets_of(requester)
        for ticket in tickets:
            # A helpdesk that deletes a user keeps their tickets, under another requester.
            self._bar(ticket_hash(key, ticket.source, ticket.external_id))
            before_removing(ticket)
            self._library.remove(ticket.source, [DocumentKey(ticket.external_id, ticket.locale)])
        # Dry runs name tickets, and an upload that became no source may hold them.
        expire_changes(self._database, kept_for=timedelta(0))
        return len(tickets)

    def _bar(self, hashed: str) -> None:
        with self._database.writing() as session:
            self._database.insert_new(session, ErasedRow(hash=hashed))
