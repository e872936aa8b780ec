"""Old conversations lose their words. What the figures count and what recall edits stays."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, and_, or_
from sqlmodel import Session, col, delete, func, select, update

from bot.insights.origins import SAMPLE
from bot.privacy.blanks import blank_message, blank_post, blank_title
from bot.rehearsal.store import asked_before, forget_rehearsed
from bot.staff.tables import DraftRow, HandoverRow, HelpdeskTicketRow, WebhookRow
from bot.store.tables import EXPIRED, AnswerRow, ConversationRow, DeliveryRow, MessageRow
from retrieval.tables import WordingRow
from retrieval.wordings import drop_wordings
from storage.database import Database, in_chunks
from storage.values import now

Row = TypeVar("Row", AnswerRow, DeliveryRow, HandoverRow, MessageRow)


def expire(database: Database, kept_for: timedelta) -> None:
    """Safe to run at any time and in any process."""
    cutoff = now() - kept_for
    _each(database, MessageRow, _message_is_due(cutoff), _expire_message)
    _each(database, AnswerRow, _answer_is_due(cutoff), _expire_answer)
    _each(database, HandoverRow, _handover_is_due(cutoff), _expire_handover)
    _each(database, DeliveryRow, _delivery_is_due(cutoff), _expire_delivery)
    expired = select(AnswerRow.id).where(AnswerRow.question == EXPIRED)
    with database.writing() as session:
        drop_wordings(session, col(WordingRow.answer_id).in_(expired))
        forget_rehearsed(session, asked_before(cutoff))


def _each(
    database: Database,
    table: type[Row],
    is_due: ColumnElement[bool],
    change: Callable[[Session, Row], None],
) -> None:
    ids = database.all(select(table.id).where(is_due))
    # In short transactions, so that questions keep being stored meanwhile.
    for some in in_chunks(ids, 200):
        with database.writing() as session:
            for row in session.exec(select(table).where(col(table.id).in_(some))).all():
                change(session, row)
        database.give_way()


def _message_is_due(cutoff: datetime) -> ColumnElement[bool]:
    content = MessageRow.content
    paths = (("text",), ("title",), ("quoted",), ("author", "name"), ("attachments", 0, "name"))
    has_words = or_(*(_at(content, *path) != "" for path in paths))
    return and_(col(MessageRow.received_at) < cutoff, has_words)


def _expire_message(session: Session, row: MessageRow) -> None:
    if row.waiting:  # for a platform that is no longer connected
        session.get_one(ConversationRow, row.conversation_id).due_at = None
    # The id stays: the figures tell the asker's vote from others by it, and `erase` needs it.
    blank_message(row, row.author)


def _answer_is_due(cutoff: datetime) -> ColumnElement[bool]:
    return and_(
        col(AnswerRow.created_at) < cutoff,
        col(AnswerRow.question) != EXPIRED,
        col(AnswerRow.origin) != SAMPLE,
    )


def _expire_answer(session: Session, row: AnswerRow) -> None:
    row.question, row.trace = EXPIRED, {}
    session.exec(delete(DraftRow).where(col(DraftRow.answer_id) == row.id))


def _handover_is_due(cutoff: datetime) -> ColumnElement[bool]:
    return and_(col(HandoverRow.created_at) < cutoff, col(HandoverRow.question) != EXPIRED)


def _expire_handover(session: Session, row: HandoverRow) -> None:
    row.question, row.similar, row.customer_name = EXPIRED, [], ""
    session.exec(delete(WebhookRow).where(col(WebhookRow.handover_id) == row.id))
    # A refusal may quote what it refused.
    session.exec(update(HelpdeskTicketRow).filter_by(handover_id=row.id).values(error=None))


def _delivery_is_due(cutoff: datetime) -> ColumnElement[bool]:
    quotes_people = and_(
        col(DeliveryRow.answer_id).is_(None),
        ~func.coalesce(DeliveryRow.tag, "").startswith("correction:"),
        _at(DeliveryRow.part, "text") != EXPIRED,
    )
    has_title = _at(DeliveryRow.place, "title") != ""
    return and_(col(DeliveryRow.created_at) < cutoff, or_(has_title, quotes_people))


def _expire_delivery(_: Session, row: DeliveryRow) -> None:
    blank_title(row)
    # Correcting an answer, or withdrawing a correction, sends its text again.
    if row.answer_id is None and not (row.tag or "").startswith("correction:"):
        blank_post(row, EXPIRED)


def _at(column: Any, *path: str | int) -> Any:
    return column[path].as_string()
