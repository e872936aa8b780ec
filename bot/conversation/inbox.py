"""Decides which messages concern the bot, and files each one under its conversation."""

from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.chat import Message
from bot.conversation.limits import limit_reached, queue_depth
from bot.settings import BotSettings, Mode
from bot.staff.handover.handovers import unresolved_handover
from bot.store.conversations import channel_lock
from bot.store.json_columns import from_column, to_column
from bot.store.tables import AnswerRow, ClickRow, ConversationRow, DeliveryRow, MessageRow
from retrieval.redaction import mask_secrets
from storage.database import Database
from storage.values import now, storable

# Someone who never stops typing still gets a reply after this many burst pauses.
LONGEST_BURST = 6
DIRECT_MEMORY = timedelta(days=7)


class Inbox:
    def __init__(self, database: Database, settings: BotSettings) -> None:
        self._database = database
        self._settings = settings
        self._pause = timedelta(seconds=settings.burst_seconds)

    def receive(self, message: Message) -> MessageRow | None:
        """Store the message, unless it is a repeat or is not for the bot."""
        message = made_safe(message)
        with self._database.writing(channel_lock(message.platform, message.channel)) as session:
            if is_known(session, message):
                return None
            conversation = self._conversation_for(session, message)
            if conversation is None:
                return None
            # Whatever joins a waiting burst shares its fate.
            waiting = waiting_messages(session, conversation.id)
            limit = None if waiting else limit_reached(session, self._settings, message)
            row = file_message(session, conversation, message)
            first = waiting[0] if waiting else row
            row.turned_away = limit or first.turned_away
            if message.direct and (handover := unresolved_handover(session, conversation)):
                handover.due_at = now()  # to relay it
            latest = first.received_at + LONGEST_BURST * self._pause
            conversation.due_at = min(now() + self._pause, latest)
            return row

    def depth(self) -> int:
        with self._database.reading() as session:
            return queue_depth(session)

    def _conversation_for(self, session: Session, message: Message) -> ConversationRow | None:
        addressed = message.to_bot or message.direct
        if message.to_others and not addressed and not message.title:
            return None
        if message.thread is not None:
            known = _conversation_of_thread(session, message, message.thread)
            if known and (addressed or _has_asked(session, known, message.author.id)):
                return known
            return _open(session, message) if addressed else None
        if burst := self._burst_in_progress(session, message):
            return burst
        watched = self._settings.channel(message.platform, message.channel).mode != Mode.MENTIONS
        return _open(session, message) if addressed or watched else None

    def _burst_in_progress(self, session: Session, message: Message) -> ConversationRow | None:
        """The conversation of what this person wrote in this channel a moment ago."""
        if message.title or message.reply_token:
            return None  # a forum post or a command stands alone
        statement = (
            select(ConversationRow, MessageRow)
            .join(MessageRow)
            .where(
                MessageRow.author == message.author.id,
                MessageRow.platform == message.platform,
                MessageRow.channel == message.channel,
                MessageRow.waiting,
                MessageRow.received_at >= now() - 2 * self._pause,
            )
            .order_by(col(MessageRow.id).desc())
        )
        for conversation, row in session.exec(statement):
            earlier = from_column(Message, row.content)
            # After a time offline, messages that were written far apart arrive together.
            is_close = abs(message.sent_at - earlier.sent_at) <= 2 * self._pause
            if is_close and not (earlier.thread or earlier.title or earlier.reply_token):
                return conversation
        return None


def waiting_messages(session: Session, conversation_id: int) -> list[MessageRow]:
    statement = select(MessageRow).where(
        MessageRow.conversation_id == conversation_id, MessageRow.waiting
    )
    return list(session.exec(statement.order_by(col(MessageRow.id))))


def made_safe(message: Message) -> Message:
    """With secrets masked, which has to happen before it is stored or shown to anyone."""
    text, title = (mask_secrets(storable(words)) for words in (message.text, message.title))
    return replace(message, text=text, title=title)


def file_message(
    session: Session, conversation: ConversationRow, message: Message, from_staff: bool = False
) -> MessageRow:
    row = MessageRow(
        conversation_id=conversation.id,
        platform=message.platform,
        channel=message.channel,
        message_id=message.id,
        author=message.author.id,
        content=to_column(message),
        from_staff=from_staff,
        waiting=not from_staff,
    )
    session.add(row)
    session.flush()
    return row


def is_known(session: Session, message: Message) -> bool:
    """It is stored, or has been deleted."""
    mark = deletion_mark(message.platform, message.channel, message.id)
    is_stored = stored_message(session, message, message.id) is not None
    return is_stored or session.get(ClickRow, (mark.platform, mark.id)) is not None


def deletion_mark(platform: str, channel: str, message_id: str) -> ClickRow:
    return ClickRow(platform=platform, id=f"deleted:{channel}:{message_id}")


def stored_message(session: Session, near: Message, message_id: str) -> MessageRow | None:
    statement = select(MessageRow).where(
        MessageRow.platform == near.platform,
        MessageRow.channel == near.channel,
        MessageRow.message_id == message_id,
    )
    return session.exec(statement).first()


def conversation_around(session: Session, message: Message) -> ConversationRow | None:
    """The conversation that a message in a thread, or a reply to a message, belongs to."""
    parent = message.thread or message.replies_to
    if parent is None:
        return None
    if known := _conversation_of_thread(session, message, parent):
        return known
    asked = stored_message(session, message, parent)
    row_id = asked.conversation_id if asked else _continued_by(session, message)
    return session.get(ConversationRow, row_id) if row_id else None


def _conversation_of_thread(
    session: Session, message: Message, thread: str
) -> ConversationRow | None:
    statement = select(ConversationRow).where(
        ConversationRow.platform == message.platform,
        ConversationRow.channel == message.channel,
        ConversationRow.thread == thread,
    )
    return session.exec(statement).first()


def _has_asked(session: Session, conversation: ConversationRow, person: str) -> bool:
    statement = select(MessageRow.id).where(
        MessageRow.conversation_id == conversation.id,
        MessageRow.author == person,
        ~col(MessageRow.from_staff),
    )
    return conversation.asker == person or session.exec(statement).first() is not None


def _open(session: Session, message: Message) -> ConversationRow:
    thread = message.thread or message.id
    # A reply in a thread can overtake the message that started it.
    if existing := _conversation_of_thread(session, message, thread):
        return existing
    conversation = ConversationRow(
        platform=message.platform,
        channel=message.channel,
        thread=thread,
        direct=message.direct,
        asker=message.author.id,
        link=None if message.direct else message.link,
        continues=_continued_by(session, message),
    )
    session.add(conversation)
    session.flush()
    return conversation


def _continued_by(session: Session, message: Message) -> int | None:
    """The conversation that this one picks up. It is always in the same channel or DM."""
    earlier = select(ConversationRow.id).where(
        ConversationRow.platform == message.platform, ConversationRow.channel == message.channel
    )
    if bot_message := message.replies_to or message.thread:
        replied_to = earlier.join(AnswerRow).join(DeliveryRow)
        if found := session.exec(replied_to.where(DeliveryRow.message_id == bot_message)).first():
            return found
    if message.direct:
        recent = earlier.where(
            ConversationRow.asker == message.author.id,
            ConversationRow.created_at >= now() - DIRECT_MEMORY,
        )
        return session.exec(recent.order_by(col(ConversationRow.id).desc())).first()
    return None
