import json

import pytest
from sqlmodel import func, select
from typer.testing import CliRunner

from bot.store.tables import AnswerRow
from deskhand import cli
from deskhand.cli.demo import SAMPLE

EXPORT = "How do I export my invoices?"


@pytest.fixture
def deskhand(sample_home):
    return lambda *words: CliRunner().invoke(cli.app, [str(word) for word in words])


@pytest.fixture
def labelled(tmp_path):
    file = tmp_path / "questions.csv"
    file.write_text(
        "id,question,relevant,answer\n"
        f"right,{EXPORT},export-invoices.md,\n"
        f"unquoted,{EXPORT},export-invoices.md,words that the article lacks entirely\n"
        f"mislabelled,{EXPORT},no-such-article.md,\n"
        f"unanswerable,{EXPORT},,\n"
        "stray,What is the capital of Australia?,,\n"
    )
    return file


def test_why_explains_what_ask_answered(deskhand):
    answer = json.loads(deskhand("ask", "--json", EXPORT).stdout)
    assert (answer["outcome"], answer["citations"][0]["id"]) == ("answered", "export-invoices.md")

    why = deskhand("why", answer["id"]).stdout

    for shown in (EXPORT, "threshold", "rerank", "help/export-invoices.md ¶1", "(current)"):
        assert shown in why
    trace = json.loads(deskhand("why", "--json", answer["id"]).stdout)["trace"]
    assert {"embed", "index", "rerank"} <= trace["ms"].keys()


def test_why_says_when_a_cited_article_has_gone(deskhand):
    answer = json.loads(deskhand("ask", "--json", EXPORT).stdout)
    assert deskhand("remove", "help").exit_code == 0
    assert "(since removed)" in deskhand("why", answer["id"]).stdout


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["why", "0123456789ab"], 1, "0123456789ab"),
        (["ask"], 2, "either a question or --batch"),
        (["ask", "--source", "hlep", EXPORT], 1, "help"),
        (["ask", "--batch", "missing.jsonl"], 1, "missing.jsonl"),
        (["eval", "q.csv", "--min", "hit@1=87"], 2, "from 0 to 1"),
    ],
)
def test_a_mistake_is_named(deskhand, words, status, said):
    result = deskhand(*words)
    assert result.exit_code == status
    assert said in result.stderr


def test_a_batch_gives_one_row_for_each_question(deskhand, labelled):
    rows = [json.loads(line) for line in deskhand("ask", "--batch", labelled).stdout.splitlines()]
    assert [row["id"] for row in rows][::4] == ["right", "stray"]
    assert (rows[4]["outcome"], rows[4]["citations"]) == ("declined", [])
    assert rows[4]["retrieved"]
    assert deskhand("why", rows[0]["answer_id"]).exit_code == 0


def test_eval_puts_each_miss_at_its_stage_and_stores_nothing(deskhand, labelled, make_app):
    result = deskhand("eval", labelled, "--json")

    report = json.loads(result.stdout)
    assert {miss["id"]: miss["stage"] for miss in report["misses"]} == {
        "unquoted": "wrong passage quoted",
        "mislabelled": "not retrieved",
        "unanswerable": "answered, but has no answer",
    }
    figures = [report[name] for name in ("hit@1", "precision", "coverage", "false_answers")]
    assert figures == [0.667, 0.5, 0.667, 0.5]
    assert "no-such-article.md" in result.stderr
    with make_app().database.reading() as session:
        assert session.exec(select(func.count()).select_from(AnswerRow)).one() == 0


def test_eval_fails_below_a_floor(deskhand, labelled):
    assert deskhand("eval", labelled, "--min", "hit@1=0.6").exit_code == 0
    result = deskhand("eval", labelled, "--min", "hit@1=0.7")
    assert result.exit_code == 1
    assert "hit@1 is 0.667, below the floor of 0.7" in result.stderr


@pytest.mark.long
def test_a_calibrated_threshold_gives_what_it_promised(deskhand, monkeypatch):
    file = SAMPLE / "questions.jsonl"
    report = json.loads(deskhand("eval", file, "--calibrate", "--precision", 0.8, "--json").stdout)
    point = report["calibration"]
    monkeypatch.setenv("DESKHAND_THRESHOLD", str(point["threshold"]))

    after = json.loads(deskhand("eval", file, "--json").stdout)

    assert after["precision"] == round(point["precision"], 3) >= 0.8
    assert after["coverage"] == round(point["coverage"], 3) >= report["coverage"]


def test_a_lost_index_is_rebuilt(deskhand, sample_home):
    (sample_home / "index" / "manifest.json").unlink()
    assert deskhand("reindex").stdout.startswith("Indexed ")
    assert "export-invoices" in deskhand("ask", EXPORT).stdout


def test_doctor_passes_a_sound_home_and_names_a_fault(deskhand, monkeypatch, tmp_path):
    result = deskhand("doctor")
    assert (result.exit_code, "FAIL" in result.stdout) == (0, False)

    (tmp_path / "phrases.toml").write_text('thnaks = "Gern!"')
    monkeypatch.setenv("DESKHAND_PHRASES", str(tmp_path / "phrases.toml"))
    result = deskhand("doctor")
    assert result.exit_code == 1
    assert "Did you mean 'thanks'?" in result.stdout
