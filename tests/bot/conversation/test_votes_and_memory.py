from datetime import timedelta

from sqlmodel import update

from bot.store.tables import ConversationRow, VoteRow
from storage.values import now
from tests.bot.fixtures import EXPORT


async def test_one_changeable_vote_a_person_also_after_a_restart(platform, bot):
    async def votes_become(expected):
        await platform.until(lambda: {v.person: v.up for v in bot.rows(VoteRow)} == expected)

    first, second = platform.customer, platform.second_customer
    await bot.start()
    _, reply = await bot.ask()
    up = await platform.click(reply, "👍")
    await bot.start()
    assert "Talk to a person" in (await bot.press(reply, "👎")).buttons
    await platform.redeliver(up)
    await platform.react(reply, "👍🏽", user=second)
    await votes_become({first: False, second: True})
    await platform.react(reply, "👎", user=second)
    await votes_become({first: False, second: False})
    await platform.unreact(reply, "👍🏽", user=second)
    await bot.settle()
    await votes_become({first: False, second: False})
    await platform.unreact(reply, "👎", user=second)
    await votes_become({first: False})
    assert platform.posts == [reply]


async def test_askers_thumbs_down_reaction_offers_a_person_once(platform, bot):
    await bot.start()
    said, reply = await bot.ask()
    await platform.react(reply, "👎")
    await platform.replies_to(said, 2)
    await platform.unreact(reply, "👎")
    await platform.react(reply, "👎")
    await bot.settle()
    _, offer = platform.posts_after(said)
    assert offer.buttons == ["Talk to a person"]


async def test_dm_is_remembered_the_next_day_for_that_person_and_dm_only(platform, bot):
    await bot.start()
    await platform.replies_to(await platform.dm(EXPORT))
    with bot.app.database.writing() as session:
        session.exec(update(ConversationRow).values(created_at=now() - timedelta(days=1)))
    await bot.start()
    asked, answer = [], bot.app.engine.answer
    bot.app.engine.answer = lambda question: asked.append(question) or answer(question)
    await platform.replies_to(await platform.dm("can I get that as a PDF?"))
    await platform.replies_to(
        await platform.dm("can I get that as a PDF?", user=platform.second_customer)
    )
    await bot.ask("can I get that as a PDF?", mention=True)
    own, others, public = (question.history for question in asked)
    assert own[0].text == EXPORT and "More > Export" in own[1].text
    assert others == public == ()
