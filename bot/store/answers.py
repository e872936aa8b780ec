"""Keeps each answer with its citations and its trace."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from sqlalchemy import Text, cast
from sqlmodel import Session, col, delete, select, update

from bot.answers import Answer, Citation, Outcome, Question
from bot.store.tables import AnswerRow, CitationRow, VoteRow
from retrieval.documents import Audience, Kind, Scope
from storage.database import Database, in_chunks
from storage.errors import DeskhandError


@dataclass(frozen=True)
class LoggedAnswer:
    answer: Answer
    origin: str
    created_at: datetime
    shown: bool
    votes_up: int
    votes_down: int


@dataclass(frozen=True)
class LinkedAnswer:
    answer: AnswerRow
    link: str | None
    """Opens its thread."""


def record_answer(
    session: Session,
    answer: Answer,
    origin: str,
    conversation_id: int | None = None,
    shown: bool = True,
    first_id: str | None = None,
) -> None:
    """It takes the place of an earlier answer with the same id."""
    session.merge(
        AnswerRow(
            id=answer.id,
            conversation_id=conversation_id,
            origin=origin,
            audience=answer.question.scope.audience.value,
            question=answer.question.text,
            outcome=answer.outcome.value,
            confidence=answer.confidence,
            text=answer.text,
            retrieved=list(answer.retrieved),
            ms=answer.ms,
            trace=answer.trace,
            shown=shown,
            first_id=first_id,
        )
    )
    session.flush()
    for citation in answer.citations:
        fields = asdict(citation)
        session.add(CitationRow(answer_id=answer.id, document=fields.pop("id"), **fields))


def clear_answer(session: Session, answer_id: str) -> None:
    """Drop what was cited and voted on, before the answer is recorded anew."""
    for table in (CitationRow, VoteRow):
        session.exec(delete(table).filter_by(answer_id=answer_id))


def load_answer(session: Session, answer_id: str) -> LoggedAnswer:
    row = session.get(AnswerRow, answer_id.strip().lower())
    if row is None:
        raise DeskhandError(
            f"There is no answer '{answer_id}'. Its id is shown under Verify in chat, in the "
            "console, and in the output of `deskhand ask`."
        )
    answer = Answer(
        question=Question(row.question, scope=Scope(Audience(row.audience))),
        outcome=Outcome(row.outcome),
        text=row.text,
        confidence=row.confidence,
        citations=citations_of(session, row.id),
        retrieved=tuple(row.retrieved),
        ms=row.ms,
        trace=row.trace,
        id=row.id,
    )
    votes = session.exec(select(VoteRow.up).where(VoteRow.answer_id == row.id)).all()
    return LoggedAnswer(
        answer, row.origin, row.created_at, row.shown, votes.count(True), votes.count(False)
    )


def citations_of(session: Session, answer_id: str) -> tuple[Citation, ...]:
    statement = select(CitationRow).where(CitationRow.answer_id == answer_id)
    return tuple(
        Citation(
            id=row.document,
            kind=Kind(row.kind),
            **row.model_dump(exclude={"answer_id", "document", "kind"}),
        )
        for row in session.exec(statement.order_by(col(CitationRow.number)))
    )


def drop_old_traces(
    database: Database, keep: int, done_until: datetime | None = None
) -> datetime | None:
    """Empty the traces of all but the latest answers. The answers and their citations stay.

    Hand its result back as `done_until`, so that it does not read the older ones again.
    """
    newest_first = select(AnswerRow.created_at).order_by(col(AnswerRow.created_at).desc())
    with database.reading() as session:
        cut = session.exec(newest_first.offset(keep).limit(1)).first()
        if cut is None:
            return None
        has_trace = cast(col(AnswerRow.trace), Text) != "{}"
        since = AnswerRow.created_at >= (done_until or datetime.min.replace(tzinfo=UTC))
        old = session.exec(
            select(AnswerRow.id).where(AnswerRow.created_at <= cut, since, has_trace)
        ).all()
    for some in in_chunks(old, 100):
        with database.writing() as session:
            session.exec(update(AnswerRow).where(col(AnswerRow.id).in_(some)).values(trace={}))
        database.give_way()
    return cut
