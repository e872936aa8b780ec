"""The visible sheets of an Excel workbook, read a row at a time."""

import re
import tempfile
from array import array
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS

from sync.sources.files.columns import Columns
from sync.sources.files.tables import Row, Table, under_header
from sync.sources.limits import (
    COLUMNS,
    UNCONFINED_XLSX_BYTES,
    XLSX_XML_BYTES,
    Unreadable,
    check_archive,
)
from sync.sources.sandbox import confined

_PRIVATE_SHEET = re.compile(r"\b(?:private|internal|drafts?|archived?)\b", re.IGNORECASE)
_DAMAGED = "damaged, or not an Excel workbook. Save it again."
_MOST_ROWS = 1_048_576


def read_workbook(path: Path, columns: Columns) -> Iterator[Table]:
    is_large = check_archive(path, XLSX_XML_BYTES) > UNCONFINED_XLSX_BYTES
    rows = confined(_named_rows, path) if is_large else _named_rows(path)
    for name, named in groupby(rows, key=itemgetter(0)):
        if table := under_header((row for _, row in named), columns, name):
            yield table


def _named_rows(path: Path) -> Iterator[tuple[str, Row]]:
    with path.open("rb") as file, tempfile.TemporaryFile() as spill:
        try:
            reader = _Reader(file, spill)
            reader.read()
        except Exception as error:
            # A damaged archive surfaces as whatever the ZIP or XML parser happens to raise.
            raise Unreadable(_DAMAGED) from error
        sheets = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            if len(sheets) > 1 and _PRIVATE_SHEET.search(sheet.title):
                continue
            name = f'sheet "{sheet.title}"' if len(sheets) > 1 else ""
            for row in _rows(sheet, name):
                if any(row.cells[COLUMNS:]):
                    raise Unreadable(
                        f"{row.place} has more than {COLUMNS:,} columns. Delete those not needed."
                    )
                yield name, row


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    # Some programs state a wrong size for the sheet.
    sheet.reset_dimensions()
    rows = zip(range(1, _MOST_ROWS + 1), sheet.iter_rows(values_only=True), strict=False)
    try:
        for number, values in rows:
            yield Row(f"{name}, row {number}".removeprefix(", "), [_text(v) for v in values])
    except Exception as error:
        raise Unreadable(_DAMAGED) from error


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n")


class _Reader(ExcelReader):
    """Excel keeps all text in one table, which openpyxl would hold in memory."""

    def __init__(self, file: IO[bytes], spill: IO[bytes]) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self._spill = spill

    def read_strings(self) -> None:
        strings: Any = _StringsOnDisk(self._spill)
        self.shared_strings = strings
        part = self.package.find(SHARED_STRINGS)  # type: ignore[no-untyped-call]
        if part is None:
            return
        with self.archive.open(part.PartName[1:]) as source:
            for _, item in etree.iterparse(source, tag="{*}si", resolve_entities=False):
                runs = (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t"))
                strings.append("".join(run.text or "" for run in runs))
                item.clear()
                if (parent := item.getparent()) is not None:
                    del parent[: parent.index(item)]


class _StringsOnDisk:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets = array("Q", [0])

    def append(self, text: str) -> None:
        self._offsets.append(self._offsets[-1] + self._file.write(text.encode()))

    def __getitem__(self, index: int) -> str:
        self._file.seek(self._offsets[index])
        return self._file.read(self._offsets[index + 1] - self._offsets[index]).decode()
