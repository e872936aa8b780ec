import io
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from typer.testing import CliRunner

from bot.insights.figures import figures_for
from deskhand.cli import app as cli
from deskhand.cli import demo
from deskhand.evaluation import question_files
from tests.adapters.web.served import Served, text_of
from tests.bot.insights.history import canned, outside_chat


@pytest.fixture
def demo_home(_loaded_sample, tmp_path, monkeypatch):
    """Already embedded, which saves each test some seconds."""
    monkeypatch.setenv("DESKHAND_HTTP_PORT", "0")
    return shutil.copytree(_loaded_sample.settings.home, tmp_path / "home" / "demo")


def test_without_a_terminal_it_cites_and_ends_by_itself(demo_home):
    result = CliRunner().invoke(cli, ["demo"])
    assert result.exit_code == 0
    first_answer = result.stdout.split("\n> ")[1]
    assert "https://help.example.com/export-invoices" in first_answer
    assert "(answered" in first_answer
    assert "deskhand demo --serve" in result.stdout
    assert not (demo_home.parent / "deskhand.db").exists()


def test_real_chats_and_services_stay_out_of_the_demo(make_app):
    real = make_app(
        slack_bot_token="xoxb-not-real",
        database_url="postgresql://db.example.com/real",
        public_url="https://deskhand.example.com",
        threads=1,
    )
    apart = demo._settings_apart_from(real.settings)
    assert apart.model_fields_set == {"home", "company_contacts", "threads"}


def test_in_a_terminal_it_serves_and_prompts_with_a_history_asked_once(
    demo_home, make_app, monkeypatch, capsys
):
    rows = question_files.read_questions(demo.SAMPLE / "questions.jsonl")[:3]
    monkeypatch.setattr(question_files, "read_questions", lambda _: rows)
    monkeypatch.setattr(demo, "_has_terminal", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("How do I reset my password?\nlink\n\n"))
    demo.demo()
    said = capsys.readouterr().out
    assert len(set(re.findall(r"http://127\.0\.0\.1:\d+/sign-in\?link=\w+", said))) == 2
    assert "help.example.com/reset-password" in said
    app = make_app(home=demo_home)
    demo._ask_sample_questions(app)
    figures = figures_for(app.database, 2)
    assert figures.total == figures.samples == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to catch")
@pytest.mark.long
def test_serve_gives_a_labelled_console_and_stops_on_a_signal(demo_home, make_app, tmp_path):
    asked_before = make_app(home=demo_home).database
    for row in question_files.read_questions(demo.SAMPLE / "questions.jsonl")[2:]:
        outside_chat(asked_before, canned(row.text), "sample")
    command = [sys.executable, "-m", "deskhand", "demo", "--serve"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            link = next(line.strip() for line in process.stdout if "/sign-in?" in line)
            url = link.partition("/sign-in")[0]
            with httpx.Client(base_url=url, follow_redirects=True) as http:
                console = Served(None, url, http)
                assert "Sample data" in console.press(console.open(link), "Sign in").text
                overview = text_of(console.open("/overview"))
            assert re.search(r"Questions (\d\d) Includes \1 sample questions", overview)
            assert "Confirmed helpful 0" in overview
        finally:
            process.terminate()
        assert process.wait() == 0
