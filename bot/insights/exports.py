"""Answers and votes for a spreadsheet or a script, and reviewed answers for `deskhand eval`."""

import csv
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, TextIO

from sqlalchemy import case
from sqlmodel import Session, col, func, select

from bot.insights.figures import is_counted
from bot.insights.results import Result, result_of_answer
from bot.store.tables import AnswerRow, CitationRow, VoteRow
from storage.database import Database

Record = dict[str, Any]

ANSWER_COLUMNS = (
    "id",
    "asked_at",
    "origin",
    "audience",
    "question",
    "outcome",
    "result",
    "confidence",
    "shown",
    "votes_up",
    "votes_down",
    "cited",
    "text",
)
VOTE_COLUMNS = ("answer_id", "voted_at", "vote", "person", "origin", "question")

# A spreadsheet's cell holds 32,767 UTF-16 units, and spills the rest into new rows.
LONGEST_CELL = 16_000


def answer_records(database: Database, since: datetime) -> Iterator[Record]:
    """`result` is the overview's, and empty for what the overview does not count."""
    counted = case((is_counted(), result_of_answer()))
    statement = (
        select(AnswerRow, counted, _votes(up=True), _votes(up=False))
        .where(AnswerRow.created_at >= since)
        .order_by(col(AnswerRow.created_at))
    )
    with database.reading() as session:
        cited = _cited_since(session, since)
        for row, result, up, down in session.exec(statement.execution_options(yield_per=200)):
            values = row.model_dump(include=set(ANSWER_COLUMNS)) | {
                "asked_at": row.created_at,
                "result": result and Result(result).exported,
                "confidence": round(row.confidence, 4),
                "votes_up": up,
                "votes_down": down,
                "cited": cited.get(row.id, []),
            }
            yield {name: values[name] for name in ANSWER_COLUMNS}


def vote_records(database: Database, since: datetime) -> Iterator[Record]:
    statement = (
        select(VoteRow, AnswerRow.origin, AnswerRow.question)
        .join(AnswerRow)
        .where(VoteRow.voted_at >= since)
        .order_by(col(VoteRow.voted_at))
    )
    with database.reading() as session:
        for vote, origin, question in session.exec(statement):
            thumb = "up" if vote.up else "down"
            values = (vote.answer_id, vote.voted_at, thumb, vote.person, origin, question)
            yield dict(zip(VOTE_COLUMNS, values, strict=True))


def write_csv(out: TextIO, columns: Sequence[str], records: Iterable[Record]) -> int:
    out.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
    # Quoting everything keeps a cell whole where the list separator is a semicolon.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    written = 0
    for record in records:
        writer.writerow([_cell(record[name]) for name in columns])
        written += 1
    return written


def write_json_lines(out: TextIO, records: Iterable[Record]) -> int:
    written = 0
    for record in records:
        out.write(json.dumps(record, default=datetime.isoformat) + "\n")
        written += 1
    return written


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
    if isinstance(value, list):
        value = "; ".join(value)
    if not isinstance(value, str):
        return value
    text = "".join(c for c in value if c in "\n\t" or unicodedata.category(c) != "Cc")
    if len(text) > LONGEST_CELL:
        text = text[:LONGEST_CELL] + "…"
    return f"'{text}" if _would_be_evaluated(text) else text


def _would_be_evaluated(text: str) -> bool:
    """As a formula, or as a number that loses digits: a long user id, or an id like 12e345."""
    visible = (c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")
    first = unicodedata.normalize("NFKC", next(visible, ""))
    return first in ("=", "+", "-", "@") or text.replace("e", "", 1).isdigit()


def _votes(up: bool) -> Any:
    return (
        select(func.count())
        .where(VoteRow.answer_id == AnswerRow.id, VoteRow.up == up)
        .scalar_subquery()
    )


def _cited_since(session: Session, since: datetime) -> dict[str, list[str]]:
    statement = (
        select(CitationRow.answer_id, CitationRow.document)
        .join(AnswerRow)
        .where(AnswerRow.created_at >= since)
        .order_by(col(CitationRow.number))
    )
    cited: dict[str, list[str]] = {}
    for answer_id, document in session.exec(statement):
        cited.setdefault(answer_id, []).append(document)
    return cited
