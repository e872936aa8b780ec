"""Works through whatever the database says is due, each item under a lease."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Collection, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from storage.errors import DeskhandError
from storage.leases import Lease, Leases

log = logging.getLogger(__name__)
T = TypeVar("T")

POLL_SECONDS = 0.2
PAUSE_AFTER_ERROR_SECONDS = 2


@dataclass
class Worker:
    name: str
    leases: Leases
    due: Callable[[], Sequence[str]]
    work: Callable[[str, Lease], Awaitable[None]]
    workers: int
    has_room: Callable[[str, Collection[str]], bool] = lambda item, in_hand: True
    """It can hold an item back because of those that are in hand."""

    def __post_init__(self) -> None:
        self._in_hand: dict[str, asyncio.Task[None]] = {}
        self._woken = asyncio.Event()
        self._stopping = False

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """Make `run` return once the work in hand is done."""
        self._stopping = True
        self.wake()

    async def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            await self._take_what_is_due()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), POLL_SECONDS)
        # A last look, so that replies which were just written still go out.
        await self._take_what_is_due()
        await asyncio.gather(*self._in_hand.values())

    async def _take_what_is_due(self) -> None:
        if len(self._in_hand) >= self.workers:
            return
        try:
            for item in await asyncio.to_thread(self.due):
                if len(self._in_hand) >= self.workers:
                    break
                if item in self._in_hand or not self.has_room(item, self._in_hand):
                    continue
                if lease := await asyncio.to_thread(self.leases.take, f"{self.name}:{item}"):
                    self._in_hand[item] = asyncio.create_task(self._finish(item, lease))
        except Exception as error:
            await self._pause_after(error, "Looking for work")

    async def _finish(self, item: str, lease: Lease) -> None:
        try:
            await self.work(item, lease)
        except Exception as error:
            await self._pause_after(error, f"Work on {item}")
        finally:
            try:
                await asyncio.to_thread(lease.release)
            finally:
                del self._in_hand[item]
                self.wake()

    async def _pause_after(self, error: Exception, what: str) -> None:
        unexpected = not isinstance(error, DeskhandError)
        log.error("%s (%s) failed: %s", what, self.name, error, exc_info=unexpected)
        await asyncio.sleep(PAUSE_AFTER_ERROR_SECONDS)


class Background:
    """Tasks that nobody waits for, and that must still end when their owner stops."""

    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()

    def run(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        # Whoever waited has reported an expected failure, or has reported giving up.
        if error and not isinstance(error, DeskhandError):
            log.error("A background task failed.", exc_info=error)

    async def cancel(self) -> None:
        tasks = list(self.tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
