"""Erasing and expiry, checked by searching every row and every file for what should be gone."""

import asyncio
import json
from datetime import timedelta

import pytest
from sqlmodel import SQLModel
from typer.testing import CliRunner

from bot.insights.figures import figures_for
from bot.insights.gaps import unanswered_since
from bot.privacy.expiry import expire
from bot.store.tables import AnswerRow, MessageRow
from deskhand.cli import app as cli
from deskhand.schema import migrate
from storage.database import Database
from storage.values import now
from tests.bot.fixtures import REFUND
from tests.bot.insights.history import CUSTOMER, canned, hand_over, in_chat
from tests.servers.chat_driver import until
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord
from tests.sources import describe

MARK = "zanzibar"
TICKET = {
    "id": "77",
    "subject": f"Label printer at the {MARK} office prints blank labels",
    "description": "Our label printer prints blank labels.",
    "resolution": f"Switch the label printer to thermal mode, as we did for {MARK}.",
    "requester": "Ada Park <Ada@example.org>",
    "status": "solved",
}


def erase(*arguments):
    result = CliRunner().invoke(cli, ["erase", *arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def tables_holding(database, text):
    with database.reading() as session:
        return [
            table.name
            for table in SQLModel.metadata.sorted_tables
            if text in repr([tuple(row) for row in session.connection().execute(table.select())])
        ]


def files_holding(home, text):
    return [f.name for f in home.rglob("*") if f.is_file() and text.encode() in f.read_bytes()]


async def leave_words_everywhere(platform, articles, bot):
    """In a thread, another's thread, a DM, a card, a relay and a recall. Returns two replies."""
    await bot.start()
    _, answer = await bot.ask(f"{REFUND} Is that so in {MARK} too?")
    await bot.press(await bot.press(answer, "👎"), "Talk to a person")
    await bot.staff_post("unhelpful")
    theirs, other_answer = await bot.ask(REFUND, user=platform.second_customer)
    await bot.press(other_answer, "👍")
    await platform.say(f"And for {MARK} accounts?", thread=theirs, mention=True)
    await platform.replies_to(theirs, 2)
    await platform.dm(f"My {MARK} account was compromised")
    await bot.staff_post("direct message")
    await platform.dm(f"It is the one called {MARK}")
    await articles.edit(bot.app, "refund-policy.md", "within 14 days", "within 30 days")
    await bot.staff_post("has changed")
    await bot.settle()
    assert any(MARK in card.text for card in recall_cards(platform))
    return answer, other_answer


def recall_cards(platform):
    """One for each different quote."""
    return [
        card for card in platform.posts_in(platform.staff_channel) if "has changed" in card.text
    ]


async def post_corrections(platform, bot):
    for card in recall_cards(platform):
        await bot.press(card, "Post a correction", platform.agent)


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_erasing_a_user_leaves_nothing_of_them_and_all_of_others(platform, articles, bot):
    _, other_answer = await leave_words_everywhere(platform, articles, bot)
    database, person = bot.app.database, platform.customer
    preview = await asyncio.to_thread(erase, "--user", person)
    assert "2 handovers, 2 votes" in preview and "cannot reach" in preview
    assert "Nothing was erased" in preview and tables_holding(database, MARK)

    await asyncio.to_thread(erase, "--user", f"<@{person}>", "--yes")
    assert tables_holding(database, MARK) == tables_holding(database, person) == []
    await post_corrections(platform, bot)
    await platform.until(lambda: other_answer.text.startswith("Correction"))
    await bot.stop()
    assert files_holding(bot.app.settings.home, MARK) == []


@pytest.mark.long
async def test_expiry_keeps_the_figures_and_recall(discord, articles, bot_on):
    bot = bot_on(discord)
    answer, _ = await leave_words_everywhere(discord, articles, bot)
    database = bot.app.database
    figures = figures_for(database, 7)
    expire(database, timedelta(0))
    assert tables_holding(database, MARK) == []
    assert figures_for(database, 7) == figures
    await post_corrections(discord, bot)
    await discord.until(lambda: answer.text.startswith("Correction"))
    assert "within 14 days" in answer.text


async def test_run_expires_only_what_is_older_than_the_setting(slack, bot_on, make_app):
    database = make_app().database
    in_chat(database, canned(MARK, "declined"), days_ago=31)
    in_chat(database, canned("recent", "declined"), days_ago=29)
    bot = bot_on(slack)
    await bot.start(retention_days=30)
    await until(lambda: not bot.rows(AnswerRow, AnswerRow.question == MARK))
    gaps = unanswered_since(database, now() - timedelta(days=60))
    assert [gap.question for gap in gaps] == ["recent"]


async def test_an_erased_requester_is_gone_and_no_sync_brings_them_back(slack, bot_on, tmp_path):
    bot, file = bot_on(slack), tmp_path / "cases.jsonl"
    other = TICKET | {"id": "78", "subject": "Toner", "resolution": "Shake it.", "requester": "bo"}
    other["description"] = "My label printer prints faint stripes."

    def sync(*tickets):
        file.write_text("\n".join(map(json.dumps, tickets)))
        assert bot.app.syncer.add(describe(file, name="cases", audience="public")).ok
        bot.app.refresh_index()
        return {key.id for key in bot.app.library.keys("cases")}

    await bot.start(threshold=0)
    await asyncio.to_thread(sync, TICKET, other)
    _, answer = await bot.ask("Why does my label printer print blank labels?")
    await bot.press(await bot.press(answer, "👎"), "Talk to a person")
    assert MARK in answer.text and MARK in (await bot.staff_post("unhelpful")).text
    await asyncio.to_thread(sync, TICKET | {"resolution": f"Use the {MARK} driver."}, other)
    await bot.press(await bot.staff_post("has changed"), "Leave as it is", slack.agent)
    await bot.settle()
    await bot.stop()

    shown = erase("--requester", "ada@example.org", "--yes")
    assert "Erased." in shown
    assert "Erased" not in erase("--requester", "al@example.org", "--user", "UNOBODY", "--yes")
    assert "cases 77" in shown and "'tickets' without a requester" in shown
    assert tables_holding(bot.app.database, MARK) == []
    assert files_holding(bot.app.settings.home, MARK) == []
    anonymised, later = TICKET | {"requester": "deleted user"}, TICKET | {"id": "79"}
    assert sync(anonymised, later, other) == {"78"}


def test_forgetting_on_postgresql(postgres_url, monkeypatch):
    monkeypatch.setenv("DESKHAND_DATABASE_URL", postgres_url)
    database = Database(postgres_url)
    migrate(database)
    answer = canned(MARK)
    hand_over(database, in_chat(database, answer, {CUSTOMER: False}), answer)
    in_chat(database, canned("quokka"), asker="UOTHER")
    erase("--user", CUSTOMER, "--yes")
    assert tables_holding(database, MARK) == tables_holding(database, CUSTOMER) == []
    assert MessageRow.__tablename__ in tables_holding(database, "quokka")
    expire(database, timedelta(0))
    assert tables_holding(database, "quokka") == []
    database.close()


@pytest.mark.parametrize("arguments", [[], ["--requester", " "], ["--user", "@ada"]])
def test_erase_needs_an_id_that_can_match(arguments):
    result = CliRunner().invoke(cli, ["erase", "--yes", *arguments])
    assert result.exit_code == 2 and "--user" in result.stderr
