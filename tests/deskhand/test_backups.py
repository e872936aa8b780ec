import asyncio
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.answers import Question
from bot.insights.figures import figures_for
from bot.store.tables import FlagRow
from deskhand.cli import app as cli
from tests.bot.fixtures import EXPORT, EXPORT_URL


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 1 and isinstance(result.exception, SystemExit), result.exception
    return result.stderr


def execute(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_a_backup_taken_while_running_brings_everything_back(sample_home, make_app, tmp_path):
    with make_app() as app:
        app.ask(Question(EXPORT), "api")
        backup = run("backup", tmp_path).stdout.strip()
        app.syncer.remove("help")
        app.ask(Question(EXPORT), "api")
        assert "Stop `deskhand run`" in refusal("restore", backup)

    assert run("restore", backup).exit_code == 0
    restored = make_app()
    assert figures_for(restored.database, 2).total == 1
    assert restored.ask(Question(EXPORT), "api").citations[0].url.startswith(EXPORT_URL)
    [replaced] = sample_home.glob("replaced-*.db")
    assert execute(replaced, "SELECT count(*) FROM answers") == [(2,)]


async def test_what_was_answered_after_the_backup_is_not_answered_again(slack, bot_on, tmp_path):
    bot, backup = bot_on(slack), tmp_path / "backup.db"
    await bot.start()
    await slack.until(lambda: bot.rows(FlagRow), "the bot to note that it is listening")
    await asyncio.to_thread(run, "backup", backup)
    said, _ = await bot.ask()
    await bot.stop()
    assert run("restore", backup).exit_code == 0
    await bot.start()
    await bot.settle()
    assert len(slack.posts_after(said)) == 1


@pytest.mark.parametrize("found_there", [None, b"damaged" * 1000])
def test_a_lost_or_damaged_home_is_restored(make_app, tmp_path, monkeypatch, found_there):
    make_app().database.check()
    run("backup", tmp_path / "backup.db")
    assert (tmp_path / "backup.db").stat().st_mode & 0o077 == 0
    monkeypatch.setenv("DESKHAND_HOME", str(home := tmp_path / "elsewhere"))
    if found_there:
        home.mkdir()
        (home / "deskhand.db").write_bytes(found_there)
    assert run("restore", tmp_path / "backup.db").exit_code == 0
    assert run("sources").exit_code == 0


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "is not a file"),
        (lambda file: file.write_bytes(b""), "no Deskhand database"),
        (lambda file: file.write_bytes(b"some text" * 99), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-8192]), "damaged"),
        (lambda file: execute(file, "UPDATE alembic_version SET version_num = '9'"), "newer"),
    ],
)
def test_a_bad_backup_is_refused_and_costs_nothing(sample_home, tmp_path, spoil, cause):
    run("backup", backup := tmp_path / "backup.db")
    before = (sample_home / "deskhand.db").read_bytes(), set(sample_home.iterdir())
    spoil(backup)
    assert cause in refusal("restore", backup)
    assert ((sample_home / "deskhand.db").read_bytes(), set(sample_home.iterdir())) == before


def test_a_backup_that_cannot_be_made_says_why(make_app, tmp_path, monkeypatch):
    assert "Check DESKHAND_HOME" in refusal("backup", tmp_path)
    make_app().database.check()
    assert "exists already" in refusal("backup", tmp_path / "home" / "deskhand.db")
    assert "folder exists" in refusal("backup", tmp_path / "missing" / "backup.db")
    monkeypatch.setenv("DESKHAND_DATABASE_URL", "postgresql://127.0.0.1/deskhand")
    assert "pg_dump" in refusal("backup", tmp_path)
