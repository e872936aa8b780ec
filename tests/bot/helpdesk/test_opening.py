"""One ticket for one handover, whatever the helpdesk and the network do."""

import asyncio
import contextlib
import threading
from datetime import timedelta
from functools import partial

import pytest
from bs4 import BeautifulSoup
from sqlmodel import select, update

from adapters.helpdesk.connecting import connect
from bot.chat import Deletion, Message, Person
from bot.helpdesk.opener import TicketOpener
from bot.privacy.deletions import forget_deleted
from bot.privacy.expiry import expire
from bot.privacy.people import erase_person
from bot.staff.handover.tickets import queue_ticket
from bot.staff.tables import HandoverRow, HelpdeskTicketRow
from bot.store.conversations import file_message
from bot.store.tables import ConversationRow, DeliveryRow
from deskhand.settings import Settings
from storage.values import now
from tests.bot.helpdesk.conftest import on_both_helpdesks
from tests.deskhand.test_checks import fault_in
from tests.servers.chat_driver import until
from tests.servers.plain_http import HANG_UP, Response
from tests.servers.zendesk import API_TOKEN, EMAIL

QUESTION = "My export of the ledger stops halfway."
pytestmark = on_both_helpdesks


class Office:
    """Handovers in a database, and the part of the service that opens their tickets."""

    def __init__(self, database, leases, desk):
        self.database, self.leases, self.desk = database, leases, desk

    def hand_over(self, *words, thread="1"):
        words = words or (QUESTION,)
        with self.database.writing() as session:
            conversation = ConversationRow(
                platform="slack", channel="C1", thread=thread, direct=False, asker="U1"
            )
            session.add(conversation)
            session.flush()
            for number, text in enumerate(words):
                said = Message(
                    "slack", "C1", f"{thread}.{number}", thread, Person("U1"), text, now()
                )
                file_message(session, conversation, said)
            handover = HandoverRow(
                conversation_id=conversation.id, reason="asked", question=words[0]
            )
            session.add(handover)
            session.flush()
            queue_ticket(session, handover)

    def reopen(self):
        with self.database.writing() as session:
            queue_ticket(session, session.exec(select(HandoverRow)).one())

    @property
    def rows(self):
        return self.database.all(select(HelpdeskTicketRow))

    @property
    def told_staff(self):
        return [
            row.part["text"].replace("\\", "") for row in self.database.all(select(DeliveryRow))
        ]

    def hours_pass(self, hours):
        self.desk.hours_pass()
        [row], span = self.rows, timedelta(hours=hours)
        earlier = {"sent_at": row.sent_at and row.sent_at - span, "queued_at": row.queued_at - span}
        with self.database.writing() as session:
            session.exec(update(HelpdeskTicketRow).values(due_at=now(), **earlier))

    @contextlib.asynccontextmanager
    async def working(self, replicas=1, **changed):
        settings = Settings(slack_staff_channel="C9", **self.desk.settings() | changed)
        parts = (self.database, self.leases, settings, partial(connect, settings), None)
        workers = [TicketOpener(*parts).worker for _ in range(replicas)]
        running = asyncio.gather(*(each.run() for each in workers))
        try:
            yield
        finally:
            for each in workers:
                each.stop()
            await running

    async def finish(self, **options):
        async with self.working(**options):
            await until(lambda: not any(row.due_at for row in self.rows), "the queue to empty")

    async def fail(self, **options):
        async with self.working(**options):
            await until(lambda: self.rows[0].error, "a failure")
        return self.rows[0].error


@pytest.fixture
def office(database, leases, desk):
    return Office(database, leases, desk)


def text_of(html):
    return BeautifulSoup(html, "lxml").get_text()


@pytest.mark.parametrize(
    ("step", "response"), [("create", HANG_UP), ("create", Response(504)), ("note", HANG_UP)]
)
async def test_a_lost_response_repeats_nothing(office, desk, step, response):
    office.hand_over()
    desk.fail(step, response, stored=True)
    await office.finish()
    [ticket] = desk.taken
    assert office.rows[0].number == str(ticket.number) and len(ticket.notes) == 1
    assert len(desk.sent(step)) == 1 and office.told_staff == []


async def test_a_ticket_that_cannot_be_found_yet_is_not_opened_again(office, desk):
    office.hand_over()
    desk.lookup_lags = True
    desk.fail("create", HANG_UP, stored=True)
    async with office.working():
        await until(lambda: office.rows[0].number or office.rows[0].tries >= 3)
    desk.lookup_lags = False
    await office.finish()
    assert [str(each.number) for each in desk.taken] == [office.rows[0].number]


@pytest.mark.parametrize(("stored", "hours"), [(True, 3), (False, 3), (True, 72)])
async def test_hours_later_it_is_found_or_else_sent_again(office, desk, monkeypatch, stored, hours):
    monkeypatch.setattr("bot.helpdesk.opener.LONGEST_BACKOFF_SECONDS", 900)
    office.hand_over("An earlier case of the same customer.", thread="0")
    await office.finish()
    erase_person(office.database, "U1")
    office.hand_over()
    reached = desk.fail("create", HANG_UP, stored=stored)
    async with office.working():
        await until(reached.is_set)
    office.hours_pass(hours)
    await office.finish()
    _, ticket = desk.taken
    assert office.rows[0].number == str(ticket.number) and QUESTION in ticket.notes[0]


async def test_replicas_share_the_work(office, desk):
    for thread in "123":
        office.hand_over(f"Problem {thread}", thread=thread)
    await office.finish(replicas=2)
    assert len(desk.sent("create")) == len(desk.sent("note")) == 3
    assert {row.number for row in office.rows} == {str(each.number) for each in desk.taken}
    assert list(desk.people) == ["deskhand:slack:U1"]


async def test_a_rate_limit_is_waited_out_and_leaves_no_doubt(office, desk):
    office.hand_over()
    desk.fail("create", Response(429, headers={"Retry-After": "120"}))
    async with office.working():
        await until(lambda: office.rows[0].tries)
    assert office.rows[0].due_at > now() + timedelta(seconds=100)
    office.hours_pass(0)
    await office.finish()
    assert len(desk.taken) == 1 and office.told_staff == []


async def test_a_lasting_outage_is_told_and_given_up_after_a_day(office, desk, monkeypatch):
    monkeypatch.setattr("bot.helpdesk.opener.TRIES_BEFORE_TELLING", 2)
    office.hand_over()
    desk.http.fault = lambda _: Response(503)
    assert "503" in await office.fail()
    [told] = office.told_staff
    assert "I keep trying" in told and "503" in told
    desk.http.fault = None
    office.hours_pass(25)
    await office.finish()
    assert desk.taken == [] and "by hand" in office.rows[0].error


async def test_refusals_name_cause_and_fix_and_the_ticket_follows_the_fix(office, desk, make_app):
    def doctor(**changed):
        return fault_in(make_app(**desk.settings() | changed), "helpdesk")

    name = {"zendesk": "zendesk_client_secret", "intercom": "intercom_token"}[desk.name]
    wrong, setting = {name: "wrong-secret"}, f"DESKHAND_{name.upper()}"
    assert doctor() is None and desk.people == {} and desk.taken == []
    assert setting in doctor(**wrong) and setting in doctor(**{name: None})
    assert f"{desk.name.upper()}_URL" in doctor(**{f"{desk.name}_url": "ftp://127.0.0.1"})
    office.hand_over()
    await office.fail(**wrong)
    [told] = office.told_staff
    assert "401" in told and setting in told and "wrong-secret" not in told
    desk.fail("create", desk.invalid, times=1000)
    async with office.working():
        await until(lambda: "Product: cannot be blank" in office.rows[0].error)
    desk.http.fault = None
    await office.finish()
    assert len(desk.taken) == 1 and office.rows[0].error is None


async def test_the_other_ways_to_name_the_customer_and_to_sign_in(office, desk):
    office.hand_over()
    desk.people["deskhand:slack:U1"], desk.merged_into = "Known", "f" * 24
    token = {"zendesk_client_id": None, "zendesk_email": EMAIL, "zendesk_api_token": API_TOKEN}
    await office.finish(**token)
    assert desk.taken[0].requester == {"zendesk": 11, "intercom": "f" * 24}[desk.name]


async def test_what_people_write_stays_text_and_fits(office, desk):
    markup = '<img src=x> <a href="//x.example">**y**</a> ![z](/z) {{ticket.id}} {% if %}'
    office.hand_over(markup, *[f"{n} {'<é>' * 2000}" for n in range(9)], markup)
    await office.finish()
    [public], [note] = desk.taken[0].public, desk.taken[0].notes
    for html in (public, note):
        assert markup in text_of(html).replace("\u200b", "")
        assert not BeautifulSoup(html, "lxml").select("img, a")
        assert desk.name != "zendesk" or not ("{{" in html or "{%" in html)
    assert len(note.encode()) < 64_000 and "Earlier messages left out" in note


async def test_a_reopening_never_reaches_the_same_number_in_another_account(office, desk):
    office.hand_over()
    await office.finish()
    other = type(desk)()
    other.workspace = "other"
    with contextlib.closing(other.http):
        office.reopen()
        assert "no longer name" in await office.fail(**other.settings())
    assert other.sent("create") == other.sent("note") == []


async def test_deleted_words_are_not_sent_and_nothing_is_kept(office, desk):
    office.hand_over(QUESTION, "It is the March one.")
    forget_deleted(office.database, Deletion("slack", "C1", ("1.0",)))
    await office.finish()
    sent = b"".join(request.body for request in desk.http.requests)
    assert b"ledger" not in sent and b"March" in sent and "March" not in repr(office.rows)
    expire(office.database, timedelta(0))
    assert office.rows[0].number == str(desk.taken[0].number)


async def test_a_person_who_is_erased_meanwhile_gets_no_ticket(office, desk):
    office.hand_over()
    released = threading.Event()
    reached = desk.fail(None, None, held=released)  # the first request of all
    async with office.working():
        await until(reached.is_set)
        erase_person(office.database, "U1")
        released.set()
    assert office.rows == desk.taken == office.told_staff == []
