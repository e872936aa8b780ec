"""The REST routes that the bot uses, over the state of a `DiscordServer`."""

import json
import time

from aiohttp import web

from tests.servers import discord_messages
from tests.servers.chat_driver import Reply
from tests.servers.discord_guild import APPLICATION, BOT, FORUM, GUILD, NAMES, TEXT, THREAD
from tests.servers.discord_messages import Refusal

MESSAGE_CONTENT_FLAG = 1 << 19


def answer(body, status=200, **headers):
    # discord.py compares the whole header, so it must have no charset.
    headers["Content-Type"] = "application/json"
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class Rest:
    def __init__(self, discord):
        self.discord, self.guild = discord, discord.guild
        self.nonces = {}

    def routes(self):
        message = "/channels/{channel}/messages/{message}"
        return [
            ("GET", "/users/@me", self.me),
            ("GET", "/users/@me/guilds", self.guilds),
            ("GET", "/oauth2/applications/@me", self.application),
            ("GET", f"/applications/{APPLICATION}/commands", self.commands),
            ("PUT", f"/applications/{APPLICATION}/commands", self.register_commands),
            ("GET", f"/guilds/{GUILD}", self.server),
            ("GET", f"/guilds/{GUILD}/members/search", self.search_members),
            ("GET", f"/guilds/{GUILD}/members/{{user}}", self.member),
            ("GET", f"/guilds/{GUILD}/threads/active", self.active_threads),
            ("GET", f"/guilds/{GUILD}/channels", self.channels),
            ("GET", "/channels/{channel}", self.channel),
            ("GET", "/channels/{channel}/threads/archived/public", self.archived_threads),
            ("GET", f"{message}/reactions/{{emoji}}", self.reactors),
            ("PATCH", "/channels/{channel}", self.edit_thread),
            ("GET", "/channels/{channel}/messages", self.history),
            ("POST", "/channels/{channel}/messages", self.post),
            ("GET", message, self.message),
            ("PATCH", message, self.edit),
            ("POST", f"{message}/threads", self.start_thread),
            ("PUT", f"{message}/reactions/{{emoji}}/@me", self.add_reaction),
            ("DELETE", f"{message}/reactions/{{emoji}}/@me", self.remove_reaction),
        ]

    async def me(self, _):
        return answer(self.guild.user(BOT))

    async def guilds(self, _):
        return answer([{"id": GUILD, "name": "Tidepool", "permissions": self.guild.granted()}])

    async def application(self, _):
        return answer(
            {
                "id": APPLICATION,
                "name": "Deskhand",
                "description": "",
                "icon": None,
                "bot_public": self.discord.public_bot,
                "bot_require_code_grant": False,
                "owner": self.guild.user(self.discord.agent),
                "verify_key": "",
                "flags": MESSAGE_CONTENT_FLAG if self.discord.message_content_intent else 0,
                "interactions_endpoint_url": self.discord.interactions_endpoint_url,
            }
        )

    async def commands(self, _):
        return answer(self.discord.commands)

    async def register_commands(self, request):
        ids = {"id": self.guild.next_id(), "application_id": APPLICATION}
        self.discord.commands = [
            {"description": "", **command, **ids} for command in await request.json()
        ]
        return answer(self.discord.commands)

    async def server(self, _):
        only_on_the_gateway = ("members", "channels", "threads")
        return answer(
            {k: v for k, v in self.guild.payload().items() if k not in only_on_the_gateway}
        )

    async def search_members(self, request):
        found = [
            id_ for id_, name in NAMES.items() if name.startswith(request.query["query"].lower())
        ]
        return answer(list(map(self.guild.member, found[: int(request.query.get("limit", 1))])))

    async def member(self, _, user):
        if user not in NAMES:
            raise Refusal(404, 10007, "Unknown Member")
        return answer(self.guild.member(user))

    async def active_threads(self, _):
        return answer({"threads": self.guild.active_threads(), "members": []})

    async def archived_threads(self, request, channel):
        self.guild.channel(channel)
        threads = [
            (each["thread_metadata"]["archive_timestamp"], each)
            for each in self.guild.channels.values()
            if each.get("parent_id") == channel
            and each["type"] == THREAD
            and each["thread_metadata"]["archived"]
        ]
        threads.sort(key=lambda pair: pair[0], reverse=True)
        found = [each for at, each in threads if at < request.query.get("before", "9")]
        limit = int(request.query.get("limit", 50))
        return answer({"threads": found[:limit], "members": [], "has_more": len(found) > limit})

    async def reactors(self, request, channel, message, emoji):
        self.guild.message(channel, message)
        users = sorted(self.guild.reactors[message][emoji])
        after = int(request.query.get("after", 0))
        return answer([self.guild.user(each) for each in users if int(each) > after])

    async def channels(self, _):
        return answer(self.guild.payload()["channels"])

    async def channel(self, _, channel):
        return answer(self.guild.channel(channel))

    async def edit_thread(self, request, channel):
        body = await request.json()
        if "applied_tags" in body:
            self.guild.require("manage_threads", channel)
            self.guild.channel(channel)["applied_tags"] = list(map(str, body["applied_tags"]))
        if body.get("archived") is False:
            self._require_unlocked(channel)
            await self.discord.set_archived(channel, False)
        return answer(self.guild.channel(channel))

    async def history(self, request, channel):
        self.guild.channel(channel)
        query, limit = request.query, int(request.query.get("limit", 50))
        if limit > 100:
            raise Refusal(400, 50035, "Invalid Form Body")
        after, before = int(query.get("after", 0)), int(query.get("before", 2**64))
        found = [m for m in self.guild.messages[channel].values() if after < int(m["id"]) < before]
        return answer((found[:limit] if "after" in query else found[-limit:])[::-1])

    async def message(self, _, channel, message):
        return answer(self.guild.message(channel, message))

    async def post(self, request, channel):
        guild, body = self.guild, await request.json()
        parent, thread = guild.place(guild.channel(channel)["id"])
        if channel == FORUM:
            raise Refusal(400, 50008, "Cannot send messages in a non-text channel")
        guild.require("send_messages_in_threads" if thread else "send_messages", channel)
        if parent == FORUM and not guild.messages[channel]:
            raise Refusal(403, 40058, "The post has no first message yet")
        self._require_unlocked(channel)
        discord_messages.check_message(body)
        reply_to = body.get("message_reference", {}).get("message_id")
        if reply_to and str(reply_to) not in guild.messages[channel]:
            raise Refusal(400, 50035, "Invalid Form Body: unknown message_reference")
        return await self.discord._posting(
            request, channel, lambda: self._store(channel, body, reply_to)
        )

    async def _store(self, channel, body, reply_to):
        earlier, posted_at = self.nonces.get(body.get("nonce"), (None, 0))
        is_fresh = time.monotonic() - posted_at < self.discord.nonce_seconds
        if earlier and is_fresh and body.get("enforce_nonce"):
            return answer(earlier)
        await self.discord.set_archived(channel, False)
        fields = self.guild.replying(channel, str(reply_to)) if reply_to else {}
        message = self.guild.add_message(channel, BOT, "", **fields)
        self.nonces[body.get("nonce")] = message, time.monotonic()
        reply = Reply(message["id"], *self.guild.place(channel), reply_to and str(reply_to))
        self.discord.posts.append(self.write(reply, message, body))
        await self.discord.announce(message)
        return answer({**message, "nonce": body.get("nonce")})

    async def edit(self, request, channel, message):
        stored, body = self.guild.message(channel, message), await request.json()
        if stored["author"]["id"] != BOT:
            raise Refusal(403, 50005, "Cannot edit a message authored by another user")
        self._require_active(channel)
        discord_messages.check_message(body)
        self.write(next(post for post in self.discord.posts if post.id == message), stored, body)
        return answer(stored)

    def write(self, reply, message, body):
        """Put a request's content into one of the bot's messages."""
        replied_to = message.get("referenced_message", {}).get("author", {}).get("id")
        self.discord.pinged += discord_messages.pings(body, replied_to)
        message["content"] = (body.get("content") or "").strip()
        message["components"] = body.get("components", message["components"])
        message["flags"] = body.get("flags", 0)
        return discord_messages.show(reply, message)

    async def start_thread(self, request, channel, message):
        body = await request.json()
        if self.guild.channel(channel)["type"] != TEXT:
            raise Refusal(400, 50024, "Cannot execute action on this channel type")
        self.guild.require("create_public_threads", channel)
        self.guild.message(channel, message)
        discord_messages.check_thread(body)
        if self.discord.beaten_to_threads:
            await self.discord.open_thread(message, channel, body["name"], self.discord.agent)
        if message in self.guild.channels:
            raise Refusal(400, 160004, "A thread has already been created for this message")
        return answer(await self.discord.open_thread(message, channel, body["name"], BOT))

    async def add_reaction(self, _, channel, message, emoji):
        self.guild.message(channel, message)
        self.guild.require("add_reactions", channel)
        self._require_active(channel)
        self.discord.working.add(message)
        self.discord.worked_on.add(message)
        await self.discord.announce_reaction(channel, message, emoji, BOT, True)
        return web.Response(status=204)

    async def remove_reaction(self, _, channel, message, emoji):
        self.guild.message(channel, message)
        self.discord.working.discard(message)
        await self.discord.announce_reaction(channel, message, emoji, BOT, False)
        return web.Response(status=204)

    def _require_active(self, channel):
        if self.guild.channels[channel].get("thread_metadata", {}).get("archived"):
            raise Refusal(400, 50083, "Thread is archived")

    def _require_unlocked(self, channel):
        if self.guild.channel(channel).get("thread_metadata", {}).get("locked"):
            raise Refusal(403, 160005, "Thread is locked")
