"""What a staff action works with, and the record that it leaves."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import Field
from sqlmodel import Session, SQLModel

from bot.chat import Button, Person
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.tables import ActionRow
from retrieval.library import Library
from storage.database import Database
from storage.errors import DeskhandError

LARGEST_ID = 2**31 - 1
RowId = Annotated[int, Field(ge=0, le=LARGEST_ID)]
NOTHING_CHANGED = "Nothing changed, because you did this before:"

Row = TypeVar("Row", bound=SQLModel)


class ActionRefused(DeskhandError):
    """Its message is for the agent who tried, and says what to do instead."""

    def __init__(self, message: str, *fixes: Button) -> None:
        """Chat shows the `fixes` under it."""
        super().__init__(message)
        self.fixes = fixes


@dataclass(frozen=True)
class Step:
    """One action under way. All that it writes to `session` commits together or not at all."""

    session: Session
    actor: str
    kind: str
    database: Database
    library: Library
    settings: BotSettings
    phrases: Phrases

    def lock(self, name: str) -> None:
        self.database.lock(self.session, name)

    def record(self, summary: str, answer_id: str | None = None, **details: Any) -> ActionRow:
        """`details` are what undoing it needs. The answer counts as reviewed."""
        row = ActionRow(
            kind=self.kind, actor=self.actor, summary=summary, answer_id=answer_id, details=details
        )
        self.session.add(row)
        self.session.flush()
        return row

    def repeated(self, earlier: ActionRow | None, refusal: str) -> ActionRow:
        """For an action that would change nothing.

        Whoever did it gets its record again. Anyone else is told, or their Undo would take back a
        colleague's work.
        """
        if earlier is None:
            raise ActionRefused(refusal)
        if earlier.actor != self.actor:
            raise ActionRefused(f"{refusal} {earlier.actor} did that, so nothing was changed.")
        return earlier.as_repeat()


def stored(session: Session, table: type[Row], key: object, noun: str) -> Row:
    """Buttons outlive their rows, which erasure and expiry delete."""
    if (row := session.get(table, key)) is None:
        raise ActionRefused(f"{noun} {key} is no longer stored.")
    return row


def actor_of(person: Person) -> str:
    """Names can be changed and shared, so the record keeps the id too."""
    return f"{person.name} ({person.id})" if person.name else person.id


def person_of(actor: str) -> Person:
    name, _, person_id = actor.removesuffix(")").rpartition(" (")
    return Person(person_id, name=name)
