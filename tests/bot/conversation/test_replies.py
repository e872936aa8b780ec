"""Who gets a reply, and that it is exactly one."""

from dataclasses import replace

import pytest

from bot.store.tables import AnswerRow
from retrieval.indexes.protocol import IndexUnavailable
from tests.bot.fixtures import EXPORT, EXPORT_URL, UNKNOWN, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

SECRET = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"
CARD = "4539 1488 0343 6467"


async def test_redelivered_and_edited_mention_gets_one_cited_reply(platform, bot):
    await bot.start()
    said = await platform.say(EXPORT, channel=platform.other, mention=True)
    await platform.redeliver(said, times=3)
    await platform.edit(said, f"{EXPORT} As CSV?")
    await bot.settle()
    [reply] = platform.posts
    assert reply.thread == said.id and cites(reply, EXPORT_URL) and "More > Export" in reply.text


async def test_burst_gets_one_reply_about_all_of_it(platform, bot):
    await bot.start(burst_seconds=0.5)
    for text in ("hi", "export fails", "error E42"):
        await platform.say(text)
    await platform.until(lambda: platform.posts)
    await bot.settle()
    [reply] = platform.posts
    assert "Include attachments" in reply.text and cites(
        reply, "https://help.example.com/error-codes"
    )


async def test_chatter_announcements_bots_and_bystanders_get_silence(platform, bot):
    await bot.start()
    said, reply = await bot.ask()
    await platform.bot_says(EXPORT, thread=said)
    await platform.bot_says(EXPORT, thread=said, webhook=True)
    await platform.say(EXPORT, thread=said, user=platform.second_customer)
    await platform.say("Had a lovely weekend at the coast with the whole family")
    await platform.say("Exports fail today. Can you bear with us?", user=platform.agent)
    await platform.say(
        f"{platform.mention(platform.agent)} {EXPORT}", user=platform.second_customer
    )
    await platform.say(EXPORT, channel=platform.other, user=platform.second_customer)
    await bot.settle()
    assert platform.posts == [reply]


async def test_small_talk_causes_no_search(platform, bot):
    await bot.start()
    bot.app.search.find = None
    _, thanks = await bot.ask("thanks!", mention=True)
    _, bare = await bot.ask("", mention=True)
    await platform.say("🙂", mention=True)
    await bot.settle()
    assert platform.posts == [thanks, bare]
    assert "welcome" in thanks.text and "like to know" in bare.text


@on_slack_and_in_long_runs_on_discord
async def test_forum_post_is_answered_from_title_and_late_body(platform, bot):
    await bot.start()
    said = await platform.open_post("Export stops halfway", "It shows error E42", delay=0.3)
    await bot.settle()
    [reply] = platform.posts_after(said)
    assert "Include attachments" in reply.text
    assert bot.rows(AnswerRow, AnswerRow.question == "Export stops halfway\nIt shows error E42")


async def test_modes_and_source_limits(platform, bot):
    channels = f"{platform.support}:confident,{platform.forum}:questions:manuals"
    await bot.start(**platform.settings(channels=channels))
    unsure = await platform.say(UNKNOWN, user=platform.second_customer)
    _, sure = await bot.ask()
    _, limited = await bot.ask(channel=platform.forum)
    await bot.settle()
    assert platform.posts_after(unsure) == []
    assert cites(sure, EXPORT_URL)
    assert "couldn't find" in limited.text and limited.links == []


async def test_tickets_serve_the_staff_channel_only(platform, bot):
    await bot.start()
    question = "We have two records for one client. Can they be combined?"
    as_agent = {"user": platform.agent, "mention": True}
    _, private = await bot.ask(question, channel=platform.staff_channel, **as_agent)
    _, public = await bot.ask(question, **as_agent)
    [direct] = await platform.replies_to(await platform.dm(question, user=platform.agent))
    assert "More > Merge" in private.text and "Talk to a person" not in private.buttons
    assert "Merge" not in public.text + direct.text


async def test_follow_up_after_a_restart_keeps_the_topic(platform, bot):
    await bot.start()
    said, first = await bot.ask("How do I put a timer widget on my iPhone home screen?")
    await bot.start()
    _, reply = await bot.ask("and on Android?", thread=said)
    assert cites(reply, "https://help.example.com/mobile-apps#android")
    assert (first.text + reply.text).count("Widgets") == 1


async def test_working_sign_shows_until_the_reply(platform, bot):
    await bot.start()
    async with bot.held_in_mid_answer(lambda: platform.say(EXPORT)) as said:
        await platform.until(lambda: said.id in platform.working, "the sign")
    await platform.replies_to(said)
    await platform.until(lambda: not platform.working, "the sign to go")


async def test_failures_get_an_apology_in_the_teams_words(platform, bot, tmp_path):
    (tmp_path / "de.toml").write_text('apology = "Entschuldigung."\ntalk_to_a_person = "Mensch"')
    await bot.start(phrases=tmp_path / "de.toml")
    errors = [RuntimeError("a bug"), IndexUnavailable("The cluster is down.")]

    def fail(*_):
        raise errors.pop(0)

    bot.app.search.find = fail
    (_, apology), (_, outage) = await bot.ask(), await bot.ask()
    assert (apology.text, apology.buttons) == ("Entschuldigung.", ["Mensch"])
    assert "search is unavailable" in outage.text


@pytest.mark.long
async def test_failing_cut_and_stalled_posts_arrive_once(platform, bot, monkeypatch):
    monkeypatch.setattr("bot.conversation.post_failures.LONGEST_BACKOFF_SECONDS", 0)
    await bot.start(**platform.settings(timeout_seconds=1))
    for plan in (platform.fail_next_post, platform.cut_next_post, platform.stall_next_post):
        for stored in (True, False):
            fault = plan(stored=stored)
            said = await platform.say("hello", mention=True)
            await fault.reached.wait()
            await bot.settle()
            fault.release()
            assert len(platform.posts_after(said)) == 1, fault


async def test_long_hostile_answer_is_split_in_order_and_pings_nobody(platform, bot):
    await bot.start()
    code = "\n".join(f"line_{n} = a && b" for n in range(220))
    text = f"@everyone <!channel> <@&1> {'& ' * 100}\n\n```\n{code}\n```\n\nThe end."
    answer = bot.app.engine.answer
    bot.app.engine.answer = lambda q: answer(q) if q.text == "ok" else replace(answer(q), text=text)
    said = await platform.say(f"{EXPORT} <@&1>", mention=True)
    await bot.settle()
    parts = platform.posts_after(said)
    whole = "\n".join(part.text for part in parts)
    assert [line for line in whole.splitlines() if line.startswith("line_")] == code.splitlines()
    assert len(parts) > 1 and all(part.markup.count("```") % 2 == 0 for part in parts)
    assert [bool(part.buttons) for part in parts] == [False] * (len(parts) - 1) + [True]


async def test_secrets_and_cards_reach_neither_engine_nor_disk_nor_staff(platform, bot):
    await bot.start()
    asked, answer = [], bot.app.engine.answer
    bot.app.engine.answer = lambda question: asked.append(question) or answer(question)
    said = await platform.say(f"{EXPORT} My key is {SECRET}", channel=platform.other)
    _, reply = await bot.ask("", thread=said, mention=True)
    await bot.ask(f"And with the key {SECRET}, how do I export one invoice?", thread=said)
    await bot.ask(f"I want a human, you charged my card {CARD} twice", thread=said)
    await bot.settle()
    assert cites(reply, EXPORT_URL)
    files = b"".join(path.read_bytes() for path in bot.app.settings.home.glob("deskhand.db*"))
    for secret in (SECRET, CARD):
        assert secret not in repr([asked, platform.posts]) and secret.encode() not in files


async def test_silent_socket_is_replaced(platform, bot, caplog):
    platform.heartbeat_seconds = 0.2
    await bot.start(**platform.settings(silence_seconds=0.6))
    platform.go_silent()
    await platform.wait_connected()
    _, reply = await bot.ask()
    assert cites(reply, EXPORT_URL) and "econnected" in caplog.text


async def test_ask_command_is_never_left_hanging(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    [answer] = await discord.replies_to(await discord.ask(EXPORT))
    [nod] = await discord.replies_to(await discord.ask("ok"))
    asking, coming = await discord.replies_to(await discord.ask("I want a human"), 2)
    await discord.replies_to(await discord.ask("pause", user=discord.agent))
    [paused] = await discord.replies_to(await discord.ask(EXPORT))
    assert cites(answer, EXPORT_URL) and "like to know" in nod.text
    assert "contacting" in asking.text and "passed this" in coming.text
    assert "not answering" in paused.text
