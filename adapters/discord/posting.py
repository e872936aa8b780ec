"""Where a part goes: a thread, a reply in the channel, a DM, or the answer to /ask."""

import logging
import re
from collections.abc import Sequence
from typing import Any, cast

import discord
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from adapters.discord import rendering
from adapters.discord.events import SlashCommand
from adapters.discord.rest import ErrorCode, channel_by_id
from bot.chat import Delivery, Place, Post

log = logging.getLogger(__name__)
# Discord takes this word wherever it takes the id of an interaction's message.
_ORIGINAL = cast(int, "@original")
_PING = re.compile(r"\A(?:<@&?\d+>[ \n])+")
_FORBIDDEN = (ErrorCode.NO_ACCESS, ErrorCode.NO_PERMISSION)


async def post(
    client: discord.Client, delivery: Delivery, on_call: Sequence[str]
) -> discord.Message:
    place = delivery.place
    if delivery.part.pings_on_call and on_call:
        return await _call_on(client, delivery, [discord.Object(id_) for id_ in on_call])
    if place.reply_token:
        return await _answer_command(client, delivery, SlashCommand.decode(place.reply_token))
    if place.thread is None or place.direct:
        return await _send(client, int(place.channel), delivery)
    channel, start = await channel_by_id(client, int(place.channel)), int(place.thread)
    if isinstance(channel, discord.ForumChannel):
        return await _send(client, start, delivery)
    if isinstance(channel, discord.TextChannel):
        try:
            if await _open_thread(client, channel, start, place.title):
                return await _send(client, start, delivery)
        except discord.HTTPException as error:
            if error.code not in _FORBIDDEN:
                raise
        log.warning(
            "Replying in Discord channel %s itself. For threads, give the bot's role Create "
            "Public Threads and Send Messages in Threads there.",
            channel.id,
        )
    # A private thread starts from no message, so this fails rather than answer it in public.
    question = discord.MessageReference(message_id=start, channel_id=channel.id)
    return await _send(client, channel.id, delivery, reference=question)


async def edit(client: discord.Client, place: Place, message_id: int, part: Post) -> None:
    message = await _fetch(client, place, message_id)
    question = place.title if rendering.shows_question(message.content) else ""
    change: dict[str, Any] = {
        "content": rendering.content(part, question),
        "view": rendering.view(part),
        "allowed_mentions": discord.AllowedMentions.none(),
        "suppress": True,
    }
    try:
        await message.edit(**change)
    except discord.HTTPException as error:
        if error.code != ErrorCode.THREAD_ARCHIVED:
            raise
        thread = cast(discord.Thread, await channel_by_id(client, message.channel.id))
        await thread.edit(archived=False)
        await message.edit(**change)


def possible_channels(place: Place) -> list[int]:
    """Everywhere that `post` may have put a part for this place, likeliest first."""
    if place.reply_token:
        return [SlashCommand.decode(place.reply_token).channel]
    if place.thread is None or place.direct:
        return [int(place.channel)]
    return [int(place.thread), int(place.channel)]


def shows(message: discord.Message, delivery: Delivery) -> bool:
    """Discord does not hand the nonce back later, so a part is known by what it shows."""
    place, part = delivery.place, delivery.part
    question = place.title if rendering.shows_question(message.content) else ""
    actions = [
        button.custom_id
        for row in message.components
        if isinstance(row, discord.ActionRow)
        for button in row.children
    ]
    same_buttons = actions == [button.action for button in part.buttons if not button.in_menu]
    return same_buttons and _PING.sub("", message.content) == rendering.content(part, question)


async def _call_on(
    client: discord.Client, delivery: Delivery, on_call: Sequence[discord.Object]
) -> discord.Message:
    """A card, which is always at the top of the staff channel."""
    channel = await channel_by_id(client, int(delivery.place.channel))
    known = [] if isinstance(channel, discord.abc.PrivateChannel) else channel.guild.roles
    known = known or await cast(discord.TextChannel, channel).guild.fetch_roles()
    roles = [each for each in on_call if discord.utils.get(known, id=each.id)]
    users = [each for each in on_call if each not in roles]
    mentions = [*(f"<@&{role.id}>" for role in roles), *(f"<@{user.id}>" for user in users)]
    return await client.get_partial_messageable(channel.id).send(
        f"{' '.join(mentions)}\n{rendering.content(delivery.part)}",
        view=rendering.view(delivery.part),
        nonce=delivery.key,
        suppress_embeds=True,
        allowed_mentions=discord.AllowedMentions(everyone=False, users=users, roles=roles),
    )


async def _open_thread(
    client: discord.Client, channel: discord.TextChannel, start: int, title: str
) -> bool:
    try:
        await channel_by_id(client, start)
    except discord.NotFound:
        me = channel.guild.me
        if me and not channel.permissions_for(me).send_messages_in_threads:
            return False
        try:
            await channel.get_partial_message(start).create_thread(
                name=rendering.thread_name(title)
            )
        except discord.HTTPException as error:
            if error.code != ErrorCode.THREAD_EXISTS:
                raise
    return True


async def _send(
    client: discord.Client, channel_id: int, delivery: Delivery, question: str = "", **options: Any
) -> discord.Message:
    sent: discord.Message = await client.get_partial_messageable(channel_id).send(
        rendering.content(delivery.part, question),
        view=rendering.view(delivery.part),
        nonce=delivery.key,
        suppress_embeds=True,
        **options,
    )
    return sent


async def _answer_command(
    client: discord.Client, delivery: Delivery, command: SlashCommand
) -> discord.Message:
    """Discord hides a command's options, so the place's title is quoted as the question."""
    assert client.application_id is not None
    webhook = discord.Webhook.partial(client.application_id, command.token, client=client)
    try:
        original = await _original_response(webhook)
    except discord.HTTPException as error:
        if error.status not in (401, 404):
            raise
        # The token lasts fifteen minutes.
        return await _send(client, command.channel, delivery, delivery.place.title)
    part = delivery.part
    if original.flags.loading:
        content = rendering.content(part, delivery.place.title)
        return await webhook.edit_message(_ORIGINAL, content=content, view=rendering.view(part))
    if shows(original, delivery):
        return original
    try:
        # A follow-up has no nonce, so it is only for channels where the bot cannot post.
        return await _send(client, command.channel, delivery)
    except discord.Forbidden:
        return await webhook.send(rendering.content(part), view=rendering.view(part), wait=True)


@retry(
    retry=retry_if_exception_type(discord.NotFound),
    wait=wait_fixed(0.25),
    stop=stop_after_delay(3),
    reraise=True,
)
async def _original_response(webhook: discord.Webhook) -> discord.Message:
    """A quick answer can be ready before the command has been acknowledged."""
    return await webhook.fetch_message(_ORIGINAL)


async def _fetch(client: discord.Client, place: Place, message_id: int) -> discord.Message:
    likeliest, *others = map(client.get_partial_messageable, possible_channels(place))
    try:
        return await likeliest.fetch_message(message_id)
    except discord.NotFound:
        if not others:
            raise
        return await others[0].fetch_message(message_id)
