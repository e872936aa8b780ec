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
from bot.staff.channel import report_problem, where
from bot.staff.handover.handovers import locked_conversation, request_person
from bot.staff.tables import Reason
from bot.store.conversations import waiting_messages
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
    on_answer: Callable[[Answer, bool], None]
    """Also told whether a new post is on its way."""
    intake: Intake
    refresh_settings: Callable[[], None]

    def __post_init__(self) -> None:
        self.worker = Worker(
            "conversation", self.leases, self._due, self._respond, 2, set_aside=self._set_aside
        )

    async def _respond(self, conversation_id: str, lease: Lease) -> None:
        burst = await asyncio.to_thread(self._waiting_burst, int(conversation_id))
        if burst is None:
            return
        decision = await self.policy.decide(self.chats[burst.conversation.platform], burst)
        response = await asyncio.to_thread(self.moves.prepare, burst, decision)
        if turn := await asyncio.to_thread(self.recorder.commit, burst, response, lease):
            self.indicators.clear(burst.row_ids)
            if response.answer:
                self.on_answer(response.answer, turn.has_queued_the_answer)

    def _set_aside(self, conversation_id: str, error: Exception) -> None:
        """A person takes it, and the card is how staff hear of it."""
        with self.database.writing() as session:
            conversation = locked_conversation(self.database, session, int(conversation_id))
            waiting = waiting_messages(session, conversation.id)
            for row in waiting:
                row.waiting = False
            conversation.due_at = None
            question = "\n".join(str(row.content.get("text", "")) for row in waiting)
            if waiting and not request_person(session, conversation, question, None, Reason.ERROR):
                what = f"**I could not handle a customer's message** · {where(conversation)}"
                settings = self.recorder.settings
                report_problem(self.database, session, settings, "conversation", what, error)

    def _due(self) -> list[str]:
        if self.intake.is_behind:
            return []
        with self.database.reading() as session:
            return [str(row_id) for row_id in in_fair_order(session, list(self.chats))]

    def _waiting_burst(self, conversation_id: int) -> Burst | None:
        self.refresh_settings()  # another replica may just have learned that it is shadowed
        with self.database.reading() as session:
            return waiting_burst(session, conversation_id)
