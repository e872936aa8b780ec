import asyncio
import threading

import pytest
from typer.testing import CliRunner

from adapters import allowance
from adapters.history import live
from bot.answers import Question
from deskhand import cli
from retrieval.documents import Audience, Kind, Scope
from storage.errors import DeskhandError
from tests.bot.fixtures import EXPORT
from tests.history.conftest import FIX, QUESTION
from tests.servers import discord_guild
from tests.servers.chat_fixtures import on_both_platforms
from tests.sources import describe

on_discord = pytest.mark.parametrize("platform", ["discord"], indirect=True)
TIP = "Hold the feed button for five seconds to reset the printer."


def ask(history, text=QUESTION, audience=Audience.PUBLIC):
    return history.app.engine.answer(Question(text, scope=Scope(audience)))


@on_both_platforms
async def test_solved_threads_become_redacted_tickets_for_staff(history, platform):
    mention = platform.mention(platform.second_customer)
    await history.solved(f"{QUESTION} Write to mira@example.org", f"{FIX} Thanks {mention} for it.")
    broken, _ = await history.solved("Why is the scanner so slow?", "Turn off colour scanning.")
    await platform.say("still broken", thread=broken)
    to_the_bot = await platform.say("How do I change the toner?")
    await platform.bot_says("Open the front flap and pull the cartridge.", thread=to_the_bot)
    await platform.say("that worked, thanks", thread=to_the_bot)
    await platform.say("Is anyone around?")

    report = await history.add("#support")

    [ticket] = history.documents()
    assert (ticket.kind, ticket.audience) == (Kind.TICKET, Audience.STAFF)
    assert ticket.text.startswith(FIX) and "[email]" in ticket.problem
    assert platform.second_customer not in ticket.text and "tomas" not in ticket.text
    assert report.ok and sum(report.skip_counts.values()) == 2
    assert FIX not in ask(history).text
    assert FIX in ask(history, audience=Audience.STAFF).text
    assert platform.posts == [] and platform.connections == []


@on_both_platforms
async def test_a_tick_counts_from_the_asker_and_staff_alone(history, platform):
    for number, ticker in enumerate([platform.customer, platform.agent, platform.second_customer]):
        asked = await platform.say(QUESTION)
        tip = await platform.say(f"{TIP} ({number})", thread=asked, user=platform.second_customer)
        await platform.react(tip, "✅", user=ticker)
    await history.add()
    assert history.texts() == [f"{TIP} (0)", f"{TIP} (1)"]


@on_both_platforms
async def test_a_public_thread_is_cited_with_its_link_and_date_until_it_is_private(
    history, platform
):
    platform.days_ago = 400
    asked, _ = await history.solved()
    await history.solved(EXPORT, "Ask your accountant to export them for you.")
    assert (await history.add(audience="public")).public == 2

    [cited] = ask(history).citations
    solved_on = min(each.updated_at for each in history.documents())
    assert cited.note == f"thread solved on {solved_on:%Y-%m-%d}"
    assert asked.id.replace(".", "") in cited.url
    assert ask(history, EXPORT).citations[0].kind is Kind.ARTICLE

    platform.make_private(platform.support)
    report = await history.sync()
    assert "cannot be public" in report.error and report.public == 0
    assert FIX not in ask(history).text and len(history.documents()) == 2


async def test_what_was_done_to_one_account_stays_with_staff(history):
    await history.solved()
    await history.solved("Why was I charged twice?", "I refunded $240 to your Visa, Mira.")
    for audience in ("public", "staff", "public"):
        await history.add(audience=audience)
        shown = {each.text: each.audience for each in history.documents()}
        assert shown == {FIX: audience, "I refunded $240 to your Visa, [name].": "staff"}


@pytest.mark.parametrize("closed", ["private", "shared", "staff", "unknown", "locked out"])
async def test_no_other_channel_is_ever_public(history, platform, closed):
    await history.solved()
    await history.add(audience="public" if closed == "locked out" else None)
    match closed:
        case "private":
            platform.make_private(platform.support)
        case "shared":
            platform.shared.add(platform.support)
        case "staff":
            history.configure(slack_staff_channel=platform.support)
        case "unknown":
            platform.scopes -= {"channels:read", "groups:read"}
        case "locked out":
            platform.shut_out_of(platform.support)
    seen = []

    def watch(*_):
        seen.extend(each.audience for each in history.documents())

    spec = describe(f"slack:{platform.support}", name="chat", audience="public")
    report = await asyncio.to_thread(history.app.syncer.add, spec, progress=watch)
    watch()
    assert not report.ok and set(seen) == {Audience.STAFF}


@on_both_platforms
async def test_the_sync_follows_new_edited_and_deleted_messages(history, platform):
    threads = [await history.solved(f"{QUESTION} ({n})", f"{FIX} ({n})") for n in range(5)]
    await history.add()
    await platform.edit(threads[0][1], TIP)
    await platform.delete(threads[1][1])
    await platform.delete(threads[2][0])
    await platform.say("Sorry, it is still not working.", thread=threads[3][0])
    await history.solved(fix=f"{FIX} (5)")
    assert (await history.sync()).ok
    assert history.texts() == [TIP, f"{FIX} (4)", f"{FIX} (5)"]


@on_both_platforms
async def test_a_sync_resumes_and_then_reads_only_a_few_again(history, platform, monkeypatch):
    monkeypatch.setattr(live, "RECHECKED", 2)
    for number in range(8):
        await history.solved(f"{QUESTION} ({number})")
    history.app.catalog.add(describe(f"{platform.name}:{platform.support}", name="chat"))
    stop = threading.Event()
    stopped = await history.sync(stop=stop, progress=lambda done, _: done == 5 and stop.set())
    assert not stopped.ok and history.threads_read() == 5
    assert (await history.sync()).added == 3 and history.threads_read() <= 4 + 2
    assert (await history.sync()).unchanged == 8 and history.threads_read() == 2


async def test_the_running_bot_has_an_edited_reply_read_again(bot, platform, monkeypatch):
    monkeypatch.setattr(live, "RECHECKED", 0)
    asked = await platform.say(QUESTION, channel=platform.other)
    reply = await platform.say(FIX, thread=asked, user=platform.agent)
    await bot.start()
    await asyncio.to_thread(bot.app.syncer.add, describe("slack:general", name="chat"))
    await platform.edit(reply, TIP)
    await platform.all_acknowledged()
    await asyncio.to_thread(bot.app.syncer.run, "chat")
    assert [document.text for _, document in bot.app.library.documents("chat")] == [TIP]


async def test_a_named_channel_that_the_bot_no_longer_finds_stops_being_public(history, platform):
    await history.solved()
    await history.add("support", audience="public")
    platform.shut_out_of(platform.support)
    report = await history.sync()
    assert not report.ok and (report.public, history.texts()) == (0, [FIX])


async def test_an_outage_deletes_nothing(history, platform):
    await history.solved()
    await history.add(audience="public")
    await platform.stop()
    report = await history.sync()
    assert "Could not" in report.error and report.public == 1


async def test_reading_waits_for_its_share_of_the_rate_limit_and_can_be_stopped(history, platform):
    for number in range(5):
        await history.solved(f"{QUESTION} ({number})")
    history.configure(slack_history_calls_per_minute=3)
    history.app.catalog.add(describe("slack:support", name="chat"))
    stop = threading.Event()
    sync = asyncio.create_task(history.sync(stop=stop))
    await platform.until(lambda: platform.calls.count("conversations.replies") == 3)
    await asyncio.sleep(0.3)
    stop.set()
    assert (await sync).added == 3 and history.threads_read() == 3
    allowance.allowance_for.cache_clear()


@on_discord
async def test_forums_with_their_tags_and_archived_posts(history, platform):
    posts = []
    for number in range(103):
        posts.append(post := await platform.open_post(f"Error {number} on printing", QUESTION))
        await platform.say(TIP, thread=post, user=platform.second_customer)
        await platform.set_archived(post.id, number > 0)
    for post in posts[:3]:
        platform.guild.channels[post.id]["applied_tags"] = [discord_guild.SOLVED_TAG]
    await platform.delete(posts[2])
    await history.add("help-forum")
    assert {each.title for each in history.documents()} == {f"Error {n} on printing" for n in "01"}


@on_discord
async def test_replies_in_the_channel_count_and_private_threads_do_not(history, platform):
    asked = await platform.say(QUESTION)
    await platform.say("Unrelated: who is coming on Friday?", user=platform.second_customer)
    tip = await platform.reply(asked, TIP, user=platform.second_customer)
    await platform.reply(tip, "That fixed it, thanks")
    for kind in (discord_guild.PRIVATE_THREAD, discord_guild.THREAD):
        thread = platform.guild.next_id()
        await platform.open_thread(thread, platform.support, "Help", platform.customer, kind)
        await platform.say(QUESTION, thread=thread)
        await platform.say(f"{FIX} ({kind})", thread=thread, user=platform.agent)
    await history.add()
    assert history.texts() == [TIP, f"{FIX} ({discord_guild.THREAD})"]


@pytest.mark.parametrize("who", ["customer", "agent"])
async def test_erasing_a_user_removes_their_threads_for_good(history, platform, who):
    await history.solved()
    asked = await platform.say("How do I reset my printer?", user=platform.second_customer)
    await platform.say(TIP, thread=asked, user=platform.person(1))
    await platform.say("that worked", thread=asked, user=platform.second_customer)
    await history.add()
    arguments = ["erase", "--user", getattr(platform, who), "--yes"]
    done = await asyncio.to_thread(CliRunner().invoke, cli.app, arguments)
    assert "1 solved thread" in done.output and "Erased." in done.output
    assert history.texts() == [TIP]
    await history.sync()
    assert history.texts() == [TIP]


@on_both_platforms
async def test_a_wrong_channel_is_explained_and_not_kept(history, platform):
    assert "named 'suport'" in (await history.add("suport")).error
    assert history.app.catalog.find("chat") is None


def test_a_channel_is_named_as_people_copy_it(make_app):
    for typed, location in {
        "Slack:#support": "slack:support",
        "https://tidepool.slack.com/archives/C0123ABC": "slack:C0123ABC",
        "discord:<#900000000000000010>": "discord:900000000000000010",
        "https://discord.com/channels/9001/9002": "discord:9002",
    }.items():
        assert describe(typed).location == location
    with pytest.raises(DeskhandError, match="names no channel"):
        describe("slack:")
    assert "not connected" in make_app().syncer.add(describe("discord:help")).error
