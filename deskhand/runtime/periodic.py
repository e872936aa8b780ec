"""Everything that repeats for as long as the service runs, on one APScheduler.

It follows the wall clock, so setting that back delays its jobs by as much.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from datetime import timedelta
from inspect import iscoroutinefunction
from typing import Any

from apscheduler.executors.base import BaseExecutor
from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler

from storage.errors import DeskhandError
from storage.values import now

log = logging.getLogger(__name__)

LONGEST_RETRY_SECONDS = 10
STOP_WAIT_SECONDS = 2


class Periodic:
    """A job runs at once, never overlaps itself, and must be safe to cut short."""

    def __init__(self) -> None:
        # It would log every run, and warn of each one that a slow job makes it skip.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self._is_stopped = False
        self._threads = _DaemonThreads()
        self._coroutines: dict[str, futures.Future[object]] = {}
        self._failures: dict[str, tuple[str, float]] = {}
        self._scheduler = BackgroundScheduler(
            executors={"default": self._threads},
            job_defaults={"coalesce": True, "misfire_grace_time": None},
            timezone="UTC",
        )
        self._scheduler.start()

    def every(self, seconds: float, name: str, work: Callable[[], Any]) -> None:
        """A coroutine function runs on the caller's event loop."""
        loop = asyncio.get_running_loop() if iscoroutinefunction(work) else None
        self._scheduler.add_job(
            self._run, "interval", [name, work, loop], id=name, seconds=seconds, next_run_time=now()
        )

    def stop(self) -> None:
        """Blocks, so call it off the event loop."""
        self._is_stopped = True
        self._scheduler.shutdown(wait=False)
        for coroutine in list(self._coroutines.values()):
            coroutine.cancel()
        for thread in self._threads.latest.values():
            thread.join(STOP_WAIT_SECONDS)

    def _run(
        self, name: str, work: Callable[[], Any], loop: asyncio.AbstractEventLoop | None
    ) -> None:
        failure, pause = self._failures.pop(name, (None, 0.0))
        try:
            if loop:
                self._coroutines[name] = asyncio.run_coroutine_threadsafe(work(), loop)
                if self._is_stopped:  # `stop` looked before it was listed
                    self._coroutines[name].cancel()
                self._coroutines[name].result()
            else:
                work()
        except futures.CancelledError:
            return
        except Exception as error:
            if str(error) != failure:
                unexpected = not isinstance(error, DeskhandError)
                log.error("%s failed: %s", name, error, exc_info=unexpected)
            pause = min(2 * pause + 0.5, LONGEST_RETRY_SECONDS)
            self._failures[name] = (str(error), pause)
            with suppress(JobLookupError):  # it has been stopped
                self._scheduler.modify_job(name, next_run_time=now() + timedelta(seconds=pause))
        else:
            if failure is not None:
                log.info("%s works again.", name)


class _DaemonThreads(BaseExecutor):  # type: ignore[misc]
    """A pool's threads would hold up the exit for as long as an index takes to rebuild."""

    def __init__(self) -> None:
        super().__init__()
        self.latest: dict[str, threading.Thread] = {}

    def _do_submit_job(self, job: Any, _: object) -> None:
        def run() -> None:
            job.func(*job.args)
            self._run_job_success(job.id, [])

        self.latest[job.id] = threading.Thread(target=run, name=job.id, daemon=True)
        self.latest[job.id].start()
