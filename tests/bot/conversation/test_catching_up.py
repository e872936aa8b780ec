"""What is asked while the bot cannot hear."""

from datetime import timedelta

import pytest
from sqlmodel import col, update

from bot.store.tables import FlagRow
from storage.values import now
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_questions_asked_while_down_get_one_reply_unless_an_agent_gave_it(platform, bot):
    await bot.start()
    old, _ = await bot.ask()
    taken_over, _ = await bot.ask(user=platform.person(1))
    await bot.stop()
    missed = [
        await platform.say(REFUND, thread=old),
        await platform.say(EXPORT, user=platform.person(2)),
        await platform.open_post("Exports", EXPORT, user=platform.person(3)),
    ]
    dealt_with = [
        await platform.say(EXPORT, user=platform.person(4)),
        await platform.say(REFUND, thread=taken_over, user=platform.person(1)),
    ]
    for said in dealt_with:
        await platform.say("Let me look.", thread=said, user=platform.agent)
    await platform.say("Had a lovely weekend at the coast with the whole family")
    await platform.delete(await platform.say(EXPORT, user=platform.person(5)))
    for _ in range(2):
        platform.forget_undelivered()
        await bot.start()
        await bot.settle()
        assert [len(platform.posts_after(said)) for said in missed] == [1, 1, 1]
        assert len(platform.posts) == 5 and cites(platform.posts_after(missed[2])[0], EXPORT_URL)


async def test_a_busy_slack_channel_is_read_from_its_newest_message(slack, bot_on, monkeypatch):
    monkeypatch.setattr("adapters.slack.chat._MOST_OLD_THREADS", 4)
    slack.page_size, yesterday = 3, int(now().timestamp()) - 86_400
    for ts in (f"{yesterday + n}.000000" for n in range(12)):
        slack.channels[slack.support][ts] = {
            "type": "message",
            "ts": ts,
            "user": "U1",
            "text": "hi",
        }
    await (bot := bot_on(slack)).start()
    await bot.stop()
    said = await slack.say(EXPORT)
    slack.forget_undelivered()
    await bot.start()
    assert cites((await slack.replies_to(said))[0], EXPORT_URL)


async def test_nothing_from_before_the_first_start_or_past_the_age_is_answered(platform, bot):
    await platform.say(EXPORT)
    platform.forget_undelivered()
    await bot.start()
    await bot.settle()
    with bot.app.database.writing() as session:
        marks = update(FlagRow).where(col(FlagRow.name).startswith("listening:"))
        assert session.exec(marks.values(set_at=now() - timedelta(days=1))).rowcount == 1
    await bot.start(catch_up_minutes=1e-6)
    await bot.settle()
    assert platform.posts == []


@on_slack_and_in_long_runs_on_discord
async def test_question_lost_with_a_socket_is_answered_after_reconnecting(platform, bot):
    await bot.start()
    platform.go_silent()
    said = await platform.say(EXPORT)
    platform.forget_undelivered()
    platform.drop_sockets()
    [reply] = await platform.replies_to(said)
    assert cites(reply, EXPORT_URL)


async def test_channel_that_cannot_be_read_costs_only_itself(platform, bot, caplog):
    settings = platform.settings(channels=f"404404,{platform.support}")
    await bot.start(**settings)
    await bot.stop()
    said = await platform.say(EXPORT)
    platform.forget_undelivered()
    await bot.start(**settings)
    await platform.replies_to(said)
    assert "404404" in caplog.text
