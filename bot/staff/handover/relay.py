"""What an agent's message does. In a thread it silences the bot. Under a card it stays among
staff, unless they say to send it."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import StringConstraints
from sqlmodel import Session, col, select

from bot.chat import Button, Message, Place, Post
from bot.markdown import literal
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, RowId, Step, actor_of, person_of, stored
from bot.staff.handover.cards import note_under_card
from bot.staff.handover.handovers import latest_handover, locked, take_over
from bot.staff.tables import ActionRow, HandoverRow, HandoverState
from bot.store.conversations import (
    channel_lock,
    conversation_around,
    file_message,
    is_known,
    made_safe,
    place_of,
    stored_message,
)
from bot.store.deliveries import by_post, enqueue, redraw, set_banner
from bot.store.json_columns import from_column
from bot.store.tables import ConversationRow, DeliveryRow, MessageRow
from storage.database import Database
from storage.values import now

SEND = re.compile(r"\A\s*send\s*:\s*", re.IGNORECASE)
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40_000)]
_RELAY_TAG = "relay:"
_NO_FILES = "I can only send text on, not files."


@dataclass(frozen=True)
class Target:
    conversation: ConversationRow
    handover_id: int | None = None
    """Set when the message is under a card."""


class AgentReplies:
    def __init__(self, database: Database, settings: BotSettings, phrases: Phrases) -> None:
        self._database = database
        self._settings = settings
        self._phrases = phrases

    def target_of(self, message: Message) -> Target | None:
        """The customer's conversation that this message steps into, if an agent wrote it."""
        is_to_send = bool(SEND.match(message.text))
        with self._database.reading() as session:
            if message.channel == self._settings.staff_channel(message.platform):
                handover = handover_above(session, message)
                if handover is None or (not is_to_send and (message.to_others or message.to_bot)):
                    return None
                conversation = session.get_one(ConversationRow, handover.conversation_id)
                return Target(conversation, handover.id)
            thread = None if message.to_bot else conversation_around(session, message)
            if thread is None:
                return None
            # An agent who starts a thread with a question of their own is its asker.
            opener = stored_message(session, message, thread.thread)
            return None if opener and opener.author == message.author.id else Target(thread)

    def step_in(self, message: Message, target: Target) -> None:
        message, known = made_safe(message), target.conversation
        with self._database.writing(channel_lock(known.platform, known.channel)) as session:
            if is_known(session, message):
                return
            conversation = session.get_one(ConversationRow, known.id)
            if target.handover_id is None:
                file_message(session, conversation, message, from_staff=True)
                take_over(session, conversation, actor_of(message.author))
            elif note := self._under_card(session, conversation, target.handover_id, message):
                card = message.thread or message.replies_to
                place = Place(message.channel, card, title=f"Handover {target.handover_id}")
                enqueue(session, message.platform, place, note)

    def _under_card(
        self, session: Session, conversation: ConversationRow, handover_id: int, message: Message
    ) -> Post | None:
        """What the agent is told of it."""
        told_to_send = SEND.match(message.text)
        text = message.text[told_to_send.end() :] if told_to_send else message.text
        row = file_message(session, conversation, replace(message, text=text), from_staff=True)
        row.aside = True
        if session.get_one(HandoverRow, handover_id).state == HandoverState.RESOLVED:
            return Post("This is resolved, so I did not send that on.")
        if not text:
            return Post(_NO_FILES if message.has_attachments else "There was nothing to send.")
        if not told_to_send:
            note = "**Not sent** to the customer. To send a reply, start it with `send:`."
            return Post(note, buttons=(Button(f"send-on:{row.id}", "Send it to the customer"),))
        _send(session, self._phrases, conversation, handover_id, row)
        return Post(f"Sent to the customer. {_NO_FILES * message.has_attachments}".strip())


def reply(step: Step, id: RowId, text: Words) -> ActionRow:
    """Send these words to the customer of handover `id`."""
    handover, conversation = _unresolved(step, id)
    done = step.record(f"Sent a reply to the customer of handover {id}.")
    where = (conversation.platform, conversation.channel, f"reply:{done.id}", conversation.thread)
    message = made_safe(Message(*where, person_of(step.actor), text, now()))
    row = file_message(step.session, conversation, message, from_staff=True)
    _send(step.session, step.phrases, conversation, handover.id, row)
    done.details = {"message": row.id}
    return done


def send_on(step: Step, id: RowId) -> ActionRow:
    """Send the message `id`, which an agent wrote under a card."""
    session = step.session
    row = stored(session, MessageRow, id, "Message")
    last = latest_handover(session, session.get_one(ConversationRow, row.conversation_id))
    handover, conversation = _unresolved(step, last.id if last else 0)
    if not row.aside or not row.content["text"]:
        raise ActionRefused("That has been sent already, or its words are no longer stored.")
    _send(session, step.phrases, conversation, handover.id, row)
    return step.record(f"Sent a reply to the customer of handover {handover.id}.", message=id)


def undo(step: Step, done: ActionRow) -> None:
    sent = select(DeliveryRow).filter_by(repeats=done.details["message"])
    parts = step.session.exec(sent.order_by(col(DeliveryRow.id))).all()
    if not parts:
        raise ActionRefused("That reply is no longer stored, so it cannot be marked as withdrawn.")
    set_banner(step.session, list(parts), step.phrases("withdrawn"))


def redraw_sent(session: Session, phrases: Phrases, row: MessageRow) -> None:
    """The customer's copy follows the agent's edit."""
    copies = select(DeliveryRow).filter_by(repeats=row.id).order_by(col(DeliveryRow.id))
    for parts in by_post(session.exec(copies).all()):
        redraw(session, parts, _relayed(phrases, from_column(Message, row.content)))


def tag_above(session: Session, message: Message) -> str:
    """Of the bot's post that this message is under."""
    statement = select(DeliveryRow.tag).where(
        DeliveryRow.platform == message.platform,
        DeliveryRow.message_id == (message.thread or message.replies_to or ""),
    )
    return session.exec(statement).first() or ""


def handover_above(session: Session, message: Message) -> HandoverRow | None:
    kind, _, row_id = tag_above(session, message).partition(":")
    return session.get(HandoverRow, int(row_id)) if kind == "handover" else None


def report_unrelayed(session: Session, failed: DeliveryRow, is_held: bool = False) -> None:
    """An agent must not believe that the customer has read what never arrived."""
    if failed.tag and failed.tag.startswith(_RELAY_TAG):
        note = (
            "**A reply has not reached the customer yet.** I cannot post there, and send it once "
            "I can."
            if is_held
            else "**A reply did not reach the customer.** They may have blocked direct messages, "
            "or their thread may be locked or gone."
        )
        note_under_card(session, int(failed.tag.removeprefix(_RELAY_TAG)), note)


def _unresolved(step: Step, handover_id: int) -> tuple[HandoverRow, ConversationRow]:
    handover, conversation = locked(step.database, step.session, handover_id)
    if handover.state == HandoverState.RESOLVED:
        raise ActionRefused(f"Handover {handover_id} is resolved, so I did not send that on.")
    return handover, conversation


def _send(
    session: Session,
    phrases: Phrases,
    conversation: ConversationRow,
    handover_id: int,
    row: MessageRow,
) -> None:
    message, row.aside = from_column(Message, row.content), False
    pass_on(session, conversation, handover_id, row, _relayed(phrases, message))


def pass_on(
    session: Session, conversation: ConversationRow, handover_id: int, row: MessageRow, post: Post
) -> None:
    """Queue an agent's message for the customer, as `post`."""
    take_over(session, conversation, actor_of(from_column(Message, row.content).author))
    place = place_of(session, conversation)
    if conversation.direct:  # in an old thread there, it would be easy to miss
        place = replace(place, thread=None, reply_token="")
    tag = f"{_RELAY_TAG}{handover_id}"
    enqueue(session, conversation.platform, place, post, tag=tag, repeats=row.id)


def _relayed(phrases: Phrases, message: Message) -> Post:
    return Post(f"{phrases('relayed')} {literal(message.text)}")
