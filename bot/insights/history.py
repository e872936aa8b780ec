"""Past questions, and all that is known of one answer."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from bot.insights.origins import is_a_question, is_a_staff_try
from bot.staff.tables import VerdictRow
from bot.store.answers import LoggedAnswer, load_answer
from bot.store.tables import AnswerRow, ConversationRow
from bot.store.votes import votes_by
from retrieval.documents import DocumentKey
from retrieval.tables import DocumentRow
from retrieval.versions import moved_from
from storage.database import Database


@dataclass(frozen=True)
class AnswerDetails:
    logged: LoggedAnswer
    conversation: ConversationRow | None
    voted_up: bool | None
    verdicts: dict[str, str]
    """By version, the last word on each of its sources."""
    cited: dict[int, DocumentRow | None]
    """By number, each citation's document as it is now, wherever it has moved."""
    ranked: dict[tuple[str, str], DocumentRow]
    """By source and id, the documents that it ranked and that are still stored."""


def recent_questions(database: Database, before: str, limit: int) -> list[tuple[AnswerRow, bool]]:
    """Newest first, from below the answer `before` if there is one. True marks staff tries."""
    newest = select(AnswerRow, is_a_staff_try()).where(is_a_question())
    newest = newest.order_by(col(AnswerRow.created_at).desc())
    with database.reading() as session:
        if last_seen := session.get(AnswerRow, before):
            newest = newest.where(AnswerRow.created_at < last_seen.created_at)
        return list(session.exec(newest.limit(limit)))


def details_of(database: Database, answer_id: str, voter: str) -> AnswerDetails | None:
    with database.reading() as session:
        row = session.get(AnswerRow, answer_id)
        if row is None:
            return None
        logged, votes = load_answer(session, row.id), votes_by(session, row.id, voter)
        verdicts = select(VerdictRow.version, VerdictRow.verdict).filter_by(answer_id=row.id)
        cited = {
            each.number: _document(session, each.source, each.id, each.locale)
            for each in logged.answer.citations
        }
        final = row.trace.get("stages", {}).get("final", ())
        ranked = {key: _document(session, *key) for key in ((e["source"], e["id"]) for e in final)}
        # A trace names no locale, so of several translations the cited one is meant.
        ranked |= {(c.source, c.id): cited[c.number] for c in reversed(logged.answer.citations)}
        return AnswerDetails(
            logged,
            session.get(ConversationRow, row.conversation_id or 0),
            votes[-1].up if votes else None,
            dict(session.exec(verdicts.order_by(col(VerdictRow.id))).all()),
            cited,
            {key: document for key, document in ranked.items() if document},
        )


def _document(
    session: Session, source: str, name: str, locale: str | None = None
) -> DocumentRow | None:
    named = select(DocumentRow).filter_by(source=source, external_id=name)
    found = session.exec(named if locale is None else named.filter_by(locale=locale)).first()
    return found or moved_from(session, source, DocumentKey(name, locale or ""))
