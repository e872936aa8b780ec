"""Cards are drawn again from their rows, however they were worded or split."""

import pytest

from bot.chat import Button, Place, Post
from bot.staff.handover.cards import card_tag
from bot.store.deliveries import enqueue, posts_tagged, redraw, set_status
from bot.store.tables import DeliveryRow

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
