"""Finds approved answers: by their question, by an answer that quoted one, or by meaning."""

from collections.abc import Sequence

import numpy as np
from sqlmodel import Session, col, select

from bot.answers import Outcome
from bot.staff.closures import APPROVAL, ITS_APPROVED_ANSWER
from bot.staff.tables import ActionRow
from bot.staff.verdicts import its_article
from bot.store.tables import AnswerRow, CitationRow
from bot.store.votes import voted_down
from retrieval.documents import APPROVED_SOURCE
from retrieval.models.protocols import Embedder
from retrieval.search.similarity import Similarity
from retrieval.tables import DocumentRow, PassageRow
from retrieval.vectors import Vectors
from storage.database import Database

ALL_APPROVED = select(DocumentRow).filter_by(source=APPROVED_SOURCE)
MOST_SIMILAR = 4
# On the scale where unrelated is 0. A near miss costs an agent a glance, and a miss leaves two
# answers to one question.
SIMILAR = 0.45
READ_CHARACTERS = 600


def approved_as(session: Session, document_id: str) -> DocumentRow | None:
    return session.exec(ALL_APPROVED.filter_by(external_id=document_id)).first()


def approved_for(session: Session, question: str) -> DocumentRow | None:
    titles = select(DocumentRow.id, DocumentRow.title).filter_by(source=APPROVED_SOURCE)
    wanted = " ".join(question.split()).casefold()
    same = [row_id for row_id, title in session.exec(titles) if title.casefold() == wanted]
    return session.get(DocumentRow, same[0]) if same else None


def quoted_in(
    session: Session, answer_ids: Sequence[str], wrongly: bool = False
) -> list[DocumentRow]:
    """With `wrongly`, only where the text that stands today was voted down."""
    quoted = (
        select(DocumentRow.id)
        .join(CitationRow, its_article(CitationRow))
        .join(AnswerRow, col(AnswerRow.id) == CitationRow.answer_id)
        .where(col(CitationRow.answer_id).in_(answer_ids), CitationRow.number == 1)
        .where(AnswerRow.outcome == Outcome.ANSWERED)
    )
    if wrongly:
        quoted = quoted.where(voted_down(), CitationRow.version == DocumentRow.version)
    row_ids = set(session.exec(quoted))
    return list(session.exec(ALL_APPROVED.where(col(DocumentRow.id).in_(row_ids))))


def last_change_of(session: Session, document_id: str) -> ActionRow | None:
    its_own = select(ActionRow).where(
        ActionRow.kind == APPROVAL, document_id == ITS_APPROVED_ANSWER
    )
    return session.exec(its_own.order_by(col(ActionRow.id).desc()).limit(1)).first()


def last_editor_of(session: Session, document_id: str) -> str:
    done = last_change_of(session, document_id)
    return (done.undone_by or done.actor) if done else "A colleague"


class ApprovedAnswers:
    def __init__(self, database: Database, embedder: Embedder) -> None:
        self._database = database
        self._embedder = embedder
        self._vectors = Vectors(database, embedder)
        self._similarity = Similarity(embedder)

    def get(self, document_id: str) -> DocumentRow | None:
        with self._database.reading() as session:
            return approved_as(session, document_id)

    def editor_of(self, row: DocumentRow) -> str:
        with self._database.reading() as session:
            return last_editor_of(session, row.external_id)

    def voted_down_in(self, answer_ids: Sequence[str]) -> list[DocumentRow]:
        with self._database.reading() as session:
            return quoted_in(session, answer_ids, wrongly=True)[:MOST_SIMILAR]

    def like(self, question: str, text: str) -> list[DocumentRow]:
        """The one with this very question, and then those that ask or say much the same."""
        with self._database.reading() as session:
            same = approved_for(session, question)
        similar = self._similar(question[:READ_CHARACTERS], text[:READ_CHARACTERS])
        return list({row.id: row for row in [same, *similar] if row}.values())

    def _similar(self, question: str, text: str) -> list[DocumentRow]:
        openings = (
            select(PassageRow.document_id, PassageRow.match_hash)
            .join(DocumentRow)
            .where(DocumentRow.source == APPROVED_SOURCE, PassageRow.position == 0)
            .order_by(col(PassageRow.id).desc())
        )
        if not question.strip() or not (hashes := dict(self._database.all(openings))):
            return []
        vectors = self._vectors.stored(hashes.values())
        asked, whole = self._embedder.embed_passages([question, f"{question}\n{text}"])
        # The stored vectors hold the answer too, so they only say whose questions to compare.
        near = {i: float(vectors[key] @ whole) for i, key in hashes.items() if key in vectors}
        listed = sorted(near, key=lambda row_id: -near[row_id])[:MOST_SIMILAR]
        listed += [row_id for row_id in hashes if row_id not in near][:MOST_SIMILAR]
        if not (rows := self._database.all(ALL_APPROVED.where(col(DocumentRow.id).in_(listed)))):
            return []
        titles = np.stack(self._embedder.embed_passages([row.title for row in rows]))
        scores = self._similarity.between(asked, titles)
        for at, row in enumerate(rows):
            if row.id in near:
                [said] = self._similarity.between(whole, vectors[hashes[row.id]][None])
                scores[at] = max(scores[at], said)
        ranked = sorted(zip(scores, rows, strict=True), key=lambda pair: -pair[0])
        return [row for score, row in ranked[:MOST_SIMILAR] if score >= SIMILAR]
