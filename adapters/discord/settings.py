from pydantic import Field, SecretStr

from adapters.channel_ids import ChannelId, Channels, OnCall
from bot.chat import Chat
from bot.settings import Platform, PlatformSettings
from storage.settings import CommaList


class DiscordSettings(PlatformSettings):
    discord_token: SecretStr | None = None
    discord_api_url: str = "https://discord.com/api/v10"
    discord_gateway_url: str = "wss://gateway.discord.gg/"
    discord_channels: Channels = ()
    discord_staff_channel: ChannelId | None = None
    discord_staff: CommaList = ()
    """User ids and role ids."""
    discord_on_call: OnCall = ()
    """The roles and users that a card mentions."""
    discord_solved_tags: CommaList = ("solved", "resolved", "answered")
    discord_silence_seconds: float = Field(default=60, gt=0)
    """How long a socket may stay silent. Discord's heartbeats are about 41 seconds apart."""
    discord_timeout_seconds: float = Field(default=15, gt=0)
    """How long one call to the REST API may take, waits for rate limits included."""

    def platforms(self) -> dict[str, Platform]:
        chat = self._discord_chat if self.discord_token else None
        own = Platform(self.discord_channels, self.discord_staff_channel, chat)
        return {"discord": own} | super().platforms()

    def _discord_chat(self) -> Chat:
        from adapters.discord.chat import DiscordChat  # the SDK is slow to import

        return DiscordChat(self)
