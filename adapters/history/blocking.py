"""Lets a sync or a rehearsal, which block, read a channel through an adapter of their own."""

import asyncio
import threading
from collections.abc import Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from bot.chat import Chat
from sync.source import Stopped

T = TypeVar("T")
_LOOK_UP_SECONDS = 0.2


class Waiter:
    """Runs coroutines on a thread of its own, since the caller's may have an event loop."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._thread = ThreadPoolExecutor(1, "history")
        self._runner = asyncio.Runner()

    def __call__(self, work: Awaitable[T], stoppable: bool = True) -> T:
        async def until_stopped() -> T:
            task = asyncio.ensure_future(work)
            while not (await asyncio.wait([task], timeout=_LOOK_UP_SECONDS))[0]:
                if stoppable and self._stop.is_set():
                    task.cancel()
                    raise Stopped
            return task.result()

        try:
            return self._thread.submit(self._runner.run, until_stopped()).result()
        except KeyboardInterrupt:
            self._stop.set()  # or closing would wait for the rate limit
            raise

    def close(self) -> None:
        self._thread.submit(self._runner.close)
        self._thread.shutdown()


@contextmanager
def waiting(stop: threading.Event, chat: Chat | None) -> Iterator[Waiter]:
    wait = Waiter(stop)
    try:
        yield wait
    finally:
        if chat:
            wait(chat.stop(), stoppable=False)
        wait.close()
