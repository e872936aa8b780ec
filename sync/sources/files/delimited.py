"""CSV and TSV, read a row at a time."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from sync.sources.files.columns import Columns
from sync.sources.files.decoding import open_text
from sync.sources.files.tables import ROWS_ABOVE_HEADER, Broken, Row, Table, under_header
from sync.sources.limits import BROKEN_ROWS, RECORD_CHARACTERS, Unreadable

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 65_536
_BAD_QUOTES = 'has a quote that is not closed. Inside a quoted cell, write a quote as "".'
_TOO_LONG = (
    f"is longer than {RECORD_CHARACTERS:,} characters, or has a quote that is not closed. "
    "Shorten or mend it."
)


def read_delimited(path: Path, columns: Columns, *, strict: bool = True) -> Iterator[Table]:
    """Unless `strict`, a row with stray quotes or missing cells is taken as it comes."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * RECORD_CHARACTERS))
    with open_text(path) as file:
        sample = file.read(_SAMPLE_CHARACTERS)
        separator = max(_SEPARATORS, key=lambda one: _best_header(sample, one, columns))
        file.seek(0)
        if table := under_header(_rows(file, separator, strict), columns):
            yield table


def _best_header(sample: str, separator: str, columns: Columns) -> tuple[int, bool, int]:
    rows = islice(_rows(io.StringIO(sample), separator), 3 * ROWS_ABOVE_HEADER)
    scores = (columns.header_score(row.cells) for row in rows if isinstance(row, Row))
    return *max(scores, default=(0, False)), sample.partition("\n")[0].count(separator)


class _Lines:
    """Keeps the lines of the row being read, so that reading can resume inside a broken one."""

    def __init__(self, file: TextIO) -> None:
        self.of_row: list[str] = []
        self._file = file
        self._again: deque[str] = deque()
        self._characters = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else bounded_line(self._file)
        if not line or line == "\x1a":
            raise StopIteration
        self.of_row.append(line)
        self._characters += len(line)
        if self.is_too_long:
            raise csv.Error
        return line

    @property
    def is_too_long(self) -> bool:
        return self._characters > RECORD_CHARACTERS

    def start_row(self) -> None:
        self.of_row, self._characters = [], 0

    def keep_first_only(self) -> None:
        self._again.extendleft(reversed(self.of_row[1:]))
        del self.of_row[1:]


def bounded_line(file: TextIO) -> str:
    """The next line. Of one past the limit, only enough is kept to show that it is."""
    line = rest = file.readline(RECORD_CHARACTERS + 1)
    while len(rest) > RECORD_CHARACTERS and not rest.endswith("\n"):
        rest = file.readline(RECORD_CHARACTERS + 1)
    return line


def _rows(file: TextIO, separator: str, strict: bool = True) -> Iterator[Row | Broken]:
    lines = _Lines(file)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number, broken, width, is_lost = 1, 0, 0, False
    while True:
        lines.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            lines.keep_first_only()
            cells = lines.of_row[0].removesuffix("\n").split(separator)
            # Many programs write TSV without any quoting.
            if lines.is_too_long or separator != "\t" or len(cells) != width:
                cells, is_lost, broken = [], True, broken + 1
                yield Broken(f"line {number}", _TOO_LONG if lines.is_too_long else _BAD_QUOTES)
            if broken > BROKEN_ROWS:
                raise Unreadable(
                    f"more than {BROKEN_ROWS} rows are broken. Export it again."
                ) from None
        # What follows a broken row is the rest of it, until a row is whole again.
        if cells and (len(cells) >= width or not is_lost):
            width, is_lost = (len(cells) if len(cells) > 1 else width), False
            yield Row(f"line {number}", cells, may_be_shifted=strict)
        number += len(lines.of_row)
