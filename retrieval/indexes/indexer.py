"""Keeps an index up to date with SQL."""

import logging
from collections.abc import Iterator
from enum import Enum
from itertools import chain

from retrieval.indexes.change_log import BEFORE_ANY_CHANGE, ChangeLog
from retrieval.indexes.entries import Entries
from retrieval.indexes.protocol import DocumentEntry, Index, IndexState, Update
from retrieval.models.protocols import Embedder
from retrieval.terms import Terms
from storage.database import Database
from storage.errors import DeskhandError
from storage.leases import Lease, LeaseLost, Leases

log = logging.getLogger(__name__)

CHANGES_PER_UPDATE = 200
CHANGES_KEPT = 20_000


def fingerprint(embedder: Embedder, terms: Terms) -> str:
    """The `model` of an index and of a query. When either part changes, the index is rebuilt."""
    return f"{embedder.name} + {terms.name}"


class _Condition(Enum):
    UP_TO_DATE = "is up to date"
    BEHIND = "is behind"
    EMPTY = "has no passages yet"
    MISSING = "is missing or damaged"
    OTHER_MODEL = "was built with another model or language"
    ASTRAY = "belongs to another database, or is too far behind this one"
    MISCOUNTED = "does not hold the passages that the database does"
    SUPERSEDED = "was rebuilt by a process with another model or language"


_NOTHING_TO_DO = (_Condition.UP_TO_DATE, _Condition.SUPERSEDED)
_SEARCHABLE = (_Condition.UP_TO_DATE, _Condition.BEHIND, _Condition.EMPTY)
_RESTART = "Restart this process with the same settings; until then it searches by keywords only."


class Indexer:
    def __init__(
        self, database: Database, leases: Leases, index: Index, embedder: Embedder, terms: Terms
    ) -> None:
        self._leases = leases
        self._index = index
        self._log = ChangeLog(database)
        self._entries = Entries(database, embedder, terms)
        self._model = fingerprint(embedder, terms)
        self._has_seen_own_model = False
        self._superseded = False
        self._counted: IndexState | None = None
        self._last_failure: str | None = None

    def catch_up(self, wait: bool = True) -> None:
        """Bring in what has changed. Without `wait`, leave it to a process that is at it."""
        try:
            if self._examine()[0] not in _NOTHING_TO_DO:
                take = self._leases.wait_for if wait else self._leases.take
                if lease := take(self._lease_name()):
                    with lease:
                        self._update(lease)
        except LeaseLost as lost:
            log.warning("%s", lost)
        except DeskhandError as error:
            self._last_failure = str(error)
            raise
        self._last_failure = None

    def rebuild(self) -> int:
        """Build the index afresh from SQL, and return how many passages it holds."""
        with self._leases.wait_for(self._lease_name()) as lease:
            self._refill(lease)
            self._update(lease)
            state = self._index.state()
        return state.passages if state else 0

    def prune_log(self, keep: int = CHANGES_KEPT) -> int:
        """Delete all but the latest changes. An index further behind than that is refilled."""
        return self._log.prune(keep)

    def problem(self) -> str | None:
        """What keeps searches from being complete. Being a few changes behind does not count."""
        try:
            condition, _ = self._examine()
        except DeskhandError as error:
            return str(error)
        if condition is _Condition.SUPERSEDED:
            return f"The search index {condition.value}. {_RESTART}"
        if condition is not _Condition.UP_TO_DATE and self._last_failure:
            return self._last_failure
        if condition in _SEARCHABLE:
            return None
        return (
            f"The search index {condition.value}. "
            "`deskhand run` refills it by itself, and `deskhand reindex` does so now."
        )

    def _lease_name(self) -> str:
        return f"index {self._index.identity()}"

    def _examine(self) -> tuple[_Condition, str]:
        """The index's condition and its bookmark. Only reads."""
        state = self._index.state()
        self._note_model(state)
        bookmark = state.bookmark if state else BEFORE_ANY_CHANGE
        # Also while the index is missing: refilling it would take it from the newer process.
        if self._superseded:
            return _Condition.SUPERSEDED, bookmark
        if state is None:
            return _Condition.MISSING, bookmark
        if state.model != self._model:
            return _Condition.OTHER_MODEL, bookmark
        return self._position(state), bookmark

    def _note_model(self, state: IndexState | None) -> None:
        if state is None:
            return
        if state.model == self._model:
            self._has_seen_own_model, self._superseded = True, False
        elif self._has_seen_own_model and not self._superseded:
            self._superseded = True
            log.warning("The search index now holds %s. %s", state.model, _RESTART)

    def _position(self, state: IndexState) -> _Condition:
        if state.bookmark == self._log.end():
            if state == self._counted or self._entries.has_passage_count(state.passages):
                self._counted = state
                return _Condition.UP_TO_DATE
            if state.bookmark == self._log.end():  # or else a change came in during the count
                return _Condition.MISCOUNTED
        # An empty index may not know its dimensions, and filling one afresh is the faster way.
        if state.passages == 0:
            return _Condition.EMPTY
        known = self._log.after(state.bookmark, limit=0) is not None
        return _Condition.BEHIND if known else _Condition.ASTRAY

    def _update(self, lease: Lease) -> None:
        # Looks again: whoever held the lease before may have done the work. A refill leaves the
        # index behind by what changed meanwhile, or astray if those were the very first changes.
        for _ in range(3):
            condition, bookmark = self._examine()
            if condition in _NOTHING_TO_DO:
                return
            if condition is _Condition.BEHIND:
                if self._follow(bookmark, lease):
                    return
                continue
            # A first `add` finds no index too, so that must not sound like a fault.
            if condition is _Condition.MISSING and self._log.end() != BEFORE_ANY_CHANGE:
                log.info("Building the search index.")
            elif condition not in (_Condition.MISSING, _Condition.EMPTY):
                log.info("The search index %s. Filling it from the database.", condition.value)
            self._refill(lease)

    def _follow(self, bookmark: str, lease: Lease) -> bool:
        """Apply the log to its end. False if it was pruned past the bookmark meanwhile."""
        while changes := self._log.after(bookmark, CHANGES_PER_UPDATE):
            if changes.bookmark == bookmark:
                return True
            documents, suspended_passages = self._entries.of(changes.document_ids)
            indexed = {document.id for document in documents}
            update = Update(
                documents,
                dropped_documents=[each for each in changes.document_ids if each not in indexed],
                dropped_passages=[*changes.dropped_passages, *suspended_passages],
                bookmark=changes.bookmark,
            )
            lease.confirm()
            self._index.apply(update)
            bookmark = changes.bookmark
        return False

    def _refill(self, lease: Lease) -> None:
        # Taken before reading, so that whatever changes during the rebuild is read again after it.
        bookmark = self._log.end()
        documents = self._entries_under(lease)
        # The first vector gives the dimensions, so an empty library needs no model.
        if first := next(documents, None):
            dimensions = len(first.passages[0].vector)
            self._index.rebuild(self._model, dimensions, chain([first], documents), bookmark)
        else:
            self._index.rebuild(self._model, 0, [], bookmark)
        self._has_seen_own_model, self._superseded = True, False

    def _entries_under(self, lease: Lease) -> Iterator[DocumentEntry]:
        yield from self._entries.all()
        lease.confirm()  # the last moment before the swap
