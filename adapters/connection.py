"""Tells the operator when a socket was lost, and how long the bot was deaf."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


class GapLog:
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
