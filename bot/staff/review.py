"""What most needs an agent's eyes. Votes order these queues, and nothing else."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case
from sqlmodel import col, func, select

from bot.answers import Citation
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, record
from bot.staff.tables import ActionRow, Verdict, VerdictRow
from bot.staff.verdicts import standing_verdicts, still_verifies
from bot.store.answers import citations_of
from bot.store.tables import AnswerRow, CitationRow, ConversationRow, VoteRow
from retrieval.documents import Kind
from retrieval.tables import DocumentRow
from storage.database import Database, in_chunks


@dataclass(frozen=True)
class DownVoted:
    answer: AnswerRow
    citations: tuple[Citation, ...]
    link: str | None
    votes_down: int
    votes_up: int


@dataclass(frozen=True)
class Unverified:
    article: DocumentRow
    times_cited: int


@dataclass(frozen=True)
class Lapsed:
    article: DocumentRow
    verified_at: datetime
    verified_by: str
    edited: bool
    """False when it lapsed through age."""


class Review:
    def __init__(self, database: Database, settings: BotSettings) -> None:
        self._database = database
        self._settings = settings

    def down_voted(self, limit: int = 50) -> list[DownVoted]:
        """An answer leaves this queue once an agent has acted on it."""
        reviewed = select(ActionRow.answer_id).where(
            col(ActionRow.answer_id).is_not(None), col(ActionRow.undone_at).is_(None)
        )
        down = func.sum(case((col(VoteRow.up), 0), else_=1))
        statement = (
            select(VoteRow.answer_id, down, func.count())
            .where(col(VoteRow.answer_id).not_in(reviewed))
            .group_by(VoteRow.answer_id)
            .having(down > 0)
            .order_by(down.desc(), func.max(VoteRow.voted_at).desc())
        )
        queue = []
        with self._database.reading() as session:
            for answer_id, against, votes in session.exec(statement.limit(limit)).all():
                answer = session.get_one(AnswerRow, answer_id)
                thread = session.get(ConversationRow, answer.conversation_id or 0)
                cited, link = citations_of(session, answer_id), thread.link if thread else None
                queue.append(DownVoted(answer, cited, link, against, votes - against))
        return queue

    def unverified(self, limit: int = 20) -> list[Unverified]:
        """The most cited articles whose present text no agent vouches for."""
        its_citations = (
            (col(CitationRow.source) == DocumentRow.source)
            & (col(CitationRow.document) == DocumentRow.external_id)
            & (col(CitationRow.locale) == DocumentRow.locale)
        )
        statement = (
            select(DocumentRow.id, DocumentRow.version, func.count())
            .join(CitationRow, its_citations)
            .where(DocumentRow.kind == Kind.ARTICLE, ~col(DocumentRow.suspended))
            .group_by(col(DocumentRow.id), DocumentRow.version)
            .order_by(func.count().desc(), col(DocumentRow.id))
        )
        queue: list[Unverified] = []
        with self._database.reading() as session:
            for some in in_chunks(session.exec(statement).all()):
                standing = standing_verdicts(session, [version for _, version, _ in some])
                for row_id, version, times in some:
                    verdict = standing.get(version)
                    if len(queue) < limit and not (
                        verdict and still_verifies(verdict, self._settings)
                    ):
                        queue.append(Unverified(session.get_one(DocumentRow, row_id), times))
        return queue

    def lapsed(self) -> list[Lapsed]:
        its_article = (
            (col(VerdictRow.source) == DocumentRow.source)
            & (col(VerdictRow.document) == DocumentRow.external_id)
            & (col(VerdictRow.locale) == DocumentRow.locale)
        )
        statement = (
            select(DocumentRow, VerdictRow)
            .join(VerdictRow, its_article)
            .where(VerdictRow.verdict != Verdict.IRRELEVANT)
            .order_by(col(VerdictRow.id))
        )
        with self._database.reading() as session:
            latest = {found[0].id: found for found in session.exec(statement)}
        return [
            Lapsed(article, verdict.at, verdict.actor, edited)
            for article, verdict in latest.values()
            if verdict.verdict == Verdict.CORRECT
            and (
                (edited := verdict.version != article.version)
                or not still_verifies(verdict, self._settings)
            )
        ]

    def outdated(self) -> list[DocumentRow]:
        """Marking one correct restores it."""
        statement = select(DocumentRow).where(DocumentRow.suspended).order_by(DocumentRow.title)
        with self._database.reading() as session:
            return list(session.exec(statement))

    def dismiss(self, answer_id: str, actor: str) -> ActionRow:
        """Take a down-voted answer off the queue without changing anything."""
        with self._database.writing() as session:
            if session.get(AnswerRow, answer_id) is None:
                raise ActionRefused(f"Answer {answer_id} is no longer stored.")
            summary = f"Reviewed answer {answer_id} and left it as it is."
            return record(session, "review", actor, summary, answer_id)
