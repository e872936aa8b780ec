"""Verdicts, shadow mode, the pause switch, the console link, and who may use them."""

import httpx
import pytest

from bot.staff.tables import ActionRow
from tests.bot.fixtures import EXPORT, EXPORT_URL, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord


async def test_outdated_suspends_at_once_and_undo_restores(platform, bot):
    agent = platform.agent
    await bot.start()
    said, answer = await bot.ask()
    marked = await bot.press(await bot.verify(answer, agent), "[1] Outdated", agent)
    assert not cites((await bot.ask())[1], EXPORT_URL + "#")
    recall = await bot.staff_post("was marked outdated")
    corrected = await bot.press(recall, "Post a correction", agent)
    _, note = await platform.replies_to(said, 2)
    assert "don't rely" in note.text and answer.text.startswith("Correction")
    await bot.press(corrected, "Undo", agent)
    await platform.until(lambda: "withdrawn" in note.text and "Correction" not in answer.text)
    await bot.press(marked, "Undo", agent)
    await platform.until(lambda: "no longer applies" in recall.text)
    assert cites((await bot.ask())[1], EXPORT_URL)
    assert "already" in (await bot.press(marked, "Undo", agent)).text


async def test_shadow_mode_shows_customers_only_what_an_agent_sends(platform, bot):
    agent = platform.agent
    await bot.start(**platform.settings(channels=f"{platform.support}:shadow"))
    said = await platform.say(EXPORT)
    draft = await bot.staff_post("Draft reply")
    await platform.say("I want a human", user=platform.second_customer)
    await bot.staff_post("asked for a person")
    discarded = await bot.press(draft, "Discard", agent)
    await bot.settle()
    assert platform.posts_in(platform.support) == [] and not platform.worked_on
    await bot.press(discarded, "Undo", agent)
    await platform.until(lambda: draft.buttons)
    await platform.redeliver(await platform.click(draft, "Send", user=agent))
    await bot.settle()
    [sent] = platform.posts_after(said)
    assert cites(sent, EXPORT_URL) and "Draft reply" not in sent.text and "sent by" in draft.text


async def test_pause_holds_everywhere_and_through_a_restart(platform, bot):
    await bot.start()
    await bot.ask("pause", user=platform.agent, mention=True)
    notice = await bot.staff_post("Paused by")
    await bot.start()
    asked = await platform.say(EXPORT, mention=True)
    await platform.say("resume", mention=True)
    await bot.settle()
    assert not platform.posts_after(asked)
    await bot.press(notice, "Resume", platform.agent)
    assert cites((await bot.ask())[1], EXPORT_URL)


async def test_console_link_is_private_and_opens(platform, bot):
    await bot.start()
    _, offer = await bot.ask("console", user=platform.agent, mention=True)
    private = await bot.press(offer, "sign-in link", platform.agent)
    [link] = private.links
    assert offer.links == [] and private.private_to == platform.agent and link.startswith(bot.url)
    async with httpx.AsyncClient() as client:
        assert (await client.get(link)).status_code == 200


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_a_customer_is_refused_by_every_staff_button(platform, bot):
    agent = platform.agent
    await bot.start(**platform.settings(channels=f"{platform.support},{platform.forum}:shadow"))
    as_agent = {"user": agent, "mention": True}
    said, answer = await bot.ask("How do I export my invoices as CSV for Excel?")
    await platform.say(EXPORT, channel=platform.forum)
    await bot.press(answer, "Talk to a person")
    await bot.press(await bot.staff_post("asked for a person"), "Claim", agent)
    await bot.ask("I want a human", user=platform.second_customer)
    await bot.staff_post("Draft reply")
    view = await bot.verify(answer, agent)
    done = await bot.press(view, "[1] Outdated", agent)
    await bot.staff_post("was marked outdated")
    form = await platform.form(await platform.click(view, "better answer", user=agent))
    for order in ("learn", "console", "pause"):
        await bot.ask(order, thread=said, **as_agent)
    await bot.settle()
    actions, posts = len(bot.rows(ActionRow)), len(platform.posts)

    buttons = {label: p for p in (*platform.posts, view, done) for label in p.buttons}
    for label in ("👍 Helpful", "👎 Not helpful", "Talk to a person"):
        del buttons[label]
    assert {"Claim", "Resolve", "Send", "Resume", "Undo", "Post a correction"} < set(buttons)
    for label, post in buttons.items():
        refusal = await bot.press(post, label, platform.customer)
        assert refusal.text == "Only the support team can do that.", label
    assert "Only the support" in (await bot.verify(answer, platform.customer)).text
    form.user = platform.customer
    assert "Only the support" in (await platform.private_reply(await platform.submit(form))).text
    await bot.settle()
    assert (len(bot.rows(ActionRow)), len(platform.posts)) == (actions, posts)


async def test_someone_from_another_slack_organisation_is_never_staff(slack, bot_on):
    slack.staff_members.append(slack.outsider)
    bot = bot_on(slack)
    await bot.start()
    _, answer = await bot.ask()
    assert "Only the support team" in (await bot.verify(answer, slack.outsider)).text
