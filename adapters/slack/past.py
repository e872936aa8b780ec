"""Reads a channel's past through the Web API."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from slack_sdk.web.async_client import AsyncWebClient

from adapters.allowance import Allowance, allowance_for
from adapters.slack import listing
from adapters.slack.events import PLATFORM, Identity, read_message
from adapters.slack.rendering import Json
from adapters.slack.settings import SlackSettings
from adapters.slack.threads import IsStaff, past_thread, time_of
from adapters.slack.web import SlackRefused, calling_slack
from bot.chat import ChatRefused, Listed
from bot.history.threads import ListedThread, PastThread
from retrieval.documents import digest, thread_id
from storage.values import now

_ID = re.compile(r"[CG][A-Z0-9]{4,}")
_PAGE_SIZE = 999
_MARKED_BY = ("text", "reactions", "reply_count", "latest_reply")


@dataclass
class SlackPast:
    web: AsyncWebClient
    me: Identity
    settings: SlackSettings
    is_staff: IsStaff
    _names: dict[str, str | None] = field(default_factory=dict)

    async def find_channel(self, name: str) -> Listed:
        if _ID.fullmatch(name):
            return await self._by_id(name)
        known = await listing.channels(self.web, self.me)
        if found := next((each for each in known if each.name == name.casefold()), None):
            return found
        raise ChatRefused(
            f"The bot is in no Slack channel named '{name}'. Invite it with /invite, or give the "
            "channel's id."
        )

    async def threads_since(self, channel: str, since: datetime | None) -> list[ListedThread]:
        # With `oldest` alone, Slack lists a channel from there onwards and not from its newest.
        period = since and {"oldest": f"{since.timestamp():.6f}", "latest": f"{_soon():.6f}"}
        listed = await self._all(self.web.conversations_history, channel, **(period or {}))
        tops = (top for top in listed if top.get("thread_ts", top["ts"]) == top["ts"])
        return [self._listed(top, channel) for top in tops if read_message(top, channel, self.me)]

    async def _by_id(self, channel: str) -> Listed:
        try:
            with calling_slack(f"look up the channel {channel}"):
                return listing.listed(
                    (await self.web.conversations_info(channel=channel))["channel"]
                )
        except SlackRefused as error:
            if error.code != "missing_scope":
                raise
        return Listed(channel, channel, note="the app lacks the scope channels:read", private=True)

    def _listed(self, top: Json, channel: str) -> ListedThread:
        return ListedThread(
            thread_id(PLATFORM, channel, top["ts"]),
            digest(json.dumps([top.get(name) for name in _MARKED_BY], sort_keys=True)),
            time_of(top.get("latest_reply") or top["ts"]),
            has_replies=bool(top.get("latest_reply")),
            read=partial(self._read, top, channel),
        )

    async def _read(self, top: Json, channel: str) -> PastThread | None:
        stored = [top]
        try:
            if top.get("latest_reply"):
                pages = await self._all(self.web.conversations_replies, channel, ts=top["ts"])
                # Every page starts with the opening message.
                stored = list({each["ts"]: each for each in pages}.values())
        except SlackRefused as error:
            if error.code != "thread_not_found":
                raise
            return None
        named = [await self._named(each) for each in stored] if stored[1:] else stored
        return await past_thread(named, channel, self.me, self.is_staff)

    async def _named(self, stored: Json) -> Json:
        """History comes without names, and redaction needs them."""
        user = stored.get("user")
        if not user or stored.get("bot_id") or "users:read" in self.me.lacking:
            return stored
        if user not in self._names:
            await self._allowance("users_info", 2).wait()  # Slack allows twice as many of these
            try:
                with calling_slack("look up a person"):
                    found = (await self.web.users_info(user=user))["user"]
            except SlackRefused:
                found = {}
            self._names[user] = found.get("real_name")
        return {"user_profile": {"real_name": self._names[user]}} | stored

    def _allowance(self, method: str, times: int = 1) -> Allowance:
        """Slack counts each method apart."""
        calls = times * self.settings.slack_history_calls_per_minute
        return allowance_for(self.settings.slack_api_url + method, calls)

    async def _all(
        self, method: Callable[..., Awaitable[Any]], channel: str, **arguments: str
    ) -> list[Json]:
        found: list[Json] = []
        cursor = None
        while cursor != "":
            await self._allowance(method.__name__).wait()
            with calling_slack(f"read messages in {channel}"):
                page = await method(channel=channel, limit=_PAGE_SIZE, cursor=cursor, **arguments)
            found += page["messages"]
            cursor = (page["response_metadata"] or {}).get("next_cursor") or ""
        return found


def _soon() -> float:
    return now().timestamp() + 300
