"""Customers' questions that staff taught as further ways to find a passage."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from retrieval.documents import Audience, Scope, digest
from retrieval.tables import ChangeRow, DocumentRow, PassageRow, WordingRow
from retrieval.vectors import drop_unused_vectors
from storage.database import Database, in_chunks

# Ids are never used twice, and are handed out under one lock, so any change shows in these.
_STATE = select(
    select(func.count(col(WordingRow.id))).scalar_subquery(),
    select(func.max(WordingRow.id)).scalar_subquery(),
    select(func.max(ChangeRow.id)).scalar_subquery(),
)


@dataclass(frozen=True)
class Taught:
    text: str
    match_hash: str
    """Keys its vector, as a passage's does."""
    passage_id: int


class Wordings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cached: dict[Scope, tuple[object, tuple[Taught, ...]]] = {}

    def visible(self, scope: Scope) -> Sequence[Taught]:
        """Oldest first, each once. It is the very same object for as long as it is equal."""
        with self._database.reading() as session:
            # Read first: a write in between then only costs a second load.
            state = tuple(session.connection().execute(_STATE).one())
            seen, known = self._cached.get(scope, (None, ()))
            if state == seen:
                return known
            taught = _load(session, scope) if state[0] else ()
        taught = known if taught == known else taught
        self._cached[scope] = (state, taught)
        return taught


def add_wording(
    session: Session, text: str, passage: PassageRow, actor: str, answer_id: str | None
) -> WordingRow | None:
    """None if that origin has taught it already. Call it under the library's lock.

    It replaces the same wording for another passage of the document.
    """
    same = (
        (col(WordingRow.match_hash) == digest(text))
        & (col(WordingRow.document_id) == passage.document_id)
        & (col(WordingRow.answer_id) == answer_id)
    )
    if session.exec(select(WordingRow.id).where(same, WordingRow.passage_id == passage.id)).first():
        return None
    session.exec(delete(WordingRow).where(same))
    section = _section(passages_of(session, passage.document_id), passage.headings)
    row = WordingRow(
        text=text,
        match_hash=digest(text),
        document_id=passage.document_id,
        headings=passage.headings,
        part=[each.id for each in section].index(passage.id),
        passage_id=passage.id,
        answer_id=answer_id,
        actor=actor,
    )
    session.add(row)
    session.flush()
    return row


def drop_wordings(session: Session, which: ColumnElement[bool]) -> int:
    """Delete them with their vectors, and return how many there were."""
    hashes = session.exec(select(WordingRow.match_hash).where(which)).all()
    if hashes:
        session.exec(delete(WordingRow).where(which))
        drop_unused_vectors(session, set(hashes))
    return len(hashes)


def follow_edits(session: Session, document_ids: Sequence[int]) -> None:
    """Point the wordings of rewritten documents at the new passages."""
    passages = cache(lambda document_id: passages_of(session, document_id))
    for some in in_chunks(document_ids):
        rows = session.exec(select(WordingRow).where(col(WordingRow.document_id).in_(some))).all()
        for row in rows:
            whole = passages(row.document_id)
            places = _section(whole, row.headings)[: row.part + 1] or whole[:1]
            row.passage_id = places[-1].id if places else None


def passages_of(session: Session, document_id: int) -> Sequence[PassageRow]:
    statement = select(PassageRow).where(PassageRow.document_id == document_id)
    return session.exec(statement.order_by(col(PassageRow.position))).all()


def _section(passages: Sequence[PassageRow], headings: list[str]) -> list[PassageRow]:
    """A section that has moved under another heading is still known by its own."""
    same = [each for each in passages if each.headings == headings]
    return same or [each for each in passages if each.headings[-1:] == headings[-1:]]


def _load(session: Session, scope: Scope) -> tuple[Taught, ...]:
    statement = (
        select(WordingRow.text, WordingRow.match_hash, PassageRow.id)
        .join(PassageRow, col(PassageRow.id) == WordingRow.passage_id)
        .join(DocumentRow, col(DocumentRow.id) == WordingRow.document_id)
        .where(~col(DocumentRow.suspended))
        .order_by(col(WordingRow.id))
    )
    if scope.audience is not Audience.STAFF:
        statement = statement.where(DocumentRow.audience == Audience.PUBLIC)
    if scope.sources:
        statement = statement.where(col(DocumentRow.source).in_(scope.sources))
    return tuple(dict.fromkeys(Taught(*row) for row in session.exec(statement)))
