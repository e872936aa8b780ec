"""From an empty home to a cited answer in chat, with one `deskhand run` and real Chromium."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from deskhand.cli.demo import SAMPLE
from tests.adapters.web.console.test_browser import press
from tests.bot.fixtures import REFUND

PATIENCE_MS = 120_000


@pytest.fixture
def printed_link(chat, tmp_path):
    """Its only settings lead to the loopback platform and a free port."""
    given = {name: url for name, url in chat.environment().items() if name.endswith("_URL")}
    with subprocess.Popen(
        [sys.executable, "-m", "deskhand", "run"],
        env=os.environ | given | {"DESKHAND_HTTP_PORT": "0"},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield next(line.strip() for line in process.stdout if "/sign-in?" in line)
        finally:
            process.kill()


@pytest.mark.long
def test_from_an_empty_home_to_a_cited_answer(chat, printed_link, browser, tmp_path):
    platform = chat.name.capitalize()
    tab = browser.new_page()
    tab.set_default_timeout(PATIENCE_MS)
    done = tab.locator(".step.done")
    tab.goto(printed_link)
    press(tab, "Sign in")
    setup = tab.url
    assert (tab.locator("h1").inner_text(), done.count()) == ("Set up Deskhand", 0)

    tab.get_by_role("link", name="Add a source").click()
    tab.get_by_role("link", name="Upload a file").click()
    help_center = shutil.make_archive(tmp_path / "help", "zip", SAMPLE / "articles")
    tab.locator("input[type=file]").set_input_files(help_center)
    press(tab, "Preview")
    press(tab, "Add the source")
    expect(done).to_have_count(1, timeout=PATIENCE_MS)

    tab.get_by_label("Question").fill(REFUND)
    press(tab, "Ask")
    assert "within 14 days" in tab.locator("article").first.inner_text()
    tab.get_by_role("link", name=re.compile("set-up")).click()

    for name, token in chat.settings().items():
        if name.endswith("token"):
            tab.locator(f"input[name={name}]").fill(token)
    press(tab, f"Connect {platform}")
    tab.locator(f"#{chat.name}-channels select").select_option(chat.support)
    press(tab, "Add the channel")
    tab.get_by_label(f"Staff channel on {platform}").select_option(chat.staff_channel)
    press(tab, "Save the staff channel")

    assert "Name the staff" in tab.locator(f"#{chat.name}-team").inner_text()
    tab.get_by_label("Support is staff").check()
    press(tab, "Save the team")

    in_shadow = chat.say(REFUND)
    chat.until(lambda: any(post.channel == chat.staff_channel for post in chat.posts))
    assert chat.posts_after(in_shadow) == []
    press(tab, "Go live")
    [reply] = chat.replies_to(chat.say(REFUND, user=chat.second_customer))
    assert "within 14 days" in reply.text and "Refund" in reply.text
    tab.goto(setup)
    assert done.count() == 5
    tab.close()
