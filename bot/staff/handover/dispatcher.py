"""Sees a handover through: notify staff, only then tell the customer, relay, and remind."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from bot.chat import Chat, ChatRefused, ChatUnavailable, Directory, Message, Person, Place, Post
from bot.hours import next_opening
from bot.markdown import literal
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.channel import PROBLEM_TAG, call_staff, where
from bot.staff.handover import cards
from bot.staff.handover.handovers import QUIET, UNREACHED, locked
from bot.staff.handover.precedents import PastTicket
from bot.staff.handover.tickets import queue_ticket, ticket_of
from bot.staff.handover.webhooks import announce
from bot.staff.tables import HandoverRow, HandoverState, Reason, WebhookRow
from bot.store.conversations import messages_in, place_of, same_exchange, words_of
from bot.store.deliveries import enqueue
from bot.store.json_columns import from_column, to_column
from bot.store.tables import HELD, ConversationRow, DeliveryRow, MessageRow
from bot.worker import Worker
from storage.database import Database
from storage.leases import Lease, Leases
from storage.values import now, storable

log = logging.getLogger(__name__)

MOST_REMINDERS = 3
NAMES_WAIT_SECONDS = 3
WHILE_THE_CUSTOMER_WAITS = timedelta(seconds=0.2)
# Where only the helpdesk can take a handover, the customer hears something by then.
SLOW_HELPDESK = timedelta(seconds=2)
_ASKING = "handover_asking"
_LEADS = {
    Reason.TOPIC: "handover_needed",
    Reason.ACCOUNT: "handover_account",
    Reason.UPSET: "handover_sorry",
    Reason.OUTAGE: "handover_sorry",
    Reason.STUCK: "handover_stuck",
    Reason.ERROR: "handover_stuck",
}


@dataclass
class Dispatcher:
    database: Database
    leases: Leases
    settings: BotSettings
    phrases: Phrases
    similar_tickets: Callable[[str], Sequence[PastTicket]]
    chats: Mapping[str, Chat]

    def __post_init__(self) -> None:
        self.worker = Worker(
            "handover", self.leases, self._due, self._work, 2, set_aside=self._set_aside
        )

    def _due(self) -> list[str]:
        statement = select(HandoverRow.id).where(col(HandoverRow.due_at) <= now())
        return [str(i) for i in self.database.all(statement.order_by(col(HandoverRow.due_at)))]

    async def _work(self, handover_id: str, lease: Lease) -> None:
        names = await self._names_for(int(handover_id))
        await asyncio.to_thread(self._advance, int(handover_id), names, lease)

    def _set_aside(self, handover_id: str, error: Exception) -> None:
        """The barest of cards, made of nothing that the customer wrote."""
        with self.database.writing() as session:
            handover, thread = locked(self.database, session, int(handover_id))
            handover.due_at = None
            text = (
                f"**A customer needs a person, and I kept failing to pass it on** · {where(thread)}"
            )
            post = Post(text, footnote=f"Handover {handover.id} · the console's Review page has it")
            call_staff(session, self.settings, post, thread.platform, PROBLEM_TAG)
            if handover.told is None and not self.settings.is_shadowed(
                thread.platform, thread.channel
            ):
                handover.told = "handover_coming" if self.settings.staff_channels else UNREACHED
                place = Place(thread.channel, thread.thread, direct=thread.direct)
                enqueue(session, thread.platform, place, Post(self.phrases(handover.told)))

    async def _names_for(self, handover_id: int) -> tuple[str, str]:
        """Of the customer and the channel, while staff have yet to be notified."""
        unannounced = select(ConversationRow).join(HandoverRow)
        unannounced = unannounced.where(
            HandoverRow.id == handover_id, col(HandoverRow.similar).is_(None)
        )
        threads = await asyncio.to_thread(self.database.all, unannounced)
        if not threads:
            return "", ""
        thread, person, channel = threads[0], "", ""
        customer = await asyncio.to_thread(self._last_to_write, thread)
        if isinstance(chat := self.chats.get(thread.platform), Directory):
            with suppress(ChatRefused, ChatUnavailable, TimeoutError):
                names = chat.names(customer.id, thread.channel)
                person, channel = await asyncio.wait_for(names, NAMES_WAIT_SECONDS)
        return customer.name or person, channel

    def _last_to_write(self, thread: ConversationRow) -> Person:
        with self.database.reading() as session:
            written = messages_in(session, thread.id, from_staff=False)
        return written[-1].author if written else Person(thread.asker)

    def _advance(self, handover_id: int, names: tuple[str, str], lease: Lease) -> None:
        similar = self._similar_unless_known(handover_id)
        with self.database.writing() as session:
            handover, conversation = locked(self.database, session, handover_id)
            lease.confirm(session)
            handover.due_at = None
            if handover.state == HandoverState.RESOLVED:
                return
            if handover.similar is None:
                handover.similar = [to_column(ticket) for ticket in similar]
                handover.customer_name, handover.channel_name = map(storable, names)
                self._notify_staff(session, handover, conversation)
            card = [part for post in cards.current_posts(session, handover) for part in post]
            if any(part.message_id for part in card):
                self._attend(session, handover, conversation)
            else:
                self._wait(session, handover, conversation, [part for part in card if part.due_at])
            if number := self._untold_number(session, handover):
                self._say(session, conversation, number)

    def _similar_unless_known(self, handover_id: int) -> Sequence[PastTicket]:
        handover = self.database.get(HandoverRow, handover_id)
        if handover is None or handover.similar is not None:
            return ()
        try:
            return self.similar_tickets(handover.question)
        except Exception as error:  # a broken search is when a person is needed most
            log.warning("Handover %d goes without past tickets: %s", handover_id, error)
            return ()

    def _notify_staff(
        self, session: Session, handover: HandoverRow, conversation: ConversationRow
    ) -> None:
        if self.settings.helpdesk:
            queue_ticket(session, handover)
        card, tag = cards.card(session, handover, conversation), cards.card_tag(handover.id)
        call_staff(session, self.settings, card, conversation.platform, tag)
        if self.settings.webhook_url:
            announce(session, handover, conversation, cards.tried_before(session, handover))
        if not self.settings.reaches_staff:
            log.warning(
                "A customer asked for a person, and only the console shows it. Set "
                "DESKHAND_%s_STAFF_CHANNEL, DESKHAND_HELPDESK or DESKHAND_WEBHOOK_URL.",
                conversation.platform.upper(),
            )

    def _wait(
        self,
        session: Session,
        handover: HandoverRow,
        thread: ConversationRow,
        unsent: list[DeliveryRow],
    ) -> None:
        """No card has arrived. Say what is true now, and look again while that can change."""
        webhook = session.get(WebhookRow, handover.id)
        webhook_may_come = webhook is not None and webhook.due_at is not None
        patience = timedelta(seconds=self.settings.handover_wait_seconds)
        card_may_come = bool(unsent)
        is_held = card_may_come and all(part.state in HELD for part in unsent)
        ticket = ticket_of(session, handover) if self.settings.helpdesk else None
        ticket_may_come = bool(ticket and ticket.due_at and not (ticket.reached or ticket.error))
        other_may_come = webhook_may_come or ticket_may_come
        waited = now() - handover.opened_at
        overdue = waited > patience or (is_held and not other_may_come)
        is_taken = (webhook and webhook.delivered_at) or (ticket and ticket.reached)
        if is_taken and (overdue or not card_may_come):
            self._tell(session, handover, thread, "handover_ticket")
        elif overdue or not (card_may_come or other_may_come):
            self._tell(session, handover, thread, UNREACHED)
        elif ticket_may_come and not card_may_come and not handover.told and waited > SLOW_HELPDESK:
            self._tell(session, handover, thread, _ASKING)
        # A ticket that comes later makes the handover due by itself.
        if card_may_come or webhook_may_come or (ticket_may_come and not overdue):
            handover.due_at = now() + (patience if overdue else WHILE_THE_CUSTOMER_WAITS)

    def _attend(self, session: Session, handover: HandoverRow, thread: ConversationRow) -> None:
        settings = self.settings
        opens = next_opening(settings.support_hours, settings.support_timezone, now())
        interval = timedelta(minutes=settings.remind_minutes)
        if handover.remind_at is None:  # the card has just arrived
            handover.remind_at = (opens or now()) + interval
            if opens:
                when = literal(self._in_words(opens))
                self._tell(session, handover, thread, "handover_after_hours", opens=when)
            else:
                self._tell(session, handover, thread, "handover_coming")
        if thread.direct:
            _relay_customer(session, handover, thread)
        if handover.state != HandoverState.OPEN or handover.reminders >= MOST_REMINDERS:
            return
        if handover.remind_at <= now() and opens:
            handover.remind_at = opens
        elif handover.remind_at <= now():
            handover.reminders += 1
            handover.remind_at = now() + interval * 2**handover.reminders
            reminder = cards.reminder(session, handover, thread, now())
            call_staff(session, settings, reminder, thread.platform, cards.card_tag(handover.id))
        handover.due_at = handover.remind_at

    def _in_words(self, opens: datetime) -> str:
        """With no English in it, if the team has put the phrase into another language."""
        zone, reworded = self.settings.support_timezone.replace("_", " "), self.phrases.reworded
        day = self.phrases("weekdays").split(",")[opens.weekday()].strip()
        if "weekdays" in reworded:
            return f"{day}, {opens:%H:%M} ({zone})"
        if "handover_after_hours" in reworded:
            return f"{opens:%Y-%m-%d, %H:%M} ({zone})"
        return f"{day} at {opens:%H:%M} ({zone} time)"

    def _tell(
        self,
        session: Session,
        handover: HandoverRow,
        thread: ConversationRow,
        phrase: str,
        **values: str,
    ) -> None:
        if handover.told in (phrase, QUIET):
            return
        text = self.phrases(phrase, **values)
        lead = "handover_reopened" if handover.reopened_at else _LEADS.get(Reason(handover.reason))
        if lead and handover.told is None:
            text = f"{self.phrases(lead)} {text}"
        handover.told = phrase
        self._say(session, thread, f"{text} {self._untold_number(session, handover)}".rstrip())

    def _untold_number(self, session: Session, handover: HandoverRow) -> str:
        """The sentence that gives it, once, and never ahead of the confirmation."""
        ticket = ticket_of(session, handover)
        if ticket is None or ticket.number is None or ticket.told:
            return ""
        if handover.told in (None, QUIET, UNREACHED, _ASKING):
            return ""
        ticket.told = True
        return self.phrases("handover_number", number=literal(ticket.number))

    def _say(self, session: Session, thread: ConversationRow, text: str) -> None:
        if not self.settings.is_shadowed(thread.platform, thread.channel):
            enqueue(session, thread.platform, place_of(session, thread), Post(text))


def _relay_customer(session: Session, handover: HandoverRow, thread: ConversationRow) -> None:
    theirs = (same_exchange(thread), ~col(MessageRow.from_staff))
    if handover.relayed is None:
        cards.note_under_card(session, handover.id, cards.RELAY_NOTE)
        on_the_card = select(func.max(MessageRow.id)).join(ConversationRow)
        earlier = col(MessageRow.received_at) <= handover.opened_at
        handover.relayed = session.exec(on_the_card.where(*theirs, earlier)).one() or 0
    later = select(MessageRow).join(ConversationRow).where(MessageRow.id > handover.relayed)
    for row in session.exec(later.where(*theirs).order_by(col(MessageRow.id))).all():
        message = from_column(Message, row.content)
        file = " *(sent a file, which I cannot pass on)*" if message.has_attachments else ""
        note = f"**Customer:** {literal(words_of(message))}{file}"
        cards.note_under_card(session, handover.id, note, repeats=row.id)
        handover.relayed = row.id
