"""An agent's judgement of a rehearsed reply. The source that is right learns the question."""

from typing import Annotated

from pydantic import Field
from sqlmodel import col

from bot.rehearsal.tables import RehearsedRow
from bot.staff.actions import Action
from bot.staff.audit import ActionRefused, RowId, Step, stored
from bot.staff.tables import ActionRow
from bot.staff.teaching import lessons
from bot.store.tables import CitationRow
from retrieval.tables import DocumentRow, WordingRow
from retrieval.wordings import add_wording, drop_wordings


def mark(step: Step, id: RowId, right: Annotated[int, Field(ge=0)], seen: str = "") -> ActionRow:
    """`right` is the number of the source that answers, or 0. `seen` is the `version` shown."""
    row = stored(step.session, RehearsedRow, id, "Rehearsed question")
    if right > len(row.citations) or not row.citations or seen not in ("", row.version):
        raise ActionRefused("That question has got another reply since. Reload, and mark that.")
    if row.mark == right:
        raise ActionRefused("That reply is marked so already.")
    before, is_taught = row.mark, _set(step, row, right)
    summary = "Marked a rehearsed reply wrong." if not right else "Marked a rehearsed source right."
    taught = " Questions like it will find that source." * is_taught
    return step.record(summary + taught, rehearsed=id, before=before, after=right)


def undo(step: Step, done: ActionRow) -> None:
    row = stored(step.session, RehearsedRow, done.details["rehearsed"], "Rehearsed question")
    if row.mark != done.details["after"]:
        raise ActionRefused("That reply has been marked or rehearsed again since.")
    _set(step, row, done.details["before"])


def _set(step: Step, row: RehearsedRow, right: int | None) -> bool:
    """Says whether the question is now taught."""
    step.lock(lessons.LOCK)
    row.mark = right
    drop_wordings(step.session, col(WordingRow.answer_id) == row.thread)
    if not (right and row.wording and row.citations[right - 1 :]):
        return False
    cited = row.citations[right - 1]
    passage = lessons.quoted(step.session, CitationRow(**cited | {"document": cited["id"]}))
    if passage is None or step.session.get_one(DocumentRow, passage.document_id).suspended:
        return False
    return bool(add_wording(step.session, row.wording, passage, step.actor, row.thread))


MARK = Action("mark-rehearsed", mark, undo, "rehearsal")
