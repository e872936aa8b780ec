"""Erases a requester's tickets, and keeps every later sync from storing them again.

Only keyed hashes of who opened a ticket are stored: enough to erase a person, not to list them.
"""

import hmac
import secrets
from collections.abc import Callable, Sequence

from sqlmodel import col, func, select

from retrieval.documents import DocumentKey, Kind
from retrieval.library import Library
from retrieval.tables import DocumentRow
from storage.database import Database
from storage.leases import Leases
from sync.catalog import lease_name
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


def requester_hash(key: bytes, requester: str) -> str:
    """What a document's `requester` holds for this e-mail address or helpdesk id."""
    normal = requester.strip().casefold().encode(errors="replace")
    return hmac.new(key, normal, "sha256").hexdigest()[:32]


def ticket_hash(key: bytes, source: str, ticket_id: str) -> str:
    named = f"\0{source}\0{ticket_id}".encode(errors="replace")
    return hmac.new(key, named, "sha256").hexdigest()[:32]


class Erased:
    """Recognises the tickets of those who had been erased when a sync began."""

    def __init__(self, database: Database, key: bytes, source: str) -> None:
        self._key = key
        self._source = source
        self._hashes = set(database.all(select(ErasedRow.hash)))

    def __contains__(self, ticket: Ticket) -> bool:
        return bool(self._hashes) and (
            requester_hash(self._key, ticket.requester or "") in self._hashes
            or ticket_hash(self._key, self._source, ticket.id) in self._hashes
        )


class Erasure:
    def __init__(self, database: Database, leases: Leases, library: Library) -> None:
        self._database = database
        self._leases = leases
        self._library = library

    def tickets_of(self, requester: str) -> Sequence[DocumentRow]:
        hashed = requester_hash(requester_key(self._database, create=False), requester)
        statement = select(DocumentRow).where(DocumentRow.requester == hashed)
        return self._database.all(statement.order_by(col(DocumentRow.id)))

    def anonymous_tickets(self) -> dict[str, int]:
        """How many of each source's tickets name no requester, and so cannot be found."""
        statement = select(DocumentRow.source, func.count()).where(
            DocumentRow.kind == Kind.TICKET, col(DocumentRow.requester).is_(None)
        )
        return dict(self._database.all(statement.group_by(DocumentRow.source)))

    def erase(self, requester: str, before_removing: Callable[[DocumentRow], None]) -> int:
        """Returns how many tickets were removed."""
        key = requester_key(self._database)
        self._bar(requester_hash(key, requester))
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
        return len(tickets)

    def _bar(self, hashed: str) -> None:
        with self._database.writing() as session:
            self._database.insert_new(session, ErasedRow(hash=hashed))
