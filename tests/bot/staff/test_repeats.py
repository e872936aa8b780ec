"""What would change nothing is not recorded, and an undo takes back only its own action."""

import pytest

from bot.chat import Click
from bot.staff.audit import ActionRefused
from deskhand.runtime.workflow import Workflow
from retrieval.documents import Document
from retrieval.tables import DocumentRow
from tests.bot.insights.history import CUSTOMER, canned, in_chat
from tests.deskhand.toy_platform import AGENT, ToyChat


@pytest.fixture(params=["sqlite", "postgresql"])
def app(request, make_app):
    on_postgres = request.param == "postgresql"
    app = make_app(database_url=request.getfixturevalue("postgres_url") if on_postgres else None)
    app.library.put("help", [Document("hours", "Opening hours", "We open at nine.")])
    return app


def test_a_second_try_records_nothing_and_one_undo_takes_it_back(app):
    staff, article = Workflow(app), app.database.get(DocumentRow, 1)
    do, review = staff.desk.perform, staff.review
    in_chat(app.database, asked := canned(), {CUSTOMER: False})
    its = {"id": article.id, "version": article.version}
    for name, arguments in [
        ("article", its | {"verdict": "correct"}),
        ("article", its | {"verdict": "outdated"}),
        ("reviewed", {"id": asked.id}),
        ("dismiss-gap", {"id": asked.id}),
        ("dismiss-wording", {"id": asked.id}),
        ("teach", {"id": asked.id, "passage": 1}),
        ("approve", {"question": "Dark mode?", "answer": "Yes.", "closes": asked.id}),
    ]:
        first, second = do(name, "Ana", **arguments), do(name, "Ana", **arguments)
        assert (first.is_repeat, second.is_repeat, second.id) == (False, True, first.id), name
        with pytest.raises(ActionRefused, match="Ana did that"):
            do(name, "Ivo", **arguments)
        assert review.actions(1)[0].id == first.id
        do("undo", "Ana", id=second.id)
        assert review.outdated() == review.approved() == [] and len(review.down_voted()) == 1


def test_correct_does_not_restore_and_restore_does_not_verify(app):
    staff, article = Workflow(app), app.database.get(DocumentRow, 1)
    do, its = staff.desk.perform, {"id": article.id, "version": article.version}
    do("article", "Ana", **its, verdict="correct")
    marked = do("article", "Ana", **its, verdict="outdated")
    with pytest.raises(ActionRefused, match="Restore it first"):
        do("article", "Ivo", **its, verdict="correct")
    restored = do("restore", "Ivo", **its)
    assert staff.review.outdated() == []
    with pytest.raises(ActionRefused, match="Ivo has marked that article since"):
        do("undo", "Ana", id=marked.id)
    do("undo", "Ivo", id=restored.id)
    assert len(staff.review.outdated()) == 1


async def test_an_old_pauses_undo_and_button_leave_a_colleagues_pause(app):
    staff = Workflow(app, {"toy": ToyChat()})
    old = staff.desk.perform("pause", "Ana")
    staff.desk.perform("resume", "Ana")
    current = staff.desk.perform("pause", "Ivo")
    press = staff.events(str).clicked
    for button in (f"undo:{old.id}", f"resume:{old.id}"):
        assert "Ivo has paused" in (await press(Click("toy", button, button, AGENT))).text
        assert staff.review.pause().id == current.id
    await press(Click("toy", "last", f"resume:{current.id}", AGENT))
    assert staff.review.pause() is None


async def test_a_chat_form_that_meets_a_colleagues_answer_hands_the_words_back(app):
    staff = Workflow(app, {"toy": ToyChat()})
    staff.desk.perform("approve", "Ivo", question="Dark mode?", answer="Not yet.")
    typed = {"question": "dark mode?", "answer": "In Settings."}
    told = await staff.events(str).clicked(Click("toy", "1", "publish::", AGENT, typed))
    assert all(words in told.text for words in ("Ivo", "Not yet.", "In Settings."))
    assert [row.text for row in staff.review.approved()] == ["Not yet."]
