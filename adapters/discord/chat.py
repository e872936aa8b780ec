"""`Chat` for Discord."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import TypeVar

import discord

from adapters.discord import (
    access,
    events,
    forums,
    inspection,
    listing,
    posting,
    reading,
    rendering,
)
from adapters.discord.gateway import Gateway
from adapters.discord.past import DiscordPast
from adapters.discord.rest import calling_discord, channel_by_id, own_id
from adapters.discord.settings import DiscordSettings
from adapters.downloads import download
from bot.chat import (
    Attachment,
    ChatRefused,
    ChatUnavailable,
    Delivery,
    Listed,
    Listener,
    Message,
    Person,
    Place,
    Post,
)
from bot.history.threads import ListedThread
from bot.worker import Background
from storage.errors import DeskhandError

log = logging.getLogger(__name__)
T = TypeVar("T")
_WORKING_SIGN = "👀"
_FILE_HOSTS = ("https://cdn.discordapp.com", "https://media.discordapp.net")


class DiscordChat:
    platform = events.PLATFORM

    def __init__(self, settings: DiscordSettings) -> None:
        self._settings = settings
        self._staff = access.DiscordStaff(settings)
        self._background = Background()
        self._client: Gateway | None = None
        self._signing_in = asyncio.Lock()
        self._recent_posts: deque[tuple[str, int]] = deque(maxlen=1000)

    @property
    def connected(self) -> bool:
        return self._client is not None and self._client.connected

    async def check(self) -> list[str]:
        async def describe(client: Gateway) -> list[str]:
            application = await client.application_info()
            access.check_application(application)
            servers = [guild.name async for guild in client.fetch_guilds()]
            return [
                f"Signed in as {client.user}, in {', '.join(servers) or 'no server yet'}.",
                f"Invite link: {access.invite_link(application.id)}",
                *[access.PUBLIC_BOT] * application.bot_public,
                *await access.optional_permissions(client, bool(self._settings.discord_on_call)),
            ]

        return await self._call("check the application", describe)

    async def inspect(self) -> list[str]:
        async def look(client: Gateway) -> list[str]:
            return [problem async for problem in inspection.problems(client, self._settings)]

        return await self._call("check the channels and the staff", look)

    async def start(self, listener: Listener) -> None:
        await self.check()
        await self._call("connect", lambda client: client.listen(listener, self._background))

    async def stop(self) -> None:
        await self._background.cancel()
        client, self._client = self._client, None
        if client:
            await client.close()

    def split(self, post: Post) -> list[Post]:
        return rendering.split(post)

    async def post(self, delivery: Delivery) -> str:
        doing = f"post in channel {delivery.place.channel}"
        on_call = self._settings.discord_on_call
        send = partial(posting.post, delivery=delivery, on_call=on_call)
        message = await self._call(doing, send, in_a_thread=delivery.place.thread is not None)
        self._recent_posts.append((delivery.key, message.id))
        return str(message.id)

    async def find(self, delivery: Delivery) -> str | None:
        others = {message_id for key, message_id in self._recent_posts if key != delivery.key}
        doing = f"read messages in channel {delivery.place.channel}"
        found = await self._call(doing, lambda client: reading.find(client, delivery, others))
        return None if found is None else str(found)

    async def edit(self, place: Place, message_id: str, part: Post) -> None:
        doing = f"edit a message in channel {place.channel}"
        await self._call(doing, lambda client: posting.edit(client, place, int(message_id), part))

    async def history(self, place: Place, limit: int) -> list[Message]:
        doing = f"read messages in channel {place.channel}"
        return await self._call(doing, lambda client: reading.history(client, place, limit))

    async def written_since(self, channel: str, since: datetime) -> list[Message]:
        doing, found = f"read messages in channel {channel}", []
        # A call for each thread, so that each has the whole time-out.
        for home in await self._call(doing, lambda c: reading.active_since(c, int(channel), since)):
            read = partial(reading.written_since, channel=home, since=since)
            found += await self._call(doing, read)
        return sorted(found, key=lambda message: int(message.id))

    async def show_working(self, message: Message, working: bool) -> None:
        async def change(client: Gateway) -> None:
            home = message.thread or (message.id if message.title else message.channel)
            target = client.get_partial_messageable(int(home)).get_partial_message(int(message.id))
            if working:
                await target.add_reaction(_WORKING_SIGN)
            else:
                await target.remove_reaction(_WORKING_SIGN, discord.Object(own_id(client)))

        if message.reply_token:
            return  # Discord itself shows "thinking" under a deferred command.
        try:
            await self._call("change the working sign", change)
        except (ChatRefused, ChatUnavailable) as error:
            log.warning("%s", error)

    async def is_staff(self, person: Person) -> bool:
        return await self._call("look up a member", lambda c: self._staff.includes(person, c))

    async def locate(self, attachment: Attachment) -> Attachment:
        return attachment

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        origins = (*_FILE_HOSTS, self._settings.discord_api_url)
        return await download(attachment.location, origins, most_bytes)

    async def names(self, person: str, channel: str) -> tuple[str, str]:
        """Each message brings its author's name."""
        found = await self._call("look up a channel", lambda c: channel_by_id(c, int(channel)))
        return "", getattr(found, "name", None) or ""

    async def channels(self) -> list[Listed]:
        return listing.channels(await self._signed_in())

    async def groups(self) -> list[Listed]:
        return listing.roles(await self._signed_in())

    async def people(self, name: str) -> list[Listed]:
        return await self._call("search the members", lambda c: listing.members(c, name))

    async def invite_link(self) -> str:
        return access.invite_link((await self._signed_in()).application_id or "")

    async def mark_solved(self, place: Place, solved: bool) -> None:
        tags = self._settings.discord_solved_tags
        await self._call("tag a post", lambda c: forums.mark_solved(c, place, solved, tags))

    async def find_channel(self, name: str) -> Listed:
        return await (await self._past()).find_channel(name)

    async def threads_since(self, channel: str, since: datetime | None) -> list[ListedThread]:
        return await (await self._past()).threads_since(channel, since)

    async def _past(self) -> DiscordPast:
        with calling_discord("sign in"):
            return DiscordPast(await self._signed_in(), self._settings)

    async def _call(
        self, doing: str, work: Callable[[Gateway], Awaitable[T]], in_a_thread: bool = True
    ) -> T:
        async def signed_in_work() -> T:
            with calling_discord(doing, in_a_thread):
                return await work(await self._signed_in())

        # Shielded, because discord.py blocks for good if cancelled in a global rate limit.
        # A post that lands late is still known by its nonce.
        call = asyncio.shield(self._background.run(signed_in_work()))
        with calling_discord(doing):
            return await asyncio.wait_for(call, self._settings.discord_timeout_seconds)

    async def _signed_in(self) -> Gateway:
        async with self._signing_in:
            if self._client is None:
                token = self._settings.discord_token
                if not token or not token.get_secret_value().strip():
                    raise DeskhandError(f"Discord needs a token. {access.TOKEN_FIX}")
                client = Gateway(self._settings)
                try:
                    await client.sign_in(token.get_secret_value())
                except BaseException:
                    await client.close()
                    raise
                self._client = client
            return self._client
