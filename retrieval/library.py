"""The one door into the knowledge base."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlmodel import Session, col, delete, func, select

from retrieval.chunking import chunk
from retrieval.documents import Audience, Document, DocumentKey, Kind, Passage, digest
from retrieval.models.protocols import Embedder
from retrieval.tables import ChangeRow, DocumentRow, PassageRow, WordingRow
from retrieval.vectors import Vectors, drop_unused_vectors
from retrieval.wordings import drop_wordings, follow_edits
from storage.database import Database, in_chunks
from storage.values import now

PASSAGE_TOKENS = 200
# A ticket states its problem first; what follows is mostly pasted logs.
PASSAGES_PER_TICKET = 3


class Change(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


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
            rows = _rows(session, source, [document.key for document in documents])
            return {doc.key: _change(source, doc, rows.get(doc.key)) for doc in documents}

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
        with self._database.writing(lock="library") as session:
            _replace(session, source, [document.key for document, _ in changed], changed)
        return Stored(changes, embedded)

    def replace(
        self, session: Session, source: str, key: DocumentKey, document: Document | None
    ) -> None:
        """Store or delete one document in the caller's transaction. The indexer embeds it."""
        self._database.lock(session, "library")
        new = [(document, self._passages_of(document))] if document else []
        _replace(session, source, [key], new)

    def remove(self, source: str, keys: Iterable[DocumentKey]) -> int:
        """Delete those of the documents that exist; return how many did."""
        removed = 0
        for some in in_chunks(list(keys), 200):
            with self._database.writing(lock="library") as session:
                removed += _replace(session, source, some, [])
        return removed

    def suspend(
        self, session: Session, source: str, key: DocumentKey, suspended: bool = True
    ) -> None:
        """Keep a document out of answers until its text changes or it is restored."""
        self._database.lock(session, "library")
        for row in _rows(session, source, [key]).values():
            row.suspended = suspended
            session.add(ChangeRow(document_id=row.id, dropped_passages=[]))

    def version(self, source: str, key: DocumentKey) -> str | None:
        with self._database.reading() as session:
            row = _rows(session, source, [key]).get(key)
            return row.version if row else None

    def keys(self, source: str) -> set[DocumentKey]:
        statement = select(DocumentRow.external_id, DocumentRow.locale)
        with self._database.reading() as session:
            rows = session.exec(statement.where(DocumentRow.source == source))
            return {DocumentKey(*row) for row in rows}

    def counts(self) -> dict[str, int]:
        """The number of documents in each source."""
        statement = select(DocumentRow.source, func.count()).group_by(DocumentRow.source)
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

    def _passages_of(self, document: Document) -> list[Passage]:
        def cut(markdown: str) -> list[Passage]:
            return chunk(document.title, markdown, self._embedder.count_tokens, PASSAGE_TOKENS)

        if document.kind is Kind.ARTICLE:
            return cut(document.text)
        problem = cut(document.problem)[:PASSAGES_PER_TICKET]
        shown = Passage(0, (), "", match=document.title, body=document.text)
        return [replace(shown, match=part.match) for part in problem] or [shown]


def _rows(
    session: Session, source: str, keys: Sequence[DocumentKey]
) -> dict[DocumentKey, DocumentRow]:
    found: dict[DocumentKey, DocumentRow] = {}
    for some in in_chunks(keys):
        ids = [key.id for key in some]
        statement = select(DocumentRow).where(
            DocumentRow.source == source, col(DocumentRow.external_id).in_(ids)
        )
        found |= {DocumentKey(row.external_id, row.locale): row for row in session.exec(statement)}
    return {key: found[key] for key in keys if key in found}


def _change(source: str, document: Document, row: DocumentRow | None) -> Change:
    if row is None:
        return Change.ADDED
    new = (document.version_in(source), document.url, document.audience, document.requester)
    same = (row.version, row.url, row.audience, row.requester) == new
    return Change.UNCHANGED if same else Change.CHANGED


def _replace(
    session: Session,
    source: str,
    keys: Sequence[DocumentKey],
    new: Sequence[tuple[Document, Sequence[Passage]]],
) -> int:
    """Write `new`, and delete the rest of `keys`. Returns how many were deleted."""
    rows = _rows(session, source, keys)
    known = [row.id for row in rows.values()]
    replaced_hashes = _drop_passages(session, list(rows.values()))
    for document, passages in new:
        _write(session, source, document, rows.pop(document.key, None), passages)
    for row in rows.values():
        drop_wordings(session, col(WordingRow.document_id) == row.id)
        session.delete(row)
    follow_edits(session, known)
    drop_unused_vectors(session, replaced_hashes)
    return len(rows)


def _drop_passages(session: Session, documents: Sequence[DocumentRow]) -> set[str]:
    """Delete the documents' passages and return the hashes of their texts."""
    hashes: set[str] = set()
    for document in documents:
        its_own = col(PassageRow.document_id) == document.id
        passages = session.exec(select(PassageRow.id, PassageRow.match_hash).where(its_own)).all()
        session.exec(delete(PassageRow).where(its_own))
        session.add(ChangeRow(document_id=document.id, dropped_passages=[p for p, _ in passages]))
        hashes.update(match_hash for _, match_hash in passages)
    return hashes


def _write(
    session: Session,
    source: str,
    document: Document,
    row: DocumentRow | None,
    passages: Sequence[Passage],
) -> None:
    version = document.version_in(source)
    fields: dict[str, Any] = {
        "kind": document.kind.value,
        "audience": document.audience.value,
        "title": document.title,
        "url": document.url,
        "text": document.text,
        "problem": document.problem,
        "version": version,
        "requester": document.requester,
        "updated_at": document.updated_at,
        "stored_at": now(),
    }
    if row is None:
        row = DocumentRow(source=source, external_id=document.id, locale=document.locale, **fields)
        session.add(row)
        session.flush()
        session.add(ChangeRow(document_id=row.id, dropped_passages=[]))
    else:
        row.sqlmodel_update(fields | {"suspended": row.suspended and row.version == version})
    session.add_all(
        PassageRow(document_id=row.id, position=at, match_hash=digest(p.match), **vars(p))
        for at, p in enumerate(passages)
    )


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
