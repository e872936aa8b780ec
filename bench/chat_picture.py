"""Draws the README's conversation from what the bot posts.

    python -m bench.chat_picture [--output docs/images/chat.png]

`deskhand run` answers from the sample help center on the loopback Slack server. Only the customer's
words are written here. It needs Chromium, and the fonts Lato and Noto Color Emoji.
"""

import argparse
import asyncio
import io
import re
import shutil
import sys
import tempfile
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from PIL import Image
from playwright.sync_api import sync_playwright

from deskhand.cli.demo import SAMPLE
from tests.faults.stage import eventually, staged
from tests.servers.slack_blocks import CONTROL

QUESTION = "My year-end export fails with E42. What does that mean?"
STUCK = "Still stuck, even for a single month. Can I talk to a person?"
ROOT = Path(__file__).parent.parent
ICON = ROOT / "adapters/web/static/icon.svg"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


async def converse(folder: Path) -> dict[str, list[dict]]:
    """Each channel's messages, as Slack holds them at the end."""
    async with staged(folder) as stage:
        app, slack = stage.app, stage.slack
        for spec in (
            app.sources.describe(SAMPLE / "articles", base_url="https://help.example.com"),
            app.sources.describe(SAMPLE / "tickets.jsonl"),
        ):
            if error := (await asyncio.to_thread(app.syncer.add, spec)).error:
                sys.exit(error)
        await stage.start()
        asked = await slack.say(QUESTION, user="U0CUSTOMER")
        [answer] = await slack.replies_to(asked)
        await slack.replies_to(await slack.say(STUCK, thread=asked, user=asked.user))
        await eventually(stage.is_idle, "the last posts")
        if not (answer.links and slack.posts_in(slack.staff_channel)):
            sys.exit(f"The bot did not cite an article and then fetch a person: {slack.posts}")
        channels = {"support": slack.support, "staff": slack.staff_channel}
        return {name: list(slack.channels[id_].values()) for name, id_ in channels.items()}


def mrkdwn(text: str) -> Markup:
    """Slack's markup as HTML. Both escape the same three characters."""

    def line(text: str) -> str:
        text = CONTROL.sub(lambda link: f"<a>{link[2] or link[1]}</a>", text)
        for mark, tag in (("`", "code"), (r"\*", "b"), ("_", "i")):
            text = re.sub(rf"(?<!\w){mark}([^{mark}]+){mark}(?!\w)", rf"<{tag}>\1</{tag}>", text)
        if text.startswith(">"):
            return f"<blockquote>{text[1:]}</blockquote>"
        return f"<p>{text}</p>" if text else "<hr>"

    return Markup("".join(map(line, text.splitlines())))


def draw(channels: dict[str, list[dict]], chromium: str) -> Image.Image:
    templates = Environment(autoescape=True, undefined=StrictUndefined)
    templates.filters["mrkdwn"] = mrkdwn
    template = templates.from_string(Path(__file__).with_suffix(".html").read_text())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab = browser.new_page(device_scale_factor=2)
        tab.set_content(template.render(channels, icon=Markup(ICON.read_text())))
        return Image.open(io.BytesIO(tab.locator("figure").screenshot(omit_background=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--output", type=Path, default=ROOT / "docs/images/chat.png")
    options = parser.parse_args()
    if not (chromium := shutil.which("chromium")):
        sys.exit("chromium is not on PATH. Install it with your system's package manager.")
    with tempfile.TemporaryDirectory() as scratch:
        channels = asyncio.run(converse(Path(scratch)))
    draw(channels, chromium).quantize().save(options.output, optimize=True)
    print(f"{options.output}: {options.output.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
