"""Which questions can be taught, and in what form."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from sqlmodel import Session, col, select

from bot.answers import Outcome
from bot.store.conversations import messages_in
from bot.store.tables import ERASED, EXPIRED, AnswerRow, ConversationRow
from retrieval.condensing import condense, without_urls
from retrieval.redaction import Redactor
from retrieval.redaction.spans import PLACEHOLDERS
from retrieval.search.follow_ups import refers_back
from retrieval.search.queries import MODEL_READS
from retrieval.terms import Terms
from storage.values import storable

# Stricter than search, since a follow-up that is taught misleads every later conversation.
SURELY_A_NEW_TOPIC = 0.25
OWN_WORDS = 0.75
# In a message of fewer terms, "it" or "what about" points outside the message.
SHORT = 7

_terms = cache(Terms)


@dataclass(frozen=True)
class Asked:
    text: str
    answer: AnswerRow
    """The answer that it was put to. Whatever is taught goes when that one's question does."""


def asked_in(session: Session, answer_id: str) -> Asked | None:
    """The question behind an answer. For a pick, it is the one that got the suggestions."""
    answer = session.get(AnswerRow, answer_id)
    if answer and (picked := answer.trace.get("picked")):
        if picked.get("answer"):
            answer = session.get(AnswerRow, picked["answer"])
        elif answer.conversation_id is None:
            return Asked(picked["question"], answer)
        else:
            same = (each for each in _before(session, answer) if not each.trace.get("picked"))
            answer = next((each for each in same if each.question == picked["question"]), None)
    is_gone = answer is None or answer.question in (ERASED, EXPIRED)
    return Asked(answer.question, answer) if answer and not is_gone else None


def wording_of(session: Session, asked: Asked) -> str | None:
    """None if it means nothing outside its conversation."""
    if asked.answer.outcome == Outcome.CHAT or not _stands_alone(session, asked):
        return None
    thread = asked.answer.conversation_id or 0
    said = messages_in(session, thread, from_staff=False) + messages_in(session, thread, True)
    return as_wording(asked.text, sorted({each.author.name for each in said} - {""}))


def as_wording(question: str, names: Sequence[str] = ()) -> str | None:
    """Redacted, and as much as search reads of a question. None if no word of its own is left."""
    redacted = Redactor().redact(storable(question), names).text
    wording = own = " ".join(condense(without_urls(redacted), MODEL_READS).split())
    for placeholder in PLACEHOLDERS.values():
        own = own.replace(placeholder, "")
    return wording if _terms().of(own) else None


def _stands_alone(session: Session, asked: Asked) -> bool:
    answer = asked.answer
    same_topic, searched = answer.trace.get("same_topic", 0), answer.trace.get("searched")
    thread = session.get(ConversationRow, answer.conversation_id or 0)
    follows = bool(same_topic or (thread and (thread.continues or _before(session, answer))))
    if thread and not follows:
        return True
    own = _terms().of(asked.text)
    leans = len(own) < 2 or (len(own) < SHORT and refers_back(asked.text))
    if searched is None or same_topic > SURELY_A_NEW_TOPIC or (follows and leans):
        return False
    # A follow-up that was rewritten was searched alone too, but with words from earlier turns.
    used = _terms().of(searched)
    return sum(bool(get_close_matches(term, own, 1)) for term in used) >= OWN_WORDS * len(used)


def _before(session: Session, answer: AnswerRow) -> Sequence[AnswerRow]:
    """The conversation's earlier questions, latest first."""
    statement = select(AnswerRow).where(
        AnswerRow.conversation_id == answer.conversation_id,
        AnswerRow.created_at < answer.created_at,
        AnswerRow.outcome != Outcome.CHAT,
    )
    return session.exec(statement.order_by(col(AnswerRow.created_at).desc())).all()
