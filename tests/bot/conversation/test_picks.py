"""Choosing among the articles of an unsure reply."""

import pytest
from sqlmodel import update

from bot.insights.figures import BULK_DAYS, Result, figures_for
from bot.store.tables import ERASED, AnswerRow, MessageRow
from retrieval.tables import DocumentRow
from tests.bot.fixtures import EXPORT
from tests.bot.unsure import with_three_close
from tests.servers.chat_driver import until
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord


async def start_unsure(bot):
    await bot.start(threshold=1)
    bot.app.finder.find = with_three_close(bot.app.finder.find)


def results(bot):
    counts = figures_for(bot.app.database, 2).counts
    assert counts == figures_for(bot.app.database, BULK_DAYS).counts
    return {result: n for result, n in counts.items() if n}


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_a_press_posts_the_article_once_also_after_a_restart(platform, bot):
    await start_unsure(bot)
    said, offer = await bot.ask()
    assert "not sure" in offer.text and "More > Export" in offer.text
    second, third = offer.buttons[:2]
    assert (second[:3], third[:3]) == ("2. ", "3. ")
    await bot.start(threshold=1)
    refused = await bot.press(offer, second, user=platform.second_customer)
    assert "person who asked" in refused.text
    bot.app.search.find = None
    await platform.click(offer, second)
    await platform.until(lambda: len(platform.posts) == 2)
    del bot.app.search.find  # after an apology, the button works again
    await platform.click(offer, second)
    await platform.until(lambda: len(platform.posts) == 3)
    assert "already" in (await bot.press(offer, second)).text
    with bot.app.database.writing() as session:
        session.exec(update(DocumentRow).filter_by(title=third[3:]).values(audience="staff"))
    await platform.click(offer, third)
    await platform.until(lambda: len(platform.posts) == 4)
    await bot.settle()
    _, _, picked, gone = platform.posts
    assert picked.thread == said.id and f"[1] {second[3:]}" in picked.text
    assert "not sure" not in picked.text and "no longer available" in gone.text
    assert results(bot) == {Result.NOT_SURE: 1}
    await bot.press(picked, "👍 Helpful")
    assert results(bot) == {Result.HELPFUL: 1}


async def test_picks_by_word_and_button_belong_to_their_question(platform, bot):
    await start_unsure(bot)
    said, offer = await bot.ask()
    second, third = offer.buttons[:2]
    await platform.say("the third one", thread=said)
    await until(lambda: len(bot.rows(MessageRow)) == 2)
    await platform.click(offer, second)
    await platform.until(lambda: len(platform.posts) == 3)
    _, by_word, by_button = platform.posts
    assert f"[1] {third[3:]}" in by_word.text and f"[1] {second[3:]}" in by_button.text
    await bot.press(by_word, "Talk to a person")
    await bot.staff_post(EXPORT)
    assert results(bot) == {Result.HANDED_OVER: 1}
    await platform.delete(said)
    await until(lambda: {row.question for row in bot.rows(AnswerRow)} == {ERASED})
