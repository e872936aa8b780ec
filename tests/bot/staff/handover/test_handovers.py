import hashlib
import hmac
import json
from datetime import timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.staff.tables import HandoverRow
from bot.store.tables import MessageRow
from storage.values import now
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, UNKNOWN, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord


async def test_customer_is_told_once_and_only_after_the_card(platform, bot):
    await bot.start()
    said, _ = await bot.ask("Accents look wrong when I open the exported CSV in Excel?")
    stall = platform.stall_next_post(stored=True)
    request = await platform.say("I want a human", thread=said)
    await platform.redeliver(request)
    await stall.reached.wait()
    assert platform.posts_after(request) == []
    stall.release()
    await platform.replies_to(request)
    await platform.say("talk to a person!!", thread=said)
    await bot.settle()
    told, assured = platform.posts_after(request)
    card, nudge = platform.posts_in(platform.staff_channel)
    assert "passed this" in told.text and "has this" in assured.text and nudge.thread == card.id
    assert "Accents look wrong when" in card.text and "UTF-8 for Excel" in card.text

    form = await platform.form(await platform.click(card, "ticket 1001", user=platform.agent))
    assert "UTF-8 for Excel" in repr(form.values) and "Maëlle" not in repr(form.values)


@pytest.mark.parametrize("staff_channel", [None, "404404"])
async def test_customer_hears_when_nobody_was_notified(platform, bot, staff_channel):
    await bot.start(**platform.settings(staff_channel=staff_channel))
    said, told = await bot.ask("I want a human")
    assert "nobody has been notified" in told.text
    assert cites((await bot.ask(thread=said))[1], EXPORT_URL)


async def test_late_card_is_first_admitted_and_then_confirmed(platform, bot, monkeypatch):
    monkeypatch.setattr("bot.conversation.post_failures.LONGEST_BACKOFF_SECONDS", 0)
    await bot.start(handover_wait_seconds=0.3)
    stall = platform.stall_next_post()
    said, failed = await bot.ask("I want a human")
    stall.release()
    _, coming = await platform.replies_to(said, 2)
    assert "nobody has been notified" in failed.text and "passed this" in coming.text


async def test_decline_offers_a_person_and_an_unclaimed_card_is_raised_again(platform, bot):
    await bot.start(remind_minutes=0.005)
    said, declined = await bot.ask(UNKNOWN)
    assert declined.buttons == ["Talk to a person"]
    await platform.say("yes please", thread=said)
    card, reminder = await bot.staff_post("no answer"), await bot.staff_post("Still unclaimed")
    assert "asked already" in (await bot.press(declined, "Talk to a person")).text
    claimed = await bot.press(reminder, "Claim", platform.agent)
    await platform.until(lambda: "claimed by" in card.text and "Claim" not in reminder.buttons)
    await bot.press(claimed, "Undo", platform.agent)
    await platform.until(lambda: "Claim" in card.buttons)


async def test_agents_reply_silences_the_bot_in_mid_answer_until_handed_back(platform, bot):
    await bot.start()
    async with bot.held_in_mid_answer(lambda: platform.say(EXPORT)) as said:
        await platform.say("Let me look.", thread=said, user=platform.agent)
        await platform.until(lambda: bot.rows(MessageRow, MessageRow.from_staff))
    await platform.say(EXPORT, thread=said, mention=True)
    await bot.settle()
    assert platform.posts == []
    as_agent = {"thread": said, "user": platform.agent, "mention": True}
    assert cites((await bot.ask(**as_agent))[1], EXPORT_URL)
    _, offer = await bot.ask("learn", **as_agent)
    form = await platform.form(await platform.click(offer, "Save", user=platform.agent))
    assert list(form.values.values()) == [EXPORT, "Let me look."]
    await bot.ask("hand back", **as_agent)
    assert "14 days" in (await bot.ask(REFUND, thread=said))[1].text


async def test_agents_reply_cancels_an_answer_that_waits_to_be_posted_again(platform, bot):
    await bot.start(**platform.settings(timeout_seconds=1))
    stall = platform.stall_next_post()
    said = await platform.say(EXPORT)
    await stall.reached.wait()
    await platform.say("Let me look.", thread=said, user=platform.agent)
    await bot.settle()
    assert platform.posts == []


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_dm_is_relayed_both_ways_and_staff_talk_is_not(platform, bot):
    agent = platform.agent
    await bot.start()
    request = await platform.dm("My account was hacked")
    [told] = await platform.replies_to(request)
    assert "one for a person" in told.text
    card = await bot.staff_post("always goes to a person")
    await bot.staff_post("start your reply with send:")
    reply = await platform.say(
        "send: Locked [it](#) <b>: https://x.example/a_b_c", thread=card, user=agent
    )
    await platform.redeliver(reply)
    await platform.say(
        f"{platform.mention(platform.second_customer)} fraud?", thread=card, user=agent
    )
    await platform.say("I am not staff", thread=card, user=platform.second_customer)
    await platform.replies_to(request, 2)
    await platform.dm(EXPORT)
    assert (await bot.staff_post(f"Customer: {EXPORT}")).thread == card.id
    await bot.settle()
    _, relayed = platform.posts_after(request)
    assert relayed.text == "Support team: Locked [it](#) <b>: https://x.example/a_b_c"

    await bot.press(card, "Resolve", agent)
    await platform.say("Too late", thread=card, user=agent)
    await bot.staff_post("did not send")
    await platform.dm(EXPORT)
    await bot.settle()
    _, _, closed, answer = platform.posts_after(request)
    assert "closed" in closed.text and cites(answer, EXPORT_URL)


async def test_one_staff_channel_serves_both_platforms_and_names_its_hours(slack, discord, bot_on):
    bot, day = bot_on(slack), now() + timedelta(days=2)
    await bot.start(discord, discord_staff_channel=None, support_hours=f"{day:%a} 9-17")
    request = await discord.dm("Can I speak to someone?")
    [told] = await discord.replies_to(request)
    assert f"back on {day:%A} at 09:00" in told.text
    await slack.say("Send: Hello!", thread=await bot.staff_post("asked for"), user=slack.agent)
    assert "Hello!" in (await discord.replies_to(request, 2))[1].text


async def test_webhook_is_signed_and_repeated_until_accepted(slack, bot_on, monkeypatch):
    monkeypatch.setattr("bot.staff.handover.webhooks.LONGEST_BACKOFF_SECONDS", 0)
    received = []

    async def helpdesk(request):
        received.append((request.headers, await request.read()))
        return web.Response(status=503 if len(received) == 1 else 204)

    app = web.Application()
    app.router.add_post("/hook", helpdesk)
    bot = bot_on(slack)
    async with TestServer(app) as server:
        url = str(server.make_url("/hook"))
        await bot.start(slack_staff_channel=None, webhook_url=url, webhook_secret="shared")
        _, told = await bot.ask("My lawyer will be in touch about this")
    (_, first), (headers, body) = received
    signed = f"{headers['X-Deskhand-Timestamp']}.".encode() + body
    digest = hmac.new(b"shared", signed, hashlib.sha256).hexdigest()
    assert headers["X-Deskhand-Signature"] == f"sha256={digest}" and first == body
    assert json.loads(body)["handover"] == bot.rows(HandoverRow)[0].id
    assert "helpdesk" in told.text and "Someone will reply" not in told.text
