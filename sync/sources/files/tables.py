"""What the readers of record files give: records under column names, and those that are broken."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from sync.sources.files.columns import Columns, is_private, may_withdraw
from sync.sources.limits import Unreadable

ROWS_ABOVE_HEADER = 20


@dataclass(frozen=True)
class Record:
    place: str
    """Such as "line 7"."""
    values: Mapping[str, object]


@dataclass(frozen=True)
class Broken:
    place: str
    reason: str


@dataclass(frozen=True)
class Row:
    place: str
    cells: Sequence[str]
    may_be_shifted: bool = False
    """Only separators place its cells, so one too many or too few moves the rest."""


@dataclass(frozen=True)
class Table:
    records: Iterator[Record | Broken]
    header: Sequence[str] | None = None
    """None where each record brings its own names."""
    name: str = ""


def under_header(rows: Iterator[Row | Broken], columns: Columns, name: str = "") -> Table | None:
    """The header is the row near the top with the most known names. None if all are blank."""
    rows = (row for row in rows if isinstance(row, Broken) or any(map(str.strip, row.cells)))
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    candidates = [row for row in top if isinstance(row, Row)]
    if not candidates:
        if top and isinstance(top[0], Broken):
            raise Unreadable(f"{top[0].place} {top[0].reason}")
        return None
    best = max(candidates, key=lambda row: columns.header_score(row.cells))
    header = [cell.replace("\ufeff", "").strip() for cell in best.cells]
    return Table(_records(chain(top[top.index(best) + 1 :], rows), header), header, name)


def _records(rows: Iterator[Row | Broken], header: Sequence[str]) -> Iterator[Record | Broken]:
    has_private_notes = any(map(is_private, header))
    named = max(
        position for position, column in enumerate(header, start=1) if column or position == 1
    )
    for row in rows:
        if isinstance(row, Broken):
            yield row
            continue
        cells = [cell.strip() for cell in row.cells]
        if any(cells[len(header) :]):
            yield Broken(
                row.place,
                "has more cells than the header. Put quotes around a text that holds the "
                "separator, or give the extra column a name.",
            )
        elif row.may_be_shifted and (
            (has_private_notes and not named <= len(cells) <= len(header))
            or any(map(may_withdraw, header[len(cells) :]))
        ):
            # Guessing could publish a draft, or read a private note as the resolution.
            reason = "has another number of cells than the header. Give it one for each column."
            yield Broken(row.place, reason)
        elif [cell.lstrip("\ufeff") for cell in cells] != header:
            padded = chain(row.cells, [""] * len(header))
            yield Record(row.place, dict(zip(header, padded, strict=False)))
