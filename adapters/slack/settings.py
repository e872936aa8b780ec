from pydantic import Field, SecretStr

from adapters.channel_ids import ChannelId, Channels, OnCall
from adapters.slack.guide import GUIDE
from bot.chat import Chat
from bot.settings import Platform, PlatformSettings
from storage.settings import CommaList


class SlackSettings(PlatformSettings):
    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    slack_channels: Channels = ()
    slack_staff_channel: ChannelId | None = None
    slack_staff: CommaList = ()
    """User ids and user-group ids."""
    slack_on_call: OnCall = ()
    """The user groups and users that a card mentions."""
    slack_admins: CommaList = ()
    """User ids. They are staff too."""
    slack_silence_seconds: float = Field(default=30, gt=0)
    """How long a socket may stay silent before it is replaced."""
    slack_timeout_seconds: float = Field(default=15, gt=0)
    """How long one call to the Web API may take."""
    slack_history_calls_per_minute: int = Field(default=25, ge=1)
    """For each method, in syncs and rehearsals. Slack allows 50, and the bot needs the rest."""

    def platforms(self) -> dict[str, Platform]:
        chat = self._slack_chat if self.slack_bot_token or self.slack_app_token else None
        own = Platform(
            self.slack_channels, self.slack_staff_channel, chat, self.slack_admins, GUIDE
        )
        return {"slack": own} | super().platforms()

    def _slack_chat(self) -> Chat:
        from adapters.slack.chat import SlackChat  # the SDK is slow to import

        return SlackChat(self)
