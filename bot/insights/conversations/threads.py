"""All that was said in one conversation, and whether what was posted has arrived."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from sqlmodel import Session, col, select

from bot.answers import offer_id
from bot.chat import Message
from bot.insights.figures import is_counted
from bot.insights.origins import is_a_staff_try
from bot.insights.results import Result, result_of_answer
from bot.staff.handover.handovers import unresolved_handover
from bot.staff.handover.signed_replies import can_reply
from bot.staff.tables import HandoverRow, HelpdeskTicketRow
from bot.store.conversation_keys import answers_in, is_in_chat, key_of
from bot.store.conversations import is_silenced, same_exchange, words_of
from bot.store.deliveries import by_post
from bot.store.json_columns import from_column
from bot.store.tables import (
    HELD,
    AnswerRow,
    CitationRow,
    ConversationRow,
    DeliveryKind,
    DeliveryRow,
    DeliveryState,
    MessageRow,
)
from retrieval.tables import SuspensionRow
from storage.database import Database

_KEY = re.compile(r"[0-9]{1,9}|[0-9a-f]{12,40}")
_POSTS = (DeliveryKind.POST, DeliveryKind.PART)


class Arrival(StrEnum):
    SENT = "sent"
    QUEUED = "queued"
    HELD = "held"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Posted:
    arrival: Arrival
    in_part: bool = False
    error: str | None = None
    banner: str = ""
    """What the customer now reads above it."""


@dataclass(frozen=True)
class Entry:
    by: Literal["customer", "agent", "bot", "handover"]
    at: datetime
    text: str
    conversation_id: int | None = None
    name: str = ""
    files: tuple[str, ...] = ()
    aside: bool = False
    answer: AnswerRow | None = None
    result: Result | None = None
    cites_outdated: bool = False
    is_a_staff_try: bool = False
    posted: Posted | None = None
    """None for what was written in the chat itself, or never meant to be posted."""


@dataclass(frozen=True)
class Thread:
    key: str
    entries: list[Entry]
    conversation: ConversationRow | None = None
    handover: HandoverRow | None = None
    """An unresolved one."""
    silenced: bool = False
    tickets: Sequence[HelpdeskTicketRow] = ()
    """Those that its handovers have opened, or have yet to."""

    @property
    def is_a_staff_try(self) -> bool:
        return any(entry.is_a_staff_try for entry in self.entries)

    @property
    def takes_replies(self) -> bool:
        return bool(self.conversation and can_reply(self.conversation, self.handover))


def thread_of(database: Database, key: str) -> Thread | None:
    """`key` may be the id of any answer in it. A DM is shown whole, as its customer sees it."""
    if not _KEY.fullmatch(key):
        return None
    with database.reading() as session:
        if not is_in_chat(key):
            if (answer := session.get(AnswerRow, key)) is None:
                return None
            key = key_of(answer)
        if not is_in_chat(key):
            return Thread(key, _in_order(_answers(session, [key], {}, {})))
        if (conversation := session.get(ConversationRow, int(key))) is None:
            return None
        return Thread(
            str(conversation.id),
            _in_order(_in_chat(session, conversation)),
            conversation,
            unresolved_handover(session, conversation),
            is_silenced(session, conversation),
            _tickets(session, conversation),
        )


def _tickets(session: Session, conversation: ConversationRow) -> Sequence[HelpdeskTicketRow]:
    tickets = select(HelpdeskTicketRow).join(HandoverRow).join(ConversationRow)
    theirs = tickets.where(same_exchange(conversation))
    return session.exec(theirs.order_by(col(HandoverRow.id))).all()


def _in_order(entries: Iterator[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.at)


def _in_chat(session: Session, conversation: ConversationRow) -> Iterator[Entry]:
    threads = session.exec(select(ConversationRow).where(same_exchange(conversation))).all()
    ids, place = [each.id for each in threads], f"{conversation.platform}:{conversation.channel}:"
    queues = [place + each.thread for each in threads] + [place] * conversation.direct
    messages = session.exec(
        select(MessageRow).where(col(MessageRow.conversation_id).in_(ids))
    ).all()
    relayed = {row.id for row in messages if row.from_staff}
    answer_ids = select(AnswerRow.id).where(col(AnswerRow.conversation_id).in_(ids))
    theirs = select(DeliveryRow).where(
        col(DeliveryRow.queue).in_(queues) | col(DeliveryRow.answer_id).in_(answer_ids)
    )
    rows = session.exec(theirs.order_by(col(DeliveryRow.id))).all()
    banners = {
        row.edits: row.part["text"]
        for row in rows
        if row.kind == DeliveryKind.BANNER and row.state == DeliveryState.SENT
    }
    posts: dict[object, Posted] = {}
    for parts in by_post([row for row in rows if row.kind in _POSTS]):
        first, posted = parts[0], _posted(parts, banners.get(parts[0].id, ""))
        if first.answer_id or first.repeats in relayed:
            posts[first.answer_id or first.repeats] = posted
        else:
            text = "\n\n".join(part.part["text"] for part in parts)
            yield Entry("bot", first.created_at, text, posted=posted)
    names: dict[str, str] = defaultdict(str)
    handovers = select(HandoverRow).where(col(HandoverRow.conversation_id).in_(ids))
    for each in session.exec(handovers).all():
        names[conversation.asker] = each.customer_name
        yield Entry("handover", each.created_at, "Handed over to the team", each.conversation_id)
        if each.reopened_at:
            yield Entry("handover", each.reopened_at, "Reopened", each.conversation_id)
        if each.resolved_at:
            resolved = f"Resolved by {each.agent}"
            yield Entry("handover", each.resolved_at, resolved, each.conversation_id)
    for row in messages:
        yield _message(row, names[row.author], posts.get(row.id))
    asked = {row.answer_id: row.received_at for row in sorted(messages, key=lambda row: row.id)}
    yield from _answers(session, [str(each) for each in ids], asked, posts)


def _message(row: MessageRow, known_as: str, posted: Posted | None) -> Entry:
    message = from_column(Message, row.content)
    return Entry(
        "agent" if row.from_staff else "customer",
        row.received_at,
        words_of(message),
        row.conversation_id,
        name=message.author.name or known_as or row.author,
        files=tuple(each.name for each in message.attachments),
        aside=row.aside,
        posted=posted,
    )


def _answers(
    session: Session,
    keys: list[str],
    asked: dict[str | None, datetime],
    posts: dict[object, Posted],
) -> Iterator[Entry]:
    """With their questions, unless they are among those `asked` in a stored message."""
    answers = select(AnswerRow, is_counted(), is_a_staff_try(), result_of_answer())
    outdated = select(CitationRow.answer_id).join(AnswerRow).where(answers_in(keys))
    is_suspended = col(CitationRow.version).in_(select(SuspensionRow.version))
    citing = set(session.exec(outdated.where(is_suspended)))
    for row, counted, tried, name in session.exec(answers.where(answers_in(keys))).all():
        # Replicas' clocks differ, and an answer must not stand before its question.
        at, where = max(row.created_at, asked.get(row.id, row.created_at)), row.conversation_id
        if row.id not in asked and row.id == offer_id(row.id):
            yield Entry("customer", at, row.question, where)
        result = Result(name) if counted else None
        yield Entry(
            "bot",
            at,
            row.text,
            where,
            answer=row,
            result=result,
            cites_outdated=row.id in citing,
            is_a_staff_try=bool(tried),
            posted=posts.get(row.id),
        )


def _posted(parts: Sequence[DeliveryRow], banner: str) -> Posted:
    """It is sent once the platform has confirmed every part."""
    unsent = [part for part in parts if part.state != DeliveryState.SENT]
    if not unsent:
        return Posted(Arrival.SENT, banner=banner)
    first = unsent[0]
    if first.state in (DeliveryState.FAILED, DeliveryState.CANCELLED):
        arrival = Arrival(first.state)
    else:
        arrival = Arrival.HELD if first.state in HELD else Arrival.QUEUED
    return Posted(arrival, len(unsent) < len(parts), first.error, banner)
