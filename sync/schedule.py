"""Keeps every source fresh while the bot runs.

When a source is due is a fact in the database, not in the scheduler, so it holds across restarts
and replicas. `Catalog.request_sync` makes a source due at once.
"""

import logging
import threading

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from storage.database import DatabaseUnavailable
from storage.values import now
from sync.catalog import Catalog
from sync.settings import SyncSettings
from sync.syncer import Syncer

log = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.5
# Threads start on demand, and a source holds at most one, so slow ones leave room for the rest.
MAX_PARALLEL_SYNCS = 32


class Schedule:
    def __init__(self, catalog: Catalog, syncer: Syncer, settings: SyncSettings) -> None:
        self._catalog = catalog
        self._syncer = syncer
        self._settings = settings
        self._scheduler: BackgroundScheduler | None = None
        self._stopping = threading.Event()
        self._looking = threading.Lock()
        self._in_hand: set[str] = set()
        self._database_is_down = False

    def start(self) -> None:
        # It would log every look, and warn of each one that a slow database delays.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self._stopping.clear()
        self._in_hand.clear()
        scheduler = self._scheduler = BackgroundScheduler(
            executors={
                "default": ThreadPoolExecutor(1),
                "syncs": ThreadPoolExecutor(MAX_PARALLEL_SYNCS),
            },
            job_defaults={"coalesce": True, "misfire_grace_time": None},
            timezone="UTC",
        )
        scheduler.add_job(
            self._look, "interval", [scheduler], seconds=LOOK_EVERY_SECONDS, next_run_time=now()
        )
        scheduler.start()

    def stop(self) -> None:
        """Return once running syncs have stored the batch in hand."""
        # Shutting down waits for jobs while it holds the lock that `add_job` needs.
        with self._looking:
            self._stopping.set()
        if self._scheduler is not None:
            self._scheduler.shutdown()
            self._scheduler = None

    def _look(self, scheduler: BackgroundScheduler) -> None:
        due = self._due()
        with self._looking:
            for name in due:
                if name not in self._in_hand and not self._stopping.is_set():
                    self._in_hand.add(name)
                    scheduler.add_job(self._sync, args=[name], executor="syncs")

    def _due(self) -> list[str]:
        try:
            sources = self._catalog.all()
        except DatabaseUnavailable as error:
            if not self._database_is_down:
                log.warning("Syncs wait for the database: %s", error)
            self._database_is_down = True
            return []
        self._database_is_down = False
        return [source.name for source in sources if source.is_due(self._settings.sync_minutes)]

    def _sync(self, name: str) -> None:
        try:
            report = self._syncer.run_if_due(name, self._stopping)
        except DatabaseUnavailable as error:
            log.warning("The sync of '%s' waits for the database: %s", name, error)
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
