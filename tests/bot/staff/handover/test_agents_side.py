from datetime import timedelta

import pytest

from bot.store.tables import AnswerRow
from storage.values import now
from tests.bot.fixtures import EXPORT, EXPORT_URL, UNKNOWN, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord


@on_slack_and_in_long_runs_on_discord
async def test_card_and_reminder_ping_those_on_call_and_nobody_else(platform, bot_on):
    bot, group = bot_on(platform), platform.staff_group
    await bot.start(remind_minutes=0.01, **platform.settings(on_call=group))
    await bot.ask(
        f"I want a human @everyone <!channel> {platform.mention(platform.agent)}", mention=True
    )
    card = await bot.staff_post("asked for a person")
    assert "mira in #support" in card.text
    await bot.press(await bot.staff_post("Still unclaimed"), "Claim", platform.agent)
    await platform.until(lambda: "claimed by" in card.text)
    assert platform.pinged == [group] * len(bot.cards())


@pytest.mark.parametrize("direct", [False, True], ids=["thread", "dm"])
@on_slack_and_in_long_runs_on_discord
async def test_only_what_an_agent_says_to_send_is_sent(platform, bot, direct):
    agent = platform.agent
    await bot.start()
    said = await (platform.dm if direct else platform.say)("I want a human")
    await platform.replies_to(said)
    [card] = bot.cards()
    await platform.say("ugh, this one again", thread=card, user=agent)
    await bot.staff_post("Not sent")
    mistyped = await platform.say("send: Onee.", thread=card, user=agent)
    await bot.staff_post("Sent to the customer")
    await platform.edit(mistyped, "send: One.")
    form = await platform.form(await platform.click(card, "Reply to customer", user=agent))
    await platform.private_reply(await platform.submit(form, dict.fromkeys(form.values, "Two.")))
    await platform.say("Three.", thread=card, user=agent)
    await bot.settle()
    note = await bot.staff_post("Not sent")
    await bot.press(note, "Send it", agent)
    assert "sent already" in (await bot.press(note, "Send it", agent)).text
    await bot.settle()
    sent = [post.text.removeprefix("Support team: ") for post in platform.posts_after(said)[1:]]
    assert sent == ["One.", "Two.", "Three."]


async def test_agents_reply_on_discord_is_not_a_question_to_the_bot(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    said, answer = await bot.ask()
    await discord.reply(answer, "Can you tell me which plan you are on?", user=discord.agent)
    await discord.say("How do I get a refund?", thread=said)
    await bot.settle()
    assert discord.posts == [answer]


async def test_agents_file_in_a_shared_slack_channel_silences_the_bot(slack, bot_on):
    slack.shared = {slack.support}
    bot = bot_on(slack)
    await bot.start()
    said, answer = await bot.ask()
    with_file = await slack.say("Like this.", thread=said, user=slack.agent, attachment=True)
    await slack.say("How do I get a refund?", thread=said)
    await bot.settle()
    assert "team" not in with_file.raw and slack.posts == [answer]


async def test_response_to_a_slack_card_shows_beside_it_once_it_has_a_thread(slack, bot_on):
    bot = bot_on(slack)
    await bot.start()
    await bot.ask("I want a human")
    [card] = bot.cards()
    await slack.say("Mine.", thread=card, user=slack.agent)
    assert (await bot.press(card, "Claim", slack.agent)).thread is None


async def test_slack_group_dm_is_heard(slack, bot_on):
    bot = bot_on(slack)
    await bot.start()
    assert cites((await bot.ask(channel=slack.group_dm()))[1], EXPORT_URL)


async def test_help_status_and_report(platform, bot):
    await bot.start()
    await bot.ask()
    await bot.ask("I want a human")
    assert "all clear" in (await bot.order("help")).text
    assert "1 unclaimed" in (await bot.order("status")).text
    assert "2 questions" in (await bot.order("report")).text
    _, in_public = await bot.ask("status", user=platform.agent, mention=True)
    assert "unclaimed" not in in_public.text
    assert "1 unclaimed" in (await bot.press(in_public, "Show", platform.agent)).text


@on_slack_and_in_long_runs_on_discord
async def test_shadow_draft_can_be_edited_and_a_decline_is_one(platform, bot):
    await bot.start(**platform.settings(channels=f"{platform.support}:shadow"))
    said = await platform.say(UNKNOWN)
    draft = await bot.staff_post("couldn't find")
    form = await platform.form(await platform.click(draft, "Edit", user=platform.agent))
    await platform.submit(form, dict.fromkeys(form.values, "France did."))
    [sent] = await platform.replies_to(said)
    assert sent.text == "France did."


@on_slack_and_in_long_runs_on_discord
async def test_answer_shows_neither_verify_nor_its_id(platform, bot):
    await bot.start()
    _, answer = await bot.ask(EXPORT)
    [row] = bot.rows(AnswerRow)
    assert row.id not in answer.text and not any("Verify" in label for label in answer.buttons)
    assert "[1] Correct" in (await bot.verify(answer)).buttons


@pytest.mark.parametrize("weekdays", ["", 'weekdays = "Mo, Di, Mi, Do, Fr, Sa, So"'])
async def test_translated_phrase_has_no_english_day(platform, bot, tmp_path, weekdays):
    day = now() + timedelta(days=2)
    (tmp_path / "de.toml").write_text(f'handover_after_hours = "Zurück: {{opens}}"\n{weekdays}')
    await bot.start(phrases=tmp_path / "de.toml", support_hours=f"{day:%a} 9-17")
    _, told = await bot.ask("I want a human")
    name = ["Mo", "Di", "Mi", "Do", "Fr", "Sa", "So"][day.weekday()]
    assert told.text == f"Zurück: {name if weekdays else day.date()}, 09:00 (UTC)"
