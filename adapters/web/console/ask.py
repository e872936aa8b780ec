"""Ask: try a question, and open any stored answer with its evidence."""

from fastapi import APIRouter, HTTPException, Request, Response
from sqlmodel import Session, col, select

from adapters.web.api import Ask
from adapters.web.console.access import Fields, SignedIn
from adapters.web.console.evidence import ranking_of
from adapters.web.pages import go_to, page
from bot.answers import Answer, Question
from bot.insights.origins import CONSOLE, is_a_question
from bot.staff.tables import VerdictRow
from bot.store.answers import load_answer
from bot.store.tables import AnswerRow, ConversationRow, VoteRow
from bot.store.votes import cast_vote
from retrieval.documents import Audience, DocumentKey, Scope
from retrieval.library import Library
from storage.database import Database
from storage.values import storable

RECENT = 15


def ask_routes(database: Database, library: Library, ask: Ask) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def start(request: Request, before: str = "") -> Response:
        newest = select(AnswerRow).where(is_a_question()).order_by(col(AnswerRow.created_at).desc())
        with database.reading() as session:
            if last_seen := session.get(AnswerRow, storable(before)):
                newest = newest.where(AnswerRow.created_at < last_seen.created_at)
            rows = session.exec(newest.limit(RECENT + 1)).all()
        has_sources = bool(rows or library.counts())
        older = len(rows) > RECENT
        return page(request, "ask", recent=rows[:RECENT], older=older, has_sources=has_sources)

    @router.post("/ask")
    def try_question(fields: Fields) -> Response:
        if not fields.get("question"):
            return go_to("/")
        audience = Audience.STAFF if fields.get("audience") == "staff" else Audience.PUBLIC
        answer = ask(Question(fields["question"], scope=Scope(audience)), CONSOLE)
        return go_to(f"/answers/{answer.id}")

    @router.get("/answers/{answer_id}")
    def show(request: Request, answer_id: str, agent: SignedIn) -> Response:
        with database.reading() as session:
            row = _stored(session, answer_id)
            logged = load_answer(session, row.id)
            answer = logged.answer
            vote = session.get(VoteRow, (row.id, _voter(agent.name)))
            thread = session.get(ConversationRow, row.conversation_id or 0)
            ranking, verdicts = ranking_of(session, answer), _verdicts_on(session, answer)
        return page(
            request,
            "answer",
            logged=logged,
            answer=answer,
            ranking=ranking,
            verdicts=verdicts,
            versions={
                c.number: library.version(c.source, DocumentKey(c.id, c.locale))
                for c in answer.citations
            },
            voted_up=vote.up if vote else None,
            thread_link=thread.link if thread else None,
        )

    @router.post("/answers/{answer_id}/vote")
    def vote(answer_id: str, fields: Fields, agent: SignedIn) -> Response:
        if fields.get("vote") not in ("up", "down"):
            raise HTTPException(400, "A vote is up or down. Go back and press one of the buttons.")
        with database.writing("votes") as session:
            row = _stored(session, answer_id)
            cast_vote(session, row.id, _voter(agent.name), fields["vote"] == "up")
        return go_to(f"/answers/{row.id}", "voted")

    return router


def _stored(session: Session, answer_id: str) -> AnswerRow:
    if row := session.get(AnswerRow, storable(answer_id).lower()):
        return row
    raise HTTPException(404, "No answer has this id. It may have been erased; check the link.")


def _voter(name: str) -> str:
    return f"{CONSOLE}:{name}"


def _verdicts_on(session: Session, answer: Answer) -> dict[str, str]:
    """By version, the last word on each source of this answer."""
    statement = select(VerdictRow.version, VerdictRow.verdict).where(
        VerdictRow.answer_id == answer.id
    )
    return dict(session.exec(statement.order_by(col(VerdictRow.id))).all())
