import asyncio
from dataclasses import replace

import pytest

from adapters.discord.access import invite_link
from bot.chat import Button, ChatRefused, ChatUnavailable, Form, FormField, Place, Post
from storage.errors import DeskhandError
from tests.adapters.harness import delivery, under
from tests.servers.discord_guild import APPLICATION, PERMISSION_BITS, PRIVATE_THREAD, bits

VOTE = Post("Open Billing.", buttons=(Button("vote:up:7", "👍"),))


@pytest.fixture
def platform(discord):
    return discord


async def asked(bot, question="How do I *export*, @everyone?", **where):
    said = await bot.server.ask(question, **where)
    return said, under(said, reply_token=(await bot.heard(said)).reply_token)


async def test_check_gives_an_invite_link_with_only_the_permissions_in_use(bot):
    link = invite_link(APPLICATION)
    assert f"Invite link: {link}" in await bot.chat.check()
    needed = bits(PERMISSION_BITS.keys() - {"manage_threads"})
    assert link.endswith(f"scope=bot+applications.commands&permissions={needed}")


async def test_check_says_what_the_optional_permission_would_turn_on(discord, connect):
    discord.guild.denied = {"manage_threads"}
    notes = "\n".join(await (await connect(discord)).chat.check())
    assert "Manage Threads turns on the solved tag" in notes


@pytest.mark.parametrize(
    ("setting", "value", "fix"),
    [
        ("message_content_intent", False, "Turn on Message Content Intent"),
        ("close_on_identify", 4014, "Turn on Message Content Intent"),
        ("close_on_identify", 4004, "DESKHAND_DISCORD_TOKEN"),
        ("interactions_endpoint_url", "https://example.com/hook", "Clear Interactions Endpoint"),
    ],
)
async def test_wrong_portal_setting_stops_start(discord, connect, setting, value, fix):
    setattr(discord, setting, value)
    with pytest.raises(DeskhandError, match=fix):
        await connect(discord)


async def test_wrong_gateway_address_stops_start(discord, connect):
    with pytest.raises(ChatUnavailable, match="DESKHAND_DISCORD_GATEWAY_URL"):
        await connect(discord, gateway_url=f"ws://{discord.address}/elsewhere")


async def test_command_is_registered_once(discord, bot, connect):
    registered = discord.commands
    await connect(discord)
    assert discord.commands is registered


async def test_mention_of_the_bots_role_is_a_mention(discord, bot):
    message = await bot.heard(await discord.say(f"<@&{discord.bot_role}> export fails"))
    assert (message.text, message.to_bot, message.to_others) == ("export fails", True, False)


async def test_roles_channels_and_custom_emoji_are_made_readable(discord, bot):
    text = f"<@&{discord.staff_group}> <@{discord.agent}> see <#{discord.other}> <:wave:123>"
    message = await bot.heard(await discord.say(text))
    assert (message.text, message.to_others) == ("@Support @ines see #general", True)


async def test_forum_post_is_one_message_with_its_title(discord, bot):
    post = await discord.open_post("Export fails", "Error E42", delay=0.1)
    message = await bot.heard(post)
    assert (message.channel, message.thread) == (discord.forum, None)
    assert (message.title, message.text) == ("Export fails", "Error E42")
    follow_up = await bot.heard(await discord.say("On Android", thread=post))
    assert (follow_up.channel, follow_up.thread, follow_up.title) == (discord.forum, post.id, "")
    assert bot.notes.messages == [message, follow_up]
    history = await bot.chat.history(under(post), 5)
    assert [(m.id, m.title) for m in history] == [(post.id, "Export fails"), (follow_up.id, "")]


async def test_forum_post_without_its_first_message_is_worth_another_try(discord, bot):
    thread = await discord.open_thread(discord.guild.next_id(), discord.forum, "New", discord.agent)
    with pytest.raises(ChatUnavailable, match="40058"):
        await bot.chat.post(delivery(Place(discord.forum, thread["id"])))


async def test_thread_is_opened_once_and_named_within_the_limit(discord, bot):
    question = await discord.say("Why\ndoes @everyone " + "really " * 30)
    discord.beaten_to_threads = True
    await bot.send(under(question), "One")
    await bot.send(under(question), "Two")
    assert [reply.thread for reply in discord.posts] == [question.id] * 2
    assert sum("160004" in refusal for refusal in discord.refusals) == 1
    assert discord.guild.channels[question.id]["name"].startswith("Why does @\u200beveryone")


@pytest.mark.parametrize("lacking", ["create_public_threads", "send_messages_in_threads", None])
async def test_without_threads_the_answer_is_a_reply_in_the_channel(discord, connect, lacking):
    discord.guild.denied = {lacking}
    bot = await connect(discord)
    question = await discord.say("Export?", channel=discord.support if lacking else discord.voice)
    sent = delivery(under(question))
    await bot.chat.post(sent)
    [reply] = await discord.replies_to(question)
    assert (reply.thread, reply.replies_to, discord.pinged) == (None, question.id, [])
    assert question.id not in discord.guild.channels
    assert await bot.chat.find(sent) == reply.id
    elsewhere = under(await discord.say("Import?", channel=question.channel))
    assert await bot.chat.find(replace(sent, place=elsewhere)) is None
    await bot.chat.edit(under(question), reply.id, Post("Open Reports."))
    assert reply.text == "Open Reports."

    follow_up = await bot.heard(await discord.reply(reply, "And on Android?"))
    assert (follow_up.to_bot, follow_up.replies_to) == (True, reply.id)
    aside = await bot.heard(await discord.reply(question, "Me too", user=discord.second_customer))
    assert (aside.to_bot, aside.to_others) == (False, True)


async def test_private_thread_is_never_answered_in_its_channel(discord, bot):
    id_ = discord.guild.next_id()
    await discord.open_thread(id_, discord.support, "Private", discord.agent, PRIVATE_THREAD)
    discord.guild.denied = {"send_messages_in_threads"}
    with pytest.raises(ChatRefused):
        await bot.chat.post(delivery(Place(discord.support, id_)))
    assert discord.posts == []


async def test_dm_has_no_threads(discord, bot):
    question = await discord.dm("Export fails")
    sent = delivery(under(question, direct=True))
    assert await bot.chat.post(sent) == await bot.chat.find(sent)
    assert [(post.channel, post.thread) for post in discord.posts] == [(question.channel, None)]


async def test_archived_thread_works_and_locked_thread_is_refused(discord, bot):
    question = await discord.say("Export fails")
    [reply] = await bot.send(under(question), "Open Billing.")
    await discord.set_archived(question.id)
    await bot.chat.edit(under(question), reply.id, Post("Open Reports."))
    await discord.set_archived(question.id)
    await bot.send(under(question), "Anything else?")
    assert [post.text for post in discord.posts] == ["Open Reports.", "Anything else?"]

    await discord.set_archived(question.id, locked=True)
    with pytest.raises(ChatRefused, match="unlock"):
        await bot.send(under(question), "Hello?")


async def test_message_in_an_uncached_thread_names_its_parent(discord, bot):
    question = await discord.say("Export fails")
    discord.guild.add_thread(question.id, discord.support, "Unannounced", discord.customer)
    message = await bot.heard(await discord.say("On Android", thread=question))
    assert (message.channel, message.thread) == (discord.support, question.id)


async def test_same_delivery_twice_is_one_message(discord, bot):
    sent = delivery(under(await discord.say("Export fails")))
    assert await bot.chat.post(sent) == await bot.chat.post(sent)
    assert len(discord.posts) == 1


async def test_ask_is_deferred_in_time_though_storing_is_slow(discord, bot, monkeypatch):
    monkeypatch.setattr("adapters.discord.interactions._STORING_SECONDS", 0)
    bot.notes.may_return.clear()
    said = await discord.ask("How do I export?")
    await discord.until(lambda: said.id in discord.worked_on, "the acknowledgement")
    bot.notes.may_return.set()


async def test_ask_is_deferred_after_storing_and_answered_with_its_question(
    discord, bot, monkeypatch
):
    monkeypatch.setattr("adapters.discord.interactions._STORING_SECONDS", 60)
    discord.guild.denied = {"send_messages"}
    bot.notes.may_return.clear()
    said, place = await asked(bot, channel=discord.other)
    [message] = bot.notes.messages
    assert (message.text, message.to_bot, message.channel) == (said.text, True, discord.other)

    sent = delivery(place, VOTE)
    posting = asyncio.create_task(bot.chat.post(sent))
    await discord.until(lambda: "10015 Unknown Webhook" in discord.refusals, "an early answer")
    assert discord.worked_on == set()
    bot.notes.may_return.set()
    assert await posting == await bot.chat.post(sent) == await bot.chat.find(sent)
    [reply] = await discord.replies_to(said)
    assert (reply.text, reply.buttons) == (f"/ask {said.text}\n\nOpen Billing.", ["👍"])
    assert (discord.worked_on, discord.working, discord.pinged) == ({said.id}, set(), [])

    await bot.chat.edit(place, reply.id, Post("Open Reports."))
    assert reply.text == f"/ask {said.text}\n\nOpen Reports."


@pytest.mark.parametrize("lacking", [None, "send_messages"])
async def test_long_question_and_answer_fit(discord, bot, lacking):
    discord.guild.denied = {lacking}
    said, place = await asked(bot, "why_not? " * 600)
    first, second = await bot.send(place, "word " * 500)
    assert first.text.startswith("/ask why_not?")
    assert (first.text + second.text).count("word") == 500
    assert await discord.replies_to(said) == [first, second]


async def test_ask_in_a_thread_is_answered_there_after_its_token_expired(discord, bot):
    question = await discord.say("Export fails")
    await discord.say("Same here", thread=question)
    said, place = await asked(bot, "And on Android?", thread=question)
    assert ((await bot.heard(said)).channel, place.thread) == (discord.support, question.id)
    discord.token_seconds = 0
    sent = delivery(place)
    assert await bot.chat.post(sent) == await bot.chat.find(sent)
    [reply] = await discord.replies_to(said)
    assert (reply.thread, reply.text) == (question.id, "/ask And on Android?\n\nOpen Billing.")


async def test_two_replicas_acknowledging_one_command_is_harmless(discord, bot, connect, caplog):
    other = await connect(discord)
    _, place = await asked(bot)
    await discord.until(lambda: any("40060" in refusal for refusal in discord.refusals))
    assert len(await other.send(place, "Open Billing.")) == 1
    assert caplog.text == ""


@pytest.mark.parametrize("quicker_says", [None, Post("Thanks!")])
async def test_two_replicas_give_one_private_reply(discord, bot, connect, caplog, quicker_says):
    quicker = await connect(discord)
    [reply] = await bot.answer(VOTE)
    quicker.notes.responses["vote:up:7"] = quicker_says
    bot.notes.responses["vote:up:7"] = Post("Thanks!")
    bot.notes.may_return.clear()
    press = await discord.click(reply, "👍")
    await discord.until(lambda: bot.notes.clicks)
    bot.notes.may_return.set()
    await discord.private_reply(press)
    await bot.chat.check()  # Round trips, during which a second one would arrive.
    assert ([private.text for private in press.private], caplog.text) == (["Thanks!"], "")


async def test_missed_deadline_is_logged_without_the_token(discord, bot, caplog):
    discord.deadline_seconds = 0
    await asked(bot)
    await discord.until(lambda: "10062" in caplog.text)
    assert "interaction-" not in caplog.text


async def test_form_cannot_lead_to_another(discord, bot, caplog):
    [reply] = await bot.answer(VOTE)
    form = Form("again", "Why?", (FormField("why", "Why?"),))
    bot.notes.responses = {"vote:up:7": form, "again": form}
    await discord.submit(await discord.form(await discord.click(reply, "👍")), {"Why?": "Because"})
    await discord.until(lambda: "Put a button in between" in caplog.text)
