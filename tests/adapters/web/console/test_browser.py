"""The console in real Chromium."""

import pytest

from retrieval.documents import Document
from tests.adapters.web.week import busy_week
from tests.bot.insights.history import CUSTOMER, canned, hand_over, in_chat

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script></textarea>\"'>{{ 7 * 7 }}"


@pytest.fixture
def tab(console, browser):
    """Signed in. Any dialog, refused resource or request to elsewhere fails the test."""
    tab, surprises = browser.new_page(base_url=console.url), []
    tab.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda said: said.type == "error" and surprises.append(said.text))
    tab.on("request", lambda sent: sent.url.startswith(console.url) or surprises.append(sent.url))
    tab.goto(console.link())
    press(tab, "Sign in")
    yield tab
    tab.close()
    assert surprises == []


def press(tab, label):
    with tab.expect_navigation():
        tab.get_by_role("button", name=label, exact=True).first.click()


def ask(tab, question):
    tab.goto("/")
    tab.get_by_label("Question").fill(question)
    press(tab, "Ask")


@pytest.mark.long
def test_from_a_down_vote_to_an_approved_answer(tab):
    question = "Does the web app have a dark mode?"
    ask(tab, question)
    press(tab, "Not helpful")
    tab.get_by_role("link", name="Gaps").click()
    press(tab, "Write an answer")
    tab.locator("textarea").fill("Yes. Turn on dark mode under **Settings > Appearance**.")
    press(tab, "Publish")
    ask(tab, question)
    assert tab.locator("article strong").inner_text() == "Settings > Appearance"
    press(tab, "Sign out")
    tab.goto("/review")
    assert tab.locator("h1").inner_text() == "Sign in"


@pytest.mark.long
def test_markup_stays_text_and_every_page_fits_a_phone(console, tab):
    app = console.app
    busy_week(app)
    body = f"Polish a widget with wax. {MARKUP} ![x]({console.url}/pixel.png) [a](javascript:1)"
    app.library.put("help", [Document("w", f"Polish a widget {MARKUP}", body, url="javascript:1")])
    question = f"How do I polish a widget? {MARKUP}"
    long_word = canned(f"{MARKUP} {'w' * 200}")
    hand_over(app.database, in_chat(app.database, long_word, {CUSTOMER: False}), long_word)
    ask(tab, question)
    assert tab.locator("h1").inner_text() == question
    assert MARKUP in tab.locator("blockquote").first.text_content()
    answer = tab.url
    tab.goto("/library?q=polish")
    article = tab.locator("a[href^='/articles/']", has_text="Polish").first.get_attribute("href")
    tab.set_viewport_size({"width": 360, "height": 700})
    with_markup = [answer, article, "/", "/review", "/gaps", f"/write?answer={long_word.id}"]
    for path in [*with_markup, "/overview", "/sources"]:
        tab.goto(path)
        assert (MARKUP in tab.locator("main").text_content()) == (path in with_markup), path
        assert tab.locator("body script, main img, a[href^=javascript]").count() == 0, path
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path


@pytest.mark.long
def test_on_a_phone_a_vote_keeps_its_place_and_the_scores_can_be_read(tab):
    tab.set_viewport_size({"width": 320, "height": 500})
    ask(tab, "How do I export my invoices?")
    for label, focused in [("Not helpful", "vote-down"), ("Withdraw my vote", "vote-none")]:
        button = tab.get_by_role("button", name=label, exact=True)
        button.evaluate("button => button.scrollIntoView({block: 'center'})")
        before = button.bounding_box()["y"]
        press(tab, label)
        tab.wait_for_selector(f"#{focused}:focus")
        assert abs(tab.locator(":focus").bounding_box()["y"] - before) < 5
    tab.get_by_text("Ranks and scores").click()
    headers = tab.locator(".ranks thead .number")
    assert headers.evaluate_all("all => all.map(th => th.scrollWidth - th.clientWidth)") == [0] * 5
