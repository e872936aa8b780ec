"""Ids in settings, which Slack and Discord write alike."""

from typing import Annotated

from pydantic import AfterValidator

from bot.settings import Channel, channel_list
from storage.settings import CommaList

MOST_ON_CALL = 5


def _channel_id(written: str) -> str:
    channel = written.strip().removeprefix("<#").removesuffix(">")
    if not channel.isalnum() or channel != channel.upper():
        raise ValueError(
            f"'{written}' is not a channel id. Slack shows the id at the foot of the channel's "
            "details; in Discord, turn on Developer Mode and choose Copy Channel ID"
        )
    return channel


ChannelId = Annotated[str, AfterValidator(_channel_id)]
Channels = Annotated[tuple[Channel, ...], channel_list(_channel_id)]


def _on_call(ids: tuple[str, ...]) -> tuple[str, ...]:
    if len(ids) > MOST_ON_CALL or not all(id_.isalnum() and id_ == id_.upper() for id_ in ids):
        raise ValueError(f"Write up to {MOST_ON_CALL} ids of groups, roles or people, not names")
    return ids


OnCall = Annotated[CommaList, AfterValidator(_on_call)]
