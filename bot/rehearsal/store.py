"""Keeps rehearsals, and forgets their questions when the chat or a person does."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Text, cast, false, or_
from sqlmodel import Session, col, delete, select

from bot.chat import Deletion, Listed
from bot.rehearsal.tables import RehearsalRow, RehearsedRow
from retrieval.documents import thread_id
from retrieval.tables import WordingRow
from retrieval.wordings import drop_wordings
from storage.database import Database
from storage.values import storable

LOCK = "actions:rehearsal"


def rehearsal_of(database: Database, platform: str, channel: Listed) -> RehearsalRow:
    with database.writing(LOCK) as session:
        known = select(RehearsalRow).filter_by(platform=platform, channel=channel.id)
        row = session.exec(known).first()
        row = row or RehearsalRow(platform=platform, channel=channel.id, name="")
        row.name = storable(channel.name)
        session.add(row)
    return row


def note(database: Database, rehearsal_id: int, **values: Any) -> RehearsalRow:
    with database.writing(brings_work=False) as session:
        return session.get_one(RehearsalRow, rehearsal_id).sqlmodel_update(values)


def keep(database: Database, played: RehearsedRow) -> None:
    """A mark stands for as long as the same question gets the same sources."""
    with database.writing(LOCK, brings_work=False) as session:
        earlier = session.exec(select(RehearsedRow).filter_by(thread=played.thread)).first()
        if earlier:
            played.id = earlier.id
            stands = _judged(earlier, earlier.mark) == _judged(played, earlier.mark)
            played.mark = earlier.mark if stands else None
        session.merge(played)


def all_rehearsals(database: Database) -> list[RehearsalRow]:
    return database.all(select(RehearsalRow).order_by(col(RehearsalRow.started_at).desc()))


def questions_in(database: Database, rehearsal: RehearsalRow) -> list[RehearsedRow]:
    """Newest first."""
    latest = select(RehearsedRow).where(
        RehearsedRow.rehearsal_id == rehearsal.id, RehearsedRow.played_at >= rehearsal.started_at
    )
    return database.all(latest.order_by(col(RehearsedRow.asked_at).desc()))


def written_by(person: str) -> ColumnElement[bool]:
    return _lists(RehearsedRow.people, [person])


def asked_before(cutoff: datetime) -> ColumnElement[bool]:
    return col(RehearsedRow.asked_at) < cutoff


def citing(version: str) -> ColumnElement[bool]:
    return cast(col(RehearsedRow.citations), Text).contains(version)


def hit_by(deletion: Deletion) -> ColumnElement[bool]:
    channel = thread_id(deletion.platform, deletion.channel, "")
    ids = [*deletion.message_ids, *filter(None, [deletion.thread])]
    is_here = col(RehearsedRow.thread).startswith(channel, autoescape=True)
    return is_here & _lists(RehearsedRow.messages, ids)


def forget_rehearsed(session: Session, which: ColumnElement[bool]) -> None:
    """With the wordings that they taught."""
    theirs = select(RehearsedRow.thread).where(which)
    if session.exec(theirs.limit(1)).first():
        drop_wordings(session, col(WordingRow.answer_id).in_(theirs))
        session.exec(delete(RehearsedRow).where(which))


def _lists(column: Any, ids: Sequence[str]) -> ColumnElement[bool]:
    return or_(false(), *(column.contains(f" {each} ", autoescape=True) for each in ids))


def _judged(row: RehearsedRow, mark: int | None) -> tuple[str, list[tuple[str, str]]]:
    """The question, and the sources as far as the one that was marked."""
    return row.question, [(c["version"], c["section"]) for c in row.citations[: mark or 1]]
