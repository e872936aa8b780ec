"""What a team leaves behind under the release, and what it expects to find after the upgrade."""

import asyncio
import json
import re
from functools import partial
from pathlib import Path

import httpx

from bench.upgrade.chat import EXPORT, PASSWORD, REFUND, Chat
from bench.upgrade.installation import Installation
from tests.adapters.web.served import Served, text_of

# Longer than the slowest poll, so that silence means silence.
SETTLE_SECONDS = 8


class Team:
    def __init__(self, installation: Installation, articles: Path) -> None:
        self._installation, self._articles = installation, articles
        self._chats = [Chat(server) for server in installation.servers]

    async def work(self) -> None:
        for chat in self._chats:
            await chat.work()
        slack, discord = self._chats
        await slack.mark(REFUND, "Correct")
        self._outdated = await discord.mark(PASSWORD, "Outdated")
        page = self._articles / "export-invoices.md"
        page.write_text(page.read_text().replace("48 hours", "72 hours"))
        await self._installation.command("sync")
        self._recall = await self._staff_post("72 hours")
        link = re.search(r"http\S+", await self._installation.command("sign-in", "Ines"))[0]
        url = self._installation.url
        self._console = Served(None, url, httpx.Client(base_url=url, follow_redirects=True))
        self._console.press(self._console.open(link), "Sign in")
        await asyncio.sleep(SETTLE_SECONDS)
        self._report = await self._json("report")
        self._posted = self._posts()
        # The kill finds one reply on each platform posted and not yet recorded.
        for chat in self._chats:
            await chat.interrupt()

    def checks(self):
        yield "A sync reposts nothing and recalls nothing", self._stays_quiet
        yield "The report counts the same, and the interrupted replies", self._counts_the_same
        yield "A signed-in browser opens every page and old answer", self._opens_the_console
        yield "`doctor` passes", partial(self._installation.command, "doctor")
        yield "Verdicts hold, and an old Undo lifts one", self._keeps_verdicts
        for chat in self._chats:
            for what, check in chat.checks():
                yield f"{chat.server.name.title()}: {what}", check
        yield "An open recall posts its correction on both platforms", self._corrects

    async def _stays_quiet(self) -> None:
        await self._installation.command("sync")
        await asyncio.sleep(SETTLE_SECONDS)
        interrupted = {
            post.id for chat in self._chats for post in chat.server.posts_after(chat.interrupted)
        }
        new = [
            p.text for id_, p in self._posts().items() if id_ not in {*self._posted, *interrupted}
        ]
        assert not new, new

    async def _counts_the_same(self) -> None:
        before, after = self._report["results"], (await self._json("report"))["results"]
        assert after == before | {"no_response": before["no_response"] + len(self._chats)}, after

    async def _opens_the_console(self) -> None:
        answers = {
            found
            for post in self._posted.values()
            for found in re.findall(r"[Aa]nswer (\w+)$", post.text, re.MULTILINE)
        }
        assert answers
        pages = ["/", "/review", "/gaps", "/overview", "/sources", "/conversations", "/library"]
        for path in [*pages, *(f"/answers/{each}" for each in answers)]:
            page = await asyncio.to_thread(self._console.open, path)
            assert (page.status_code, page.url.path) == (200, path), path
        listed = text_of(self._console.open("/conversations"))
        assert all(question in listed for question in (REFUND, EXPORT, PASSWORD)), listed

    async def _keeps_verdicts(self) -> None:
        slack, discord = self._chats
        assert "verified by support" in (reply := (await slack.ask(REFUND))[1]).text, reply
        assert "60 minutes" not in (reply := (await slack.ask(PASSWORD))[1]).text, reply
        await discord.press(self._outdated, "Undo", discord.server.agent)
        await asyncio.sleep(SETTLE_SECONDS)  # the index follows by a moment
        assert "60 minutes" in (reply := (await discord.ask(PASSWORD))[1]).text, reply

    async def _corrects(self) -> None:
        chat, card = self._recall
        await chat.press(card, "Post a correction", chat.server.agent)
        for each in self._chats:
            await each.sees(each.asked[EXPORT][0], "72 hours")

    async def _staff_post(self, words: str):
        def found():
            return [(chat, card) for chat in self._chats for card in chat.cards(words)]

        return (await self._chats[0].server.until(found, f"a card with {words!r}"))[0]

    def _posts(self):
        return {post.id: post for chat in self._chats for post in chat.server.posts}

    async def _json(self, command: str):
        return json.loads(await self._installation.command(command, "--json"))
