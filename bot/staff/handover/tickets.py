"""A handover's ticket in the helpdesk, as the database knows it. `bot.helpdesk` opens it."""

import secrets

from sqlmodel import Session, select

from bot.staff.tables import HandoverRow, HelpdeskTicketRow
from storage.values import now


def ticket_of(session: Session, handover: HandoverRow) -> HelpdeskTicketRow | None:
    return session.exec(select(HelpdeskTicketRow).filter_by(handover_id=handover.id)).first()


def queue_ticket(session: Session, handover: HandoverRow) -> None:
    """A handover that has its ticket gets another note on it."""
    if (ticket := ticket_of(session, handover)) is None:
        session.add(HelpdeskTicketRow(key=secrets.token_hex(12), handover_id=handover.id))
        return
    ticket.openings += 1
    ticket.reached, ticket.tries, ticket.error = False, 0, None
    ticket.queued_at = ticket.due_at = now()


def pass_ticket_on(session: Session, earlier: HandoverRow, later: HandoverRow) -> None:
    """Or asking again in an outage would open two. One that takes no more notes stays behind."""
    ticket = ticket_of(session, earlier)
    if ticket and not (ticket.number and ticket.error):
        session.flush()
        ticket.handover_id = later.id
