"""What people ask and the help center does not answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, and_, exists, or_
from sqlmodel import col, select

from bot.answers import Outcome
from bot.insights.clusters import Clusterer
from bot.insights.figures import confirmed_helpful, voted_down
from bot.insights.origins import asked_by_a_customer, is_a_question
from bot.staff.tables import ActionRow, ClosedGapRow
from bot.store.tables import ERASED, EXPIRED, AnswerRow, ConversationRow
from retrieval.tables import WordingRow
from storage.database import Database

# Bounds what one look at the gaps costs: this many embeddings, and their square in comparisons.
MOST_QUESTIONS = 500


@dataclass(frozen=True)
class Unanswered:
    answer_id: str
    question: str
    origin: str
    asked_at: datetime
    voted_down: bool
    thread_link: str | None


@dataclass(frozen=True)
class Gap:
    question: str
    """The most typical wording."""
    asked: Sequence[Unanswered]
    """Newest first."""


def unanswered_since(database: Database, since: datetime) -> list[Unanswered]:
    """Newest first. What staff asked to try the bot is here only if they voted it down."""
    unsure = col(AnswerRow.outcome).in_([Outcome.DECLINED.value, Outcome.SUGGESTED.value])
    taught = exists().where(col(WordingRow.answer_id) == AnswerRow.id)
    statement = (
        select(AnswerRow, voted_down(), ConversationRow.link)
        .outerjoin(ConversationRow, col(ConversationRow.id) == AnswerRow.conversation_id)
        .where(
            AnswerRow.created_at >= since,
            is_a_question(),
            col(AnswerRow.question).not_in([ERASED, EXPIRED]),
            or_(and_(asked_by_a_customer(), unsure, ~confirmed_helpful(), ~taught), voted_down()),
            ~_dealt_with(),
        )
        .order_by(col(AnswerRow.created_at).desc())
        .limit(MOST_QUESTIONS)
    )
    return [
        Unanswered(row.id, row.question, row.origin, row.created_at, down, link)
        for row, down, link in database.all(statement)
    ]


def gaps_among(unanswered: Sequence[Unanswered], clusterer: Clusterer) -> list[Gap]:
    """Largest first, and of equals the one asked last."""
    gaps = [
        Gap(unanswered[group[0]].question, [unanswered[member] for member in sorted(group)])
        for group in clusterer.groups([each.question for each in unanswered])
    ]
    return sorted(gaps, key=lambda gap: (len(gap.asked), gap.asked[0].asked_at), reverse=True)


def questions_of(database: Database, answer_ids: Sequence[str]) -> dict[str, str]:
    """By id, for those that are still stored."""
    wanted = answer_ids[:MOST_QUESTIONS]
    statement = select(AnswerRow.id, AnswerRow.question).where(col(AnswerRow.id).in_(wanted))
    found = dict(database.all(statement))
    return {answer_id: found[answer_id] for answer_id in wanted if answer_id in found}


def _dealt_with() -> ColumnElement[bool]:
    """On the Gaps page, or by an answer approved in chat."""
    stands = col(ActionRow.undone_at).is_(None)
    closed = exists().where(
        col(ClosedGapRow.answer_id) == AnswerRow.id,
        col(ClosedGapRow.action_id) == ActionRow.id,
        stands,
    )
    approved = exists().where(
        col(ActionRow.answer_id) == AnswerRow.id, col(ActionRow.kind) == "approval", stands
    )
    return or_(closed, approved)
