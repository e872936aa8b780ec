"""`Chat` for Slack."""

import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from adapters.downloads import download
from adapters.slack import access, events, inspection, listing, rendering
from adapters.slack.listeners import bolt_app
from adapters.slack.pace import Pace
from adapters.slack.past import SlackPast
from adapters.slack.rendering import Json
from adapters.slack.settings import SlackSettings
from adapters.slack.socket_mode import SocketMode
from adapters.slack.web import SlackRefused, calling_slack, web_client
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
from storage.values import now

log = logging.getLogger(__name__)
_WORKING_SIGN = "eyes"
_FILE_HOSTS = ("https://files.slack.com", "https://files.slack-gov.com")
_CLOCK_SKEW = timedelta(minutes=5)
_PAGE_SIZE = 200
# Slack lists threads by their first message, so new replies are looked for under these.
_OLDEST_THREAD = timedelta(days=7)
_MOST_OLD_THREADS = 1000


class SlackChat:
    platform = events.PLATFORM

    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings
        self._staff = access.SlackStaff(settings)
        self._people = listing.People()
        self._background = Background()
        self._pace = Pace()
        self._session: aiohttp.ClientSession | None = None
        self._socket: SocketMode | None = None
        self._me: events.Identity | None = None

    @property
    def connected(self) -> bool:
        return self._socket is not None and self._socket.connected

    async def check(self) -> list[str]:
        app_token = self._app_token()
        lines = await self._sign_in()
        await access.socket_url(self._web(), app_token)
        return lines

    async def inspect(self) -> list[str]:
        found = inspection.problems(self._web(), await self._identity(), self._settings)
        return [problem async for problem in found]

    async def start(self, listener: Listener) -> None:
        app_token = self._app_token()
        await self._sign_in()
        app = bolt_app(listener, await self._identity(), self._web(), self._background)
        self._socket = SocketMode(app, self._web(), app_token, self._settings)
        await self._socket.open()
        on_return = partial(listener.events_were_missed, self.platform)
        self._background.run(self._socket.keep_open(on_return))

    async def stop(self) -> None:
        await self._background.cancel()
        if self._socket:
            await self._socket.close()
        if self._session:
            await self._session.close()
        self._socket = self._session = None

    def split(self, post: Post) -> list[Post]:
        return rendering.split(post)

    async def post(self, delivery: Delivery) -> str:
        return await self._pace.keep(delivery.place.channel, partial(self._post, delivery))

    async def _post(self, delivery: Delivery) -> str:
        place = delivery.place
        with calling_slack(f"post in {place.channel}"):
            posted = await self._web(rate_limit_retries=0).chat_postMessage(
                channel=place.channel,
                thread_ts=place.thread,
                unfurl_links=False,
                unfurl_media=False,
                **rendering.message(delivery.part, delivery.key, self._settings.slack_on_call),
            )
        return str(posted["ts"])

    async def find(self, delivery: Delivery) -> str | None:
        me = await self._identity()
        mark = rendering.delivery_mark(delivery.key)
        oldest = _ts(delivery.created_at - _CLOCK_SKEW)
        async for page in self._pages(delivery.place, oldest):
            for message in page:
                marks = [block.get("block_id") for block in message.get("blocks") or ()]
                if message.get("user") == me.user_id and mark in marks:
                    return str(message["ts"])
        return None

    async def edit(self, place: Place, message_id: str, part: Post) -> None:
        with calling_slack(f"edit a message in {place.channel}"):
            message = rendering.message(part)
            await self._web().chat_update(channel=place.channel, ts=message_id, **message)

    async def history(self, place: Place, limit: int) -> list[Message]:
        me = await self._identity()
        found: dict[str, Message] = {}
        async for page in self._pages(place):
            messages = (events.read_message(event, place.channel, me) for event in page)
            found.update((message.id, message) for message in messages if message)
            # A channel is listed from its newest message, a thread from its oldest.
            if place.thread is None and len(found) >= limit:
                break
        latest = deque(sorted(found.values(), key=lambda message: message.sent_at), maxlen=limit)
        if latest and place.thread in found:
            latest[0] = found[place.thread]
        return list(latest)

    async def written_since(self, channel: str, since: datetime) -> list[Message]:
        me, start = await self._identity(), since.timestamp()
        tops: list[Json] = []
        async for page in self._pages(Place(channel), _ts(since - _OLDEST_THREAD)):
            tops += page
            if sum(float(top["ts"]) < start for top in tops) >= _MOST_OLD_THREADS:
                break
        written = [*tops]
        for top in tops:
            is_only_mine = top.get("reply_users") == [me.user_id]
            if float(top.get("latest_reply") or 0) >= start and not is_only_mine:
                async for page in self._pages(Place(channel, top["ts"]), _ts(since)):
                    written += page
        read = (events.read_message(event, channel, me) for event in written)
        found = {message.id: message for message in read if message and message.sent_at >= since}
        return sorted(found.values(), key=lambda message: message.sent_at)

    async def show_working(self, message: Message, working: bool) -> None:
        # The sign is not worth making an answer wait out a rate limit.
        web = self._web(rate_limit_retries=0)
        change = web.reactions_add if working else web.reactions_remove
        try:
            with calling_slack("change the working sign"):
                await change(channel=message.channel, timestamp=message.id, name=_WORKING_SIGN)
        except SlackRefused as error:
            if error.code not in ("already_reacted", "no_reaction"):
                log.warning("%s", error)
        except ChatUnavailable as error:
            log.warning("%s", error)

    async def is_staff(self, person: Person) -> bool:
        return await self._staff.includes(person, self._web())

    async def locate(self, attachment: Attachment) -> Attachment:
        if "files:read" in (await self._identity()).lacking:
            raise ChatRefused("To read files, add the scope files:read and reinstall the app.")
        if "/" in attachment.location:
            return attachment
        with calling_slack("look up a file"):
            return events.read_file(
                (await self._web().files_info(file=attachment.location))["file"]
            )

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        origins = (*_FILE_HOSTS, self._settings.slack_api_url)
        headers = {"Authorization": f"Bearer {self._web().token}"}
        return await download(attachment.location, origins, most_bytes, headers)

    async def names(self, person: str, channel: str) -> tuple[str, str]:
        web, lacking = self._web(rate_limit_retries=0), (await self._identity()).lacking
        user: Json = {}
        conversation: Json = {}
        if "users:read" not in lacking:
            with suppress(SlackRefused), calling_slack("look up a person"):
                user = (await web.users_info(user=person))["user"]
        if not channel.startswith("D") and not {"channels:read", "groups:read"} <= lacking:
            with suppress(SlackRefused), calling_slack("look up a channel"):
                conversation = (await web.conversations_info(channel=channel))["channel"]
        return user.get("real_name") or user.get("name") or "", conversation.get("name") or ""

    async def channels(self) -> list[Listed]:
        return await listing.channels(self._web(rate_limit_retries=0), await self._identity())

    async def groups(self) -> list[Listed]:
        return await listing.groups(self._web(rate_limit_retries=0))

    async def people(self, name: str) -> list[Listed]:
        return await self._people.named(name, self._web())

    async def invite_link(self) -> str:
        return ""

    async def find_channel(self, name: str) -> Listed:
        return await (await self._past()).find_channel(name)

    async def threads_since(self, channel: str, since: datetime | None) -> list[ListedThread]:
        return await (await self._past()).threads_since(channel, since)

    async def _past(self) -> SlackPast:
        return SlackPast(self._web(), await self._identity(), self._settings, self.is_staff)

    async def _pages(self, place: Place, oldest: str | None = None) -> AsyncIterator[list[Json]]:
        web, cursor = self._web(), None
        # With `oldest` alone, Slack lists a channel from there onwards and not from its newest.
        latest = _ts(now() + _CLOCK_SKEW) if oldest and not place.thread else None
        while cursor != "":
            page: Json = {"limit": _PAGE_SIZE, "oldest": oldest, "latest": latest, "cursor": cursor}
            with calling_slack(f"read messages in {place.channel}"):
                response = await (
                    web.conversations_replies(channel=place.channel, ts=place.thread, **page)
                    if place.thread
                    else web.conversations_history(channel=place.channel, **page)
                )
            yield response["messages"]
            cursor = (response["response_metadata"] or {}).get("next_cursor") or ""

    async def _sign_in(self) -> list[str]:
        self._me, lines = await access.sign_in(self._web(), bool(self._staff.required_groups))
        await self._staff.load(self._web())
        return lines

    async def _identity(self) -> events.Identity:
        if self._me is None:
            self._me, _ = await access.sign_in(self._web(), bool(self._staff.required_groups))
        return self._me

    def _app_token(self) -> str:
        return access.required(self._settings.slack_app_token, access.APP_TOKEN_FIX)

    def _web(self, rate_limit_retries: int = 3) -> AsyncWebClient:
        token = access.required(self._settings.slack_bot_token, access.BOT_TOKEN_FIX)
        if self._session is None:
            timeout = aiohttp.ClientTimeout(total=self._settings.slack_timeout_seconds)
            self._session = aiohttp.ClientSession(timeout=timeout)
        return web_client(token, self._settings.slack_api_url, self._session, rate_limit_retries)


def _ts(moment: datetime) -> str:
    return f"{moment.timestamp():.6f}"
