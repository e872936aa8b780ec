"""The threads, cards and buttons that the release leaves on one platform."""

import asyncio
import itertools

from tests.servers.chat_driver import ChatServer, Reply, Said

REFUND = "Within how many days of the charge can I get a full refund?"
EXPORT = "How long does the download link of a large invoice export work?"
PASSWORD = "When does the link to reset my password expire?"
DRAFTED = "How do I turn on two-factor authentication?"
# Each platform's team answers one question that no article does.
UNCOVERED = {
    "slack": ("Can I send my invoices straight to Ledgerly?", "Yes: choose Ledgerly under Apps."),
    "discord": ("Do you have a dark mode?", "Yes: choose Midnight under Appearance."),
}


class Chat:
    def __init__(self, server: ChatServer) -> None:
        self.server, self.asked = server, {}
        self._people = map(server.person, itertools.count(1))

    async def work(self) -> None:
        server, agent = self.server, self.server.agent
        for question in (REFUND, EXPORT, PASSWORD):
            self.asked[question] = await self.ask(question)
        said, reply = self.asked[REFUND]
        await self.press(reply, "👍", said.user)
        await server.react(reply, "👎", user=server.second_customer)

        question, answer = UNCOVERED[server.name]
        said, card = await self._hand_over(question)
        await server.say(answer, thread=said, user=agent)
        await server.until(lambda: "claimed by" in card.text, "the claim")
        form = await server.form(await server.click(card, "Save as answer", user=agent))
        await server.private_reply(await server.submit(form))
        self._claimed = said, card

        self._open = await self._hand_over("Who won the football world cup in 1998?")
        user = next(self._people)
        self._direct = await self._hand_over(
            "Where do otters sleep?", user, server.dm_channel(user)
        )
        self._drafted = await server.say(DRAFTED, channel=server.other)
        self._draft = await self._card(DRAFTED)

    async def interrupt(self) -> None:
        stall = self.server.stall_next_post(stored=True)
        self.interrupted = await self.server.say(REFUND, user=next(self._people))
        await stall.reached.wait()

    def checks(self):
        yield "a reply that the kill interrupted arrives once", self._replies_once
        yield "an old thread takes a follow-up, a vote and Verify", self._carries_on
        yield "the approved answer is given", self._gives_the_approved_answer
        yield "an open handover is claimed and resolved", self._works_the_open_handover
        yield "a claimed thread stays silent until handed back", self._hands_back
        yield "a reply under an old card reaches the direct message", self._relays
        yield "a held draft is sent", self._sends_the_draft
        yield "an old Talk to a person fetches one", self._fetches_a_person

    async def _replies_once(self) -> None:
        assert len(await self.server.replies_to(self.interrupted)) == 1

    async def _carries_on(self) -> None:
        said, reply = self.asked[REFUND]
        await self.server.say("And how long until the money is back?", thread=said, user=said.user)
        follow_up = (await self.server.replies_to(said, 2))[1]
        assert any("refund-policy" in link for link in follow_up.links), follow_up
        assert "glad" in (await self.press(reply, "👍", next(self._people))).text
        assert "within 14 days" in (await self.press(reply, "Verify", self.server.agent)).text

    async def _gives_the_approved_answer(self) -> None:
        question, answer = UNCOVERED[self.server.name]
        _, reply = await self.ask(question)
        assert answer in reply.text and "from the support team" in reply.text, reply

    async def _works_the_open_handover(self) -> None:
        _, card = self._open
        for label, state in (("Claim", "claimed by"), ("Resolve", "resolved by")):
            await self.press(card, label, self.server.agent)
            await self.server.until(lambda s=state: s in card.text, state)

    async def _hands_back(self) -> None:
        said, card = self._claimed
        before = len(self.server.posts_after(said))
        await self.server.say(DRAFTED, thread=said, user=said.user)
        await self.ask(REFUND)  # answered after the message before it was dealt with
        assert len(self.server.posts_after(said)) == before
        await self.press(card, "Hand back", self.server.agent)
        await self.server.say(REFUND, thread=said, user=said.user)
        await self.sees(said, "14 days")

    async def _relays(self) -> None:
        said, card = self._direct
        await self.server.say("send: They sleep afloat.", thread=card, user=self.server.agent)
        await self.sees(said, "They sleep afloat.")

    async def _sends_the_draft(self) -> None:
        assert not self.server.posts_after(self._drafted)
        await self.press(self._draft, "Send", self.server.agent)
        await self.sees(self._drafted, "authenticator")

    async def _fetches_a_person(self) -> None:
        said, reply = self.asked[PASSWORD]
        await self.press(reply, "Talk to a person", said.user)
        await self.sees(said, "support team")
        await self._card(PASSWORD)

    async def ask(self, text: str, user=None, channel=None) -> tuple[Said, Reply]:
        said = await self.server.say(text, user=user or next(self._people), channel=channel)
        return said, (await self.server.replies_to(said))[0]

    async def press(self, post: Reply, label: str, user: str) -> Reply:
        await asyncio.sleep(0.5)  # nobody presses before the bot has heard its post's id
        return await self.server.private_reply(await self.server.click(post, label, user=user))

    async def mark(self, question: str, verdict: str) -> Reply:
        view = await self.press(self.asked[question][1], "Verify", self.server.agent)
        return await self.press(view, f"[1] {verdict}", self.server.agent)

    async def sees(self, said: Said, words: str) -> None:
        posts = self.server.posts_after
        await self.server.until(lambda: any(words in p.text for p in posts(said)), repr(words))

    def cards(self, words: str) -> list[Reply]:
        posts = self.server.posts_in(self.server.staff_channel)
        return [post for post in posts if words in post.text and post.buttons]

    async def _card(self, words: str) -> Reply:
        return (await self.server.until(lambda: self.cards(words), f"a card with {words!r}"))[-1]

    async def _hand_over(self, question: str, user=None, channel=None) -> tuple[Said, Reply]:
        said, reply = await self.ask(question, user, channel)
        await self.press(reply, "Talk to a person", said.user)
        return said, await self._card(question)
