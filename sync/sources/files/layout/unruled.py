"""Tables that only the alignment of their cells makes.

pdfplumber's text strategy, pdf-oxide and pdf-inspector all move values into the wrong column.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sync.sources.files.layout.boxes import (
    HEADING_SCALE,
    LEADER,
    Box,
    Range,
    Table,
    Text,
    bands_of,
    covered,
    gap_between,
    is_full,
    lines_of,
    overlapped,
    runs_on,
)
from sync.sources.files.layout.prose import prose_columns

_WIDEST_ROW_GAP = 3
_WIDEST_LINE_GAP = 0.7


def with_tables(boxes: Sequence[Box], em: float, last: Box | None = None) -> Iterator[Text | Table]:
    """The boxes, with aligned runs made tables. The page before may have ended in one."""
    bands, at = bands_of(boxes), 0
    if isinstance(last, Table):
        count, columns = _aligned(bands, last.columns, em)
        if count and len(columns) == len(last.columns):
            yield _table(_texts(bands[:count]), columns)
            at = count
    while at < len(bands):
        count, sides = prose_columns(bands[at:], em)
        for side in sides:
            yield from with_tables(side, em)
        if not sides:
            count, columns = _aligned(bands[at:], [], em)
            if rows := _texts(bands[at : at + count]):
                yield _table(rows, _under_headings(columns, rows))
            else:
                yield from lines_of(box for box in bands[at] if isinstance(box, Text))
                yield from (box for box in bands[at] if isinstance(box, Table))
        at += count or 1


def _texts(bands: Sequence[Sequence[Box]]) -> list[list[Text]]:
    return [[box for box in band if isinstance(box, Text)] for band in bands]


def _aligned(
    bands: Sequence[Sequence[Box]], columns: list[Range], em: float
) -> tuple[int, list[Range]]:
    """How many bands from the first keep to the same columns, and those columns."""
    found: tuple[int, list[Range]] = 0, []
    rows, above = 1 if columns else 0, list[Text]()
    last_gap = 0.0
    for at, boxes in enumerate(bands):
        [band] = _texts([boxes])
        if len(band) < len(boxes) or (not rows and all(run.is_code for run in band)):
            break
        if any(LEADER.search(run.text) for run in band):
            break
        own, wider = covered(band, 0), covered(band, 0, columns)
        gap = gap_between(above, band) / em if above else 0
        is_heading = min(run.size for run in band) >= em * HEADING_SCALE
        if (
            gap > _WIDEST_ROW_GAP
            or (is_heading and (at or len(own) < 3))
            or (not at and len(own) < 2)
        ):
            break
        if any(len(overlapped(*column, part)) > 1 for column in wider for part in (own, columns)):
            break
        is_inner = len(own) > 1 or own[0][0] > wider[0][1]
        if is_inner or (found[0] == at and _ends_table(above[0], band[0], gap, last_gap, columns)):
            found = at + 1, wider
        last_gap = gap
        columns, above, rows = wider, band, rows + (len(own) > 1)
    return found if rows > 1 else (0, [])


def _ends_table(above: Text, run: Text, gap: float, last_gap: float, columns: list[Range]) -> bool:
    """Whether text in the first column alone is a cell's next line, or a row with no values."""
    if gap < _WIDEST_LINE_GAP and runs_on(above, run):
        return True
    return gap < last_gap + 0.1 and run.right <= columns[0][1] + run.size


def _table(bands: Sequence[list[Text]], columns: list[Range]) -> Table:
    gaps = [0, *(gap_between(above, below) for above, below in pairwise(bands))]
    padding = max(gaps[2:], default=0)
    rows: list[list[list[Text]]] = []
    for band, gap in zip(bands, gaps, strict=True):
        cells = [
            lines_of(run for run in band if left <= run.left <= right) for left, right in columns
        ]
        size = band[0].size
        is_tighter = gap < padding - size / 5
        if rows and gap < size * _WIDEST_LINE_GAP and _wraps(rows[-1], cells, columns, is_tighter):
            rows[-1] = [above + below for above, below in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
    first, last = bands[0][0], bands[-1][0]
    return Table(columns[0][0], columns[-1][1], first.top, last.bottom, last.size, columns, rows)


def _wraps(
    row: list[list[Text]], cells: list[list[Text]], columns: list[Range], is_tighter: bool
) -> bool:
    """Whether the cells are the next lines of the row above them."""
    for above, below, (_, right) in zip(row, cells, columns, strict=True):
        if below and not above:
            return False
        is_words = below and any(map(str.isalpha, above[-1].text))
        if below and not (is_words and is_full(above[-1], below[0], right)):
            return False
    if is_tighter or not cells[0]:
        return True
    return row[0][0].text[0].isupper() and cells[0][0].text[0].islower()


def _under_headings(columns: list[Range], bands: Sequence[list[Text]]) -> list[Range]:
    """A heading may be aligned otherwise than its values, and so miss them."""
    headed = {n for run in bands[0] for n in overlapped(run.left, run.right, columns)}
    filled = {n for band in bands[1:] for r in band for n in overlapped(r.left, r.right, columns)}
    bridges = []
    for n in sorted(headed - filled):
        if near := [m for m in (n - 1, n + 1) if m > 0 and m in filled - headed]:
            other = min(near, key=lambda m: columns[max(m, n)][0] - columns[min(m, n)][1])
            bridges.append((columns[min(n, other)][0], columns[max(n, other)][1]))
            headed.add(other)
    return covered((), 0, [*columns, *bridges])


def continue_table(table: Table, box: Text | Table) -> bool:
    """Add what opens the next page or column, if it is more rows of the table."""
    if isinstance(box, Table):
        columns, rows = box.columns, box.rows
    else:
        columns, rows = [(r.left, r.right) for r in box.parts], [[[run] for run in box.parts]]
    repeats = [_words(row) for row in rows[:1]] == [_words(table.rows[0])]
    places = [overlapped(*column, table.columns) for column in columns]
    if repeats:
        places = [[n] for n in range(len(columns))]
    flat = [place[0] for place in places if len(place) == 1]
    if len(set(flat)) != len(columns) or len(columns) < 2:
        return False
    for row in rows[repeats:]:
        cells = dict(zip(flat, row, strict=True))
        table.rows.append([cells.get(n, []) for n in range(len(table.columns))])
    return True


def _words(row: list[list[Text]]) -> list[list[str]]:
    return [[line.text for line in cell] for cell in row]
