"""Questions about a conversation that both the bot's side and the agents' side ask."""

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from bot.chat import Message, Place
from bot.store.json_columns import from_column
from bot.store.tables import ConversationRow, MessageRow


def channel_lock(platform: str, channel: str) -> str:
    """Held to file, answer or silence messages, so that none of these misses another."""
    return f"inbox:{platform}:{channel}"


def words_of(message: Message) -> str:
    return f"{message.title}\n{message.text}".strip()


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
        MessageRow.conversation_id == conversation_id, MessageRow.from_staff == from_staff
    )
    rows = session.exec(statement.order_by(col(MessageRow.id)))
    return [from_column(Message, row.content) for row in rows]


def place_of(session: Session, conversation: ConversationRow) -> Place:
    asked = messages_in(session, conversation.id, from_staff=False)
    return Place(
        conversation.channel,
        conversation.thread,
        title=words_of(asked[-1]) if asked else "",
        direct=conversation.direct,
        reply_token=asked[-1].reply_token if asked else "",
    )
