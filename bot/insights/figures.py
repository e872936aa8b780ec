"""What became of customers' questions. Each has exactly one result, so the results add up."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, and_, case, exists, or_
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from bot.answers import Outcome
from bot.insights.origins import SAMPLE, asked_by_a_customer, is_a_question
from bot.staff.tables import HandoverRow, Reason
from bot.store.offers import is_pick, it_or_a_pick
from bot.store.tables import AnswerRow, MessageRow, VoteRow
from storage.database import Database
from storage.values import now


class Result(StrEnum):
    HELPFUL = "confirmed_helpful"
    UNHELPFUL = "unhelpful"
    HANDED_OVER = "handed_over"
    DECLINED = "declined"
    NO_RESPONSE = "no_response"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Result.HELPFUL: "The person who asked voted it up, or said that it worked.",
    Result.UNHELPFUL: "Someone voted it down, or said that it did not help.",
    Result.HANDED_OVER: "It went to a person.",
    Result.DECLINED: "The bot gave no answer, or only suggestions.",
    Result.NO_RESPONSE: "Answered, and the person who asked did not say.",
}


@dataclass(frozen=True)
class Figures:
    by_day: Mapping[date, Counter[Result]]
    """Every day of the period in UTC, oldest first."""
    samples: int
    """How many of the questions are the demo's."""
    in_words: int = 0
    """How many of the helpful ones were confirmed by a message, and not by a vote."""

    @property
    def counts(self) -> dict[Result, int]:
        return {result: sum(day[result] for day in self.by_day.values()) for result in Result}

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def first_day(self) -> date:
        return min(self.by_day)

    @property
    def last_day(self) -> date:
        return max(self.by_day)

    def share(self, result: Result) -> str:
        share = self.counts[result] / (self.total or 1)
        return "<1%" if 0 < share < 0.01 else f"{share:.0%}"

    def to_json(self) -> dict[str, Any]:
        return {
            "from": self.first_day.isoformat(),
            "to": self.last_day.isoformat(),
            "questions": self.total,
            "sample_questions": self.samples,
            "confirmed_in_words": self.in_words,
            "results": {result.value: count for result, count in self.counts.items()},
            "days": [
                {"day": day.isoformat()} | {result.value: counts[result] for result in Result}
                for day, counts in self.by_day.items()
            ],
        }


def start_of(days: int, last_day: date | None = None) -> datetime:
    """The first midnight of a period that ends with `last_day`, or with today."""
    first_day = (last_day or now().date()) - timedelta(days=days - 1)
    return datetime.combine(first_day, time(), UTC)


def figures_for(database: Database, days: int, last_day: date | None = None) -> Figures:
    start = start_of(days, last_day)
    by_day: dict[date, Counter[Result]] = {
        start.date() + timedelta(days=offset): Counter() for offset in range(days)
    }
    end = start + timedelta(days=days)
    statement = select(
        AnswerRow.created_at, AnswerRow.origin, result_of_answer(), voted_up()
    ).where(
        asked_by_a_customer(),
        ~is_pick(),
        AnswerRow.created_at >= start,
        AnswerRow.created_at < end,
    )
    straight_to_a_person = select(HandoverRow.created_at).where(
        ~exists().where(_follows_the_answer(), is_a_question()),
        HandoverRow.created_at >= start,
        HandoverRow.created_at < end,
    )
    samples = in_words = 0
    with database.reading() as session:
        for asked_at, origin, result, voted in session.exec(statement):
            by_day[asked_at.astimezone(UTC).date()][Result(result)] += 1
            samples += origin == SAMPLE
            in_words += result == Result.HELPFUL and not voted
        for asked_at in session.exec(straight_to_a_person):
            by_day[asked_at.astimezone(UTC).date()][Result.HANDED_OVER] += 1
    return Figures(by_day, samples, in_words)


def result_of_answer() -> ColumnElement[str]:
    """The first of these that applies."""
    unanswered = or_(col(AnswerRow.outcome) != Outcome.ANSWERED.value, ~col(AnswerRow.shown))
    return case(
        (_handed_over(), Result.HANDED_OVER.value),
        (confirmed_helpful(), Result.HELPFUL.value),
        (or_(_it_or_a_pick_voted_down(), _said_to_help(False)), Result.UNHELPFUL.value),
        (unanswered, Result.DECLINED.value),
        else_=Result.NO_RESPONSE.value,
    )


def confirmed_helpful() -> ColumnElement[bool]:
    return or_(voted_up(), _said_to_help(True))


def voted_up() -> ColumnElement[bool]:
    """Only the asker can confirm: a thumb from staff or a passer-by proves nothing."""
    return exists().where(
        it_or_a_pick(VoteRow.answer_id),
        col(VoteRow.up),
        # A thumb on a decline is politeness.
        col(AnswerRow.outcome).in_([Outcome.ANSWERED.value, Outcome.SUGGESTED.value]),
        col(MessageRow.conversation_id) == AnswerRow.conversation_id,
        col(MessageRow.answer_id) == AnswerRow.id,
        col(MessageRow.author) == VoteRow.person,
    )


def voted_down() -> ColumnElement[bool]:
    return exists().where(col(VoteRow.answer_id) == AnswerRow.id, ~col(VoteRow.up))


def _it_or_a_pick_voted_down() -> ColumnElement[bool]:
    return exists().where(it_or_a_pick(VoteRow.answer_id), ~col(VoteRow.up))


def _said_to_help(helped: bool) -> ColumnElement[bool]:
    said = aliased(AnswerRow)
    return exists().where(it_or_a_pick(said.id), col(said.helped).is_(helped))


def _handed_over() -> ColumnElement[bool]:
    return exists().where(_follows_the_answer())


def _follows_the_answer() -> ColumnElement[bool]:
    # A listed topic is a question of its own, whatever the bot answered before it.
    return and_(it_or_a_pick(HandoverRow.answer_id), col(HandoverRow.reason) != Reason.TOPIC.value)
