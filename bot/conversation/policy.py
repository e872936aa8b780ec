"""Whether the bot should speak."""

import logging
from collections.abc import Sequence
from enum import Enum, auto

from bot.answering.small_talk import asks_for_help, could_be_keywords
from bot.chat import Chat, ChatRefused, Message
from bot.conversation.escalation import Escalation, Need
from bot.settings import BotSettings, Mode
from bot.store.conversations import words_of

log = logging.getLogger(__name__)


class Speak(Enum):
    ALWAYS = auto()
    IF_CONFIDENT = auto()
    NEVER = auto()


class ReplyPolicy:
    def __init__(self, settings: BotSettings, escalation: Escalation, english: bool) -> None:
        self._escalation = escalation
        self._settings = settings
        self._english = english

    def is_shadowed(self, message: Message) -> bool:
        return self._settings.channel(message.platform, message.channel).mode is Mode.SHADOW

    def among_staff(self, message: Message) -> bool:
        return message.channel == self._settings.staff_channel(message.platform)

    def need_in(self, burst: Sequence[Message]) -> Need | None:
        """Why these messages are for a person rather than for the bot."""
        if self.among_staff(burst[-1]):
            return None
        return self._escalation.need_in([words_of(message) for message in burst])

    async def for_burst(self, chat: Chat, burst: Sequence[Message], has_replied: bool) -> Speak:
        if any(message.to_bot or message.direct for message in burst):
            return Speak.ALWAYS
        latest = burst[-1]
        mode = self._settings.channel(latest.platform, latest.channel).mode
        invited = Speak.IF_CONFIDENT if mode is Mode.CONFIDENT else Speak.ALWAYS
        if has_replied:
            return invited
        if not self.among_staff(latest) and await _is_staff(chat, latest):
            return Speak.NEVER
        text = "\n".join(words_of(message) for message in burst)
        if any(message.title for message in burst) or asks_for_help(text) or self.need_in(burst):
            return invited
        # Outside English a statement may well be a problem report, so let the evidence decide.
        return Speak.IF_CONFIDENT if could_be_keywords(text) or not self._english else Speak.NEVER


async def _is_staff(chat: Chat, message: Message) -> bool:
    try:
        return await chat.is_staff(message.author)
    except ChatRefused as error:  # such as a deleted user group, which must not stop all answers
        log.error("%s", error)
        return False
