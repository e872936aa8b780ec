"""Discord's failures in the bot's terms, and the look-ups that every call starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import aiohttp
import discord

from bot.chat import ChatLockedOut, ChatRefused, ChatSignedOut, ChatUnavailable

Channel = discord.abc.GuildChannel | discord.abc.PrivateChannel | discord.Thread


class ErrorCode(IntEnum):
    UNKNOWN_CHANNEL = 10003
    POST_NOT_READY = 40058
    ALREADY_ACKNOWLEDGED = 40060
    NO_ACCESS = 50001
    NO_PERMISSION = 50013
    EXPIRED_COMMAND = 50027
    THREAD_ARCHIVED = 50083
    THREAD_EXISTS = 160004
    THREAD_LOCKED = 160005


_INVITE_AGAIN = "Give the bot's role the permissions in docs/discord.md in that channel."
_FIXES: dict[int, str] = {
    ErrorCode.UNKNOWN_CHANNEL: "Check the channel's id.",
    ErrorCode.NO_ACCESS: _INVITE_AGAIN,
    ErrorCode.NO_PERMISSION: _INVITE_AGAIN,
    ErrorCode.THREAD_LOCKED: "A moderator has to unlock the thread first.",
}


@contextmanager
def calling_discord(doing: str, in_a_thread: bool = True) -> Iterator[None]:
    """Errors can quote a URL that holds an interaction's token, so they are not chained."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status >= 429 or error.code == ErrorCode.POST_NOT_READY:
            raise unavailable(doing, f"HTTP {error.status}, code {error.code}") from None
        cause = f"{error.text[:200]} (HTTP {error.status}, code {error.code})"
        fix = _FIXES.get(error.code, "")
        refusal = ChatRefused
        # A thread that is gone stays gone, but a channel's id can be corrected.
        is_misnamed = error.code == ErrorCode.UNKNOWN_CHANNEL and not in_a_thread
        if error.status == 401 and error.code != ErrorCode.EXPIRED_COMMAND:
            refusal, fix = ChatSignedOut, "Set DESKHAND_DISCORD_TOKEN to a new token."
        elif is_misnamed or error.code in (ErrorCode.NO_ACCESS, ErrorCode.NO_PERMISSION):
            refusal = ChatLockedOut
        raise refusal(f"Discord refused to {doing}: {cause}. {fix}".strip()) from None
    except (aiohttp.ClientError, OSError, discord.RateLimited) as error:
        raise unavailable(doing, type(error).__name__) from None


def unavailable(doing: str, cause: str) -> ChatUnavailable:
    return ChatUnavailable(
        f"Could not {doing} on Discord: {cause}. If this lasts, check the network, HTTPS_PROXY, "
        "DESKHAND_DISCORD_API_URL and DESKHAND_DISCORD_GATEWAY_URL."
    )


async def channel_by_id(client: discord.Client, channel_id: int) -> Channel:
    """Archived threads and DMs are not in the cache."""
    return client.get_channel(channel_id) or await client.fetch_channel(channel_id)


async def is_forum_post(client: discord.Client, channel: object) -> bool:
    if not isinstance(channel, discord.Thread):
        return False
    return isinstance(await channel_by_id(client, channel.parent_id), discord.ForumChannel)


def own_id(client: discord.Client) -> int:
    assert client.user is not None, "Signing in comes first."
    return client.user.id
