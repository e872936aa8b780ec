"""What the customer, the card and the console hear of a ticket."""

import asyncio
import signal
import threading
from datetime import timedelta

import httpx
import pytest
from sqlmodel import col

from bot.staff.handover.handovers import close
from bot.staff.tables import HandoverRow, HelpdeskTicketRow
from deskhand.runtime.web import sign_in_link
from retrieval.documents import Kind
from tests.adapters.web.served import Served, page_of
from tests.bot.helpdesk.conftest import on_both_helpdesks
from tests.bot.helpdesk.test_opening import text_of
from tests.deskhand.test_checks import fault_in
from tests.servers.chat_driver import until
from tests.servers.plain_http import HANG_UP, Response
from tests.servers.ticket_desks import FIRST_NUMBER
from tests.sources import describe

NUMBER = str(FIRST_NUMBER)
ACCENTS = "Accents look wrong when I open the exported CSV in Excel?"
SOLUTION = "Open Settings, choose Exports and set the encoding to Latin-9."
# In pieces, so that no scanner takes it for a real one.
KEY = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"


async def settled(bot):
    await until(lambda: not bot.rows(HelpdeskTicketRow, col(HelpdeskTicketRow.due_at).is_not(None)))
    await bot.settle()


def numbers_told(platform):
    return [post for post in platform.posts_in(platform.support) if NUMBER in post.text]


def console_links(bot, conversation_id):
    with httpx.Client(base_url=bot.url, follow_redirects=True) as http:
        console = Served(bot.app, bot.url, http)
        console.press(console.open(sign_in_link(bot.app, "Agent", bot.url)), "Sign in")
        page = page_of(console.open(f"/conversations/{conversation_id}"))
    return {link.text: link["href"] for link in page.select("main a")}


def synced_back(bot, desk):
    desk.scope = "read"
    spec = describe(desk.url, name="back", type=desk.name, kind=Kind.TICKET)
    assert bot.app.syncer.add(spec).ok
    desk.scope = "read tickets:write users:write"
    documents = [document for _, document in bot.app.library.documents("back")]
    bot.app.syncer.remove("back")
    return documents


@pytest.mark.parametrize(
    "desk", ["zendesk", pytest.param("intercom", marks=pytest.mark.long)], indirect=True
)
async def test_a_handover_becomes_one_ticket_that_everyone_hears_of(platform, bot, desk):
    await bot.start(**desk.settings())
    released = threading.Event()
    desk.fail("create", None, held=released)
    said, answer = await bot.ask(ACCENTS)
    request, coming = await bot.ask(f"I want a human. {KEY}", thread=said)
    card = await bot.staff_post("asked for a person")
    assert "passed this" in coming.text and desk.taken == []

    released.set()
    await platform.replies_to(request, 2)
    await settled(bot)
    [ticket], [row], [handover] = desk.taken, bot.rows(HelpdeskTicketRow), bot.rows(HandoverRow)
    [public], [note] = ticket.public, ticket.notes
    assert f"ticket {NUMBER}" in card.text and row.url in card.links and row.url.endswith(NUMBER)
    links = await asyncio.to_thread(console_links, bot, handover.conversation_id)
    assert links[f"{desk.name.title()} ticket {NUMBER}"] == row.url
    assert ACCENTS in public and "I want a human" in note and KEY not in public + note
    for private in ("What I tried", "UTF-8 for Excel", "Transcript", "open the thread"):
        assert private in note and private not in public
    assert answer.text[:20] in text_of(note).partition("Transcript")[2]

    desk.solve(ticket)
    assert await asyncio.to_thread(synced_back, bot, desk) == []
    desk.solve(ticket, SOLUTION)
    [case] = await asyncio.to_thread(synced_back, bot, desk)
    assert SOLUTION in case.text and "Accents look wrong" in repr(case)
    assert "UTF-8" not in repr(case) and "Deskhand" not in repr(case)

    await bot.press(card, "Resolve", platform.agent)
    await bot.ask("I want a human", thread=said)
    await until(lambda: len(ticket.notes) == 2)
    await settled(bot)
    assert len(desk.taken) == 1 and ticket.state == "open" and "Reopened" in ticket.notes[1]
    assert row.url in (await bot.staff_post("Reopened")).links
    assert len(numbers_told(platform)) == 1


async def test_the_helpdesk_alone_takes_a_handover_and_no_ticket_is_made_up(
    platform, bot, desk, monkeypatch
):
    monkeypatch.setattr("bot.staff.handover.dispatcher.SLOW_HELPDESK", timedelta(seconds=0.1))
    await bot.start(**desk.settings(), **platform.settings(staff_channel=None))
    released = threading.Event()
    desk.fail("create", desk.invalid, held=released, times=10**6)
    said, asking = await bot.ask("I want a human")
    released.set()
    _, failed = await platform.replies_to(said, 2)
    assert "contacting" in asking.text and "nobody has been notified" in failed.text
    assert "Product: cannot be blank" in await asyncio.to_thread(fault_in, bot.app, "helpdesk")

    again = await platform.say("I want a human", thread=said)
    await platform.until(lambda: any("nobody" in p.text for p in platform.posts_after(again)))
    assert len(bot.rows(HandoverRow)) == 2 and numbers_told(platform) == []
    desk.http.fault = None
    await settled(bot)
    [told] = numbers_told(platform)
    assert "helpdesk" in told.text and len(desk.taken) == 1

    desk.taken[0].state = "closed"
    with bot.app.database.writing() as session:
        close(session.get_one(HandoverRow, bot.rows(HelpdeskTicketRow)[0].handover_id), "Agent")
    again = await platform.say("I want a human", thread=said)
    await platform.until(lambda: any("nobody" in p.text for p in platform.posts_after(again)))
    assert len(desk.taken) == 1
    await platform.say("I want a human", thread=said)
    await platform.until(lambda: str(FIRST_NUMBER + 1) in platform.posts[-1].text)


async def test_old_handovers_get_no_ticket_and_shadow_mode_says_nothing(platform, bot, desk):
    await bot.start()
    await bot.ask("I want a human")
    await bot.start(**desk.settings(), **platform.settings(channels=f"{platform.support}:shadow"))
    desk.fail("create", Response(403), times=10**6)
    said = await platform.say(
        "My lawyer will be in touch about this", user=platform.second_customer
    )
    card = await bot.staff_post("no ticket")
    assert "403" in card.text and "CLIENT_SECRET" in card.text
    desk.http.fault = None
    await settled(bot)
    [ticket] = desk.taken
    assert "lawyer" in ticket.public[0] and platform.posts_after(said) == []
    assert f"ticket {NUMBER}" in card.text and "403" not in card.text


@pytest.mark.long
@on_both_helpdesks
@pytest.mark.parametrize("step", ["create", "note"])
async def test_a_kill_after_the_helpdesk_stored_it_repeats_nothing(
    slack, run, sample_home, desk, step
):
    settings = desk.settings() | {"lease_seconds": 1}
    first, released = await run(slack, **settings), threading.Event()
    await first.ready()
    reached = desk.fail(step, HANG_UP, stored=True, held=released)
    await slack.say("I want a human")
    await until(reached.is_set, seconds=60)
    first.send(signal.SIGKILL)
    await first.exit_code()
    released.set()
    desk.hours_pass()
    for replica in [await run(slack, **settings), await run(slack, **settings)]:
        await replica.ready()
    await slack.until(lambda: numbers_told(slack) and desk.taken[0].notes)
    await slack.until(lambda: NUMBER in slack.posts_in(slack.staff_channel)[0].text)
    await asyncio.sleep(2)  # past the dead process's leases
    [ticket] = desk.taken
    assert len(ticket.notes) == len(numbers_told(slack)) == 1
