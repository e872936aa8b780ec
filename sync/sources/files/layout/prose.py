"""Tells columns of text from the columns of a table without lines."""

from collections.abc import Sequence
from itertools import pairwise

from sync.sources.files.layout.boxes import (
    GUTTER_EMS,
    HEADING_SCALE,
    MARKER,
    Box,
    Range,
    Table,
    Text,
    bands_of,
    covered,
    gap_between,
    lines_of,
    runs_on,
)

_NARROWEST_COLUMN = 8

Groups = Sequence[Sequence[Box]]


def prose_columns(bands: Groups, em: float) -> tuple[int, Groups]:
    """How many bands from the first are columns of text, and those columns."""
    ranges: list[Range] = []
    wider, end = ranges, 0
    for at, band in enumerate(bands):
        wider = covered(band, em * GUTTER_EMS, wider)
        if len(wider) < 2:
            break
        if any(box.left > wider[0][1] for box in band):
            ranges, end = wider, at + 1
        elif band[0].size >= em * HEADING_SCALE and gap_between(bands[at - 1], band) > em:
            break
    if not ranges or any(right - left < em * _NARROWEST_COLUMN for left, right in ranges):
        return 0, []
    boxes = [box for band in bands[:end] for box in band]
    columns = [[box for box in boxes if left <= box.left <= right] for left, right in ranges]
    is_code = all(isinstance(box, Text) and box.is_code for box in boxes)
    flowing = sum(map(_flows, columns))
    widths = [right - left for left, right in ranges]
    is_even = min(widths) > max(widths) * 0.6
    # No table is headed by sentences.
    is_prose = all(isinstance(box := each[0], Text) and box.text.endswith(".") for each in columns)
    are_columns = (
        flowing + sum(len(column) == 1 for column in columns) >= len(columns) and flowing > 0
    ) or (is_even and end > 1 and (is_prose or (flowing > 0 and not _is_level(bands[:end]))))
    if is_code or not are_columns or _has_rows(bands[:end], columns, em):
        return 0, []
    return end, columns


def _pairs(column: Sequence[Box]) -> list[tuple[Text, Text]]:
    return list(pairwise(lines_of(box for box in column if isinstance(box, Text))))


def _flows(column: Sequence[Box]) -> bool:
    width = max(box.right for box in column) - min(box.left for box in column)
    wraps = [
        bool(MARKER.match(below.text))
        or (runs_on(above, below) and above.right - above.left > width * 0.6)
        for above, below in _pairs(column)
    ]
    return sum(wraps) > len(wraps) / 5 or any(isinstance(b, Table) for b in column)


def _has_rows(bands: Groups, columns: Groups, em: float) -> bool:
    """Whether there are headings, and the gaps in the text run through every column."""
    if any(isinstance(b, Table) or b.size >= em * HEADING_SCALE for band in bands for b in band):
        return False
    pairs = list(map(_pairs, columns))
    if all(each and runs_on(*each[0]) for each in pairs):
        return False
    gaps = (b.top - a.bottom for each in pairs for a, b in each if runs_on(a, b))
    usual = min((gap for gap in gaps if gap >= 0), default=em * 0.3) + em / 5

    def parted(bands: Groups) -> list[Sequence[Box]]:
        return [below for above, below in pairwise(bands) if gap_between(above, below) > usual]

    rows = sum(len(covered(band, em)) > 1 for band in parted(bands))
    most = max(len(parted(bands_of(column))) for column in columns)
    return rows > 1 and rows >= 0.8 * most


def _is_level(bands: Groups) -> bool:
    """Whether most of the lines beside each other both begin a sentence."""
    pairs = [[box for box in band if isinstance(box, Text)] for band in bands if len(band) > 1]
    return sum(all(not run.text[0].islower() for run in band) for band in pairs) > len(pairs) / 2
