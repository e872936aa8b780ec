"""Searches the stored rows themselves, so what is erased or has expired cannot be found."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Text, and_, case, cast, false, literal, or_
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from bot.answers import ID_LENGTH
from bot.store.tables import ERASED, EXPIRED, AnswerRow, MessageRow
from storage.expressions import ascii_run, holds

SAMPLED = 300


def words_of(query: str) -> list[str]:
    words = (word.strip("\"'“”‘’.,;:!?¿¡()") or word for word in query.split())
    return list(dict.fromkeys(words))


def rarest_first(session: Session, words: Sequence[str]) -> list[str]:
    """Judged by the latest answers. Only the first word's rows are read for the others."""
    latest = select(AnswerRow.question, AnswerRow.text).order_by(col(AnswerRow.created_at).desc())
    sample = ["\n".join(row).lower() for row in session.exec(latest.limit(SAMPLED))]
    return sorted(words, key=lambda w: (sum(w.lower() in text for text in sample), -len(w)))


def answer_leads_to(words: Sequence[str]) -> ColumnElement[bool]:
    """It holds the first word, and its conversation holds the others."""

    def has(word: str) -> ColumnElement[bool]:
        other, first = aliased(AnswerRow), func.coalesce(AnswerRow.first_id, AnswerRow.id)
        beside = or_(col(other.id) == first, col(other.first_id) == first)
        outside_chat = _looked_up(AnswerRow, beside, _in_answer(other, word))
        around = case(
            (col(AnswerRow.conversation_id).is_(None), outside_chat),
            else_=_in_chat(AnswerRow, word),
        )
        return or_(_in_answer(AnswerRow, word), around)

    return and_(_in_answer(AnswerRow, words[0]), *map(has, words[1:]))


def message_leads_to(words: Sequence[str]) -> ColumnElement[bool]:
    others = (_in_chat(MessageRow, word) for word in words[1:])
    each = aliased(MessageRow)
    unanswered = select(each.id).where(_is_no_question(each))
    return and_(col(MessageRow.id).in_(unanswered), _in_message(MessageRow, words[0]), *others)


def _in_chat(row: Any, word: str) -> ColumnElement[bool]:
    answer, message = aliased(AnswerRow), aliased(MessageRow)
    found = (
        (answer, _in_answer(answer, word)),
        (message, and_(_is_no_question(message), _in_message(message, word))),
    )
    return or_(
        *(
            _looked_up(row, other.conversation_id == row.conversation_id, has)
            for other, has in found
        )
    )


def _looked_up(row: Any, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """The offset keeps PostgreSQL from searching the whole table for each word instead."""
    return select(literal(1)).where(*conditions).correlate(row).offset(0).exists()


def _in_answer(answer: Any, word: str) -> ColumnElement[bool]:
    # A written answer may repeat the question, so it is not found once that is gone.
    is_kept = answer.question.not_in([ERASED, EXPIRED])
    return and_(or_(holds(answer.question, word), holds(answer.text, word)), is_kept)


def _in_message(message: Any, word: str) -> ColumnElement[bool]:
    texts = (message.content[name].as_string() for name in ("text", "title", "quoted"))
    has: ColumnElement[bool] = or_(*(holds(text, word) for text in texts))
    if run := ascii_run(word):  # JSON spells that as it is, which spares parsing
        has = case((holds(cast(message.content, Text), run), has), else_=false())
    return has


def _is_no_question(message: Any) -> ColumnElement[bool]:
    """The words of any other message are found as its answer's question."""
    return func.coalesce(func.length(message.answer_id), 0) != ID_LENGTH
