"""Channel ids in settings, which Slack and Discord write alike."""

from typing import Annotated

from pydantic import AfterValidator

from bot.settings import Channel, channel_list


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
