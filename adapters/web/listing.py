"""The library's list. It joins the documents to what the bot and the sync know of them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, cast

import sqlalchemy
from sqlalchemy import ColumnElement, and_, case, false, or_, true, tuple_
from sqlalchemy.orm import defer
from sqlmodel import col, func, select

from bot.insights.articles import State, at_place, citation_counts, state_of_document, vote_counts
from bot.staff.listing import Listing, rows_in
from retrieval.documents import Audience
from retrieval.tables import DocumentRow, SuspensionRow
from storage.database import Database
from storage.expressions import holds
from sync.flaws import FlawedPage
from sync.tables import FlawRow

Filter = Literal["", "verified", "due", "outdated", "unchecked", "staff", "flawed"]
Order = Literal["", "title", "cited", "up", "down"]

# How a sync names a document.
_PLACE = case(
    (col(DocumentRow.locale) == "", col(DocumentRow.external_id)),
    else_=col(DocumentRow.external_id) + " (" + col(DocumentRow.locale) + ")",
)
_IS_FLAWED = tuple_(col(DocumentRow.source), _PLACE).in_(select(FlawRow.source, FlawRow.place))


@dataclass(frozen=True)
class Wanted:
    source: str = ""
    q: str = ""
    state: Filter = ""
    sort: Order = ""


@dataclass(frozen=True)
class Entry:
    article: DocumentRow
    state: State
    flawed: bool
    cited: int
    up: int
    down: int


def entries(
    database: Database,
    wanted: Wanted,
    shortlist: Collection[int] | None,
    verification_days: float,
    window: slice,
) -> Listing[Entry]:
    """With a `shortlist`, only those documents' texts are searched."""
    state = state_of_document(verification_days)
    cited, votes = citation_counts(), vote_counts()
    figures = {
        "cited": func.coalesce(cited.c.cited, 0),
        "up": func.coalesce(votes.c.up, 0),
        "down": func.coalesce(votes.c.down, 0),
    }
    in_name = _has_words(wanted.q, DocumentRow.title, DocumentRow.external_id)
    conditions = [
        col(DocumentRow.source) == wanted.source if wanted.source else true(),
        in_name | _in_text(wanted.q, shortlist) if wanted.q else true(),
        _in_state(wanted.state, state),
    ]
    order: list[Any] = [case((in_name, 0), else_=1)] if wanted.q and not wanted.sort else []
    if wanted.sort == "title":
        order.append(func.lower(DocumentRow.title))
    else:
        order.append(figures[wanted.sort or "cited"].desc())
    listed = (
        sqlalchemy.select(col(DocumentRow.id), *figures.values())
        .outerjoin(cited, at_place(cited.c))
        .outerjoin(votes, at_place(votes.c))
        .where(*conditions)
        .order_by(*order, col(DocumentRow.id).desc())
    )
    without_text = [defer(cast(Any, each)) for each in (DocumentRow.text, DocumentRow.problem)]
    with database.reading() as session:
        total = session.exec(select(func.count(col(DocumentRow.id))).where(*conditions)).one()
        if total <= window.start:
            return Listing([], total)
        rows = session.connection().execute(listed.slice(window.start, window.stop))
        counts = {row_id: [*map(int, numbers)] for row_id, *numbers in rows}
        chosen = select(DocumentRow, state, _IS_FLAWED).where(col(DocumentRow.id).in_(counts))
        found = {
            article.id: Entry(article, State(its_state), flawed, *counts[article.id])
            for article, its_state, flawed in session.exec(chosen.options(*without_text))
        }
    return Listing((found[row_id] for row_id in counts if row_id in found), total)


def skipped_counts(database: Database) -> dict[str, int]:
    """By source, how many files were skipped, so that nothing of them is stored."""
    skipped = _skipped().subquery()
    return dict(database.all(select(skipped.c.source, func.count()).group_by(skipped.c.source)))


def skipped_files(database: Database, source: str, window: slice) -> Listing[FlawedPage]:
    among = tuple_(col(FlawRow.source), col(FlawRow.place)).in_(_skipped())
    rows = select(FlawRow).filter_by(source=source).where(among).order_by(FlawRow.place)
    with database.reading() as session:
        shown, total = rows_in(session, rows, window)
        return Listing((FlawedPage(row.place, row.flaws) for row in shown), total)


def flaws_of(database: Database, row_id: int) -> list[str]:
    its_own = and_(col(FlawRow.source) == DocumentRow.source, col(FlawRow.place) == _PLACE)
    rows = database.all(select(FlawRow).where(its_own, DocumentRow.id == row_id))
    return [line for row in rows for line in FlawedPage(row.place, row.flaws).lines]


def _skipped() -> sqlalchemy.CompoundSelect[str, str]:
    stored = select(DocumentRow.source, _PLACE).where(_IS_FLAWED)
    return select(FlawRow.source, FlawRow.place).except_(stored)


def _in_state(name: Filter, state: ColumnElement[str]) -> ColumnElement[bool]:
    if name == "staff":
        return col(DocumentRow.audience) == Audience.STAFF.value
    if name == "flawed":
        return _IS_FLAWED
    return state == name if name else true()


def _in_text(words: str, shortlist: Collection[int] | None) -> ColumnElement[bool]:
    columns = (DocumentRow.title, DocumentRow.external_id, DocumentRow.problem, DocumentRow.text)
    if shortlist is None:
        return _has_words(words, *columns)
    # No index holds an outdated document, so no shortlist does.
    suspended = col(DocumentRow.version).in_(select(SuspensionRow.version))
    outdated = select(DocumentRow.id).where(suspended).correlate(None)
    is_read = col(DocumentRow.id).in_(shortlist) | col(DocumentRow.id).in_(outdated)
    return case((is_read, _has_words(words, *columns)), else_=false())


def _has_words(words: str, *columns: Any) -> ColumnElement[bool]:
    each_word = dict.fromkeys(words.split())
    return and_(true(), *(or_(*(holds(c, word) for c in columns)) for word in each_word))
