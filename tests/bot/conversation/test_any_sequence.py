"""Seeded sequences of messages, clicks and restarts, against two promises.

Set DESKHAND_TEST_SEEDS to try more of them.
"""

import os
import random
from collections import Counter

import pytest

from bot.staff.tables import HandoverRow, HandoverState
from bot.store.tables import MessageRow
from tests.bot.fixtures import EXPORT, REFUND, UNKNOWN
from tests.servers.chat_driver import until
from tests.servers.chat_fixtures import on_slack_and_in_long_runs_on_discord

FOR_A_PERSON = ["I want a human", "can I talk to someone from your team please"]
MESSAGES = [
    *(EXPORT, EXPORT, REFUND, UNKNOWN, "how can I download all invoices", "export fails with E42"),
    *("I already tried that", "no", "still failing", "useless bot", "any update?", "yes", "2"),
    *("thanks", "perfect, that worked", "help", "I was charged twice, please refund it"),
    *FOR_A_PERSON,
]
STEPS = 25
# In words. Shorter lines are labels and the bot's own phrases.
SHORTEST_PASSAGE = 15


class Customer:
    def __init__(self, platform, bot, dice, direct):
        self.platform, self.bot, self.dice, self.direct = platform, bot, dice, direct
        self.first = self.last = None

    async def write(self, text=None):
        text = text or self.dice.choice(MESSAGES)
        if self.direct:
            said = await self.platform.dm(text)
        else:
            said = await self.platform.say(text, thread=self.first)
        self.first, self.last = self.first or said, said
        return text

    async def click(self):
        return await self._press(self.replies(), self.platform.customer, lambda label: True)

    async def agent_clicks(self):
        moves = ("Claim", "Resolve", "Hand back to the bot")
        return await self._press(self.bot.cards(), self.platform.agent, moves.__contains__)

    async def restart(self):
        """With a message that has been stored, and may not have been answered."""
        text = await self.write()
        await until(lambda: self.bot.rows(MessageRow, MessageRow.message_id == self.last.id))
        await self.bot.start()
        return text

    def replies(self):
        return self.platform.posts_after(self.first)

    async def _press(self, posts, user, is_wanted):
        buttons = [(post, label) for post in posts for label in post.buttons if is_wanted(label)]
        if not buttons:
            return await self.write()
        post, label = self.dice.choice(buttons)
        await self.platform.click(post, label, user=user)
        return label


def passages_in(replies):
    quoting = [reply for reply in replies if "👍 Helpful" in reply.buttons]
    lines = [line.strip() for reply in quoting for line in set(reply.text.splitlines())]
    return Counter(line for line in lines if len(line.split()) >= SHORTEST_PASSAGE)


@pytest.mark.parametrize("seed", range(int(os.environ.get("DESKHAND_TEST_SEEDS", 2))))
@on_slack_and_in_long_runs_on_discord
@pytest.mark.long
async def test_no_passage_is_repeated_and_no_request_goes_unheard(platform, bot, seed):
    dice = random.Random(f"{platform.name} {seed}")
    customer = Customer(platform, bot, dice, direct=bool(seed % 2))
    await bot.start()
    story = [await customer.write(EXPORT)]
    await bot.settle()
    for _ in range(STEPS):
        steps = (customer.write, customer.click, customer.agent_clicks, customer.restart)
        [step] = dice.choices(steps, weights=(10, 4, 5, 1))
        story.append(await step())
        await bot.settle()
        assert max(passages_in(customer.replies()).values()) == 1, story
        if story[-1] in (*FOR_A_PERSON, "Talk to a person"):
            assert bot.rows(HandoverRow, HandoverRow.state != HandoverState.RESOLVED), story
            assert any("Resolve" in card.buttons for card in bot.cards()), story
