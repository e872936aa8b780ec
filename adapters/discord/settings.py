from pydantic import Field, SecretStr

from adapters.channel_ids import ChannelId, Channels, OnCall
from bot.chat import Chat
from bot.settings import Guide, Platform, PlatformSettings, Token
from storage.settings import CommaList

GUIDE = Guide(
    link="https://discord.com/developers/applications",
    link_label="Create the Discord application",
    steps=(
        "Choose New Application, and use it for Deskhand alone.",
        "On its Bot page, turn on Message Content Intent.",
        "On the same page, choose Reset Token.",
    ),
    tokens=(Token("discord_token", "Bot token", "It is on the application's Bot page."),),
    letting_in="For a private channel to be listed here, add the bot under its Permissions.",
)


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
    discord_admins: CommaList = ()
    """User ids. They are staff too."""
    discord_solved_tags: CommaList = ("solved", "resolved", "answered")
    discord_silence_seconds: float = Field(default=60, gt=0)
    """How long a socket may stay silent. Discord's heartbeats are about 41 seconds apart."""
    discord_timeout_seconds: float = Field(default=15, gt=0)
    """How long one call to the REST API may take, waits for rate limits included."""
    discord_history_calls_per_minute: int = Field(default=300, ge=1)
    """In syncs and rehearsals. Discord allows 3,000, and the bot needs the rest."""

    def platforms(self) -> dict[str, Platform]:
        chat = self._discord_chat if self.discord_token else None
        own = Platform(
            self.discord_channels, self.discord_staff_channel, chat, self.discord_admins, GUIDE
        )
        return {"discord": own} | super().platforms()

    def _discord_chat(self) -> Chat:
        from adapters.discord.chat import DiscordChat  # the SDK is slow to import

        return DiscordChat(self)
