"""The `Listener` that every chat adapter reports to. Staff are checked here, each time."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.chat import (
    Chat,
    ChatRefused,
    ChatUnavailable,
    Click,
    Deletion,
    Form,
    Message,
    Post,
    Reaction,
)
from bot.conversation.catch_up import CatchUp
from bot.conversation.clicks import Clicks, is_for_staff
from bot.conversation.commands import Commands
from bot.conversation.inbox import Intake
from bot.conversation.indicators import Indicators
from bot.staff.handover.relay import AgentReplies

log = logging.getLogger(__name__)


@dataclass
class EventRouter:
    chats: Mapping[str, Chat]
    intake: Intake
    indicators: Indicators
    agent_replies: AgentReplies
    commands: Commands
    clicks: Clicks
    forget_deleted: Callable[[Deletion], None]
    catch_ups: Mapping[str, CatchUp]

    async def message_posted(self, message: Message) -> None:
        chat = self.chats[message.platform]
        if (command := self.commands.named_in(message)) and await chat.is_staff(message.author):
            await asyncio.to_thread(self.commands.obey, command, message)
            return
        is_reply = bool(message.thread or message.replies_to)
        if is_reply and not (message.to_bot or message.direct):
            target = await asyncio.to_thread(self.agent_replies.target_of, message)
            if target and await chat.is_staff(message.author):
                await asyncio.to_thread(self.agent_replies.step_in, message, target)
                return
        if row := await self.intake.receive(message):
            self.indicators.show(row)

    async def clicked(self, click: Click) -> Post | Form | None:
        chat = self.chats[click.platform]
        try:
            by_staff = is_for_staff(click) and await chat.is_staff(click.person)
        except (ChatRefused, ChatUnavailable) as error:
            log.warning("A button was not acted on: %s", error)
            return Post("I could not check that you are staff. Please press it again.")
        return await asyncio.to_thread(self.clicks.act_on, click, by_staff)

    async def reacted(self, reaction: Reaction) -> None:
        await asyncio.to_thread(self.clicks.count, reaction)

    async def deleted(self, deletion: Deletion) -> None:
        await asyncio.to_thread(self.forget_deleted, deletion)

    def events_were_missed(self, platform: str) -> None:
        self.catch_ups[platform].events_were_missed()
