"""Channels, user groups and people, for an admin to choose by name."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.events import Identity
from adapters.slack.rendering import Json
from adapters.slack.web import SlackRefused, calling_slack
from bot.chat import Listed

_TYPES = {"public_channel": "channels:read", "private_channel": "groups:read"}
_PEOPLE_KEPT_SECONDS = 120


async def channels(web: AsyncWebClient, me: Identity) -> list[Listed]:
    types = [kind for kind, scope in _TYPES.items() if scope not in me.lacking] or list(_TYPES)
    found = _every(web.users_conversations, "channels", types=types, exclude_archived=True)
    return [listed(each) async for each in found]


def listed(channel: Json) -> Listed:
    return Listed(
        channel["id"],
        channel.get("name") or channel["id"],
        private=any(map(channel.get, ("is_private", "is_im", "is_mpim"))),
        shared=any(map(channel.get, ("is_ext_shared", "is_pending_ext_shared"))),
    )


async def groups(web: AsyncWebClient) -> list[Listed]:
    try:
        with calling_slack("list the user groups"):
            found = (await web.usergroups_list())["usergroups"]
    except SlackRefused:  # a free plan has none, and the scope is optional
        return []
    return [Listed(each["id"], each["name"], "group", f"@{each['handle']}") for each in found]


class People:
    """Slack has no search for bots, so the whole list is read and kept for a while."""

    def __init__(self) -> None:
        self._all: list[Listed] = []
        self._fresh_until = 0.0

    async def named(self, words: str, web: AsyncWebClient) -> list[Listed]:
        if time.monotonic() >= self._fresh_until:
            self._all = [_person(u) async for u in _every(web.users_list, "members") if _works(u)]
            self._fresh_until = time.monotonic() + _PEOPLE_KEPT_SECONDS
        wanted = words.casefold().split()
        return [p for p in self._all if all(w in f"{p.name} {p.note}".casefold() for w in wanted)]


def _works(user: Json) -> bool:
    return user["id"] != "USLACKBOT" and not any(
        map(user.get, ("deleted", "is_bot", "is_stranger"))
    )


def _person(user: Json) -> Listed:
    handle = user.get("profile", {}).get("display_name") or user["name"]
    note = f"@{handle}, a guest" if user.get("is_restricted") else f"@{handle}"
    return Listed(user["id"], user.get("real_name") or user["name"], "person", note)


async def _every(
    method: Callable[..., Awaitable[Any]], key: str, **arguments: object
) -> AsyncIterator[Json]:
    cursor = None
    while cursor != "":
        with calling_slack(f"list the {key}"):
            response = await method(limit=500, cursor=cursor, **arguments)
        for each in response[key]:
            yield each
        cursor = (response["response_metadata"] or {}).get("next_cursor") or ""
