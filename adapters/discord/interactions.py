"""Commands and clicks: stored first, then answered within Discord's three seconds."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import Any

import discord

from adapters.discord import events, rendering
from adapters.discord.rest import ErrorCode, calling_discord, own_id
from bot.chat import ChatRefused, ChatUnavailable, Form, Listener, Post

log = logging.getLogger(__name__)
_STORING_SECONDS = 1.5
VERIFY = "Verify (staff)"


async def command_used(interaction: discord.Interaction, question: str, listener: Listener) -> None:
    message = events.read_command(interaction, question, own_id(interaction.client))
    storing = asyncio.create_task(listener.message_posted(message))
    # Discord never repeats a command, so a slow database is no reason to miss its deadline.
    await asyncio.wait([storing], timeout=_STORING_SECONDS)
    if storing.done():
        storing.result()
    await _logging_failure(_acknowledge(interaction.response.defer(thinking=True)))
    await storing


async def clicked(interaction: discord.Interaction, listener: Listener) -> None:
    acting = asyncio.create_task(listener.clicked(events.read_click(interaction)))
    await asyncio.wait([acting], timeout=_STORING_SECONDS)
    if acting.done():
        await _logging_failure(_respond(interaction, acting.result()))
        return
    await _logging_failure(_acknowledge(interaction.response.defer(ephemeral=True)))
    if response := await acting:
        await _logging_failure(_follow_up(interaction, response))


async def _follow_up(interaction: discord.Interaction, response: Post | Form) -> None:
    late = Post("That took too long for Discord to open the form. Please press it again.")
    for part in rendering.split(response if isinstance(response, Post) else late):
        await interaction.followup.send(**_private(part))


async def _respond(interaction: discord.Interaction, response: Post | Form | None) -> None:
    if isinstance(response, Post):
        await _reply_privately(interaction, response)
    elif response and interaction.type is discord.InteractionType.component:
        await _acknowledge(interaction.response.send_modal(rendering.modal(response)))
    elif interaction.type is not discord.InteractionType.application_command:
        await _acknowledge(interaction.response.defer())
        if response:
            raise ChatRefused("Discord cannot open a form from a form. Put a button in between.")


async def _reply_privately(interaction: discord.Interaction, post: Post) -> None:
    parts = rendering.split(post)
    if await _acknowledge(interaction.response.send_message(**_private(parts[0]))):
        parts = parts[1:]
    elif await _another_replica_replied(interaction):
        return
    for part in parts:
        await interaction.followup.send(**_private(part))


async def _another_replica_replied(interaction: discord.Interaction) -> bool:
    """One that only acknowledged leaves the clicked message as the "original response"."""
    try:
        original = await interaction.original_response()
    except discord.NotFound:
        return False
    return interaction.message is None or original.id != interaction.message.id


def _private(part: Post) -> dict[str, Any]:
    return {
        "content": rendering.content(part),
        "view": rendering.view(part),
        "ephemeral": True,
        "suppress_embeds": True,
    }


async def _acknowledge(response: Awaitable[object]) -> bool:
    """Every replica gets the interaction, and only the first response counts."""
    try:
        await response
    except discord.HTTPException as error:
        if error.code != ErrorCode.ALREADY_ACKNOWLEDGED:
            raise
        return False
    return True


async def _logging_failure(answering: Awaitable[object]) -> None:
    try:
        with calling_discord("answer an interaction"):
            await answering
    except (ChatRefused, ChatUnavailable) as error:
        log.warning("%s", error)
