"""What staff hear without asking, and what they are spared."""

import shutil
from datetime import timedelta

from sqlmodel import update

from bot.staff.recall_watch import raise_recalls
from bot.staff.tables import RecallRow, VerdictRow
from bot.store.tables import JobRow
from storage.values import now
from tests.bot.fixtures import REFUND


async def test_edit_elsewhere_raises_nothing_and_a_removal_does(slack, articles, bot_on):
    bot = bot_on(slack)
    await bot.start()
    await bot.ask(REFUND)
    with (articles.folder / "refund-policy.md").open("a") as policy:
        policy.write("\n## Gift cards\n\nGift cards are sold by partners.\n")
    await articles.sync(bot.app)
    raise_recalls(bot.app.database, bot.app.settings)
    assert bot.rows(RecallRow) == []
    (articles.folder / "refund-policy.md").unlink()
    await articles.sync(bot.app)
    await bot.staff_post("no longer available")


async def test_failing_sync_is_raised_once_and_so_is_its_end(slack, articles, bot_on, tmp_path):
    bot = bot_on(slack)
    await bot.start()
    away = shutil.move(articles.folder, tmp_path / "away")
    for _ in range(4):
        assert not bot.app.syncer.run("docs").ok
    await bot.staff_post("times in a row")
    shutil.move(away, articles.folder)
    await articles.sync(bot.app)
    await bot.staff_post("no longer failing")
    assert len(slack.posts) == 2


async def test_verification_lapses_with_time_and_the_report_comes_weekly(slack, bot_on):
    bot = bot_on(slack)
    await bot.start()
    _, answer = await bot.ask(REFUND)
    await bot.press(await bot.verify(answer, slack.agent), "[1] Correct", slack.agent)
    await slack.until(lambda: bot.rows(JobRow, JobRow.name == "report"))
    with bot.app.database.writing() as session:
        session.exec(update(VerdictRow).values(at=now() - timedelta(days=181)))
        session.exec(update(JobRow).values(due_at=now()))
    await bot.start()
    assert "verified" not in (await bot.ask(REFUND))[1].text
    await slack.until(lambda: slack.posts_in(slack.staff_channel), "the report")
    await bot.start()
    await bot.settle()
    assert len(slack.posts_in(slack.staff_channel)) == 1
