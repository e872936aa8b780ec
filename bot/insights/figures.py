"""What became of customers' questions. Each has exactly one result, so the results add up."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from bot.insights.origins import SAMPLE, asked_by_a_customer
from bot.insights.results import Result as Result
from bot.insights.results import has_result, result_of_answer, voted_up, went_straight_to_a_person
from bot.staff.tables import HandoverRow
from bot.store.offers import is_pick
from bot.store.tables import AnswerRow
from storage.database import Database
from storage.expressions import UtcDay, plain_rows
from storage.values import now

# From so many days on, reading every vote once is quicker than looking up each answer's.
BULK_DAYS = 45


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
            "not_sure": self.counts[Result.NOT_SURE],
            "results": _exported(self.counts),
            "days": [
                {"day": day.isoformat()} | _exported(counts) for day, counts in self.by_day.items()
            ],
        }


def start_of(days: int, last_day: date | None = None) -> datetime:
    """The first midnight of a period that ends with `last_day`, or with today."""
    first_day = (last_day or now().date()) - timedelta(days=days - 1)
    return datetime.combine(first_day, time(), UTC)


def figures_for(
    database: Database, days: int, last_day: date | None = None, with_words: bool = True
) -> Figures:
    """Without `with_words`, `in_words` is not counted."""
    start = start_of(days, last_day)
    by_day: dict[date, Counter[Result]] = {
        start.date() + timedelta(days=offset): Counter() for offset in range(days)
    }
    end = start + timedelta(days=days)
    period = (start, end - timedelta(microseconds=1))
    in_bulk = days >= BULK_DAYS
    day, is_sample = UtcDay(AnswerRow.created_at), col(AnswerRow.origin) == SAMPLE
    asked = (is_counted(), col(AnswerRow.created_at).between(*period))
    answers = select(day, result_of_answer(in_bulk), is_sample).where(*asked)
    said_so = select(func.count()).where(
        *asked, has_result(Result.HELPFUL, in_bulk), ~voted_up(in_bulk)
    )
    handed_on = UtcDay(HandoverRow.created_at)
    handovers = select(handed_on, func.count()).where(
        col(HandoverRow.created_at).between(*period), went_straight_to_a_person()
    )
    samples = 0
    with database.reading() as session:
        # Grouping in SQL would sort them, and work the results out twice.
        for (on, name, sampled), count in Counter(plain_rows(session, answers)).items():
            by_day[date.fromisoformat(str(on))][Result(name)] += count
            samples += count * sampled
        for on, count in session.exec(handovers.group_by(handed_on)):
            by_day[on][Result.HANDED_OVER] += count
        return Figures(by_day, samples, session.exec(said_so).one() if with_words else 0)


def is_counted() -> ColumnElement[bool]:
    return asked_by_a_customer() & ~is_pick()


def _exported(counts: Mapping[Result, int]) -> dict[str, int]:
    names = dict.fromkeys(result.exported for result in Result)
    return {name: sum(n for r, n in counts.items() if r.exported == name) for name in names}
