"""What the shared script keeps, in real Chromium."""

import pytest
from sqlmodel import delete, select

from adapters.web.tables import ConsoleSessionRow
from bot.staff.tables import ActionRow
from tests.adapters.web.console.test_browser import ask, press

NOTICE = "Exports are slow.\nWe are on it."


@pytest.mark.long
def test_the_place_and_the_typed_text_are_kept(console, browser):
    database = console.app.database
    tab = browser.new_page(base_url=console.url, viewport={"width": 390, "height": 500})
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto(console.link())
    press(tab, "Sign in")

    ask(tab, "How do I export my invoices?")
    verdict = tab.get_by_role("button", name="Not relevant here").first
    verdict.scroll_into_view_if_needed()
    before = verdict.bounding_box()["y"]
    with tab.expect_navigation():
        verdict.dblclick()
    tab.wait_for_function("() => document.activeElement.value == 'irrelevant'")
    assert verdict.bounding_box()["y"] == pytest.approx(before, abs=2)
    assert 0 <= tab.get_by_role("button", name="Undo").bounding_box()["y"] < 150
    assert len(database.all(select(ActionRow))) == 1

    tab.goto("/review")
    notice = tab.locator("textarea[name=notice]")
    tab.get_by_text("Announce an incident").click()
    notice.fill(NOTICE)
    press(tab, "Pause the bot")
    assert notice.input_value() == NOTICE
    tab.goto("/overview")
    assert "Agent paused it just now" in tab.locator("main").inner_text()
    tab.go_back()
    assert notice.input_value() == NOTICE

    with database.writing() as session:
        session.exec(delete(ConsoleSessionRow))
    press(tab, "Post the notice")
    tab.goto(console.link())
    press(tab, "Sign in")
    assert notice.input_value() == NOTICE
    press(tab, "Post the notice")
    assert "you had typed" not in tab.locator("main").inner_text()

    tab.goto("/gaps")
    press(tab, "Resume")
    assert "/gaps" in tab.url and "is paused" not in tab.locator("main").inner_text()
    tab.goto("/")
    tab.get_by_label("Question").fill("Half a thought")
    press(tab, "Sign out")
    assert "Half a thought" not in tab.evaluate("JSON.stringify(localStorage)")
    assert errors == []
    tab.close()
