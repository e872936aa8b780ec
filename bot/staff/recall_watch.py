"""Compares what posted answers quoted with what their articles say now."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import case
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, func, select

from bot.answers import Outcome
from bot.settings import BotSettings
from bot.staff.channel import tell_staff
from bot.staff.quote_diff import replacement_for
from bot.staff.recalls import ITS_CHECK, LOCK, recall_card, recall_of, recall_tag, settle
from bot.staff.tables import Cause, QuoteCheckRow, RecallRow, RecallState
from bot.staff.verdicts import its_article
from bot.store.tables import AnswerRow, CitationRow
from retrieval.documents import Audience
from retrieval.tables import DocumentRow
from storage.database import Database
from storage.values import now

# The citation, its answer's text, its article's state, and the article's text.
Unchecked = tuple[CitationRow, str, str, str | None]

_STATE = case(
    (col(DocumentRow.id).is_(None), Cause.GONE.value),
    # To customers, an article that became staff-only is gone. Its new text is not for them.
    (
        (col(DocumentRow.audience) == Audience.STAFF.value)
        & (col(AnswerRow.audience) == Audience.PUBLIC.value),
        Cause.GONE.value,
    ),
    (col(DocumentRow.suspended), Cause.OUTDATED.value),
    else_=col(DocumentRow.version),
)


def raise_recalls(database: Database, settings: BotSettings) -> None:
    """Safe to run at any time and in any process: each change is raised once."""
    with database.reading() as session:
        if not (unchecked := _unchecked(session, settings)):
            return
        # Comparing is the slow part, so it happens before the write lock is taken.
        texts = {(cited.quote, article) for cited, _, _, article in unchecked if article}
        replacements = {pair: replacement_for(*pair) for pair in texts}
    with database.writing(LOCK) as session:
        last_known = session.exec(select(func.max(RecallRow.id))).one() or 0
        for cited, answer_text, state, article in _unchecked(session, settings):
            replacement: str | None
            if state in (Cause.GONE, Cause.OUTDATED):
                cause, replacement = Cause(state), ""
            elif (cited.quote, article) in replacements:
                cause, replacement = Cause.CHANGED, replacements[cited.quote, article or ""]
            else:
                continue  # it changed again meanwhile; the next run has it
            holds = state == cited.version or not _relied_on(cited, answer_text)
            _file(session, cited, state, cause, None if holds else replacement)
        for row in session.exec(select(RecallRow).where(RecallRow.state == RecallState.OPEN)).all():
            recall = recall_of(session, row)
            if not recall.answers:
                settle(session, row, RecallState.MOOT, "no longer applies")
            elif row.id > last_known:
                tell_staff(session, settings, recall_card(recall), tag=recall_tag(row))


def _unchecked(session: Session, settings: BotSettings) -> Sequence[Unchecked]:
    statement: Any = (
        select_columns(CitationRow, col(AnswerRow.text), _STATE, col(DocumentRow.text))
        .join(AnswerRow, col(AnswerRow.id) == CitationRow.answer_id)
        .outerjoin(DocumentRow, its_article(CitationRow))
        .outerjoin(QuoteCheckRow, ITS_CHECK)
        .where(
            col(AnswerRow.shown),
            col(AnswerRow.conversation_id).is_not(None),
            col(AnswerRow.outcome) == Outcome.ANSWERED.value,
            col(AnswerRow.created_at) >= now() - timedelta(days=settings.recall_days),
            func.coalesce(QuoteCheckRow.seen, CitationRow.version) != _STATE,
        )
    )
    return list(session.exec(statement))


def _relied_on(cited: CitationRow, answer_text: str) -> bool:
    """Other sources are only listed as further reading."""
    return cited.number == 1 or f"[{cited.number}]" in answer_text


def _file(
    session: Session, cited: CitationRow, state: str, cause: Cause, replacement: str | None
) -> None:
    check = session.get(QuoteCheckRow, (cited.answer_id, cited.number))
    check = check or QuoteCheckRow(answer_id=cited.answer_id, number=cited.number, seen=state)
    check.seen = state
    if replacement is None:
        check.recall_id = None
    else:
        facts = cited.model_dump(include={"source", "document", "locale", "quote"})
        facts |= {"cause": cause.value, "replacement": replacement}
        # Keeping a settled recall means that a later edit elsewhere does not raise it again.
        usable = (col(RecallRow.state) == RecallState.OPEN) | (col(RecallRow.id) == check.recall_id)
        row = session.exec(select(RecallRow).filter_by(**facts).where(usable)).first()
        row = row or RecallRow(title=cited.title, url=cited.url, **facts)
        session.add(row)
        session.flush()
        check.recall_id = row.id
    session.add(check)
