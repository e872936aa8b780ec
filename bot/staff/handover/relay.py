"""What an agent's message does: it silences the bot in a thread, and is carried into a DM."""

from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from bot.chat import Message, Place, Post
from bot.markdown import literal
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.audit import actor_of
from bot.staff.handover.cards import card_tag
from bot.staff.handover.handovers import take_over
from bot.staff.tables import HandoverRow, HandoverState
from bot.store.conversations import (
    channel_lock,
    conversation_around,
    file_message,
    is_known,
    made_safe,
    place_of,
    stored_message,
)
from bot.store.deliveries import enqueue, parts_tagged
from bot.store.tables import ConversationRow, DeliveryRow
from storage.database import Database

_RELAY_TAG = "relay:"


@dataclass(frozen=True)
class Target:
    conversation: ConversationRow
    handover_id: int | None = None
    """Set when the message is under the card of a DM."""


class AgentReplies:
    def __init__(self, database: Database, settings: BotSettings, phrases: Phrases) -> None:
        self._database = database
        self._settings = settings
        self._phrases = phrases

    def target_of(self, message: Message) -> Target | None:
        """The customer's conversation that this message steps into, if an agent wrote it."""
        with self._database.reading() as session:
            if message.channel == self._settings.staff_channel(message.platform):
                handover = None if message.to_others else handover_above(session, message)
                if handover is None:
                    return None
                conversation = session.get_one(ConversationRow, handover.conversation_id)
                return Target(conversation, handover.id) if conversation.direct else None
            thread = conversation_around(session, message)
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
            else:
                self._relay(session, conversation, target.handover_id, message)

    def _relay(
        self, session: Session, conversation: ConversationRow, handover_id: int, message: Message
    ) -> None:
        if session.get_one(HandoverRow, handover_id).state == HandoverState.RESOLVED:
            # Filed without its text: it was not said to the customer, but must count as seen.
            file_message(session, conversation, replace(message, text=""), from_staff=True)
            note_under_card(session, handover_id, "This is resolved, so I did not send that on.")
            return
        row = file_message(session, conversation, message, from_staff=True)
        take_over(session, conversation, actor_of(message.author))
        if message.text:
            # At the top of the DM: in an old thread there, it would be easy to miss.
            place = replace(place_of(session, conversation), thread=None, reply_token="")
            post = Post(f"{self._phrases('relayed')} {literal(message.text)}")
            tag = f"{_RELAY_TAG}{handover_id}"
            enqueue(session, conversation.platform, place, post, tag=tag, repeats=row.id)
        if message.has_attachments:
            note_under_card(session, handover_id, "I can only send text on, not files.")


def handover_above(session: Session, message: Message) -> HandoverRow | None:
    """The handover whose card this message is under."""
    statement = select(DeliveryRow.tag).where(
        DeliveryRow.platform == message.platform,
        DeliveryRow.message_id == (message.thread or message.replies_to or ""),
        col(DeliveryRow.tag).startswith("handover:"),
    )
    tag = session.exec(statement).first()
    return session.get(HandoverRow, int(tag.partition(":")[2])) if tag else None


def note_under_card(
    session: Session, handover_id: int, markdown: str, repeats: int | None = None
) -> None:
    posted = (part for part in parts_tagged(session, card_tag(handover_id)) if part.message_id)
    if card := next(posted, None):
        place = Place(card.place["channel"], card.message_id, title=f"Handover {handover_id}")
        enqueue(session, card.platform, place, Post(markdown), repeats=repeats)


def report_unrelayed(database: Database, failed: DeliveryRow) -> None:
    """An agent must not believe that the customer has read what never arrived."""
    if failed.tag and failed.tag.startswith(_RELAY_TAG):
        with database.writing() as session:
            note = "**A reply did not reach the customer.** They may have blocked direct messages."
            note_under_card(session, int(failed.tag.removeprefix(_RELAY_TAG)), note)
