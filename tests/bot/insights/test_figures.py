import pytest

from adapters.web.charts import BOTTOM, TOP, chart_of
from bot.insights.figures import BULK_DAYS, figures_for
from bot.insights.report import weekly_report
from tests.bot.insights.history import CUSTOMER, canned, hand_over, in_chat, outside_chat


def results(database, days=7):
    return {result.value: n for result, n in figures_for(database, days).counts.items() if n}


@pytest.mark.parametrize(
    ("outcome", "votes", "shown", "result"),
    [
        ("answered", {}, True, "no_response"),
        ("answered", {CUSTOMER: True}, True, "confirmed_helpful"),
        ("answered", {CUSTOMER: True, "UOTHER": False}, True, "confirmed_helpful"),
        ("answered", {"UAGENT": True, "console:Agent": True}, True, "no_response"),
        ("answered", {CUSTOMER: False, "UOTHER": True}, True, "unhelpful"),
        ("answered", {}, False, "declined"),
        ("suggested", {}, True, "not_sure"),
        ("suggested", {}, False, "declined"),
        ("suggested", {CUSTOMER: True}, True, "confirmed_helpful"),
        ("declined", {CUSTOMER: True}, True, "declined"),
        ("failed", {}, True, "declined"),
    ],
)
def test_each_question_has_one_result(database, outcome, votes, shown, result):
    in_chat(database, canned(outcome=outcome), votes, shown=shown)
    assert results(database) == results(database, BULK_DAYS) == {result: 1}


def test_handovers_count_once_with_or_without_an_answer(either_database):
    database, voted_down, hello = either_database, canned(), canned(outcome="chat")
    conversation = in_chat(database, voted_down, {CUSTOMER: False})
    hand_over(database, conversation, voted_down)
    hand_over(database, conversation, voted_down)
    hand_over(database, conversation, reason="topic")
    hand_over(database, in_chat(database, hello), hello)
    in_chat(database, canned(), {CUSTOMER: True})
    assert results(database) == {"handed_over": 3, "confirmed_helpful": 1}


def test_small_talk_and_staffs_tries_are_not_customers_questions(either_database):
    database = either_database
    in_chat(database, canned(outcome="chat"))
    in_chat(database, canned(audience="staff"))
    in_chat(database, canned(outcome="chat"), asker="UAGENT", from_staff=True)
    in_chat(database, canned(), {"UAGENT": True}, asker="UAGENT")
    for origin in ("console", "cli", "staff-api", "api"):
        outside_chat(database, canned(), origin)
    assert results(database) == {"no_response": 1}


def test_period_is_whole_days_and_the_chart_holds_every_question(database):
    for days_ago in (0, 6, 7, 7, 89):
        in_chat(database, canned(), days_ago=days_ago)
    for days, total in ((1, 1), (7, 2), (8, 4), (90, 5)):
        figures = figures_for(database, days)
        bars = chart_of(figures).bars
        assert figures.total == sum(bar.counts.total() for bar in bars) == total
        assert all(TOP <= s.y < s.y + s.height <= BOTTOM for bar in bars for s in bar.segments)


def test_weekly_report_compares_whole_weeks(database):
    assert "no questions" in weekly_report(database)
    in_chat(database, canned(), days_ago=0)
    in_chat(database, canned(), {CUSTOMER: True}, days_ago=1)
    in_chat(database, canned(), days_ago=7)
    in_chat(database, canned(), days_ago=8)
    report = weekly_report(database)
    assert "2 questions from customers, after 1 the week before." in report
    assert "- Confirmed helpful: **1** (50%; 0% the week before)" in report
