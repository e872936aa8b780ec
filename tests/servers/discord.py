"""A Discord server on loopback: the gateway here, REST in discord_rest.py."""

import asyncio
import copy
import secrets
import time
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.servers import discord_guild as ids
from tests.servers import discord_messages
from tests.servers.chat_driver import ChatServer, Connection, Press, Said
from tests.servers.discord_interactions import COMMAND, COMPONENT, MODAL_SUBMIT, Interactions
from tests.servers.discord_messages import Refusal
from tests.servers.discord_rest import Rest, answer

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION = 0, 1, 2, 6, 7, 9
HELLO, HEARTBEAT_ACK = 10, 11
GUILDS, GUILD_MESSAGES, GUILD_REACTIONS = 1, 1 << 9, 1 << 10
DM_MESSAGES, DM_REACTIONS, MESSAGE_CONTENT = 1 << 12, 1 << 13, 1 << 15


@dataclass
class Session:
    """Outlives its socket, and keeps what a resuming client has missed."""

    intents: int
    connection: Connection
    frames: list = field(default_factory=list)

    async def dispatch(self, name, data):
        frame = {"op": DISPATCH, "t": name, "s": len(self.frames) + 1, "d": copy.deepcopy(data)}
        self.frames.append(frame)
        await self.connection.send(frame)


class DiscordServer(ChatServer):
    name = "discord"
    support, other, staff_channel = ids.SUPPORT, ids.OTHER, ids.STAFF_CHANNEL
    forum, voice = ids.FORUM, ids.VOICE
    customer, second_customer, agent = ids.CUSTOMER, ids.SECOND_CUSTOMER, ids.AGENT
    staff_group, bot, bot_role = ids.STAFF_ROLE, ids.BOT, ids.BOT_ROLE
    token = "loopback.bot.token"

    def __init__(self):
        super().__init__()
        self.guild = ids.Guild(self.time_ns)
        self.message_content_intent, self.public_bot = True, False
        self.interactions_endpoint_url = None
        self.close_on_identify = None
        self.beaten_to_threads = False
        """Someone else opens each thread just before the bot does."""
        self.heartbeat_seconds = 41.25
        self.deadline_seconds, self.token_seconds, self.nonce_seconds = 3, 900, 120
        self.commands, self.heartbeats, self.calls = [], [], []
        self._sessions = {}
        self._rest = Rest(self)
        self._interactions = Interactions(self, self._rest)

    def shut_out_of(self, *channels):
        self.guild.hidden = set(channels)

    def make_private(self, channel):
        self.guild.make_private(channel)

    async def create_channel(self, name):
        fields = {"guild_id": ids.GUILD, "name": name, "position": 0, "permission_overwrites": []}
        channel = self.guild.add_channel(self.guild.next_id(), ids.TEXT, **fields)
        await self.dispatch("CHANNEL_CREATE", channel, GUILDS)
        return channel["id"]

    def dm_channel(self, user):
        id_ = f"8{user[1:]}"
        if id_ not in self.guild.channels:
            self.guild.add_channel(id_, ids.DM, recipients=[self.guild.user(user)])
        return id_

    def mention(self, user):
        return f"<@{user}>"

    async def open_post(self, title, text, *, user=None, delay=0):
        user, id_ = user or self.customer, self.guild.next_id()
        await self.open_thread(id_, self.forum, title, user)
        await asyncio.sleep(delay)
        message = self.guild.add_message(id_, user, text, id=id_)
        await self.announce(message)
        return Said(id_, self.forum, None, user, text, message)

    async def reply(self, to, text, *, user=None) -> Said:
        """Use Discord's reply feature on a `Said` or a `Reply`."""
        user, home = user or self.customer, to.raw["channel_id"]
        message = self.guild.add_message(home, user, text, **self.guild.replying(home, to.id))
        await self.announce(message)
        return Said(message["id"], *self.guild.place(home), user, text, message)

    async def forward(self, text, comment="", *, channel=None, user=None, mention=False):
        """Discord sends the comment as a message of its own."""
        where = (channel or self.support, None, user or self.customer)
        original = self.guild.new_message(self.other, self.second_customer, text)
        reference = {"type": 1, "message_id": original["id"], "channel_id": self.other}
        fields = {"message_reference": reference, "message_snapshots": [{"message": original}]}
        said = await self._say("", *where, False, False, **fields)
        if comment or mention:
            await self._say(comment, *where, mention, False)
        return said

    async def ask(self, question, *, channel=None, thread=None, user=None) -> Said:
        """Use /ask."""
        (channel, thread), user = self._place(channel, thread), user or self.customer
        [command] = [command for command in self.commands if command["name"] == "ask"]
        [option] = command["options"]
        data = {"id": command["id"], "name": "ask", "type": 1}
        data["options"] = [{"name": option["name"], "type": option["type"], "value": question}]
        press = await self._interactions.begin(COMMAND, thread or channel, user, data)
        return Said(press.raw["id"], channel, thread, user, question, press.raw)

    def posts_after(self, said):
        # A command has no thread, so its later parts are plain messages beside it.
        if "token" in said.raw:
            beside = (post for post in self.posts_in(said.channel) if post.thread == said.thread)
            later = (post for post in beside if int(post.id) > int(said.id))
            return [post for post in later if post.replies_to in (None, said.id)]
        return super().posts_after(said)

    async def redeliver(self, said_or_press, times=1):
        for _ in range(times):
            if isinstance(said_or_press, Press) or "token" in said_or_press.raw:
                await self.dispatch("INTERACTION_CREATE", said_or_press.raw)
            else:
                await self.announce(said_or_press.raw)

    async def edit(self, said, text):
        mentioned = self.mention(self.bot) in said.raw["content"]
        said.raw.update(self._written(text, mentioned), edited_timestamp=ids.now())
        await self.announce(said.raw, "MESSAGE_UPDATE")

    async def delete(self, said):
        home = said.raw["channel_id"]
        del self.guild.messages[home][said.id]
        self.guild.count_in(home, -1)
        if self.guild.channels[home]["type"] == ids.DM:
            return await self.dispatch("MESSAGE_DELETE", {"id": said.id, "channel_id": home})
        event = {"id": said.id, "channel_id": home, "guild_id": ids.GUILD}
        return await self.dispatch("MESSAGE_DELETE", event, GUILD_MESSAGES)

    async def delete_thread(self, id_):
        thread = self.guild.channels.pop(id_)
        event = {name: thread[name] for name in ("id", "guild_id", "parent_id", "type")}
        await self.dispatch("THREAD_DELETE", event, GUILDS)

    def forget_undelivered(self):
        listening = self._listening()
        self._sessions = {id_: s for id_, s in self._sessions.items() if s.connection in listening}

    def person(self, number):
        return f"91{number:016}"

    async def ask_to_reconnect(self):
        for connection in self._listening():
            await connection.send({"op": RECONNECT, "d": None})

    async def open_thread(self, id_, parent, name, owner, kind=ids.THREAD):
        thread = self.guild.add_thread(id_, parent, name, owner, kind)
        await self.dispatch("THREAD_CREATE", {**thread, "newly_created": True}, GUILDS)
        if id_ in self.guild.messages[parent]:
            await self.announce(self.guild.add_message(id_, owner, "", type=21))
        return thread

    async def set_archived(self, thread, archived=True, *, locked=False):
        metadata = self.guild.channels[thread].get("thread_metadata")
        if metadata and metadata["archived"] != archived:
            metadata.update(archived=archived, locked=locked, archive_timestamp=ids.now())
            await self.dispatch("THREAD_UPDATE", self.guild.channels[thread], GUILDS)

    async def dispatch(self, name, data, intent=0):
        for session in list(self._sessions.values()):
            if session.intents & intent == intent:
                await session.dispatch(name, data)

    async def announce(self, message, name="MESSAGE_CREATE"):
        if self.guild.channels[message["channel_id"]]["type"] == ids.DM:
            return await self.dispatch(name, message, DM_MESSAGES)
        member = self.guild.member(message["author"]["id"])
        del member["user"]
        event = {**message, "guild_id": ids.GUILD, "member": member}
        for session in list(self._sessions.values()):
            readable = session.intents & MESSAGE_CONTENT or self.bot in message["content"]
            if session.intents & GUILD_MESSAGES:
                await session.dispatch(name, event if readable else {**event, "content": ""})
        return None

    async def announce_reaction(self, channel, message, emoji, user, added):
        event = {"user_id": user, "channel_id": channel, "message_id": message}
        event |= {"emoji": {"id": None, "name": emoji}, "burst": False, "type": 0}
        in_dm = self.guild.channels[channel]["type"] == ids.DM
        if not in_dm:
            event |= {"guild_id": ids.GUILD}
            event |= {"member": self.guild.member(user)} if added else {}
        name = "MESSAGE_REACTION_ADD" if added else "MESSAGE_REACTION_REMOVE"
        await self.dispatch(name, event, DM_REACTIONS if in_dm else GUILD_REACTIONS)

    async def _say(self, text, channel, thread, user, mention, attachment, **fields):
        if self.guild.channels[channel]["type"] == ids.DM:
            thread = None
        if channel == self.forum and not thread:
            return await self.open_post(text[:100], text, user=user)
        if thread and thread not in self.guild.channels:
            await self.open_thread(thread, channel, "Thread", user)
        await self.set_archived(thread or channel, False)
        if attachment:
            names = ("id", "filename", "content_type", "size", "url")
            files = (dict(zip(names, each, strict=True)) for each in self._uploaded(attachment))
            fields["attachments"] = [file | {"proxy_url": file["url"]} for file in files]
        message = self.guild.add_message(thread or channel, user, "", **fields)
        message.update(self._written(text, mention))
        await self.announce(message)
        return Said(message["id"], channel, thread, user, text, message)

    async def _bot_says(self, text, channel, thread, webhook):
        fields = {"webhook_id": ids.OTHER_BOT} if webhook else {}
        return await self._say(text, channel, thread, ids.OTHER_BOT, False, False, **fields)

    def _written(self, text, mention):
        return self.guild.written(f"{self.mention(self.bot)} {text}" if mention else text)

    async def _click(self, reply, index, user):
        button = discord_messages.buttons(reply.raw)[index]
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        channel = reply.raw["channel_id"]
        return await self._interactions.begin(COMPONENT, channel, user, data, message=reply.raw)

    async def _verify(self, reply, user):
        [command] = [command for command in self.commands if command["type"] == 3]
        data = {"id": command["id"], "name": command["name"], "type": 3, "target_id": reply.id}
        data["resolved"] = {"messages": {reply.id: reply.raw}}
        return await self._interactions.begin(COMMAND, reply.raw["channel_id"], user, data)

    async def _submit(self, form, values):
        rows = []
        for row in form.raw["components"]:
            box = {"type": 4, "custom_id": row["component"]["custom_id"]}
            rows.append({"type": 18, "component": {**box, "value": values[row["label"]]}})
        data = {"custom_id": form.raw["custom_id"], "components": rows}
        channel, message = form.raw["from"]["channel"]["id"], form.raw["from"]["message"]
        return await self._interactions.begin(
            MODAL_SUBMIT, channel, form.user, data, message=message
        )

    async def _react(self, message, emoji, user, added):
        self.guild.react(message.raw, emoji, user, added)
        await self.announce_reaction(message.raw["channel_id"], message.id, emoji, user, added)

    def _access(self, settings):
        if "silence_seconds" in settings:
            # A client that tolerates little silence needs heartbeats to match.
            self.heartbeat_seconds = float(settings["silence_seconds"]) / 5
        return {
            "token": self.token,
            "api_url": f"http://{self.address}/api/v10",
            "gateway_url": f"ws://{self.address}/gateway",
        }

    def _add_routes(self, app):
        app.router.add_get("/gateway", self._serve_socket)
        for needs_token, routes in ((True, self._rest), (False, self._interactions)):
            for method, path, route in routes.routes():
                app.router.add_route(method, f"/api/v10{path}", self._handler(route, needs_token))

    def _handler(self, route, needs_token):
        async def handle(request):
            try:
                is_ours = request.headers.get("Authorization") == f"Bot {self.token}"
                if needs_token and (self.revoked or not is_ours):
                    raise Refusal(401, 0, "401: Unauthorized")
                self.calls.append(route.__name__)
                return await route(request, **request.match_info)
            except Refusal as refusal:
                self.refusals.append(str(refusal))
                return answer({"code": refusal.code, "message": refusal.message}, refusal.status)

        return handle

    def _rate_limited(self, seconds=0.05):
        body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
        return answer(body, 429, Via="1.1 loopback")

    async def _serve_socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        connection = Connection(socket, request)
        interval = self.heartbeat_seconds * 1000
        await connection.send({"op": HELLO, "d": {"heartbeat_interval": interval}})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT and not connection.silent:
                    await self._received(connection, **frame.json())
        finally:
            if connection in self.connections:
                self.connections.remove(connection)
        return socket

    async def _received(self, connection, op, d):
        if op == HEARTBEAT:
            self.heartbeats.append(time.monotonic())
            await connection.send({"op": HEARTBEAT_ACK})
        elif op in (IDENTIFY, RESUME) and d["token"] != self.token:
            await connection.socket.close(code=4004)
        elif op == IDENTIFY:
            await self._identify(connection, d["intents"])
        elif op == RESUME:
            await self._resume(connection, self._sessions.get(d["session_id"]), d["seq"])

    async def _identify(self, connection, intents):
        disallowed = intents & MESSAGE_CONTENT and not self.message_content_intent
        if disallowed or self.close_on_identify:
            await connection.socket.close(code=self.close_on_identify or 4014)
            return
        session_id, session = secrets.token_hex(8), Session(intents, connection)
        ready = {
            "v": 10,
            "user": self.guild.user(self.bot),
            "guilds": [{"id": ids.GUILD, "unavailable": True}],
            "session_id": session_id,
            "resume_gateway_url": f"ws://{self.address}/gateway",
            "application": {"id": ids.APPLICATION, "flags": 0},
        }
        await session.dispatch("READY", ready)
        await session.dispatch("GUILD_CREATE", self.guild.payload())
        self._sessions[session_id] = session
        self.connections.append(connection)

    async def _resume(self, connection, session, seen):
        if session is None:
            await connection.send({"op": INVALID_SESSION, "d": False})
            return
        session.connection = connection
        for frame in session.frames[seen:]:
            await connection.send(frame)
        await session.dispatch("RESUMED", {})
        self.connections.append(connection)
