"""An action commits with its claim, and every released name for one still works."""

from contextlib import nullcontext

import pytest
from sqlalchemy import event
from sqlmodel import select

from bot.chat import Click, Message
from bot.staff.actions import Desk
from bot.staff.tables import ActionRow, HandoverRow
from bot.store.tables import ClickRow, DeliveryRow
from deskhand.runtime.workflow import Workflow
from storage.values import now
from tests.bot.insights.history import canned, hand_over, in_chat
from tests.deskhand.toy_platform import AGENT, ToyChat


class Crash(BaseException):
    pass


@pytest.fixture(params=["sqlite", "postgresql"])
def app(request, make_app):
    on_postgres = request.param == "postgresql"
    app = make_app(database_url=request.getfixturevalue("postgres_url") if on_postgres else None)
    # So that the handover's id is not its conversation's.
    in_chat(app.database, canned("first"))
    answer = canned("second", "declined")
    hand_over(app.database, in_chat(app.database, answer), answer)
    return app


@pytest.fixture
def events(app):
    return Workflow(app, {"toy": ToyChat()}).events(str)


def rows(app, table):
    with app.database.reading() as session:
        return session.exec(select(table)).all()


PAUSE = Message("toy", "lobby", "1", None, AGENT, "pause", now(), to_bot=True)
APPROVAL = Click("toy", "1", "approve:", AGENT, {"question": "Dark mode?", "answer": "Yes."})


@pytest.mark.parametrize("sent", [Click("toy", "1", "claim:1", AGENT), APPROVAL, PAUSE])
async def test_a_crash_in_an_action_leaves_it_to_the_redelivery(app, events, sent):
    def crash(*_):
        raise Crash

    deliver = events.clicked if isinstance(sent, Click) else events.message_posted
    event.listen(ActionRow, "after_insert", crash)
    try:
        with pytest.raises(Crash):
            await deliver(sent)
    finally:
        event.remove(ActionRow, "after_insert", crash)
    assert rows(app, ClickRow) == rows(app, ActionRow) == rows(app, DeliveryRow) == []
    assert app.library.counts() == {}
    await deliver(sent)
    await deliver(sent)
    assert len(rows(app, ActionRow)) == 1


async def test_a_refused_click_stays_refused_when_it_is_delivered_again(app, events):
    early = Click("toy", "1", "resume", AGENT)
    assert "not paused" in (await events.clicked(early)).text
    await events.message_posted(PAUSE)
    assert await events.clicked(early) is None
    assert Workflow(app).review.is_paused()


async def test_a_refused_undo_leaves_its_action_standing(app, events):
    for number, action in enumerate(["claim:1", "resolve:1", "undo:1"]):
        reply = await events.clicked(Click("toy", str(number), action, AGENT))
    assert "moved on" in reply.text and not any(row.undone_at for row in rows(app, ActionRow))


@pytest.mark.parametrize("button", ["handback:1", "hand-back:2"])
async def test_hand_back_takes_a_posted_buttons_handover_or_a_conversation(app, events, button):
    await events.clicked(Click("toy", "1", "claim:1", AGENT))
    assert "Handed" in (await events.clicked(Click("toy", "2", button, AGENT))).text
    assert [row.state for row in rows(app, HandoverRow)] == ["resolved"]


def test_every_released_name_is_known_with_its_arguments_in_order(make_app):
    released = {
        "mark citation": ["id", "number", "verdict"],
        "article": ["id", "version", "verdict"],
        "claim resolve handback hand-back correct dismiss leave send discard": ["id"],
        "reviewed withdraw dismiss-gap undo": ["id"],
        "approve": ["id", "question", "answer"],
        "pause resume": [],
    }
    actions = Workflow(make_app()).desk.actions
    for names, arguments in released.items():
        for name in names.split():
            assert list(actions[name].check.model_fields)[: len(arguments)] == arguments, name


@pytest.mark.parametrize("spelling", ["{}", "+{}"])
def test_only_the_undo_of_an_approval_waits_for_the_index(app, spelling):
    entered = []
    parts = (app.database, app.library, app.settings, app.phrases)
    desk = Desk(*parts, indexing=lambda: nullcontext(entered.append(1)))
    desk.perform("undo", "Agent", id=desk.perform("claim", "Agent", id=1).id)
    assert entered == []
    approval = desk.perform("approve", "Agent", **APPROVAL.values)
    desk.perform("undo", "Agent", id=spelling.format(approval.id))
    assert entered == [1, 1] and app.library.counts() == {}


def test_an_action_that_waits_for_a_sync_holds_up_no_other_kind(postgres_url, make_app):
    desk = Workflow(make_app(database_url=postgres_url)).desk
    with desk.transaction("mark"):
        assert desk.perform("pause", "Agent").summary.startswith("Paused")
