"""Shows that the bot is on it. It is a courtesy, for which no reply ever waits."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence

from sqlmodel import col, select, update

from bot.chat import Chat, Message
from bot.conversation.bursts import Burst, burst_of
from bot.conversation.policy import ReplyPolicy, Speak
from bot.conversation.table import Move
from bot.store.json_columns import from_column
from bot.store.tables import ConversationRow, MessageRow
from bot.worker import Background
from storage.database import Database

# A platform may let a bot take off only 20 reactions a minute, and one that stayed would mislead.
MOST_IN_A_MINUTE = 15
MOST_READ_AT_ONCE = 3


class Indicators:
    def __init__(self, database: Database, chats: Mapping[str, Chat], policy: ReplyPolicy) -> None:
        self._database = database
        self._chats = chats
        self._policy = policy
        self._background = Background()
        self._reading = 0
        self._shown_at = defaultdict[str, deque[float]](lambda: deque(maxlen=MOST_IN_A_MINUTE))

    def show(self, row: MessageRow) -> None:
        if not row.turned_away and self._has_allowance(row.platform):
            self._background.run(self._show(row))

    def clear(self, row_ids: Sequence[int]) -> None:
        self._background.run(self._clear(row_ids))

    async def finish(self) -> None:
        if self._background.tasks:
            await asyncio.wait(self._background.tasks, timeout=3)

    async def _show(self, row: MessageRow) -> None:
        chat, message = self._chats[row.platform], from_column(Message, row.content)
        if self._policy.settings.is_shadowed(row.platform, row.channel):
            return
        burst = await asyncio.to_thread(self._alone, row)
        if burst.paused or burst.silenced:
            return
        # In a flood, reading each message twice would hold up the answers.
        if self._reading >= MOST_READ_AT_ONCE:
            return
        self._reading += 1
        try:
            decision = await self._policy.decide(chat, burst, reads_thread=False)
        finally:
            self._reading -= 1
        searches = decision.move in (Move.ANSWER, Move.BOTH, Move.RETRY)
        takes_a_while = searches or (row.has_unread_files and decision.move is not Move.SILENCE)
        if not takes_a_while or decision.speak is not Speak.ALWAYS:
            return
        if not self._has_allowance(row.platform):
            return
        self._shown_at[row.platform].append(time.monotonic())
        await chat.show_working(message, True)
        if not await asyncio.to_thread(self._note_shown, row.id):
            await chat.show_working(message, False)  # the reply was quicker

    async def _clear(self, row_ids: Sequence[int]) -> None:
        for message in await asyncio.to_thread(self._showing, row_ids):
            await self._chats[message.platform].show_working(message, False)

    def _has_allowance(self, platform: str) -> bool:
        shown_at = self._shown_at[platform]
        return len(shown_at) < MOST_IN_A_MINUTE or time.monotonic() - shown_at[0] > 60

    def _alone(self, row: MessageRow) -> Burst:
        with self._database.reading() as session:
            return burst_of(session, session.get_one(ConversationRow, row.conversation_id), [row])

    def _note_shown(self, row_id: int) -> bool:
        still_waiting = update(MessageRow).where(
            col(MessageRow.id) == row_id, col(MessageRow.waiting)
        )
        with self._database.writing() as session:
            return session.exec(still_waiting.values(shown_working=True)).rowcount == 1

    def _showing(self, row_ids: Sequence[int]) -> list[Message]:
        statement = select(MessageRow).where(
            col(MessageRow.id).in_(row_ids), MessageRow.shown_working
        )
        return [from_column(Message, row.content) for row in self._database.all(statement)]
