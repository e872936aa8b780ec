"""Teaching a question, and taking it back. No record of an action holds the wording."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from bot.staff.audit import ActionRefused, RowId, Step
from bot.staff.closures import STANDS, TEACHING, close_gap, last_closing, reopens, unanswered_among
from bot.staff.tables import ActionRow, ClosedGapRow, Verdict, VerdictRow
from bot.staff.teaching.places import holding, label_of, passages_named
from bot.staff.teaching.questions import asked_in, wording_of
from bot.store.tables import CitationRow
from retrieval.documents import Audience, digest
from retrieval.tables import DocumentRow, PassageRow, WordingRow
from retrieval.wordings import add_wording, drop_wordings, passages_of
from storage.database import in_chunks
from storage.values import counted, now

KIND = TEACHING
# Taken before a question or a passage is read, so that no erasure or sync gets in between.
LOCK = "library"
PROPOSED_FOR = timedelta(days=30)

_GONE = "That question is no longer stored, so nothing was taught."
_CHANGED = "That article has changed or gone since then, so nothing was taught. Choose it again."


def point(step: Step, id: str, article: str = "", passage: RowId = 0) -> ActionRow:
    """`id` lists answers. `article` is a link, an id or a title, unless `passage` says more."""
    step.lock(LOCK)
    asked = [found for each in id.split() if (found := asked_in(step.session, each))]
    if not asked:
        raise ActionRefused(_GONE)
    if passage:
        chosen = step.session.get(PassageRow, passage)
    else:
        chosen = step.library.nearest(passages_named(step.session, article), asked[0].text)
    return _point(step, id.split(), chosen)


def accept(step: Step, id: str) -> ActionRow:
    """`id` lists the answers of a proposal, which all cite one article first."""
    step.lock(LOCK)
    cited = (step.session.get(CitationRow, (each, 1)) for each in id.split())
    if (first := next(filter(None, cited), None)) is None:
        raise ActionRefused(_GONE)
    return _point(step, id.split(), quoted(step.session, first))


def dismiss(step: Step, id: str) -> ActionRow:
    settled = settled_since(step.session, now() - PROPOSED_FOR)
    if waiting := [each for each in id.split() if each not in settled]:
        return step.record("Dismissed a proposed wording.", answers=waiting)
    last = next((settled[each] for each in id.split()), None)
    is_it = last is not None and last.details.keys() == {"answers"}
    return step.repeated(last if is_it else None, "That proposal has been settled already.")


def settled_since(session: Session, since: datetime) -> dict[str, ActionRow]:
    """By answer, the last action that taught, dismissed or removed its question."""
    standing = select(ActionRow).where(ActionRow.kind == KIND, ActionRow.at >= since, STANDS)
    found = session.exec(standing.order_by(col(ActionRow.id)))
    return {each: done for done in found for each in done.details.get("answers", ())}


def remove(step: Step, id: RowId) -> ActionRow:
    """Everyone who asked in these words has a row, and all of them go."""
    step.lock(LOCK)
    if (row := step.session.get(WordingRow, id)) is None:
        raise ActionRefused(f"Wording {id} is not stored. It may have been removed already.")
    article = step.session.get_one(DocumentRow, row.document_id)
    passage = step.session.get(PassageRow, row.passage_id or 0)
    same = _is(article.id, row.match_hash)
    origins = step.session.exec(select(WordingRow.answer_id).where(same)).all()
    summary = f"Removed a wording of “{label_of(article, row.headings)}”."
    drop_wordings(step.session, same)
    place = [article.id, passage.position if passage else 0]
    return step.record(summary, answers=list(filter(None, origins)), removed_from=place)


def teach_file(step: Step, lessons: Sequence[tuple[str, int]]) -> ActionRow:
    """Each is a wording and the id of its passage."""
    step.lock(LOCK)
    added = []
    for text, passage_id in lessons:
        if (passage := step.session.get(PassageRow, passage_id)) is None:
            raise ActionRefused("A sync changed an article meanwhile. Run this again.")
        if row := add_wording(step.session, text, passage, step.actor, None):
            added.append(row.id)
    return step.record(
        f"Taught {counted(len(added), 'wording')} from a file.", added=added, final=not added
    )


def unteach_file(step: Step, wordings: Sequence[str]) -> ActionRow:
    step.lock(LOCK)
    from_a_file = col(WordingRow.answer_id).is_(None)
    removed = sum(
        drop_wordings(step.session, from_a_file & col(WordingRow.match_hash).in_(some))
        for some in in_chunks([digest(each) for each in wordings])
    )
    summary = f"Removed {counted(removed, 'wording')} that a file had taught."
    return step.record(summary, removed_from=None, final=True)


def undo(step: Step, done: ActionRow) -> None:
    step.lock(LOCK)
    before = _state_of_wordings(step.session)
    for some in in_chunks(done.details.get("added", [])):
        drop_wordings(step.session, col(WordingRow.id).in_(some))
    if article := step.session.get(DocumentRow, done.details.get("pointed_at", 0)):
        for answer_id in done.details["answers"]:
            if not _is_vouched_for(step.session, answer_id, article):
                _take_back(step.session, answer_id, article)
    if "removed_from" in done.details:
        row_id, position = done.details["removed_from"] or (0, 0)
        passages = passages_of(step.session, row_id)[: position + 1]
        if not (passages and teach(step, done.details["answers"], passages[-1])):
            raise ActionRefused("Its words are no longer stored. Teach it again instead.")
    if done.details.keys() == {"answers"}:  # a dismissal
        settled = settled_since(step.session, done.at)
        has_effect = any(each not in settled for each in done.details["answers"])
    else:
        has_effect = before != _state_of_wordings(step.session) or reopens(step.session, done)
    if not has_effect:
        raise ActionRefused(
            "That has been taught, removed or marked again since, so there is nothing to undo."
        )


def follow_verdict(step: Step, judged: VerdictRow) -> bool:
    """Call it when a verdict is given or undone. Says whether the question was newly taught."""
    if judged.answer_id is None:
        return False
    step.lock(LOCK)
    which = judged.model_dump(include={"answer_id", "source", "document", "locale"})
    cited = step.session.exec(select(CitationRow).filter_by(**which)).first()
    if cited is None or (passage := quoted(step.session, cited)) is None:
        return False
    article = step.session.get_one(DocumentRow, passage.document_id)
    if _is_vouched_for(step.session, judged.answer_id, article):
        return bool(teach(step, [judged.answer_id], passage, moves=False))
    _take_back(step.session, judged.answer_id, article)
    return False


def _point(step: Step, answer_ids: list[str], passage: PassageRow | None) -> ActionRow:
    if passage is None:
        raise ActionRefused(_CHANGED)
    article = step.session.get_one(DocumentRow, passage.document_id)
    if article.suspended:
        raise ActionRefused(f"“{article.title}” is marked outdated. Restore it first.")
    asked = [found.answer for each in answer_ids if (found := asked_in(step.session, each))]
    if article.audience == Audience.STAFF and any(a.audience != Audience.STAFF for a in asked):
        raise ActionRefused(
            f"“{article.title}” is for staff only, so customers would not get it. "
            "Write a public answer instead."
        )
    if not asked:
        raise ActionRefused(_GONE)
    before = _state_of_wordings(step.session)
    taught, label = teach(step, answer_ids, passage), label_of(article, passage.headings)
    if not taught:
        raise ActionRefused(
            "Nothing was taught: that question may be a follow-up, which means little outside its "
            "conversation. Ask it in full in the console, and point that answer at the article."
        )
    if before == _state_of_wordings(step.session) and not unanswered_among(
        step.session, answer_ids
    ):
        last = last_closing(step.session, answer_ids, KIND)
        is_it = last is not None and last.details["pointed_at"] == article.id
        return step.repeated(last if is_it else None, f"That leads to “{label}” already.")
    summary = f"{counted(taught, 'question')} now lead{'s' * (taught == 1)} to “{label}”."
    if left_out := len(asked) - taught:
        summary += f" Left out {counted(left_out, 'question')} that cannot stand alone."
    answers = sorted({*answer_ids, *(answer.id for answer in asked)})
    done = step.record(summary, answer_ids[0], answers=answers, pointed_at=article.id)
    return close_gap(step, answers, done)


def teach(step: Step, answer_ids: Sequence[str], passage: PassageRow, moves: bool = True) -> int:
    """How many could be taught. Without `moves`, one that the article has already is left be."""
    taught = 0
    for answer_id in answer_ids:
        asked = asked_in(step.session, answer_id)
        if asked is None or (text := wording_of(step.session, asked)) is None:
            continue
        known = select(WordingRow.id).filter_by(
            answer_id=asked.answer.id, document_id=passage.document_id
        )
        if moves or not step.session.exec(known).first():
            add_wording(step.session, text, passage, step.actor, asked.answer.id)
            taught += 1
    return taught


def _state_of_wordings(session: Session) -> tuple[int, int | None]:
    """Ids are never used twice, so any change shows in this."""
    return session.exec(select(func.count(), func.max(WordingRow.id))).one()


def _take_back(session: Session, answer_id: str, article: DocumentRow) -> None:
    if asked := asked_in(session, answer_id):
        its_own = col(WordingRow.answer_id) == asked.answer.id
        drop_wordings(session, its_own & (col(WordingRow.document_id) == article.id))


def _is_vouched_for(session: Session, answer_id: str, article: DocumentRow) -> bool:
    """By the last verdict on that citation, or else by an agent's pointing at the article."""
    verdicts = select(VerdictRow.verdict).filter_by(
        answer_id=answer_id,
        source=article.source,
        document=article.external_id,
        locale=article.locale,
    )
    if last := session.exec(verdicts.order_by(col(VerdictRow.id).desc())).first():
        return last == Verdict.CORRECT
    standing = (
        select(ActionRow)
        .join(ClosedGapRow, col(ClosedGapRow.action_id) == ActionRow.id)
        .where(ClosedGapRow.answer_id == answer_id, STANDS)
    )
    return any(done.details.get("pointed_at") == article.id for done in session.exec(standing))


def quoted(session: Session, cited: CitationRow) -> PassageRow | None:
    its_own = select(DocumentRow.id).filter_by(
        source=cited.source, external_id=cited.document, locale=cited.locale
    )
    passages = passages_of(session, session.exec(its_own).first() or 0)
    section = [each for each in passages if each.headings[-1:] == [cited.section]]
    return next(iter(holding(section or passages, cited.quote)), None)


def _is(document_id: int, match_hash: str) -> ColumnElement[bool]:
    return (col(WordingRow.document_id) == document_id) & (col(WordingRow.match_hash) == match_hash)
