"""An edited message is stored as it now stands, and a fresh reply to it is brought up to date."""

from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.chat import Message
from bot.conversation.intents.kinds import Intent
from bot.conversation.states import state_of
from bot.phrases import Phrases
from bot.staff.drafts import supersede
from bot.staff.handover.relay import SEND, redraw_sent
from bot.store.conversations import channel_lock, made_safe, same_exchange, stored_message
from bot.store.json_columns import from_column, to_column
from bot.store.tables import ConversationRow, MessageRow, ThreadState
from storage.database import Database
from storage.values import now

# Later than this, the customer has read the reply, and would not look at it again.
FRESH = timedelta(minutes=3)
_WITH_THE_BOT = (ThreadState.NEW, ThreadState.ANSWERED, ThreadState.UNSURE, ThreadState.OFFERED)
# The reply to one of these was about an earlier message.
_REACTIONS = (Intent.FAILED, Intent.NO, Intent.PICK)


def store_edit(database: Database, phrases: Phrases, edited: Message) -> bool:
    """False if the message is not stored."""
    edited = made_safe(edited)
    with database.writing(channel_lock(edited.platform, edited.channel)) as session:
        row = stored_message(session, edited, edited.id)
        if row is None:
            return False
        before = from_column(Message, row.content)
        has_lost_its_words = not before.text and not before.has_attachments and not before.to_bot
        if edited.text == before.text or not row.author or has_lost_its_words:
            return True
        text = SEND.sub("", edited.text, count=1) if row.from_staff else edited.text
        row.content = to_column(replace(before, text=text, to_bot=before.to_bot or edited.to_bot))
        if row.from_staff:
            redraw_sent(session, phrases, row)
        elif not row.waiting and is_fresh(before):
            _ask_again(session, row)
    return True


def is_fresh(message: Message) -> bool:
    return now() - message.sent_at <= FRESH


def _ask_again(session: Session, edited: MessageRow) -> None:
    """Its rows keep their answer's id, which marks that answer as the one to replace."""
    conversation = session.get_one(ConversationRow, edited.conversation_id)
    since = select(MessageRow).join(ConversationRow).where(same_exchange(conversation))
    burst = [edited]
    if edited.answer_id:
        burst = list(session.exec(since.where(MessageRow.answer_id == edited.answer_id)))
    later = since.where(col(MessageRow.id) > max(row.id for row in burst))
    if session.exec(later).first() or state_of(session, conversation) not in _WITH_THE_BOT:
        return
    if any(row.intent in _REACTIONS for row in burst):
        return
    for row in burst:
        row.waiting, row.intent = True, None
    if edited.answer_id:
        supersede(session, edited.answer_id)
    conversation.due_at = now()
