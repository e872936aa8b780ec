"""Floods: the limits, the order of the queue, and what stays stored."""

from datetime import timedelta

from bot.store.answers import drop_old_traces
from bot.store.tables import AnswerRow, CitationRow, MessageRow
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites


async def stored(platform, bot, said):
    await platform.until(lambda: bot.rows(MessageRow, MessageRow.message_id == said.id))
    return said


async def test_person_past_their_rate_is_told_once_and_can_still_reach_staff(platform, bot):
    await bot.start(questions_per_minute=1)
    said, _ = await bot.ask()
    _, told = await bot.ask(REFUND)
    ignored = await platform.open_post("Refunds", REFUND)
    _, other = await bot.ask(user=platform.second_customer)
    _, coming = await bot.ask("I want a human", thread=said)
    await bot.settle()
    assert "wait a minute" in told.text and platform.posts_after(ignored) == []
    assert cites(other, EXPORT_URL) and "passed this" in coming.text


async def test_full_queue_turns_questions_away_but_says_nothing_to_chatter(platform, bot):
    await bot.start(queue_limit=1)
    async with bot.held_in_mid_answer(lambda: platform.say(EXPORT)) as first:
        chatter = "Had a lovely weekend at the coast with the whole family"
        await stored(platform, bot, await platform.say(chatter, user=platform.person(1)))
        _, told = await bot.ask(user=platform.second_customer)
    [answer] = await platform.replies_to(first)
    await bot.settle()
    assert "too many questions" in told.text and platform.posts == [told, answer]
    assert cites((await bot.ask(user=platform.second_customer))[1], EXPORT_URL)


async def test_one_persons_many_questions_go_behind_anothers_later_one(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    asked, answer = [], bot.app.engine.answer
    bot.app.engine.answer = lambda question: asked.append(question.text) or answer(question)
    async with bot.held_in_mid_answer(lambda: discord.open_post("Export", EXPORT)):
        for _ in range(7):
            await stored(discord, bot, await discord.open_post("Export", EXPORT))
        await stored(discord, bot, await discord.say(REFUND, user=discord.second_customer))
    await bot.settle()
    # Two were in hand, and two start together after them.
    assert len(discord.posts) == 9 and REFUND in asked[:4]


async def test_someone_who_never_stops_typing_still_gets_a_reply(slack, bot_on, monkeypatch):
    monkeypatch.setattr("bot.conversation.recording.LONGEST_RETHINK", timedelta(0))
    bot = bot_on(slack)
    await bot.start()
    async with bot.held_in_mid_answer(lambda: slack.say(EXPORT)) as said:
        await stored(slack, bot, await slack.say(REFUND, thread=said))
    first, second = await slack.replies_to(said, 2)
    assert cites(first, EXPORT_URL) and "14 days" in second.text


async def test_channel_at_its_rate_limit_gets_every_reply_once(slack, bot_on):
    slack.post_allowance = (2, 4)
    bot = bot_on(slack)
    await bot.start()
    asked = [await slack.say("hello", user=slack.person(n), mention=True) for n in range(4)]
    await slack.until(lambda: len(slack.posts) == 4)
    await bot.settle()
    assert [len(slack.posts_after(said)) for said in asked] == [1] * 4
    assert "conversations.replies" not in slack.calls


async def test_only_the_latest_answers_keep_their_trace(slack, bot_on):
    bot = bot_on(slack)
    await bot.start()
    await bot.ask(EXPORT)
    await bot.ask(REFUND)
    drop_old_traces(bot.app.database, keep=1)
    assert {a.question: bool(a.trace) for a in bot.rows(AnswerRow)} == {EXPORT: False, REFUND: True}
    assert len({citation.answer_id for citation in bot.rows(CitationRow)}) == 2
