"""Loads what the index pointed at. Whatever the scope may not see is dropped here again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy import select as select_columns
from sqlmodel import col, func, select

from retrieval.documents import Audience, Kind, Passage, Scope
from retrieval.models.protocols import Embedder, Vector
from retrieval.tables import DocumentRow, PassageRow
from retrieval.vectors import Vectors
from storage.database import Database

# While a new model's vectors are still being computed, this many are made on the spot.
EMBEDDED_ON_THE_SPOT = 16


@dataclass(frozen=True)
class StoredDocument:
    row_id: int
    source: str
    id: str
    locale: str
    kind: Kind
    title: str
    url: str | None
    version: str
    updated_at: datetime | None
    stored_at: datetime
    passages: int


@dataclass(frozen=True, eq=False)
class StoredPassage:
    row_id: int
    position: int
    document: StoredDocument
    passage: Passage
    vector: Vector


class PassageStore:
    def __init__(self, database: Database, embedder: Embedder) -> None:
        self._database = database
        self.vectors = Vectors(database, embedder)

    def kinds_in(self, scope: Scope) -> list[Kind]:
        any_one = select(DocumentRow.id).join(PassageRow).where(*visible_in(scope)).limit(1)
        with self._database.reading() as session:
            return [k for k in Kind if session.exec(any_one.where(DocumentRow.kind == k)).first()]

    def passages(self, ids: Sequence[int], scope: Scope) -> list[StoredPassage]:
        """`ids` are most promising first."""
        order = {passage_id: rank for rank, passage_id in enumerate(ids)}
        rows, documents = self._read(col(PassageRow.id).in_(ids), scope)
        return self._with_vectors(sorted(rows, key=lambda row: order[row.id]), documents)

    def whole(self, document: StoredDocument, scope: Scope) -> list[StoredPassage]:
        """In reading order. Empty if the document has changed since it was loaded."""
        rows, documents = self._read(col(PassageRow.document_id) == document.row_id, scope)
        if not rows or documents[document.row_id].version != document.version:
            return []
        return self._with_vectors(sorted(rows, key=lambda row: row.position), documents)

    def _read(
        self, which: ColumnElement[bool], scope: Scope
    ) -> tuple[list[Any], dict[int, StoredDocument]]:
        with self._database.reading() as session:
            connection = session.connection()
            rows = connection.execute(select_columns(PassageRow).where(which)).all()
            found = connection.execute(_documents({row.document_id for row in rows}, scope))
            documents = {
                row.row_id: replace(StoredDocument(**row._asdict()), kind=Kind(row.kind))
                for row in found
            }
        return [row for row in rows if row.document_id in documents], documents

    def _with_vectors(
        self, rows: Sequence[Any], documents: dict[int, StoredDocument]
    ) -> list[StoredPassage]:
        vectors = self.vectors.stored({row.match_hash for row in rows})
        if missing := [row for row in rows if row.match_hash not in vectors]:
            texts = {row.match_hash: row.match for row in missing[:EMBEDDED_ON_THE_SPOT]}
            vectors |= self.vectors.ensure(texts)[0]
        return [
            StoredPassage(
                row.id,
                row.position,
                documents[row.document_id],
                Passage(
                    row.section,
                    tuple(row.headings),
                    row.anchor,
                    row.match,
                    row.body,
                    row.lead,
                    row.tail,
                    tuple(row.tabs or ()),
                ),
                vectors[row.match_hash],
            )
            for row in rows
            if row.match_hash in vectors
        ]


def _documents(ids: Collection[int], scope: Scope) -> Any:
    same_named = ("source", "locale", "kind", "title", "url", "version", "updated_at", "stored_at")
    passages = select(func.count()).where(PassageRow.document_id == DocumentRow.id)
    return select_columns(
        col(DocumentRow.id).label("row_id"),
        col(DocumentRow.external_id).label("id"),
        *(getattr(DocumentRow, name) for name in same_named),
        passages.scalar_subquery().label("passages"),
    ).where(col(DocumentRow.id).in_(ids), *visible_in(scope))


def visible_in(scope: Scope) -> list[ColumnElement[bool]]:
    return [~col(DocumentRow.suspended), *within(scope)]


def within(scope: Scope) -> list[ColumnElement[bool]]:
    """Suspended documents too."""
    conditions = []
    if scope.audience is not Audience.STAFF:
        conditions.append(col(DocumentRow.audience) == Audience.PUBLIC)
    if scope.sources:
        conditions.append(col(DocumentRow.source).in_(scope.sources))
    return conditions
