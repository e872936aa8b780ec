"""Reads the questions of `ask --batch` and `eval`, from JSON Lines, JSON, CSV or Excel."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.answers import Turn
from storage.errors import DeskhandError
from sync.sources.files.columns import Columns
from sync.sources.files.decoding import read_text
from sync.sources.files.delimited import read_delimited
from sync.sources.files.json_files import values_in
from sync.sources.files.tables import Broken
from sync.sources.limits import JSON_BYTES, Unreadable, check_size


@dataclass(frozen=True)
class QuestionRow:
    id: str | int
    text: str
    history: tuple[Turn, ...] = ()
    relevant: tuple[str, ...] | None = None
    """The documents that answer it. Empty when none does; None when it has no label."""
    answer: str = ""


def read_questions(path: Path) -> list[QuestionRow]:
    try:
        check_size(path, JSON_BYTES)
        rows = enumerate(_rows(path), 1)
        questions = [_question(place, row, number) for number, (place, row) in rows]
    except OSError as error:
        raise DeskhandError(f"{path}: {error.strerror}. Check the path.") from error
    except (Unreadable, UnicodeError) as error:
        raise DeskhandError(f"{path}: {error}") from error
    if not questions:
        raise DeskhandError(
            f'{path}: it holds no question. Write lines like {{"question": "..."}}.'
        )
    return questions


def turn_from(turn: Any) -> Turn:
    if isinstance(turn, Mapping):
        fields = _by_plain_name(turn)
        role, text = str(fields.get("role")).strip().lower(), fields.get("text")
        if role in ("user", "assistant") and isinstance(text, str):
            return Turn("user" if role == "user" else "assistant", text)
    raise DeskhandError('each turn of a history needs a "role" (user or assistant) and a "text".')


class _QuestionColumns(Columns):
    def header_score(self, cells: Sequence[str]) -> tuple[int, bool]:
        return "question" in map(_plain, cells), True


def _rows(path: Path) -> Iterator[tuple[str, object]]:
    suffix, columns = path.suffix.lower(), _QuestionColumns(None, {})
    if suffix == ".xlsx":
        from sync.sources.files.spreadsheet import read_workbook

        tables = read_workbook(path, columns)
    elif (text := read_text(path)).lstrip().startswith(("{", "[")) or suffix in (".json", ".jsonl"):
        for line, value in values_in(text):
            if isinstance(value, list):
                yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
            else:
                yield f"line {line}", value
        return
    else:
        tables = read_delimited(path, columns, strict=False)
    for table in tables:
        if "question" not in (names := [_plain(name) for name in table.header or ()]):
            found = ",".join(table.header or ())[:200]
            raise Unreadable(f"no column is named question. Found: {found}. Rename one.")
        for record in table.records:
            if isinstance(record, Broken):
                raise Unreadable(f"{record.place} {record.reason}")
            if [_plain(str(cell)) for cell in record.values.values()] != names:
                yield record.place, record.values


def _question(place: str, row: Any, number: int) -> QuestionRow:
    fields = _by_plain_name(row) if isinstance(row, Mapping) else {}
    text = fields.get("question")
    if not isinstance(text, str) or not text.strip():
        raise Unreadable(f'{place} has no "question". Fill it in or remove the row.')
    try:
        history = tuple(turn_from(turn) for turn in _list_in(fields.get("history")))
    except DeskhandError as error:
        raise Unreadable(f"{place}: {error}") from None
    labels = tuple(str(each).strip() for each in _list_in(fields.get("relevant")))
    given_id = fields.get("id")
    return QuestionRow(
        id=given_id if isinstance(given_id, int) else str(given_id or "").strip() or number,
        text=text.strip(),
        history=history,
        relevant=labels if "relevant" in fields else None,
        answer=str(fields.get("answer") or "").strip(),
    )


def _list_in(value: Any) -> list[Any]:
    """A list as it is, or as a cell holds one: JSON, or items apart by `;`, `,`, `|` or lines."""
    if isinstance(value, list):
        return value
    written = "" if value is None else str(value).strip()
    if written.startswith("["):
        try:
            return list(json.loads(written))
        except (ValueError, RecursionError):
            written = written.strip("[]")
    return [item.strip(" '\"") for item in re.split(r"[;,|\n]", written) if item.strip()]


def _by_plain_name(fields: Mapping[Any, Any]) -> dict[str, Any]:
    return {_plain(str(name)): value for name, value in fields.items()}


def _plain(name: str) -> str:
    plain = name.strip().lower()
    return "question" if plain in ("questions", "query") else plain
