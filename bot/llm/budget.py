"""The day's tokens. A call reserves its most before it starts, so replicas cannot overspend."""

from sqlalchemy import update
from sqlmodel import col

from bot.store.tables import TokenDayRow
from storage.database import Database
from storage.values import now


def today() -> str:
    return now().date().isoformat()


class Budget:
    def __init__(self, database: Database, daily_tokens: int | None) -> None:
        self._database = database
        self._daily_tokens = daily_tokens

    def reserve(self, day: str, tokens: int) -> bool:
        statement = (
            update(TokenDayRow)
            .where(col(TokenDayRow.day) == day)
            .values(tokens=col(TokenDayRow.tokens) + tokens)
        )
        if self._daily_tokens is not None:
            statement = statement.where(col(TokenDayRow.tokens) <= self._daily_tokens - tokens)
        with self._database.writing() as session:
            self._database.insert_new(session, TokenDayRow(day=day))
            return session.connection().execute(statement).rowcount == 1

    def settle(self, day: str, reserved: int, used: int) -> None:
        with self._database.writing() as session:
            session.connection().execute(
                update(TokenDayRow)
                .where(col(TokenDayRow.day) == day)
                .values(tokens=col(TokenDayRow.tokens) + (used - reserved))
            )

    def spent(self, day: str) -> int:
        with self._database.reading() as session:
            row = session.get(TokenDayRow, day)
            return row.tokens if row else 0
