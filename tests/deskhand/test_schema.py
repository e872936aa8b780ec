import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, select
from typer.testing import CliRunner

from bot.answers import Question
from bot.chat import Message, Place, Post
from bot.insights.figures import Result, figures_for
from bot.staff.recall_watch import raise_recalls
from bot.staff.tables import HandoverRow, RecallRow
from bot.store.json_columns import from_column
from bot.store.tables import AnswerRow, ConversationRow, DeliveryRow, MessageRow, VoteRow
from deskhand.cli import app as cli
from deskhand.runtime.workflow import Workflow
from deskhand.schema import migrate, revisions
from retrieval.tables import DocumentRow
from storage.database import Database
from sync.erasure import Erasure
from tests.adapters.web.served import served, text_of
from tests.bot.fixtures import EXPORT, EXPORT_URL
from tests.deskhand import stored_home


def differences(database):
    with database.reading() as session:
        return compare_metadata(MigrationContext.configure(session.connection()), SQLModel.metadata)


def unpack(revision, home, *more):
    home.mkdir()
    script = (stored_home.HOMES / f"{revision}.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(home / "deskhand.db")) as connection:
        connection.executescript(";".join([script, "PRAGMA journal_mode=WAL", *more]))


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_migrations_build_the_tables_that_the_code_declares(kind, tmp_path, request):
    location = tmp_path / "a.db" if kind == "sqlite" else request.getfixturevalue("postgres_url")
    with closing(Database(location)) as database:
        migrate(database)
        assert differences(database) == [], "Run python -m deskhand.migrations.new"


def test_threads_that_were_under_way_carry_on_from_where_they_stood(tmp_path, make_app):
    resolve = "UPDATE handovers SET state = 'resolved', resolved_at = '2100-01-01 00:00:00.000000'"
    unpack("0002", tmp_path / "home", resolve)
    database = make_app().database
    [handover], threads = database.all(select(HandoverRow)), database.all(select(ConversationRow))
    states = {thread.id: thread.state for thread in threads}
    assert states.pop(handover.conversation_id) == "closed" and "answered" in states.values()


@pytest.mark.parametrize("revision", revisions())
def test_a_home_of_each_schema_opens_whole(revision, tmp_path, make_app):
    unpack(revision, tmp_path / "home")
    app = make_app(http_port=0, retention_days=36_500)
    assert differences(app.database) == [], stored_home.__doc__
    with app.database.reading() as session:
        answers = {row.id: row.created_at.date() for row in session.exec(select(AnswerRow))}
        assert all(
            from_column(Message, row.content).text for row in session.exec(select(MessageRow))
        )
        for row in session.exec(select(DeliveryRow)):
            assert from_column(Place, row.place).channel and from_column(Post, row.part)

    figures = figures_for(app.database, 2, last_day=max(answers.values()))
    assert (figures.total, figures.counts[Result.UNHELPFUL]) == (5, 1)
    assert (app.library.counts()["help"], app.library.counts()["tickets"]) == (3, 1)
    assert Erasure(app.database, app.leases, app.library).tickets_of("ada@example.org")
    assert app.ask(Question(EXPORT), "cli").citations[0].url.startswith(EXPORT_URL)
    workflow = Workflow(app)
    desk, review = workflow.desk, workflow.review
    assert review.approved() and review.drafts() and review.handovers()
    desk.perform("correct", "Agent", id=review.recalls()[0].row.id)
    with served(app) as console:
        console.sign_in()
        assert "Lapsed verifications" in text_of(console.open("/review"))
        for path in ("/", "/gaps", "/overview", "/sources", *(f"/answers/{i}" for i in answers)):
            assert console.open(path).status_code == 200, path
    assert all(desk.perform("undo", "Agent", id=done.id).undone_at for done in review.actions(9))
    assert review.approved() == [] and review.lapsed() == []


@pytest.mark.parametrize("command", [["sources"], ["ask", "Hi"], ["reindex"], ["sync"]])
def test_a_home_from_a_newer_version_is_refused_untouched(command, tmp_path):
    home = tmp_path / "home"
    unpack(revisions()[-1], home, "UPDATE alembic_version SET version_num = '9999'")
    before = (home / "deskhand.db").read_bytes()
    result = CliRunner().invoke(cli, command)
    assert result.exit_code == 1 and "newer Deskhand" in result.stderr
    assert (home / "deskhand.db").read_bytes() == before and not (home / "index").exists()


def test_upgrading_lapses_nothing_and_raises_no_recall(tmp_path, make_app):
    outdate = "UPDATE documents SET suspended = 1 WHERE external_id = 'reset-password.md'"
    unpack("0001", tmp_path / "home", outdate)
    app = make_app(recall_days=36_500)
    before = {
        row.title: (row.version, row.suspended) for row in app.database.all(select(DocumentRow))
    }
    recalls = [row.id for row in app.database.all(select(RecallRow))]
    articles = [document for _, document in app.library.documents("help")]
    app.library.remove("help", [article.key for article in articles])
    app.library.put("help", [replace(article, id=f"en/{article.id}") for article in articles])
    raise_recalls(app.database, app.settings)
    assert before == {
        r.title: (r.version, r.suspended) for r in app.database.all(select(DocumentRow))
    }
    assert [(row.id, row.state) for row in app.database.all(select(RecallRow))] == [
        (recalls[0], "open")
    ]


def test_upgrading_keeps_the_last_vote_of_a_name_in_any_spelling(tmp_path, make_app):
    votes = [
        f"INSERT INTO votes SELECT min(id), 'console:{name}', {up}, 0, '2020-01-0{day} 00:00:00' "
        "FROM answers"
        for name, up, day in [("ÄNA", 1, 1), ("Äna", 0, 3), ("äna", 1, 2), ("Ivo", 1, 1)]
    ]
    unpack("0005", tmp_path / "home", *votes)
    kept = make_app().database.all(select(VoteRow))
    old = {(vote.person, vote.up) for vote in kept if vote.voted_at.year == 2020}
    assert old == {("console:Äna", False), ("console:Ivo", True)}
