"""What the guided set-up shows of how far things have come."""

from sqlmodel import col, func, select

from bot.staff.tables import DraftRow, DraftState
from bot.store.tables import AnswerRow
from storage.database import Database

_LOOKED_AT = 200


def last_try(database: Database, origin: str) -> AnswerRow | None:
    newest = select(AnswerRow.id).order_by(col(AnswerRow.created_at).desc()).limit(_LOOKED_AT)
    tries = select(AnswerRow).where(col(AnswerRow.id).in_(newest), AnswerRow.origin == origin)
    return next(iter(database.all(tries.order_by(col(AnswerRow.created_at).desc()).limit(1))), None)


def drafts_waiting(database: Database) -> int:
    return database.all(select(func.count()).where(DraftRow.state == DraftState.WAITING))[0]
