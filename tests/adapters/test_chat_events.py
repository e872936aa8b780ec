"""The `Chat` contract, first half: what reaches the listener, and staying connected."""

import logging
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from bot.chat import Button, ChatUnavailable, Deletion, Form, FormField, Person, Post
from storage.errors import DeskhandError
from tests.adapters.harness import Notes, adapter_for

VOTES = Post("Open Billing.", buttons=(Button("vote:up:7", "👍"), Button("vote:down:7", "👎")))


async def test_mention_arrives_as_readable_text(platform, bot):
    before = datetime.now(UTC).replace(microsecond=0)
    said = await platform.say("is a < b && c > d? 🙂", channel=platform.other, mention=True)
    message = await bot.heard(said)
    assert (message.platform, message.channel) == (platform.name, platform.other)
    assert message.text == "is a < b && c > d? 🙂"
    assert (message.author.id, message.author.external) == (platform.customer, False)
    assert (message.to_bot, message.to_others, message.direct) == (True, False, False)
    assert message.thread is None
    assert message.sent_at >= before


async def test_messages_say_where_they_are_and_whom_they_address(platform, bot):
    question = await platform.say("Export fails")
    follow_up = await bot.heard(await platform.say("On Android", thread=question))
    assert (follow_up.channel, follow_up.thread) == (platform.support, question.id)
    assert not follow_up.to_bot

    direct = await bot.heard(await platform.dm("Hello"))
    assert (direct.direct, direct.thread) == (True, None)

    aside = await bot.heard(await platform.say(f"{platform.mention(platform.agent)} lunch?"))
    assert (aside.to_others, aside.to_bot) == (True, False)
    assert aside.text.startswith("@")

    image = await bot.heard(await platform.say("", attachment=True, mention=True))
    assert (image.text, image.has_attachments, image.to_bot) == ("", True, True)


async def test_every_delivery_of_a_message_is_the_same_message(platform, bot):
    said = await platform.say("Export fails", mention=True, attachment=True)
    await platform.redeliver(said, times=2)
    await bot.heard(await platform.say("Done"))
    copies = [message for message in bot.notes.messages if message.id == said.id]
    assert len(copies) >= 3
    assert len(set(copies)) == 1


async def test_bots_webhooks_edits_and_own_posts_are_not_passed_on(platform, bot):
    question = await platform.say("How do I export?")
    await bot.answer("Open Billing.")
    await platform.bot_says("Deploy finished?", thread=question)
    await platform.bot_says(f"{platform.mention(platform.bot)} help", webhook=True)
    await platform.edit(question, "How do I import?")
    await bot.heard(await platform.say("Done"))
    assert [m.text for m in bot.notes.messages] == ["How do I export?"] * 2 + ["Done"]


async def test_message_survives_a_listener_that_fails(platform, bot):
    platform.retry_seconds = 0.1
    bot.notes.failures = 1
    assert (await bot.heard(await platform.say("Export fails"))).text == "Export fails"


async def test_button_works_after_a_restart_and_answers_privately(platform, bot, connect):
    [reply] = await bot.answer(VOTES)
    await bot.chat.stop()
    assert not bot.chat.connected
    await platform.until(lambda: not platform.connections)
    bot = await connect(platform)
    bot.notes.responses["vote:down:7"] = Post("Sorry, @everyone <!here>.")

    press = await platform.click(reply, "👎", user=platform.second_customer)
    private = await platform.private_reply(press)
    assert private.text == "Sorry, @everyone <!here>."
    assert (private.private_to, private.thread) == (platform.second_customer, reply.thread)
    [click] = bot.notes.clicks
    assert (click.action, click.person.id) == ("vote:down:7", platform.second_customer)
    assert (platform.posts, platform.pinged) == ([reply], [])


async def test_click_id_is_new_for_each_press_and_kept_on_redelivery(platform, bot):
    [reply] = await bot.answer(VOTES)
    await platform.click(reply, "👍")
    await platform.redeliver(await platform.click(reply, "👍"))
    await platform.until(lambda: len(bot.notes.clicks) == 3)
    first, second, again = (click.id for click in bot.notes.clicks)
    assert first != second == again


async def test_click_is_acknowledged_only_after_the_listener_returns(platform, bot):
    [reply] = await bot.answer(VOTES)
    bot.notes.may_return.clear()
    press = await platform._click(reply, 0, platform.customer)
    await platform.until(lambda: bot.notes.clicks)
    await bot.chat.check()  # Round trips, during which an early acknowledgement would arrive.
    assert not press.acknowledged
    bot.notes.may_return.set()
    await platform.until(lambda: press.acknowledged)


async def test_slow_click_is_acknowledged_first_and_answered_later(platform, bot):
    [reply] = await bot.answer(VOTES)
    bot.notes.responses["vote:up:7"] = Post("Thanks!")
    bot.notes.may_return.clear()
    press = await platform.click(reply, "👍")
    bot.notes.may_return.set()
    assert (await platform.private_reply(press)).text == "Thanks!"


async def test_long_private_reply_comes_in_parts_whose_button_opens_a_form(platform, bot):
    [reply] = await bot.answer(VOTES)
    fields = (FormField("title", "Title", "Exports"), FormField("body", "Answer"))
    bot.notes.responses = {
        "vote:up:7": Post("Long passage. " * 230, buttons=(Button("edit:7", "Edit"),)),
        "edit:7": Form("approve:7", "Approve this answer for all customers, for good", fields),
        "approve:7": Post("Saved."),
    }
    press = await platform.click(reply, "👍", user=platform.agent)
    await platform.until(lambda: len(press.private) == 2)
    form = await platform.form(await platform.click(press.private[1], "Edit", user=platform.agent))
    assert form.values == {"Title": "Exports", "Answer": ""}

    saved = await platform.private_reply(await platform.submit(form, {"Answer": "Use <CSV>."}))
    assert (saved.text, saved.thread) == ("Saved.", reply.thread)
    click = bot.notes.clicks[-1]
    assert (click.action, click.person.id) == ("approve:7", platform.agent)
    assert click.values == {"title": "Exports", "body": "Use <CSV>."}


async def test_thumbs_in_any_tone_are_passed_on_and_other_reactions_are_not(platform, bot):
    [reply] = await bot.answer("Open Billing.")
    await platform.react(reply, "🎉")
    await platform.react(reply, "👍🏽")
    await platform.unreact(reply, "👎")
    await platform.until(lambda: len(bot.notes.reactions) == 2)
    assert [(r.message_id, r.person.id, r.up, r.added) for r in bot.notes.reactions] == [
        (reply.id, platform.customer, True, True),
        (reply.id, platform.customer, False, False),
    ]


async def test_deletions_name_the_message_and_its_channel(platform, bot):
    question = await platform.say("Export fails")
    follow_up = await platform.say("On Android", thread=question)
    written = [question, follow_up, await platform.say("Import fails"), await platform.dm("Hello")]
    for said in written:
        await bot.heard(said)
        await platform.delete(said)
    await platform.until(lambda: len(bot.notes.deletions) == len(written))
    assert set(bot.notes.deletions) == {
        Deletion(platform.name, said.channel, (said.id,)) for said in written
    }


async def test_staff_are_named_by_group_or_by_id(platform, connect):
    bot = await connect(platform, staff=f"{platform.staff_group}, {platform.second_customer}")
    people = {platform.agent: True, platform.second_customer: True, platform.customer: False}
    for user, is_staff in people.items():
        message = await bot.heard(await platform.say("Hello", user=user))
        assert await bot.chat.is_staff(message.author) is is_staff
        assert await bot.chat.is_staff(Person(user)) is is_staff
        assert not await bot.chat.is_staff(Person(user, external=True))


async def test_two_replicas_can_both_get_every_event(platform, bot, connect):
    platform.broadcast = True
    other = await connect(platform)
    await platform.wait_connected(2)
    said = await platform.say("Export fails")
    assert await bot.heard(said) == await other.heard(said)


@pytest.mark.parametrize("fault", ["go_silent", "drop_sockets"])
async def test_lost_socket_is_replaced_and_the_gap_logged(platform, connect, caplog, fault):
    platform.retry_seconds = 0.2
    bot = await connect(platform, silence_seconds=0.6)
    assert bot.chat.connected
    getattr(platform, fault)()
    missed = await platform.say("Anyone there?")
    await platform.until(lambda: "after a gap of up to" in caplog.text, "the gap to be logged")
    assert "Reconnected" in caplog.text and platform.name in bot.notes.gaps
    await bot.heard(missed)
    await platform.until(lambda: bot.chat.connected)


async def test_platform_may_ask_for_a_new_connection(platform, bot):
    [old] = platform.connections
    await platform.ask_to_reconnect()
    await platform.until(lambda: old not in platform.connections and platform.connections)
    await bot.heard(await platform.say("Still there?"))
    await platform.until(lambda: bot.chat.connected)


async def test_not_connected_while_the_platform_is_away(platform, bot):
    await platform.stop()
    await platform.until(lambda: not bot.chat.connected)
    with pytest.raises(ChatUnavailable, match=f"DESKHAND_{platform.name.upper()}_API_URL"):
        await bot.chat.check()


async def test_check_proves_access_without_listening(platform):
    chat = adapter_for(platform)
    lines = await chat.check()
    assert "Tidepool" in lines[0]
    assert (chat.connected, platform.connections) == (False, [])
    await chat.stop()


@pytest.mark.parametrize("token", ["wrong-token", " ", None])
async def test_bad_token_stops_start_and_names_its_setting(platform, token):
    setting = {"slack": "bot_token", "discord": "token"}[platform.name]
    chat = adapter_for(platform, **{setting: token})
    with pytest.raises(DeskhandError, match=f"DESKHAND_{platform.name}_{setting}".upper()) as error:
        await chat.start(Notes())
    assert "wrong-token" not in str(error.value)
    await chat.stop()
    await chat.stop()


async def test_debug_logs_hold_no_tokens_and_no_text(platform, connect, caplog):
    caplog.set_level(logging.DEBUG)
    platform.retry_seconds = 0.1
    bot = await connect(platform)
    bot.notes.failures = 1
    await bot.heard(await platform.say("My word is marzipan", mention=True))
    [reply] = await bot.answer(Post("So is mine: marzipan", buttons=VOTES.buttons))
    await platform.click(reply, "👍")
    tokens = [value for name, value in platform.settings().items() if name.endswith("token")]
    for secret in ["marzipan", "interaction-", *tokens]:
        assert secret not in caplog.text


def test_settings_import_no_sdk():
    code = (
        "import sys, adapters.slack.settings, adapters.discord.settings;"
        "print({'discord', 'slack_sdk', 'slack_bolt', 'aiohttp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
