"""What became of a question. Overview counts by these rules, and Conversations filters by them."""

from enum import StrEnum
from itertools import takewhile
from typing import Any

from sqlalchemy import ColumnElement, and_, case, exists, or_
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from bot.answers import Outcome
from bot.insights.origins import is_a_question
from bot.staff.tables import HandoverRow, Reason
from bot.store.offers import it_or_a_pick, offer_of
from bot.store.tables import AnswerRow, MessageRow, VoteRow


class Result(StrEnum):
    HELPFUL = "confirmed_helpful"
    UNHELPFUL = "unhelpful"
    HANDED_OVER = "handed_over"
    NOT_SURE = "not_sure"
    DECLINED = "declined"
    NO_RESPONSE = "no_response"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    @property
    def exported(self) -> str:
        """JSON and CSV have five results, which scripts rely on."""
        return (Result.DECLINED if self is Result.NOT_SURE else self).value


_MEANINGS = {
    Result.HELPFUL: "The person who asked voted it up, or said that it worked.",
    Result.UNHELPFUL: "Someone voted it down, or said that it did not help.",
    Result.HANDED_OVER: "It went to a person.",
    Result.NOT_SURE: "The bot only suggested articles.",
    Result.DECLINED: "The bot gave no answer.",
    Result.NO_RESPONSE: "Answered, and the person who asked did not say.",
}
# A listed topic is a question of its own, whatever the bot answered before it.
_AFTER_A_TRY = col(HandoverRow.reason) != Reason.TOPIC.value


def result_of_answer(in_bulk: bool = False) -> ColumnElement[str]:
    """`in_bulk` reads all votes and handovers once, which pays for many answers. Not for picks."""
    rules = [(applies, result.value) for result, applies in _rules(in_bulk).items()]
    return case(*rules, else_=Result.NO_RESPONSE.value)


def has_result(result: Result, in_bulk: bool) -> ColumnElement[bool]:
    """Its own rule comes first, so that most answers are spared the others."""
    rules = _rules(in_bulk)
    earlier = reversed([*takewhile(lambda each: each is not result, rules)])
    own = [rules[result]] if result in rules else []
    return and_(*own, *(~rules[each] for each in earlier))


def went_straight_to_a_person() -> ColumnElement[bool]:
    """Of a handover that is a question of its own."""
    tried = col(AnswerRow.id) == offer_of(HandoverRow.answer_id)
    return ~exists().where(tried, _AFTER_A_TRY, is_a_question()).correlate(HandoverRow)


def confirmed_helpful(in_bulk: bool = False) -> ColumnElement[bool]:
    return or_(voted_up(in_bulk), _said_to_help(True, in_bulk))


def voted_up(in_bulk: bool = False) -> ColumnElement[bool]:
    """Only the asker can confirm: a thumb from staff or a passer-by proves nothing."""
    asked = offer_of(VoteRow.answer_id) if in_bulk else AnswerRow.id
    by_the_asker = (
        col(MessageRow.answer_id) == asked,
        col(MessageRow.author) == VoteRow.person,
    )
    return and_(
        # A thumb on a decline is politeness.
        col(AnswerRow.outcome).in_([Outcome.ANSWERED.value, Outcome.SUGGESTED.value]),
        _named_by(VoteRow.answer_id, in_bulk, col(VoteRow.up), *by_the_asker),
    )


def _rules(in_bulk: bool) -> dict[Result, ColumnElement[bool]]:
    """The first that applies is the result."""
    outcome, shown = col(AnswerRow.outcome), col(AnswerRow.shown)
    down = _named_by(VoteRow.answer_id, in_bulk, ~col(VoteRow.up))
    return {
        Result.HANDED_OVER: _named_by(HandoverRow.answer_id, in_bulk, _AFTER_A_TRY),
        Result.HELPFUL: confirmed_helpful(in_bulk),
        Result.UNHELPFUL: or_(down, _said_to_help(False, in_bulk)),
        Result.NOT_SURE: and_(outcome == Outcome.SUGGESTED.value, shown),
        Result.DECLINED: or_(outcome != Outcome.ANSWERED.value, ~shown),
    }


def _said_to_help(helped: bool, in_bulk: bool) -> ColumnElement[bool]:
    said = aliased(AnswerRow)
    return _named_by(said.id, in_bulk, col(said.helped).is_(helped))


def _named_by(answer_id: Any, in_bulk: bool, *conditions: Any) -> ColumnElement[bool]:
    """Whether a row that meets the conditions names the answer in hand, or a pick from it."""
    if not in_bulk:
        return exists().where(it_or_a_pick(answer_id), *conditions).correlate(AnswerRow)
    named = select(offer_of(answer_id)).where(col(answer_id).is_not(None), *conditions)
    return col(AnswerRow.id).in_(named.correlate(None))
