"""Agents' judgements of cited articles, each tied to the version that was judged."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from bot.chat import Button
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, RowId, Step
from bot.staff.tables import RESTORED, ActionRow, Verdict, VerdictRow
from bot.staff.teaching.lessons import follow_verdict
from bot.store.tables import CitationRow
from retrieval.search.passages import StoredDocument
from retrieval.tables import DocumentRow
from retrieval.versions import set_suspended
from storage.database import Database
from storage.values import now

# Verifying again after this long renews the date that customers are shown.
RENEWS_AFTER = timedelta(days=1)
_FOREVER_DAYS = 36_500  # much more would reach back past the first date there is
_SUMMARIES: dict[str, str] = {
    Verdict.CORRECT: "Marked “{}” as correct. Later answers say that support verified it.",
    Verdict.OUTDATED: "Marked “{}” as outdated. It is out of answers until it changes.",
    Verdict.IRRELEVANT: "Marked “{}” as not relevant to this question.",
    RESTORED: "Restored “{}”. It is back in answers, and not verified.",
}


def on_citation(step: Step, id: str, number: RowId, verdict: Verdict) -> ActionRow:
    cited = step.session.get(CitationRow, (id, number))
    if cited is None:
        raise ActionRefused(f"Answer {id} has no source {number} any more.")
    which = cited.model_dump(include={"source", "document", "locale", "version", "answer_id"})
    return _store(step, VerdictRow(**which, verdict=verdict.value, actor=step.actor), cited.title)


def on_article(step: Step, id: RowId, version: str, verdict: Verdict) -> ActionRow:
    """`version` is the one that the agent read."""
    return _on_article(step, id, version, verdict.value)


def restore(step: Step, id: RowId, version: str) -> ActionRow:
    """Put an outdated article back in use, without verifying it."""
    return _on_article(step, id, version, RESTORED)


def undo(step: Step, done: ActionRow) -> None:
    judged = step.session.get(VerdictRow, done.details["verdict"])
    if judged is None:
        raise ActionRefused("That mark is no longer stored, so there is nothing to undo.")
    if later := _overruling(step.session, judged):
        raise ActionRefused(f"{later.actor} has marked that article since. Undo that first.")
    if judged.verdict in (Verdict.OUTDATED, RESTORED) and not _current(step.session, judged):
        raise ActionRefused("That article has changed or gone since, so the mark no longer holds.")
    step.session.delete(judged)
    _apply(step, judged)
    follow_verdict(step, judged)


def restore_button(article: DocumentRow, label: str) -> Button:
    return Button(f"restore:{article.id}:{article.version}", label)


def its_article(table: type[CitationRow | VerdictRow]) -> ColumnElement[bool]:
    return (
        (col(table.source) == DocumentRow.source)
        & (col(table.document) == DocumentRow.external_id)
        & (col(table.locale) == DocumentRow.locale)
    )


def is_verification(*of_each: Any) -> ColumnElement[bool]:
    """It is the last word among the verdicts that share these columns, and says correct."""
    last = select(func.max(VerdictRow.id)).where(VerdictRow.verdict != Verdict.IRRELEVANT)
    is_last = col(VerdictRow.id).in_(last.group_by(*of_each).correlate(None))
    return is_last & (col(VerdictRow.verdict) == Verdict.CORRECT)


def standing_verdicts(session: Session, versions: Collection[str]) -> dict[str, VerdictRow]:
    """The last word on each version. One that was restored has none."""
    statement = select(VerdictRow).where(
        col(VerdictRow.version).in_(versions), VerdictRow.verdict != Verdict.IRRELEVANT
    )
    last = {row.version: row for row in session.exec(statement.order_by(col(VerdictRow.id)))}
    return {version: row for version, row in last.items() if row.verdict != RESTORED}


def still_verifies(judged: VerdictRow, settings: BotSettings) -> bool:
    is_fresh = judged.at >= verified_since(settings.verification_days)
    return judged.verdict == Verdict.CORRECT and is_fresh


def verified_since(verification_days: float) -> datetime:
    """Earlier verifications have lapsed."""
    return now() - timedelta(days=min(verification_days, _FOREVER_DAYS))


def verified_on(
    database: Database, settings: BotSettings, documents: Sequence[StoredDocument]
) -> dict[int, datetime]:
    with database.reading() as session:
        standing = standing_verdicts(session, {document.version for document in documents})
    dates = {version: row.at for version, row in standing.items() if still_verifies(row, settings)}
    return {each.row_id: dates[each.version] for each in documents if each.version in dates}


def _on_article(step: Step, row_id: int, version: str, verdict: str) -> ActionRow:
    article = step.session.get(DocumentRow, row_id)
    if article is None:
        raise ActionRefused("That article has been removed, so there is nothing to mark.")
    judged = VerdictRow(
        source=article.source,
        document=article.external_id,
        locale=article.locale,
        version=version,
        verdict=verdict,
        actor=step.actor,
    )
    return _store(step, judged, article.title)


def _store(step: Step, judged: VerdictRow, title: str) -> ActionRow:
    article = _current(step.session, judged)
    if judged.verdict != Verdict.IRRELEVANT and article is None:
        raise ActionRefused(
            f"“{title}” has changed or gone since then, so nothing was marked. "
            "Verify a newer answer, or the article itself in the console."
        )
    is_outdated = article is not None and article.suspended
    if article and is_outdated and judged.verdict == Verdict.CORRECT:
        raise ActionRefused(
            f"“{title}” is marked outdated, so it was not verified. Restore it first, and then "
            "mark it correct.",
            restore_button(article, "Restore"),
        )
    if _changes_nothing(step, judged, is_outdated):
        state = "in use" if judged.verdict == RESTORED else f"marked {judged.verdict}"
        return step.repeated(_record_like(step, judged), f"“{title}” is {state} already.")
    step.session.add(judged)
    step.session.flush()
    _apply(step, judged)
    summary = _SUMMARIES[judged.verdict].format(title)
    if follow_verdict(step, judged):
        summary += " Questions like this one now lead to it."
    return step.record(summary, judged.answer_id, verdict=judged.id)


def _changes_nothing(step: Step, judged: VerdictRow, is_outdated: bool) -> bool:
    if judged.verdict in (Verdict.OUTDATED, RESTORED):
        return is_outdated == (judged.verdict == Verdict.OUTDATED)
    if judged.answer_id or judged.verdict == Verdict.IRRELEVANT:
        last = _last(step.session, _on_its_citation(judged))
        if last is None or last.verdict != judged.verdict:
            return False
    if judged.verdict == Verdict.IRRELEVANT:
        return True
    last = standing_verdicts(step.session, [judged.version]).get(judged.version)
    return bool(last and still_verifies(last, step.settings) and now() - last.at < RENEWS_AFTER)


def _record_like(step: Step, judged: VerdictRow) -> ActionRow | None:
    """Of the verdict that this one repeats."""
    is_local = judged.verdict == Verdict.IRRELEVANT or (
        judged.verdict == Verdict.CORRECT and judged.answer_id
    )
    last = _last(step.session, _on_its_citation(judged) if is_local else _on_its_text(judged))
    if last is None or last.verdict != judged.verdict:
        return None
    its_own = col(ActionRow.details)["verdict"].as_integer() == last.id
    return step.session.exec(select(ActionRow).filter_by(kind=step.kind).where(its_own)).first()


def _overruling(session: Session, judged: VerdictRow) -> VerdictRow | None:
    """A later verdict that would leave undoing this one without effect."""
    later = col(VerdictRow.id) > judged.id
    on_citation = _last(session, later & _on_its_citation(judged))
    if judged.verdict == Verdict.IRRELEVANT:
        return on_citation
    on_text = _last(session, later & _on_its_text(judged))
    # Marking a citation correct also teaches its question, which can be taken back by itself.
    return on_citation if judged.answer_id and judged.verdict == Verdict.CORRECT else on_text


def _on_its_text(judged: VerdictRow) -> ColumnElement[bool]:
    judges_it = col(VerdictRow.verdict) != Verdict.IRRELEVANT
    return (col(VerdictRow.version) == judged.version) & judges_it


def _on_its_citation(judged: VerdictRow) -> ColumnElement[bool]:
    its_answer = col(VerdictRow.answer_id) == judged.answer_id
    return (col(VerdictRow.version) == judged.version) & its_answer


def _last(session: Session, which: ColumnElement[bool]) -> VerdictRow | None:
    newest_first = select(VerdictRow).where(which).order_by(col(VerdictRow.id).desc())
    return session.exec(newest_first.limit(1)).first()


def _current(session: Session, judged: VerdictRow) -> DocumentRow | None:
    return session.exec(select(DocumentRow).filter_by(version=judged.version)).first()


def _apply(step: Step, judged: VerdictRow) -> None:
    if judged.verdict != Verdict.IRRELEVANT:
        standing = standing_verdicts(step.session, [judged.version]).get(judged.version)
        outdated = standing is not None and standing.verdict == Verdict.OUTDATED
        step.lock("library")
        set_suspended(step.session, judged.version, outdated)
