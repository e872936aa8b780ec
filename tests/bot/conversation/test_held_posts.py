"""A reply waits for the bot to be let in again, and what keeps failing stops nothing else."""

import asyncio

import httpx
import pytest

from bot.conversation.policy import ReplyPolicy
from bot.store.tables import HELD, DeliveryRow
from deskhand.runtime.workflow import Workflow
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites
from tests.servers.chat_driver import until
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("bot.worker.PAUSE_AFTER_ERROR_SECONDS", 0.01)
    monkeypatch.setattr("bot.conversation.post_failures.LONGEST_HOLD_SECONDS", 0.1)
    monkeypatch.setattr("bot.conversation.post_failures.LONGEST_BACKOFF_SECONDS", 0.02)


async def holding(bot, count=1):
    def held():
        return [row for row in bot.rows(DeliveryRow) if row.state in HELD]

    await until(lambda: len(held()) >= count, "posts to be held")


async def health(bot):
    async with httpx.AsyncClient(base_url=bot.url) as client:
        ready, metrics = await client.get("/readyz"), (await client.get("/metrics")).text
    figures = dict(line.rsplit(" ", 1) for line in metrics.splitlines() if line[0] != "#")
    names = ("deskhand_posts_held", 'deskhand_answers_total{outcome="answered"}')
    return ready.status_code, *(float(figures[name]) for name in names)


@on_slack_and_in_long_runs_on_discord
@pytest.mark.parametrize("fault", ["token", "channel"])
async def test_a_reply_is_held_reported_and_sent_on_return(platform, bot, fault):
    await bot.start()
    async with bot.held_in_mid_answer(lambda: platform.say(EXPORT)) as said:
        platform.revoked = fault == "token"
        platform.shut_out_of(*[platform.support] * (fault == "channel"))
    await holding(bot)
    assert await health(bot) == (503, 1, 0)
    if fault == "channel":
        await bot.staff_post("I cannot post in")
    platform.revoked = False
    platform.shut_out_of()
    await bot.settle()
    [reply] = platform.posts_after(said)
    assert cites(reply, EXPORT_URL) and await health(bot) == (200, 0, 1)


async def test_held_cards_follow_the_staff_channel_to_its_corrected_id(platform, bot):
    await bot.start(**platform.settings(staff_channel="404404"))
    said, told = await bot.ask("I want a human")
    assert "nobody has been notified" in told.text
    await bot.start(handover_wait_seconds=0.1)
    await bot.staff_post("asked for a person")
    assert len(bot.cards()) == 1 and said.text in bot.cards()[0].text


async def test_a_held_answer_whose_article_changed_is_written_anew(platform, articles, bot):
    await bot.start()
    async with bot.held_in_mid_answer(lambda: platform.say(REFUND)) as said:
        platform.revoked = True
    await holding(bot)
    await articles.edit(bot.app, "refund-policy.md", "within 14 days", "within 30 days")
    platform.revoked = False
    await platform.replies_to(said)
    await bot.settle()
    [reply] = platform.posts_after(said)
    assert "within 30 days" in reply.text


async def test_a_channel_that_is_not_watched_leaves_the_bot_ready(platform, bot):
    await bot.start()
    asking = lambda: platform.say(EXPORT, channel=platform.other, mention=True)  # noqa: E731
    async with bot.held_in_mid_answer(asking):
        platform.shut_out_of(platform.other)
    await holding(bot)
    assert await health(bot) == (200, 1, 0)
    workflow = Workflow(bot.app)
    [held] = workflow.review.unsent()
    await asyncio.to_thread(workflow.desk.perform, "drop-posts", "Ana", id=held.id)
    assert workflow.review.unsent() == []


async def test_conversations_that_keep_failing_get_a_person_and_stop_no_other(
    platform, bot, monkeypatch
):
    decide = ReplyPolicy.decide

    async def choking(policy, chat, burst, **options):
        if "poison" in burst.text:
            raise KeyError(burst.text)
        return await decide(policy, chat, burst, **options)

    monkeypatch.setattr(ReplyPolicy, "decide", choking)
    await bot.start()
    poisoned = [await platform.say("poison?", user=platform.person(n)) for n in range(3)]
    assert cites((await bot.ask())[1], EXPORT_URL)
    for said in poisoned:
        assert "passed this to the support team" in (await platform.replies_to(said))[0].text
    assert ["kept failing" in card.text for card in bot.cards()] == [True] * 3


@pytest.mark.parametrize("step", ["split", "post"])
async def test_a_post_that_keeps_failing_is_set_aside_and_can_be_tried_again(
    slack, bot_on, monkeypatch, step
):
    from adapters.slack.chat import SlackChat

    usual, broken = getattr(SlackChat, step), [True]

    def choking(chat, post):
        if broken and "Quoted from" in repr(post):
            raise KeyError("a customer's words")
        return usual(chat, post)

    monkeypatch.setattr(SlackChat, step, choking)
    await (bot := bot_on(slack)).start()
    said = await slack.say(EXPORT)
    notice = await bot.staff_post("did not reach its customer")
    assert "KeyError" in notice.text and "customer's words" not in notice.text
    broken.clear()
    workflow = Workflow(bot.app)
    [failed] = workflow.review.unsent()
    await asyncio.to_thread(workflow.desk.perform, "retry-posts", "Ana", id=failed.id)
    assert cites((await slack.replies_to(said))[0], EXPORT_URL)


async def test_a_deleted_user_group_stops_no_answer(slack, bot_on, monkeypatch):
    monkeypatch.setattr("adapters.slack.access._MEMBERS_KEPT_SECONDS", 0)
    await (bot := bot_on(slack)).start()
    slack.staff_group = "S0ANOTHER"
    said, answer = await bot.ask()
    await slack.say(REFUND, thread=said)
    assert "14 days" in (await slack.replies_to(said, 2))[1].text
    assert "Only the support team" in (await bot.verify(answer, slack.agent)).text
