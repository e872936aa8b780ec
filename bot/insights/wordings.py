"""The wordings that were taught, and those that customers' picks and thumbs propose."""

from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import and_, exists, or_
from sqlmodel import Session, col, func, select

from bot.insights.figures import voted_down
from bot.staff.tables import ActionRow, VerdictRow
from bot.staff.teaching.lessons import KIND
from bot.staff.teaching.places import label_of
from bot.staff.teaching.questions import asked_in, wording_of
from bot.staff.verdicts import its_article
from bot.store.tables import AnswerRow, CitationRow, VoteRow
from retrieval.documents import digest
from retrieval.tables import DocumentRow, WordingRow
from storage.database import Database
from storage.values import now

PROPOSED_FOR = timedelta(days=30)
# Bounds what one look at the proposals costs.
MOST_READ = 100


@dataclass(frozen=True)
class Listed:
    row: WordingRow
    article: DocumentRow

    @property
    def label(self) -> str:
        return label_of(self.article, self.row.headings)


@dataclass(frozen=True)
class Proposed:
    question: str
    cited: CitationRow
    picked: bool
    answer_ids: list[str] = field(default_factory=list)


def taught_wordings(database: Database, containing: str = "") -> list[Listed]:
    """Newest first, and once however many people asked in the same words."""
    each_once = select(func.max(WordingRow.id)).group_by(
        col(WordingRow.document_id), WordingRow.match_hash
    )
    rows = select(WordingRow).where(col(WordingRow.id).in_(each_once))
    its_own = select(DocumentRow).where(col(DocumentRow.id).in_(select(WordingRow.document_id)))
    with database.reading() as session:
        found = session.exec(rows.order_by(col(WordingRow.id).desc())).all()
        articles = {row.id: row for row in session.exec(its_own)}
    listed = (
        Listed(row, articles[row.document_id]) for row in found if row.document_id in articles
    )
    wanted = containing.strip().casefold()
    return [each for each in listed if wanted in f"{each.row.text}\n{each.label}".casefold()]


def proposed_wordings(database: Database) -> list[Proposed]:
    """Picks come first, and then what the bot was least sure of: it learns most from those."""
    since = now() - PROPOSED_FOR
    is_pick = col(AnswerRow.trace)[("picked", "question")].as_string().is_not(None)
    liked = exists().where(and_(col(VoteRow.answer_id) == AnswerRow.id, col(VoteRow.up)))
    statement = (
        select(AnswerRow.id, is_pick, CitationRow, DocumentRow.id)
        .join(CitationRow, col(CitationRow.answer_id) == AnswerRow.id)
        .join(DocumentRow, its_article(CitationRow))
        .where(AnswerRow.created_at >= since, CitationRow.number == 1, ~col(DocumentRow.suspended))
        .where(or_(liked, is_pick), ~voted_down())
        .where(~exists().where(col(VerdictRow.answer_id) == AnswerRow.id))
        .order_by(is_pick.desc(), col(AnswerRow.confidence), col(AnswerRow.created_at))
    )
    proposed: dict[tuple[int, str], Proposed] = {}
    with database.reading() as session:
        settled = _settled(session)
        known = set(session.exec(select(WordingRow.document_id, WordingRow.match_hash)))
        waiting = [found for found in session.exec(statement) if found[0] not in settled]
        for answer_id, picked, cited, row_id in waiting[:MOST_READ]:
            asked = asked_in(session, answer_id)
            if asked is None or asked.answer.id in settled:
                continue
            if (text := wording_of(session, asked)) and (row_id, digest(text)) not in known:
                first = Proposed(asked.text, cited, bool(picked))
                proposed.setdefault((row_id, text), first).answer_ids.append(answer_id)
    return sorted(proposed.values(), key=lambda each: -len(each.answer_ids))


def _settled(session: Session) -> set[str]:
    """The answers whose question an agent has taught, dismissed or removed."""
    standing = select(ActionRow).where(
        ActionRow.kind == KIND,
        ActionRow.at >= now() - PROPOSED_FOR,
        col(ActionRow.undone_at).is_(None),
    )
    return {each for done in session.exec(standing) for each in done.details.get("answers", ())}
