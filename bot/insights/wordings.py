"""The wordings that were taught, and those that customers' picks and thumbs propose."""

from collections.abc import Container
from dataclasses import dataclass, field

from sqlalchemy import and_, case, exists, or_
from sqlmodel import Session, col, func, select

from bot.staff.listing import EVERYTHING, Listing, stretch_of
from bot.staff.tables import VerdictRow
from bot.staff.teaching.lessons import PROPOSED_FOR, settled_since
from bot.staff.teaching.places import label_of
from bot.staff.teaching.questions import asked_in, wording_of
from bot.staff.verdicts import its_article
from bot.store.offers import is_pick
from bot.store.tables import AnswerRow, CitationRow, VoteRow
from bot.store.votes import voted_down
from retrieval.documents import digest
from retrieval.tables import DocumentRow, WordingRow
from storage.database import Database
from storage.values import now

# Bounds what one look at the proposals costs.
MOST_READ = 20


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


def proposed_wordings(database: Database, window: slice = EVERYTHING) -> Listing[Proposed]:
    """Those asked most come first, then picks, and then what the bot was least sure of.

    Whether a question can be taught takes long to tell, so of many only the window's are read.
    """
    with database.reading() as session:
        settled = settled_since(session, now() - PROPOSED_FOR)
        waiting = _waiting(session, settled)
        known = set(session.exec(select(WordingRow.document_id, WordingRow.match_hash)))
        is_short = len(waiting) <= MOST_READ
        proposed: dict[tuple[int, str], Proposed] = {}
        for row_id, picked, answer_ids in waiting if is_short else waiting[window]:
            asked = asked_in(session, answer_ids[0])
            if asked is None or asked.answer.id in settled:
                continue
            if (text := wording_of(session, asked)) and (row_id, digest(text)) not in known:
                first = Proposed(
                    asked.text, session.get_one(CitationRow, (answer_ids[0], 1)), picked
                )
                proposed.setdefault((row_id, text), first).answer_ids.extend(answer_ids)
    found = list(proposed.values())
    return stretch_of(found, window) if is_short else Listing(found, len(waiting), is_exact=False)


def _waiting(session: Session, settled: Container[str]) -> list[tuple[int, bool, list[str]]]:
    """For each article and question: whether it was picked, and the answers."""
    # Parsing every trace would take long.
    picked = case((is_pick(), col(AnswerRow.trace)[("picked", "question")].as_string()))
    liked = exists().where(and_(col(VoteRow.answer_id) == AnswerRow.id, col(VoteRow.up)))
    statement = (
        select(AnswerRow.id, func.coalesce(picked, AnswerRow.question), is_pick(), DocumentRow.id)
        .join(CitationRow, col(CitationRow.answer_id) == AnswerRow.id)
        .join(DocumentRow, its_article(CitationRow))
        .where(
            col(AnswerRow.created_at).between(now() - PROPOSED_FOR, now()), or_(liked, is_pick())
        )
        .where(CitationRow.number == 1, ~col(DocumentRow.suspended), ~voted_down())
        .where(~exists().where(col(VerdictRow.answer_id) == AnswerRow.id))
        .order_by(is_pick().desc(), col(AnswerRow.confidence), col(AnswerRow.created_at))
    )
    alike: dict[tuple[int, str], tuple[int, bool, list[str]]] = {}
    for answer_id, question, was_picked, row_id in session.exec(statement):
        if answer_id not in settled:
            alike.setdefault((row_id, question), (row_id, bool(was_picked), []))[2].append(
                answer_id
            )
    return sorted(alike.values(), key=lambda each: -len(each[2]))
