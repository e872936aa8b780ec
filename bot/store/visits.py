"""A visit is one thread, or a day of a DM. This is what it has come to, and what was said in it."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from bot.answers import Outcome
from bot.chat import Place
from bot.store.conversations import DIRECT_MEMORY, same_exchange
from bot.store.deliveries import mark_solved
from bot.store.tables import AnswerRow, ConversationRow, ThreadState
from storage.values import now

# An older answer in the same DM was about something else.
SAME_VISIT = timedelta(hours=24)

STATE_AFTER = {
    Outcome.ANSWERED: ThreadState.ANSWERED,
    Outcome.SUGGESTED: ThreadState.UNSURE,
    Outcome.DECLINED: ThreadState.OFFERED,
    Outcome.FAILED: ThreadState.OFFERED,
}


def progress_of(session: Session, conversation: ConversationRow) -> tuple[ThreadState, int]:
    """The stored state, and the count of failures."""
    statement = select(ConversationRow).where(
        _with_its_context(conversation), col(ConversationRow.state_at).is_not(None)
    )
    last = session.exec(statement.order_by(col(ConversationRow.state_at).desc())).first()
    if last is None or last.state_at is None:
        return ThreadState.NEW, 0
    # "It's back" may come days after a case was closed.
    lasts = DIRECT_MEMORY if last.state == ThreadState.CLOSED else SAME_VISIT
    if conversation.direct and now() - last.state_at > lasts:
        return ThreadState.NEW, 0
    return ThreadState(last.state), last.failures


def set_state(
    session: Session, conversation: ConversationRow, state: ThreadState, failed: bool = False
) -> None:
    before, failures = progress_of(session, conversation)
    is_closed = state is ThreadState.CLOSED
    conversation.failures = 0 if is_closed else failures + failed
    conversation.state, conversation.state_at, conversation.peer_spoke = state.value, now(), False
    if before is ThreadState.CLOSED and not is_closed:
        tag_solved(session, conversation, False)


def tag_solved(session: Session, conversation: ConversationRow, solved: bool) -> None:
    if not conversation.direct:
        place = Place(conversation.channel, conversation.thread)
        mark_solved(session, conversation.platform, place, solved)


def tries_in(session: Session, conversation: ConversationRow) -> Sequence[AnswerRow]:
    """The answers that the customer saw, latest first, without small talk."""
    statement = (
        select(AnswerRow)
        .join(ConversationRow)
        .where(_with_its_context(conversation), AnswerRow.outcome != Outcome.CHAT, AnswerRow.shown)
        .order_by(col(AnswerRow.created_at).desc())
    )
    if conversation.direct:
        statement = statement.where(AnswerRow.created_at >= now() - SAME_VISIT)
    return session.exec(statement).all()


def last_said_in(session: Session, conversation: ConversationRow) -> str:
    said = (
        select(AnswerRow.text)
        .join(ConversationRow)
        .where(same_exchange(conversation), AnswerRow.shown)
    )
    return session.exec(said.order_by(col(AnswerRow.created_at).desc())).first() or ""


def _with_its_context(conversation: ConversationRow) -> ColumnElement[bool]:
    # Where there are no threads, a reply to the bot's post continues that conversation.
    return same_exchange(conversation) | (col(ConversationRow.id) == (conversation.continues or 0))
