"""Past tickets that resemble a question."""

from dataclasses import dataclass

from retrieval.documents import Audience, Kind, Scope
from retrieval.search.pipeline import Search, Stopwatch

MOST_TICKETS = 3
# A reranker logit. An agent loses little by a near miss, so the bar is lower than for answers.
RESEMBLES = -3.0


@dataclass(frozen=True)
class PastTicket:
    row_id: int
    id: str
    title: str
    url: str | None
    resolution: str


def similar_tickets(search: Search, question: str, least: float = RESEMBLES) -> list[PastTicket]:
    evidence = search.find(question, [], Scope(Audience.STAFF), Stopwatch())
    tickets = [c for c in evidence.ranked if c.stored.document.kind is Kind.TICKET][:MOST_TICKETS]
    scores = search.judge(evidence.query, tickets) if tickets else []
    close = [c.stored for c, score in zip(tickets, scores, strict=True) if score >= least]
    return [
        PastTicket(
            s.document.row_id, s.document.id, s.document.title, s.document.url, s.passage.text
        )
        for s in close
    ]
