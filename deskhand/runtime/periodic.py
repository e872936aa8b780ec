"""Upkeep that repeats for as long as the service runs."""

import logging
import threading
from collections.abc import Callable

from storage.errors import DeskhandError

log = logging.getLogger(__name__)

PAUSE_AFTER_FAILURE_SECONDS = 2


class Chore:
    """A chore is safe to cut short, so its thread does not hold up the exit."""

    def __init__(self, name: str, work: Callable[[], object], every_seconds: float) -> None:
        self._name = name
        self._work = work
        self._every_seconds = every_seconds
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join(timeout=2)

    def _repeat(self) -> None:
        failure, pause = None, 0.0
        while not self._stopped.wait(pause):
            try:
                self._work()
            except Exception as error:
                if str(error) != failure:
                    unexpected = not isinstance(error, DeskhandError)
                    log.error("%s failed: %s", self._name, error, exc_info=unexpected)
                failure, pause = str(error), PAUSE_AFTER_FAILURE_SECONDS
            else:
                if failure is not None:
                    log.info("%s works again.", self._name)
                failure, pause = None, self._every_seconds
