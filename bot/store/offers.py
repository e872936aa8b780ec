"""Finds the answers that suggested articles, and the picks that were made from them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from bot.answers import ID_LENGTH, Answer, Outcome, Question, offer_id
from bot.store.answers import load_answer
from bot.store.tables import ERASED, EXPIRED, AnswerRow
from storage.database import Database
from storage.values import now, storable

OPEN_OUTSIDE_CHAT = timedelta(hours=24)
# Sorts after every hexadecimal digit, so an index finds the ids that begin with another.
_AFTER_HEX = "g"


def load_offer(session: Session, answer_id: str) -> Answer | None:
    """The suggestions that this answer made, or that it was picked from."""
    row = session.get(AnswerRow, offer_id(answer_id))
    if row is None or row.outcome != Outcome.SUGGESTED or not row.shown:
        return None
    if row.question in (ERASED, EXPIRED) or row.text == ERASED:
        return None
    return load_answer(session, row.id).answer


def offer_behind(database: Database, question: Question, reply: str) -> Answer | None:
    """Outside chat, an answer is known by its text and by a question in the history."""
    statement = select(AnswerRow.id).where(
        AnswerRow.created_at >= now() - OPEN_OUTSIDE_CHAT,
        col(AnswerRow.conversation_id).is_(None),
        AnswerRow.audience == question.scope.audience.value,
        col(AnswerRow.question).in_([t.text for t in question.history if t.role == "user"]),
        AnswerRow.text == storable(reply).strip(),
    )
    with database.reading() as session:
        latest = session.exec(statement.order_by(col(AnswerRow.created_at).desc())).first()
        return load_offer(session, latest) if latest else None


def with_its_picks(session: Session, answer: AnswerRow) -> Sequence[AnswerRow]:
    """A pick holds a copy of the question."""
    return session.exec(select(AnswerRow).where(picks_and(answer.id))).all()


def picks_and(answer_id: str) -> ColumnElement[bool]:
    return col(AnswerRow.id).between(answer_id, answer_id + _AFTER_HEX)


def is_pick() -> ColumnElement[bool]:
    return func.length(AnswerRow.id) > ID_LENGTH


def offer_of(answer_id: Any) -> ColumnElement[str]:
    """`offer_id` in SQL."""
    return func.substr(answer_id, 1, ID_LENGTH)


def it_or_a_pick(answer_id: Any) -> ColumnElement[bool]:
    """Whether a column names the answer in hand, or a pick from its suggestions."""
    return col(answer_id).between(AnswerRow.id, col(AnswerRow.id) + _AFTER_HEX)
