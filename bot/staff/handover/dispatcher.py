"""Sees a handover through: notify staff, only then tell the customer, relay, and remind."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, func, select

from bot.chat import Message, Post
from bot.hours import next_opening
from bot.markdown import literal
from bot.phrases import Phrases
from bot.settings import BotSettings, Mode
from bot.staff.channel import tell_staff
from bot.staff.handover import cards
from bot.staff.handover.handovers import UNREACHED, locked
from bot.staff.handover.precedents import PastTicket
from bot.staff.handover.relay import note_under_card
from bot.staff.handover.webhooks import announce
from bot.staff.tables import HandoverRow, HandoverState, Reason, WebhookRow
from bot.store.conversations import place_of, same_exchange
from bot.store.deliveries import enqueue, parts_tagged
from bot.store.json_columns import from_column, to_column
from bot.store.tables import ConversationRow, MessageRow
from bot.worker import Worker
from storage.database import Database
from storage.leases import Lease, Leases
from storage.values import now

log = logging.getLogger(__name__)

MOST_REMINDERS = 3
WHILE_THE_CUSTOMER_WAITS = timedelta(seconds=0.2)


@dataclass
class Dispatcher:
    database: Database
    leases: Leases
    settings: BotSettings
    phrases: Phrases
    similar_tickets: Callable[[str], Sequence[PastTicket]]

    def __post_init__(self) -> None:
        self.worker = Worker("handover", self.leases, self._due, self._work, workers=2)

    def _due(self) -> list[str]:
        statement = select(HandoverRow.id).where(col(HandoverRow.due_at) <= now())
        return [str(i) for i in self.database.all(statement.order_by(col(HandoverRow.due_at)))]

    async def _work(self, handover_id: str, lease: Lease) -> None:
        await asyncio.to_thread(self._advance, int(handover_id), lease)

    def _advance(self, handover_id: int, lease: Lease) -> None:
        similar = self._similar_unless_known(handover_id)
        with self.database.writing() as session:
            handover, conversation = locked(self.database, session, handover_id)
            lease.confirm(session)
            handover.due_at = None
            if handover.state == HandoverState.RESOLVED:
                return
            if handover.similar is None:
                handover.similar = [to_column(ticket) for ticket in similar]
                self._notify_staff(session, handover, conversation)
            card = parts_tagged(session, cards.card_tag(handover.id))
            if any(part.message_id for part in card):
                self._attend(session, handover, conversation)
            else:
                self._wait(session, handover, conversation, any(part.due_at for part in card))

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
        tried = cards.tried_before(session, handover)
        card, tag = cards.card(handover, conversation, tried), cards.card_tag(handover.id)
        tell_staff(session, self.settings, card, near=conversation.platform, tag=tag)
        if self.settings.webhook_url:
            announce(session, handover, conversation, tried)
        if not self.settings.reaches_staff:
            log.warning(
                "A customer asked for a person, and only the console shows it. Set "
                "DESKHAND_%s_STAFF_CHANNEL or DESKHAND_WEBHOOK_URL.",
                conversation.platform.upper(),
            )

    def _wait(
        self, session: Session, handover: HandoverRow, thread: ConversationRow, card_may_come: bool
    ) -> None:
        """No card has arrived. Say what is true now, and look again while that can change."""
        webhook = session.get(WebhookRow, handover.id)
        webhook_may_come = webhook is not None and webhook.due_at is not None
        patience = timedelta(seconds=self.settings.handover_wait_seconds)
        overdue = now() - handover.created_at > patience
        if webhook and webhook.delivered_at and (overdue or not card_may_come):
            self._tell(session, handover, thread, "handover_ticket")
        elif overdue or not (card_may_come or webhook_may_come):
            self._tell(session, handover, thread, UNREACHED)
        if card_may_come or webhook_may_come:
            handover.due_at = now() + (patience if overdue else WHILE_THE_CUSTOMER_WAITS)

    def _attend(self, session: Session, handover: HandoverRow, thread: ConversationRow) -> None:
        settings = self.settings
        opens = next_opening(settings.support_hours, settings.support_timezone, now())
        interval = timedelta(minutes=settings.remind_minutes)
        if handover.remind_at is None:  # the card has just arrived
            handover.remind_at = (opens or now()) + interval
            if opens:
                when = f"{opens:%A at %H:%M} ({settings.support_timezone.replace('_', ' ')} time)"
                self._tell(session, handover, thread, "handover_after_hours", opens=literal(when))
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
            reminder, tag = cards.reminder(handover, thread, now()), cards.card_tag(handover.id)
            tell_staff(session, settings, reminder, near=thread.platform, tag=tag)
        handover.due_at = handover.remind_at

    def _tell(
        self,
        session: Session,
        handover: HandoverRow,
        thread: ConversationRow,
        phrase: str,
        **values: str,
    ) -> None:
        if handover.told == phrase:
            return
        text = self.phrases(phrase, **values)
        if handover.reason == Reason.TOPIC and handover.told is None:
            text = f"{self.phrases('handover_needed')} {text}"
        handover.told = phrase
        shadowed = self.settings.channel(thread.platform, thread.channel).mode is Mode.SHADOW
        if not shadowed:
            enqueue(session, thread.platform, place_of(session, thread), Post(text))


def _relay_customer(session: Session, handover: HandoverRow, thread: ConversationRow) -> None:
    theirs = (same_exchange(thread), ~col(MessageRow.from_staff))
    if handover.relayed is None:
        note_under_card(session, handover.id, cards.RELAY_NOTE)
        on_the_card = select(func.max(MessageRow.id)).join(ConversationRow)
        earlier = col(MessageRow.received_at) <= handover.created_at
        handover.relayed = session.exec(on_the_card.where(*theirs, earlier)).one() or 0
    later = select(MessageRow).join(ConversationRow).where(MessageRow.id > handover.relayed)
    for row in session.exec(later.where(*theirs).order_by(col(MessageRow.id))).all():
        message = from_column(Message, row.content)
        file = " *(sent a file, which I cannot pass on)*" if message.has_attachments else ""
        note = f"**Customer:** {literal(message.text)}{file}"
        note_under_card(session, handover.id, note, repeats=row.id)
        handover.relayed = row.id
