"""Whether the channels and people in the settings are what the bot needs them to be."""

from collections.abc import AsyncIterator, Mapping

import discord

from adapters.discord.rest import own_id
from adapters.discord.settings import DiscordSettings

Servers = Mapping[int, tuple[discord.Guild, discord.Member]]

_TO_READ = {"view_channel": "View Channel", "read_message_history": "Read Message History"}
_IN_THREADS = {"send_messages_in_threads": "Send Messages in Threads"}
_AT_THE_TOP = {"send_messages": "Send Messages"}


async def problems(client: discord.Client, settings: DiscordSettings) -> AsyncIterator[str]:
    servers = {}
    async for listed in client.fetch_guilds():
        guild = await client.fetch_guild(listed.id)
        servers[guild.id] = guild, await guild.fetch_member(own_id(client))
    channels = {each.id: "CHANNELS" for each in settings.discord_channels if not each.is_pattern}
    if settings.discord_staff_channel:
        channels[settings.discord_staff_channel] = "STAFF_CHANNEL"
    for channel, setting in channels.items():
        if problem := await _problem_with(channel, client, servers, setting == "STAFF_CHANNEL"):
            yield f"DESKHAND_DISCORD_{setting}: {channel} {problem}"
    if settings.discord_staff_channel and not (settings.discord_staff or settings.discord_admins):
        yield "Nobody may press a card's buttons. Name the staff in DESKHAND_DISCORD_STAFF."
    for setting, ids in (("STAFF", settings.discord_staff), ("ON_CALL", settings.discord_on_call)):
        for id_ in ids:
            if not (id_.isdecimal() and await _is_known(int(id_), servers)):
                yield (
                    f"DESKHAND_DISCORD_{setting}: '{id_}' is not the id of a role or a member on "
                    "the bot's servers. Turn on Developer Mode, and right-click one to copy its id."
                )


async def _problem_with(
    channel_id: str, client: discord.Client, servers: Servers, for_cards: bool
) -> str | None:
    try:
        found = await client.fetch_channel(int(channel_id)) if channel_id.isdecimal() else None
    except discord.NotFound:
        found = None
    except discord.Forbidden:
        return (
            "is hidden from the bot. Give its role View Channel there, or invite it to that server."
        )
    if found is None:
        return "does not exist. Right-click the channel and choose Copy Channel ID."
    kinds = (discord.TextChannel,) if for_cards else (discord.abc.Messageable, discord.ForumChannel)
    if not isinstance(found, discord.abc.GuildChannel) or not isinstance(found, kinds):
        return f"is not a text channel{'' if for_cards else ' or a forum'}. Name one that is."
    # Without the gateway, a channel does not know its server's roles.
    found.guild, me = servers[found.guild.id]
    granted = found.permissions_for(me)
    needed = _TO_READ | _IN_THREADS
    opens_threads = granted.create_public_threads and granted.send_messages_in_threads
    if for_cards or not (opens_threads or isinstance(found, discord.ForumChannel)):
        needed = _TO_READ | _AT_THE_TOP
    lacking = [name for flag, name in needed.items() if not getattr(granted, flag)]
    return f"needs {' and '.join(lacking)}. Give the bot's role that there." if lacking else None


async def _is_known(id_: int, servers: Servers) -> bool:
    for guild, _ in servers.values():
        try:
            return bool(guild.get_role(id_) or await guild.fetch_member(id_))
        except discord.NotFound:
            continue
    return False
