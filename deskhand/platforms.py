from bot.chat import Chat
from deskhand.settings import Settings


def configured_chats(settings: Settings) -> dict[str, Chat]:
    chats: list[Chat] = []
    if settings.slack_bot_token or settings.slack_app_token:
        from adapters.slack.chat import SlackChat

        chats.append(SlackChat(settings))
    if settings.discord_token:
        from adapters.discord.chat import DiscordChat

        chats.append(DiscordChat(settings))
    return {chat.platform: chat for chat in chats}
