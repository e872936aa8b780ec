"""JSON Lines, read a line at a time, and JSON, which is read whole."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from sync.sources.files.columns import Columns, NoRecords, plain_name
from sync.sources.files.decoding import open_text
from sync.sources.files.delimited import bounded_line
from sync.sources.files.tables import Broken, Record, Table
from sync.sources.limits import (
    JSON_BYTES,
    JSON_CONTAINERS,
    RECORD_CHARACTERS,
    Unreadable,
    check_size,
)

_PADDING = " \t\n\ufeff\x1a\x1e"
_VALUE = re.compile(rf"[^\s,{_PADDING}]")
_NO_DATA = ("//", "# ", "```")
_DEEPEST_WRAPPER = 3
_USUAL_WRAPPERS = ("articles", "tickets", "faqs", "faq", "data", "items", "records", "results")
# People paste tabs and line breaks into strings.
_DECODER = json.JSONDecoder(strict=False)
_USE_LINES = "Export JSON Lines, which is read a line at a time."
_TOO_DEEP = "is nested too deeply. Export flat records."


class Configuration(NoRecords):
    """A JSON object that holds no records, as the settings of a site do."""


def read_json(path: Path, columns: Columns) -> Iterator[Table]:
    """Either extension is used for either format, so the first line decides."""
    with open_text(path) as file:
        lines = (line.strip(_PADDING) for line in iter(partial(bounded_line, file), ""))
        filled = filter(None, lines)
        first, second = next(filled, ""), next(filled, "")
        if not first:
            return
        file.seek(0)
        if path.suffix.lower() == ".json":
            is_lines = first.startswith("{") and first.endswith("}") and second.startswith("{")
        else:
            is_lines = not (first == "{" or first == "[" or first.startswith("[{"))
        if is_lines:
            yield Table(_lines(file))
            return
        check_size(path, JSON_BYTES, _USE_LINES)
        text = file.read().strip(_PADDING)
    if text.count("{") + text.count("[") > JSON_CONTAINERS:
        raise Unreadable(f"holds more than {JSON_CONTAINERS:,} objects and lists. {_USE_LINES}")
    values = [value for _, value in values_in(text)]
    yield from _tables(values[0] if len(values) == 1 else values, columns)


def _lines(file: TextIO) -> Iterator[Record | Broken]:
    for number, line in enumerate(iter(partial(bounded_line, file), ""), start=1):
        place = f"line {number}"
        if len(line) > RECORD_CHARACTERS:
            yield Broken(place, f"is longer than {RECORD_CHARACTERS:,} characters. Shorten it.")
        elif (line := line.strip(_PADDING)) and not line.startswith(_NO_DATA):
            try:
                yield _record(place, _DECODER.decode(line.removesuffix(",")))
            except ValueError as error:
                cause = error.msg if isinstance(error, json.JSONDecodeError) else "a huge number"
                yield Broken(place, f"is not valid JSON ({cause}). Mend or remove the line.")
            except RecursionError:
                yield Broken(place, _TOO_DEEP)


def values_in(text: str) -> Iterator[tuple[int, object]]:
    """Each value with its line. There may be several, one after another, as jq prints them."""
    line, start, end = 1, 0, 0
    try:
        while found := _VALUE.search(text, end):
            line, start = line + text.count("\n", start, found.start()), found.start()
            value, end = _DECODER.raw_decode(text, start)
            yield line, value
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"{where} is not valid JSON ({error.msg}). Mend it.") from None
    except ValueError:
        raise Unreadable("holds a number with thousands of digits. Put it in quotes.") from None
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None


def _tables(value: object, columns: Columns) -> Iterator[Table]:
    if isinstance(value, list):
        yield _table(value, "")
        return
    if not isinstance(value, dict):
        raise Configuration("holds no list of articles or tickets. Export a list of objects.")
    lists = dict(_lists_in(value, columns, depth=1))
    usual = {name: items for name, items in lists.items() if plain_name(name) in _USUAL_WRAPPERS}
    if not usual and columns.describe_a_record(list(value)):
        yield _table([value], "")
    elif usual or lists:
        # Exports put users and sections beside the records that were asked for.
        for name, items in (usual or lists).items():
            yield _table(items, f'"{name}"')
    elif value and all(_is_record(item, columns) for item in value.values()):
        yield _table([{"key": key} | item for key, item in value.items()], "")
    else:
        raise Configuration("holds no list of articles or tickets. Export a list of objects.")


def _lists_in(
    value: Mapping[str, Any], columns: Columns, depth: int
) -> Iterator[tuple[str, list[Any]]]:
    for name, inner in value.items():
        if isinstance(inner, list):
            is_usual = plain_name(name) in _USUAL_WRAPPERS and depth == 1
            if any(_is_record(item, columns) for item in inner[:20]) or (
                is_usual and all(isinstance(item, dict) for item in inner)
            ):
                yield name, inner
        elif isinstance(inner, dict) and depth < _DEEPEST_WRAPPER:
            yield from _lists_in(inner, columns, depth + 1)


def _is_record(value: object, columns: Columns) -> bool:
    return isinstance(value, dict) and columns.describe_a_record(list(value))


def _table(items: list[Any], name: str) -> Table:
    prefix = f"{name}, " if name else ""
    records = (_record(f"{prefix}record {n}", item) for n, item in enumerate(items, start=1))
    return Table(records, name=name)


def _record(place: str, value: object) -> Record | Broken:
    if isinstance(value, dict):
        return Record(place, value)
    return Broken(place, "is not a JSON object. Give each record as {...}.")
