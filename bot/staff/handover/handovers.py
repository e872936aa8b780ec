"""A conversation's way to a person and back."""

from datetime import timedelta

from sqlmodel import Session, col, select, update

from bot.answers import Outcome
from bot.chat import Post
from bot.staff.audit import ActionRefused, RowId, Step, stored
from bot.staff.handover import cards
from bot.staff.handover.tickets import pass_ticket_on
from bot.staff.tables import ActionRow, HandoverRow, HandoverState, Reason
from bot.store.conversations import channel_lock, is_silenced, place_of, same_exchange
from bot.store.deliveries import cancel_unsent_answers, enqueue, set_status_of
from bot.store.tables import AnswerRow, ConversationRow, ThreadState, VoteRow
from bot.store.visits import progress_of, set_state
from storage.database import Database
from storage.values import now

UNREACHED = "handover_failed"
# In place of a phrase: the customer is not to be told.
QUIET = "quiet"
# An agent may press Resolve first, and say goodbye afterwards.
PARTING_WORDS = timedelta(minutes=10)
HAND_BACK = r"hand(?:ing)? ?back(?: to (?:the )?bot)?"
_ABOUT_THE_LAST = (Reason.ASKED, Reason.UNHELPFUL, Reason.STUCK, Reason.WAITING, Reason.UPSET)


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
    close(handover, step.actor)
    _mark_closed(session, conversation)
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
    _mark_closed(session, conversation)
    if handover:
        if handover.state != HandoverState.RESOLVED:
            close(handover, step.actor)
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
    reason: Reason | None = None,
    quietly: bool = False,
) -> bool:
    """Open a handover, or reopen the last. False when staff have this conversation already."""
    last, told = latest_handover(session, conversation), QUIET if quietly else None
    replaced = None
    if last and last.state != HandoverState.RESOLVED:
        if last.told == QUIET and not quietly:
            last.told, last.remind_at, last.due_at = None, None, now()
            return True
        if last.told != UNREACHED:
            return False
        close(last, "a new request")
        show_status(session, last, conversation)
        replaced = last
    elif last and _is_the_same_case(session, conversation, reason or Reason.ASKED):
        _reopen(last)
        last.told = told
        return True
    handover = HandoverRow(
        conversation_id=conversation.id,
        answer_id=tried.id if tried else None,
        reason=(reason or _reason(session, tried)).value,
        question=question,
        told=told,
    )
    session.add(handover)
    if replaced:
        pass_ticket_on(session, replaced, handover)
    return True


def take_over(session: Session, conversation: ConversationRow, agent: str) -> None:
    """Silence the bot, also for answers that are written but not yet posted."""
    changed = not is_silenced(session, conversation)
    _set_silenced(session, conversation, True)
    closed_at = conversation.state_at if conversation.state == ThreadState.CLOSED else None
    if not closed_at or now() - closed_at > PARTING_WORDS:
        set_state(session, conversation, ThreadState.WITH_AGENT)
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
    set_status_of(session, cards.current_posts(session, handover), *status)


def _set_silenced(session: Session, conversation: ConversationRow, silenced: bool) -> None:
    exchange = update(ConversationRow).where(same_exchange(conversation))
    session.exec(exchange.values(silenced=silenced))


def close(handover: HandoverRow, actor: str) -> None:
    handover.state, handover.agent = HandoverState.RESOLVED.value, actor
    handover.resolved_at, handover.due_at = now(), None


def _mark_closed(session: Session, conversation: ConversationRow) -> None:
    set_state(session, conversation, ThreadState.CLOSED)
    conversation.failures = 1  # if it comes back, the bot has had its turn


def _is_the_same_case(session: Session, conversation: ConversationRow, reason: Reason) -> bool:
    """A thread is one case. A DM holds many, and only some words refer to the last one."""
    if not conversation.direct:
        return True
    return reason in _ABOUT_THE_LAST and progress_of(session, conversation)[0] is ThreadState.CLOSED


def _reopen(handover: HandoverRow) -> None:
    handover.state, handover.agent, handover.resolved_at = HandoverState.OPEN.value, None, None
    handover.reopened_at = handover.due_at = now()
    handover.similar = handover.remind_at = handover.relayed = None
    handover.reminders = 0


def _reason(session: Session, tried: AnswerRow | None) -> Reason:
    if tried is None:
        return Reason.ASKED
    if tried.outcome in (Outcome.DECLINED, Outcome.FAILED):
        return Reason.DECLINED
    down = select(VoteRow.person).where(VoteRow.answer_id == tried.id, ~col(VoteRow.up))
    unhelpful = tried.helped is False or session.exec(down).first()
    return Reason.UNHELPFUL if unhelpful else Reason.ASKED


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
