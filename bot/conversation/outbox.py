"""Posts each delivery row once, through faults and restarts."""

import asyncio
import logging
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sqlmodel import Session, col, func, select, update

from bot.chat import Chat, ChatRefused, ChatUnavailable, Delivery, Forums, Place, Post
from bot.staff.handover.relay import report_unrelayed
from bot.store.deliveries import delivery_row
from bot.store.json_columns import from_column, to_column
from bot.store.tables import DeliveryKind, DeliveryRow, DeliveryState
from bot.worker import Worker
from storage.database import Database
from storage.leases import Lease, Leases
from storage.values import now

log = logging.getLogger(__name__)

GIVE_UP_AFTER = timedelta(hours=12)
LONGEST_BACKOFF_SECONDS = 120
# A channel that is at its rate limit must leave workers for the others.
WORKERS, WORKERS_PER_CHANNEL = 16, 3


class Outbox:
    def __init__(self, database: Database, leases: Leases, chats: Mapping[str, Chat]) -> None:
        self._database = database
        self._chats = chats
        self.worker = Worker(
            "delivery", leases, self._due_queues, self._send_queue, WORKERS, _has_room
        )

    def _due_queues(self) -> list[str]:
        statement = (
            select(DeliveryRow.queue)
            .where(col(DeliveryRow.due_at).is_not(None), col(DeliveryRow.platform).in_(self._chats))
            .group_by(DeliveryRow.queue)
            .having(func.max(DeliveryRow.due_at) <= now())
            .order_by(func.min(DeliveryRow.id))
        )
        return self._database.all(statement)

    async def _send_queue(self, queue: str, lease: Lease) -> None:
        while row := await asyncio.to_thread(self._begin_next, queue, lease):
            try:
                message_id = await self._send(row)
            except ChatRefused as error:
                await self._give_up(row, error)
            except Exception as error:
                await self._try_later(row, error)
                return
            else:
                await self._note(row, state=DeliveryState.SENT, message_id=message_id, due_at=None)

    def _begin_next(self, queue: str, lease: Lease) -> DeliveryRow | None:
        unsent = (
            select(DeliveryRow)
            .where(DeliveryRow.queue == queue, col(DeliveryRow.due_at).is_not(None))
            .order_by(func.coalesce(DeliveryRow.follows, DeliveryRow.id), col(DeliveryRow.id))
            .with_for_update()  # an agent's reply may be cancelling it
        )
        with self._database.writing() as session:
            lease.confirm(session)
            row = session.exec(unsent.limit(1)).first()
            if row is None or (row.due_at and row.due_at > now()):
                return None
            first = session.get(DeliveryRow, row.edits or row.follows or row.id)
            if first and first.kind == DeliveryKind.POST:
                self._split(session, first)
            row.state = DeliveryState.SENDING.value
            row.tries += 1
            return row

    def _split(self, session: Session, first: DeliveryRow) -> None:
        """A post that was redrawn has rows already, and each is a message that has to be filled."""
        session.refresh(first, with_for_update=True)  # an erasure may be redrawing it
        parts = self._chats[first.platform].split(from_column(Post, first.part))
        later = select(DeliveryRow).filter_by(follows=first.id).order_by(col(DeliveryRow.id))
        rows = [first, *session.exec(later)]
        while len(parts) < len(rows):  # the text stays on top, and the status at the bottom
            last = parts.pop()
            parts += [Post(last.text, last.references), replace(last, text="", references=())]
        first.kind = DeliveryKind.PART.value
        for row, part in zip(rows, parts, strict=False):
            row.part = to_column(part)
        shared = first.model_dump(include={"kind", "answer_id", "tag", "repeats"})
        place = from_column(Place, first.place)
        for part in parts[len(rows) :]:
            session.add(delivery_row(first.platform, place, part, follows=first.id, **shared))

    async def _send(self, row: DeliveryRow) -> str | None:
        chat = self._chats[row.platform]
        place, part = from_column(Place, row.place), from_column(Post, row.part)
        if row.kind in (DeliveryKind.SOLVED, DeliveryKind.UNSOLVED):
            if isinstance(chat, Forums):
                await chat.mark_solved(place, row.kind == DeliveryKind.SOLVED)
            return None
        if row.edits is not None:
            if edit := await asyncio.to_thread(self._edited, row, part):
                await chat.edit(place, *edit)
            return None
        delivery = Delivery(row.key, place, part, row.created_at)
        # An earlier try may have arrived although its confirmation did not.
        if row.tries > 1 and (message_id := await chat.find(delivery)):
            return message_id
        return await chat.post(delivery)

    def _edited(self, row: DeliveryRow, change: Post) -> tuple[str, Post] | None:
        """The message to edit and what it becomes. None if it was never posted."""
        of_the_post = (col(DeliveryRow.id) == row.edits) | (col(DeliveryRow.follows) == row.edits)
        is_banner = row.kind == DeliveryKind.BANNER
        order = col(DeliveryRow.id) if is_banner else col(DeliveryRow.id).desc()
        with self._database.reading() as session:
            target = session.exec(select(DeliveryRow).where(of_the_post).order_by(order)).first()
        if target is None or target.message_id is None:
            return None
        part = replace(from_column(Post, target.part), pings_on_call=False)
        if is_banner:
            return target.message_id, replace(part, text=f"{change.text}\n\n{part.text}".lstrip())
        return target.message_id, replace(change, text=part.text, references=part.references)

    async def _try_later(self, row: DeliveryRow, error: Exception) -> None:
        if now() - row.created_at > GIVE_UP_AFTER:
            await self._give_up(row, error)
            return
        seconds = min(2 ** min(row.tries - 1, 10), LONGEST_BACKOFF_SECONDS)
        unexpected = not isinstance(error, ChatUnavailable)
        log.warning(
            "Posting to %s again in %d s: %s", row.queue, seconds, error, exc_info=unexpected
        )
        await self._note(row, error=str(error), due_at=now() + timedelta(seconds=seconds))

    async def _give_up(self, row: DeliveryRow, error: Exception) -> None:
        log.error("Could not post to %s: %s", row.queue, error)
        await self._note(row, state=DeliveryState.FAILED, error=str(error), due_at=None)
        await asyncio.to_thread(report_unrelayed, self._database, row)

    async def _note(self, row: DeliveryRow, **values: Any) -> None:
        this_one = update(DeliveryRow).where(col(DeliveryRow.id) == row.id)
        if values["due_at"]:  # one that was cancelled meanwhile is not tried again
            this_one = this_one.where(col(DeliveryRow.state) != DeliveryState.CANCELLED)

        def write() -> None:
            with self._database.writing() as session:
                session.exec(this_one.values(values))

        await asyncio.to_thread(write)


def _has_room(queue: str, in_hand: Collection[str]) -> bool:
    channel = queue.rpartition(":")[0] + ":"
    return sum(other.startswith(channel) for other in in_hand) < WORKERS_PER_CHANNEL
