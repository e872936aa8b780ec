"""The record of what agents did."""

from typing import Any

from sqlmodel import Session

from bot.chat import Person
from bot.staff.tables import ActionRow
from storage.errors import DeskhandError


class ActionRefused(DeskhandError):
    """Its message is for the agent who tried, and says what to do instead."""


def record(
    session: Session,
    kind: str,
    actor: str,
    summary: str,
    answer_id: str | None = None,
    **details: Any,
) -> ActionRow:
    action = ActionRow(
        kind=kind, actor=actor, summary=summary, answer_id=answer_id, details=details
    )
    session.add(action)
    session.flush()
    return action


def actor_of(person: Person) -> str:
    """Names can be changed and shared, so the record keeps the id too."""
    return f"{person.name} ({person.id})" if person.name else person.id


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
