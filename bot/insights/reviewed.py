"""Agents' reviews as labelled questions, in the form that `deskhand eval` reads."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from bot.answers import is_follow_up
from bot.staff.tables import ActionRow, ClosedGapRow, Verdict, VerdictRow
from bot.store.tables import ERASED, EXPIRED, AnswerRow
from retrieval.documents import APPROVED_SOURCE, Audience
from retrieval.tables import DocumentRow
from storage.database import Database

Label = tuple[str, str, str]
"""An answer's id, and the source and id of a document that answers its question."""


def reviewed_questions(database: Database, since: datetime) -> Iterator[dict[str, Any]]:
    """An irrelevant citation does not show that nothing answers, so it makes no label."""
    in_use = select(DocumentRow.source, DocumentRow.external_id).where(
        DocumentRow.audience == Audience.PUBLIC, ~col(DocumentRow.suspended)
    )
    with database.reading() as session:
        answerable = set(session.exec(in_use))
        relevant: dict[str, list[str]] = {}
        for answer_id, source, document in dict.fromkeys(_correct(session) + _approved(session)):
            if (source, document) in answerable:
                relevant.setdefault(answer_id, []).append(document)
        for answer_id, documents in relevant.items():
            answer = session.get(AnswerRow, answer_id)
            if answer and answer.created_at >= since and answer.question not in (ERASED, EXPIRED):
                yield {"id": answer.id, "question": _standing_alone(answer), "relevant": documents}


def _correct(session: Session) -> list[Label]:
    statement = select(VerdictRow).order_by(col(VerdictRow.id))
    last_word = {
        (row.answer_id, row.source, row.document): row.verdict
        for row in session.exec(statement)
        if row.answer_id
    }
    return [label for label, verdict in last_word.items() if verdict == Verdict.CORRECT]


def _approved(session: Session) -> list[Label]:
    statement = (
        select(ActionRow, ClosedGapRow.answer_id)
        .outerjoin(ClosedGapRow, col(ClosedGapRow.action_id) == ActionRow.id)
        .where(ActionRow.kind == "approval", col(ActionRow.undone_at).is_(None))
        .order_by(col(ActionRow.id))
    )
    return [
        (answer_id, APPROVED_SOURCE, action.details["document"])
        for action, closed in session.exec(statement)
        for answer_id in (action.answer_id, closed)
        if answer_id
    ]


def _standing_alone(answer: AnswerRow) -> str:
    """A follow-up means nothing by itself, so it is exported as it was searched."""
    return str(answer.trace["searched"]) if is_follow_up(answer.trace) else answer.question
