"""What is taught, by whom, and what takes it back."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlmodel import select
from typer.testing import CliRunner

from bot.answers import Question, Turn
from bot.chat import Deletion
from bot.insights.wordings import proposed_wordings
from bot.privacy.deletions import forget_deleted
from bot.privacy.expiry import expire
from bot.privacy.people import erase_person, footprint_of
from bot.staff.audit import ActionRefused
from bot.staff.tables import ActionRow
from bot.store.answers import record_answer
from deskhand.backups import back_up, restore
from deskhand.cli import app as cli
from deskhand.runtime.workflow import Workflow
from retrieval.documents import Scope, digest
from retrieval.tables import DocumentRow, PassageRow, VectorRow, WordingRow
from retrieval.vectors import Vectors
from retrieval.wordings import Wordings
from tests.adapters.web.served import page_of, served, text_of
from tests.bot.fixtures import EXPORT, EXPORT_URL, UNKNOWN
from tests.bot.insights.history import CUSTOMER, canned, in_chat
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

MISSED = "my accountant wants everything in one spreadsheet"
ARTICLE = "export-invoices.md"


def taught(app):
    """Each wording that a customer's search gets, with its article."""
    found = {}
    for each in Wordings(app.database).visible(Scope()):
        passage = app.database.get(PassageRow, each.passage_id)
        found[each.text] = app.database.get(DocumentRow, passage.document_id).external_id
    return found


def missed(app, text=MISSED, **how):
    answer = canned(text, "declined")
    return answer, in_chat(app.database, answer, **how)


@pytest.fixture(params=["sqlite", "postgresql"])
def app(request, make_app, sample_app):
    if request.param == "sqlite":
        return make_app(threshold=0)
    app = make_app(threshold=0, database_url=request.getfixturevalue("postgres_url"))
    app.library.put(
        "help", [d for _, d in sample_app.library.documents("help") if "export" in d.id]
    )
    app.indexer.rebuild()
    return app


def test_the_last_verdict_decides_and_a_follow_up_is_never_taught(app):
    desk = Workflow(app).desk
    first = app.engine.answer(Question(f"{EXPORT} Mail ada@example.org"))
    thread = in_chat(app.database, first)

    def mark(verdict, answer=first):
        return desk.perform("mark", "Ann", id=answer.id, number=1, verdict=verdict)

    once, twice, lesson = mark("correct"), mark("correct"), {f"{EXPORT} Mail [email]": ARTICLE}
    assert taught(app) == lesson and "now lead to it" in once.summary and twice.id == once.id
    changed = mark("irrelevant")
    for done, left in ((None, {}), (changed, lesson), (twice, {})):
        if done:
            desk.perform("undo", "Ann", id=done.id)
        assert taught(app) == left

    history = (Turn("user", EXPORT), Turn("assistant", first.text))
    follow_up = app.engine.answer(Question("and as PDF?", history))
    rewritten = replace(first, id="1" * 12, question=Question("same for last year?", history))
    unknown = replace(follow_up, id="2" * 12, trace={})
    misjudged = replace(
        first,
        id="3" * 12,
        question=Question(leaning := "what about the desktop app?"),
        trace={"searched": leaning, "same_topic": 0.1},
    )
    for later in (follow_up, rewritten, unknown, misjudged):
        with app.database.writing() as session:
            record_answer(session, later, "slack", thread.id)
        assert "now lead" not in mark("correct", later).summary
        with pytest.raises(ActionRefused, match="follow-up"):
            desk.perform("teach", "Ann", id=later.id, article=ARTICLE)
    assert taught(app) == {}


def test_picks_and_thumbs_only_propose_and_wordings_go_with_their_questions(app):
    desk, cited = Workflow(app).desk, app.engine.answer(Question(EXPORT))
    in_chat(app.database, cited, {CUSTOMER: True})
    offer, thread = missed(app)
    picked = {"picked": {"answer": offer.id, "question": MISSED}}
    pick = replace(cited, id=f"{offer.id}2", question=Question("the second one"), trace=picked)
    with app.database.writing() as session:
        record_answer(session, pick, "slack", thread.id)
    assert [each.question for each in proposed_wordings(app.database)] == [MISSED, EXPORT]
    assert taught(app) == {}
    desk.perform("dismiss-wording", "Ann", id=cited.id)
    desk.perform("accept-wording", "Ann", id=pick.id)
    assert taught(app) == {MISSED: ARTICLE} and proposed_wordings(app.database) == []

    others = [missed(app, asker="UBO")[0], missed(app, "old csv dump", days_ago=9, asker="UCY")[0]]
    desk.perform("teach", "Ann", id=" ".join(each.id for each in others), article=ARTICLE)
    Vectors(app.database, app.embedder).ensure({digest(text): text for text in taught(app)})
    expire(app.database, timedelta(days=5))
    forget_deleted(app.database, Deletion("slack", "CHELP", (thread.thread,)))
    assert [row.answer_id for row in app.database.all(select(WordingRow))] == [others[0].id]
    assert footprint_of(app.database, "UBO").wordings == 1
    erase_person(app.database, "UBO")
    assert taught(app) == {}
    assert app.database.all(select(VectorRow).filter_by(match_hash=digest(MISSED))) == []
    assert "accountant" not in repr(app.database.all(select(ActionRow)))


def test_a_gap_is_pointed_at_an_article_in_the_console(sample_home, make_app):
    app, words = make_app(http_port=0), f"<b>{MISSED}</b>"
    missed(app, words)
    with served(app) as console:
        console.sign_in()
        form = console.press(console.open("/gaps"), "Point at an article")
        form = console.press(form, "Search", q=f"{EXPORT_URL}/?utm=chat")
        assert "choose an article" in text_of(console.press(form, "Teach"))
        first = page_of(form).select_one("[name=passage]")["value"]
        gaps = console.press(form, "Teach", passage=first)
        assert "1 question now leads to" in text_of(gaps) and "No gaps" in text_of(gaps)
        assert taught(app) == {words: ARTICLE}
        assert "accountant wants" not in repr(app.ask(Question("one spreadsheet"), "api").trace)
        listed = console.open("/wordings?q=Accountant")
        assert words in text_of(listed)
        removed = console.press(listed, "Remove")
        assert taught(app) == {}
        console.press(removed, "Undo")
        assert taught(app) == {words: ARTICLE}
        assert words in text_of(console.press(gaps, "Undo")) and taught(app) == {}


@on_slack_and_in_long_runs_on_discord
async def test_an_agent_points_a_handover_at_an_article_by_its_link(platform, bot):
    await bot.start()
    _, reply = await bot.ask(UNKNOWN)
    await bot.press(reply, "Talk to a person")
    card = await bot.staff_post("asked for a person")
    for link, said in (("https://example.org/x", "No stored article"), (EXPORT_URL, "now leads")):
        form = await platform.form(await platform.click(card, "Point at", user=platform.agent))
        sent = await platform.submit(form, dict.fromkeys(form.values, link))
        assert said in (await platform.private_reply(sent)).text
    assert taught(bot.app) == {UNKNOWN: ARTICLE}


def test_a_file_is_taught_whole_and_once_and_a_backup_keeps_it(sample_home, make_app, tmp_path):
    def run(*arguments, rows=()):
        (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return CliRunner().invoke(cli, list(map(str, arguments))).output

    teach, both = ("teach", tmp_path / "q.jsonl"), ["refund-policy.md", "reset-password.md"]
    with make_app() as app:
        its_own = select(PassageRow).join(DocumentRow).where(DocumentRow.external_id == both[1])
        last = app.database.all(its_own)[-1]
    rows = [
        {"question": "cant get in, I'm bo@example.org", "relevant": both, "answer": last.body},
        {"question": "hats?", "relevant": []},
        {"question": "and then?", "relevant": both, "history": [{"role": "user", "text": "Hi"}]},
    ]
    wrong = run(*teach, rows=[*rows, {"id": "q9", "question": MISSED, "relevant": ["nope.md"]}])
    assert "'nope.md' (question q9)" in wrong and "Nothing is taught" in run("wordings")
    assert "Taught 1 wording" in run(*teach, rows=rows)
    assert "Known already: 1" in run(*teach, rows=rows)
    listed = json.loads(run("wordings", "--json"))
    assert (listed["question"], listed["relevant"]) == ("cant get in, I'm [email]", both[1:])

    backup = back_up(app.settings, tmp_path)
    assert "Removed 1 wording" in run(*teach, "--undo", rows=rows)
    restore(app.settings, backup)
    assert [each.passage_id for each in Wordings(app.database).visible(Scope())] == [last.id]
    assert "999 is not stored" in run("wordings", "--remove", listed["id"], "--remove", 999)
    assert "Removed a wording" in run("wordings", "--remove", listed["id"])
    assert taught(app) == {}
