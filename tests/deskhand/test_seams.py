"""A platform and a staff action that Deskhand has never heard of, added without editing it."""

import asyncio
import re
from importlib.resources import files

import httpx
import pytest

from bot.staff.actions import ACTIONS, Action
from bot.staff.audit import ActionRefused, RowId
from bot.store.tables import FlagRow
from deskhand.application import Application
from deskhand.runtime.service import Service
from deskhand.settings import Settings
from tests.adapters.web.served import Served, page_of
from tests.bot.fixtures import EXPORT, EXPORT_URL
from tests.deskhand.toy_platform import AGENT, CUSTOMER, ToySettings
from tests.servers.chat_driver import until


class WithToy(Settings, ToySettings):
    pass


def star(step, id: RowId):
    if not step.database.insert_new(step.session, FlagRow(name=f"star:{id}")):
        raise ActionRefused("It has a star already")
    return step.record(f"Starred {id}", conversation=id)


def unstar(step, done):
    step.session.delete(step.session.get(FlagRow, f"star:{done.details['conversation']}"))


@pytest.fixture
async def toy(sample_app):
    settings = WithToy(
        home=sample_app.settings.home,
        http_port=0,
        burst_seconds=0,
        toy_channels="Lobby:questions",
        toy_staff_channel="backroom",
        discord_staff_channel="123",
    )
    with Application(settings) as app:
        app.embedder, app.reranker = sample_app.embedder, sample_app.reranker
        app.heading_embedder = sample_app.heading_embedder
        actions = (*ACTIONS, Action("star", star, unstar, words="star(?: this)?"))
        async with Service(app, actions).running() as url:
            chat = settings.chats()["toy"]
            chat.app, chat.url = app, url
            yield chat


async def test_a_new_platform_answers_and_hands_over_to_its_own_staff_channel(toy):
    thread = await toy.say(EXPORT)
    [reply] = await until(lambda: toy.posts_in("lobby"), "the answer")
    assert reply.references[0].url.startswith(EXPORT_URL)
    await toy.say("I want a human", thread=thread)
    [card] = await until(lambda: toy.posts_in("backroom"), "the card")
    await toy.press(card.buttons[0].action)
    await until(lambda: "claimed by agent" in toy.posts_in("backroom")[0].footnote, "the claim")
    assert {place.channel for place, _ in toy.posts.values()} == {"lobby", "backroom"}


async def test_a_new_action_is_a_command_a_button_and_a_form_and_can_be_undone(toy):
    thread = await toy.say(EXPORT)
    await toy.say("Star this, please", AGENT, thread, to_bot=True)
    await until(lambda: "Starred 1" in [p.text for p in toy.posts_in("lobby")], "the reply")
    assert (await toy.press("star:1")).text == "It has a star already"

    assert "Only the support team" in (await toy.press("star:2", CUSTOMER)).text
    [undo] = (await toy.press("star:2")).buttons
    assert (await toy.press(undo.action)).text == "Undone: ~~Starred 2~~"

    def star_in_the_console(*ids):
        with httpx.Client(base_url=toy.url, follow_redirects=True) as http:
            page = page_of(Served(toy.app, toy.url, http).sign_in())
            form = {"csrf": page.select_one("[name=csrf]")["value"]}
            return [http.post("/actions/star", data=form | {"id": id}).status_code for id in ids]

    assert await asyncio.to_thread(star_in_the_console, 2, 2, "two") == [200, 409, 400]


def test_the_bot_names_no_platform():
    names = re.compile("|".join(Settings().platforms()), re.IGNORECASE)
    assert [f for f in files("bot").rglob("*.py") if names.search(f.read_text("utf-8"))] == []
