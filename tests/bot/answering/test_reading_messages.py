"""Picks, corrections, two questions, other languages and junk pages, by their words alone."""

from types import SimpleNamespace

from bot.answering.corrections import corrected
from bot.answering.foreign import Language
from bot.answering.junk import is_junk
from bot.answering.picks import pick_in
from bot.answering.several import questions_in
from bot.answers import Turn
from retrieval.terms import Terms


def test_a_pick_is_a_whole_message_that_names_one_article():
    titles = ["Export invoices", "The app on Android", "Recurring invoices"]
    offered = [SimpleNamespace(number=n, title=t, label=t) for n, t in enumerate(titles, 1)]
    expected = {
        1: ["first", "that one", "number one please", "I think the top one", "export invoices"],
        2: ["2", "[2]", "The second one", "no, the 2nd article", "the android one"],
        3: ["option 3, thanks", "last one", "3. Recurring invoices"],
        None: [
            "4",
            "not the second one",
            "one second",
            "2 invoices",
            "the invoices one",
            "yes",
            "android",
            "how do I add a second page?",
            "the other one",
            "can I send export invoices?",
        ],
    }
    for number, texts in expected.items():
        for text in texts:
            assert getattr(pick_in(text, offered), "number", None) == number, text


def test_a_correction_replaces_the_subject_and_forgets_the_wrong_answer():
    def read(remark, history):
        return corrected(remark, history, fit=lambda question: "mute a stream" in question)

    history = [Turn("user", "How do I mute a topic on iOS?"), Turn("assistant", "Open the topic.")]
    for remark, question in {
        "Sorry, I meant a stream, not a topic": "How do I mute a stream on iOS?",
        "no, not topics, streams": "How do I mute a streams on iOS?",
        "not a topic but a stream": "How do I mute a stream on iOS?",
        "oops, i meant a stream": "How do I mute a stream on iOS?",
        "I meant on Android": "How do I mute a topic on Android?",
        "meant unmute instead of mute": "How do I unmute a topic on iOS?",
        "sorry i meant stream": "How do I mute a stream on iOS?",
        "I meant how do I leave a stream": "how do I leave a stream",
    }.items():
        assert read(remark, history) == (question, [])
    for remark in ("I meant to pay monthly", "sorry, still not working", "not sure, what is it?"):
        assert read(remark, history) == (remark, history)
    assert read("mute a topic\nsorry, stream not topic", []) == ("mute a stream", [])
    history += [Turn("user", "I meant a stream"), Turn("assistant", "Open the stream.")]
    assert read("I meant web, not iOS", history) == ("How do I mute a stream on web?", [])


def test_only_separate_questions_are_split():
    for text, parts in {
        "How do I export invoices and how do I delete invoices?": 2,
        "hi! is there an app? can I pay by card? also, where is my receipt": 3,
        "1. how do i add a logo\n2. do estimates expire": 2,
        "How do I export invoices? Can I schedule it?": 2,
        "How do I export invoices and estimates?": 0,
        "we moved last week and can only log in by phone. is there a way to change that?": 0,
        "Why does my export fail? Any ideas? What am I doing wrong?": 0,
        "How do I reset my password?\nIs there a way to reset a forgotten password?": 0,
        "Why is my invoice stuck? I sent it on Monday. Where should I click?": 0,
        "Can I pay by card? If so, which brands?": 0,
    }.items():
        assert len(questions_in(text)) == parts, text


def test_names_and_pastes_are_not_another_language():
    english, mixed = Language("en", Terms()), Language("multi", Terms(None))
    for text in ("Wie ändere ich mein Passwort?", "como cancelo mi suscripcion", "如何导出发票"):
        assert english.is_foreign(text) and not mixed.is_foreign(text)
    for text in (
        "SAML setup Okta",
        "José Müller",
        "café invoice missing",
        "cancle subscripton asap",
        'export says "Die Datei konnte nicht geöffnet werden"',
        "2025-03-01 ERR_42 db=1 Verbindung fehlgeschlagen pid=7\nimport keeps failing",
    ):
        assert not english.is_foreign(text), text
    german = Language("de", Terms("german"))
    assert german.is_foreign("How can I change my password?")
    assert not german.is_foreign("Wie ändere ich mein Passwort?")


def test_junk_is_known_by_the_kind_of_page():
    def judged(page):
        return is_junk(page, lambda names: len({"Taxes", "Estimates"} & set(names)))

    links = "\n".join(f"- [Guide {n}](https://example.com/{n})" for n in range(5))
    for page in (
        "# Billing\n\n## Overview",
        "No such article.",
        "# Oops\n\nThe page you are looking for does not exist.",
        "Coming soon!",
        "This article has moved. See:\n\n- Billing - all about plans",
        f"# Guides\n\n{links}",
        "# FAQ\n\n- How do I pay?\n- Can I cancel?\n- Where is my receipt?",
        "More topics:\n\n- Taxes\n- Estimates\n- Other",
    ):
        assert judged(page), page
    for page in (
        "Yes.",
        "We support:\n\n- Chrome\n- Firefox\n- Safari",
        "The export button has moved to **Settings**.",
        'If you see "Page not found", the link has expired. Ask for a new one.',
        f"Open **Billing**, choose a plan, and confirm it with your password.\n\n{links}",
    ):
        assert not judged(page), page
