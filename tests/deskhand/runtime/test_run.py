"""`deskhand run` as a process, with the real models."""

import asyncio
import json
import signal

import httpx
import pytest
from sqlmodel import select

from bot.store.tables import VoteRow
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites


@pytest.mark.long
async def test_answers_on_both_platforms_and_follows_an_edit(
    slack, discord, articles, run, make_app
):
    process = await run(slack, discord, sync_minutes=0.02, log_format="json", log_level="debug")
    await process.ready()
    for server in (slack, discord):
        [reply] = await server.replies_to(await server.say(REFUND))
        assert "within 14 days" in reply.text
        assert cites(reply, "https://help.example.com/refund-policy")
        await server.private_reply(await server.click(reply, "👍"))
    with make_app().database.reading() as session:
        assert session.exec(select(VoteRow.up)).all() == [True, True]

    policy = articles.folder / "refund-policy.md"
    policy.write_text(policy.read_text().replace("14 days", "30 days"))
    await process.logged("1 changed")
    for server in (slack, discord):
        assert "within 30 days" in (await process.answer(server, REFUND, "30 days")).text

    async with httpx.AsyncClient(base_url=process.url) as web:
        assert (await web.get("/healthz")).status_code == 200
        parts = (await web.get("/readyz")).json()["parts"]
        assert parts == dict.fromkeys(["models", "database", "index", "slack", "discord"], "ok")
        metrics = (await web.get("/metrics")).text
    assert 'deskhand_answers_total{outcome="answered"} 0' not in metrics
    assert 'deskhand_source_age_seconds{source="docs"}' in metrics

    # The signal comes while a reply is on its way.
    said = await slack.say(EXPORT)
    limited = slack.rate_limit_next_post()
    await limited.reached.wait()
    process.send(signal.SIGTERM)
    assert await process.exit_code() == 0
    [reply] = slack.posts_after(said)
    assert cites(reply, EXPORT_URL)

    assert [json.loads(line)["message"] for line in process.log][-1] == "Stopped."
    for private in (slack.bot_token, slack.app_token, discord.token, REFUND, EXPORT):
        assert private not in "".join(process.log)


@pytest.mark.long
async def test_wrong_token_stops_start_up_and_names_the_fix(slack, discord, run):
    wrong = {
        "DESKHAND_SLACK_BOT_TOKEN": await run(slack, slack_bot_token="xoxb-wrong"),
        "DESKHAND_DISCORD_TOKEN": await run(discord, discord_token="not.the.token"),
    }
    assert 0 not in await asyncio.gather(*(process.exit_code() for process in wrong.values()))
    for variable, process in wrong.items():
        assert variable in "".join(process.log) and "Traceback" not in "".join(process.log)
