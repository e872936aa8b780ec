"""Does the slow part of a change to a source: its dry run, its first sync or its removal."""

from dataclasses import replace
from threading import Event

from storage.database import DatabaseUnavailable
from storage.errors import DeskhandError
from storage.leases import Lease, LeaseLost
from sync.catalog import Catalog, lease_name
from sync.changes import Change, Changes, State
from sync.report import SyncReport
from sync.syncer import Syncer

# A source that takes its process down must not do so for ever.
MOST_STARTS = 3


class ChangeRunner:
    def __init__(self, changes: Changes, catalog: Catalog, syncer: Syncer) -> None:
        self._changes = changes
        self._catalog = catalog
        self._syncer = syncer

    def run(self, id: int, stop: Event) -> None:
        """Unless another process is at it. What is interrupted starts again, here or elsewhere."""
        change, leases = self._changes.find(id), self._syncer.leases
        if change is None or change.lease_name in (held := leases.held()):
            return
        if change.state is State.APPLYING and lease_name(change.name) in held:
            return
        if lease := leases.take(change.lease_name):
            with lease:
                if (change := self._changes.find(id)) and change.is_running:
                    self._changes.note_start(id)
                    self._finish(change, self._attempt(change, lease, stop), lease, stop)

    def _attempt(self, change: Change, lease: Lease, stop: Event) -> SyncReport:
        name, is_dry = change.name, change.state is not State.APPLYING
        if change.starts >= MOST_STARTS:
            error = f"It broke off {MOST_STARTS} times. The log may say why; try again."
            return SyncReport(name, error=error, dry_run=is_dry)
        try:
            if change.after is None:
                removed = self._syncer.remove(name) if self._catalog.find(name) else 0
                return SyncReport(name, removed=removed)
            # The dry run shows all that would go, and confirming it allows that.
            return self._syncer.add(
                change.after,
                dry_run=is_dry,
                allow_mass_delete=is_dry or change.allows_mass_delete,
                progress=lease.note_progress,
                stop=stop,
            )
        except (DatabaseUnavailable, LeaseLost):
            raise
        except DeskhandError as error:
            return SyncReport(name, error=str(error), dry_run=is_dry)

    def _finish(self, change: Change, report: SyncReport, lease: Lease, stop: Event) -> None:
        if stop.is_set() and not report.ok:
            if (current := self._changes.find(change.id)) and current.state is State.CUT_SHORT:
                self._changes.finish(change, replace(report, error=None), lease, is_partial=True)
            return
        status = self._catalog.find(change.name)
        took_effect = not report.dry_run and (status.spec if status else None) == change.after
        self._changes.finish(change, report, lease, took_effect=took_effect)
