"""discord.py's objects as the bot's messages, reactions and clicks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import discord

from bot.chat import Attachment, Click, Message, Person, Reaction

PLATFORM = "discord"
_WRITTEN_BY_PEOPLE = (discord.MessageType.default, discord.MessageType.reply)
_THUMBS = {"👍": True, "👎": False}
_CUSTOM_EMOJI = re.compile(r"<a?:\w+:\d+>")
_MENTION = re.compile(r"<(@[!&]?|#)(\d+)>")


@dataclass(frozen=True)
class SlashCommand:
    """One use of /ask. It travels as `reply_token`, so that any replica can answer it."""

    channel: int
    token: str

    def encode(self) -> str:
        return f"{self.channel}:{self.token}"

    @classmethod
    def decode(cls, reply_token: str) -> "SlashCommand":
        channel, _, token = reply_token.partition(":")
        return cls(int(channel), token)


def is_from_a_person(message: discord.Message) -> bool:
    author = message.author
    return message.type in _WRITTEN_BY_PEOPLE and not (
        author.bot or author.system or message.webhook_id
    )


def read_message(message: discord.Message, channel: object, me: int, in_forum: bool) -> Message:
    """`channel` is where it was written, fetched if the cache did not have it."""
    thread = channel if isinstance(channel, discord.Thread) else None
    opens_post = in_forum and message.id == message.channel.id
    own_role = message.guild.self_role if message.guild else None
    mine = {me, own_role.id} if own_role else {me}
    addressed = {*(user.id for user in message.mentions), *message.raw_role_mentions}
    reply = message.reference if message.type is discord.MessageType.reply else None
    is_typed = bool({*message.raw_mentions, *message.raw_role_mentions} & mine)
    others: list[discord.Message | discord.MessageSnapshot] = [*message.message_snapshots]
    if reply and isinstance(reply.resolved, discord.Message):
        addressed.add(reply.resolved.author.id)
        if is_typed and is_from_a_person(reply.resolved):
            others.append(reply.resolved)
    quoted = "\n".join(other.content for other in others)
    files = [file for each in (message, *others) for file in each.attachments]
    return Message(
        platform=PLATFORM,
        channel=str(thread.parent_id if thread else message.channel.id),
        id=str(message.id),
        thread=str(thread.id) if thread and not opens_post else None,
        author=person(message.author),
        text=_readable(message.content, mine, message.guild, message.mentions),
        sent_at=message.created_at,
        to_bot=bool(addressed & mine),
        to_others=message.mention_everyone or bool(addressed - mine - {message.author.id}),
        direct=isinstance(channel, discord.DMChannel),
        title=thread.name if thread and opens_post else "",
        has_attachments=bool(files or message.stickers),
        replies_to=str(reply.message_id) if reply and not thread else None,
        link=message.jump_url,
        by_reply=bool(addressed & mine) and not is_typed,
        quoted=_readable(quoted, mine, message.guild, message.mentions),
        attachments=tuple(map(_attachment, files)),
    )


def read_command(interaction: discord.Interaction, question: str, me: int) -> Message:
    channel = interaction.channel
    assert channel is not None
    thread = channel if isinstance(channel, discord.Thread) else None
    return Message(
        platform=PLATFORM,
        channel=str(thread.parent_id if thread else channel.id),
        id=str(interaction.id),
        thread=str(thread.id) if thread else None,
        author=person(interaction.user),
        text=_readable(question, {me}, interaction.guild, []),
        sent_at=interaction.created_at,
        to_bot=True,
        direct=interaction.guild_id is None,
        reply_token=SlashCommand(channel.id, interaction.token).encode(),
        link=channel.jump_url,
    )


def read_click(interaction: discord.Interaction) -> Click:
    data: Any = interaction.data
    if "target_id" in data:
        who = person(interaction.user)
        return Click(PLATFORM, str(interaction.id), "verify", who, message_id=data["target_id"])
    values = dict(_values(data.get("components", [])))
    return Click(PLATFORM, str(interaction.id), data["custom_id"], person(interaction.user), values)


def read_reaction(event: discord.RawReactionActionEvent, me: int) -> Reaction | None:
    # A skin tone is a second character.
    up = _THUMBS.get(event.emoji.name[:1])
    if up is None or event.user_id == me or (event.member and event.member.bot):
        return None
    who = person(event.member) if event.member else Person(str(event.user_id))
    added = event.event_type == "REACTION_ADD"
    return Reaction(PLATFORM, str(event.message_id), str(event.channel_id), who, up, added)


def person(user: discord.User | discord.Member) -> Person:
    """Every member has the @everyone role, so no roles means that Discord did not say."""
    roles = user.roles if isinstance(user, discord.Member) else []
    return Person(str(user.id), tuple(str(role.id) for role in roles), name=user.display_name)


def _attachment(file: discord.Attachment) -> Attachment:
    is_message = file.filename == "message.txt"
    return Attachment(file.filename, file.url, file.content_type or "", file.size, is_message)


def _values(components: list[Any]) -> Iterator[tuple[str, str]]:
    for row in components:
        for field in row.get("components") or [row.get("component", {})]:
            if "custom_id" in field:
                yield field["custom_id"], field.get("value") or ""


def _readable(
    text: str,
    mine: set[int],
    guild: discord.Guild | None,
    mentioned: list[discord.User | discord.Member],
) -> str:
    def name(mention: re.Match[str]) -> str:
        kind, id_ = mention[1], int(mention[2])
        if kind == "#":
            channel = guild.get_channel_or_thread(id_) if guild else None
            return f"#{channel.name if channel else id_}"
        if role := guild and guild.get_role(id_):
            return f"@{role.name}"
        user = discord.utils.get(mentioned, id=id_)
        return f"@{user.display_name if user else id_}"

    text = re.sub(rf"<@[!&]?({'|'.join(map(str, mine))})>[:,]? *", "", text)
    return _MENTION.sub(name, _CUSTOM_EMOJI.sub("", text)).strip()
