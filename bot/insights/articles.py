"""What is known of a stored document: its state, who judged it, and how its answers fared."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy
from sqlalchemy import ColumnElement, Subquery, and_, case, or_
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from bot.staff.tables import Verdict, VerdictRow
from bot.staff.verdicts import is_verification, verified_since
from bot.store.tables import AnswerRow, CitationRow, VoteRow
from retrieval.tables import DocumentRow, SuspensionRow
from storage.database import Database

MOST_VERDICTS = 10
MOST_ANSWERS = 10

_CITED = (col(CitationRow.source), col(CitationRow.document), col(CitationRow.locale))
_JUDGED = (col(VerdictRow.source), col(VerdictRow.document), col(VerdictRow.locale))
_TALLY = (
    func.count().filter(col(VoteRow.up)).label("up"),
    func.count().filter(~col(VoteRow.up)).label("down"),
)


class State(StrEnum):
    VERIFIED = "verified"
    DUE = "due"
    """It was verified, but too long ago or before an edit."""
    OUTDATED = "outdated"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class ArticleDetails:
    article: DocumentRow
    state: State
    cited: int
    votes_up: int
    votes_down: int
    verdicts: list[VerdictRow]
    """Newest first, on this text and on earlier ones."""
    answers: list[AnswerRow]
    """The latest that cited it."""


def state_of_document(verification_days: float) -> ColumnElement[str]:
    """It reads only the document's id, so that a list need not open each row."""
    other = aliased(DocumentRow)
    having = select(other.id)
    vouched = select(VerdictRow.version).where(is_verification(VerdictRow.version))
    fresh = vouched.where(VerdictRow.at >= verified_since(verification_days))
    vouched_here = having.join(VerdictRow, at_place(_JUDGED, other)).where(
        is_verification(*_JUDGED)
    )

    def has_version(versions: Any) -> ColumnElement[bool]:
        return col(DocumentRow.id).in_(having.where(col(other.version).in_(versions)))

    return case(
        (has_version(select(SuspensionRow.version)), State.OUTDATED.value),
        (has_version(fresh), State.VERIFIED.value),
        (has_version(vouched) | col(DocumentRow.id).in_(vouched_here), State.DUE.value),
        else_=State.UNCHECKED.value,
    )


def at_place(place: Any, document: Any = DocumentRow) -> ColumnElement[bool]:
    """Whether three columns hold the document's source, id and locale."""
    source, name, locale = list(place)[:3]
    return and_(source == document.source, name == document.external_id, locale == document.locale)


def citation_counts() -> Subquery:
    """Each cited place, with `cited`."""
    return select(*_CITED, func.count().label("cited")).group_by(*_CITED).subquery()


def vote_counts() -> Subquery:
    """Each place, with the votes `up` and `down` on the answers that cited it first.

    Later citations are mostly links to further reading, which a vote says nothing about.
    """
    # An outer join makes SQLite start from the citations' index, which is in the groups' order.
    joined = sqlalchemy.outerjoin(
        CitationRow, VoteRow, col(VoteRow.answer_id) == CitationRow.answer_id
    )
    tally = sqlalchemy.select(*_CITED, *_TALLY).select_from(joined)
    return tally.where(col(CitationRow.number) == 1).group_by(*_CITED).subquery()


def article_details(
    database: Database, row_id: int, verification_days: float
) -> ArticleDetails | None:
    with database.reading() as session:
        chosen = select(DocumentRow, state_of_document(verification_days))
        found = session.exec(chosen.where(DocumentRow.id == row_id)).first()
        if found is None:
            return None
        article, state = found
        cites_it = at_place(_CITED, article)
        cited = session.exec(select(func.count()).where(cites_it)).one()
        citing = select(CitationRow.answer_id).where(cites_it)
        voted_on = col(VoteRow.answer_id).in_(citing.where(CitationRow.number == 1))
        up, down = session.exec(select(*_TALLY).where(voted_on)).one()
        latest = select(AnswerRow).where(col(AnswerRow.id).in_(citing))
        latest = latest.order_by(col(AnswerRow.created_at).desc()).limit(MOST_ANSWERS)
        answers = list(session.exec(latest))
        return ArticleDetails(
            article, State(state), cited, up, down, _verdicts_on(session, article), answers
        )


def _verdicts_on(session: Session, article: DocumentRow) -> list[VerdictRow]:
    judged = select(VerdictRow).where(
        or_(at_place(_JUDGED, article), col(VerdictRow.version) == article.version),
        VerdictRow.verdict != Verdict.IRRELEVANT,
    )
    return list(session.exec(judged.order_by(col(VerdictRow.id).desc()).limit(MOST_VERDICTS)))
