"""Decides which messages concern the bot, and files each one under its conversation."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.chat import Attachment, Message
from bot.conversation.limits import limit_reached, queue_depth
from bot.settings import BotSettings, Mode
from bot.staff.handover.handovers import unresolved_handover
from bot.staff.pause import is_paused
from bot.store.conversations import (
    channel_lock,
    continued_by,
    conversation_of_thread,
    file_message,
    is_known,
    is_silenced,
    made_safe,
    waiting_messages,
)
from bot.store.json_columns import from_column, to_column
from bot.store.tables import ConversationRow, MessageRow
from storage.database import Database
from storage.values import now

# Someone who never stops typing still gets a reply after this many burst pauses.
LONGEST_BURST = 6
BEHIND_AT = 5


class Inbox:
    def __init__(
        self, database: Database, settings: BotSettings, needs_a_person: Callable[[str], bool]
    ) -> None:
        self._database = database
        self._needs_a_person = needs_a_person
        self._settings = settings
        self._pause = timedelta(seconds=settings.burst_seconds)

    def receive(self, message: Message) -> MessageRow | None:
        """Store the message, unless it is a repeat or is not for the bot."""
        message = made_safe(message)
        if self._is_from_a_passer_by(message) and self._needs_a_person(message.text):
            message = replace(message, to_bot=True)
        with self._database.writing(channel_lock(message.platform, message.channel)) as session:
            if is_known(session, message):
                return None
            conversation = self._conversation_for(session, message)
            if conversation is None:
                _note_a_peer(session, message)
                return None
            # Whatever joins a waiting burst shares its fate.
            waiting = waiting_messages(session, conversation.id)
            limit = None if waiting else limit_reached(session, self._settings, message)
            row = file_message(session, conversation, message)
            first = waiting[0] if waiting else row
            row.turned_away = limit or first.turned_away
            if message.attachments:
                self._queue_files(session, conversation, row)
            if message.direct and (handover := unresolved_handover(session, conversation)):
                handover.due_at = now()  # to relay it
            latest = first.received_at + LONGEST_BURST * self._pause
            conversation.due_at = min(now() + self._pause, latest)
            return row

    def depth(self) -> int:
        with self._database.reading() as session:
            return queue_depth(session)

    def _is_from_a_passer_by(self, message: Message) -> bool:
        if not message.thread or message.to_bot or message.direct or message.to_others:
            return False
        with self._database.reading() as session:
            thread = conversation_of_thread(session, message, message.thread)
            return thread is not None and not has_asked(session, thread, message.author.id)

    def _queue_files(self, session: Session, thread: ConversationRow, row: MessageRow) -> None:
        message = from_column(Message, row.content)
        is_wanted = not (row.turned_away or is_silenced(session, thread) or is_paused(session))
        if is_wanted and self._settings.read_attachments:
            row.has_unread_files = True
        else:
            unread = tuple(
                Attachment(a.name, problem="file_unreadable") for a in message.attachments
            )
            row.content = to_column(replace(message, attachments=unread))

    def _conversation_for(self, session: Session, message: Message) -> ConversationRow | None:
        addressed = message.to_bot or message.direct
        if message.to_others and not addressed and not message.title:
            return None
        if message.thread is not None:
            known = conversation_of_thread(session, message, message.thread)
            if known and (addressed or has_asked(session, known, message.author.id)):
                return known
            return _open(session, message) if addressed else None
        if burst := self._burst_in_progress(session, message):
            return burst
        watched = self._settings.channel(message.platform, message.channel).mode != Mode.MENTIONS
        return _open(session, message) if addressed or watched or message.in_group else None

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


class Intake:
    """Stores messages ahead of all other work, because a platform waits only three seconds."""

    def __init__(self, inbox: Inbox, urgent: Callable[[], AbstractContextManager[None]]) -> None:
        """Syncs give way for as long as `urgent` is entered."""
        self._inbox = inbox
        self._urgent = urgent
        self._hurrying = ExitStack()
        # Threads that fight over the database's lock are slower than a line, and far less fair.
        self._lines: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._in_line = 0
        self.is_behind = False

    async def receive(self, message: Message) -> MessageRow | None:
        self._in_line += 1
        if self._in_line >= BEHIND_AT and not self.is_behind:
            self.is_behind = True
            self._hurrying.enter_context(self._urgent())
        try:
            async with self._lines[message.platform]:
                return await asyncio.to_thread(self._inbox.receive, message)
        finally:
            self._in_line -= 1
            if not self._in_line:
                self.is_behind = False
                self._hurrying.close()


def has_asked(session: Session, conversation: ConversationRow, person: str) -> bool:
    statement = select(MessageRow.id).where(
        MessageRow.conversation_id == conversation.id,
        MessageRow.author == person,
        ~col(MessageRow.from_staff),
    )
    return conversation.asker == person or session.exec(statement).first() is not None


def _note_a_peer(session: Session, message: Message) -> None:
    thread = conversation_of_thread(session, message, message.thread) if message.thread else None
    if thread and not has_asked(session, thread, message.author.id):
        thread.peer_spoke = True


def _open(session: Session, message: Message) -> ConversationRow:
    thread = message.thread or message.id
    # A reply in a thread can overtake the message that started it.
    if existing := conversation_of_thread(session, message, thread):
        return existing
    conversation = ConversationRow(
        platform=message.platform,
        channel=message.channel,
        thread=thread,
        direct=message.direct,
        asker=message.author.id,
        link=None if message.direct else message.link,
        continues=continued_by(session, message),
    )
    session.add(conversation)
    session.flush()
    return conversation
