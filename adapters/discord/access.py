"""Proves the token and intents, makes the invite link, and says who is staff."""

import time
from typing import Any

import discord

from adapters.discord.settings import DiscordSettings
from bot.chat import Person
from storage.errors import DeskhandError

INTENTS = discord.Intents(
    guilds=True, guild_messages=True, dm_messages=True, message_content=True, reactions=True
)
PERMISSIONS = discord.Permissions(
    add_reactions=True,
    view_channel=True,
    send_messages=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)
TOKEN_FIX = (
    "Set DESKHAND_DISCORD_TOKEN to the token on the application's Bot page in the "
    "Discord Developer Portal."
)
INTENT_OFF = (
    "The bot may not read messages. Turn on Message Content Intent on the application's "
    "Bot page in the Discord Developer Portal."
)
PUBLIC_BOT = (
    "Warning: anyone can add this bot to their own server. Turn off Public Bot on the "
    "application's Bot page."
)
_ROLES_KEPT_SECONDS = 60


def invite_link(application_id: int | str) -> str:
    """Adds the bot to a server with no more permissions than it uses."""
    return discord.utils.oauth_url(
        application_id, permissions=PERMISSIONS, scopes=("bot", "applications.commands")
    )


def check_application(application: discord.AppInfo) -> None:
    flags = application.flags
    if not (flags.gateway_message_content or flags.gateway_message_content_limited):
        raise DeskhandError(INTENT_OFF)
    if application.interactions_endpoint_url:
        raise DeskhandError(
            "Discord sends this application's clicks and commands to a web address. Clear "
            "Interactions Endpoint URL on its General Information page in the Developer Portal."
        )


async def optional_permissions(client: discord.Client, pings: bool) -> list[str]:
    """What each permission that the bot lacks on a server would turn on."""
    features = {"manage_threads": "Manage Threads turns on the solved tag of forum posts"}
    if pings:
        features["mention_everyone"] = "Mention Everyone turns on pings of unmentionable roles"
    guilds: list[Any] = await client.http.get_guilds(200)  # `Guild` drops the permissions
    return [
        f"Optional in {guild['name']}: {feature}."
        for guild in guilds
        for name, feature in features.items()
        if not _holds(discord.Permissions(int(guild.get("permissions", 0))), name)
    ]


def _holds(granted: discord.Permissions, name: str) -> bool:
    return granted.administrator or getattr(granted, name)


class DiscordStaff:
    def __init__(self, settings: DiscordSettings) -> None:
        self._settings = settings
        self._ids: set[str] = set()
        self._looked_up: dict[str, bool] = {}
        self._fresh_until = 0.0

    async def includes(self, person: Person, client: discord.Client) -> bool:
        if person.external:
            return False
        if (ids := {*self._settings.discord_staff, *self._settings.discord_admins}) != self._ids:
            self._ids, self._looked_up = ids, {}
        if self._ids & {person.id, *person.roles}:
            return True
        if person.roles:
            return False
        # DMs, history and removed reactions come without roles.
        if time.monotonic() >= self._fresh_until:
            self._looked_up = {}
            self._fresh_until = time.monotonic() + _ROLES_KEPT_SECONDS
        is_staff = self._looked_up.get(person.id)
        if is_staff is None:
            is_staff = self._looked_up[person.id] = await self._has_role(int(person.id), client)
        return is_staff

    async def _has_role(self, user_id: int, client: discord.Client) -> bool:
        for guild in client.guilds:
            roles = [role.id for role in guild.roles if str(role.id) in self._ids]
            try:
                member = await guild.fetch_member(user_id) if roles else None
            except discord.NotFound:
                continue
            if member and any(member.get_role(role) for role in roles):
                return True
        return False
