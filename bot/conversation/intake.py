"""Stores messages ahead of all other work, because a platform waits only three seconds."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack

from bot.chat import Message
from bot.conversation.inbox import Inbox
from bot.store.tables import MessageRow

BEHIND_AT = 5


class Intake:
    def __init__(self, inbox: Inbox, urgent: Callable[[], AbstractContextManager[None]]) -> None:
        """Syncs give way for as long as `urgent` is entered."""
        self._inbox = inbox
        self._urgent = urgent
        self._hurrying = ExitStack()
        # Threads that fight over the database's lock are slower than a line, and far less fair.
        self._lines: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._in_line = 0
        self.is_behind = False

    async def receive(self, message: Message) -> MessageRow | None:
        self._in_line += 1
        if self._in_line >= BEHIND_AT and not self.is_behind:
            self.is_behind = True
            self._hurrying.enter_context(self._urgent())
        try:
            async with self._lines[message.platform]:
                return await asyncio.to_thread(self._inbox.receive, message)
        finally:
            self._in_line -= 1
            if not self._in_line:
                self.is_behind = False
                self._hurrying.close()
