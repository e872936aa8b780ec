"""Opens each queued ticket once, through faults and restarts, and then adds its note."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.helpdesk.cases import case_of
from bot.helpdesk.protocol import (
    Case,
    Connect,
    Helpdesk,
    HelpdeskRefused,
    HelpdeskUnavailable,
    OpenedTicket,
)
from bot.settings import BotSettings
from bot.staff.channel import report_problem
from bot.staff.handover.cards import redraw_cards
from bot.staff.tables import HandoverRow, HandoverState, HelpdeskTicketRow
from bot.store.conversations import channel_lock
from bot.store.tables import ConversationRow
from bot.worker import Worker
from storage.database import Database, due_by
from storage.errors import DeskhandError
from storage.leases import Lease, Leases
from storage.values import now, storable

log = logging.getLogger(__name__)

LONGEST_BACKOFF_SECONDS = 900
LONGEST_ASKED_WAIT_SECONDS = 3600
TRIES_BEFORE_TELLING = 8
GIVE_UP_AFTER = timedelta(hours=24)


class _Erased(Exception):
    """The handover was erased meanwhile."""


@dataclass
class TicketOpener:
    database: Database
    leases: Leases
    settings: BotSettings
    connect: Connect
    console: str | None
    """Where staff's browsers reach it, if that is known."""

    def __post_init__(self) -> None:
        self.worker = Worker(
            "ticket", self.leases, self._due, self._work, 2, set_aside=self._set_aside
        )

    def _due(self) -> list[str]:
        due = select(HelpdeskTicketRow.key).where(due_by(HelpdeskTicketRow.due_at, now()))
        return self.database.all(due.order_by(col(HelpdeskTicketRow.due_at)))

    async def _work(self, key: str, lease: Lease) -> None:
        try:
            await asyncio.to_thread(self._try, key, lease)
        except _Erased:
            log.info("A handover was erased while its ticket was being opened.")

    def _try(self, key: str, lease: Lease) -> None:
        row = self.database.get(HelpdeskTicketRow, key)
        if row is None or row.due_at is None or row.due_at > now():
            return
        if (case := case_of(self.database, row, self.console)) is None:
            raise _Erased
        try:
            with self.connect() as helpdesk:
                if row.account not in (None, helpdesk.account()):
                    raise HelpdeskRefused(
                        f"It went to {row.account}, which the settings no longer name. "
                        "Follow it up there."
                    )
                helpdesk.add_note(row.number or self._open(helpdesk, row, case, lease), case.note)
        except (HelpdeskRefused, HelpdeskUnavailable) as error:
            self._put_off(key, error, lease)
            return
        with self._changing(key, lease) as (_, current, _):
            if current.openings == row.openings:  # or it was reopened, and needs another note
                current.reached, current.error, current.due_at = True, None, None

    def _open(self, helpdesk: Helpdesk, row: HelpdeskTicketRow, case: Case, lease: Lease) -> str:
        ticket = helpdesk.find(case, helpdesk.requester(case)) if row.sent_at else None
        if ticket is None:
            ticket = self._send(helpdesk, row, case, lease)
        with self._changing(row.key, lease) as (_, current, _):
            current.number, current.url = ticket.number, ticket.url
            current.reached, current.error, current.tries = True, None, 0
        return ticket.number

    def _send(
        self, helpdesk: Helpdesk, row: HelpdeskTicketRow, case: Case, lease: Lease
    ) -> OpenedTicket:
        if row.sent_at and now() - row.sent_at < helpdesk.lookup_lag:
            raise HelpdeskUnavailable(
                f"{helpdesk.name} did not confirm the ticket, and its search does not show it yet. "
                "It is sent again if it stays missing.",
                may_have_arrived=True,
            )
        if now() - row.queued_at > GIVE_UP_AFTER:
            raise HelpdeskRefused(
                f"{row.error or 'It has waited for more than a day.'} "
                "Open it by hand if it is still needed."
            )
        requester, account = helpdesk.requester(case), helpdesk.account()
        # Committed first, so that whoever follows a process that dies now looks before sending.
        with self._changing(row.key, lease) as (_, current, _):
            current.helpdesk, current.account, current.sent_at = helpdesk.name, account, now()
        try:
            return helpdesk.open(case, requester)
        except (HelpdeskRefused, HelpdeskUnavailable) as error:
            if not (isinstance(error, HelpdeskUnavailable) and error.may_have_arrived):
                with self._changing(row.key, lease) as (_, current, _):
                    current.account, current.sent_at = row.account, row.sent_at
            raise

    def _put_off(self, key: str, error: DeskhandError, lease: Lease) -> None:
        """A refusal is tried again too, so that mended credentials lose no ticket."""
        is_outage = isinstance(error, HelpdeskUnavailable)
        asked = error.wait_seconds if isinstance(error, HelpdeskUnavailable) else 0
        with self._changing(key, lease) as (session, row, handover):
            backoff = min(2 ** min(row.tries, 12), LONGEST_BACKOFF_SECONDS)
            pause = timedelta(seconds=max(backoff, min(asked, LONGEST_ASKED_WAIT_SECONDS)))
            row.tries += 1
            row.due_at = now() + pause if now() - row.queued_at < GIVE_UP_AFTER else None
            if not is_outage or row.tries >= TRIES_BEFORE_TELLING or row.due_at is None:
                if row.error is None or row.due_at is None:
                    self._report(session, row, error)
                row.error = storable(str(error))
        then = "tried again later" if row.due_at else "given up"
        log.warning("The ticket for handover %d is %s: %s", handover.id, then, error)

    def _set_aside(self, key: str, error: Exception) -> None:
        with self._changing(key, None) as (session, row, _):
            row.due_at, row.error = None, f"{type(error).__name__}. The log shows where."
            self._report(session, row, error)

    def _report(self, session: Session, row: HelpdeskTicketRow, error: Exception) -> None:
        what = f"the note on ticket {row.number}" if row.number else "the ticket"
        then = "I keep trying for a day" if row.due_at else "I have given up"
        text = f"**The helpdesk has not taken {what} for handover {row.handover_id}.** {then}."
        report_problem(self.database, session, self.settings, "helpdesk", text, error)

    @contextmanager
    def _changing(
        self, key: str, lease: Lease | None
    ) -> Iterator[tuple[Session, HelpdeskTicketRow, HandoverRow]]:
        """Under the handover's lock. Its card and its customer then follow the change."""
        with self.database.writing() as session:
            row, handover = self._locked(session, key)
            if lease:
                lease.confirm(session)
            before = (row.number, row.error, row.reached)
            yield session, row, handover
            if before != (row.number, row.error, row.reached):
                redraw_cards(session, handover, reminders_too=False)
                if handover.state != HandoverState.RESOLVED:
                    handover.due_at = now()

    def _locked(self, session: Session, key: str) -> tuple[HelpdeskTicketRow, HandoverRow]:
        its_thread = select(ConversationRow).join(HandoverRow).join(HelpdeskTicketRow)
        if thread := session.exec(its_thread.where(HelpdeskTicketRow.key == key)).first():
            self.database.lock(session, channel_lock(thread.platform, thread.channel))
        # Only now, since the row may have been erased or given to a later handover.
        if (row := session.get(HelpdeskTicketRow, key)) is None:
            raise _Erased
        return row, session.get_one(HandoverRow, row.handover_id)
