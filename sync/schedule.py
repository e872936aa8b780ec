"""Keeps every source fresh while the bot runs.

When a source is due is a fact in the database, not in the scheduler, so it holds across restarts
and replicas. `Catalog.request_sync` makes a source due at once.
"""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from storage.database import DatabaseUnavailable
from sync.catalog import Catalog
from sync.settings import SyncSettings
from sync.syncer import Syncer

log = logging.getLogger(__name__)

# Threads start on demand, and a source holds at most one, so slow ones leave room for the rest.
MAX_PARALLEL_SYNCS = 32


class Schedule:
    def __init__(self, catalog: Catalog, syncer: Syncer, settings: SyncSettings) -> None:
        self._catalog = catalog
        self._syncer = syncer
        self._settings = settings
        self._threads = ThreadPoolExecutor(MAX_PARALLEL_SYNCS, "sync")
        self._stopping = threading.Event()
        self._looking = threading.Lock()
        self._in_hand: set[str] = set()

    def start_due(self) -> None:
        """The scheduler calls this often."""
        due = [s.name for s in self._catalog.all() if s.is_due(self._settings.sync_minutes)]
        with self._looking:
            for name in due:
                if name not in self._in_hand and not self._stopping.is_set():
                    self._in_hand.add(name)
                    self._threads.submit(self._sync, name)

    def stop(self) -> None:
        """Return once running syncs have stored the batch in hand."""
        with self._looking:
            self._stopping.set()
        self._threads.shutdown()

    def _sync(self, name: str) -> None:
        try:
            report = self._syncer.run_if_due(name, self._stopping)
        except Exception as error:
            unexpected = not isinstance(error, DatabaseUnavailable)
            log.warning("The sync of '%s' has to wait: %s", name, error, exc_info=unexpected)
            return
        finally:
            self._in_hand.discard(name)
        if report is None:
            return
        for warning in report.warnings:
            log.warning("%s: %s", name, warning)
        if report.ok or self._stopping.is_set():
            log.info("Synced '%s': %s.", name, report.summary)
        else:
            log.error("The sync of '%s' failed: %s", name, report.error)
