"""The one door into the knowledge base."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlmodel import Session, func, select

from retrieval import versions
from retrieval.chunking import chunk
from retrieval.chunking.tickets import ticket_passages
from retrieval.documents import Audience, Document, DocumentKey, Kind, Passage, digest, fingerprint
from retrieval.links import with_stable_links, without_targets
from retrieval.models.protocols import Embedder
from retrieval.tables import ChangeRow, DocumentRow, PassageRow
from retrieval.vectors import Vectors, drop_unused_vectors
from retrieval.writes import delete_document, drop_passages, replace_documents, rows_of
from storage.database import Database, in_chunks

PASSAGE_TOKENS = 200
# Chat events are stored between two transactions, and wait for the one under way.
REMOVED_AT_ONCE, VECTORS_AT_ONCE = 10, 400


class Change(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    RELINKED = "relinked"
    """Its links are signed afresh, or its lines wrapped anew. That is stored, and is no edit."""


@dataclass(frozen=True)
class Stored:
    changes: dict[DocumentKey, Change]
    embedded: int
    """How many passages needed a new vector."""


class Library:
    """Each write logs its change in the same transaction; the indexes follow that log."""

    def __init__(self, database: Database, embedder: Embedder) -> None:
        self._database = database
        self._embedder = embedder
        self._vectors = Vectors(database, embedder)

    def compare(self, source: str, documents: Sequence[Document]) -> dict[DocumentKey, Change]:
        """What `put` would do, without doing it."""
        with self._database.reading() as session:
            rows = rows_of(session, source, [document.key for document in documents])
            return {doc.key: _change(doc, rows.get(doc.key)) for doc in documents}

    def put(self, source: str, documents: Sequence[Document]) -> Stored:
        """Store a batch. Of two documents with one key, the later wins."""
        latest = {document.key: document for document in documents}
        changes = self.compare(source, list(latest.values()))
        changed = [
            (document, self._passages_of(document))
            for key, document in latest.items()
            if changes[key] is not Change.UNCHANGED
        ]
        if not changed:
            return Stored(changes, embedded=0)
        texts = {digest(p.match): p.match for _, passages in changed for p in passages}
        _, embedded = self._vectors.ensure(texts)
        with self._writing() as (session, unused):
            replace_documents(
                session, source, [document.key for document, _ in changed], changed, unused
            )
        return Stored(changes, embedded)

    def replace(
        self, session: Session, source: str, key: DocumentKey, document: Document | None
    ) -> None:
        """Store or delete one document in the caller's transaction. The indexer embeds it."""
        self._database.lock(session, "library")
        new = [(document, self._passages_of(document))] if document else []
        replace_documents(session, source, [key], new, unused := list[str]())
        drop_unused_vectors(session, unused)

    def remove(self, source: str, keys: Iterable[DocumentKey]) -> int:
        """Delete those of the documents that exist; return how many did."""
        removed = 0
        for some in in_chunks(list(keys), REMOVED_AT_ONCE):
            with self._writing() as (session, unused):
                removed += replace_documents(session, source, some, [], unused)
        return removed

    def move(self, source: str, old: DocumentKey, new: DocumentKey) -> None:
        """Delete `old`, and leave its history to `new`, which is stored already."""
        with self._writing() as (session, unused):
            rows = rows_of(session, source, [old, new])
            if len(rows) < 2:
                return
            before, after = rows[old], rows[new]
            if without_targets(before.text) == without_targets(after.text):
                after.version, after.stored_at = before.version, before.stored_at
                after.suspended = before.suspended
                session.add(ChangeRow(document_id=after.id, dropped_passages=[]))
            unused += drop_passages(session, [before])
            delete_document(session, before, after)

    def version(self, source: str, key: DocumentKey) -> str | None:
        """Of the document that is, or used to be, under this key."""
        with self._database.reading() as session:
            row = rows_of(session, source, [key]).get(key) or versions.moved_from(
                session, source, key
            )
            return row.version if row else None

    def get(self, source: str, keys: Sequence[DocumentKey]) -> Iterator[Document]:
        for some in in_chunks(keys, 100):
            with self._database.reading() as session:
                found = [_document_of(row) for row in rows_of(session, source, some).values()]
            yield from found

    def keys(self, source: str, stored_after: datetime | None = None) -> set[DocumentKey]:
        statement = select(DocumentRow.external_id, DocumentRow.locale)
        if stored_after:
            statement = statement.where(DocumentRow.stored_at > stored_after)
        with self._database.reading() as session:
            rows = session.exec(statement.where(DocumentRow.source == source))
            return {DocumentKey(*row) for row in rows}

    def counts(self, audience: Audience | None = None) -> dict[str, int]:
        """The number of documents in each source."""
        statement = select(DocumentRow.source, func.count()).group_by(DocumentRow.source)
        if audience is not None:
            statement = statement.where(DocumentRow.audience == audience)
        return dict(self._database.all(statement))

    def documents(self, source: str | None = None) -> Iterator[tuple[str, Document]]:
        """Every stored document with its source's name."""
        statement = select(DocumentRow).order_by(DocumentRow.source, DocumentRow.external_id)
        if source is not None:
            statement = statement.where(DocumentRow.source == source)
        with self._database.reading() as session:
            for row in session.exec(statement.execution_options(yield_per=200)):
                yield row.source, _document_of(row)

    def sample(self, source: str, size: int) -> list[str]:
        """The opening of some of a source's documents, as plain text."""
        statement = (
            select(PassageRow.match)
            .join(DocumentRow)
            .where(DocumentRow.source == source, PassageRow.position == 0)
            .order_by(DocumentRow.version)
        )
        return self._database.all(statement.limit(size))

    def nearest(self, passages: Sequence[PassageRow], question: str) -> PassageRow | None:
        """The closest in meaning, or the first while none has a vector."""
        vectors = self._vectors.stored(p.match_hash for p in passages) if passages[1:] else {}
        if not vectors:
            return next(iter(passages), None)
        asked = self._embedder.embed_query(question)
        embedded = (each for each in passages if each.match_hash in vectors)
        return max(embedded, key=lambda each: float(vectors[each.match_hash] @ asked))

    @contextmanager
    def _writing(self) -> Iterator[tuple[Session, list[str]]]:
        """With a list for the hashes of dropped passages. Most of many vectors go later."""
        hashes: list[str] = []
        with self._database.writing(lock="library") as session:
            yield session, hashes
            drop_unused_vectors(session, hashes[:VECTORS_AT_ONCE])
        for some in in_chunks(hashes[VECTORS_AT_ONCE:], VECTORS_AT_ONCE):
            self._database.give_way()
            with self._database.writing(lock="library") as session:
                drop_unused_vectors(session, some)
        self._database.give_way()

    def _passages_of(self, document: Document) -> list[Passage]:
        def cut(title: str, markdown: str) -> list[Passage]:
            return chunk(title, markdown, self._embedder.count_tokens, PASSAGE_TOKENS)

        if document.kind is Kind.ARTICLE:
            return cut(document.title, document.text)
        return ticket_passages(document, cut)


def _change(document: Document, row: DocumentRow | None) -> Change:
    if row is None:
        return Change.ADDED
    if (row.audience, row.requester) != (document.audience, document.requester):
        return Change.CHANGED
    exact = ("kind", "title", "problem", "text", "url")
    if all(getattr(row, name) == getattr(document, name) for name in exact):
        return Change.UNCHANGED
    same_url = with_stable_links(row.url or "") == with_stable_links(document.url or "")
    is_same = same_url and fingerprint(row) == fingerprint(document)
    return Change.RELINKED if is_same else Change.CHANGED


def _document_of(row: DocumentRow) -> Document:
    return Document(
        id=row.external_id,
        title=row.title,
        text=row.text,
        url=row.url,
        kind=Kind(row.kind),
        audience=Audience(row.audience),
        locale=row.locale,
        problem=row.problem,
        updated_at=row.updated_at,
        requester=row.requester,
    )
