from dataclasses import replace

from sqlmodel import select

from adapters.web.console.reasons import explanation_of
from adapters.web.markdown import to_html
from bot.answers import Outcome, Question
from bot.store.tables import VoteRow
from retrieval.terms import Terms
from tests.adapters.web.served import page_of, text_of
from tests.bot.insights.history import canned, outside_chat


def test_the_evidence_opens_with_reasons_and_marks_the_matching_words(console):
    page = page_of(console.ask("How do I export my invoices?"))
    assert page.select_one(".verdict").text == "The bot was sure enough to answer."
    assert page.select_one(".reasons .tag").text == "For"
    marked = {mark.text.lower() for mark in page.select("ol.list mark")}
    assert {"export", "invoices"} <= marked
    assert all(word.startswith(("export", "invoic")) for word in marked)
    folded = page.select_one("table.ranks").find_parent("details")
    assert not folded.has_attr("open") and folded.select_one(".legend")

    page = page_of(console.ask("Which zeppelin flies to Lisbon?"))
    assert "not sure enough" in page.select_one(".verdict").text
    assert page.select_one(".reasons .tag").text == "Against"
    assert "uncommon word" in page.select_one(".reasons").text
    assert "small talk" in text_of(console.ask("Thanks!"))


def test_reasons_follow_the_signals_that_the_model_weighs(sample_app):
    answer, weights = sample_app.engine.answer(Question("Export invoices")), sample_app.weights

    def against(weights=weights, **signals):
        trace = answer.trace | {"confidence": answer.trace["confidence"] | signals}
        told = explanation_of(replace(answer, trace=trace), weights).reasons
        return " ".join(reason.text for reason in told if not reason.speaks_for)

    assert "request" in against(request=1) and "request" not in against(request=0)
    unweighed = replace(weights, confidence={**weights.confidence, "request": 0})
    assert "request" not in against(unweighed, request=1)
    assert "clear lead" in against(lead=0.1) and "lead" not in against(lead=4)

    just_under = replace(
        answer, outcome=Outcome.DECLINED, confidence=answer.trace["threshold"] - 0.001
    )
    told = explanation_of(just_under, weights)
    assert not told.reasons[0].speaks_for and told.figures[0] != told.figures[1]


def test_marking_words_leaves_markup_and_links_alone():
    terms = Terms()
    wanted = set(terms.of("exporting amp href 請求書"))
    text = "[Exports](https://example.com/export) & `<export>` の請求書"
    assert to_html(text, lambda words: terms.spans(words, wanted)).endswith(
        "><mark>Exports</mark></a> &amp; <code>&lt;<mark>export</mark>&gt;</code> "
        "の<mark>請求書</mark></p>\n"
    )


def test_a_name_has_one_vote_in_any_spelling_and_can_withdraw_it(serve):
    console, answer = serve(), canned()
    outside_chat(console.app.database, answer, "api", {"console:ANA": True, "UCUSTOMER": True})
    console.sign_in("ana")
    shown = console.open(f"/answers/{answer.id}")
    assert page_of(shown).select_one("[aria-pressed=true]").text == "Helpful"
    shown = console.press(shown, "Not helpful")
    assert "1 up, 1 down" in text_of(shown)
    console.press(shown, "Sign out")
    console.sign_in("Ana")
    shown = console.press(console.open(f"/answers/{answer.id}"), "Withdraw my vote")
    assert "1 up, 0 down" in text_of(shown) and "Withdraw" not in text_of(shown)
    assert console.app.database.all(select(VoteRow.person)) == ["UCUSTOMER"]
