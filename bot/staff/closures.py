"""Which questions agents have dealt with, and so have left Gaps or the down-voted answers."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, and_, exists, or_
from sqlmodel import Session, col, select

from bot.staff.audit import ActionRefused, Step, stored
from bot.staff.tables import ActionRow, ClosedGapRow
from bot.store.tables import AnswerRow
from retrieval.documents import APPROVED_SOURCE
from retrieval.tables import DocumentRow, WordingRow
from storage.database import in_chunks
from storage.values import counted

APPROVAL, DISMISSAL, TEACHING = "approval", "gap", "teaching"
STANDS = col(ActionRow.undone_at).is_(None)
ITS_APPROVED_ANSWER = col(ActionRow.details)["document"].as_string()
_STILL_PUBLISHED = and_(
    col(ActionRow.kind) == APPROVAL,
    ITS_APPROVED_ANSWER.in_(select(DocumentRow.external_id).filter_by(source=APPROVED_SOURCE)),
)
_STILL_LEADS_THERE = or_(
    col(ActionRow.details)["pointed_at"].as_integer().in_(select(DocumentRow.id)),
    # An article that has moved has another row, and its wordings have gone with it.
    and_(
        col(ActionRow.kind) == TEACHING,
        col(ClosedGapRow.answer_id).in_(select(WordingRow.answer_id)),
    ),
)
_NOTHING_RETURNS = (
    "Undoing that would bring nothing back: it has been dealt with again since, or is no longer "
    "stored. Undo the later step first."
)


def left_gaps(answer_id: Any) -> ColumnElement[bool]:
    return or_(_is_answered(answer_id), _closed_by(answer_id, col(ActionRow.kind) == DISMISSAL))


def left_review(answer_id: Any) -> ColumnElement[bool]:
    judged = col(ActionRow.kind).not_in([APPROVAL, TEACHING])
    return or_(_is_answered(answer_id), _acted_on(answer_id, judged))


def dismiss_gap(step: Step, id: str) -> ActionRow:
    """`id` lists the gap's answers."""
    if waiting := those(step.session, id.split(), ~left_gaps(AnswerRow.id)):
        done = step.record(f"Dismissed a gap of {counted(len(waiting), 'question')}.")
        return close_gap(step, waiting, done)
    earlier = last_closing(step.session, id.split(), DISMISSAL)
    return step.repeated(earlier, "Those questions have left Gaps already.")


def undo_dismissal(step: Step, done: ActionRow) -> None:
    if not reopens(step.session, done):
        raise ActionRefused(_NOTHING_RETURNS)


def leave_answer(step: Step, id: str) -> ActionRow:
    """Take a down-voted answer off its queue without changing anything."""
    stored(step.session, AnswerRow, id, "Answer")
    if those(step.session, [id], left_review(AnswerRow.id)):
        earlier = select(ActionRow).where(STANDS).filter_by(kind=step.kind, answer_id=id)
        return step.repeated(step.session.exec(earlier).first(), "That has been reviewed already.")
    return step.record(f"Reviewed answer {id} and left it as it is.", id)


def undo_leaving(step: Step, done: ActionRow) -> None:
    if not those(step.session, [done.answer_id or ""], ~left_review(AnswerRow.id)):
        raise ActionRefused(_NOTHING_RETURNS)


def close_gap(step: Step, answer_ids: Collection[str], done: ActionRow) -> ActionRow:
    known = those(step.session, answer_ids)
    step.session.add_all(ClosedGapRow(answer_id=each, action_id=done.id) for each in known)
    return done


def unanswered_among(session: Session, answer_ids: Collection[str]) -> list[str]:
    return those(session, answer_ids, ~_is_answered(AnswerRow.id))


def reopens(session: Session, undone: ActionRow) -> bool:
    closed = session.exec(select(ClosedGapRow.answer_id).filter_by(action_id=undone.id)).all()
    is_open = ~(left_gaps if undone.kind == DISMISSAL else _is_answered)(AnswerRow.id)
    return bool(those(session, [*closed, undone.answer_id or ""], is_open))


def answered_by(session: Session, document_id: str) -> list[str]:
    """The questions that this approved answer was written for."""
    statement = (
        select(ActionRow.answer_id, ClosedGapRow.answer_id)
        .outerjoin(ClosedGapRow, col(ClosedGapRow.action_id) == ActionRow.id)
        .where(STANDS, ActionRow.kind == APPROVAL, document_id == ITS_APPROVED_ANSWER)
    )
    return [each for pair in session.exec(statement) for each in pair if each]


def last_closing(session: Session, answer_ids: list[str], kind: str) -> ActionRow | None:
    statement = (
        select(ActionRow)
        .join(ClosedGapRow, col(ClosedGapRow.action_id) == ActionRow.id)
        .where(STANDS, ActionRow.kind == kind, col(ClosedGapRow.answer_id).in_(answer_ids[:500]))
    )
    return session.exec(statement.order_by(col(ActionRow.id).desc()).limit(1)).first()


def those(session: Session, answer_ids: Collection[str], *which: ColumnElement[bool]) -> list[str]:
    """The answers that are stored and meet the conditions."""
    return [
        each
        for some in in_chunks(sorted(set(answer_ids)))
        for each in session.exec(select(AnswerRow.id).where(col(AnswerRow.id).in_(some), *which))
    ]


def _is_answered(answer_id: Any) -> ColumnElement[bool]:
    """Only for as long as what answered it is there."""
    return or_(
        _closed_by(answer_id, or_(_STILL_PUBLISHED, _STILL_LEADS_THERE)),
        _acted_on(answer_id, _STILL_PUBLISHED),
    )


def _closed_by(answer_id: Any, which: ColumnElement[bool]) -> ColumnElement[bool]:
    its_action = col(ClosedGapRow.action_id) == ActionRow.id
    return exists().where(col(ClosedGapRow.answer_id) == answer_id, its_action, STANDS, which)


def _acted_on(answer_id: Any, which: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(col(ActionRow.answer_id) == answer_id, STANDS, which)
