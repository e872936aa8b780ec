"""What customers type, against the sample help center and the real models."""

import json

import pytest

from bot.answers import Outcome, Question
from deskhand.evaluation.question_files import QuestionRow
from deskhand.runtime.teaching import teach_questions, unteach_questions
from tests.sources import describe

TURNING_ON = {
    "id": "two-factor",
    "title": "Turn on two-factor authentication",
    "body": "1. Open **Settings > Security**.\n2. Choose **Enable two-factor**.\n3. Scan the code.",
}


def ask(app, text):
    return app.ask(Question(text), "test")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("can I get a refnud", "can I get a refund"),
        ("cancle my subscripton", "cancel my subscription"),
    ],
)
def test_a_misspelling_is_answered_like_its_twin(sample_app, typed, meant):
    one, other = ask(sample_app, typed), ask(sample_app, meant)
    assert (one.outcome, one.citations[0].url) == (Outcome.ANSWERED, other.citations[0].url)


def test_the_steps_for_turning_on_are_no_sure_answer_to_turning_off(sample_app, tmp_path):
    file = tmp_path / "security.jsonl"
    others = [{"id": t, "title": t, "body": f"{t} are under Settings."} for t in ("Taxes", "Logos")]
    file.write_text("\n".join(map(json.dumps, [TURNING_ON, *others])))
    for name in ("help", "tickets"):
        sample_app.syncer.remove(name)
    assert sample_app.syncer.add(describe(file, name="security")).ok
    assert ask(sample_app, "Turn on two-factor authentication").outcome is Outcome.ANSWERED
    assert ask(sample_app, "Turn off two-factor authentication").outcome is not Outcome.ANSWERED


@pytest.mark.default_model
def test_a_taught_wording_helps_another_and_is_never_shown(sample_app):
    wordings = ["my bookkeeper wants a dump of everything I billed", "dump all I billed, zanzibar"]
    lessons = [
        QuestionRow(id=text, text=text, relevant=("export-invoices.md",)) for text in wordings
    ]
    unseen = "the bookkeeper needs a dump of what we billed"
    before = ask(sample_app, unseen)
    teach_questions(sample_app, lessons)
    after = ask(sample_app, unseen)
    assert before.outcome is not Outcome.ANSWERED
    assert (after.outcome, after.citations[0].id) == (Outcome.ANSWERED, "export-invoices.md")
    shown = json.dumps([after.to_json(), after.trace], default=str)
    assert not any(text in shown for text in wordings)
    unteach_questions(sample_app, lessons)
    assert ask(sample_app, unseen).confidence == before.confidence
