import csv
import io
import json

import pytest
from typer.testing import CliRunner

from bot.answers import Question
from deskhand.cli import app as cli
from deskhand.runtime.workflow import Workflow
from tests.bot.insights.history import CUSTOMER, canned, in_chat, outside_chat


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def rows_of(exported):
    assert exported.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"), newline="")))


@pytest.fixture
def stored(make_app):
    return make_app().database


def test_figures_as_text_and_json(stored):
    in_chat(stored, canned(), {CUSTOMER: True})
    in_chat(stored, canned(outcome="declined"), days_ago=10)
    figures = json.loads(run("report", "--json").stdout)
    assert figures["questions"] == sum(figures["results"].values()) == 2
    text = " ".join(run("report", "--days", 7).stdout.split())
    assert "1 question from customers" in text
    assert "Confirmed helpful 1 100%" in text and "Declined 0 0%" in text


def test_no_cell_becomes_a_formula_or_loses_digits(stored):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", " \u200b=1+1", "＝1+1"]
    plain = 'Größe, "quoted"\nand 日本語'
    for text in [*formulas, plain]:
        in_chat(stored, canned(text), {"123456789012345678": False})
    answers = rows_of(run("report", "--export", "answers").stdout_bytes)
    assert [row["question"] for row in answers] == [*(f"'{text}" for text in formulas), plain]
    assert {(row["result"], row["votes_down"]) for row in answers} == {("unhelpful", "1")}
    vote = rows_of(run("report", "--export", "votes").stdout_bytes)[0]
    assert (vote["person"], vote["question"]) == ("'123456789012345678", "'=1+1")


def test_json_export_keeps_text_as_it_is(stored, tmp_path):
    in_chat(stored, canned("old"), days_ago=400)
    outside_chat(stored, canned("=1+1"), "console")
    run("report", "--export", "answers", "-o", tmp_path / "all.jsonl")
    assert len((tmp_path / "all.jsonl").read_text().splitlines()) == 2
    record = json.loads(run("report", "--export", "answers", "--json", "--days", 2).stdout)
    assert (record["question"], record["result"]) == ("=1+1", None)


def test_unwritable_output_names_the_fix(tmp_path):
    result = run("report", "--export", "votes", "-o", tmp_path / "missing" / "votes.csv")
    assert result.exit_code == 1
    assert "Choose another --output" in result.stderr


def test_reviewed_answers_become_a_file_that_eval_reads(sample_app, tmp_path):
    desk = Workflow(sample_app).desk
    right, undone, gap = (
        sample_app.ask(Question(text), "api")
        for text in ("How do I export my invoices?", "How do I reset my password?", "Dark mode?")
    )
    desk.perform("mark", "Agent", id=right.id, number=1, verdict="correct")
    marked = desk.perform("mark", "Agent", id=undone.id, number=1, verdict="correct")
    desk.perform("undo", "Agent", id=marked.id)
    desk.perform(
        "approve",
        "Agent",
        id=gap.id,
        question="Is there a dark mode?",
        answer="Yes, under Appearance.",
    )
    file = tmp_path / "reviewed.jsonl"
    run("report", "--export", "questions", "-o", file)
    assert [json.loads(line)["id"] for line in file.read_text().splitlines()] == [right.id, gap.id]
    evaluated = run("eval", file, "--min", "hit@1=1")
    assert evaluated.exit_code == 0, evaluated.output
