"""Erases a requester's tickets, and keeps every later sync from storing them again."""

from collections.abc import Callable, Sequence

from sqlmodel import col, func, select

from retrieval.documents import DocumentKey, Kind
from retrieval.library import Library
from retrieval.tables import DocumentRow
from storage.database import Database
from storage.leases import Leases
from sync.requesters import requester_hash, requester_key, ticket_hash
from sync.syncer import lease_name
from sync.tables import ErasedRow, SourceRow


class Erasure:
    def __init__(self, database: Database, leases: Leases, library: Library) -> None:
        self._database = database
        self._leases = leases
        self._library = library

    def tickets_of(self, requester: str) -> Sequence[DocumentRow]:
        hashed = requester_hash(requester_key(self._database, create=False), requester)
        statement = select(DocumentRow).where(DocumentRow.requester == hashed)
        with self._database.reading() as session:
            return session.exec(statement.order_by(col(DocumentRow.id))).all()

    def anonymous_tickets(self) -> dict[str, int]:
        """How many of each source's tickets name no requester, and so cannot be found."""
        statement = select(DocumentRow.source, func.count()).where(
            DocumentRow.kind == Kind.TICKET, col(DocumentRow.requester).is_(None)
        )
        with self._database.reading() as session:
            return dict(session.exec(statement.group_by(DocumentRow.source)).all())

    def erase(self, requester: str, before_removing: Callable[[DocumentRow], None]) -> int:
        """Returns how many tickets were removed."""
        key = requester_key(self._database)
        self._bar(requester_hash(key, requester))
        # A sync that is under way does not know of the bar, and may still store some.
        with self._database.reading() as session:
            sources = session.exec(select(SourceRow.name, SourceRow.kind)).all()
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
