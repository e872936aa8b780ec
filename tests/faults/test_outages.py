"""What the bot depends on goes away and comes back."""

import asyncio
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from tests.bot.fixtures import REFUND
from tests.faults.kills import QUICK
from tests.faults.stage import eventually, staged
from tests.servers.language_model import LanguageModelServer
from tests.servers.proxy import TcpProxy


def readiness(url):
    return httpx.get(f"{url}/readyz", timeout=60).json()["parts"]


async def ask_during_the_fault(stage, url):
    """Then neither platform sends anything again."""
    stage.edit_help_center()
    for server in stage.servers:
        await stage.ask(server)
    await eventually(lambda: readiness(url)["database"] != "ok", "/readyz to say so")
    for server in stage.servers:
        server.forget_undelivered()


async def test_database_goes_away_between_a_post_and_its_record(tmp_path, postgres_url):
    async with staged(tmp_path, database_url=postgres_url, **QUICK) as stage:
        stage.open_help_center()
        with TcpProxy(postgres_url) as database:
            await stage.start(database_url=database.url)
            await stage.sync()
            stall = stage.slack.stall_next_post(stored=True)
            await stage.ask(stage.slack)
            await stall.reached.wait()
            database.cut()
            stall.release()
            await ask_during_the_fault(stage, stage.bot.url)
            database.restore()
            await stage.sync()
            assert await stage.violations() == []
            assert all("14 days" in p.text for server in stage.servers for p in server.posts)
            assert set((await asyncio.to_thread(readiness, stage.bot.url)).values()) == {"ok"}
            assert "Traceback" not in stage.bot.log
            assert urlsplit(postgres_url).password not in stage.bot.log


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.long
async def test_full_disk_loses_nothing_and_sync_works_beside_run(tmp_path):
    import resource

    async with staged(tmp_path, **QUICK) as stage:
        stage.open_help_center()
        await stage.start()
        await stage.sync()
        # No file can grow past this. The log is smaller, and the database's is larger already.
        before = resource.prlimit(stage.bot.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(stage.bot.pid, resource.RLIMIT_FSIZE, (50_000, before[1]))
        await ask_during_the_fault(stage, stage.bot.url)
        assert "the disk has room" in stage.bot.log
        resource.prlimit(stage.bot.pid, resource.RLIMIT_FSIZE, before)

        command = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "deskhand", "sync"), env=stage.environment(), cwd=tmp_path
        )
        await stage.ask_and_vote(stage.discord)
        assert await command.wait() == 0
        assert await stage.violations() == []
        assert "Traceback" not in stage.bot.log


async def test_quotes_stand_in_while_the_language_model_is_away(slack, bot_on):
    model, bot, card = LanguageModelServer(), bot_on(slack), "4539 1488 0343 6467"
    model.answer = "You can get a full refund within 14 days of the charge [1]."
    with TcpProxy(model.url) as endpoint:
        through_proxy = {"llm_base_url": f"{endpoint.url}/v1", "llm_check": "words"}
        await bot.start(**model.settings("openai") | through_proxy)
        endpoint.cut()
        _, quoted = await bot.ask(REFUND)
        endpoint.restore()
        _, written = await bot.ask(f"{REFUND} My card is {card}.")
    model.close()
    assert "14 days" in quoted.text and "Quoted from" in quoted.text
    assert written.text.startswith(model.answer) and card not in repr(model.calls)
