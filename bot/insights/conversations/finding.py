"""Which conversations meet a search and its filters."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import Any

from sqlalchemy import ColumnElement, Select, false, select, text, true, tuple_, union_all
from sqlmodel import Session, col

from bot.insights.conversations.words import (
    answer_leads_to,
    message_leads_to,
    rarest_first,
    words_of,
)
from bot.insights.figures import BULK_DAYS, is_counted
from bot.insights.origins import is_a_staff_try
from bot.insights.results import Result, has_result, went_straight_to_a_person
from bot.staff.tables import HandoverRow, HandoverState
from bot.store.conversation_keys import answer_key, chat_key, is_in_chat
from bot.store.tables import AnswerRow, ConversationRow, MessageRow
from storage.database import Database
from storage.expressions import plain_rows

# Beside the results: all that Overview counts, what it leaves out, and what needs an agent.
QUESTIONS, STAFF_TRIES, WAITING = "questions", "staff", "waiting"
# A search for words, and a list of any result, stop at so many matches, newest first.
MOST_MATCHES = 2_000

Channel = tuple[str, str]
"""With its platform."""
Hits = list[Select[str, datetime]]
"""Each selects the key of a conversation, and the time of what matched."""


@dataclass(frozen=True)
class Wanted:
    words: str = ""
    first_day: date | None = None
    last_day: date | None = None
    result: str = ""
    platform: str = ""
    channels: tuple[Channel, ...] | None = None
    direct: bool = False
    among: Collection[str] | None = None
    """Keys that spare looking at other chats."""

    @property
    def counts_questions(self) -> bool:
        return self.result not in ("", STAFF_TRIES, WAITING)

    def during(self, moment: Any) -> list[ColumnElement[bool]]:
        if not (self.first_day or self.last_day):
            return []
        start = datetime.combine(self.first_day or date(2000, 1, 1), time.min, UTC)
        end = datetime.combine(self.last_day or date(9000, 1, 1), time.max, UTC)
        return [col(moment).between(start, end)]


@dataclass(frozen=True)
class Found:
    keys: list[str]
    """By their latest match, newest first."""
    questions: int | None
    """How many questions have the wanted result, as Overview counts. A thread can hold several."""
    is_cut: bool = False
    """Older matches were left out."""


def find(database: Database, wanted: Wanted) -> Found:
    with database.reading() as session:
        if words := words_of(wanted.words):
            keys, is_cut = _with_words(session, wanted, rarest_first(session, words))
        elif wanted.result:  # all of them, to agree with Overview
            keys, is_cut = _keys(session, _with_result(wanted)), False
        else:
            keys, is_cut = _newest(session, _all(wanted))
    return Found([*dict.fromkeys(keys)], len(keys) if wanted.counts_questions else None, is_cut)


def channels_in_use(database: Database) -> list[Channel]:
    places = select(col(ConversationRow.platform), col(ConversationRow.channel)).distinct()
    with database.reading() as session:
        rows = session.connection().execute(places.where(col(ConversationRow.direct) == false()))
        return [(platform, channel) for platform, channel in rows]


def platforms_with_direct_messages(database: Database) -> list[str]:
    platforms = select(col(ConversationRow.platform)).where(col(ConversationRow.direct) == true())
    with database.reading() as session:
        return list(session.connection().scalars(platforms.distinct()))


def _newest(session: Session, hits: Hits) -> tuple[list[str], bool]:
    """The keys, and whether older matches were left out."""
    most = MOST_MATCHES
    rows: list[tuple[str, datetime]] = []
    for each in hits:
        at = each.selected_columns[1]
        could_be_kept = [at >= rows[most][1]] if len(rows) > most else []
        newest = each.where(*could_be_kept).order_by(at.desc()).limit(most + 1)
        rows += [(key, when) for key, when in session.connection().execute(newest)]
        rows.sort(key=lambda row: row[1], reverse=True)
    return [key for key, _ in rows[:most]], len(rows) > most


def _keys(session: Session, hits: Hits) -> list[str]:
    # Ordered as a union, each part can follow its index.
    ordered = union_all(*hits).order_by(text("2 DESC"))
    return [row[0] for row in plain_rows(session, ordered)]


def _all(wanted: Wanted) -> Hits:
    started = col(ConversationRow.created_at)
    # Or SQLite would start at the place, and sort all of its threads.
    place = [each.is_(True) for each in _place(wanted)]
    # An erased person's thread has no asker.
    threads = select(chat_key(ConversationRow.id), started).where(
        col(ConversationRow.asker) != "", *place, *wanted.during(started)
    )
    hits = [threads, _answers(wanted, col(AnswerRow.conversation_id).is_(None))]
    if wanted.first_day:  # older threads that went on in the period
        start = datetime.combine(wanted.first_day, time.min, UTC)
        older = select(col(ConversationRow.id)).where(started < start, *place)
        is_older = older.where(col(ConversationRow.id) == MessageRow.conversation_id).exists()
        hits.append(
            _messages(Wanted(first_day=wanted.first_day, last_day=wanted.last_day), is_older)
        )
    return hits


def _with_words(session: Session, wanted: Wanted, words: list[str]) -> tuple[list[str], bool]:
    hits = [_answers(wanted, answer_leads_to(words)), _messages(wanted, message_leads_to(words))]
    keys, is_cut = _newest(session, hits)
    if wanted.result and keys:
        among = set(keys)
        hits = _with_result(replace(wanted, among=among))
        keys = [key for key in _keys(session, hits) if key in among]
    return keys, is_cut


def _with_result(wanted: Wanted) -> Hits:
    if wanted.result == STAFF_TRIES:
        return [_answers(wanted, is_a_staff_try())]
    if wanted.result == WAITING:
        unresolved = [HandoverState.OPEN.value, HandoverState.CLAIMED.value]
        return [_handovers(wanted, col(HandoverRow.state).in_(unresolved))]
    straight = _handovers(wanted, went_straight_to_a_person())
    if wanted.result == QUESTIONS:
        return [_answers(wanted, is_counted()), straight]
    result, first, last = Result(wanted.result), wanted.first_day, wanted.last_day
    in_bulk = not first or ((last or datetime.now(UTC).date()) - first).days >= BULK_DAYS
    answers = _answers(wanted, has_result(result, in_bulk and not wanted.among), is_counted())
    return [answers, straight] if result is Result.HANDED_OVER else [answers]


def _answers(wanted: Wanted, *conditions: ColumnElement[bool]) -> Select[str, datetime]:
    at = col(AnswerRow.created_at)
    hits = select(answer_key(), at).where(*wanted.during(at), *conditions)
    if wanted.among:  # they are in the wanted place already
        chats = [int(key) for key in wanted.among if is_in_chat(key)]
        others = [key for key in wanted.among if not is_in_chat(key)]
        return hits.where(
            col(AnswerRow.conversation_id).in_(chats)
            | col(AnswerRow.id).in_(others)
            | col(AnswerRow.first_id).in_(others)
        )
    if wanted.channels is not None or wanted.direct:
        return hits.where(*_in_place(wanted, AnswerRow.conversation_id))
    return hits.where(col(AnswerRow.origin) == wanted.platform) if wanted.platform else hits


def _messages(wanted: Wanted, condition: ColumnElement[bool]) -> Select[str, datetime]:
    return _in_chat(wanted, MessageRow.conversation_id, MessageRow.received_at).where(condition)


def _handovers(wanted: Wanted, condition: ColumnElement[bool]) -> Select[str, datetime]:
    return _in_chat(wanted, HandoverRow.conversation_id, HandoverRow.created_at).where(condition)


def _in_chat(wanted: Wanted, conversation_id: Any, at: Any) -> Select[str, datetime]:
    hits = select(chat_key(conversation_id), at)
    return hits.where(*wanted.during(at), *_in_place(wanted, conversation_id))


def _in_place(wanted: Wanted, conversation_id: Any) -> list[ColumnElement[bool]]:
    if not (place := _place(wanted)):
        return []
    # The sum keeps SQLite from starting at the threads, and fetching each one's rows whole.
    return [(conversation_id + 0).in_(select(col(ConversationRow.id)).where(*place))]


def _place(wanted: Wanted) -> list[ColumnElement[bool]]:
    platform, channel = col(ConversationRow.platform), col(ConversationRow.channel)
    conditions = [platform == wanted.platform] if wanted.platform else []
    if wanted.channels is not None:
        conditions.append(tuple_(platform, channel).in_(wanted.channels))
    if wanted.direct:
        conditions.append(col(ConversationRow.direct) == true())
    return conditions
