"""The context of a follow-up that staff ask in the console."""

from dataclasses import dataclass

from sqlmodel import select

from bot.answers import Question, Turn
from bot.insights.origins import CONSOLE
from bot.store.conversation_keys import answers_in, key_of
from bot.store.tables import EXPIRED, AnswerRow
from retrieval.documents import Audience, Scope
from storage.database import Database

LATEST_ANSWERS = 10


@dataclass(frozen=True)
class Try:
    key: str
    answers: list[AnswerRow]
    """The latest, oldest first."""

    def followed_by(self, text: str) -> Question:
        """For the same audience, or staff's material could reach a public answer's context."""
        history = tuple(
            turn
            for row in self.answers
            if row.question != EXPIRED
            for turn in (Turn("user", row.question), Turn("assistant", row.text))
        )
        return Question(text, history, Scope(Audience(self.answers[-1].audience)))


def try_up_to(database: Database, answer_id: str) -> Try | None:
    """None for a customer's conversation: erasure would not find a copy of their words."""
    with database.reading() as session:
        last = session.get(AnswerRow, answer_id)
        if last is None or last.origin != CONSOLE:
            return None
        key = key_of(last)
        rows = session.exec(select(AnswerRow).where(answers_in([key]))).all()
    earlier = sorted(
        (r for r in rows if r.created_at <= last.created_at), key=lambda r: r.created_at
    )
    return Try(key, earlier[-LATEST_ANSWERS:])
