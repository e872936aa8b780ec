"""The `Chat` contract, second half: what the bot posts, and reads back."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.chat import Button, ChatRefused, ChatUnavailable, Place, Post, Reference
from tests.adapters.harness import delivery, under
from tests.servers.chat_driver import until

URL = "https://help.example.com/export?format=csv&lang=en#steps"
CITED = Post(
    "Open **Billing**. [1]",
    (Reference(1, "Billing > Export", URL, "updated 3 May"), Reference(2, "A past case")),
    "Was this helpful?",
    (Button("vote:up:7", "👍"), Button("vote:down:7", "👎")),
)


async def test_reply_lands_in_the_thread_with_sources_and_buttons(platform, bot):
    question = await platform.say("How do I export?")
    posted = await bot.chat.post(delivery(under(question), CITED))
    [reply] = await platform.replies_to(question)
    assert (reply.id, reply.thread) == (posted, question.id)
    assert [line for line in reply.text.splitlines() if line] == [
        "Open Billing. [1]",
        "[1] Billing > Export · updated 3 May",
        "[2] A past case",
        "Was this helpful?",
    ]
    assert (reply.links, reply.buttons) == ([URL], ["👍", "👎"])


async def test_posts_to_a_dm_a_channel_and_a_forum_post(platform, bot):
    direct = await platform.dm("Export fails")
    await bot.send(Place(direct.channel, direct=True), "In private.")
    assert [reply.text for reply in await platform.replies_to(direct)] == ["In private."]

    [card] = await bot.send(Place(platform.staff_channel), "A customer needs a person.")
    assert (card.channel, card.thread) == (platform.staff_channel, None)

    post = await platform.open_post("Export fails", "Error E42")
    await bot.send(under(post), "Sign in again.")
    assert [reply.thread for reply in await platform.replies_to(post)] == [post.id]


@pytest.mark.parametrize("text", ["x" * 3001, "y" * 2800 + "&" * 100, "🙂" * 2500], ids=len)
async def test_long_answer_is_accepted_whole_with_its_footer_last(platform, bot, text):
    *first, last = await bot.answer(replace(CITED, text=text))
    assert "".join(reply.text for reply in [*first, last]).startswith(text)
    assert (last.links, last.buttons) == ([URL], ["👍", "👎"])
    assert not any(reply.links or reply.buttons for reply in first)


async def test_long_code_keeps_every_line_and_closes_its_fences(platform, bot):
    code = [f"    if a < {n} && b > *p_{n}: run()" for n in range(150)]
    parts = await bot.answer("Run this:\n\n```python\n" + "\n".join(code) + "\n```\n\nThen wait.")
    assert len(parts) > 1
    assert all(part.markup.count("```") in (0, 2) for part in parts)
    shown = "\n".join(part.text for part in parts).splitlines()
    assert shown == ["Run this:", *code, "Then wait."]


async def test_no_text_pings_anyone(platform, bot):
    loud = f"@everyone @here @channel <!channel> <@&1> <!subteam^S1> {platform.mention('42')}"
    question = await platform.say(loud)
    text = f"{loud}\n\n`{loud}`\n\n```\n{loud}\n```\n\n[{loud}]({URL}) [all](!channel) [you](@U1)"
    post = Post(text, (Reference(1, loud, "!channel", loud),), loud, (Button("a", loud),))
    [reply] = await bot.send(under(question), post)
    await bot.chat.edit(under(question), reply.id, post)
    assert platform.pinged == []
    assert reply.text.startswith(loud)


async def test_rate_limited_post_is_sent_once(platform, bot):
    limit = platform.rate_limit_next_post()
    replies = await bot.answer("Open Billing.")
    assert limit.reached.is_set()
    assert len(replies) == len(platform.posts) == 1


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize("fault", ["fail_next_post", "cut_next_post"])
async def test_find_tells_whether_a_failed_post_arrived(platform, bot, connect, fault, stored):
    platform.nonce_seconds = 0
    question = await platform.say("How do I export?")
    await bot.send(under(question), "One moment.")
    unsure = delivery(under(question), CITED)
    getattr(platform, fault)(stored=stored)
    with pytest.raises(ChatUnavailable):
        await bot.chat.post(unsure)
    assert len(platform.posts) == 1 + stored

    restarted = await connect(platform)
    assert await restarted.chat.find(unsure) == (platform.posts[-1].id if stored else None)


async def test_find_reads_past_one_page_and_is_not_fooled_by_the_same_words(platform, bot):
    platform.page_size = 50
    question = await platform.say("How do I export?")
    first, second = delivery(under(question)), delivery(under(question))
    assert await bot.chat.find(first) is None
    for _ in range(101):
        await platform.say("Open Billing.", thread=question)
    posted = await bot.chat.post(first)
    assert (await bot.chat.find(first), await bot.chat.find(second)) == (posted, None)


async def test_find_looks_at_the_top_of_a_channel_too(platform, bot):
    card = delivery(Place(platform.staff_channel))
    assert await bot.chat.post(card) == await bot.chat.find(card)


async def test_stalled_post_times_out_and_can_be_found(platform, connect):
    bot = await connect(platform, timeout_seconds=2)
    unsure = delivery(Place(platform.staff_channel))
    platform.stall_next_post(stored=True)
    with pytest.raises(ChatUnavailable, match="Timeout"):
        await bot.chat.post(unsure)
    assert await bot.chat.find(unsure) == platform.posts[0].id


async def test_unknown_channel_is_refused_with_a_fix(bot):
    with pytest.raises(ChatRefused, match="Check the channel's id"):
        await bot.chat.post(delivery(Place("404")))


async def test_edit_replaces_text_and_buttons(platform, bot):
    question = await platform.say("How do I export?")
    [reply] = await bot.send(under(question), CITED)
    await bot.chat.edit(under(question), reply.id, Post("Corrected: open *Reports*."))
    assert (reply.text, reply.links, reply.buttons) == ("Corrected: open Reports.", [], [])
    with pytest.raises(ChatRefused):
        await bot.chat.edit(under(question), "1", CITED)


async def test_history_is_peoples_latest_messages_and_the_first(platform, bot):
    platform.page_size = 2

    async def texts(place, limit):
        return [message.text for message in await bot.chat.history(place, limit)]

    question = await platform.say("Export fails", mention=True)
    assert await texts(under(question), 5) == ["Export fails"]
    await bot.send(under(question), "Which app?")
    for text in ("Android", "Version 3", "On Wi-Fi"):
        await platform.say(text, thread=question)
    await platform.bot_says("Build passed", thread=question)
    assert await texts(under(question), 9) == ["Export fails", "Android", "Version 3", "On Wi-Fi"]
    assert await texts(under(question), 3) == ["Export fails", "Version 3", "On Wi-Fi"]
    first, last = await bot.chat.history(under(question), 2)
    assert (first.thread, first.to_bot) == (None, True)
    assert (last.channel, last.thread) == (platform.support, question.id)

    for text in ("Second", "Third", "Fourth"):
        await platform.say(text)
    assert await texts(Place(platform.support), 3) == ["Second", "Third", "Fourth"]


async def test_written_since_is_what_people_wrote_in_a_channel_and_its_threads(platform, bot):
    old = await platform.say("Export fails")
    await bot.send(under(old), "Which app?")
    since = (await bot.heard(old)).sent_at + timedelta(milliseconds=1)
    await until(lambda: datetime.now(UTC) > since + timedelta(milliseconds=1))
    written = [await platform.say("Android", thread=old), await platform.say("Import fails")]
    await platform.bot_says("Build passed")
    await platform.say("Lunch?", channel=platform.other)
    found = await bot.chat.written_since(platform.support, since)
    assert [(m.id, m.channel, m.thread, m.author.id, m.text) for m in found] == [
        (said.id, said.channel, said.thread, said.user, said.text) for said in written
    ]
    with pytest.raises(ChatRefused, match="404404"):
        await bot.chat.written_since("404404", since)


async def test_working_sign_comes_and_goes_wherever_the_message_is(platform, bot, caplog):
    question = await platform.say("Export fails")
    follow_up = await platform.say("On Android", thread=question)
    for said in (question, follow_up, await platform.dm("Hi"), await platform.open_post("A", "B")):
        message = await bot.heard(said)
        await bot.chat.show_working(message, True)
        await bot.chat.show_working(message, True)
        assert platform.working == {said.id}
        await bot.chat.show_working(message, False)
        assert platform.working == set()
    assert (bot.notes.reactions, caplog.text) == ([], "")

    await bot.chat.show_working(replace(message, id="1"), True)
    assert "working sign" in caplog.text
