"""Posts that have not arrived: held until the bot is let in again, or given up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select, update

from bot.chat import Post
from bot.markdown import gist, literal, quoted
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, RowId, Step
from bot.staff.tables import ActionRow
from bot.store.deliveries import channel_of, in_channel, set_shown
from bot.store.tables import ERASED, EXPIRED, HELD, DeliveryRow, DeliveryState
from storage.database import in_chunks
from storage.values import counted, now

FAILURES_LISTED_FOR = timedelta(days=14)


@dataclass(frozen=True)
class Unsent:
    """Those of one channel."""

    id: int
    """Of the first."""
    platform: str
    channel: str
    count: int
    since: datetime
    error: str
    state: str

    @property
    def is_held(self) -> bool:
        return self.state in HELD

    def is_an_outage(self, settings: BotSettings) -> bool:
        """The bot is taken out of other channels for good reasons, such as a customer leaving."""
        is_ours = self.channel in settings.watched_channels(self.platform)
        return self.state == DeliveryState.SIGNED_OUT or (self.is_held and is_ours)

    def __str__(self) -> str:
        return f"{counted(self.count, 'post')} for {self.platform} channel {self.channel}"


def held_posts(session: Session) -> list[Unsent]:
    return _by_channel(session, col(DeliveryRow.state).in_(HELD))


def failed_posts(session: Session) -> list[Unsent]:
    return _by_channel(session, _has_failed())


def held_notice(held: Unsent) -> Post:
    return Post(
        f"**I cannot post in {held.platform} channel {literal(held.channel)}.** I am holding its "
        f"posts until that is mended.\n\n{quoted(literal(gist(held.error, 600)))}"
    )


def retry(step: Step, id: RowId) -> ActionRow:
    """`id` is one of a channel's held or failed posts, and stands for all of them."""
    if not (resumed := _resume(step.session, _like(step.session, id))):
        raise ActionRefused("The words of those posts are no longer stored. Drop them instead.")
    return step.record(f"Trying {counted(resumed, 'post')} again.", final=True)


def drop(step: Step, id: RowId) -> ActionRow:
    rows = _like(step.session, id)
    for some in in_chunks([row.id for row in rows]):
        these = update(DeliveryRow).where(col(DeliveryRow.id).in_(some))
        step.session.exec(these.values(state=DeliveryState.CANCELLED, due_at=None))
    set_shown(step.session, rows, False)
    summary = f"Dropped {counted(len(rows), 'post')} that had not arrived."
    return step.record(summary, dropped=[row.id for row in rows])


def undo(step: Step, done: ActionRow) -> None:
    dropped = select(DeliveryRow).filter_by(state=DeliveryState.CANCELLED)
    resumed = sum(
        _resume(step.session, step.session.exec(dropped.where(col(DeliveryRow.id).in_(some))).all())
        for some in in_chunks(done.details["dropped"])
    )
    if not resumed:
        raise ActionRefused("No dropped post of those is still stored, so nothing was undone.")


def _has_failed() -> ColumnElement[bool]:
    # An edit mostly fails because its message was deleted, and then nobody misses it.
    return (
        (col(DeliveryRow.state) == DeliveryState.FAILED)
        & col(DeliveryRow.edits).is_(None)
        & (col(DeliveryRow.created_at) > now() - FAILURES_LISTED_FOR)
    )


def _by_channel(session: Session, which: ColumnElement[bool]) -> list[Unsent]:
    columns: Any = ("id", "queue", "state", "error", "created_at")
    statement = select(*(getattr(DeliveryRow, name) for name in columns)).where(which)
    channels = defaultdict(list)
    for row in sorted(session.exec(statement)):
        channels[channel_of(row.queue)].append(row)
    return [
        Unsent(first.id, *place, len(rows), first.created_at, rows[-1].error or "", rows[-1].state)
        for place, rows in channels.items()
        for first in rows[:1]
    ]


def _like(session: Session, row_id: int) -> Sequence[DeliveryRow]:
    row = session.get(DeliveryRow, row_id)
    if row is None or row.state not in (*HELD, DeliveryState.FAILED):
        raise ActionRefused("Those posts are no longer waiting.")
    alike = col(DeliveryRow.state).in_(HELD) if row.state in HELD else _has_failed()
    return session.exec(select(DeliveryRow).where(alike, in_channel(row.queue))).all()


def _resume(session: Session, rows: Sequence[DeliveryRow]) -> int:
    rows = [row for row in rows if row.part["text"] not in (ERASED, EXPIRED)]
    for row in rows:
        row.state = row.state if row.state in HELD else DeliveryState.PENDING.value
        row.due_at, row.tries = now(), min(row.tries, 1)
    set_shown(session, rows, True)
    return len(rows)
