"""A reply that an agent writes in the console, posted in the customer's thread under their name."""

import re
from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.chat import Message, Post
from bot.markdown import literal
from bot.staff.audit import ActionRefused, RowId, Step, person_of, stored
from bot.staff.handover.handovers import locked_conversation, unresolved_handover
from bot.staff.handover.relay import Words, pass_on
from bot.staff.tables import ActionRow, HandoverRow, HandoverState
from bot.store.conversations import file_message, made_safe
from bot.store.deliveries import set_banner
from bot.store.tables import ConversationRow, DeliveryRow, DeliveryState, MessageRow
from storage.values import now

# The same words from the same agent within this time are one reply, sent twice.
REPEAT = timedelta(minutes=2)
_KEY = "reply:"
_BARE_ID = re.compile(r"(?=.*\d)[A-Z0-9]{7,}")


def can_reply(conversation: ConversationRow, handover: HandoverRow | None) -> bool:
    """Without an unresolved handover, nobody would see what the customer writes back in a DM."""
    return handover is not None or not conversation.direct


def reply_to(step: Step, id: RowId, text: Words, handover: RowId = 0) -> ActionRow:
    """`id` is the conversation's, and `handover` the one that the agent saw waiting, if any."""
    session = step.session
    conversation = locked_conversation(step.database, session, id)
    where = (conversation.platform, conversation.channel)
    message = made_safe(
        Message(*where, "", conversation.thread, person_of(step.actor), text, now())
    )
    if earlier := _just_written(session, conversation, message):
        return earlier
    seen = stored(session, HandoverRow, handover, "Handover") if handover else None
    if seen and seen.state == HandoverState.RESOLVED:
        raise ActionRefused(
            f"{seen.agent} has resolved this meanwhile, so your reply was not sent. "
            "Open the conversation again to see where it stands."
        )
    waiting = unresolved_handover(session, conversation)
    if not can_reply(conversation, waiting):
        raise ActionRefused(
            "Your reply was not sent: a direct message takes one only while its customer waits "
            "for a person."
        )
    done = step.record(f"Queued a reply in conversation {id}.")
    row = file_message(session, conversation, replace(message, id=f"{_KEY}{done.id}"), True)
    name = message.author.name or message.author.id
    signature = "" if _BARE_ID.fullmatch(name) else f"**{literal(name)}** · "
    post = Post(f"{signature}{step.phrases('relayed')} {literal(message.text)}")
    pass_on(session, conversation, waiting.id if waiting else 0, row, post)
    done.details = {"message": row.id}
    return done


def undo(step: Step, done: ActionRow) -> None:
    """A reply that has not left is dropped. One that may have arrived is marked as withdrawn."""
    parts = _parts(step.session, done.details["message"])
    if not parts:
        raise ActionRefused("That reply is no longer stored.")
    if any(part.tries for part in parts):
        set_banner(step.session, parts, step.phrases("withdrawn"))
        return
    for part in parts:
        part.state, part.due_at = DeliveryState.CANCELLED.value, None


def _just_written(
    session: Session, conversation: ConversationRow, message: Message
) -> ActionRow | None:
    here = select(MessageRow).filter_by(conversation_id=conversation.id)
    last = session.exec(here.order_by(col(MessageRow.id).desc())).first()
    if last is None or not last.message_id.startswith(_KEY) or now() - last.received_at > REPEAT:
        return None
    if (last.author, last.content["text"]) != (message.author.id, message.text):
        return None
    if any(part.state == DeliveryState.FAILED for part in _parts(session, last.id)):
        return None
    done = session.get(ActionRow, int(last.message_id.removeprefix(_KEY)))
    return done if done and not done.undone_at else None


def _parts(session: Session, message_row: int) -> list[DeliveryRow]:
    copies = select(DeliveryRow).filter_by(repeats=message_row).order_by(col(DeliveryRow.id))
    return list(session.exec(copies.with_for_update()))
