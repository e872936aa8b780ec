"""Tasks that an adapter does not wait for, and must still end when it stops."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

from storage.errors import DeskhandError

log = logging.getLogger(__name__)
T = TypeVar("T")


class Background:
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
