"""An adapter, joined to its loopback server and to a listener that takes notes."""

import asyncio
import secrets
from datetime import UTC, datetime

from adapters.discord.chat import DiscordChat
from adapters.discord.settings import DiscordSettings
from adapters.slack.chat import SlackChat
from adapters.slack.settings import SlackSettings
from bot.chat import Delivery, Place, Post

ADAPTERS = {"slack": (SlackChat, SlackSettings), "discord": (DiscordChat, DiscordSettings)}


def adapter_for(server, **settings):
    chat, settings_class = ADAPTERS[server.name]
    return chat(settings_class(**server.settings(**settings)))


def under(said, **more):
    return Place(said.channel, said.root, **{"title": said.text, **more})


def delivery(place, part="Open Billing."):
    part = Post(part) if isinstance(part, str) else part
    return Delivery(secrets.token_hex(10), place, part, datetime.now(UTC))


class Notes:
    def __init__(self):
        self.messages, self.clicks, self.reactions, self.deletions = [], [], [], []
        self.gaps, self.edits = [], []
        self.responses = {}
        """What to return for a click, by its action."""
        self.failures = 0
        self.caller = None
        """The adapter's task that brought the latest event."""
        self.may_return = asyncio.Event()
        self.may_return.set()

    async def message_posted(self, message):
        await self._note(self.messages, message)

    async def message_edited(self, message):
        await self._note(self.edits, message)

    async def clicked(self, click):
        await self._note(self.clicks, click)
        return self.responses.get(click.action)

    async def reacted(self, reaction):
        await self._note(self.reactions, reaction)

    async def deleted(self, deletion):
        await self._note(self.deletions, deletion)

    def events_were_missed(self, platform):
        self.gaps.append(platform)

    async def _note(self, notes, event):
        if self.failures:
            self.failures -= 1
            raise OSError("The database is away.")
        notes.append(event)
        self.caller = asyncio.current_task()
        await self.may_return.wait()


class Running:
    def __init__(self, server, **settings):
        self.server, self.chat, self.notes = server, adapter_for(server, **settings), Notes()

    async def heard(self, said):
        return await self.server.until(
            lambda: next((m for m in self.notes.messages if m.id == said.id), None),
            f"{said} to reach the listener",
        )

    async def send(self, place, post):
        """Post every part, and return them as the server has them."""
        post = Post(post) if isinstance(post, str) else post
        ids = [await self.chat.post(delivery(place, part)) for part in self.chat.split(post)]
        return [reply for reply in self.server.posts if reply.id in ids]

    async def answer(self, post):
        """Have a customer ask something, and reply to it."""
        return await self.send(under(await self.server.say("How do I export?")), post)
