"""An agent's week, as both platforms show it."""

import pytest

from storage.values import now
from tests.bot.fixtures import REFUND
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

QUESTION = "Can I export my invoices straight to Ledgerly?"
REPLY = (
    "Yes: open Settings > Apps, choose Ledgerly and select Connect. Mail ivo@example.org if not."
)


@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_the_whole_week(platform, articles, bot):
    agent, today = platform.agent, f"{now():%Y-%m-%d}"
    await bot.start()

    # An answer does not help, and an agent takes over.
    said, answer = await bot.ask(QUESTION)
    await bot.press(await bot.press(answer, "👎"), "Talk to a person")
    card = await bot.staff_post("unhelpful")
    assert QUESTION in card.text and any(said.id.replace(".", "") in url for url in card.links)
    assert "passed this" in (await platform.replies_to(said, 2))[1].text
    await bot.press(card, "Claim", agent)
    await platform.say(REPLY, thread=said, user=agent)
    await platform.say("How do I export my invoices?", thread=said)
    await bot.settle()
    assert len(platform.posts_after(said)) == 2 and "claimed by" in card.text

    # The reply becomes an approved answer.
    form = await platform.form(await platform.click(card, "Save as answer", user=agent))
    _, answer_field = form.values
    assert form.values == {
        "Question": QUESTION,
        answer_field: REPLY.replace("ivo@example.org", "[email]"),
    }
    saved = await platform.submit(form, {answer_field: REPLY.partition(" Mail")[0]})
    assert "Approved" in (await platform.private_reply(saved)).text
    await bot.press(card, "Resolve", agent)
    _, learned = await bot.ask(QUESTION, user=platform.second_customer)
    assert "choose Ledgerly" in learned.text and "from the support team" in learned.text

    # An article is verified.
    first_asked, first = await bot.ask(REFUND)
    view = await bot.verify(first, agent)
    assert view.private_to == agent and "within 14 days of the charge" in view.text
    await bot.press(view, "[1] Correct", agent)
    _, second = await bot.ask(REFUND)
    assert f"verified by support on {today}" in second.text

    # It is edited: the verification lapses, and both answers are recalled and corrected.
    await articles.edit(bot.app, "refund-policy.md", "within 14 days", "within 30 days")
    _, third = await bot.ask(REFUND)
    assert "within 30 days" in third.text and "verified" not in third.text
    assert "lapsed" in (await bot.verify(first, agent)).text
    recall = await bot.staff_post("has changed")
    assert "2 posted answers" in recall.text
    assert "within 14 days" in recall.text and "within 30 days" in recall.text
    form = await platform.form(await platform.click(recall, "Edit it first", user=agent))
    [(field, wording)] = form.values.items()
    await platform.private_reply(await platform.submit(form, {field: f"{wording}\n\nSorry!"}))
    await bot.settle()
    assert all(each.text.startswith(f"Correction, {today}") for each in (first, second))
    assert "Correction" not in third.text and recall.buttons == [] and first.buttons
    correction = platform.posts_after(first_asked)[-1].text
    assert "within 30 days" in correction and "Sorry!" in correction
