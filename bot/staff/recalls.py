"""Posted answers whose source no longer says what they quoted, and their correction."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from bot.chat import Button, Place, Post, Reference
from bot.markdown import gist, link_to, literal
from bot.phrases import Phrases
from bot.staff.audit import ActionRefused, counted, record
from bot.staff.quote_diff import difference
from bot.staff.tables import ActionRow, Cause, QuoteCheckRow, RecallRow, RecallState
from bot.store.deliveries import enqueue, parts_of_answer, parts_tagged, set_banner, set_status
from bot.store.json_columns import from_column
from bot.store.tables import AnswerRow, ConversationRow
from retrieval.escaping import code_block
from storage.database import Database
from storage.values import now

LOCK = "recalls"
MOST_LISTED = 5
LISTED_CHARACTERS = 90
_WHAT_HAPPENED = {
    Cause.CHANGED: "has changed",
    Cause.GONE: "is no longer available",
    Cause.OUTDATED: "was marked outdated",
}


@dataclass(frozen=True)
class RecalledAnswer:
    answer: AnswerRow
    link: str | None


@dataclass(frozen=True)
class Recall:
    row: RecallRow
    answers: tuple[RecalledAnswer, ...]

    @property
    def difference(self) -> list[str]:
        """The changed lines, each starting with "- " or "+ "."""
        return difference(self.row.quote, self.row.replacement)


class Recalls:
    def __init__(self, database: Database, phrases: Phrases) -> None:
        self._database = database
        self._phrases = phrases

    def open(self) -> list[Recall]:
        statement = select(RecallRow).where(RecallRow.state == RecallState.OPEN)
        with self._database.reading() as session:
            rows = session.exec(statement.order_by(col(RecallRow.id))).all()
            return [recall_of(session, row) for row in rows]

    def correct(self, recall_id: int, actor: str) -> ActionRow:
        """Mark each original message, and reply under it, because an edit notifies nobody."""
        date = f"{now():%Y-%m-%d}"
        with self._database.writing(LOCK) as session:
            row = _open_row(session, recall_id)
            answer_ids = [each.answer.id for each in recall_of(session, row).answers]
            for answer_id in answer_ids:
                parts = parts_of_answer(session, answer_id)
                set_banner(session, parts, self._phrases("correction_banner", date=date))
                for first in (part for part in parts[:1] if part.message_id or part.due_at):
                    place, note = from_column(Place, first.place), self._correction(row, date)
                    enqueue(session, first.platform, place, note, tag=f"correction:{row.id}")
            settle(session, row, RecallState.CORRECTED, f"corrected by {actor}")
            summary = f"Corrected {counted(len(answer_ids), 'answer')} from “{row.title}”."
            return record(session, "recall", actor, summary, recall=row.id, answers=answer_ids)

    def dismiss(self, recall_id: int, actor: str) -> ActionRow:
        with self._database.writing(LOCK) as session:
            row = _open_row(session, recall_id)
            settle(session, row, RecallState.DISMISSED, f"dismissed by {actor}")
            summary = f"Left the answers from “{row.title}” as they are."
            return record(session, "recall", actor, summary, recall=row.id, answers=[])

    def undo(self, action: ActionRow) -> None:
        with self._database.writing(LOCK) as session:
            row = session.get_one(RecallRow, action.details["recall"])
            for answer_id in action.details["answers"]:
                set_banner(session, parts_of_answer(session, answer_id), "")
            notes = parts_tagged(session, f"correction:{row.id}")
            set_banner(session, notes, self._phrases("withdrawn"))
            if recall_of(session, row).answers:
                row.state = RecallState.OPEN.value
                set_status(session, recall_tag(row), *_open_status(row))
            else:
                settle(session, row, RecallState.MOOT, "no longer applies")

    def _correction(self, row: RecallRow, date: str) -> Post:
        if not row.replacement:
            return Post(self._phrases("correction_gone", date=date))
        text = f"{self._phrases('correction_changed', date=date)}\n\n{row.replacement}"
        return Post(text, (Reference(1, row.title, row.url),))


def recall_of(session: Session, row: RecallRow) -> Recall:
    recalled = select(QuoteCheckRow.answer_id).where(QuoteCheckRow.recall_id == row.id)
    statement = (
        select(AnswerRow, ConversationRow.link)
        .join(ConversationRow)
        .where(col(AnswerRow.id).in_(recalled))
        .order_by(col(AnswerRow.created_at).desc())
    )
    return Recall(row, tuple(RecalledAnswer(*found) for found in session.exec(statement)))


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
        f"{counted(len(answers), 'posted answer')} relied on it:",
        "\n".join(listed),
    ]
    footnote, buttons = _open_status(row)
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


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


def _open_row(session: Session, recall_id: int) -> RecallRow:
    row = session.get(RecallRow, recall_id)
    if row is None or row.state == RecallState.MOOT:
        raise ActionRefused("The article has changed again, so this recall no longer applies.")
    if row.state != RecallState.OPEN:
        raise ActionRefused(f"Recall {recall_id} has been {row.state} already.")
    return row
