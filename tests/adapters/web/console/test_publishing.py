"""Writing approved answers, with a colleague at work at the same time."""

import re

import pytest

from bot.answers import Question
from deskhand.runtime.workflow import Workflow
from tests.adapters.web.served import page_of, text_of
from tests.bot.insights.history import CUSTOMER, canned, hand_over, in_chat

DARK = "Is there a dark mode?"
IBAN = "DE89 3704 0044 0532 0130 00"


@pytest.fixture
def console(serve):
    console = serve()
    console.sign_in("Ana")
    return console


@pytest.fixture
def staff(console):
    return Workflow(console.app)


def live(staff):
    return {row.title: row.text for row in staff.review.approved()}


def ticked(response, prefix):
    boxes = page_of(response).select(f"[name^={prefix}]")
    return {box["name"]: box["value"] for box in boxes}


def test_a_colleagues_answer_is_never_overwritten_or_republished_unseen(console, staff):
    form = console.open("/write")
    theirs = staff.desk.perform("approve", "Ivo", question=DARK.lower(), answer="Not yet.")
    for _ in range(2):
        form = console.press(form, "Publish", question=DARK, text="Yes, in Settings.")
        assert form.status_code == 409 and re.search(r"Ivo .*Not yet\.", text_of(form))
        assert page_of(form).textarea.text == "Yes, in Settings."
        assert live(staff) == {DARK.lower(): "Not yet."}
    done = console.press(form, "Publish", **ticked(form, "replaces-"))
    assert "by Ivo" in text_of(done) and live(staff) == {DARK: "Yes, in Settings."}

    document = theirs.details["document"]
    edit = console.open(f"/write?approved={document}")
    staff.desk.perform("approve", "Ivo", question=DARK, answer="Only on phones.")
    edit = console.press(edit, "Publish", text="Mine.\r\n\r\nIn two parts.")
    assert "Ivo has changed" in text_of(edit) and "Only on phones." in text_of(edit)
    staff.desk.perform("withdraw", "Ivo", id=document)
    edit = console.press(edit, "Replace it with mine")
    assert "Ivo has withdrawn" in text_of(edit) and live(staff) == {}
    console.press(edit, "Publish mine anew")
    assert live(staff) == {DARK: "Mine.\n\nIn two parts."}

    recorded = staff.review.actions(1).total
    edit = console.open(f"/write?approved={document}")
    same = console.press(edit, "Publish", text="Mine.\r\n\r\nIn two parts.")
    assert "Nothing changed" in text_of(same) and staff.review.actions(1).total == recorded
    console.press(edit, "Publish", text="Mine. In two parts.")
    assert live(staff) == {DARK: "Mine. In two parts."}


def test_correcting_a_down_voted_approved_answer_replaces_it(console, staff):
    app = console.app
    staff.desk.perform("approve", "Ivo", question=DARK, answer="No, there is no dark mode.")
    staff.desk.perform("approve", "Ivo", question="Can I pay by cheque?", answer="We take cards.")
    before = live(staff)
    reworded = {"question": "Does the app have a dark theme?", "text": "Yes, in Settings."}
    held = console.press(console.open("/write"), "Publish", **reworded)
    assert "there is no dark mode" in text_of(held) and "cheque" not in text_of(held)
    assert live(staff) == before

    wrong = app.engine.answer(Question(DARK))
    in_chat(app.database, wrong, {CUSTOMER: False})
    link = page_of(console.open("/review")).find("a", string="Write an answer")
    done = console.press(console.open(link["href"]), "Publish", **reworded)
    assert set(live(staff)) == {reworded["question"], "Can I pay by cheque?"}
    assert "Down-voted answers" not in text_of(done)
    assert "Down-voted answers" in text_of(console.press(done, "Undo"))
    assert live(staff) == before


def test_what_would_be_masked_is_shown_and_can_be_kept(console, staff):
    question, card = "Where do I send a transfer?", "4111 1111 1111 1111"
    text = f"Send it to {IBAN}, and not from the card {card}."
    held = console.press(console.open("/write"), "Publish", question=question, text=text)
    assert f"Keep {IBAN} Otherwise customers read [bank account]" in text_of(held)
    assert live(staff) == {}
    iban = page_of(held).find("code", string=IBAN).find_parent("label").input
    done = console.press(held, "Publish", **{iban["name"]: iban["value"]})
    [row] = staff.review.approved()
    assert IBAN in row.text and card not in row.text and "was masked" in text_of(done)
    assert IBAN in console.app.engine.answer(Question(question)).text

    edit = console.open(f"/write?approved={row.external_id}")
    console.press(edit, "Publish", text=f"Please send it to {IBAN}.")
    assert live(staff) == {question: f"Please send it to {IBAN}."}


def test_a_gaps_questions_leave_with_its_answer_and_return_without_it(console, staff):
    database = console.app.database
    for text in (DARK, "is there dark mode"):
        in_chat(database, canned(text), {CUSTOMER: False})
    form = console.press(console.open("/gaps"), "Write an answer")
    assert "No gaps" in text_of(console.press(form, "Publish", text="Yes."))
    assert staff.review.down_voted() == []
    [row] = staff.review.approved()
    withdrawn = staff.desk.perform("withdraw", "Ana", id=row.external_id)
    assert "2 asked" in text_of(console.open("/gaps")) and len(staff.review.down_voted()) == 2
    staff.desk.perform("undo", "Ana", id=withdrawn.id)
    assert "No gaps" in text_of(console.open("/gaps")) and staff.review.down_voted() == []


def test_handovers_are_paged_and_tell_replying_from_publishing(console, staff):
    database = console.app.database
    in_chat(database, canned())  # so that no handover has its conversation's id
    for number in range(16):
        answer = canned(f"Question {number}?", "declined")
        hand_over(database, conversation := in_chat(database, answer), answer)
    first = console.open(page_of(console.open("/review")).select_one("[href*=queue]")["href"])
    last = console.open(page_of(first).select_one("[rel=next]")["href"])
    assert re.findall(r"Question (\d+)", text_of(first) + text_of(last)) == [*map(str, range(16))]

    reply = f"/conversations/{conversation.id}#reply"
    assert page_of(last).find("a", string="Reply")["href"] == reply
    form = console.open(page_of(last).select_one("[href^='/write']")["href"])
    assert "This is not a reply" in text_of(form) and page_of(form).find("a", href=reply)
    by_answer = f"/write?answer={answer.id}"
    assert page_of(console.open(by_answer)).find("a", href=reply)
    assert "Question 14?" in text_of(console.press(last, "Resolve"))
    assert "This is not a reply" not in text_of(console.open(by_answer))
