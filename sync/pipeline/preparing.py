"""From what a source saw to what may be stored: redacted, and for whom."""

from collections import Counter
from dataclasses import dataclass, field, replace

from retrieval.documents import Audience, Document, DocumentKey, Kind
from retrieval.redaction import Redactor
from sync.identities import requester_column
from sync.source import Gone, Ticket
from sync.tickets import precedent_of

# Change it when tickets come out differently: each helpdesk is then read again from its start.
TICKET_RULES_VERSION = "3"


@dataclass(frozen=True)
class Prepared:
    document: Document
    redactions: Counter[str] = field(default_factory=Counter)

    @property
    def key(self) -> DocumentKey:
        return self.document.key


def prepare(item: Document | Ticket, redactor: Redactor, requester_key: bytes) -> Prepared | Gone:
    if isinstance(item, Document):
        return Prepared(item)
    precedent = precedent_of(item, redactor)
    if precedent is None:
        return Gone(DocumentKey(item.id), "no public reply from an agent solves it")
    document = Document(
        id=item.id,
        title=precedent.title,
        text=precedent.resolution,
        problem=precedent.problem,
        url=item.url,
        kind=Kind.TICKET,
        audience=Audience.STAFF,
        updated_at=item.updated_at,
        requester=requester_column(
            requester_key, [item.requester, *item.aliases, *precedent.signed]
        ),
    )
    return Prepared(document, precedent.redactions)


def with_audience(document: Document, chosen: Audience | None) -> Document:
    """An article that its source marks as staff-only stays so, whatever was chosen."""
    if document.kind is Kind.TICKET:
        return replace(document, audience=chosen or Audience.STAFF)
    return replace(document, audience=chosen) if chosen is Audience.STAFF else document
