"""Puts reports on an incident's card. Hold `LOCK`, taken before any channel's."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.chat import Post
from bot.markdown import literal
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.channel import call_staff
from bot.staff.handover import handovers
from bot.staff.handover.cards import current_posts
from bot.staff.incidents import cards
from bot.staff.tables import (
    HandoverRow,
    HandoverState,
    IncidentRow,
    IncidentState,
    Reason,
    ReportRow,
)
from bot.store.conversations import place_of, same_exchange
from bot.store.deliveries import enqueue, rewrite
from bot.store.tables import ConversationRow, MessageRow
from storage.database import Database
from storage.values import now

KIND = "incident"
LOCK = f"actions:{KIND}"
_IS_OPEN = col(IncidentRow.state).in_([IncidentState.SUSPECTED, IncidentState.ANNOUNCED])


def open_incidents(session: Session) -> Sequence[IncidentRow]:
    """Latest first."""
    statement = select(IncidentRow).where(_IS_OPEN)
    return session.exec(statement.order_by(col(IncidentRow.id).desc())).all()


def report_from(session: Session, conversation: ConversationRow) -> ReportRow | None:
    statement = select(ReportRow).join(IncidentRow).join(ConversationRow)
    return session.exec(statement.where(_IS_OPEN, same_exchange(conversation))).first()


def suspect(
    database: Database,
    session: Session,
    settings: BotSettings,
    phrases: Phrases,
    earlier: Sequence[MessageRow],
    near: str,
) -> IncidentRow:
    """Open an incident. Of the cards that its first reports got, one becomes the incident's."""
    incident = IncidentRow(remind_at=now() + timedelta(minutes=settings.remind_minutes))
    session.add(incident)
    session.flush()
    absorbed = []
    for row in earlier:
        conversation = handovers.locked_conversation(database, session, row.conversation_id)
        report = file_report(session, incident, conversation, row.id)
        if handover := _absorb(session, incident, conversation):
            absorbed.append(handover)
            report.told = True
            if handover.told is None:
                tell(session, settings, conversation, news_of(incident, phrases))
    posts = [parts for handover in absorbed for parts in current_posts(session, handover)]
    card, tag = cards.card(session, incident), cards.card_tag(incident.id)
    if posts:
        rewrite(session, posts[0], card)
        for part in posts[0]:
            part.tag = tag
        cards.show_status(session, incident)
    else:
        call_staff(session, settings, card, near, tag)
    for handover in absorbed:
        thread = session.get_one(ConversationRow, handover.conversation_id)
        handovers.show_status(session, handover, thread)
    return incident


def file_report(
    session: Session, incident: IncidentRow, conversation: ConversationRow, message_row: int
) -> ReportRow:
    report = session.merge(
        ReportRow(incident_id=incident.id, conversation_id=conversation.id, message_row=message_row)
    )
    session.flush()
    return report


def mark_wish_for_a_person(session: Session, conversation: ConversationRow) -> bool:
    """False unless the thread is on an incident's card. A DM needs a card of its own to relay."""
    report = None if conversation.direct else report_from(session, conversation)
    if report is None or not report.told:
        return False
    report.wants_a_person = True
    cards.redraw_card(session, session.get_one(IncidentRow, report.incident_id))
    return True


def news_of(incident: IncidentRow, phrases: Phrases) -> str:
    if not incident.notice:
        return phrases("incident_suspected")
    notice = phrases("incident_notice", notice=literal(incident.notice))
    return f"{notice}\n\n{phrases('incident_follow_up')}"


def known_issues(session: Session, phrases: Phrases) -> str:
    notices = (literal(each.notice) for each in open_incidents(session) if each.notice)
    return "\n\n".join(phrases("incident_notice", notice=notice) for notice in notices)


def tell(
    session: Session,
    settings: BotSettings,
    conversation: ConversationRow,
    text: str,
    tag: str | None = None,
) -> None:
    if not settings.is_shadowed(conversation.platform, conversation.channel):
        place = place_of(session, conversation)
        enqueue(session, conversation.platform, place, Post(text), tag=tag)


def _absorb(
    session: Session, incident: IncidentRow, conversation: ConversationRow
) -> HandoverRow | None:
    """Close a handover that only reported this, unless an agent has it."""
    handover = handovers.unresolved_handover(session, conversation)
    if handover is None or handover.state != HandoverState.OPEN:
        return None
    if handover.reason not in (Reason.OUTAGE, Reason.UPSET):
        return None
    handovers.close(handover, f"incident {incident.id}")
    return handover
