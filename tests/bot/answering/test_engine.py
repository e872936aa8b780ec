import json

import pytest

from bot.answers import Outcome, Question, Turn
from retrieval.documents import Audience, Scope
from tests.bot.unsure import with_three_close
from tests.sources import describe

STAFF = Scope(Audience.STAFF)
REFUNDS = {
    "id": "refunds",
    "title": "Refunds",
    "body": "You can get a full refund within 14 days of your purchase. Write to us from Billing.",
}


def ask(app, text, *earlier, scope=None):
    roles = ("user", "assistant")
    history = tuple(Turn(roles[at % 2], turn) for at, turn in enumerate(earlier))
    return app.ask(Question(text, history, scope or Scope()), origin="test")


@pytest.fixture
def app_with(make_app, tmp_path):
    def build(**sources):
        app = make_app()
        for name, records in sources.items():
            file = tmp_path / f"{name}.jsonl"
            file.write_text("\n".join(map(json.dumps, records)))
            assert app.syncer.add(describe(file, name=name)).ok
        return app

    return build


def test_an_answer_quotes_the_article_and_links_to_it(sample_app):
    answer = ask(sample_app, "How do I export my invoices?")
    assert answer.outcome is Outcome.ANSWERED
    assert "Choose **More > Export**" in answer.text
    assert len(answer.text) <= 1200
    assert answer.citations[0].url.startswith("https://help.example.com/export-invoices")


def test_several_passages_of_one_article_are_one_source(sample_app):
    answer = ask(sample_app, "How do I export my invoices?")
    assert [c.id for c in answer.citations].count("export-invoices.md") == 1


@pytest.mark.parametrize(
    "text", ["asdf qwrty zxcv plokm", "What is the capital of Australia?", "Recommend a good film"]
)
def test_gibberish_and_other_subjects_are_declined_without_sources(sample_app, text):
    answer = ask(sample_app, text)
    assert (answer.outcome, answer.citations) == (Outcome.DECLINED, ())


@pytest.mark.parametrize("text", ["Hi there!", "thanks so much, that worked", "👍"])
def test_small_talk_causes_no_search(sample_app, text):
    answer = ask(sample_app, text)
    assert (answer.outcome, answer.retrieved) == (Outcome.CHAT, ())


def test_a_greeting_does_not_hide_the_question_after_it(sample_app):
    assert ask(sample_app, "Hi! How do I reset my password?").citations[0].id == "reset-password.md"


def test_a_request_for_a_count_is_declined(sample_app):
    answer = ask(sample_app, "How many tickets mention refunds?", scope=STAFF)
    assert (answer.outcome, answer.citations) == (Outcome.DECLINED, ())
    assert "can't count" in answer.text


def test_a_value_from_a_table_comes_with_its_row_and_header(app_with):
    rows = [f"| Tier {n} | {n} | {n * 3} GB |" for n in range(60)]
    rows.insert(45, "| Heron | 250 | 900 GB |")
    table = "\n".join(["| Plan | Seats | Storage |", "|---|---|---|", *rows])
    app = app_with(help=[{"id": "plans", "title": "Plans and limits", "body": table}, REFUNDS])
    answer = ask(app, "How much storage does the Heron plan have?")
    assert "| Heron | 250 | 900 GB |" in answer.text
    assert answer.text.index("| Plan | Seats | Storage |") < answer.text.index("Heron")


def test_an_article_outranks_two_hundred_tickets(app_with):
    tickets = [
        {
            "id": f"T{n}",
            "subject": "How long do I have to get a refund?",
            "description": f"Order {n}: how many days do I have to ask for a refund?",
            "resolution": f"You have 30 days to ask for a refund, so order {n} is in time.",
            "status": "solved",
        }
        for n in range(200)
    ]
    app = app_with(help=[REFUNDS], tickets=tickets)
    answer = ask(app, "How long do I have to get a refund?", scope=STAFF)
    assert answer.outcome is Outcome.ANSWERED and answer.citations[0].id == "refunds"
    assert "14 days" in answer.text and "30 days" not in answer.text


def test_articles_that_disagree_are_both_cited_with_the_newer_first(app_with):
    older = REFUNDS | {"updated_at": "2024-01-05"}
    newer = {
        "id": "money-back",
        "title": "Our money-back guarantee",
        "body": "You can get a full refund within 30 days of your purchase.",
        "updated_at": "2025-06-01",
    }
    answer = ask(app_with(help=[older, newer]), "How many days do I have to get a refund?")
    assert [(c.id, c.note) for c in answer.citations] == [
        ("money-back", "updated 2025-06-01"),
        ("refunds", "updated 2024-01-05"),
    ]
    assert answer.text.index("30 days") < answer.text.index("14 days")


@pytest.mark.default_model
def test_a_library_of_one_article_answers_only_what_it_covers(app_with):
    app = app_with(help=[REFUNDS])
    assert ask(app, "Can I get a refund?").outcome is Outcome.ANSWERED
    assert ask(app, "How do I change my password?").outcome is Outcome.DECLINED


def test_an_empty_library_declines(make_app):
    assert ask(make_app(), "Can I get a refund?").outcome is Outcome.DECLINED


def test_a_pasted_log_does_not_drown_its_question(sample_app):
    log = "\n".join(f"2025-03-01T10:{n % 60:02}:07Z INFO worker={n} polled ok" for n in range(450))
    answer = ask(sample_app, f"{log}\nHow do I reset my password?")
    assert answer.citations[0].id == "reset-password.md"
    assert len(answer.trace["searched"]) <= 600


def test_a_follow_up_is_read_with_its_conversation(sample_app):
    first = "How do I export my invoices?"
    answer = ask(sample_app, "how long does that link work?", first, ask(sample_app, first).text)
    assert answer.retrieved[0] == "export-invoices.md"


def test_a_new_topic_is_not_dragged_back(sample_app):
    first = "How do I export my invoices?"
    earlier = (first, ask(sample_app, first).text)
    answer = ask(sample_app, "How do I turn on two-factor authentication?", *earlier)
    assert answer.citations[0].id == "two-factor-authentication.md"


def test_tickets_serve_staff_and_never_customers(app_with):
    ticket = {
        "id": "T1",
        "subject": "Printer shows ERR_9911",
        "description": "My label printer shows ERR_9911 when I print.",
        "resolution": "Update the printer driver to version 4, then restart it.",
        "status": "solved",
    }
    app = app_with(help=[REFUNDS], tickets=[ticket])
    assert "printer driver" in ask(app, "label printer shows ERR_9911", scope=STAFF).text
    public = ask(app, "label printer shows ERR_9911")
    assert public.outcome is Outcome.DECLINED and "T1" not in public.retrieved


def test_an_unsure_reply_shows_a_passage_and_words_pick_from_it(sample_home, make_app):
    app, question = make_app(threshold=1), "How do I export my invoices?"
    app.finder.find = with_three_close(app.finder.find)
    offer = ask(app, question)
    assert offer.outcome is Outcome.SUGGESTED and len(offer.citations) == 3
    assert offer.text.startswith("I'm not sure") and "More > Export" in offer.text
    second = ask(app, "the second one", question, offer.text)
    third = ask(app, "3", question, offer.text, "the second one", second.text)
    for pick, offered in zip((second, third), offer.citations[1:], strict=True):
        assert pick.outcome is Outcome.ANSWERED and pick.text == pick.citations[0].quote
        assert [(c.number, c.id) for c in pick.citations] == [(1, offered.id)]
        assert pick.trace["picked"] == {"answer": offer.id, "question": question}
    assert "picked" not in ask(app, "2", "Another question", offer.text).trace


def test_junk_is_neither_quoted_nor_offered(app_with):
    moved = {"id": "old", "title": "Can I get a refund?", "body": "This article has moved."}
    answer = ask(app_with(help=[moved, REFUNDS]), "Can I get a refund?")
    assert answer.retrieved == ("refunds",)


def test_two_questions_get_two_answers_or_a_word_about_the_other(sample_app):
    both = ask(sample_app, "How do I export my invoices, and how do I reset my password?")
    assert [c.id for c in both.citations] == ["export-invoices.md", "reset-password.md"]
    assert all(
        c.quote in both.text and f"question** [{c.number}]" in both.text for c in both.citations
    )
    one = ask(sample_app, "What is the capital of Australia? Also how do I export my invoices?")
    assert (one.outcome, [c.id for c in one.citations]) == ("answered", ["export-invoices.md"])
    assert "**Your first question**\n\nI couldn't find" in one.text


def test_a_correction_is_searched_as_the_question_that_was_meant(sample_app):
    first, remark = "How do I create an invoice?", "Sorry, I meant an estimate, not an invoice"
    answer = ask(sample_app, remark, first, "Choose Invoices > New invoice.")
    assert (answer.retrieved[0], answer.question.text) == ("estimates.md", remark)


def test_a_question_in_another_language_is_told_so(sample_app):
    answer = ask(sample_app, "Wie kann ich meine Rechnungen herunterladen?")
    assert (answer.outcome, answer.citations) == (Outcome.DECLINED, ())
    assert "again in English" in answer.text
