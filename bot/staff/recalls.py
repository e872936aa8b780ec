"""Posted answers whose source no longer says what they quoted, and their correction."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, and_, col, select

from bot.chat import Button, Place, Post, Reference
from bot.markdown import gist, link_to, literal
from bot.phrases import Phrases
from bot.staff.audit import ActionRefused, RowId, Step, counted
from bot.staff.quote_diff import difference
from bot.staff.tables import ActionRow, Cause, QuoteCheckRow, RecallRow, RecallState
from bot.store.answers import LinkedAnswer
from bot.store.deliveries import (
    enqueue,
    parts_of_answer,
    parts_tagged,
    posts_tagged,
    redraw,
    set_banner,
    set_status,
)
from bot.store.json_columns import from_column
from bot.store.tables import AnswerRow, CitationRow, ConversationRow
from retrieval.escaping import code_block
from storage.values import now

LOCK = "recalls"
MOST_LISTED = 5
LISTED_CHARACTERS = 90
ITS_CHECK = and_(
    QuoteCheckRow.answer_id == CitationRow.answer_id, QuoteCheckRow.number == CitationRow.number
)
_QUOTE = ("source", "document", "locale", "quote")
_ITS_QUOTE = and_(*(getattr(CitationRow, name) == getattr(RecallRow, name) for name in _QUOTE))
_WHAT_HAPPENED = {
    Cause.CHANGED: "has changed",
    Cause.GONE: "is no longer available",
    Cause.OUTDATED: "was marked outdated",
}


@dataclass(frozen=True)
class Recall:
    row: RecallRow
    answers: tuple[LinkedAnswer, ...]

    @property
    def difference(self) -> list[str]:
        """The changed lines, each starting with "- " or "+ "."""
        return difference(self.row.quote, self.row.replacement)


def correct(step: Step, id: RowId) -> ActionRow:
    """Mark each original message, and reply under it, because an edit notifies nobody."""
    session, row, date = step.session, _open_row(step, id), f"{now():%Y-%m-%d}"
    answer_ids = [each.answer.id for each in recall_of(session, row).answers]
    for answer_id in answer_ids:
        parts = parts_of_answer(session, answer_id)
        set_banner(session, parts, step.phrases("correction_banner", date=date))
        for first in (part for part in parts[:1] if part.message_id or part.due_at):
            place, note = from_column(Place, first.place), _correction(row, date, step.phrases)
            enqueue(session, first.platform, place, note, tag=f"correction:{row.id}")
    settle(session, row, RecallState.CORRECTED, f"corrected by {step.actor}")
    summary = f"Corrected {counted(len(answer_ids), 'answer')} from “{row.title}”."
    return step.record(summary, recall=row.id, answers=answer_ids)


def dismiss(step: Step, id: RowId) -> ActionRow:
    row = _open_row(step, id)
    settle(step.session, row, RecallState.DISMISSED, f"dismissed by {step.actor}")
    return step.record(f"Left the answers from “{row.title}” as they are.", recall=id, answers=[])


def undo(step: Step, done: ActionRow) -> None:
    step.lock(LOCK)
    session = step.session
    row = session.get_one(RecallRow, done.details["recall"])
    for answer_id in done.details["answers"]:
        set_banner(session, parts_of_answer(session, answer_id), "")
    set_banner(session, parts_tagged(session, f"correction:{row.id}"), step.phrases("withdrawn"))
    if recall_of(session, row).answers:
        row.state = RecallState.OPEN.value
        set_status(session, recall_tag(row), *_open_status(row))
    else:
        settle(session, row, RecallState.MOOT, "no longer applies")


def recall_of(session: Session, row: RecallRow, as_raised: bool = False) -> Recall:
    """`as_raised` includes the answers that have since moved on to another recall, or to none."""
    recalled = select(QuoteCheckRow.answer_id).where(QuoteCheckRow.recall_id == row.id)
    if as_raised:
        checked = select(QuoteCheckRow.answer_id).join(CitationRow, ITS_CHECK)
        recalled = checked.join(RecallRow, _ITS_QUOTE).where(RecallRow.id == row.id)
    statement = (
        select(AnswerRow, ConversationRow.link)
        .join(ConversationRow)
        .where(col(AnswerRow.id).in_(recalled))
        .order_by(col(AnswerRow.created_at).desc())
    )
    return Recall(row, tuple(LinkedAnswer(*found) for found in session.exec(statement)))


def recall_tag(row: RecallRow) -> str:
    return f"recall:{row.id}"


def recall_card(recall: Recall) -> Post:
    row, answers = recall.row, recall.answers
    listed = [
        f"- {each.answer.created_at:%Y-%m-%d}: "
        + link_to(gist(each.answer.question, LISTED_CHARACTERS), each.link)
        for each in answers[:MOST_LISTED]
    ]
    if len(answers) > MOST_LISTED:
        listed.append(f"- and {len(answers) - MOST_LISTED} more, listed in the console")
    lines = [
        f"**A passage that I quoted {_WHAT_HAPPENED[Cause(row.cause)]}** · "
        + (link_to(row.title, row.url) if row.cause != Cause.GONE else literal(row.title)),
        code_block("\n".join(recall.difference), "diff"),
    ]
    if answers:
        lines += [f"{counted(len(answers), 'posted answer')} relied on it:", "\n".join(listed)]
    footnote, buttons = _open_status(row)
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


def recalls_about(session: Session, answer_id: str) -> Sequence[RecallRow]:
    """Settled ones too, whose cards may list the answer although it has moved on."""
    statement = select(RecallRow).join(CitationRow, _ITS_QUOTE)
    return session.exec(statement.where(CitationRow.answer_id == answer_id)).all()


def redraw_recalls(session: Session, rows: Sequence[RecallRow]) -> None:
    for row in rows:
        card = recall_card(recall_of(session, row, as_raised=row.state != RecallState.OPEN))
        for parts in posts_tagged(session, recall_tag(row)):
            redraw(session, parts, card)


def settle(session: Session, row: RecallRow, state: RecallState, how: str) -> None:
    row.state = state.value
    set_status(session, recall_tag(row), f"Recall {row.id} · {how}", ())


def _open_status(row: RecallRow) -> tuple[str, tuple[Button, ...]]:
    buttons = (
        Button(f"correct:{row.id}", "Post a correction"),
        Button(f"dismiss:{row.id}", "Leave as it is"),
    )
    says = (
        "gives customers the new text" if row.replacement else "tells customers not to rely on it"
    )
    return f"Recall {row.id} · a correction {says}", buttons


def _open_row(step: Step, recall_id: int) -> RecallRow:
    step.lock(LOCK)
    row = step.session.get(RecallRow, recall_id)
    if row is None or row.state == RecallState.MOOT:
        raise ActionRefused("The article has changed again, so this recall no longer applies.")
    if row.state != RecallState.OPEN:
        raise ActionRefused(f"Recall {recall_id} has been {row.state} already.")
    return row


def _correction(row: RecallRow, date: str, phrases: Phrases) -> Post:
    if not row.replacement:
        return Post(phrases("correction_gone", date=date))
    text = f"{phrases('correction_changed', date=date)}\n\n{row.replacement}"
    return Post(text, (Reference(1, row.title, row.url),))
