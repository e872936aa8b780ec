import threading

import pytest

from bot.answers import Outcome, Question
from bot.llm.comprehension import ITEMS, mistake_of
from deskhand.checks import checks_for
from storage.errors import DeskhandError
from tests.servers.language_model import Said, careful, error

REFUND = Question("Can I get a refund of my subscription payment?")
RIGHT = "You can get a full refund if you ask within 14 days of the charge [1]."


def careful_but(**replies):
    """By a word of the question."""

    def reply(call):
        question = call.user.rpartition("Question:")[2]
        return next((said for word, said in replies.items() if word in question), careful(call))

    return reply


def doctor(app):
    return "\n".join(dict(checks_for(app))["writer"]())


def test_only_careful_reading_passes(make_writer, server):
    assert 2 * sum(item.passage is None for item in ITEMS) == len(ITEMS)
    model = make_writer().model
    for said, mistake in [
        (careful_but(Outlook="The passages do not mention Outlook.", avatar="NO_ANSWER"), ""),
        ("NO_ANSWER", "it declined"),
        (careful_but(Outlook="Open Integrations and sign in [5]."), "it answered"),
        (careful_but(Campus="It costs $19 a month [2]."), "it gave a wrong answer"),
        (careful_but(Campus="It costs $64 a month [1]."), "it did not cite"),
        (careful_but(password=Said("It", "cut off"), SMS="It is $19 [2]."), "it answered"),
    ]:
        server.reading_test = said
        found = mistake_of(model)
        assert found.startswith(mistake) and bool(found) == bool(mistake)


def test_the_grade_is_kept_for_each_model_and_decides_by_default(make_writing_app, server):
    def is_answered(**changes):
        app = make_writing_app(threshold=1.0, **changes)
        return app.ask(REFUND, "cli").outcome is Outcome.ANSWERED

    server.answer, server.reading_test = RIGHT, careful
    assert not is_answered(llm_below_threshold="false")
    assert not server.prompts("reading_test")
    assert is_answered(llm_below_threshold="auto")
    server.reading_test = "Certainly!"
    assert is_answered()
    assert not is_answered(llm_model="small")
    assert is_answered(llm_model="small", llm_below_threshold="true")
    assert "passed the reading test" in doctor(make_writing_app())
    assert "failed the reading test" in doctor(make_writing_app(llm_model="small"))
    assert len(server.prompts("reading_test")) == len(ITEMS) + 1


def test_an_unfinished_test_is_no_failure_and_costs_no_answer(make_writing_app, server):
    server.answer, server.reading_test = RIGHT, error(400, "down")
    app = make_writing_app(threshold=0.1)
    assert [app.ask(REFUND, "cli").text for _ in range(2)] == [RIGHT, RIGHT]
    assert len(server.prompts("reading_test")) == 1
    server.reading_test = careful_but(Campus=Said("It", "cut off"))
    with pytest.raises(DeskhandError, match=r"could not be finished.*REPLY_TOKENS"):
        doctor(app)
    server.reading_test = careful
    assert not make_writing_app(llm_daily_tokens=0).engine.replier.trust.holds(True)
    assert "passed the reading test" in doctor(app)
    assert app.engine.replier.trust.holds(True)


def test_customers_are_served_while_the_test_runs(make_writing_app, server, monkeypatch):
    monkeypatch.setattr("bot.llm.trust.CUSTOMERS_WAIT_SECONDS", 0)
    go_on = threading.Event()
    server.answer, server.reading_test = RIGHT, lambda call: go_on.wait(30) and careful(call)
    app = make_writing_app(threshold=1.0)
    app.engine.replier.trust.start()
    assert app.ask(REFUND, "cli").outcome is Outcome.SUGGESTED
    monkeypatch.setattr("bot.llm.trust.CUSTOMERS_WAIT_SECONDS", 30)
    go_on.set()
    assert app.ask(REFUND, "cli").text == RIGHT
    assert len(server.prompts("reading_test")) == len(ITEMS)
