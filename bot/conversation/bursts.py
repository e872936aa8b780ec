"""The messages that wait together for one reply, with what is known of their conversation."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from sqlmodel import Session, col, select

from bot.answering.picks import pick_in
from bot.answering.small_talk import small_talk_in
from bot.answers import Answer, Citation, Outcome, Turn
from bot.chat import Message, Place
from bot.staff.handover.handovers import UNREACHED, unresolved_handover
from bot.staff.pause import is_paused
from bot.store.answers import citations_of
from bot.store.conversations import is_silenced, same_exchange, waiting_messages, words_of
from bot.store.json_columns import from_column
from bot.store.offers import load_offer
from bot.store.tables import AnswerRow, ConversationRow, MessageRow
from storage.values import now

# An older answer in the same DM was about something else.
SAME_VISIT = timedelta(hours=24)
MAX_TURNS = 8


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
    pick: tuple[Answer, Citation] | None
    """The answer that suggested articles, and the one of them that these messages choose."""

    @property
    def text(self) -> str:
        """What was asked, without the greeting that came before it."""
        return _text_of(self.messages)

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
    rows = first_burst(waiting_messages(session, conversation_id))
    if not rows:
        return None
    replies = select(AnswerRow.id).where(
        AnswerRow.conversation_id == conversation_id, AnswerRow.shown
    )
    handover = unresolved_handover(session, conversation)
    messages = sorted((from_column(Message, r.content) for r in rows), key=lambda m: m.sent_at)
    last_try = _last_try(session, conversation)
    return Burst(
        conversation,
        row_ids=[row.id for row in rows],
        messages=messages,
        history=history_of(session, conversation),
        has_replied=session.exec(replies).first() is not None,
        last_try=last_try,
        paused=is_paused(session),
        silenced=is_silenced(session, conversation),
        awaits_a_person=handover is not None and handover.told != UNREACHED,
        turned_away=rows[0].turned_away,
        pick=_pick_in(session, conversation, messages, last_try),
    )


def first_burst(waiting: Sequence[MessageRow]) -> list[MessageRow]:
    """The press of an article's button gets a reply of its own."""
    written = list(takewhile(lambda row: not row.content.get("pick"), waiting))
    return written or list(waiting[:1])


def _text_of(messages: Sequence[Message]) -> str:
    texts = [words_of(message) for message in messages]
    return "\n".join([text for text in texts if small_talk_in(text) is None] or texts).strip()


def _pick_in(
    session: Session,
    conversation: ConversationRow,
    messages: Sequence[Message],
    last_try: AnswerRow | None,
) -> tuple[Answer, Citation] | None:
    if not last_try and not conversation.direct and conversation.continues:
        # A reply to the bot's message, where there are no threads.
        earlier = session.get(ConversationRow, conversation.continues)
        last_try = _last_try(session, earlier) if earlier else None
    answer_id, number = messages[0].pick or (last_try.id if last_try else "", 0)
    if (offer := load_offer(session, answer_id)) is None:
        return None
    pressed = next((c for c in offer.citations if c.number == number), None)
    chosen = pressed if number else pick_in(_text_of(messages), offer.citations)
    return (offer, chosen) if chosen else None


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


def history_of(session: Session, conversation: ConversationRow) -> tuple[Turn, ...]:
    turns = _turns_in(session, conversation.id)
    earlier_id = conversation.continues
    for _ in range(MAX_TURNS):
        earlier = session.get(ConversationRow, earlier_id) if earlier_id else None
        if earlier is None or len(turns) >= MAX_TURNS:
            break
        turns = _turns_in(session, earlier.id) + turns
        earlier_id = earlier.continues
    return tuple(turns[-MAX_TURNS:])


def _turns_in(session: Session, conversation_id: int) -> list[Turn]:
    dated: list[tuple[datetime, Turn]] = []
    messages = select(MessageRow).where(
        MessageRow.conversation_id == conversation_id, ~col(MessageRow.waiting)
    )
    for row in session.exec(messages.order_by(col(MessageRow.id).desc()).limit(MAX_TURNS)):
        if text := words_of(from_column(Message, row.content)):
            dated.append((row.received_at, Turn("assistant" if row.from_staff else "user", text)))
    answers = select(AnswerRow).where(
        AnswerRow.conversation_id == conversation_id,
        AnswerRow.outcome == Outcome.ANSWERED,
        AnswerRow.shown,
    )
    for answer in session.exec(answers.order_by(col(AnswerRow.created_at).desc()).limit(MAX_TURNS)):
        # The title names the topic, which a quoted list of steps often does not.
        titles = [citation.title for citation in citations_of(session, answer.id)[:1]]
        dated.append((answer.created_at, Turn("assistant", "\n".join([*titles, answer.text]))))
    return [turn for _, turn in sorted(dated, key=lambda pair: pair[0])]
