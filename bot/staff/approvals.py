"""Answers that agents wrote or approved. They are public articles of a source of their own."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from bot.answers import APPROVED_SOURCE, Outcome
from bot.markdown import gist
from bot.staff.audit import ActionRefused, record
from bot.staff.tables import ActionRow, HandoverRow
from bot.store.conversations import messages_in, words_of
from bot.store.tables import AnswerRow
from retrieval.documents import Document, DocumentKey, Kind, digest
from retrieval.library import Library
from retrieval.redaction import Redactor, mask_secrets
from retrieval.tables import DocumentRow
from storage.database import Database
from storage.values import now

LONGEST_QUESTION = 300
LONGEST_ANSWER = 20_000


@dataclass(frozen=True)
class Proposal:
    """Redacted text for an agent to edit. Nothing is stored until they approve it."""

    question: str
    text: str
    answer_id: str | None = None
    """The bot's answer that it improves on."""


class Approvals:
    def __init__(
        self,
        database: Database,
        library: Library,
        redactor: Redactor,
        refresh_index: Callable[[], None],
    ) -> None:
        self._database = database
        self._library = library
        self._redactor = redactor
        self._refresh_index = refresh_index

    def from_answer(self, answer_id: str) -> Proposal:
        """What agents replied in the answer's thread, or else what the bot did."""
        with self._database.reading() as session:
            answer = session.get(AnswerRow, answer_id)
            if answer is None:
                raise ActionRefused(f"Answer {answer_id} is no longer stored.")
            own = answer.text if answer.outcome == Outcome.ANSWERED else ""
            proposal = self._from_thread(session, answer.conversation_id, answer.question, own)
            return replace(proposal, answer_id=answer_id)

    def from_handover(self, handover_id: int) -> Proposal:
        with self._database.reading() as session:
            handover = session.get(HandoverRow, handover_id)
            if handover is None:
                raise ActionRefused(f"Handover {handover_id} is no longer stored.")
            proposal = self._from_thread(session, handover.conversation_id, handover.question, "")
            return replace(proposal, answer_id=handover.answer_id)

    def from_conversation(self, conversation_id: int) -> Proposal:
        statement = select(AnswerRow.id).where(
            AnswerRow.conversation_id == conversation_id, AnswerRow.outcome != Outcome.CHAT
        )
        with self._database.reading() as session:
            if first := session.exec(statement.order_by(col(AnswerRow.created_at))).first():
                return self.from_answer(first)
            asked = messages_in(session, conversation_id, from_staff=False)
            question = words_of(asked[0]) if asked else ""
            return self._from_thread(session, conversation_id, question, "")

    def from_ticket(self, row_id: int) -> Proposal:
        with self._database.reading() as session:
            ticket = session.get(DocumentRow, row_id)
        if ticket is None or ticket.kind != Kind.TICKET:
            raise ActionRefused("That ticket has been removed from the knowledge base.")
        return self._redacted(ticket.title, ticket.text, [])

    def approve(
        self, question: str, text: str, actor: str, answer_id: str | None = None
    ) -> ActionRow:
        """It replaces an approved answer to the same question, and is searchable on return."""
        question, text = " ".join(mask_secrets(question).split()), mask_secrets(text).strip()
        if not question or not text:
            raise ActionRefused("An approved answer needs both a question and an answer.")
        if len(question) > LONGEST_QUESTION or len(text) > LONGEST_ANSWER:
            raise ActionRefused(
                f"That is too long. Keep the question to {LONGEST_QUESTION} characters "
                f"and the answer to {LONGEST_ANSWER:,}."
            )
        document_id = digest(question.casefold())[:12]
        summary = f"Approved a public answer to “{question}”"
        return self._change(document_id, [question, text], actor, summary, answer_id)

    def withdraw(self, document_id: str, actor: str) -> ActionRow:
        wording = self._wording(document_id)
        if wording is None:
            raise ActionRefused("That approved answer has been withdrawn already.")
        return self._change(document_id, None, actor, f"Withdrew the answer to “{wording[0]}”")

    def all(self) -> list[DocumentRow]:
        """Newest first. `title` is the question, and `external_id` is what `withdraw` takes."""
        statement = select(DocumentRow).where(DocumentRow.source == APPROVED_SOURCE)
        with self._database.reading() as session:
            return list(session.exec(statement.order_by(col(DocumentRow.stored_at).desc())))

    def undo(self, action: ActionRow) -> None:
        document_id, before, after = (action.details[k] for k in ("document", "before", "after"))
        if self._wording(document_id) not in (before, after):
            raise ActionRefused("That answer has been changed since. Undo the later change first.")
        self._store(document_id, before)

    def _change(
        self,
        document_id: str,
        after: list[str] | None,
        actor: str,
        summary: str,
        answer_id: str | None = None,
    ) -> ActionRow:
        details = {"document": document_id, "before": self._wording(document_id), "after": after}
        self._store(document_id, after)
        with self._database.writing() as session:
            return record(session, "approval", actor, summary, answer_id, **details)

    def _store(self, document_id: str, wording: list[str] | None) -> None:
        if wording is None:
            self._library.remove(APPROVED_SOURCE, [DocumentKey(document_id)])
        else:
            question, text = wording
            document = Document(document_id, question, text, updated_at=now())
            self._library.put(APPROVED_SOURCE, [document])
        self._refresh_index()

    def _wording(self, document_id: str) -> list[str] | None:
        statement = select(DocumentRow.title, DocumentRow.text).where(
            DocumentRow.source == APPROVED_SOURCE, DocumentRow.external_id == document_id
        )
        with self._database.reading() as session:
            found = session.exec(statement).first()
        return list(found) if found else None

    def _from_thread(
        self, session: Session, conversation_id: int | None, question: str, otherwise: str
    ) -> Proposal:
        if conversation_id is None:
            return self._redacted(question, otherwise, [])
        replies = messages_in(session, conversation_id, from_staff=True)
        everyone = replies + messages_in(session, conversation_id, from_staff=False)
        names = sorted({message.author.name for message in everyone if message.author.name})
        text = "\n\n".join(reply.text for reply in replies if reply.text)
        return self._redacted(question, text or otherwise, names)

    def _redacted(self, question: str, text: str, names: list[str]) -> Proposal:
        question, text = (self._redactor.redact(each, names).text for each in (question, text))
        return Proposal(gist(question, LONGEST_QUESTION), text)
