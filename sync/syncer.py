"""Syncs sources, each by one process at a time, and records how it went."""

import logging
from dataclasses import dataclass, replace
from threading import Event

from retrieval.documents import Kind
from retrieval.library import Library
from storage.database import Database, DatabaseUnavailable
from storage.errors import DeskhandError
from storage.leases import Lease, LeaseLost, Leases
from sync.catalog import Catalog, SourceStatus, lease_name
from sync.pipeline.nesting import withdraw_from_others
from sync.pipeline.run import Progress, Run, RunOptions
from sync.report import SyncReport, left_out
from sync.settings import SyncSettings
from sync.source import SourceSpec, Stopped
from sync.sources.registry import Registry
from sync.uploads import Uploads

log = logging.getLogger(__name__)


@dataclass
class Syncer:
    database: Database
    leases: Leases
    library: Library
    settings: SyncSettings
    sources: Registry

    def __post_init__(self) -> None:
        self._catalog = Catalog(self.database, self.sources)
        self._uploads = Uploads(self.database)

    def add(
        self,
        spec: SourceSpec,
        *,
        dry_run: bool = False,
        allow_mass_delete: bool = False,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> SyncReport:
        """Register and sync. A new source that fails with nothing stored is not kept."""
        spec = self._catalog.resolve(spec)
        known = self._catalog.find(spec.name)
        options = RunOptions(allow_mass_delete, progress, stop or Event())
        if dry_run:
            status = (
                SourceStatus(spec, known.checkpoint, known.read_with)
                if known
                else SourceStatus(spec)
            )
            return self._sync(status, None, options)
        # Taken first, so that a running schedule does not get to the new source before us.
        with self.leases.wait_for(lease_name(spec.name)) as lease:
            status = self._catalog.get(self._catalog.add(spec).name)
            if known and known.spec.location != spec.location:
                self._uploads.discard(known.spec.location)
            report = None
            try:
                notes = withdraw_from_others(
                    status.spec, self.sources, self._catalog, self.library, self.leases
                )
                report = self._sync(status, lease, options)
            finally:
                failed = report is None or not report.ok
                if failed and not known and spec.name not in self.library.counts():
                    self._catalog.remove(spec.name)
        return replace(report, warnings=(*notes, *report.warnings))

    def run(
        self,
        name: str,
        *,
        dry_run: bool = False,
        allow_mass_delete: bool = False,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> SyncReport:
        """Sync one source. Its failure is in the report; only an unknown name is raised.

        Setting `stop` ends the sync after the batch in hand.
        """
        status = self._catalog.get(name)
        options = RunOptions(allow_mass_delete, progress, stop or Event())
        if dry_run:
            return self._sync(status, None, options)
        with self.leases.wait_for(lease_name(name)) as lease:
            return self._sync(self._catalog.get(name), lease, options)

    def run_if_due(self, name: str, stop: Event) -> SyncReport | None:
        """Sync the source unless another process is doing so or just has."""
        lease = self.leases.take(lease_name(name))
        if lease is None:
            return None
        with lease:
            status = self._catalog.find(name)
            if status is None or not status.is_due(self.settings.sync_minutes):
                return None
            return self._sync(status, lease, RunOptions(stop=stop))

    def remove(self, name: str) -> int:
        """Delete a source and its documents; return how many there were."""
        location = self._catalog.get(name).spec.location
        with self.leases.wait_for(lease_name(name)) as lease:
            # If this is cut short, the next sync must not believe that it has read them already.
            self._catalog.save_checkpoint(name, None, "", lease)
            removed = self.library.remove(name, self.library.keys(name))
            self._catalog.remove(name)
            self._uploads.discard(location)
        return removed

    def _sync(self, status: SourceStatus, lease: Lease | None, options: RunOptions) -> SyncReport:
        run = Run(self.database, self._catalog, self.library, self.settings, status, lease, options)
        error = None
        try:
            run.execute(self.sources.type_of(status.spec))
        except (Stopped, LeaseLost, DatabaseUnavailable) as interruption:
            # Not the source's fault, so it is not recorded and the source stays due.
            return run.tally.report(status.name, str(interruption), dry_run=lease is None)
        except DeskhandError as failure:
            error = str(failure)
        except Exception as failure:
            log.exception("The sync of '%s' broke off.", status.name)
            error = f"Unexpected {type(failure).__name__}; the log shows where. Please report it."
        report = run.tally.report(status.name, error, dry_run=lease is None)
        if lease:
            try:
                self._record(status, report, run.lists_everything, lease)
            except (LeaseLost, DatabaseUnavailable) as interruption:
                return replace(report, error=error or str(interruption))
        return report

    def _record(
        self, status: SourceStatus, report: SyncReport, lists_everything: bool, lease: Lease
    ) -> None:
        is_news = report.skip_counts or (report.ok and lists_everything)
        skipped = left_out(report) if is_news else None
        self._catalog.record_attempt(status, report.error, lease, skipped)
        # An export of tickets is not redacted, and no erasure could reach into it.
        kinds = {status.spec.kind, *(table.kind for table in report.tables)}
        if report.ok and (report.tickets or Kind.TICKET in kinds):
            self._uploads.discard(status.spec.location)
