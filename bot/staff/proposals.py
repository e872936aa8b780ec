"""Suggests the text of an approved answer, from a thread, a handover or a ticket."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from bot.answers import Outcome, is_follow_up
from bot.markdown import gist
from bot.staff.approvals import LONGEST_QUESTION, as_seen
from bot.staff.approved import approved_as, quoted_in
from bot.staff.audit import ActionRefused, stored
from bot.staff.neutral import Neutral
from bot.staff.tables import HandoverRow
from bot.store.conversation_keys import answers_in, key_of
from bot.store.conversations import messages_in, words_of
from bot.store.offers import is_pick
from bot.store.tables import AnswerRow
from retrieval.documents import APPROVED_SOURCE, Audience, Kind
from retrieval.redaction import Redactor
from retrieval.search.dictionary import dictionary_of
from retrieval.tables import DocumentRow, PassageRow
from storage.database import Database

_NO_LETTER = re.compile(r"\W")


@dataclass(frozen=True)
class Proposal:
    """For an agent to edit. Nothing is stored until they approve it."""

    question: str
    text: str
    answer_id: str | None = None
    """The bot's answer that it improves on."""
    replaces: str = ""
    """The approved answer that it corrects, as `publish` takes it."""


class Proposals:
    def __init__(self, database: Database, redactor: Redactor, language: str = "en") -> None:
        self._database = database
        self._redactor = redactor
        self._language = language

    def in_place_of(self, answer_id: str) -> Proposal:
        """Where the bot gave an approved answer, it is that one which needs correcting."""
        with self._database.reading() as session:
            quoted = quoted_in(session, [answer_id])
        return _correcting(quoted[0], answer_id) if quoted else self.from_answer(answer_id)

    def from_approved(self, document_id: str, answer_id: str | None = None) -> Proposal:
        with self._database.reading() as session:
            row = approved_as(session, document_id)
        if row is None:
            raise ActionRefused("That approved answer has been withdrawn. Write a new one instead.")
        return _correcting(row, answer_id)

    def from_answer(self, answer_id: str) -> Proposal:
        """What agents replied in the answer's thread, or else what the bot did."""
        with self._database.reading() as session:
            answer = stored(session, AnswerRow, answer_id, "Answer")
            own = answer.text if answer.outcome == Outcome.ANSWERED else ""
            proposal = self._from_thread(session, answer.conversation_id, answer.question, own)
            question = proposal.question
            # A bare "How long does it take?" would be published as the answer on any subject.
            if followed := _followed_up(session, answer):
                subject = self._from_thread(session, answer.conversation_id, followed, "").question
                question = gist(f"{subject} {question}", LONGEST_QUESTION)
            return replace(proposal, question=question, answer_id=answer_id)

    def from_handover(self, handover_id: int) -> Proposal:
        with self._database.reading() as session:
            handover = stored(session, HandoverRow, handover_id, "Handover")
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
        ticket = self._database.get(DocumentRow, row_id)
        if ticket is None or ticket.kind != Kind.TICKET:
            raise ActionRefused("That ticket has been removed from the knowledge base.")
        return self._redacted(ticket.title, ticket.text, [])

    def from_words(self, asked: str, replied: str, names: Sequence[str] = ()) -> Proposal:
        return self._redacted(asked, replied, list(names))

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
        neutral = Neutral(dictionary_of(self._language), self._is_public, self._language == "de")
        question, text = neutral.proposal(question, text)
        return Proposal(gist(question, LONGEST_QUESTION), text)

    def _is_public(self, word: str) -> bool:
        # An approved answer may itself have come from a customer.
        holding = (
            select(PassageRow.match)
            .join(DocumentRow)
            .where(
                DocumentRow.audience == Audience.PUBLIC,
                DocumentRow.kind == Kind.ARTICLE,
                DocumentRow.source != APPROVED_SOURCE,
                col(PassageRow.match).icontains(word, autoescape=True),
            )
        )

        def spaced(text: str) -> str:
            return f" {_NO_LETTER.sub(' ', text.lower() if word.islower() else text)} "

        return any(spaced(word) in spaced(each) for each in self._database.all(holding.limit(200)))


def _followed_up(session: Session, answer: AnswerRow) -> str:
    """The question that raised the subject, if this one follows it up."""
    if not is_follow_up(answer.trace):
        return ""
    beside = answers_in([key_of(answer)]) & ~is_pick()
    earlier = select(AnswerRow).where(
        beside, AnswerRow.created_at < answer.created_at, AnswerRow.outcome != Outcome.CHAT
    )
    rows = session.exec(earlier.order_by(col(AnswerRow.created_at).desc())).all()
    return next((row.question for row in rows if not is_follow_up(row.trace)), "")


def _correcting(row: DocumentRow, answer_id: str | None) -> Proposal:
    return Proposal(row.title, row.text, answer_id, as_seen(row))
