"""The discord.py client: signs in, stays connected, and hands each event to the bot."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from copy import copy
from functools import partial
from typing import Any

import aiohttp
import discord
import yarl
from discord import app_commands
from tenacity import AsyncRetrying, retry_if_exception, stop_after_delay, wait_exponential

from adapters.connection import GapLog
from adapters.discord import access, events, interactions
from adapters.discord.rest import calling_discord, channel_by_id, is_forum_post, own_id, unavailable
from adapters.discord.settings import DiscordSettings
from adapters.proxies import proxy_for
from bot.chat import ChatRefused, Deletion, Listener, Message, TokenRefused
from bot.worker import Background
from storage.errors import DeskhandError

log = logging.getLogger(__name__)
_STORING_SECONDS = 120
# Discord resets the token of a bot that identifies a thousand times in a day.
_RESTART_SECONDS = 300


class Gateway(discord.Client):
    _listener: Listener

    def __init__(self, settings: DiscordSettings) -> None:
        _configure_library(settings)
        super().__init__(
            intents=access.INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            heartbeat_timeout=settings.discord_silence_seconds,
            # Servers that arrive later are still added, and none sends events before it arrives.
            guild_ready_timeout=0.1,
            max_messages=None,
            enable_debug_events=True,
            proxy=proxy_for(settings.discord_api_url),
        )
        vars(self.http)["ws_connect"] = self._open_socket
        self._commands = app_commands.CommandTree(self)
        self._gaps = GapLog("Discord", self._report_a_gap)
        self._last_heard = time.time()
        self._in_session = False
        self._request_timeout = aiohttp.ClientTimeout(total=settings.discord_timeout_seconds)

    @property
    def connected(self) -> bool:
        return self._in_session and self.ws.open

    async def sign_in(self, token: str) -> None:
        try:
            await self.login(token)
        except discord.LoginFailure:
            why = f"Discord refused the token. {access.TOKEN_FIX}"
            raise TokenRefused(why, "discord_token") from None
        # discord.py has no option for this, and one stalled request blocks its whole channel.
        vars(self.http)["_HTTPClient__session"]._timeout = self._request_timeout

    async def listen(self, listener: Listener, background: Background) -> None:
        """Register the commands, connect, and return once Discord is ready."""
        self._listener = listener

        @self._commands.command(description="Ask the support bot a question")
        @app_commands.describe(question="What do you need help with?")
        async def ask(interaction: discord.Interaction, question: str) -> None:
            await interactions.command_used(interaction, question, listener)

        @self._commands.context_menu(name=interactions.VERIFY)
        @app_commands.guild_only()
        async def verify(interaction: discord.Interaction, _: discord.Message) -> None:
            await interactions.clicked(interaction, listener)

        # Registering has a tight rate limit, which replicas starting together would use up.
        registered = await self._commands.fetch_commands()
        if {(c.name, c.description) for c in registered} != {
            (ask.name, ask.description),
            (verify.name, ""),
        }:
            await self._commands.sync()
        connection = background.run(self._connect())
        ready = background.run(self.wait_until_ready())
        await asyncio.wait([connection, ready], return_when=asyncio.FIRST_COMPLETED)
        if connection.done():
            raise connection.result()
        background.run(self._restart_after(connection))

    async def _open_socket(self, url: str, **options: int) -> aiohttp.ClientWebSocketResponse:
        """discord.py has one proxy for everything, but the gateway is on another host."""
        http = copy(self.http)
        http.proxy = proxy_for(url)
        return await discord.http.HTTPClient.ws_connect(http, url, **options)

    async def _connect(self) -> DeskhandError:
        """discord.py reconnects by itself. When it gives up, this returns the reason."""
        try:
            await self.connect()
        except discord.PrivilegedIntentsRequired:
            return DeskhandError(access.INTENT_OFF)
        except discord.ConnectionClosed as error:
            fix = access.TOKEN_FIX if error.code == 4004 else "See its gateway close codes."
            return DeskhandError(f"Discord closed the connection with code {error.code}. {fix}")
        except Exception as error:
            # When the very first connection fails, discord.py trips over it in its handler.
            return unavailable("reach the gateway", type(error.__context__ or error).__name__)
        finally:
            self._in_session = False
        return unavailable("reach the gateway", "the connection was closed")

    async def _restart_after(self, connection: Awaitable[DeskhandError]) -> None:
        log.error("%s", await connection)
        while not self.is_closed():
            await asyncio.sleep(_RESTART_SECONDS)
            log.error("%s", await self._connect())

    async def on_socket_raw_receive(self, _: str) -> None:
        self._last_heard = time.time()

    async def on_connect(self) -> None:
        self._in_session = True
        self._gaps.regained()

    async def on_resumed(self) -> None:
        await self.on_connect()

    async def on_disconnect(self) -> None:
        self._in_session = False
        self._gaps.lost(self._last_heard)

    async def on_message(self, message: discord.Message) -> None:
        await self._hand_on(message, self._listener.message_posted)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.message.edited_at:  # a preview or a pin is an update too
            await self._hand_on(event.message, self._listener.message_edited)

    async def _hand_on(
        self, message: discord.Message, hear: Callable[[Message], Awaitable[None]]
    ) -> None:
        async def store() -> None:
            channel: object = message.channel
            with calling_discord("look up a message's channel"):
                if isinstance(channel, discord.PartialMessageable):
                    channel = await channel_by_id(self, channel.id)
                in_forum = await is_forum_post(self, channel)
            await hear(events.read_message(message, channel, own_id(self), in_forum))

        if events.is_from_a_person(message):
            await self._persistently(store)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        if reaction := events.read_reaction(event, own_id(self)):
            await self._persistently(partial(self._listener.reacted, reaction))

    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self.on_raw_reaction_add(event)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._persistently(partial(self._deleted, event.channel_id, {event.message_id}))

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._persistently(partial(self._deleted, event.channel_id, event.message_ids))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        # A forum post holds its first message; that of any other thread stays in the channel.
        is_post = isinstance(self.get_channel(event.parent_id), discord.ForumChannel)
        thread = str(event.thread_id)
        deletion = Deletion(events.PLATFORM, str(event.parent_id), (thread,) * is_post, thread)
        await self._persistently(partial(self._listener.deleted, deletion))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        kinds = (discord.InteractionType.component, discord.InteractionType.modal_submit)
        if interaction.type in kinds:
            await interactions.clicked(interaction, self._listener)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        log.exception("Could not store a Discord event (%s).", event_method)
        self._report_a_gap()

    def _report_a_gap(self) -> None:
        self._listener.events_were_missed(events.PLATFORM)

    async def _deleted(self, channel_id: int, message_ids: set[int]) -> None:
        with calling_discord("look up a deleted message's channel"):
            channel = await channel_by_id(self, channel_id)
        home = channel.parent_id if isinstance(channel, discord.Thread) else channel_id
        ids = tuple(map(str, message_ids))
        await self._listener.deleted(Deletion(events.PLATFORM, str(home), ids))

    async def _persistently(self, store: Callable[[], Awaitable[None]]) -> None:
        """Discord never sends a message again, so the retrying has to happen here."""
        await AsyncRetrying(
            retry=retry_if_exception(self._is_worth_retrying),
            wait=wait_exponential(0.25, max=10),
            stop=stop_after_delay(_STORING_SECONDS),
            reraise=True,
        )(store)

    def _is_worth_retrying(self, error: BaseException) -> bool:
        is_final = isinstance(error, ChatRefused | asyncio.CancelledError)
        return not is_final and not self.is_closed()


def _configure_library(settings: DiscordSettings) -> None:
    # discord.py has no options for these addresses, so one process has one Discord.
    discord.http.Route.BASE = settings.discord_api_url.rstrip("/")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    # Below warnings it logs whole payloads, with their text and tokens.
    logging.getLogger("discord").setLevel(logging.WARNING)
