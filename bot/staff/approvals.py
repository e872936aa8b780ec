"""Answers that agents wrote or approved. They are public articles of a source of their own."""

from sqlmodel import col, select

from bot.staff.audit import ActionRefused, Step, counted
from bot.staff.tables import ActionRow, ClosedGapRow
from bot.store.tables import AnswerRow
from retrieval.documents import APPROVED_SOURCE, Document, DocumentKey, digest
from retrieval.redaction import mask_secrets
from retrieval.tables import DocumentRow
from storage.database import in_chunks
from storage.values import now

LONGEST_QUESTION = 300
LONGEST_ANSWER = 20_000


def approve(
    step: Step, id: str = "", question: str = "", answer: str = "", closes: str = ""
) -> ActionRow:
    """It replaces an approved answer to the same question.

    `id` is the bot's answer that it improves on, and `closes` lists those that leave Gaps.
    """
    question, text = " ".join(mask_secrets(question).split()), mask_secrets(answer).strip()
    if not question or not text:
        raise ActionRefused("An approved answer needs both a question and an answer.")
    if len(question) > LONGEST_QUESTION or len(text) > LONGEST_ANSWER:
        raise ActionRefused(
            f"That is too long. Keep the question to {LONGEST_QUESTION} characters "
            f"and the answer to {LONGEST_ANSWER:,}."
        )
    document_id, after = digest(question.casefold())[:12], [question, text]
    details = {"document": document_id, "before": _wording(step, document_id), "after": after}
    if details["before"] != after:
        _store(step, document_id, after)
    done = step.record(f"Approved a public answer to “{question}”", id or None, **details)
    return close_gap(step, closes.split(), done)


def withdraw(step: Step, id: str) -> ActionRow:
    before = _wording(step, id)
    if before is None:
        raise ActionRefused("That approved answer has been withdrawn already.")
    _store(step, id, None)
    summary = f"Withdrew the answer to “{before[0]}”"
    return step.record(summary, document=id, before=before, after=None)


def dismiss_gap(step: Step, id: str) -> ActionRow:
    """`id` lists the gap's answers."""
    done = step.record(f"Dismissed a gap of {counted(len(id.split()), 'question')}.")
    return close_gap(step, id.split(), done)


def undo(step: Step, done: ActionRow) -> None:
    document_id, before, after = (done.details[k] for k in ("document", "before", "after"))
    if _wording(step, document_id) not in (before, after):
        raise ActionRefused("That answer has been changed since. Undo the later change first.")
    _store(step, document_id, before)


def close_gap(step: Step, answer_ids: list[str], done: ActionRow) -> ActionRow:
    for some in in_chunks(sorted(set(answer_ids))):
        known = step.session.exec(select(AnswerRow.id).where(col(AnswerRow.id).in_(some))).all()
        step.session.add_all(ClosedGapRow(answer_id=each, action_id=done.id) for each in known)
    return done


def _store(step: Step, document_id: str, wording: list[str] | None) -> None:
    document = Document(document_id, wording[0], wording[1], updated_at=now()) if wording else None
    step.library.replace(step.session, APPROVED_SOURCE, DocumentKey(document_id), document)


def _wording(step: Step, document_id: str) -> list[str] | None:
    statement = select(DocumentRow.title, DocumentRow.text).where(
        DocumentRow.source == APPROVED_SOURCE, DocumentRow.external_id == document_id
    )
    found = step.session.exec(statement).first()
    return list(found) if found else None
