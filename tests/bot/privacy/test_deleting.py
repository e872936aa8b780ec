"""A message that is deleted in chat is in no table afterwards."""

import pytest
from sqlmodel import SQLModel

from bot.store.tables import AnswerRow, MessageRow, VoteRow
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

WORD = "Brambleworth"
QUESTION = f"How do I export my invoices for {WORD}?"


def is_stored(bot):
    with bot.app.database.reading() as session:
        tables = SQLModel.metadata.sorted_tables
        rows = [session.connection().execute(table.select()).all() for table in tables]
    return WORD.lower() in repr([list(map(tuple, each)) for each in rows]).lower()


async def delete(platform, bot, *messages):
    await bot.settle()
    assert is_stored(bot)
    for said in messages:
        await platform.delete(said)
    await platform.until(lambda: not is_stored(bot), "the words to go")
    await bot.settle()


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_words_leave_answers_traces_cards_and_recalls_and_the_counts_stay(platform, bot):
    agent = platform.agent
    await bot.start()
    said, answer = await bot.ask(QUESTION)
    await bot.ask("and as PDF?", thread=said)
    await bot.press(answer, "👎")
    await bot.press(answer, "Talk to a person")
    card = await bot.staff_post("unhelpful")
    await bot.press(card, "Claim", agent)
    await bot.press(await bot.verify(answer, agent), "[1] Outdated", agent)
    await bot.staff_post(f": {QUESTION}")
    await delete(platform, bot, said)
    await platform.redeliver(said)
    await bot.settle()
    assert not is_stored(bot) and WORD not in repr(platform.posts)
    assert "claimed by" in card.text and "Claim" not in card.buttons
    assert bot.rows(VoteRow) and bot.rows(AnswerRow, AnswerRow.question == "and as PDF?")


async def test_question_deleted_in_mid_answer_gets_no_reply(platform, bot):
    await bot.start()
    async with bot.held_in_mid_answer(lambda: platform.say(QUESTION)) as said:
        await platform.delete(said)
        await platform.until(lambda: not bot.rows(MessageRow))
    await bot.settle()
    assert platform.posts == [] and not is_stored(bot)


@pytest.mark.long
async def test_relayed_copies_go_with_their_originals(platform, bot):
    await bot.start()
    request = await platform.dm(f"My account {WORD} was hacked")
    card = await bot.staff_post("always goes to a person")
    await bot.staff_post("start your reply with send:")
    theirs = await platform.dm(f"It is {WORD} Ltd")
    ours = await platform.say(f"send: {WORD} is locked now.", thread=card, user=platform.agent)
    await bot.staff_post("Customer: It is")
    await platform.replies_to(request, 2)
    await delete(platform, bot, request, theirs, ours)
    assert WORD not in repr(platform.posts)


async def test_draft_and_question_above_a_bare_mention_are_forgotten(platform, bot):
    await bot.start(**platform.settings(channels=f"{platform.support}:shadow"))
    drafted = await platform.say(QUESTION)
    draft = await bot.staff_post("Draft reply")
    above = await platform.say(QUESTION, channel=platform.other, user=platform.second_customer)
    await bot.ask("", thread=above, mention=True, user=platform.second_customer)
    await delete(platform, bot, drafted, above)
    assert WORD not in draft.text and "Send" in draft.buttons


async def test_thread_goes_on_after_its_first_message_and_ends_with_its_post(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    said, _ = await bot.ask(f"{REFUND} {WORD}")
    await delete(discord, bot, said)
    assert cites((await bot.ask(EXPORT, thread=said))[1], EXPORT_URL)
    post = await discord.open_post(WORD, EXPORT)
    await discord.replies_to(post)
    await bot.ask(QUESTION, thread=post)
    await bot.settle()
    await discord.delete_thread(post.id)
    await discord.until(lambda: not is_stored(bot), "the words to go")
