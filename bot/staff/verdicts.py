"""Agents' judgements of cited articles, each tied to the version that was judged."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, select

from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, record
from bot.staff.tables import ActionRow, Verdict, VerdictRow
from bot.store.tables import CitationRow
from retrieval.documents import DocumentKey
from retrieval.library import Library
from retrieval.search.passages import StoredDocument
from retrieval.tables import DocumentRow
from storage.database import Database
from storage.values import now

_SUMMARIES = {
    Verdict.CORRECT: "Marked “{}” as correct. Later answers say that support verified it.",
    Verdict.OUTDATED: "Marked “{}” as outdated. It is out of answers until it changes.",
    Verdict.IRRELEVANT: "Marked “{}” as not relevant to this question.",
}


class Verdicts:
    def __init__(self, database: Database, library: Library) -> None:
        self._database = database
        self._library = library

    def on_citation(self, answer_id: str, number: int, verdict: Verdict, actor: str) -> ActionRow:
        with self._database.reading() as session:
            cited = session.get(CitationRow, (answer_id, number))
        if cited is None:
            raise ActionRefused(f"Answer {answer_id} has no source {number} any more.")
        judged = VerdictRow(
            **cited.model_dump(include={"source", "document", "locale", "version", "answer_id"}),
            verdict=verdict.value,
            actor=actor,
        )
        return self._store(judged, cited.title)

    def on_article(self, row_id: int, version: str, verdict: Verdict, actor: str) -> ActionRow:
        """`version` is the one that the agent read. Correct restores an outdated article."""
        with self._database.reading() as session:
            article = session.get(DocumentRow, row_id)
        if article is None:
            raise ActionRefused("That article has been removed, so there is nothing to mark.")
        judged = VerdictRow(
            source=article.source,
            document=article.external_id,
            locale=article.locale,
            version=version,
            verdict=verdict.value,
            actor=actor,
        )
        return self._store(judged, article.title)

    def undo(self, action: ActionRow) -> None:
        with self._database.writing() as session:
            judged = session.get(VerdictRow, action.details["verdict"])
            if judged is None:
                return
            session.expunge(judged)
            session.exec(delete(VerdictRow).where(col(VerdictRow.id) == judged.id))
        self._apply(judged)

    def _store(self, judged: VerdictRow, title: str) -> ActionRow:
        if judged.verdict != Verdict.IRRELEVANT and not self._is_current(judged):
            raise ActionRefused(
                f"“{title}” has changed or gone since then, so nothing was marked. "
                "Verify a newer answer, or the article itself in the console."
            )
        with self._database.writing() as session:
            session.add(judged)
            session.flush()
            summary = _SUMMARIES[Verdict(judged.verdict)].format(title)
            action = record(
                session, "verdict", judged.actor, summary, judged.answer_id, verdict=judged.id
            )
        self._apply(judged)
        return action

    def _is_current(self, judged: VerdictRow) -> bool:
        key = DocumentKey(judged.document, judged.locale)
        return self._library.version(judged.source, key) == judged.version

    def _apply(self, judged: VerdictRow) -> None:
        if judged.verdict == Verdict.IRRELEVANT or not self._is_current(judged):
            return
        with self._database.reading() as session:
            standing = standing_verdicts(session, [judged.version]).get(judged.version)
        outdated = standing is not None and standing.verdict == Verdict.OUTDATED
        self._library.suspend(judged.source, DocumentKey(judged.document, judged.locale), outdated)


def standing_verdicts(session: Session, versions: Collection[str]) -> dict[str, VerdictRow]:
    """The last word on each version."""
    statement = select(VerdictRow).where(
        col(VerdictRow.version).in_(versions), VerdictRow.verdict != Verdict.IRRELEVANT
    )
    return {row.version: row for row in session.exec(statement.order_by(col(VerdictRow.id)))}


def still_verifies(judged: VerdictRow, settings: BotSettings) -> bool:
    age = now() - judged.at
    return judged.verdict == Verdict.CORRECT and age <= timedelta(days=settings.verification_days)


def verified_on(
    database: Database, settings: BotSettings, documents: Sequence[StoredDocument]
) -> dict[int, datetime]:
    ids = {document.version: document.row_id for document in documents}
    with database.reading() as session:
        standing = standing_verdicts(session, ids).values()
        return {ids[row.version]: row.at for row in standing if still_verifies(row, settings)}
