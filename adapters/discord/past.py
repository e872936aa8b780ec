"""Reads a channel's past through the REST API alone, so it needs no session on the gateway."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeVar

import discord

from adapters.allowance import allowance_for
from adapters.discord import events, forums
from adapters.discord.rest import calling_discord, own_id
from adapters.discord.settings import DiscordSettings
from adapters.past_text import with_fences, without_mentions
from bot.chat import ChatRefused, Listed
from bot.history.threads import ListedThread, PastMessage, PastThread
from retrieval.documents import digest, thread_id

T = TypeVar("T")
Home = discord.TextChannel | discord.ForumChannel

_TICKS = ("✅", "✔", "☑")
_PAGE_SIZE = 100


class DiscordPast:
    def __init__(self, client: discord.Client, settings: DiscordSettings) -> None:
        self._client = client
        self._settings = settings
        calls = settings.discord_history_calls_per_minute
        self._allowance = allowance_for(settings.discord_api_url, calls)
        self._staff: dict[int, bool] = {}

    async def find_channel(self, name: str) -> Listed:
        with calling_discord(f"look up the channel {name}", in_a_thread=False):
            home = await (self._by_id(name) if name.isdecimal() else self._by_name(name))
            guild = await self._client.fetch_guild(home.guild.id, with_counts=False)
        home.guild = guild  # which knows the roles
        everyone = home.permissions_for(guild.default_role)
        kind = "forum" if isinstance(home, discord.ForumChannel) else "channel"
        is_open = everyone.view_channel and everyone.read_message_history
        return Listed(str(home.id), home.name, kind, private=not is_open)

    async def threads_since(self, channel: str, since: datetime | None) -> list[ListedThread]:
        first = discord.utils.time_snowflake(since) if since else 0
        with calling_discord(f"read messages in channel {channel}", in_a_thread=False):
            home = await self._by_id(channel)
            threads = {t.id: t for t in await self._threads_of(home, since) if t.id >= first}
            chains = await self._chains_in(home, first)
        return [
            self._listed(home, start, chains.get(start, []), threads.get(start))
            for start in sorted(chains.keys() | threads.keys(), reverse=True)
            if start not in chains or events.is_from_a_person(chains[start][0])
        ]

    async def _by_id(self, channel: str) -> Home:
        if not isinstance(home := await self._client.fetch_channel(int(channel)), Home):
            raise ChatRefused(f"{channel} is no text channel or forum. Copy the id of one.")
        return home

    async def _by_name(self, name: str) -> Home:
        found = [
            each
            async for guild in self._client.fetch_guilds()
            for each in await guild.fetch_channels()
            if isinstance(each, Home) and each.name.casefold() == name.casefold()
        ]
        if len(found) != 1:
            raise ChatRefused(
                f"The bot's Discord servers have {len(found) or 'no'} text channels or forums "
                f"named '{name}'. Turn on Developer Mode, and choose Copy Channel ID."
            )
        return found[0]

    async def _threads_of(self, home: Home, since: datetime | None) -> list[discord.Thread]:
        """Never private ones. One that is archived meanwhile is still found, in the second list."""
        found = [t for t in await home.guild.active_threads() if t.parent_id == home.id]
        async for thread in self._paced(home.archived_threads(limit=None)):
            if since and thread.archive_timestamp < since:
                break
            found.append(thread)
        return [thread for thread in found if not thread.is_private()]

    async def _chains_in(self, home: Home, first: int) -> dict[int, list[discord.Message]]:
        """By its id, each message that replies to none, with those that lead back to it."""
        if isinstance(home, discord.ForumChannel):
            return {}
        written = []
        async for message in self._paced(home.history(limit=None)):
            if message.id < first:
                break
            written.append(message)
        chains, starts = defaultdict(list), dict[int | None, int | None]()
        for message in reversed(written):
            reply = message.reference if message.type is discord.MessageType.reply else None
            start = starts[message.id] = starts.get(reply.message_id) if reply else message.id
            # The notice of a thread that hangs under no message has that thread's id.
            if start and message.type is not discord.MessageType.thread_created:
                chains[start].append(message)
        return dict(chains)

    def _listed(
        self, home: Home, start: int, chain: list[discord.Message], thread: discord.Thread | None
    ) -> ListedThread:
        seen = [f"{m.id} {m.content} {[r.count for r in _ticks_on(m)]}" for m in chain]
        latest = chain[-1].id if chain else start
        if thread:
            seen += [f"{thread.last_message_id} {thread.message_count} {thread.name}"]
            seen += [str(self._is_tagged(home, thread))]
            latest = max(latest, thread.last_message_id or 0)
        return ListedThread(
            thread_id(events.PLATFORM, str(home.id), str(start)),
            digest(*seen),
            discord.utils.snowflake_time(latest),
            has_replies=bool(thread or chain[1:]),
            read=partial(self._read, home, chain, thread),
        )

    async def _read(
        self, home: Home, chain: list[discord.Message], thread: discord.Thread | None
    ) -> PastThread | None:
        with calling_discord(f"read messages in channel {home.id}"):
            try:
                inside = (
                    [m async for m in self._paced(thread.history(limit=None))] if thread else []
                )
            except discord.NotFound:  # it has just been deleted
                inside = []
            written = sorted([*chain, *inside], key=lambda message: message.id)
            if not written or not _opens(written[0], home, thread):
                return None
            asker, said = written[0].author.id, filter(events.is_from_a_person, written)
            messages = [await self._past(each, home, asker) for each in said]
        # A thread's own id is what finds it again.
        opening = replace(messages[0].message, id=str(thread.id if thread else written[0].id))
        return PastThread(
            (replace(messages[0], message=replace(opening, thread=None)), *messages[1:]),
            tagged_solved=thread is not None and self._is_tagged(home, thread),
            bot_posts=tuple(m.created_at for m in written if m.author.bot and m.content),
        )

    async def _past(self, message: discord.Message, home: Home, asker: int) -> PastMessage:
        in_forum, bare = isinstance(home, discord.ForumChannel), copy(message)
        bare.content = without_mentions(message.content)
        as_written, plain = (
            events.read_message(each, message.channel, own_id(self._client), in_forum)
            for each in (message, bare)
        )
        return PastMessage(
            replace(as_written, text=with_fences(plain.text)),
            await self._is_staff(message.author.id, home.guild),
            await self._is_ticked(message, asker, home.guild),
        )

    async def _is_ticked(self, message: discord.Message, asker: int, guild: discord.Guild) -> bool:
        for tick in _ticks_on(message):
            async for user in self._paced(tick.users(limit=_PAGE_SIZE)):
                if user.id == asker or await self._is_staff(user.id, guild):
                    return True
        return False

    async def _is_staff(self, user: int, guild: discord.Guild) -> bool:
        """History comes without roles."""
        listed = {*self._settings.discord_staff, *self._settings.discord_admins}
        if listed and user not in self._staff:
            self._staff[user] = str(user) in listed or bool(listed & await self._roles(user, guild))
        return self._staff.get(user, False)

    async def _roles(self, user: int, guild: discord.Guild) -> set[str]:
        await self._allowance.wait()
        try:
            return set(map(str, (await self._client.http.get_member(guild.id, user))["roles"]))
        except discord.NotFound:  # they have left
            return set()

    def _is_tagged(self, home: Home, thread: discord.Thread) -> bool:
        if not isinstance(home, discord.ForumChannel):
            return False
        solved = forums.solved_tags(home, self._settings.discord_solved_tags)
        # `applied_tags` looks the forum up in a cache that only the gateway fills.
        return any(tag.id in thread._applied_tags for tag in solved)

    async def _paced(self, items: AsyncIterator[T]) -> AsyncIterator[T]:
        await self._allowance.wait()
        count = 0
        async for item in items:
            yield item
            if (count := count + 1) % _PAGE_SIZE == 0:
                await self._allowance.wait()


def _opens(first: discord.Message, home: Home, thread: discord.Thread | None) -> bool:
    """Where the question has been deleted, its first reply must not be taken for it."""
    if thread is None or first.id == thread.id:
        return events.is_from_a_person(first)
    stands_alone = isinstance(home, discord.TextChannel) and first.author.id == thread.owner_id
    return stands_alone and events.is_from_a_person(first)


def _ticks_on(message: discord.Message) -> Sequence[discord.Reaction]:
    return [each for each in message.reactions if str(each.emoji).startswith(_TICKS)]
