"""Keeps the reading of history to a share of a platform's rate limit."""

import asyncio
import threading
import time
from collections import deque
from functools import cache

MINUTE = 60


class Allowance:
    def __init__(self, calls_a_minute: int) -> None:
        self._turns: deque[float] = deque(maxlen=calls_a_minute)
        self._booking = threading.Lock()

    async def wait(self) -> None:
        with self._booking:
            is_spent = len(self._turns) == self._turns.maxlen
            turn = max(time.monotonic(), self._turns[0] + MINUTE if is_spent else 0)
            self._turns.append(turn)
        await asyncio.sleep(turn - time.monotonic())


@cache
def allowance_for(address: str, calls_a_minute: int) -> Allowance:
    """One for the whole process, where several syncs and a rehearsal may read side by side."""
    return Allowance(calls_a_minute)
