"""Sets a forum post's tag for solved questions."""

import logging
import re
from collections.abc import Sequence

import discord

from adapters.discord.rest import channel_by_id
from bot.chat import Place

log = logging.getLogger(__name__)
_MOST_TAGS = 5


async def mark_solved(
    client: discord.Client, place: Place, solved: bool, names: Sequence[str]
) -> None:
    forum = await channel_by_id(client, int(place.channel))
    if not isinstance(forum, discord.ForumChannel) or place.thread is None:
        return
    tag = next(iter(solved_tags(forum, names)), None)
    if tag is None:
        return
    # Not from the cache, or a tag that someone has just set could be lost.
    post = await client.fetch_channel(int(place.thread))
    if not isinstance(post, discord.Thread) or (tag in post.applied_tags) == solved:
        return
    others = [each for each in post.applied_tags if each != tag]
    if solved and len(others) >= _MOST_TAGS:
        return
    try:
        await post.edit(applied_tags=[*others, tag] if solved else others, archived=False)
    except discord.Forbidden:
        log.info("The tag '%s' was not changed. For that, the bot needs Manage Threads.", tag.name)


def solved_tags(forum: discord.ForumChannel, names: Sequence[str]) -> list[discord.ForumTag]:
    wanted = [_bare(name) for name in names]
    return [each for each in forum.available_tags if _bare(each.name) in wanted]


def _bare(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())
