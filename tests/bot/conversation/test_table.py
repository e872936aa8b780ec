"""Awkward but ordinary conversations, from the customer's words to what each side sees."""

from dataclasses import dataclass
from datetime import timedelta

import pytest

from bot.insights.figures import figures_for
from bot.staff.tables import HandoverRow
from bot.store.tables import AnswerRow, VoteRow
from tests.bot.fixtures import EXPORT, EXPORT_URL, REFUND, cites
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord
from tests.servers.discord_guild import SOLVED_TAG

STEPS, TOLD, HAS_IT = "More > Export", "passed this to the support team", "team has this"
SILENCE, ANOTHER_TRY = None, "Sorry"


@dataclass
class Row:
    turns: list[tuple[str, str | None]]
    """What the customer writes, and words of the last reply to it."""
    card: str | None = None
    mode: str = "questions"


TABLE = {
    "tried that": Row(
        [(EXPORT, STEPS), ("I already tried that", ANOTHER_TRY), ("still nothing", TOLD)], EXPORT
    ),
    "no": Row([(EXPORT, STEPS), ("no", ANOTHER_TRY), ("no", TOLD)], "stuck"),
    "useless": Row([(EXPORT, STEPS), ("no", ANOTHER_TRY), ("useless bot", TOLD)], "useless bot"),
    "asked again": Row([(EXPORT, STEPS), (EXPORT, "passage above"), (EXPORT, TOLD)], "stuck"),
    "not understood": Row(
        [(EXPORT, STEPS), ("I don't understand these steps at all", ANOTHER_TRY)]
    ),
    "sarcasm": Row([(EXPORT, STEPS), ("wonderful, the same page again", ANOTHER_TRY)]),
    "in doubt": Row(
        [(EXPORT, STEPS), ("great, the page I just came from", "solve it?"), ("no", ANOTHER_TRY)]
    ),
    "waiting": Row(
        [("I want a human", TOLD), ("any update?", HAS_IT), ("anyone??", SILENCE)], "anyone??"
    ),
    "details": Row(
        [
            ("I want a human", TOLD),
            ("it only happens in the Lisbon office", "passed that on"),
            ("any update?", HAS_IT),
        ],
        "Lisbon office",
    ),
    "upset": Row(
        [("Third time this week you logged everyone out. Fix it or we cancel.", TOLD)], "upset"
    ),
    "need": Row([("need last month's invoices for our accountant", "Export your invoices")]),
    "symptom": Row([("export stops halfway with error E42", "Include attachments")]),
    "charged twice": Row([("I was charged twice, please refund it", TOLD)], "their account"),
    "unsuspend": Row([("please unsuspend my account", TOLD)], "their account"),
    "locked out": Row([("our whole team is locked out", TOLD)], "outage", mode="confident"),
    "vague": Row([("can someone help me", "What are you trying to do"), (EXPORT, STEPS)]),
    "bot": Row(
        [
            ("are you a bot?", "I'm a bot"),
            ("can you see my account?", "Would you like"),
            ("yes", TOLD),
        ],
        "a person",
    ),
    "another language": Row([("Bonjour, comment supprimer mon compte ?", "in English")]),
    "not solved": Row([(EXPORT, STEPS), ("it worked yesterday", ANOTHER_TRY)]),
    "emoji": Row([("🔥🔥🔥", SILENCE)]),
    "help": Row([("help", "What")]),
    "thanks to a member": Row([("thanks man", SILENCE)]),
    "to a colleague": Row([("Priya, are you coming to the standup?", SILENCE)]),
    "solved": Row([(EXPORT, STEPS), ("perfect, that worked", "sorted")]),
    "solved while waiting": Row(
        [("I want a human", TOLD), ("never mind, I fixed it myself", "sorted")], "is solved"
    ),
}


@pytest.mark.parametrize("row", TABLE.values(), ids=TABLE)
@on_slack_and_in_long_runs_on_discord
async def test_conversation(platform, bot, row):
    await bot.start(**platform.settings(channels=f"{platform.support}:{row.mode}"))
    first = None
    for text, expected in row.turns:
        said = await platform.say(text, thread=first)
        first = first or said
        await bot.settle()
        replies = [reply.text for reply in platform.posts_after(said)]
        assert expected in "".join(replies[-1:]) if expected else not replies, (text, replies)
    assert sum(STEPS in reply.text for reply in platform.posts_after(first)) <= 1
    assert [row.card in card.text for card in bot.cards()] == [True] * bool(row.card)


async def test_account_request_gets_the_policy_and_a_person(platform, bot):
    await bot.start()
    said = await platform.say("I was charged 3 days ago, please give me a full refund")
    policy, told = await platform.replies_to(said, 2)
    assert "14 days" in policy.text and TOLD in told.text


async def test_yes_accepts_the_offer_after_a_thumb_down(platform, bot):
    await bot.start()
    said, answer = await bot.ask()
    await bot.press(answer, "👎")
    assert TOLD in (await bot.ask("yes please", thread=said))[1].text


async def test_passer_by_who_needs_a_person_gets_one_without_a_mention(platform, bot):
    await bot.start()
    said, _ = await bot.ask()
    await bot.ask("I want to speak to a human", thread=said, user=platform.second_customer)
    [card] = bot.cards()
    assert "tomas in #support" in card.text and EXPORT not in card.text


async def test_a_teams_own_topic_goes_to_a_person(platform, bot):
    await bot.start(human_topics="payroll")
    _, told = await bot.ask("How do I export payroll?")
    assert TOLD in told.text


@pytest.mark.parametrize("words", ["still failing", "I want a human"])
@on_slack_and_in_long_runs_on_discord
async def test_resolved_card_reopens(platform, bot, words):
    await bot.start()
    said, _ = await bot.ask("please unsuspend my account")
    [card] = bot.cards()
    await bot.press(card, "Resolve", platform.agent)
    await platform.say("Done.", thread=said, user=platform.agent)
    await platform.until(lambda: "bot is silent" in card.text)
    await platform.say("thank you!", thread=said)
    await bot.settle()
    assert bot.cards() == [card]
    _, told = await bot.ask(words, thread=said)
    reopened = await bot.staff_post("Reopened")
    assert "open again" in told.text and words in reopened.text and "Claim" in reopened.buttons
    assert len(bot.rows(HandoverRow)) == 1 and "Claim" not in card.buttons


@on_slack_and_in_long_runs_on_discord
async def test_dm_reaches_staff_while_paused(platform, bot):
    await bot.start()
    await bot.order("pause")
    await platform.say(EXPORT)
    await platform.dm(REFUND)
    await bot.settle()
    [card] = bot.cards()
    assert "paused" in card.text and REFUND in card.text
    assert platform.posts_in(platform.support) == []


async def test_customer_thanking_another_member_gets_silence(platform, bot):
    await bot.start()
    said, reply = await bot.ask()
    await platform.say("It's under the three dots.", thread=said, user=platform.second_customer)
    await bot.settle()
    await platform.say("thanks man", thread=said)
    await bot.settle()
    assert platform.posts == [reply]


async def test_solved_counts_apart_from_votes_and_tags_the_forum_post(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    said = await discord.open_post("Export", EXPORT)
    await discord.replies_to(said)
    await bot.ask("perfect, that worked", thread=said)
    post = discord.guild.channels[said.root]
    await discord.until(lambda: SOLVED_TAG in post.get("applied_tags", ()))
    assert figures_for(bot.app.database, 1).in_words == 1 and not bot.rows(VoteRow)

    await bot.ask("it's broken again", thread=said)
    await discord.until(lambda: SOLVED_TAG not in post["applied_tags"])


@on_slack_and_in_long_runs_on_discord
async def test_forwarded_message_is_the_question(platform, bot):
    await bot.start(burst_seconds=0.2)
    await platform.forward(EXPORT, "any idea?")
    await platform.until(lambda: platform.posts)
    assert cites(platform.posts[0], EXPORT_URL)


async def test_reply_that_mentions_the_bot_asks_the_question_above(discord, bot_on):
    bot = bot_on(discord)
    await bot.start()
    question = await discord.say(EXPORT, channel=discord.other, user=discord.second_customer)
    await discord.reply(question, f"{discord.mention(discord.bot)} can you help?")
    await discord.until(lambda: discord.posts)
    assert cites(discord.posts[0], EXPORT_URL)


@on_slack_and_in_long_runs_on_discord
async def test_edited_question_updates_its_reply_while_fresh(platform, bot, monkeypatch):
    await bot.start()
    said, reply = await bot.ask()
    await platform.edit(said, REFUND)
    await platform.until(lambda: "14 days" in reply.text)
    monkeypatch.setattr("bot.conversation.edits.FRESH", timedelta(0))
    await platform.edit(said, EXPORT)
    await bot.settle()
    assert platform.posts == [reply] and STEPS not in reply.text
    assert [row.question for row in bot.rows(AnswerRow)] == [REFUND]
