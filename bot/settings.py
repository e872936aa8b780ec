from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationInfo,
    field_validator,
)

from bot.hours import Shift, read_shifts
from retrieval.settings import UserPath
from storage.settings import CommaList


class Mode(StrEnum):
    MENTIONS = "mentions"
    QUESTIONS = "questions"
    CONFIDENT = "confident"
    SHADOW = "shadow"


@dataclass(frozen=True)
class Channel:
    id: str
    mode: Mode = Mode.MENTIONS
    sources: tuple[str, ...] = ()


def _channel_id(written: object) -> object:
    if not isinstance(written, str):
        return written
    channel = written.strip().removeprefix("<#").removesuffix(">")
    if not channel.isalnum() or channel != channel.upper():
        raise ValueError(
            f"'{written}' is not a channel id. Slack shows the id at the foot of the channel's "
            "details; in Discord, turn on Developer Mode and choose Copy Channel ID"
        )
    return channel


def _channel(written: str) -> Channel:
    channel, mode, sources = [part.strip() for part in f"{written}::".split(":")[:3]]
    if mode and mode.lower() not in list(Mode):
        raise ValueError(f"'{mode}' is not a mode. Write ID:MODE with one of {', '.join(Mode)}")
    names = tuple(name.strip() for name in sources.split("+") if name.strip())
    return Channel(str(_channel_id(channel)), Mode(mode.lower() or Mode.QUESTIONS), names)


def _channels(written: object) -> object:
    if not isinstance(written, str):
        return written
    return tuple(_channel(entry) for entry in written.split(",") if entry.strip())


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"'{name}' is not a time zone. Write one such as Europe/Berlin") from None
    return name


def _web_address(url: SecretStr) -> SecretStr:
    parts = urlsplit(url.get_secret_value())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("It is not a web address. Write it as https://host/path")
    return url


ChannelId = Annotated[str, BeforeValidator(_channel_id)]
Channels = Annotated[tuple[Channel, ...], BeforeValidator(_channels)]


class BotSettings(BaseModel):
    threshold: float | None = Field(default=None, ge=0, le=1)
    phrases: UserPath | None = None
    verification_days: float = Field(default=180, gt=0)
    burst_seconds: float = Field(default=2, ge=0, le=60)
    catch_up_minutes: float = Field(default=60, ge=0, le=10_080)
    queue_limit: int = Field(default=1000, ge=1)
    questions_per_minute: int = Field(default=20, ge=1)
    traces_kept: int = Field(default=10_000, ge=0, le=10**9)
    slack_channels: Channels = ()
    slack_staff_channel: ChannelId | None = None
    discord_channels: Channels = ()
    discord_staff_channel: ChannelId | None = None
    support_hours: Annotated[tuple[Shift, ...], BeforeValidator(read_shifts)] = ()
    support_timezone: Annotated[str, AfterValidator(_time_zone)] = "UTC"
    human_topics: CommaList = ("legal", "compromised account")
    remind_minutes: float = Field(default=30, gt=0, le=525_600)
    handover_wait_seconds: float = Field(default=30, gt=0, le=3600)
    recall_days: float = Field(default=90, ge=0, le=36_500)
    weekly_report: bool = True
    webhook_url: Annotated[SecretStr, AfterValidator(_web_address)] | None = None
    webhook_secret: SecretStr | None = Field(default=None, validate_default=True)

    @field_validator("webhook_secret")
    @classmethod
    def _signs_the_webhook(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if info.data.get("webhook_url") and not secret:
            raise ValueError("The webhook is signed with it. Set it to a long random string")
        return secret

    @property
    def reaches_staff(self) -> bool:
        return bool(self.slack_staff_channel or self.discord_staff_channel or self.webhook_url)

    def channel(self, platform: str, channel_id: str) -> Channel:
        return next((c for c in self._listed(platform) if c.id == channel_id), Channel(channel_id))

    def watched_channels(self, platform: str) -> list[str]:
        ids = [*(channel.id for channel in self._listed(platform)), self.staff_channel(platform)]
        return [channel_id for channel_id in dict.fromkeys(ids) if channel_id]

    def staff_channel(self, platform: str) -> str | None:
        return self.slack_staff_channel if platform == "slack" else self.discord_staff_channel

    def _listed(self, platform: str) -> tuple[Channel, ...]:
        return self.slack_channels if platform == "slack" else self.discord_channels
