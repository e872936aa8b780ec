"""Writes and deletes the rows of documents, in the library's transaction."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import Any

from sqlalchemy import Row
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, delete, insert, select, update

from retrieval import versions
from retrieval.documents import Document, DocumentKey, Passage, digest
from retrieval.tables import ChangeRow, DocumentRow, PassageRow, WordingRow
from retrieval.wordings import drop_wordings, follow_edits
from storage.database import in_chunks
from storage.values import now

# Writing more than these again would hold the lock for longer than comparing them does.
MANY_PASSAGES = 50
_COPIED = ("title", "url", "text", "problem", "requester", "updated_at")


def rows_of(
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


def replace_documents(
    session: Session,
    source: str,
    keys: Sequence[DocumentKey],
    new: Sequence[tuple[Document, Sequence[Passage]]],
    unused: list[str],
) -> int:
    """Write `new`, and delete the rest of `keys`. Returns how many were deleted."""
    rows = rows_of(session, source, keys)
    known = [row.id for row in rows.values()]
    kept: dict[DocumentKey, dict[int, int]] = {}
    for document, passages in new:
        row = rows.get(document.key)
        if row and len(passages) > MANY_PASSAGES and row.audience == document.audience:
            kept[document.key] = _keep_unchanged(session, row, passages)
    spared = {id_ for each in kept.values() for id_ in each.values()}
    unused += drop_passages(session, list(rows.values()), spared)
    _write(session, source, new, rows, kept)
    for row in rows.values():
        delete_document(session, row, versions.twin_of(session, row))
    follow_edits(session, known)
    return len(rows)


def delete_document(session: Session, row: DocumentRow, successor: DocumentRow | None) -> None:
    if successor:
        versions.hand_on(session, row, successor)
    else:
        versions.vacate(session, row)
    drop_wordings(session, col(WordingRow.document_id) == row.id)
    session.delete(row)
    session.flush()


def drop_passages(
    session: Session, documents: Sequence[DocumentRow], spared: Set[int] = frozenset()
) -> set[str]:
    """Delete the documents' passages and return the hashes of their texts."""
    hashes: set[str] = set()
    for document in documents:
        its_own = col(PassageRow.document_id) == document.id
        passages = session.exec(select(PassageRow.id, PassageRow.match_hash).where(its_own)).all()
        passages = [each for each in passages if each[0] not in spared]
        for some in in_chunks([id_ for id_, _ in passages]):
            session.exec(delete(PassageRow).where(col(PassageRow.id).in_(some)))
        session.add(ChangeRow(document_id=document.id, dropped_passages=[p for p, _ in passages]))
        hashes.update(match_hash for _, match_hash in passages)
    return hashes


def _keep_unchanged(session: Session, row: DocumentRow, new: Sequence[Passage]) -> dict[int, int]:
    """Moves the rows that the new text has too into their places. Returns their ids by position."""
    stored = defaultdict(list)
    for old in session.connection().execute(
        select_columns(PassageRow).filter_by(document_id=row.id)
    ):
        stored[_content_of(old)].append(old)
    kept, shifted = {}, defaultdict(list)
    for at, p in enumerate(new):
        if same := stored.get(_content_of(p)):
            old = same.pop(0)
            kept[at] = old.id
            shifted[at - old.position, p.section - old.section].append(old.id)
    for (places, sections), ids in shifted.items():
        moved = {"position": PassageRow.position + places, "section": PassageRow.section + sections}
        for some in in_chunks(ids if places or sections else []):
            session.exec(update(PassageRow).where(col(PassageRow.id).in_(some)).values(moved))
    return kept


def _write(
    session: Session,
    source: str,
    new: Sequence[tuple[Document, Sequence[Passage]]],
    stored: dict[DocumentKey, DocumentRow],
    kept: dict[DocumentKey, dict[int, int]],
) -> None:
    """Takes the rows that it writes out of `stored`. Others wait, so each table gets one insert."""
    known = versions.Versions(session, [document for document, _ in new])
    rows, added = [], []
    for document, _ in new:
        row = stored.pop(document.key, None)
        version = known.version_for(source, document, row)
        fields = {name: getattr(document, name) for name in _COPIED}
        fields |= {"kind": document.kind.value, "audience": document.audience.value}
        fields |= {"version": version, "stored_at": now()}
        if row is None:
            row = DocumentRow(
                source=source, external_id=document.id, locale=document.locale, **fields
            )
            added.append(row)
        elif row.version == version:
            row.sqlmodel_update(fields | {"stored_at": row.stored_at})
        else:
            versions.keep_revision(session, row, row.id)
            row.sqlmodel_update(fields)
        rows.append(row)
    suspended = versions.suspended_among(session, [row.version for row in rows])
    session.add_all(added)
    session.flush()
    for row in rows:
        row.suspended = row.version in suspended
        known.note(row)
    session.add_all(ChangeRow(document_id=row.id, dropped_passages=[]) for row in added)
    passages = [
        {"document_id": row.id, "position": at, "match_hash": digest(p.match), **vars(p)}
        for row, (document, its_own) in zip(rows, new, strict=True)
        for at, p in enumerate(its_own)
        if at not in kept.get(document.key, ())
    ]
    if passages:
        session.connection().execute(insert(PassageRow), passages)


def _content_of(p: Passage | Row[Any]) -> tuple[str, ...]:
    return p.match, p.body, p.lead, p.tail, p.anchor, *p.headings, *map(str, p.tabs or ())
