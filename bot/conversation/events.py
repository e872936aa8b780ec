"""The `Listener` that every chat adapter reports to. Staff are checked here, each time."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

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
from bot.conversation.edits import is_fresh
from bot.conversation.inbox import Intake
from bot.conversation.indicators import Indicators
from bot.setup.names import ChannelNames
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
    store_edit: Callable[[Message], bool]
    catch_ups: Mapping[str, CatchUp]
    channel_names: ChannelNames

    async def message_posted(self, message: Message) -> None:
        chat = self.chats[message.platform]
        await self.channel_names.learn_from(message, chat)
        if message.by_reply and await chat.is_staff(message.author):
            # An agent uses Reply to show what they mean, and is not asking the bot.
            message = replace(message, to_bot=False, by_reply=False)
        if (command := self.commands.named_in(message)) and await chat.is_staff(message.author):
            await asyncio.to_thread(self.commands.obey, command, message)
            return
        if (message.thread or message.replies_to) and not message.direct:
            target = await asyncio.to_thread(self.agent_replies.target_of, message)
            if target and await chat.is_staff(message.author):
                await asyncio.to_thread(self.agent_replies.step_in, message, target)
                return
        if (row := await self.intake.receive(message)) and not self.intake.is_behind:
            self.indicators.show(row)

    async def message_edited(self, message: Message) -> None:
        if not await asyncio.to_thread(self.store_edit, message) and is_fresh(message):
            await self.message_posted(message)  # it may mention the bot now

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
