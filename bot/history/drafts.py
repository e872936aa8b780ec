"""Finds the reply with which an agent solved a gap's question, to start an answer from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from bot.history.solved import Solved, solution_in
from bot.history.threads import PastMessage, PastThread
from bot.staff.handover.precedents import similar_tickets
from bot.store.conversations import messages_in
from bot.store.tables import AnswerRow, ConversationRow, MessageRow
from retrieval.documents import is_thread, thread_id
from retrieval.search.pipeline import Search
from retrieval.tables import DocumentRow
from storage.database import Database

MOST_ASKED, MOST_READ = 500, 5
# A reranker logit. A draft on another subject costs more than a blank page.
SAME_QUESTION = 1.0


@dataclass(frozen=True)
class Resolution:
    text: str
    link: str | None
    asked: str = ""
    """What the customer wrote there. Its particulars may come up in the text."""
    names: Sequence[str] = ()


@dataclass
class Resolutions:
    database: Database
    search: Callable[[], Search]

    def in_threads_of(self, answer_ids: Sequence[str]) -> Resolution | None:
        """Of the newest of these questions that was solved in its own thread."""
        theirs = (
            select(ConversationRow)
            .join(AnswerRow)
            .where(col(AnswerRow.id).in_(answer_ids[:MOST_ASKED]))
            .order_by(col(ConversationRow.id).desc())
        )
        by_staff = select(MessageRow.id).where(MessageRow.conversation_id == ConversationRow.id)
        with_an_agent = theirs.where(by_staff.where(MessageRow.from_staff).exists())
        with self.database.reading() as session:
            ids = [thread_id(c.platform, c.channel, c.thread) for c in session.exec(theirs)]
            synced = select(DocumentRow).where(col(DocumentRow.external_id).in_(ids))
            if ticket := session.exec(synced.order_by(col(DocumentRow.updated_at).desc())).first():
                return Resolution(ticket.text, ticket.url, ticket.problem)
            heard = session.exec(with_an_agent.limit(MOST_READ)).all()
            return next(filter(None, (_solved_in(session, each) for each in heard)), None)

    def like(self, question: str) -> Resolution | None:
        """From the threads that a source holds."""
        close = similar_tickets(self.search(), question, SAME_QUESTION)
        found = (
            self.database.get(DocumentRow, each.row_id) for each in close if is_thread(each.id)
        )
        return next((Resolution(row.text, row.url, row.problem) for row in found if row), None)


def _solved_in(session: Session, conversation: ConversationRow) -> Resolution | None:
    said = [
        PastMessage(message, by_staff)
        for by_staff in (False, True)
        for message in messages_in(session, conversation.id, by_staff)
    ]
    said.sort(key=lambda each: each.message.sent_at)
    solved = solution_in(PastThread(tuple(said))) if said else None
    if not isinstance(solved, Solved):
        return None
    names = sorted({each.message.author.name for each in said} - {""})
    asked = "\n".join(message.text for message in solved.asked)
    return Resolution(solved.text, conversation.link, asked, names)
