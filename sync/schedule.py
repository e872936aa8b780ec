"""Keeps every source fresh while the bot runs.

When a source is due is a fact in the database, not in the scheduler, so it holds across restarts
and replicas. `Catalog.request_sync` makes a source due at once.
"""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from storage.database import DatabaseUnavailable
from sync.catalog import Catalog
from sync.change_runner import ChangeRunner
from sync.changes import Changes, State, expire_changes
from sync.settings import SyncSettings
from sync.syncer import Syncer

log = logging.getLogger(__name__)

# Threads start on demand, and a source holds at most one, so slow ones leave room for the rest.
MAX_PARALLEL_SYNCS = 32
EXPIRE_EVERY_SECONDS = 600

Work = Callable[[threading.Event], None]


class Schedule:
    def __init__(self, catalog: Catalog, syncer: Syncer, settings: SyncSettings) -> None:
        self._catalog = catalog
        self._syncer = syncer
        self._settings = settings
        self._threads = ThreadPoolExecutor(MAX_PARALLEL_SYNCS, "sync")
        self._stopping = threading.Event()
        self._looking = threading.Lock()
        self._in_hand: dict[str, threading.Event] = {}
        self._changes = Changes(syncer.database, catalog)
        self._runner = ChangeRunner(self._changes, catalog, syncer)
        self._expired_at = float("-inf")

    def start_due(self) -> None:
        """The scheduler calls this often."""
        changes, sources = self._changes.running(), self._catalog.all()
        # A sync gives way to an edit or a removal of its source.
        changing = {each.name for each in changes if each.state is State.APPLYING}
        steady = [each for each in sources if each.name not in changing]
        due: dict[str, Work] = {
            each.name: partial(self._sync, each.name)
            for each in steady
            if each.is_due(self._settings.sync_minutes)
        }
        due |= {each.lease_name: partial(self._runner.run, each.id) for each in changes}
        wanted = {each.name for each in steady}
        wanted |= {each.lease_name for each in changes if each.state is not State.CUT_SHORT}
        with self._looking:
            for name, work in due.items():
                if name not in self._in_hand and not self._stopping.is_set():
                    self._in_hand[name] = stop = threading.Event()
                    self._threads.submit(self._do, name, work, stop)
            for name in self._in_hand.keys() - wanted:
                self._in_hand[name].set()
        if time.monotonic() - self._expired_at > EXPIRE_EVERY_SECONDS:
            self._expired_at = time.monotonic()
            expire_changes(self._syncer.database)

    def stop(self) -> None:
        """Return once running syncs have stored the batch in hand."""
        with self._looking:
            for stop in (self._stopping, *self._in_hand.values()):
                stop.set()
        self._threads.shutdown()

    def _do(self, name: str, work: Work, stop: threading.Event) -> None:
        try:
            work(stop)
        except Exception as error:
            unexpected = not isinstance(error, DatabaseUnavailable)
            log.warning("The sync of '%s' has to wait: %s", name, error, exc_info=unexpected)
        finally:
            with self._looking:
                del self._in_hand[name]

    def _sync(self, name: str, stop: threading.Event) -> None:
        report = self._syncer.run_if_due(name, stop)
        if report is None:
            return
        for warning in report.warnings:
            log.warning("%s: %s", name, warning)
        if report.ok or stop.is_set():
            log.info("Synced '%s': %s.", name, report.summary)
        else:
            log.error("The sync of '%s' failed: %s", name, report.error)
