"""Reads documents from SQL in the form that an index takes."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import select as select_columns
from sqlmodel import col, func, select

from retrieval.documents import Audience, Kind
from retrieval.indexes.protocol import DocumentEntry, PassageEntry
from retrieval.models.protocols import Embedder, Vector
from retrieval.tables import DocumentRow, PassageRow
from retrieval.terms import Terms
from retrieval.vectors import Vectors
from storage.database import Database

DOCUMENTS_PER_READ = 100


class Entries:
    """A document is indexed when it has passages and is not suspended."""

    def __init__(self, database: Database, embedder: Embedder, terms: Terms) -> None:
        self._database = database
        self._vectors = Vectors(database, embedder)
        self._terms = terms

    def of(self, document_ids: Sequence[int]) -> tuple[list[DocumentEntry], list[int]]:
        """The entries of those that are indexed, and the passage ids of the suspended ones."""
        rows = self._rows(document_ids)
        active = [row for row in rows if not row.suspended]
        vectors, _ = self._vectors.ensure({row.match_hash: row.match for row in active})
        entries = [
            self._entry(list(its_rows), vectors)
            for _, its_rows in groupby(active, key=lambda row: row.document_id)
        ]
        return entries, [row.passage_id for row in rows if row.suspended]

    def all(self) -> Iterator[DocumentEntry]:
        """In short reads, so that no transaction stays open while vectors are computed."""
        page = select(DocumentRow.id).order_by(col(DocumentRow.id)).limit(DOCUMENTS_PER_READ)
        last = 0
        while True:
            ids = self._database.all(page.where(DocumentRow.id > last))
            if not ids:
                return
            yield from self.of(ids)[0]
            last = ids[-1]

    def has_passage_count(self, expected: int) -> bool:
        """Whether exactly that many passages belong in an index."""
        count = select(func.count()).select_from(PassageRow)
        suspended = select(DocumentRow.id).where(col(DocumentRow.suspended))
        with self._database.reading() as session:
            left_out = session.exec(count.where(col(PassageRow.document_id).in_(suspended))).one()
            return session.exec(count).one() - left_out == expected

    def _rows(self, document_ids: Sequence[int]) -> Sequence[Any]:
        same_named = ("source", "kind", "audience", "title", "suspended")
        # One statement, so that a document's audience and its passages are from the same moment.
        statement = (
            select_columns(
                *(getattr(DocumentRow, name) for name in same_named),
                col(PassageRow.document_id),
                col(PassageRow.id).label("passage_id"),
                col(PassageRow.match),
                col(PassageRow.match_hash),
            )
            .join_from(DocumentRow, PassageRow)
            .where(col(DocumentRow.id).in_(document_ids))
            .order_by(col(DocumentRow.id), col(PassageRow.position))
        )
        with self._database.reading() as session:
            return session.connection().execute(statement).all()

    def _entry(self, rows: Sequence[Any], vectors: dict[str, Vector]) -> DocumentEntry:
        first = rows[0]
        document_terms = self._terms.of(first.title)
        passages = []
        for row in rows:
            # The first line is the title and heading path, which every passage repeats.
            heading, _, text = row.match.partition("\n")
            text_terms = self._terms.of(text)
            document_terms += text_terms
            terms = self._terms.of(heading) + text_terms
            passages.append(PassageEntry(row.passage_id, terms, vectors[row.match_hash]))
        kind, audience = Kind(first.kind), Audience(first.audience)
        return DocumentEntry(
            first.document_id, first.source, kind, audience, document_terms, passages
        )
