"""The messages that wait together for one reply, with what is known of their conversation."""

from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.answering.small_talk import small_talk_in
from bot.answers import Outcome, Turn
from bot.chat import Message, Place
from bot.conversation.history import history_of
from bot.staff.handover.handovers import UNREACHED, unresolved_handover
from bot.staff.pause import is_paused
from bot.store.conversations import is_silenced, same_exchange, waiting_messages, words_of
from bot.store.json_columns import from_column
from bot.store.tables import AnswerRow, ConversationRow
from storage.values import now

# An older answer in the same DM was about something else.
SAME_VISIT = timedelta(hours=24)


@dataclass(frozen=True)
class Burst:
    conversation: ConversationRow
    row_ids: list[int]
    messages: list[Message]
    history: tuple[Turn, ...]
    has_replied: bool
    last_try: AnswerRow | None
    paused: bool
    silenced: bool
    awaits_a_person: bool
    turned_away: str | None

    @property
    def text(self) -> str:
        """What was asked, without the greeting that came before it."""
        texts = [words_of(message) for message in self.messages]
        return "\n".join([text for text in texts if small_talk_in(text) is None] or texts).strip()

    @property
    def place(self) -> Place:
        return Place(
            self.conversation.channel,
            self.conversation.thread,
            title=self.text,
            direct=self.conversation.direct,
            reply_token=self.messages[-1].reply_token,
        )


def waiting_burst(session: Session, conversation_id: int) -> Burst | None:
    conversation = session.get(ConversationRow, conversation_id)
    # Another replica may have answered it between the listing and the lease.
    if conversation is None or not conversation.due_at or conversation.due_at > now():
        return None
    rows = waiting_messages(session, conversation_id)
    if not rows:
        return None
    replies = select(AnswerRow.id).where(
        AnswerRow.conversation_id == conversation_id, AnswerRow.shown
    )
    handover = unresolved_handover(session, conversation)
    return Burst(
        conversation,
        row_ids=[row.id for row in rows],
        messages=sorted((from_column(Message, r.content) for r in rows), key=lambda m: m.sent_at),
        history=history_of(session, conversation),
        has_replied=session.exec(replies).first() is not None,
        last_try=_last_try(session, conversation),
        paused=is_paused(session),
        silenced=is_silenced(session, conversation),
        awaits_a_person=handover is not None and handover.told != UNREACHED,
        turned_away=rows[0].turned_away,
    )


def _last_try(session: Session, conversation: ConversationRow) -> AnswerRow | None:
    statement = (
        select(AnswerRow)
        .join(ConversationRow)
        .where(same_exchange(conversation), AnswerRow.outcome != Outcome.CHAT)
        .order_by(col(AnswerRow.created_at).desc())
    )
    if conversation.direct:
        statement = statement.where(AnswerRow.created_at >= now() - SAME_VISIT)
    return session.exec(statement.limit(1)).first()
