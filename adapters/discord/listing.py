"""Channels, roles and members, for an admin to choose by name. The gateway keeps the first two."""

from typing import Any

import discord
from discord.http import Route

from bot.chat import Listed

_MOST_FOUND = 25


def channels(client: discord.Client) -> list[Listed]:
    return [
        Listed(
            str(channel.id),
            channel.name,
            "forum" if isinstance(channel, discord.ForumChannel) else "channel",
            _within(client, guild, channel.category.name if channel.category else ""),
            private=not channel.permissions_for(guild.default_role).view_channel,
        )
        for guild in client.guilds
        for channel in guild.channels
        if isinstance(channel, discord.TextChannel | discord.ForumChannel)
        and channel.permissions_for(guild.me).view_channel
    ]


def roles(client: discord.Client) -> list[Listed]:
    return [
        Listed(str(role.id), role.name, "group", _within(client, guild, "role"))
        for guild in client.guilds
        for role in reversed(guild.roles)
        if not (role.is_default() or role.managed)
    ]


async def members(client: discord.Client, name: str) -> list[Listed]:
    """Searching needs no privileged intent, as listing would. discord.py has no call for it."""
    found = {}
    for guild in client.guilds:
        route = Route("GET", "/guilds/{guild_id}/members/search", guild_id=guild.id)
        matches: list[Any] = await client.http.request(
            route, params={"query": name[:100], "limit": _MOST_FOUND}
        )
        for member in matches:
            if not (user := member["user"]).get("bot"):
                shown = member.get("nick") or user.get("global_name") or user["username"]
                found[user["id"]] = Listed(user["id"], shown, "person", f"@{user['username']}")
    return list(found.values())


def _within(client: discord.Client, guild: discord.Guild, note: str) -> str:
    return ", ".join(filter(None, [note, guild.name if len(client.guilds) > 1 else ""]))
