"""A line for each conversation of a page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

from sqlmodel import Session, col, select

from bot.answers import offer_id
from bot.insights.figures import is_counted
from bot.insights.origins import is_a_staff_try
from bot.insights.results import Result, result_of_answer, went_straight_to_a_person
from bot.staff.tables import HandoverRow, HandoverState
from bot.store.conversation_keys import answers_in, is_in_chat, key_of
from bot.store.conversations import words_in
from bot.store.tables import ERASED, EXPIRED, AnswerRow, ConversationRow, MessageRow
from retrieval.chunking.plain import plain_text
from storage.database import Database


@dataclass
class Summary:
    key: str
    conversation: ConversationRow | None = None
    origin: str = ""
    customer: str = ""
    said: list[tuple[datetime, str]] = field(default_factory=list)
    """By people, oldest first."""
    answered: list[str] = field(default_factory=list)
    results: Counter[Result] = field(default_factory=Counter)
    is_a_staff_try: bool = False
    handover: HandoverRow | None = None
    """An unresolved one."""

    @property
    def opening(self) -> str:
        return next((text for _, text in self.said if text not in ("", ERASED, EXPIRED)), "")

    @property
    def last_at(self) -> datetime | None:
        started = self.conversation.created_at if self.conversation else None
        return self.said[-1][0] if self.said else started

    def excerpt(self, words: Sequence[str], around: int = 70) -> str:
        """Where a word was found that the opening does not show."""
        shown = self.opening[: 2 * around].lower()
        for word in (word.lower() for word in words if word.lower() not in shown):
            answers = [text for text in self.answered if word in text.lower()][:1]
            # Its Markdown comes last, for a word that is only in a link's address.
            for text in chain((text for _, text in self.said), map(plain_text, answers), answers):
                if (at := text.lower().find(word)) >= 0:
                    start, end = max(at - around, 0), at + len(word) + around
                    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
        return ""


def summaries_of(database: Database, keys: Sequence[str]) -> list[Summary]:
    found = {key: Summary(key) for key in keys}
    with database.reading() as session:
        _add_answers(session, found, _add_chats(session, found))
    for summary in found.values():
        summary.said.sort(key=lambda each: each[0])
    return [each for each in found.values() if each.origin]


def _add_chats(session: Session, found: dict[str, Summary]) -> set[str | None]:
    """Returns the answers whose questions are stored as messages."""
    ids = [int(key) for key in found if is_in_chat(key)]
    for row in session.exec(select(ConversationRow).where(col(ConversationRow.id).in_(ids))):
        found[str(row.id)].conversation, found[str(row.id)].origin = row, row.platform
    messages = session.exec(
        select(MessageRow).where(col(MessageRow.conversation_id).in_(ids))
    ).all()
    for message in messages:
        summary = found[str(message.conversation_id)]
        summary.said.append((message.received_at, words_in(message)))
        if summary.conversation and message.author == summary.conversation.asker:
            summary.customer = message.content["author"].get("name") or summary.customer
    handovers = select(HandoverRow, went_straight_to_a_person())
    for handover, straight in session.exec(
        handovers.where(col(HandoverRow.conversation_id).in_(ids))
    ):
        summary = found[str(handover.conversation_id)]
        summary.customer = summary.customer or handover.customer_name
        summary.said = summary.said or [(handover.created_at, handover.question)]
        if straight:
            summary.results[Result.HANDED_OVER] += 1
        if handover.state != HandoverState.RESOLVED:
            summary.handover = handover
    return {message.answer_id for message in messages}


def _add_answers(session: Session, found: dict[str, Summary], asked: set[str | None]) -> None:
    answers = select(AnswerRow, is_counted(), is_a_staff_try(), result_of_answer())
    for answer, counted, tried, result in session.exec(answers.where(answers_in(found))):
        if (summary := found.get(key_of(answer))) is None:
            continue
        summary.origin = answer.origin
        summary.is_a_staff_try |= bool(tried)
        if answer.id not in asked and answer.id == offer_id(answer.id):
            summary.said.append((answer.created_at, answer.question))
        if answer.question not in (ERASED, EXPIRED):
            summary.answered.append(answer.text)
        if counted:
            summary.results[Result(result)] += 1
