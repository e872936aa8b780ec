"""Filing and finding messages and their conversations."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from bot.chat import Message, Place
from bot.store.json_columns import from_column, to_column
from bot.store.tables import AnswerRow, ClickRow, ConversationRow, DeliveryRow, MessageRow
from retrieval.redaction import mask_secrets
from storage.values import now, storable

DIRECT_MEMORY = timedelta(days=7)


def channel_lock(platform: str, channel: str) -> str:
    """Held to file, answer or silence messages, so that none of these misses another."""
    return f"inbox:{platform}:{channel}"


def words_of(message: Message) -> str:
    excerpts = (attachment.excerpt for attachment in message.attachments)
    return "\n".join(filter(None, [message.title, message.quoted, message.text, *excerpts])).strip()


def words_in(row: MessageRow) -> str:
    return words_of(from_column(Message, row.content))


def same_exchange(conversation: ConversationRow) -> ColumnElement[bool]:
    """A thread stands alone, but to a person their whole DM is one exchange."""
    if not conversation.direct:
        return col(ConversationRow.id) == conversation.id
    return (col(ConversationRow.platform) == conversation.platform) & (
        col(ConversationRow.channel) == conversation.channel
    )


def is_silenced(session: Session, conversation: ConversationRow) -> bool:
    silenced = select(ConversationRow.id).where(
        same_exchange(conversation), ConversationRow.silenced
    )
    return session.exec(silenced).first() is not None


def messages_in(session: Session, conversation_id: int, from_staff: bool) -> list[Message]:
    statement = select(MessageRow).where(
        MessageRow.conversation_id == conversation_id,
        MessageRow.from_staff == from_staff,
        ~col(MessageRow.aside),
    )
    rows = session.exec(statement.order_by(col(MessageRow.id)))
    return [from_column(Message, row.content) for row in rows]


def latest_words(session: Session, conversation: ConversationRow, most: int = 1) -> list[str]:
    """The customer's, in order. An "any update?" counts only while it is the very last."""
    intent = func.coalesce(MessageRow.intent, "")
    statement = (
        select(MessageRow)
        .join(ConversationRow)
        .where(same_exchange(conversation), ~col(MessageRow.from_staff))
        .where(intent.not_in(["nod", "thanks", "yes"]))
        .order_by(col(MessageRow.id).desc())
    )
    if (last := session.exec(statement.limit(1)).first()) is None:
        return []
    details = statement.where(
        MessageRow.id != last.id,
        MessageRow.received_at > last.received_at - timedelta(days=1),
        intent.not_in(["waiting", "greeting", "vague", "no", "person"]),
    )
    rows = [last, *session.exec(details.limit(most - 1))]
    return [words_in(row) for row in reversed(rows)]


def place_of(session: Session, conversation: ConversationRow) -> Place:
    asked = messages_in(session, conversation.id, from_staff=False)
    return Place(
        conversation.channel,
        conversation.thread,
        title=words_of(asked[-1]) if asked else "",
        direct=conversation.direct,
        reply_token=asked[-1].reply_token if asked else "",
    )


def waiting_messages(session: Session, conversation_id: int) -> list[MessageRow]:
    statement = select(MessageRow).where(
        MessageRow.conversation_id == conversation_id, MessageRow.waiting
    )
    return list(session.exec(statement.order_by(col(MessageRow.id))))


def made_safe(message: Message) -> Message:
    """With secrets masked, which has to happen before it is stored or shown to anyone."""

    def safe(words: str) -> str:
        return mask_secrets(storable(words))

    return replace(
        message,
        text=safe(message.text),
        title=safe(message.title),
        quoted=safe(message.quoted),
        attachments=tuple(replace(each, name=safe(each.name)) for each in message.attachments),
    )


def file_message(
    session: Session, conversation: ConversationRow, message: Message, from_staff: bool = False
) -> MessageRow:
    if from_staff:  # their files are never read
        message = replace(message, attachments=())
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
    if known := conversation_of_thread(session, message, parent):
        return known
    asked = stored_message(session, message, parent)
    row_id = asked.conversation_id if asked else continued_by(session, message)
    return session.get(ConversationRow, row_id) if row_id else None


def conversation_of_thread(
    session: Session, message: Message, thread: str
) -> ConversationRow | None:
    statement = select(ConversationRow).where(
        ConversationRow.platform == message.platform,
        ConversationRow.channel == message.channel,
        ConversationRow.thread == thread,
    )
    return session.exec(statement).first()


def continued_by(session: Session, message: Message) -> int | None:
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
