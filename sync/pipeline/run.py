"""One pass over one source."""

import json
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from threading import Event as Signal

from retrieval.documents import Audience, Document, DocumentKey, Kind, digest, is_thread
from retrieval.library import Library
from retrieval.redaction import Redactor
from storage.database import Database
from storage.leases import Lease
from sync import source as events
from sync.catalog import Catalog, SourceStatus
from sync.cleaning import ARTICLE_RULES_VERSION
from sync.erasure import Erased, requester_key
from sync.exposure import Exposure
from sync.flaws import FlawLog
from sync.pipeline.batch import Batch, label
from sync.pipeline.cache import SourceCache
from sync.pipeline.deletions import Deletions
from sync.pipeline.moves import Arrivals
from sync.pipeline.nesting import MOVED_FROM_STAFF, lost_staff_texts, staff_sources
from sync.pipeline.preparing import TICKET_RULES_VERSION, Prepared, prepare, with_audience
from sync.pipeline.rereading import is_reread
from sync.report import REQUESTER_ERASED, Tally
from sync.settings import SyncSettings
from sync.source import SourceContext, SourceFailed, SourceSpec, SourceType, Stopped, Ticket
from sync.uploads import Uploads

log = logging.getLogger(__name__)

Progress = Callable[[int, int | None], None]
"""Told how many items have been read, and how many are expected if that is known."""


@dataclass(frozen=True)
class RunOptions:
    allow_mass_delete: bool = False
    progress: Progress | None = None
    stop: Signal = field(default_factory=Signal)


class Run:
    def __init__(
        self,
        database: Database,
        catalog: Catalog,
        library: Library,
        settings: SyncSettings,
        status: SourceStatus,
        lease: Lease | None,
        options: RunOptions,
    ) -> None:
        """Without a lease it is a dry run."""
        self._flaws = FlawLog(database, status.name)
        self._exposure = Exposure(database, status.name, dry_run=lease is None)
        self.tally = Tally(self._exposure, self._flaws)
        self.lists_everything = False
        self._uploads = Uploads(database)
        self._catalog = catalog
        self._library = library
        self._settings = settings
        self._status = status
        self._name = status.name
        self._lease = lease
        self._options = options
        self._read_with = _fingerprint(status.spec, settings)
        self._is_rereading = status.is_rereading or status.read_with not in ("", self._read_with)
        self._cache = SourceCache(database, self._name, self._read_with)
        self._batch = Batch(library, self._cache, self._flaws, self._name, lease, self.tally)
        self._redactor = Redactor(keep=settings.company_contacts)
        self._requester_key = requester_key(database, create=lease is not None)
        self._erased = Erased(database, self._requester_key, self._name)
        self._deletions = Deletions(self._name, set())
        self._arrivals = Arrivals()
        self._lost: dict[str, Arrivals] = {}
        self._faltered: str | None = None
        self._open_channels: events.OpenChannels | None = None
        self._done = 0
        self._expected: int | None = None

    def execute(self, source_type: SourceType) -> None:
        checkpoint = self._status.checkpoint
        if self._status.read_with != self._read_with:
            self._start_over()
            checkpoint = None
        spec, stop = self._status.spec, self._options.stop
        staff = staff_sources(self._catalog, spec)
        self._lost = lost_staff_texts(staff, source_type, self._library)
        rules = _fingerprint(replace(spec, audience=None), self._settings)
        parts = (self._settings, self._look_up, stop, staff, self._uploads, rules)
        context = SourceContext(spec, *parts)
        with source_type.open(context) as source:
            self.lists_everything = source.lists_everything
            if source.lists_everything:
                self._deletions = Deletions(self._name, self._library.keys(self._name))
            self._take_in(source.read(checkpoint))
            if source.lists_everything:
                self._follow_moves()
                self._delete_missing()
        if self._faltered:
            raise SourceFailed(self._faltered)

    def _look_up(self, name: str) -> events.CacheEntry | None:
        return self._cache.look_up(name, self._deletions.stored)

    def _start_over(self) -> None:
        """Read everything again under new options. The audience cannot wait for the source."""
        if self._lease:
            self._relabel()
            self._catalog.save_checkpoint(self._name, None, self._read_with, self._lease)

    def _labelled(self, document: Document) -> Document:
        """A thread becomes public only once its source has found its channel open to everyone."""
        chosen, known = self._status.spec.audience, self._open_channels
        if chosen is not Audience.PUBLIC or not is_thread(document.id):
            return with_audience(document, chosen)
        if known is None:
            return document
        is_public = document.id.startswith(known.prefixes) and (
            document.audience is Audience.PUBLIC or not known.is_personal(document.text)
        )
        return with_audience(document, chosen if is_public else Audience.STAFF)

    def _relabel(self) -> None:
        batch = Batch(self._library, self._cache, self._flaws, self._name, self._lease, Tally())
        relabelled = 0
        for _, stored in self._library.documents(self._name):
            document = self._labelled(stored)
            if document != stored:
                batch.add(Prepared(document))
                self._exposure.note(document.key, document.audience is Audience.PUBLIC)
                relabelled += 1
        batch.flush()
        if relabelled:
            self.tally.warnings.append(f"The audience of {relabelled} documents has changed.")

    def _take_in(self, stream: Iterator[events.Event]) -> None:
        try:
            for event in stream:
                self._handle(event)
                if self._options.stop.is_set():
                    raise Stopped
        except Exception:
            # What the source reported before it failed still counts.
            self._finish_listing()
            raise
        self._finish_listing()

    def _finish_listing(self) -> None:
        for key in self._deletions.take_disowned():
            self._batch.add(events.Gone(key, "no longer known to be public"))
        self._batch.flush()

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.Upsert():
                self._upsert(event)
            case events.Gone(key):
                self._deletions.saw(key)
                unread = [event.reason] * event.is_fault
                self._flaws.replace(label(key), unfilled=event.unfilled, unread=unread)
                self._batch.add(event)
            case events.Disowned(key):
                self._deletions.disown(key)
            case events.Unchanged(key):
                self._deletions.saw(key)
                self._flaws.note(label(key), unread=())
                self.tally.count("unchanged", label(key))
            case events.Skipped(where, reason, key):
                self._deletions.skipped(event)
                self.tally.skip(where, reason)
                if key or event.hides_documents or event.is_fault:
                    self._flaws.note(label(key) if key else where, unread=[reason])
            case events.Remember():
                self._batch.add(event)
            case events.Mapped(where, kind, fields, others):
                self.tally.mapped(where, kind, fields, others)
            case events.Notice(text):
                self.tally.warnings.append(text)
            case events.Faltered(error):
                self._faltered = self._faltered or error
            case events.OpenChannels():
                self._open_channels = event
                if self._status.spec.audience is Audience.PUBLIC:
                    self._relabel()
            case events.Expected(count):
                self._expected = count
            case events.Checkpoint(state):
                self._batch.flush()
                if self._lease:
                    self._catalog.save_checkpoint(self._name, state, self._read_with, self._lease)
        if isinstance(event, events.Upsert | events.Gone | events.Unchanged | events.Skipped):
            self._done += 1
            if self._lease:
                self._lease.note_progress(self._done, self._expected)
            if self._options.progress:
                self._options.progress(self._done, self._expected)

    def _upsert(self, event: events.Upsert) -> None:
        item = event.item
        key = item.key if isinstance(item, Document) else DocumentKey(item.id)
        self._deletions.saw(key)
        if isinstance(item, Ticket) and item in self._erased:
            self._batch.add(events.Gone(key, REQUESTER_ERASED))
            return
        for name, texts in self._lost.items():
            is_new = key not in self._deletions.stored
            if is_new and isinstance(item, Document) and texts.successor_of(item):
                self._batch.add(events.Gone(key, MOVED_FROM_STAFF.format(name)))
                return
        try:
            prepared = prepare(item, self._redactor, self._requester_key)
        except Exception as error:
            # Only the type is logged: the message may quote text that is not yet redacted.
            reason = f"could not be cleaned ({type(error).__name__})"
            log.warning("%s: %s %s", self._name, label(key), reason)
            self._flaws.note(label(key), unread=[reason])
            self.tally.skip(label(key), reason)
        else:
            self._flaws.note(label(key), unread=(), unfilled=event.unfilled)
            if isinstance(prepared, Prepared):
                document = self._labelled(prepared.document)
                if self._is_reread(prepared, event):
                    document = replace(document, is_reread=True)
                prepared = replace(prepared, document=document)
            self._batch.add(prepared)
            stored = self._deletions.stored
            if isinstance(prepared, Prepared) and stored and key not in stored:
                self._arrivals.add(prepared.document)

    def _is_reread(self, prepared: Prepared, event: events.Upsert) -> bool:
        return self._is_rereading and is_reread(
            prepared.document, event, self._status, self._library
        )

    def _follow_moves(self) -> None:
        missing, name = self._deletions.missing, self._name
        if not missing or not self._deletions.saw_everything:
            return
        if since := self._status.last_success_at:
            # What a sync that was cut short, or that held its deletions back, has stored.
            earlier = self._library.keys(name, since) & self._deletions.stored - missing
            for document in self._library.get(name, list(earlier)):
                self._arrivals.add(document)
        for document in self._library.get(name, sorted(missing) if self._arrivals else []):
            if successor := self._arrivals.successor_of(document):
                missing.discard(document.key)
                self.tally.moved(document.key, label(document.key), label(successor))
                if self._lease:
                    self._lease.confirm()
                    self._library.move(name, document.key, successor)

    def _delete_missing(self) -> None:
        if hold := self._deletions.hold(self._options.allow_mass_delete):
            self.tally.held = len(self._deletions.missing)
            if hold.fails_the_sync:
                raise SourceFailed(hold.message)
            self.tally.warnings.append(hold.message)
            return
        for key in sorted(self._deletions.missing):
            self._batch.add(events.Gone(key, "no longer listed"))
        if self._deletions.saw_everything:
            self._flaws.clear_unmet()
        self._batch.flush()
        if self._lease:
            self._cache.drop_unused(self._lease)


def _fingerprint(spec: SourceSpec, settings: SyncSettings) -> str:
    """Changes with anything that would make the same item a different document."""
    options = [spec.type, spec.kind, spec.audience, spec.base_url, sorted(spec.columns.items())]
    rules = ARTICLE_RULES_VERSION if spec.kind == Kind.ARTICLE else TICKET_RULES_VERSION
    rules += ARTICLE_RULES_VERSION if spec.kind is None else ""
    return digest(json.dumps(options), rules, *sorted(settings.company_contacts))
