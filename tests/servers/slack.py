"""A Slack workspace on loopback: Socket Mode here, the Web API in slack_api.py."""

import asyncio
import html
import itertools
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

import yaml
from aiohttp import WSMsgType, web

from tests.servers import slack_blocks
from tests.servers.chat_driver import ChatServer, Connection, Press, Said
from tests.servers.slack_api import WebApi

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "deploy/slack-manifest.yaml").read_text())
EMOJI_NAMES = {"✅": "white_check_mark"}
EMOJI_NAMES |= {"👍": "+1", "👎": "-1", "🎉": "tada", "🙏": "pray", "🙂": "slightly_smiling_face"}
SKIN_TONES = "🏻🏼🏽🏾🏿"
MARKUP = re.compile(r"(<(?:[@#]\w+|!\w+(?:\^\w+)?|https?://[^<>|\s]+)(?:\|[^<>]*)?>)")


@dataclass
class Envelope:
    type: str
    payload: dict
    press: Press | None = None
    tries: int = 0
    sent_at: float = float("-inf")


class SlackServer(ChatServer):
    name = "slack"
    support, other, staff_channel = "C0SUPPORT", "C0GENERAL", "C0STAFF"
    forum = "C0FORUM"  # Slack has no forums, so this is one more channel.
    customer, second_customer, agent = "U0MIRA", "U0TOMAS", "U0AGENT"
    outsider = "U0OUTSIDER"  # From another organisation, through Slack Connect.
    staff_group, bot, team = "S0SUPPORT", "U0DESKHAND", "T0TIDEPOOL"
    bot_token, app_token = "xoxb-loopback", "xapp-loopback"

    def __init__(self):
        super().__init__()
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.subscriptions = set(MANIFEST["settings"]["event_subscriptions"]["bot_events"])
        self.staff_members = [self.agent]
        self.channels = {c: {} for c in (self.support, self.other, self.staff_channel, self.forum)}
        self.not_invited, self.channel_info = set(), {}
        self.shared = set()
        """Channels that are shared with another organisation."""
        self.file_info = {}
        self.page_size = 1000
        self.retry_seconds = 3
        """An event that is not acknowledged within this time is sent again, three times."""
        self.failing_handshakes = 0
        self.unacknowledged: dict[str, Envelope] = {}
        self.calls, self.unfurled, self.presses = [], [], []
        self.tickets, self.triggers = set(), {}
        self._api = WebApi(self)
        self._sent_at = {}
        self._turn = itertools.count()
        self._microseconds = 0

    async def start(self):
        self._retrying = asyncio.create_task(self._retry_unacknowledged())
        return await super().start()

    async def stop(self):
        self._retrying.cancel()
        await super().stop()

    def shut_out_of(self, *channels):
        self.not_invited = set(channels)

    def make_private(self, channel):
        self.channel_info[channel] = {"is_private": True}

    async def create_channel(self, name):
        id_ = f"C1{len(self.channels):05}"
        self.channels[id_], self.channel_info[id_] = {}, {"name": name}
        return id_

    def dm_channel(self, user):
        self.channels.setdefault(f"D{user[1:]}", {})
        return f"D{user[1:]}"

    def mention(self, user):
        return f"<@{user}>"

    async def open_post(self, title, text, *, user=None, delay=0):
        await asyncio.sleep(delay)
        return await self.say(f"{title}\n{text}", channel=self.forum, user=user)

    async def forward(self, text, comment="", *, channel=None, user=None, mention=False):
        shared = [{"is_share": True, "is_msg_unfurl": True, "text": text, "author_id": "U0ELSE"}]
        where = (channel or self.support, None, user or self.customer)
        return await self._say(comment, *where, mention, False, attachments=shared)

    def group_dm(self):
        self.channels.setdefault("G0TRIO", {})
        return "G0TRIO"

    async def redeliver(self, said_or_press, times=1):
        for _ in range(times):
            if isinstance(said_or_press, Press):
                await self._send(Envelope("interactive", said_or_press.raw, said_or_press))
            else:
                await self._announce(said_or_press.channel, said_or_press.raw)

    async def edit(self, said, text):
        message, previous = said.raw, dict(said.raw)
        mentioned = self.mention(self.bot) in message["text"]
        message.update(self._written(text, mentioned))
        message["edited"] = {"user": said.user, "ts": self.next_ts()}
        await self.send_event(self.change_event(said.channel, message, previous))
        if mentioned:
            await self.send_event({**message, "type": "app_mention", "channel": said.channel})

    async def delete(self, said):
        messages = self.channels[said.channel]
        if "latest_reply" in said.raw:
            kept = {name: said.raw[name] for name in ("type", "ts", "thread_ts", "latest_reply")}
            gone = {"subtype": "tombstone", "user": "USLACKBOT", "text": "This was deleted."}
            messages[said.id] = kept | gone
            return await self.send_event(self.change_event(said.channel, kept | gone, said.raw))
        if said.thread:
            messages[said.thread]["reply_count"] = messages[said.thread].get("reply_count", 1) - 1
        event = {"type": "message", "subtype": "message_deleted", "ts": self.next_ts()}
        event |= {"deleted_ts": said.id, "previous_message": messages.pop(said.id)}
        return await self.send_event(self.message_event(said.channel, event))

    def forget_undelivered(self):
        self.unacknowledged.clear()

    def person(self, number):
        return f"U1{number:06}"

    async def all_acknowledged(self):
        await self.until(lambda: not self.unacknowledged, "every envelope to be acknowledged")

    async def ask_to_reconnect(self):
        for connection in self._listening():
            await connection.send({"type": "disconnect", "reason": "refresh_requested"})

    async def send_event(self, event):
        kind = event["type"]
        if kind == "message":
            kind = f"message.{event['channel_type']}".replace("channel", "channels")
        if kind not in self.subscriptions:
            return
        payload = {
            "type": "event_callback",
            "team_id": self.team,
            "api_app_id": "A0DESKHAND",
            "event_id": f"Ev{secrets.token_hex(5)}",
            "event_time": int(time.time()),
            "is_ext_shared_channel": event.get("user") == self.outsider
            or event.get("channel") in self.shared,
            "event": {**event, "event_ts": event.get("ts") or self.next_ts()},
        }
        await self._send(Envelope("events_api", payload))

    def next_ts(self):
        self._microseconds = max(self._microseconds + 1, self.time_ns() // 1000)
        return "{}.{:06}".format(*divmod(self._microseconds, 10**6))

    def store(self, channel, thread, **fields):
        messages = self.channels[channel]
        message = {"type": "message", "ts": self.next_ts(), **fields}
        if thread in messages:
            message["thread_ts"] = messages[thread].setdefault("thread_ts", thread)
            repliers = {*messages[thread].get("reply_users", ()), fields.get("user", "B0OTHER")}
            messages[thread].update(latest_reply=message["ts"], reply_users=sorted(repliers))
            messages[thread]["reply_count"] = messages[thread].get("reply_count", 0) + 1
        messages[message["ts"]] = message
        return message

    def message_event(self, channel, message):
        kind = {"D": "im", "G": "mpim"}.get(channel[0], "channel")
        return {**message, "channel": channel, "channel_type": kind}

    def change_event(self, channel, message, previous):
        change = {"type": "message", "subtype": "message_changed", "ts": self.next_ts()}
        versions = {"message": message, "previous_message": previous}
        return self.message_event(channel, {**change, **versions})

    async def _say(self, text, channel, thread, user, mention, attachment, **more):
        fields = {"user": user, "team": self._team_of(user), **self._written(text, mention), **more}
        if attachment:
            names = ("id", "name", "mimetype", "size", "url_private")
            files = [dict(zip(names, each, strict=True)) for each in self._uploaded(attachment)]
            self.file_info |= {file["id"]: file for file in files}
            if user == self.outsider:
                files = [{"id": file["id"], "file_access": "check_file_info"} for file in files]
            fields |= {"subtype": "file_share", "files": files}
            del fields["team"]
        message = self.store(channel, thread, **fields)
        await self._announce(channel, message)
        return Said(message["ts"], channel, thread, user, text, message)

    async def _bot_says(self, text, channel, thread, webhook):
        author = {"subtype": "bot_message"} if webhook else {"user": "U0OTHERBOT"}
        message = self.store(channel, thread, bot_id="B0OTHER", text=text, **author)
        await self._announce(channel, message)
        return Said(message["ts"], channel, thread, "U0OTHERBOT", text, message)

    def _written(self, text, mention):
        """Typed text as Slack's client sends it: escaped, and with emoji by name."""
        pieces = MARKUP.split(text)
        pieces[::2] = [html.escape(piece, quote=False) for piece in pieces[::2]]
        text = (f"{self.mention(self.bot)} " if mention else "") + "".join(pieces)
        emoji = []
        for character, name in EMOJI_NAMES.items():
            if character in text:
                text = text.replace(character, f":{name}:")
                emoji.append({"type": "emoji", "name": name, "unicode": f"{ord(character):x}"})
        section = {"type": "rich_text_section", "elements": emoji}
        return {"text": text.strip(), "blocks": [{"type": "rich_text", "elements": [section]}]}

    async def _announce(self, channel, message):
        if self.mention(self.bot) in message["text"]:
            await self.send_event({**message, "type": "app_mention", "channel": channel})
        await self.send_event(self.message_event(channel, message))

    async def _click(self, reply, index, user):
        return await self._use(reply, slack_blocks.buttons(reply.raw["blocks"])[index], user)

    async def _verify(self, reply, user):
        [menu] = slack_blocks.buttons(reply.raw["blocks"], "overflow")
        chosen = {"type": "overflow", "action_id": menu["action_id"]}
        return await self._use(reply, chosen | {"selected_option": menu["options"][0]}, user)

    async def _serve_file(self, request):
        is_ours = request.headers.get("Authorization") == f"Bearer {self.bot_token}"
        if not is_ours or "files:read" not in self.scopes:
            raise web.HTTPFound("/sign-in")
        return await super()._serve_file(request)

    async def _use(self, reply, button, user):
        thread = reply.thread or reply.raw.get("thread_ts")
        container = {"type": "message", "message_ts": reply.id, "channel_id": reply.channel}
        container |= {"is_ephemeral": bool(reply.private_to)}
        return await self._interact(
            user,
            type="block_actions",
            channel={"id": reply.channel},
            container=container | ({"thread_ts": thread} if thread else {}),
            actions=[{**button, "block_id": "b", "action_ts": self.next_ts()}],
            **({} if reply.private_to else {"message": reply.raw}),
        )

    async def _submit(self, form, values):
        state = {
            block["block_id"]: {
                block["element"]["action_id"]: {"value": values[block["label"]["text"]] or None}
            }
            for block in form.raw["blocks"]
        }
        view = {**form.raw, "state": {"values": state}}
        return await self._interact(form.user, type="view_submission", view=view)

    async def _interact(self, user, **fields):
        trigger = secrets.token_hex(8)
        person = {"id": user, "username": user[2:].lower(), "team_id": self._team_of(user)}
        who = {"user": person, "team": {"id": self.team}}
        press = Press(user, {**fields, **who, "trigger_id": trigger})
        self.presses.append(press)
        self.triggers[trigger] = press, time.monotonic()
        await self._send(Envelope("interactive", press.raw, press))
        return press

    async def _react(self, message, emoji, user, added):
        reaction = {"name": EMOJI_NAMES[emoji[0]], "users": [user], "count": 1}
        others = [each for each in message.raw.get("reactions", ()) if each != reaction]
        message.raw["reactions"] = others + [reaction] * added
        tone = f"::skin-tone-{SKIN_TONES.index(emoji[1]) + 2}" if emoji[1:] else ""
        await self.send_event(
            {
                "type": "reaction_added" if added else "reaction_removed",
                "user": user,
                "reaction": EMOJI_NAMES[emoji[0]] + tone,
                "item": {"type": "message", "channel": message.channel, "ts": message.id},
            }
        )

    def _team_of(self, user):
        return "T0ELSEWHERE" if user == self.outsider else self.team

    def _access(self, _settings):
        tokens = {"bot_token": self.bot_token, "app_token": self.app_token}
        return {**tokens, "api_url": f"http://{self.address}/api/"}

    def _add_routes(self, app):
        app.router.add_route("*", "/api/{method}", self._api.handle)
        app.router.add_get("/link", self._serve_socket)

    def _rate_limited(self, seconds=0):
        body = {"ok": False, "error": "ratelimited"}
        return web.json_response(body, status=429, headers={"Retry-After": str(seconds)})

    async def _serve_socket(self, request):
        ticket = request.query.get("ticket")
        if ticket not in self.tickets:
            raise web.HTTPUnauthorized
        self.tickets.remove(ticket)
        if self.failing_handshakes:
            self.failing_handshakes -= 1
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        connection = Connection(socket, request)
        await connection.send({"type": "hello"})
        self.connections.append(connection)
        try:
            async for frame in socket:
                if connection.silent:
                    continue
                if frame.type is WSMsgType.PING:
                    await socket.pong(frame.data)
                elif frame.type is WSMsgType.TEXT:
                    self._acknowledged(frame.json())
        finally:
            self.connections.remove(connection)
        return socket

    def _acknowledged(self, ack):
        envelope, sent_at = self._sent_at[ack["envelope_id"]]
        self.ack_latencies.append(time.monotonic() - sent_at)
        self.unacknowledged.pop(ack["envelope_id"], None)
        if envelope.press:
            envelope.press.acknowledged = True
            if view := ack.get("payload", {}).get("view"):
                self._api.show_view(envelope.press, view)

    async def _send(self, envelope, envelope_id=None):
        envelope_id = envelope_id or secrets.token_hex(8)
        self.unacknowledged[envelope_id] = envelope
        if not self.connections:
            return
        frame = {"envelope_id": envelope_id, "type": envelope.type, "payload": envelope.payload}
        frame |= {"accepts_response_payload": bool(envelope.press), "retry_attempt": envelope.tries}
        envelope.tries += 1
        envelope.sent_at = time.monotonic()
        self._sent_at[envelope_id] = envelope, envelope.sent_at
        anyone = self._listening() or self.connections
        for connection in anyone if self.broadcast else [anyone[next(self._turn) % len(anyone)]]:
            await connection.send(frame)

    async def _retry_unacknowledged(self):
        while True:
            await asyncio.sleep(0.02)
            for envelope_id, envelope in list(self.unacknowledged.items()):
                is_due = time.monotonic() - envelope.sent_at > self.retry_seconds
                tries_left = envelope.tries < (1 if envelope.press else 4)
                if is_due and tries_left and envelope_id in self.unacknowledged:
                    await self._send(envelope, envelope_id)
