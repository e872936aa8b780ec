"""What every adapter needs to keep a socket open."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from storage.errors import DeskhandError

log = logging.getLogger(__name__)
T = TypeVar("T")


class Background:
    """Tasks that an adapter does not wait for, and must still end when it stops."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def run(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        # Whoever waited has reported an expected failure, or has reported giving up.
        if error and not isinstance(error, DeskhandError):
            log.error("A background task failed.", exc_info=error)

    async def cancel(self) -> None:
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class GapLog:
    """Tells the operator when a socket was lost, and how long the bot was deaf."""

    def __init__(self, platform: str, on_return: Callable[[], None]) -> None:
        self._on_return = on_return
        self._platform = platform
        self._since: float | None = None

    def lost(self, last_heard: float) -> None:
        if self._since is None:
            self._since = last_heard
            log.warning("Lost the connection to %s.", self._platform)

    def regained(self) -> None:
        if self._since is not None:
            gap = time.time() - self._since
            self._since = None
            log.warning("Reconnected to %s after a gap of up to %.1f s.", self._platform, gap)
            self._on_return()
