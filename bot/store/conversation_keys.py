"""A conversation's key is its row's id in chat, and elsewhere the id of its first answer."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, String, cast, or_
from sqlmodel import col, func

from bot.answers import ID_LENGTH, offer_id
from bot.store.offers import offer_of, picks_and
from bot.store.tables import AnswerRow


def is_in_chat(key: str) -> bool:
    return len(key) < ID_LENGTH


def key_of(answer: AnswerRow) -> str:
    return str(answer.conversation_id or answer.first_id or offer_id(answer.id))


def chat_key(conversation_id: Any) -> ColumnElement[str]:
    return cast(conversation_id, String)


def answer_key() -> ColumnElement[str]:
    in_chat = chat_key(AnswerRow.conversation_id)
    return func.coalesce(in_chat, AnswerRow.first_id, offer_of(AnswerRow.id))


def answers_in(keys: Collection[str]) -> ColumnElement[bool]:
    firsts = [key for key in keys if not is_in_chat(key)]
    return or_(
        col(AnswerRow.conversation_id).in_([int(key) for key in keys if is_in_chat(key)]),
        col(AnswerRow.first_id).in_(firsts),
        *map(picks_and, firsts),
    )
