"""The routes that an interaction's token opens: its one callback, and its webhook."""

import secrets
import time
from dataclasses import dataclass, field

from tests.servers import discord_messages
from tests.servers.chat_driver import Press, Reply, ShownForm
from tests.servers.discord_guild import APPLICATION, BOT, DM, GUILD
from tests.servers.discord_messages import Refusal
from tests.servers.discord_rest import answer

COMMAND, COMPONENT, MODAL_SUBMIT = 2, 3, 5
MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, MODAL = 4, 5, 6, 9
EPHEMERAL, LOADING = 64, 128


@dataclass
class Interaction:
    press: Press
    channel: str
    original: dict | None = None
    sent_at: float = field(default_factory=time.monotonic)


class Interactions:
    def __init__(self, discord, rest):
        self.discord, self.guild, self.rest = discord, discord.guild, rest
        self.by_token = {}

    def routes(self):
        webhook = f"/webhooks/{APPLICATION}/{{token}}"
        return [
            ("POST", "/interactions/{id_}/{token}/callback", self.callback),
            ("POST", webhook, self.follow_up),
            ("GET", f"{webhook}/messages/@original", self.original),
            ("PATCH", f"{webhook}/messages/@original", self.edit_original),
        ]

    async def begin(self, kind, channel, user, data, **fields):
        where = self.guild.channels[channel]
        who = {"guild_id": GUILD, "member": self.guild.member(user)}
        payload = {
            "id": self.guild.next_id(),
            "application_id": APPLICATION,
            "type": kind,
            "token": f"interaction-{secrets.token_hex(12)}",
            "version": 1,
            "attachment_size_limit": 2**20,
            "channel": where,
            "data": data,
            **({"user": self.guild.user(user)} if where["type"] == DM else who),
            **fields,
        }
        press = Press(user, payload)
        self.by_token[payload["token"]] = Interaction(press, channel)
        await self.discord.dispatch("INTERACTION_CREATE", payload)
        return press

    async def callback(self, request, id_, token):
        body, interaction = await request.json(), self.by_token[token]
        press, data = interaction.press, body.get("data") or {}
        if press.acknowledged:
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        waited = time.monotonic() - interaction.sent_at
        self.discord.ack_latencies.append(waited)
        if waited > self.discord.deadline_seconds:
            raise Refusal(404, 10062, "Unknown interaction")
        if body["type"] == MESSAGE:
            interaction.original = self._send(interaction, data)
        elif body["type"] == DEFERRED_MESSAGE and data.get("flags", 0) & EPHEMERAL:
            interaction.original = self.guild.new_message(interaction.channel, BOT, "")
        elif body["type"] == DEFERRED_MESSAGE:
            thinking = {"flags": LOADING, "webhook_id": APPLICATION, "type": 20}
            interaction.original = self.guild.add_message(interaction.channel, BOT, "", **thinking)
            self.discord.working.add(id_)
            self.discord.worked_on.add(id_)
        elif body["type"] == DEFERRED_UPDATE and "message" in press.raw:
            interaction.original = press.raw["message"]
        elif body["type"] == MODAL and press.raw["type"] != MODAL_SUBMIT:
            discord_messages.check_modal(data)
            values = {row["label"]: row["component"].get("value", "") for row in data["components"]}
            press.form = ShownForm(data["title"], values, press.user, {**data, "from": press.raw})
        else:
            raise Refusal(400, 50035, "Invalid Form Body")
        press.acknowledged = True
        return answer({"interaction": {"id": id_, "type": press.raw["type"]}})

    async def original(self, _, token):
        return answer(self._original(token))

    async def edit_original(self, request, token):
        message, body = self._original(token), await request.json()
        discord_messages.check_message(body)
        interaction = self.by_token[token]

        async def store():
            reply = next((post for post in self.discord.posts if post.id == message["id"]), None)
            self.rest.write(reply or self._publish(interaction, message), message, body)
            self.discord.working.discard(interaction.press.raw["id"])
            return answer(message)

        return await self.discord._posting(request, token, store)

    async def follow_up(self, request, token):
        return answer(self._send(self._open(token), await request.json()))

    def _send(self, interaction, body):
        discord_messages.check_message(body)
        press, channel = interaction.press, interaction.channel
        if body.get("flags", 0) & EPHEMERAL:
            message = self.guild.new_message(channel, BOT, "", webhook_id=APPLICATION)
            reply = Reply(message["id"], *self.guild.place(channel), private_to=press.user)
            press.private.append(reply)
        else:
            message = self.guild.add_message(channel, BOT, "", webhook_id=APPLICATION)
            reply = self._publish(interaction, message)
        self.rest.write(reply, message, body)
        return message

    def _publish(self, interaction, message):
        place = self.guild.place(interaction.channel)
        self.discord.posts.append(Reply(message["id"], *place, interaction.press.raw["id"]))
        return self.discord.posts[-1]

    def _open(self, token):
        interaction = self.by_token.get(token)
        if interaction is None or not interaction.press.acknowledged:
            raise Refusal(404, 10015, "Unknown Webhook")
        if time.monotonic() - interaction.sent_at > self.discord.token_seconds:
            raise Refusal(401, 50027, "Invalid Webhook Token")
        return interaction

    def _original(self, token):
        if not (original := self._open(token).original):
            raise Refusal(404, 10008, "Unknown Message")
        return original
