"""The earlier turns that give a question its context."""

from datetime import datetime

from sqlmodel import Session, col, select

from bot.answers import Outcome, Turn
from bot.conversation.intents.kinds import Intent
from bot.store.answers import citations_of
from bot.store.conversations import words_in
from bot.store.tables import AnswerRow, ConversationRow, MessageRow

MAX_TURNS = 8
# They name no subject, and "no" or "useless bot" would only lead the search astray.
_EMPTY = (
    Intent.FAILED,
    Intent.NO,
    Intent.YES,
    Intent.WAITING,
    Intent.ABOUT_BOT,
    Intent.VAGUE,
    Intent.PERSON,
    Intent.CHATTER,
)


def history_of(
    session: Session, conversation: ConversationRow, without: str | None = None
) -> tuple[Turn, ...]:
    """`without` is the id of an answer to leave out."""
    turns = _turns_in(session, conversation.id, without)
    earlier_id = conversation.continues
    for _ in range(MAX_TURNS):
        earlier = session.get(ConversationRow, earlier_id) if earlier_id else None
        if earlier is None or len(turns) >= MAX_TURNS:
            break
        turns = _turns_in(session, earlier.id, without) + turns
        earlier_id = earlier.continues
    return tuple(turns[-MAX_TURNS:])


def _turns_in(session: Session, conversation_id: int, without: str | None) -> list[Turn]:
    dated: list[tuple[datetime, Turn]] = []
    messages = select(MessageRow).where(
        MessageRow.conversation_id == conversation_id,
        ~col(MessageRow.waiting),
        ~col(MessageRow.aside),
    )
    for row in session.exec(messages.order_by(col(MessageRow.id).desc()).limit(MAX_TURNS)):
        if row.intent not in _EMPTY and (text := words_in(row)):
            dated.append((row.received_at, Turn("assistant" if row.from_staff else "user", text)))
    answers = select(AnswerRow).where(
        AnswerRow.conversation_id == conversation_id,
        AnswerRow.outcome == Outcome.ANSWERED,
        AnswerRow.shown,
        AnswerRow.id != (without or ""),
    )
    for answer in session.exec(answers.order_by(col(AnswerRow.created_at).desc()).limit(MAX_TURNS)):
        # The title names the topic, which a quoted list of steps often does not.
        titles = [citation.title for citation in citations_of(session, answer.id)[:1]]
        dated.append((answer.created_at, Turn("assistant", "\n".join([*titles, answer.text]))))
    return [turn for _, turn in sorted(dated, key=lambda pair: pair[0])]
