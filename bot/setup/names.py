"""Keeps the channels' names, which patterns match and the console shows."""

import asyncio
import logging
import time

from bot.chat import Browsable, Chat, ChatRefused, Directory, Listed, Message
from bot.setup.stored import StoredSettings

log = logging.getLogger(__name__)

_ASK_AGAIN_SECONDS = 60


class ChannelNames:
    def __init__(self, stored: StoredSettings) -> None:
        self._stored = stored
        self._nameless_until: dict[tuple[str, str], float] = {}

    async def learn_from(self, message: Message, chat: Chat) -> None:
        """A new channel's first message must not slip past the pattern that covers it."""
        settings, key = self._stored.settings, (message.platform, message.channel)
        if message.direct or message.in_group or key in settings.channel_names:
            return
        if not (settings.has_patterns(message.platform) and isinstance(chat, Directory)):
            return
        if time.monotonic() < self._nameless_until.get(key, 0):
            return
        if name := (await chat.names(message.author.id, message.channel))[1]:
            found = [Listed(message.channel, name)]
            await asyncio.to_thread(self._stored.remember, message.platform, found)
        else:
            log.warning("Channel %s has no name that the bot may read, so no pattern fits.", key[1])
            self._nameless_until[key] = time.monotonic() + _ASK_AGAIN_SECONDS

    async def read(self, chat: Browsable, platform: str) -> list[Listed]:
        """Follows new and renamed channels."""
        channels = sorted(await chat.channels(), key=lambda each: each.name)
        await asyncio.to_thread(self._stored.remember, platform, channels)
        return channels

    async def follow(self, chat: Chat) -> None:
        if chat.connected and isinstance(chat, Browsable):
            try:
                await self.read(chat, chat.platform)
            except ChatRefused as error:  # the scopes for it are optional
                log.debug("%s", error)
