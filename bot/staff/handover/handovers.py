"""A conversation's way to a person and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmodel import Session, col, select, update

from bot.answers import Outcome
from bot.chat import Post
from bot.phrases import Phrases
from bot.staff.audit import ActionRefused, record
from bot.staff.handover import cards
from bot.staff.handover.precedents import PastTicket
from bot.staff.tables import ActionRow, HandoverRow, HandoverState, Reason
from bot.store.conversations import channel_lock, is_silenced, place_of, same_exchange
from bot.store.deliveries import cancel_unsent_answers, enqueue, set_status
from bot.store.tables import AnswerRow, ConversationRow, VoteRow
from storage.database import Database
from storage.values import now

UNREACHED = "handover_failed"


@dataclass(frozen=True)
class Handover:
    row: HandoverRow
    conversation: ConversationRow
    similar: tuple[PastTicket, ...]


class Handovers:
    def __init__(self, database: Database, phrases: Phrases) -> None:
        self._database = database
        self._phrases = phrases

    def unresolved(self) -> list[Handover]:
        """Longest waiting first."""
        statement = (
            select(HandoverRow, ConversationRow)
            .join(ConversationRow)
            .where(HandoverRow.state != HandoverState.RESOLVED)
            .order_by(col(HandoverRow.id))
        )
        with self._database.reading() as session:
            found = session.exec(statement)
            return [Handover(row, place, tuple(cards.past_tickets(row))) for row, place in found]

    def claim(self, handover_id: int, actor: str) -> ActionRow:
        """The bot falls silent in that conversation."""
        with self.locked(handover_id) as (session, handover, conversation):
            _refuse_unless(handover, HandoverState.OPEN)
            action = _note(
                session, handover, conversation, actor, f"Claimed handover {handover.id}."
            )
            take_over(session, conversation, actor)
            return action

    def resolve(self, handover_id: int, actor: str) -> ActionRow:
        """A thread stays the agent's. A DM goes back to the bot, or it would be mute for good."""
        with self.locked(handover_id) as (session, handover, conversation):
            _refuse_unless(handover, HandoverState.OPEN, HandoverState.CLAIMED)
            summary = f"Resolved handover {handover.id}."
            action = _note(session, handover, conversation, actor, summary)
            _close(handover, actor)
            if conversation.direct:
                _set_silenced(session, conversation, False)
                closed = Post(self._phrases("handover_closed"))
                enqueue(session, conversation.platform, place_of(session, conversation), closed)
            show_status(session, handover, conversation)
            return action

    def hand_back(self, conversation_id: int, actor: str) -> ActionRow:
        """The bot answers there again, and an unresolved handover is resolved."""
        with self._locked_conversation(conversation_id) as (session, conversation):
            if not is_silenced(session, conversation):
                raise ActionRefused("The bot is already answering in that conversation.")
            handover = latest_handover(session, conversation)
            summary = "Handed the conversation back to the bot."
            action = _note(session, handover, conversation, actor, summary)
            _set_silenced(session, conversation, False)
            if handover:
                if handover.state != HandoverState.RESOLVED:
                    _close(handover, actor)
                show_status(session, handover, conversation)
            return action

    def conversation_of(self, handover_id: int) -> int:
        with self._database.reading() as session:
            handover = session.get(HandoverRow, handover_id)
            if handover is None:
                raise ActionRefused(f"Handover {handover_id} is no longer stored.")
            return handover.conversation_id

    def undo(self, action: ActionRow) -> None:
        before = action.details
        with self._locked_conversation(before["conversation"]) as (session, conversation):
            handover = latest_handover(session, conversation)
            later = select(ActionRow.details).where(
                ActionRow.kind == action.kind,
                ActionRow.id > action.id,
                col(ActionRow.undone_at).is_(None),
            )
            superseded = any(d["conversation"] == conversation.id for d in session.exec(later))
            if superseded or (handover.id if handover else None) != before["handover"]:
                raise ActionRefused("That conversation has moved on. Undo the later step first.")
            _set_silenced(session, conversation, before["silenced"])
            if handover:
                handover.state, handover.agent = before["state"], before["agent"]
                if handover.state != HandoverState.RESOLVED:
                    handover.resolved_at, handover.due_at = None, now()
                show_status(session, handover, conversation)

    @contextmanager
    def locked(self, handover_id: int) -> Iterator[tuple[Session, HandoverRow, ConversationRow]]:
        with self._locked_conversation(self.conversation_of(handover_id)) as (session, thread):
            yield session, session.get_one(HandoverRow, handover_id), thread

    @contextmanager
    def _locked_conversation(self, row_id: int) -> Iterator[tuple[Session, ConversationRow]]:
        with self._database.reading() as session:
            known = session.get(ConversationRow, row_id)
        if known is None:
            raise ActionRefused("That conversation is no longer stored.")
        with self._database.writing(channel_lock(known.platform, known.channel)) as session:
            yield session, session.get_one(ConversationRow, row_id)


# The functions below expect the conversation's channel lock to be held.


def request_person(
    session: Session,
    conversation: ConversationRow,
    question: str,
    tried: AnswerRow | None,
    for_topic: bool = False,
) -> bool:
    """Open a handover. False when staff have this conversation already."""
    if waiting := unresolved_handover(session, conversation):
        if waiting.told != UNREACHED:
            return False
        _close(waiting, "a new request")
        show_status(session, waiting, conversation)
    session.add(
        HandoverRow(
            conversation_id=conversation.id,
            answer_id=tried.id if tried else None,
            reason=(Reason.TOPIC if for_topic else _reason(session, tried)).value,
            question=question,
        )
    )
    return True


def take_over(session: Session, conversation: ConversationRow, agent: str) -> None:
    """Silence the bot, also for answers that are written but not yet posted."""
    changed = not is_silenced(session, conversation)
    _set_silenced(session, conversation, True)
    cancel_unsent_answers(session, col(AnswerRow.conversation_id) == conversation.id)
    if handover := latest_handover(session, conversation):
        if handover.state == HandoverState.OPEN:
            handover.state, handover.agent, changed = HandoverState.CLAIMED.value, agent, True
        if changed:
            show_status(session, handover, conversation)


def latest_handover(session: Session, conversation: ConversationRow) -> HandoverRow | None:
    statement = select(HandoverRow).join(ConversationRow).where(same_exchange(conversation))
    return session.exec(statement.order_by(col(HandoverRow.id).desc())).first()


def unresolved_handover(session: Session, conversation: ConversationRow) -> HandoverRow | None:
    handover = latest_handover(session, conversation)
    return handover if handover and handover.state != HandoverState.RESOLVED else None


def show_status(session: Session, handover: HandoverRow, conversation: ConversationRow) -> None:
    status = cards.status(handover, is_silenced(session, conversation))
    set_status(session, cards.card_tag(handover.id), *status)


def _set_silenced(session: Session, conversation: ConversationRow, silenced: bool) -> None:
    exchange = update(ConversationRow).where(same_exchange(conversation))
    session.exec(exchange.values(silenced=silenced))


def _close(handover: HandoverRow, actor: str) -> None:
    handover.state, handover.agent = HandoverState.RESOLVED.value, actor
    handover.resolved_at, handover.due_at = now(), None


def _reason(session: Session, tried: AnswerRow | None) -> Reason:
    if tried is None:
        return Reason.ASKED
    if tried.outcome in (Outcome.DECLINED, Outcome.FAILED):
        return Reason.DECLINED
    down = select(VoteRow.person).where(VoteRow.answer_id == tried.id, ~col(VoteRow.up))
    return Reason.UNHELPFUL if session.exec(down).first() else Reason.ASKED


def _refuse_unless(handover: HandoverRow, *states: HandoverState) -> None:
    if handover.state not in states:
        raise ActionRefused(
            f"Handover {handover.id} is already {handover.state} by {handover.agent}."
        )


def _note(
    session: Session,
    handover: HandoverRow | None,
    conversation: ConversationRow,
    actor: str,
    summary: str,
) -> ActionRow:
    """Record an action with the state that it is about to change."""
    return record(
        session,
        "handover",
        actor,
        summary,
        conversation=conversation.id,
        silenced=is_silenced(session, conversation),
        handover=handover.id if handover else None,
        state=handover.state if handover else None,
        agent=handover.agent if handover else None,
    )
