"""A conversation's way to a person and back."""

from sqlmodel import Session, col, select, update

from bot.answers import Outcome
from bot.chat import Post
from bot.staff.audit import ActionRefused, RowId, Step, stored
from bot.staff.handover import cards
from bot.staff.tables import ActionRow, HandoverRow, HandoverState, Reason
from bot.store.conversations import channel_lock, is_silenced, place_of, same_exchange
from bot.store.deliveries import cancel_unsent_answers, enqueue, set_status
from bot.store.tables import AnswerRow, ConversationRow, VoteRow
from storage.database import Database
from storage.values import now

UNREACHED = "handover_failed"
HAND_BACK = r"hand(?:ing)? ?back(?: to (?:the )?bot)?"


def claim(step: Step, id: RowId) -> ActionRow:
    """The bot falls silent in that conversation."""
    handover, conversation = locked(step.database, step.session, id)
    _refuse_unless(handover, HandoverState.OPEN)
    done = _record(step, handover, conversation, f"Claimed handover {id}.")
    take_over(step.session, conversation, step.actor)
    return done


def resolve(step: Step, id: RowId) -> ActionRow:
    """A thread stays the agent's. A DM goes back to the bot, or it would be mute for good."""
    session = step.session
    handover, conversation = locked(step.database, session, id)
    _refuse_unless(handover, HandoverState.OPEN, HandoverState.CLAIMED)
    done = _record(step, handover, conversation, f"Resolved handover {id}.")
    _close(handover, step.actor)
    if conversation.direct:
        _set_silenced(session, conversation, False)
        closed = Post(step.phrases("handover_closed"))
        enqueue(session, conversation.platform, place_of(session, conversation), closed)
    show_status(session, handover, conversation)
    return done


def hand_back(step: Step, id: RowId) -> ActionRow:
    """The bot answers in the conversation `id` again, and an unresolved handover is resolved."""
    session = step.session
    conversation = locked_conversation(step.database, session, id)
    if not is_silenced(session, conversation):
        raise ActionRefused("The bot is already answering in that conversation.")
    handover = latest_handover(session, conversation)
    done = _record(step, handover, conversation, "Handed the conversation back to the bot.")
    _set_silenced(session, conversation, False)
    if handover:
        if handover.state != HandoverState.RESOLVED:
            _close(handover, step.actor)
        show_status(session, handover, conversation)
    return done


def hand_back_by_handover(step: Step, id: RowId) -> ActionRow:
    return hand_back(step, locked(step.database, step.session, id)[1].id)


def undo(step: Step, done: ActionRow) -> None:
    session, before = step.session, done.details
    conversation = locked_conversation(step.database, session, before["conversation"])
    handover = latest_handover(session, conversation)
    later = select(ActionRow.details).where(
        ActionRow.kind == done.kind, ActionRow.id > done.id, col(ActionRow.undone_at).is_(None)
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


def locked(
    database: Database, session: Session, handover_id: int
) -> tuple[HandoverRow, ConversationRow]:
    handover = stored(session, HandoverRow, handover_id, "Handover")
    conversation = locked_conversation(database, session, handover.conversation_id)
    session.refresh(handover)
    return handover, conversation


def locked_conversation(database: Database, session: Session, row_id: int) -> ConversationRow:
    """As it is once its channel's lock is held."""
    conversation = stored(session, ConversationRow, row_id, "Conversation")
    database.lock(session, channel_lock(conversation.platform, conversation.channel))
    session.refresh(conversation)
    return conversation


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


def _record(
    step: Step, handover: HandoverRow | None, conversation: ConversationRow, summary: str
) -> ActionRow:
    """With the state that the action is about to change."""
    return step.record(
        summary,
        conversation=conversation.id,
        silenced=is_silenced(step.session, conversation),
        handover=handover.id if handover else None,
        state=handover.state if handover else None,
        agent=handover.agent if handover else None,
    )
