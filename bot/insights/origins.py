"""Tells customers' questions from those that staff ask to try the bot."""

from sqlalchemy import ColumnElement, and_, or_, true
from sqlmodel import col, func, select

from bot.answers import Outcome
from bot.store.tables import AnswerRow, ConversationRow, MessageRow
from retrieval.documents import Audience
from storage.database import Database

API = "api"
STAFF_API = "staff-api"
CONSOLE = "console"
SAMPLE = "sample"

_STAFF_TOOLS = ("cli", CONSOLE, STAFF_API)


def is_a_question() -> ColumnElement[bool]:
    return col(AnswerRow.outcome) != Outcome.CHAT.value


def asked_by_a_customer() -> ColumnElement[bool]:
    return and_(is_a_question(), ~is_a_staff_try())


def is_a_staff_try() -> ColumnElement[bool]:
    # Only a chat knows who is staff, but whoever has replied to a customer as an agent is.
    agents = select(MessageRow.author).where(col(MessageRow.from_staff) == true()).correlate(None)
    theirs = select(ConversationRow.id).where(col(ConversationRow.asker).in_(agents))
    return or_(
        col(AnswerRow.audience) != Audience.PUBLIC.value,
        col(AnswerRow.origin).in_(_STAFF_TOOLS),
        func.coalesce(AnswerRow.conversation_id, 0).in_(theirs.correlate(None)),
    )


def holds_samples(database: Database) -> bool:
    return bool(database.all(select(AnswerRow.id).where(AnswerRow.origin == SAMPLE).limit(1)))
