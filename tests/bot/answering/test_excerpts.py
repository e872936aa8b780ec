import json

import pytest

from bot.answers import Outcome, Question
from tests.sources import describe

pytestmark = pytest.mark.default_model


def test_the_quote_leads_with_the_answer_and_links_to_its_section(sample_home, make_app):
    app = make_app(threshold=0)
    for question, start, link in [
        ("Can I get a refund?", "You can get a full refund", "/refund-policy"),
        ("How do I reset my password?", "1. On the sign-in page", "/reset-password"),
        ("password reset", "1. On the sign-in page", "/reset-password"),
        ("my account is locked", "After ten wrong passwords", "#your-account-is-locked"),
    ]:
        answer = app.ask(Question(question), origin="test")
        assert answer.text.startswith(start) and len(answer.text) <= 600
        assert answer.citations[0].url.endswith(link)


def test_tables_headings_and_articles_that_say_nothing(make_app, tmp_path):
    header, legend = (
        "| | Admins | Guests |\n| --- | --- | --- |\n",
        "\n✔ Always\n\n◾ If subscribed",
    )
    rows = [f"| {action} | ✔ | ◾ |\n" for action in ("Join", "Rename", "Delete")]
    bodies = {
        "Channel permissions": header + "".join(rows) + legend,
        "Settings": "## TZ_NAME\n\nSets the time zone.\n\n## PORT\n\nSets the port.",
        "Printing labels": "## How do I print labels?\n\n{{ label_steps }}",
    }
    file = tmp_path / "help.jsonl"
    file.write_text(
        "\n".join(json.dumps({"id": t, "title": t, "body": b}) for t, b in bodies.items())
    )
    app = make_app(threshold=0)
    assert app.syncer.add(describe(file, name="help")).ok

    def ask(text):
        return app.ask(Question(text), origin="test")

    assert ask("Can guests rename a channel?").text == header + rows[1] + legend
    assert ask("How do I set the time zone?").text == "**TZ_NAME**\n\nSets the time zone."
    assert ask("How do I print labels?").outcome is not Outcome.ANSWERED
