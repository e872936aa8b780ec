"""Writes to one source's documents, gathered so that memory stays flat and embedding is batched."""

from retrieval.documents import Document, DocumentKey, Kind
from retrieval.library import Change, Library
from storage.leases import Lease
from sync.cleaning.leftovers import empty_sections, leftover_markup
from sync.flaws import FlawLog
from sync.pipeline.cache import SourceCache
from sync.pipeline.preparing import Prepared
from sync.report import Tally
from sync.source import Gone, Remember

MAX_ITEMS = 64
MAX_CHARACTERS = 200_000


class Batch:
    def __init__(
        self,
        library: Library,
        cache: SourceCache,
        flaws: FlawLog,
        source: str,
        lease: Lease | None,
        tally: Tally,
    ) -> None:
        """Without a lease it is a dry run: everything is counted and nothing is written."""
        self._library = library
        self._cache = cache
        self._flaws = flaws
        self._source = source
        self._lease = lease
        self._tally = tally
        self._items: dict[DocumentKey, Prepared | Gone] = {}
        self._notes: list[Remember] = []
        self._characters = 0

    def add(self, item: Prepared | Gone | Remember) -> None:
        if isinstance(item, Remember):
            self._notes.append(item)
        else:
            self._items[item.key] = item
        if isinstance(item, Prepared):
            self._characters += len(item.document.text) + len(item.document.problem)
        count = max(len(self._items), len(self._notes))
        if count >= MAX_ITEMS or self._characters >= MAX_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        items, notes = list(self._items.values()), self._notes
        self._items, self._notes, self._characters = {}, [], 0
        # Removals go first: they must hold even when the model fails to load.
        self._remove([item for item in items if isinstance(item, Gone)])
        self._put([item for item in items if isinstance(item, Prepared)])
        if self._lease:
            self._flaws.save(self._lease)
        if notes and self._lease:
            self._cache.save(notes, self._lease)

    def _remove(self, gone: list[Gone]) -> None:
        blanks = [Document(item.key.id, "", "", locale=item.key.locale) for item in gone]
        changes = self._library.compare(self._source, blanks)
        stored = [key for key, change in changes.items() if change is not Change.ADDED]
        if stored and self._lease:
            self._lease.confirm()
            self._library.remove(self._source, stored)
        for item, blank in zip(gone, blanks, strict=True):
            if changes[blank.key] is Change.ADDED:
                self._tally.skip(item.where or label(blank.key), item.reason)
            else:
                self._tally.removed(blank.key, label(blank.key), item.reason)

    def _put(self, prepared: list[Prepared]) -> None:
        changes = self._library.compare(self._source, [item.document for item in prepared])
        news = [item.document for item in prepared if changes[item.key] is not Change.UNCHANGED]
        if news and self._lease:
            self._lease.confirm()
            self._tally.embedded += self._library.put(self._source, news).embedded
        for item in prepared:
            change = changes[item.key]
            if change is not Change.UNCHANGED or item.document.is_reread:
                self._examine(item.document)
            change = Change.UNCHANGED if change is Change.RELINKED else change
            self._tally.stored(item.document, label(item.key), change.value)
            self._tally.tickets += item.document.kind is Kind.TICKET
            if change is not Change.UNCHANGED:
                self._tally.redactions.update(item.redactions)

    def _examine(self, document: Document) -> None:
        if document.kind is Kind.ARTICLE:
            self._flaws.note(
                label(document.key),
                markup=leftover_markup(document.text),
                empty=empty_sections(document.title, document.text),
            )


def label(key: DocumentKey) -> str:
    return f"{key.id} ({key.locale})" if key.locale else key.id
