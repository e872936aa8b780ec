"""What people ask and the help center does not answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import and_, exists, or_
from sqlmodel import col, select

from bot.answers import Outcome
from bot.insights.clusters import Clusterer
from bot.insights.figures import start_of
from bot.insights.origins import asked_by_a_customer, is_a_question
from bot.insights.results import confirmed_helpful
from bot.staff.closures import left_gaps
from bot.store.tables import ERASED, EXPIRED, AnswerRow, ConversationRow, VoteRow
from retrieval.tables import WordingRow
from storage.database import Database

# Bounds what one look at the gaps costs: this many embeddings, and their square in comparisons.
MOST_QUESTIONS = 500
LONGEST_PERIOD = 366


@dataclass(frozen=True)
class Unanswered:
    answer_id: str
    question: str
    origin: str
    asked_at: datetime
    voted_down: bool
    thread_link: str | None
    conversation_id: int | None


@dataclass(frozen=True)
class Gap:
    question: str
    """The most typical wording."""
    asked: Sequence[Unanswered]
    """Newest first."""


def unanswered_since(database: Database, since: datetime, most: int = 0) -> list[Unanswered]:
    """Newest first. What staff asked to try the bot is here only if they voted it down."""
    unsure = col(AnswerRow.outcome).in_([Outcome.DECLINED.value, Outcome.SUGGESTED.value])
    taught = exists().where(col(WordingRow.answer_id) == AnswerRow.id)
    down = col(AnswerRow.id).in_(select(VoteRow.answer_id).where(~col(VoteRow.up)))
    asked = (AnswerRow.id, AnswerRow.question, AnswerRow.origin, AnswerRow.created_at)
    columns: Any = (*asked, down, ConversationRow.link, ConversationRow.id)
    statement = (
        select(*columns)
        .outerjoin(ConversationRow, col(ConversationRow.id) == AnswerRow.conversation_id)
        .where(
            AnswerRow.created_at >= since,
            is_a_question(),
            col(AnswerRow.question).not_in([ERASED, EXPIRED]),
            or_(down, and_(unsure, asked_by_a_customer(), ~confirmed_helpful(), ~taught)),
            ~left_gaps(AnswerRow.id),
        )
        .order_by(col(AnswerRow.created_at).desc())
        .limit(most or MOST_QUESTIONS)
    )
    return [Unanswered(*found) for found in database.all(statement)]


def prepare_gaps(database: Database, clusterer: Clusterer) -> None:
    """Embeds ahead what the page will group, with those that move up when a gap is closed."""
    waiting = unanswered_since(database, start_of(LONGEST_PERIOD), 2 * MOST_QUESTIONS)
    clusterer.embed_ahead([each.question for each in waiting])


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
