"""Cards are drawn again from their rows, however they were worded or split."""

from datetime import timedelta

import pytest

from bot.chat import Button, Place, Post
from bot.privacy.expiry import expire
from bot.privacy.people import erase_person
from bot.staff.handover.cards import card_tag
from bot.store.deliveries import enqueue, posts_tagged, redraw, set_status
from bot.store.tables import DeliveryRow
from tests.bot.fixtures import REFUND

SHORT = "The end."
LONG = "\n\n".join(f"Paragraph {number}. " + "word " * 300 for number in range(3))


@pytest.mark.parametrize(("before", "after"), [(LONG + " Zanzibar", SHORT), ("Zanzibar", LONG)])
async def test_a_post_of_several_messages_keeps_its_status(discord, bot_on, before, after):
    bot = bot_on(discord)
    await bot.start()
    with bot.app.database.writing() as session:
        card = Post(before, footnote="open", buttons=(Button("a", "Claim"),))
        enqueue(session, "discord", Place(discord.staff_channel), card, tag="card")
        set_status(session, "card", "claimed", (Button("b", "Resolve"),))
    await bot.settle()
    with bot.app.database.writing() as session:
        for text in ("Twice in a row", after):
            redraw(session, *posts_tagged(session, "card"), Post(text))
    assert "Zanzibar" not in repr([row.part for row in bot.rows(DeliveryRow)])
    await bot.settle()
    *earlier, last = posts = discord.posts_in(discord.staff_channel)
    assert len(posts) == 3 and not any(post.buttons for post in earlier)
    assert "claimed" in last.text and list(last.buttons) == ["Resolve"]
    assert after[:10] in posts[0].text
    shown = " ".join(post.text for post in posts)
    assert "Zanzibar" not in shown and all(line.strip() in shown for line in after.splitlines())


async def test_a_card_in_other_words_and_its_reminder_lose_a_deleted_question(slack, bot_on):
    bot = bot_on(slack)
    await bot.start(remind_minutes=0.005)
    said, _ = await bot.ask("Can I talk to a human about Zanzibar?")
    card, reminder = (
        await bot.staff_post("asked for a person"),
        await bot.staff_post("unclaimed after"),
    )
    await bot.press(card, "Claim", slack.agent)
    await bot.settle()
    with bot.app.database.writing() as session:
        for [row] in posts_tagged(session, card_tag(1)):
            row.part = row.part | {"text": "An older version asked about Zanzibar in its own way."}
    await slack.delete(said)
    await slack.until(lambda: "(erased)" in card.text and "(erased)" in reminder.text)
    await bot.settle()
    assert "Zanzibar" not in repr([slack.posts, [row.part for row in bot.rows(DeliveryRow)]])
    assert "asked for a person" in card.text and "unclaimed after 1 min" in reminder.text


@pytest.mark.long
async def test_a_settled_recall_keeps_its_list_and_an_expired_card_its_buttons(
    slack, articles, bot_on
):
    bot = bot_on(slack)
    await bot.start()
    asked = [(await bot.ask(f"{REFUND} ({name})"))[0] for name in ("Zanzibar", "Pemba")]
    await articles.edit(bot.app, "refund-policy.md", "within 14 days", "within 30 days")
    settled = await bot.staff_post("has changed")
    await bot.press(settled, "Post a correction", slack.agent)
    await articles.edit(bot.app, "refund-policy.md", "within 30 days", "within 60 days")
    still_open = await bot.staff_post("within 60 days")
    await slack.delete(asked[0])
    await slack.until(lambda: "Zanzibar" not in settled.text + still_open.text)
    assert "Pemba" in settled.text and "corrected by" in settled.text

    await bot.settle()
    expire(bot.app.database, timedelta(0))
    erase_person(bot.app.database, slack.customer)
    await bot.settle()
    assert "Post a correction" in still_open.buttons
