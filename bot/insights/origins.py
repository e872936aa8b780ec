"""Tells customers' questions from those that staff ask to try the bot."""

from sqlalchemy import ColumnElement, and_, exists
from sqlmodel import col, select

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
    # Only a chat knows who is staff, but whoever has replied to a customer as an agent is.
    agents = select(MessageRow.author).where(MessageRow.from_staff)
    return and_(
        is_a_question(),
        col(AnswerRow.audience) == Audience.PUBLIC.value,
        col(AnswerRow.origin).not_in(_STAFF_TOOLS),
        ~exists()
        .where(
            col(ConversationRow.id) == AnswerRow.conversation_id,
            col(ConversationRow.asker).in_(agents),
        )
        .correlate(AnswerRow),
    )


def holds_samples(database: Database) -> bool:
    return bool(database.all(select(AnswerRow.id).where(AnswerRow.origin == SAMPLE).limit(1)))
