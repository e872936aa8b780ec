"""Past questions, and all that is known of one answer."""

from dataclasses import dataclass

from sqlmodel import col, select

from bot.insights.origins import is_a_question
from bot.staff.tables import VerdictRow
from bot.store.answers import LoggedAnswer, load_answer
from bot.store.tables import AnswerRow, ConversationRow, VoteRow
from retrieval.tables import DocumentRow
from storage.database import Database


@dataclass(frozen=True)
class AnswerDetails:
    logged: LoggedAnswer
    thread_link: str | None
    voted_up: bool | None
    verdicts: dict[str, str]
    """By version, the last word on each of its sources."""
    ranked: dict[tuple[str, str], DocumentRow]
    """By source and id, the documents that it ranked and that are still stored."""


def recent_questions(database: Database, before: str, limit: int) -> list[AnswerRow]:
    """Newest first, from below the answer `before` if there is one."""
    newest = select(AnswerRow).where(is_a_question()).order_by(col(AnswerRow.created_at).desc())
    with database.reading() as session:
        if last_seen := session.get(AnswerRow, before):
            newest = newest.where(AnswerRow.created_at < last_seen.created_at)
        return list(session.exec(newest.limit(limit)))


def details_of(database: Database, answer_id: str, voter: str) -> AnswerDetails | None:
    with database.reading() as session:
        row = session.get(AnswerRow, answer_id)
        if row is None:
            return None
        thread = session.get(ConversationRow, row.conversation_id or 0)
        vote = session.get(VoteRow, (row.id, voter))
        verdicts = select(VerdictRow.version, VerdictRow.verdict).filter_by(answer_id=row.id)
        ids = [each["id"] for each in row.trace.get("stages", {}).get("final", ())]
        ranked = session.exec(
            select(DocumentRow).where(col(DocumentRow.external_id).in_(ids))
        ).all()
        return AnswerDetails(
            load_answer(session, row.id),
            thread.link if thread else None,
            vote.up if vote else None,
            dict(session.exec(verdicts.order_by(col(VerdictRow.id))).all()),
            {(each.source, each.external_id): each for each in ranked},
        )
