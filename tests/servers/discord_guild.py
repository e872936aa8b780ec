"""One Discord server's people, channels and messages, in the shapes of the API."""

import re
import time
from datetime import UTC, datetime

from tests.servers.discord_messages import Refusal

GUILD, APPLICATION = "900000000000000001", "900000000000000002"
SUPPORT, OTHER, STAFF_CHANNEL, FORUM, VOICE = (f"90000000000000001{n}" for n in range(5))
CUSTOMER, SECOND_CUSTOMER, AGENT, OTHER_BOT, BOT = (f"90000000000000002{n}" for n in range(5))
STAFF_ROLE, BOT_ROLE = "900000000000000030", "900000000000000031"
BILLING_TAG, SOLVED_TAG = "900000000000000040", "900000000000000041"
TEXT, DM, THREAD, PRIVATE_THREAD = 0, 1, 11, 12
PERMISSION_BITS = {
    "add_reactions": 6,
    "view_channel": 10,
    "send_messages": 11,
    "read_message_history": 16,
    "manage_threads": 34,
    "create_public_threads": 35,
    "send_messages_in_threads": 38,
}
READING = ("view_channel", "read_message_history")
NAMES = {CUSTOMER: "mira", SECOND_CUSTOMER: "tomas", AGENT: "ines", BOT: "deskhand"}
EPOCH_MS = 1_420_070_400_000


def now():
    return datetime.now(UTC).isoformat()


def bits(permissions):
    return str(sum(1 << PERMISSION_BITS[name] for name in permissions))


class Guild:
    def __init__(self, time_ns=time.time_ns):
        self._time_ns = time_ns
        self.reactors = {}
        """By message id and emoji."""
        self.roles_of = {AGENT: [STAFF_ROLE], BOT: [BOT_ROLE]}
        self.denied = set()
        """Permissions that the bot lacks in every channel."""
        self.hidden = set()
        """Channels that the bot may not view."""
        self.channels, self.messages = {}, {}
        self._last_id = 0
        kinds = {SUPPORT: TEXT, OTHER: TEXT, STAFF_CHANNEL: TEXT, FORUM: 15, VOICE: 2}
        names = ["support", "general", "staff", "help-forum", "lounge"]
        for (id_, kind), name in zip(kinds.items(), names, strict=True):
            fields = {"guild_id": GUILD, "name": name, "position": 0, "permission_overwrites": []}
            self.add_channel(id_, kind, bitrate=64000, user_limit=0, **fields)
        self.make_private(STAFF_CHANNEL)
        tag = {"moderated": False, "emoji_id": None, "emoji_name": None}
        tags = {BILLING_TAG: "Billing", SOLVED_TAG: "✅ Solved"}
        self.channels[FORUM]["available_tags"] = [
            {"id": i, "name": n, **tag} for i, n in tags.items()
        ]

    def make_private(self, channel):
        self.channels[channel]["permission_overwrites"] = [
            {"id": GUILD, "type": 0, "allow": "0", "deny": bits(["view_channel"])},
            {"id": BOT_ROLE, "type": 0, "allow": bits(["view_channel"]), "deny": "0"},
        ]

    def next_id(self):
        self._last_id = max(self._last_id + 1, (self._time_ns() // 10**6 - EPOCH_MS) << 22)
        return str(self._last_id)

    def user(self, id_):
        name, is_bot = NAMES.get(id_, f"user{id_[-4:]}"), id_ in (BOT, OTHER_BOT)
        return {"id": id_, "username": name, "discriminator": "0", "avatar": None, "bot": is_bot}

    def member(self, id_):
        roles = self.roles_of.get(id_, [])
        return {"user": self.user(id_), "roles": roles, "joined_at": now(), "flags": 0}

    def granted(self):
        return bits(set(PERMISSION_BITS) - self.denied)

    def payload(self):
        own = {"permissions": self.granted(), "tags": {"bot_id": BOT}}
        return {
            "id": GUILD,
            "name": "Tidepool",
            "owner_id": AGENT,
            "unavailable": False,
            "member_count": 5,
            "roles": [
                {"id": GUILD, "name": "@everyone", "permissions": bits(READING)},
                {"id": STAFF_ROLE, "name": "Support", "permissions": "0"},
                {"id": BOT_ROLE, "name": "deskhand", "managed": True, **own},
            ],
            "members": [self.member(BOT)],
            "channels": [c for c in self.channels.values() if "position" in c],
            "threads": self.active_threads(),
        }

    def active_threads(self):
        threads = [c for c in self.channels.values() if "thread_metadata" in c]
        return [thread for thread in threads if not thread["thread_metadata"]["archived"]]

    def add_channel(self, id_, kind, **fields):
        self.channels[id_], self.messages[id_] = {"id": id_, "type": kind, **fields}, {}
        return self.channels[id_]

    def add_thread(self, id_, parent, name, owner, kind=THREAD):
        metadata = {"archived": False, "locked": False, "auto_archive_duration": 1440}
        return self.add_channel(
            id_,
            kind,
            guild_id=GUILD,
            parent_id=parent,
            owner_id=owner,
            name=name,
            message_count=0,
            member_count=1,
            thread_metadata={**metadata, "archive_timestamp": now()},
        )

    def add_message(self, channel, author, content, **fields):
        message = self.new_message(channel, author, content, **fields)
        self.messages[channel][message["id"]] = message
        self.channels[channel]["last_message_id"] = message["id"]
        self.count_in(channel, 1)
        return message

    def count_in(self, channel, change):
        if "message_count" in self.channels[channel]:
            self.channels[channel]["message_count"] += change

    def react(self, message, emoji, user, added):
        users = self.reactors.setdefault(message["id"], {}).setdefault(emoji, set())
        (users.add if added else users.discard)(user)
        message["reactions"] = [
            {"emoji": {"id": None, "name": name}, "count": len(users), "me": False}
            for name, users in self.reactors[message["id"]].items()
            if users
        ]

    def new_message(self, channel, author, content, **fields):
        return {
            "id": self.next_id(),
            "channel_id": channel,
            "author": self.user(author),
            "timestamp": now(),
            "edited_timestamp": None,
            "type": 0,
            "flags": 0,
            "tts": False,
            "pinned": False,
            "attachments": [],
            "embeds": [],
            "components": [],
            **self.written(content),
            **fields,
        }

    def written(self, content):
        return {
            "content": content.strip(),
            "mentions": [self.user(id_) for id_ in re.findall(r"<@!?(\d+)>", content)],
            "mention_roles": re.findall(r"<@&(\d+)>", content),
            "mention_everyone": "@everyone" in content,
        }

    def replying(self, channel, message_id):
        reference = {"message_id": message_id, "channel_id": channel}
        replied_to = self.messages[channel][message_id]
        return {"type": 19, "message_reference": reference, "referenced_message": replied_to}

    def channel(self, id_):
        if id_ not in self.channels:
            raise Refusal(404, 10003, "Unknown Channel")
        if self.place(id_)[0] in self.hidden:
            raise Refusal(403, 50001, "Missing Access")
        return self.channels[id_]

    def message(self, channel, id_):
        if id_ not in self.messages[self.channel(channel)["id"]]:
            raise Refusal(404, 10008, "Unknown Message")
        return self.messages[channel][id_]

    def place(self, channel):
        """The channel that settings name, and the thread if this is one."""
        parent = self.channels[channel].get("parent_id")
        return (parent, channel) if parent else (channel, None)

    def require(self, permission, channel):
        if permission in self.denied and self.channel(channel)["type"] != DM:
            raise Refusal(403, 50013, "Missing Permissions")
