"""Reads the questions of `ask --batch` and `eval`, from JSON Lines, JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.answers import Turn
from storage.errors import DeskhandError
from sync.sources.files.decoding import read_text
from sync.sources.limits import Unreadable, check_size

LARGEST_FILE = 50_000_000
ROWS_ABOVE_HEADER = 20

Rows = Iterator[tuple[str, Any]]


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
        check_size(path, LARGEST_FILE)
        text = read_text(path)
        is_json = path.suffix.lower() in (".json", ".jsonl") or text.lstrip()[:1] in ("{", "[")
        rows = list(_json_rows(text) if is_json else _table_rows(text))
        questions = [_question(place, row, number) for number, (place, row) in enumerate(rows, 1)]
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


def _json_rows(text: str) -> Rows:
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,]*")
    position = line = 0
    while (start := gap.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            raise Unreadable(f"line {line + 1} is not JSON ({cause}). Mend or remove it.") from None
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line + 1}", value
        line += text.count("\n", start, position)


def _table_rows(text: str) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        for _, cells in zip(range(ROWS_ABOVE_HEADER), reader, strict=False):
            if "question" in (header := [_plain(cell) for cell in cells]):
                yield from _rows_under(header, reader, separator)
                return
    if text.strip():
        found = text.strip().partition("\n")[0][:200]
        raise Unreadable(f"no column is named question. Found: {found}. Rename the one with them.")


def _rows_under(header: list[str], reader: Any, separator: str) -> Rows:
    for cells in reader:
        place = f"line {reader.line_num}"
        if any(cell.strip() for cell in cells[len(header) :]):
            raise Unreadable(
                f"{place} has more cells than the header. Put cells with '{separator}' in quotes."
            )
        if any(cell.strip() for cell in cells) and [_plain(cell) for cell in cells] != header:
            yield place, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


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
