"""Gives each burst of waiting messages its one response."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.answers import Answer
from bot.chat import Chat
from bot.conversation.bursts import Burst, waiting_burst
from bot.conversation.inbox import Intake
from bot.conversation.indicators import Indicators
from bot.conversation.limits import in_fair_order
from bot.conversation.moves import Moves
from bot.conversation.policy import ReplyPolicy
from bot.conversation.recording import Recorder
from bot.worker import Worker
from storage.database import Database
from storage.leases import Lease, Leases


@dataclass
class Responder:
    database: Database
    leases: Leases
    chats: Mapping[str, Chat]
    policy: ReplyPolicy
    moves: Moves
    recorder: Recorder
    indicators: Indicators
    on_answer: Callable[[Answer], None]
    intake: Intake

    def __post_init__(self) -> None:
        self.worker = Worker("conversation", self.leases, self._due, self._respond, workers=2)

    async def _respond(self, conversation_id: str, lease: Lease) -> None:
        burst = await asyncio.to_thread(self._waiting_burst, int(conversation_id))
        if burst is None:
            return
        decision = await self.policy.decide(self.chats[burst.conversation.platform], burst)
        response = await asyncio.to_thread(self.moves.prepare, burst, decision)
        if await asyncio.to_thread(self.recorder.commit, burst, response, lease):
            self.indicators.clear(burst.row_ids)
            if response.answer:
                self.on_answer(response.answer)

    def _due(self) -> list[str]:
        if self.intake.is_behind:
            return []
        with self.database.reading() as session:
            return [str(row_id) for row_id in in_fair_order(session, list(self.chats))]

    def _waiting_burst(self, conversation_id: int) -> Burst | None:
        with self.database.reading() as session:
            return waiting_burst(session, conversation_id)
