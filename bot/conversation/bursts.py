"""The messages that wait together for one reply, with what is known of their conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from sqlmodel import Session

from bot.answering.picks import pick_in
from bot.answering.small_talk import small_talk_in
from bot.answers import Answer, Citation, Turn
from bot.chat import Message, Place
from bot.conversation.history import history_of
from bot.conversation.states import state_of
from bot.staff.pause import is_paused
from bot.store.answers import load_answer
from bot.store.conversations import is_silenced, waiting_messages, words_of
from bot.store.json_columns import from_column
from bot.store.offers import load_offer
from bot.store.tables import ConversationRow, MessageRow, ThreadState
from bot.store.visits import STATE_AFTER, last_said_in, progress_of, tries_in
from storage.values import now


@dataclass(frozen=True)
class Burst:
    conversation: ConversationRow
    contents: list[tuple[int, dict[str, Any]]]
    """Each row's id and content."""
    standing: tuple[ThreadState, bool]
    """The thread's state, and whether the bot is paused. A response holds only while these do."""
    messages: list[Message]
    history: tuple[Turn, ...]
    tries: list[Answer]
    """Latest first."""
    failures: int
    last_said: str
    """The bot's last reply here, of any kind."""
    silenced: bool
    turned_away: str | None
    offer: Answer | None
    """The answer whose suggested articles can be picked."""
    revises: str | None
    """The id of the answer that these messages got before one was edited."""

    @property
    def row_ids(self) -> list[int]:
        return [row_id for row_id, _ in self.contents]

    @property
    def state(self) -> ThreadState:
        if not self.revises:
            return self.standing[0]
        return STATE_AFTER[self.tries[0].outcome] if self.tries else ThreadState.NEW

    @property
    def paused(self) -> bool:
        return self.standing[1]

    @property
    def engaged(self) -> bool:
        """The bot is part of this thread already."""
        return bool(self.last_said) or self.state is not ThreadState.NEW

    @property
    def addressed(self) -> bool:
        return any(message.to_bot or message.direct for message in self.messages)

    @property
    def calls_the_bot(self) -> bool:
        return any(m.to_bot and not (m.direct or m.by_reply) for m in self.messages)

    @property
    def text(self) -> str:
        """All that was asked, without the greeting that came before it."""
        return _joined([words_of(message) for message in self.messages])

    @property
    def typed(self) -> str:
        """Without what was forwarded, or read from a file."""
        own = [
            replace(m, quoted="", attachments=tuple(a for a in m.attachments if a.is_message))
            for m in self.messages
        ]
        return _joined([words_of(message) for message in own])

    @property
    def quoted(self) -> str:
        return _joined([message.quoted for message in self.messages])

    @property
    def shows_an_error(self) -> bool:
        return any(a.excerpt and not a.is_message for m in self.messages for a in m.attachments)

    @property
    def has_choices(self) -> bool:
        return self.offer is not None and len(self.offer.citations) > 1

    @property
    def pick(self) -> tuple[Answer, Citation] | None:
        """The offer, and the one of its articles that these messages choose."""
        if self.offer is None:
            return None
        _, number = self.messages[0].pick or ("", 0)
        pressed = next((c for c in self.offer.citations if c.number == number), None)
        chosen = pressed if number else pick_in(self.text, self.offer.citations)
        return (self.offer, chosen) if chosen else None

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
    if not rows or any(row.has_unread_files for row in rows):
        return None
    return burst_of(session, conversation, rows)


def burst_of(session: Session, conversation: ConversationRow, rows: Sequence[MessageRow]) -> Burst:
    messages = sorted((from_column(Message, r.content) for r in rows), key=lambda m: m.sent_at)
    revises = None if messages[0].pick else rows[0].answer_id
    ids = [row.id for row in tries_in(session, conversation) if row.id != revises]
    offered_in, _ = messages[0].pick or (ids[0] if ids else "", 0)
    return Burst(
        conversation,
        contents=[(row.id, row.content) for row in rows],
        standing=(state_of(session, conversation), is_paused(session)),
        messages=messages,
        history=history_of(session, conversation, without=revises),
        tries=[load_answer(session, answer_id).answer for answer_id in ids],
        failures=progress_of(session, conversation)[1],
        last_said=last_said_in(session, conversation),
        silenced=is_silenced(session, conversation),
        turned_away=rows[0].turned_away,
        offer=load_offer(session, offered_in),
        revises=revises,
    )


def first_burst(waiting: Sequence[MessageRow]) -> list[MessageRow]:
    """The press of an article's button gets a reply of its own."""
    written = list(takewhile(lambda row: not row.content.get("pick"), waiting))
    return written or list(waiting[:1])


def _joined(texts: Sequence[str]) -> str:
    return "\n".join([text for text in texts if small_talk_in(text) is None] or texts).strip()
