from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PrivateAttr,
    SecretStr,
    ValidationInfo,
    field_validator,
)

from bot.chat import Chat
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
    """Or a pattern of names, such as `ext-*`."""
    mode: Mode = Mode.MENTIONS
    sources: tuple[str, ...] = ()

    @property
    def is_pattern(self) -> bool:
        return "*" in self.id

    def matches(self, name: str) -> bool:
        return self.is_pattern and fnmatchcase(name.casefold(), self.id.replace("[", "[[]"))


@dataclass(frozen=True)
class Token:
    setting: str
    label: str
    hint: str


@dataclass(frozen=True)
class Guide:
    """How an admin connects a platform in the console."""

    link: str
    link_label: str
    steps: tuple[str, ...]
    tokens: tuple[Token, ...]
    letting_in: str
    """How the bot gets into a channel."""


@dataclass(frozen=True)
class Platform:
    """What a chat adapter's settings say."""

    channels: tuple[Channel, ...] = ()
    staff_channel: str | None = None
    chat: Callable[[], Chat] | None = None
    """Builds the adapter. None while it has no token."""
    admins: tuple[str, ...] = ()
    guide: Guide | None = None


class PlatformSettings(BaseModel):
    def platforms(self) -> dict[str, Platform]:
        """By name. Each adapter's settings add their own to what `super()` returns."""
        return {}


def channel_list(read_id: Callable[[str], str]) -> BeforeValidator:
    """Reads `ID:MODE:SOURCE+SOURCE, ...`. What an id looks like is the platform's business."""

    def channel(written: str) -> Channel:
        channel_id, mode, sources = [part.strip() for part in f"{written}::".split(":")[:3]]
        if mode and mode.lower() not in list(Mode):
            raise ValueError(f"'{mode}' is not a mode. Write ID:MODE with one of {', '.join(Mode)}")
        names = tuple(name.strip() for name in sources.split("+") if name.strip())
        key = channel_id.removeprefix("#").casefold() if "*" in channel_id else read_id(channel_id)
        return Channel(key, Mode(mode.lower() or Mode.QUESTIONS), names)

    def channels(written: object) -> object:
        if not isinstance(written, str):
            return written
        return tuple(channel(entry) for entry in written.split(",") if entry.strip())

    return BeforeValidator(channels)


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


def _lowered(written: object) -> object:
    return written.lower() if isinstance(written, str) else written


class BotSettings(PlatformSettings):
    threshold: float | None = Field(default=None, ge=0, le=1)
    phrases: UserPath | None = None
    verification_days: float = Field(default=180, gt=0)
    burst_seconds: float = Field(default=2, ge=0, le=60)
    catch_up_minutes: float = Field(default=60, ge=0, le=10_080)
    queue_limit: int = Field(default=1000, ge=1)
    questions_per_minute: int = Field(default=20, ge=1)
    traces_kept: int = Field(default=10_000, ge=0, le=10**9)
    support_hours: Annotated[tuple[Shift, ...], BeforeValidator(read_shifts)] = ()
    support_timezone: Annotated[str, AfterValidator(_time_zone)] = "UTC"
    human_topics: CommaList = ("legal", "compromised account")
    remind_minutes: float = Field(default=30, gt=0, le=525_600)
    incident_reports: int = Field(default=4, ge=0, le=1000)
    read_attachments: bool = True
    handover_wait_seconds: float = Field(default=30, gt=0, le=3600)
    recall_days: float = Field(default=90, ge=0, le=36_500)
    weekly_report: bool = True
    webhook_url: Annotated[SecretStr, AfterValidator(_web_address)] | None = None
    webhook_secret: SecretStr | None = Field(default=None, validate_default=True)
    helpdesk: Annotated[Literal["zendesk", "intercom"] | None, BeforeValidator(_lowered)] = None
    _channel_names: Mapping[tuple[str, str], str] = PrivateAttr(default_factory=dict)

    @field_validator("webhook_secret")
    @classmethod
    def _signs_the_webhook(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if info.data.get("webhook_url") and not secret:
            raise ValueError("The webhook is signed with it. Set it to a long random string")
        return secret

    @property
    def channel_names(self) -> Mapping[tuple[str, str], str]:
        """By platform and id, as far as they are known."""
        return self._channel_names

    @channel_names.setter
    def channel_names(self, names: Mapping[tuple[str, str], str]) -> None:
        self._channel_names = names

    @property
    def staff_channels(self) -> dict[str, str]:
        return {name: p.staff_channel for name, p in self.platforms().items() if p.staff_channel}

    @property
    def reaches_staff(self) -> bool:
        return bool(self.staff_channels or self.webhook_url or self.helpdesk)

    def channel(self, platform: str, channel_id: str) -> Channel:
        """Its own entry wins over the patterns, and a longer pattern over a shorter one."""
        listed, name = self._listed(platform), self.channel_names.get((platform, channel_id))
        if own := next((each for each in listed if each.id == channel_id), None):
            return own
        covering = [each for each in listed if name and each.matches(name)]
        if not covering or channel_id == self.staff_channel(platform):
            return Channel(channel_id)
        return replace(max(covering, key=lambda each: len(each.id)), id=channel_id)

    def has_patterns(self, platform: str) -> bool:
        return any(channel.is_pattern for channel in self._listed(platform))

    def is_admin(self, person_id: str) -> bool:
        return any(person_id in platform.admins for platform in self.platforms().values())

    def is_shadowed(self, platform: str, channel_id: str) -> bool:
        return self.channel(platform, channel_id).mode is Mode.SHADOW

    def watched_channels(self, platform: str) -> list[str]:
        listed = self._listed(platform)
        covered = [
            id_
            for (on, id_), name in self.channel_names.items()
            if on == platform and any(each.matches(name) for each in listed)
        ]
        ids = [*(c.id for c in listed if not c.is_pattern), *covered, self.staff_channel(platform)]
        return [channel_id for channel_id in dict.fromkeys(ids) if channel_id]

    def staff_channel(self, platform: str) -> str | None:
        return self.staff_channels.get(platform)

    def chats(self) -> dict[str, Chat]:
        """A new adapter for each platform that has its token."""
        return {name: p.chat() for name, p in self.platforms().items() if p.chat}

    def _listed(self, platform: str) -> tuple[Channel, ...]:
        return self.platforms().get(platform, Platform()).channels
