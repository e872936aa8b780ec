import asyncio

import httpx

from deskhand.runtime.web import sign_in_link
from tests.adapters.web.served import Served, page_of, text_of
from tests.history.conftest import FIX, QUESTION
from tests.sources import describe


async def gap_and_draft(bot):
    def look():
        with httpx.Client(base_url=bot.url, follow_redirects=True, timeout=60) as http:
            console = Served(bot.app, bot.url, http)
            console.press(console.open(sign_in_link(bot.app, "Ines", bot.url)), "Sign in")
            gaps = console.open("/gaps")
            return text_of(gaps), page_of(console.press(gaps, "Write an answer")).textarea.text

    return await asyncio.to_thread(look)


async def test_a_gap_starts_from_what_the_agent_solved_it_with(bot, platform):
    await bot.start()
    asked, _ = await bot.ask(QUESTION)
    assert (await gap_and_draft(bot))[1] == ""
    for text in ("Let me have a look.", FIX, "Let me know if that helps!"):
        await platform.say(text, thread=asked, user=platform.agent)
    await bot.settle()
    gaps, draft = await gap_and_draft(bot)
    assert FIX in gaps and draft == FIX


async def test_or_from_a_solved_thread_like_it(bot, platform):
    earlier = await platform.say(QUESTION, channel=platform.other, user=platform.second_customer)
    await platform.say(FIX, thread=earlier, user=platform.agent)
    await bot.start()
    await asyncio.to_thread(bot.app.syncer.add, describe("slack:general"))
    await asyncio.to_thread(bot.app.refresh_index)
    await bot.ask(QUESTION.replace("My", "Our"))
    assert (await gap_and_draft(bot))[1] == FIX
