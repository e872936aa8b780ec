"""Searches the stored rows themselves, so what is erased or has expired cannot be found."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Text, and_, case, cast, exists, false, or_
from sqlalchemy.orm import aliased
from sqlmodel import col, func

from bot.store.tables import ERASED, EXPIRED, AnswerRow, MessageRow
from storage.expressions import holds


def words_of(query: str) -> list[str]:
    """The longest first: it is likely the rarest, and only its rows are read for the others."""
    words = (word.strip("\"'“”‘’.,;:!?¿¡()") or word for word in query.split())
    return sorted(dict.fromkeys(words), key=len, reverse=True)


def answer_leads_to(words: Sequence[str]) -> ColumnElement[bool]:
    """It holds the first word, and its conversation holds the others."""

    def has(word: str) -> ColumnElement[bool]:
        other, first = aliased(AnswerRow), func.coalesce(AnswerRow.first_id, AnswerRow.id)
        beside = or_(col(other.id) == first, col(other.first_id) == first)
        outside_chat = exists().where(beside, _in_answer(other, word)).correlate(AnswerRow)
        around = case(
            (col(AnswerRow.conversation_id).is_(None), outside_chat),
            else_=_in_chat(AnswerRow, word),
        )
        return or_(_in_answer(AnswerRow, word), around)

    return and_(_in_answer(AnswerRow, words[0]), *map(has, words[1:]))


def message_leads_to(words: Sequence[str]) -> ColumnElement[bool]:
    others = (_in_chat(MessageRow, word) for word in words[1:])
    return and_(_in_message(MessageRow, words[0]), *others)


def _in_chat(row: Any, word: str) -> ColumnElement[bool]:
    answer, message = aliased(AnswerRow), aliased(MessageRow)
    found = ((answer, _in_answer(answer, word)), (message, _in_message(message, word, False)))
    return or_(
        *(
            exists().where(other.conversation_id == row.conversation_id, has).correlate(row)
            for other, has in found
        )
    )


def _in_answer(answer: Any, word: str) -> ColumnElement[bool]:
    # A written answer may repeat the question, so it is not found once that is gone.
    is_kept = answer.question.not_in([ERASED, EXPIRED])
    return and_(or_(holds(answer.question, word), holds(answer.text, word)), is_kept)


def _in_message(message: Any, word: str, by_index: bool = True) -> ColumnElement[bool]:
    """Only those without an answer: the others' words are that answer's question."""
    texts = (message.content[name].as_string() for name in ("text", "title", "quoted"))
    has: ColumnElement[bool] = or_(*(holds(text, word) for text in texts))
    if word.isascii() and word.isalnum():  # JSON spells it as it is, which spares parsing
        has = case((holds(cast(message.content, Text), word), has), else_=false())
    answer_id = message.answer_id
    return and_(answer_id.is_(None) if by_index else func.coalesce(answer_id, "") == "", has)
