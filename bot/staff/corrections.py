"""Telling customers that an answer no longer holds."""

import re
from collections.abc import Sequence

from sqlmodel import Session, col, select

from bot.chat import Place, Post, Reference
from bot.markdown import quoted
from bot.phrases import Phrases
from bot.staff.audit import ActionRefused, RowId, Step
from bot.staff.masking import masked
from bot.staff.quote_diff import difference
from bot.staff.recalls import (
    LOCK,
    STATE,
    citations_with,
    has_answers,
    open_status,
    recall_of,
    recall_tag,
    redraw_recalls,
    settle,
)
from bot.staff.tables import ActionRow, Cause, QuoteCheckRow, RecallRow, RecallState
from bot.store.deliveries import enqueue, parts_of_answer, parts_tagged, set_banner, set_status
from bot.store.json_columns import from_column
from bot.store.tables import DeliveryRow, JobRow
from storage.database import Database
from storage.values import counted, now

# A much-quoted passage has thousands of answers, and chat events wait for each transaction.
POSTED_AT_ONCE = 25
LONGEST_CORRECTION = 20_000
_LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()\s]*+\)")
_FINER = {"correction_before", "correction_added", "correction_removed"}


def correction_for(row: RecallRow, phrases: Phrases) -> str:
    date = f"{now():%Y-%m-%d}"
    if row.cause == Cause.RESTORED:
        return phrases("correction_restored", date=date)
    if not row.replacement:
        return phrases("correction_gone", date=date)
    was, says = difference(row.said or row.quote, row.replacement)
    if "correction_changed" in phrases.reworded and not _FINER & phrases.reworded:
        # The team has put it into another language, so no English may be added.
        return f"{phrases('correction_changed', date=date)}\n\n{row.replacement}"
    was = _LINK.sub(r"\1", was)  # it may be the link that is out of date
    if was and was == _LINK.sub(r"\1", says):
        return f"{phrases('correction_changed', date=date)}\n\n{says}"
    if not says and was:
        return f"{phrases('correction_removed', date=date)}\n\n{quoted(was)}"
    if not was:
        return f"{phrases('correction_added', date=date)}\n\n{says or row.replacement}"
    changed = phrases("correction_changed", date=date)
    return f"{changed}\n\n{says}\n\n{phrases('correction_before')}\n\n{quoted(was)}"


def correct(step: Step, id: RowId, text: str = "") -> ActionRow:
    """Mark each original message, and reply under it, because an edit notifies nobody.

    With `text`, the agent's wording takes the place of the bot's.
    """
    session, row = step.session, _locked(step, id)
    if len(text.strip()) > LONGEST_CORRECTION:
        raise ActionRefused(f"That is too long. Keep it to {LONGEST_CORRECTION:,} characters.")
    safe = masked(text, public=[row.said or row.quote, row.replacement])
    [text] = safe.texts
    states = citations_with(QuoteCheckRow.seen, STATE).where(QuoteCheckRow.recall_id == id)
    found = session.exec(states.distinct()).all()
    if any(seen != state for seen, state in found):
        raise ActionRefused(
            "The article has just changed again, so nothing was posted. If the correction still "
            "holds, this works in a moment. If not, a new card follows."
        )
    row.version = found[0][0] if found else None
    row.correction = text or correction_for(row, step.phrases)
    redraw_recalls(session, [row])
    count = recall_of(session, row, most=0).count
    settle(session, row, RecallState.CORRECTED, f"corrected by {step.actor}")
    _post_some(session, row, step.phrases)
    summary = f"Corrected {counted(count, 'answer')} from “{row.title}”.{safe.note}"
    return step.record(summary, recall=row.id, answers=[])


def post_the_rest(database: Database, phrases: Phrases) -> None:
    unfinished = select(RecallRow).filter_by(pending=True, state=RecallState.CORRECTED)
    while database.all(unfinished.limit(1)):
        with database.writing(LOCK) as session:
            if row := session.exec(unfinished.limit(1)).first():
                _post_some(session, row, phrases)
        database.give_way()


def dismiss(step: Step, id: RowId) -> ActionRow:
    row = _locked(step, id)
    settle(step.session, row, RecallState.DISMISSED, f"dismissed by {step.actor}")
    return step.record(f"Left the answers from “{row.title}” as they are.", recall=id, answers=[])


def undo(step: Step, done: ActionRow) -> None:
    step.lock(LOCK)
    session, phrases = step.session, step.phrases
    row = session.get_one(RecallRow, done.details["recall"])
    later = select(RecallRow.id).filter_by(follows=row.id, state=RecallState.CORRECTED)
    if session.exec(later).first():
        raise ActionRefused("That correction has been corrected since. Undo the later one first.")
    checks = session.exec(select(QuoteCheckRow).filter_by(told=row.id)).all()
    if row.state != RecallState.CORRECTED and not has_answers(session, row):
        raise ActionRefused("That recall no longer applies, so there is nothing to bring back.")
    earlier = session.get(RecallRow, row.follows or 0)
    for answer_id in {*done.details["answers"], *(check.answer_id for check in checks)}:
        parts = parts_of_answer(session, answer_id)
        set_banner(session, parts, _banner(earlier, phrases))
        set_banner(session, _correction_under(session, parts, row.follows), "")
    for check in checks:
        check.told = row.follows
        if check.recall_id != row.id:  # it was compared with words that are now withdrawn
            check.seen = ""
            session.merge(JobRow(name=LOCK, due_at=now()))
    set_banner(session, parts_tagged(session, correction_tag(row.id)), phrases("withdrawn"))
    if has_answers(session, row):
        row.state, row.pending = RecallState.OPEN.value, False
        row.correction = correction_for(row, phrases)
        set_status(session, recall_tag(row), *open_status(row))
        redraw_recalls(session, [row])
    else:
        settle(session, row, RecallState.MOOT, "no longer applies")


def open_recall(session: Session, recall_id: int) -> RecallRow:
    row = session.get(RecallRow, recall_id)
    if row is None or row.state == RecallState.MOOT:
        raise ActionRefused("The article has changed again, so this recall no longer applies.")
    if row.state != RecallState.OPEN:
        raise ActionRefused(f"Recall {recall_id} has been {row.state} already.")
    return row


def correction_tag(recall_id: int) -> str:
    return f"correction:{recall_id}"


def _locked(step: Step, recall_id: int) -> RecallRow:
    step.lock(LOCK)
    return open_recall(step.session, recall_id)


def _post_some(session: Session, row: RecallRow, phrases: Phrases) -> None:
    untold = citations_with(QuoteCheckRow).where(
        QuoteCheckRow.recall_id == row.id,
        col(QuoteCheckRow.told).is_distinct_from(row.id),
        QuoteCheckRow.seen == STATE,
    )
    checks = session.scalars(untold.limit(POSTED_AT_ONCE)).all()
    sources = (Reference(1, row.title, row.url),) if row.replacement else ()
    note, banner = Post(row.correction, sources), _banner(row, phrases)
    outdated = phrases("correction_banner", date=f"{now():%Y-%m-%d}")
    for check in checks:
        parts = parts_of_answer(session, check.answer_id)
        set_banner(session, parts, banner)
        set_banner(session, _correction_under(session, parts, check.told), outdated)
        for first in (part for part in parts[:1] if part.message_id or part.due_at):
            place = from_column(Place, first.place)
            enqueue(session, first.platform, place, note, tag=correction_tag(row.id))
        check.told = row.id
    row.pending = len(checks) == POSTED_AT_ONCE


def _banner(told: RecallRow | None, phrases: Phrases) -> str:
    """Above the original answer, which may have become right again."""
    if told is None or not any(difference(told.quote, told.replacement)):
        return ""
    return phrases("correction_banner", date=f"{now():%Y-%m-%d}")


def _correction_under(
    session: Session, answer: Sequence[DeliveryRow], recall_id: int | None
) -> list[DeliveryRow]:
    if not answer or recall_id is None:
        return []
    there = select(DeliveryRow).filter_by(queue=answer[0].queue).order_by(col(DeliveryRow.id))
    return [part for part in session.exec(there) if part.tag == correction_tag(recall_id)]
