import asyncio
import json
import time
from datetime import timedelta

import pytest
from sqlmodel import select
from typer.testing import CliRunner

from bot.chat import Deletion
from bot.privacy.deletions import forget_deleted
from bot.privacy.expiry import expire
from bot.privacy.people import erase_person
from bot.privacy.tickets import erase_copies
from bot.rehearsal import store
from bot.rehearsal.results import Share, levels_of
from bot.rehearsal.tables import RehearsedRow
from bot.store.tables import AnswerRow, ConversationRow, DeliveryRow
from deskhand import cli
from deskhand.cli.demo import SAMPLE
from deskhand.runtime.rehearsing import rehearsals_of
from deskhand.runtime.workflow import Workflow
from retrieval.tables import DocumentRow, WordingRow
from tests.adapters.web.served import page_of, served, text_of
from tests.bot.fixtures import EXPORT, UNKNOWN
from tests.history.conftest import FIX, QUESTION, History
from tests.servers.backend_fixtures import production_stores
from tests.servers.chat_fixtures import on_both_platforms
from tests.sources import describe

PERSON = "I want to talk to a real person, please."
STAFF_SAID = "Choose More > Export on the Invoices page."


async def rehearse(history, days=30):
    def run():
        rehearsals = rehearsals_of(history.app)
        done = rehearsals.play(*rehearsals.begin("support", days))
        assert done.error is None
        return {row.question: row for row in store.questions_in(history.app.database, done)}

    return await asyncio.to_thread(run)


def mark(history, row, right):
    return Workflow(history.app).desk.perform("mark-rehearsed", "Ines", id=row.id, right=right)


def rows(history, table):
    return history.app.database.all(select(table))


@on_both_platforms
async def test_it_shows_what_would_have_happened_and_leaves_no_trace(history, platform):
    platform.days_ago = 40
    await platform.say("How do I add a client?")
    platform.days_ago = 3
    await history.solved(EXPORT, STAFF_SAID)
    for text in (UNKNOWN, PERSON, "good morning everyone!"):
        await platform.say(text)
    await platform.say("How do I change the currency?", user=platform.agent)

    found = await rehearse(history)

    results = {question: row.result for question, row in found.items()}
    assert results == {EXPORT: "answered", UNKNOWN: "missed", PERSON: "handed_over"}
    assert found[EXPORT].said == STAFF_SAID and "Export" in found[EXPORT].reply
    assert platform.posts == [] and platform.worked_on == set()
    assert not any(rows(history, table) for table in (AnswerRow, ConversationRow, DeliveryRow))


async def test_a_thread_is_answered_from_others_but_never_from_itself(history, platform):
    await history.solved()
    await history.add(audience="public")
    desk = Workflow(history.app).desk
    await asyncio.to_thread(desk.perform, "approve", "Ines", question=QUESTION, answer=FIX, id="")
    assert "4x6" not in (await rehearse(history))[QUESTION].reply

    again = "Error 41 on my label printer when I print a shipping label, what can I do?"
    await platform.say(again, user=platform.second_customer)
    found = await rehearse(history)
    assert "4x6" in found[again].reply and "4x6" not in found[QUESTION].reply


async def test_a_mark_teaches_other_threads_outlasts_a_rerun_and_can_be_undone(history, platform):
    await platform.say(asked := "how can i get all my bills out as a spreadsheet?")
    first = (await rehearse(history))[asked]
    done = mark(history, first, 1)
    assert [row.text for row in rows(history, WordingRow)] == [asked]

    await platform.say(alike := "can i get all of my bills out as a spreadsheet")
    found = await rehearse(history)
    assert (found[asked].mark, found[asked].confidence) == (1, pytest.approx(first.confidence))
    Workflow(history.app).desk.perform("undo", "Ines", id=done.id)
    untaught = await rehearse(history)
    assert untaught[asked].mark is None and not rows(history, WordingRow)
    assert found[alike].confidence > untaught[alike].confidence


@pytest.mark.parametrize("way", ["erasure", "deletion", "expiry"])
async def test_its_questions_are_forgotten_with_what_they_taught(history, platform, way):
    platform.days_ago = 3
    asked, _ = await history.solved(EXPORT, STAFF_SAID)
    mark(history, (await rehearse(history))[EXPORT], 1)
    database = history.app.database
    if way == "erasure":
        arguments = ["erase", "--user", platform.customer, "--yes"]
        done = await asyncio.to_thread(CliRunner().invoke, cli.app, arguments)
        assert "1 rehearsed question" in done.output and await rehearse(history) == {}
    elif way == "deletion":
        forget_deleted(database, Deletion("slack", asked.channel, (asked.id,)))
    else:
        expire(database, timedelta(days=2))
    assert not rows(history, RehearsedRow) and not rows(history, WordingRow)


def test_precision_weighs_each_band_by_its_size_and_waits_for_marks():
    def asked(count, confidence, mark):
        row = RehearsedRow(confidence=confidence, mark=mark, result="answered", citations=[{}])
        return [row] * count

    high, low = asked(10, 0.95, 1), asked(1, 0.65, 0) + asked(9, 0.65, None)
    levels = {each.threshold: each for each in levels_of(high + low + asked(20, 0.35, None), 0.55)}
    assert str(levels[0.9].precision) == "100% (72%–100%)"
    assert levels[0.55].precision.value == 0.5 and levels[0.55].precision.low < 0.2
    assert levels[0.55].coverage == Share.of(0.5, 40)
    assert levels[0.3].precision is None
    [partly] = [
        each for each in levels_of(high + asked(2, 0.75, None), 0.7) if each.threshold == 0.7
    ]
    assert partly.precision.low == pytest.approx(levels[0.9].precision.low * 10 / 12)


async def test_the_command_prints_each_reply_beside_staffs(history, platform, monkeypatch):
    await history.solved(EXPORT, STAFF_SAID)
    await platform.say(UNKNOWN)
    for name, value in platform.environment().items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        return asyncio.to_thread(CliRunner().invoke, cli.app, ["rehearse", *arguments])

    shown = (await run("#support", "--days", "7")).output
    assert f"Staff        {STAFF_SAID}" in shown and f"1  {UNKNOWN}" in shown
    assert "2 questions from 7 days: 1 answered, 0 offered, 0 handed over, 1 missed" in shown
    assert json.loads((await run("slack:support", "--json")).stdout)["counts"]["missed"] == 1
    assert (await run("support", "--days", "0")).exit_code == 1


async def test_the_console_runs_it_takes_marks_and_sets_the_threshold(history, platform):
    await history.solved(f"{EXPORT} <b>now</b>", STAFF_SAID)
    await history.solved()
    history.configure(**platform.settings(channels=platform.other))

    def use():
        with served(history.app) as console:
            console.sign_in()
            form = console.open("/rehearsals")
            assert "only an admin" in text_of(console.press(form, "Rehearse", channel="staff"))
            console.sign_in("Ada", admin=True)
            page = console.press(console.open("/rehearsals"), "Rehearse", channel="support")
            while "Rehearsing" in text_of(page):
                time.sleep(0.05)
                page = console.open(page.url)
            assert "<b>now</b>" in text_of(page) and STAFF_SAID in text_of(page)
            draft = page_of(page).find("a", string="Write an answer")["href"]
            assert "4x6" in page_of(console.open(draft)).textarea.text
            page = console.press(console.open(f"{page.url}?result=answered"), "Right")
            assert "100% (21%–100%)" in text_of(page)
            console.press(page, "Use")
            assert history.app.threshold == 0.9

    await asyncio.to_thread(use)


@pytest.mark.long
@pytest.mark.servers
async def test_threads_and_rehearsals_on_postgresql_and_elasticsearch(platform, make_app):
    with production_stores() as stores:
        history = History(platform, make_app)
        history.configure(**stores)
        await asyncio.to_thread(history.app.syncer.add, describe(SAMPLE / "articles"))
        await history.solved()
        asked = await platform.say(f"Hello. {QUESTION}", user=platform.second_customer)
        await platform.say(EXPORT, user=platform.person(1))
        assert (await history.add(audience="public")).public == 1
        found = await rehearse(history)
        assert "4x6" in found[asked.text].reply and "4x6" not in found[QUESTION].reply
        mark(history, found[EXPORT], 1)
        database = history.app.database
        erase_person(database, platform.person(1))
        [ticket] = database.all(select(DocumentRow).filter_by(source="chat"))
        erase_copies(database, ticket)
        assert [row.question for row in rows(history, RehearsedRow)] == [QUESTION]
        assert not rows(history, WordingRow)
        history.app.close()
