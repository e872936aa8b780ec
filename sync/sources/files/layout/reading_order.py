"""Puts a page in reading order by cutting it along its gutters, whatever order it was drawn in."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sync.sources.files.layout.boxes import (
    GUTTER_EMS,
    HEADING_SCALE,
    MARKER,
    Box,
    Page,
    Range,
    Table,
    Text,
    bands_of,
    covered,
    gap_between,
    lines_of,
    runs_on,
)
from sync.sources.files.layout.unruled import lines_and_tables, rest_of

_NARROWEST_COLUMN = 8
_PARAGRAPH_GAP = 0.8

Bands = Sequence[Sequence[Box]]


def columns_by_page(pages: Sequence[Page], em: float) -> Iterator[tuple[int, list[Text | Table]]]:
    last: Box | None = None
    for number, page in enumerate(pages, 1):
        bands = bands_of(page.boxes)
        # Without its headings, the rest of a table may look like columns of text.
        count, rest = rest_of(last, bands, em) if isinstance(last, Table) else (0, [])
        for column in filter(None, (rest, *_columns_of(bands[count:], em))):
            last = column[-1]
            yield number, column


def _columns_of(bands: Bands, em: float) -> Iterator[list[Text | Table]]:
    """Each stretch that is read from top to bottom."""
    done = at = 0
    while at < len(bands):
        end, longest, ranges = _beside_gutter(bands, at, em)
        if end == at:
            at += 1
        elif _has_rows(bands[at:end], ranges, em):
            at = end
        elif _are_columns(bands[at:end], ranges, em):
            while at > done and _tops_column(bands[at - 1], bands[at], ranges, em):
                at -= 1
            if longest == len(bands) and not _goes_on_beside(bands[at:end], ranges):
                end = longest
            yield list(lines_and_tables(bands[done:at], em))
            inside = [box for band in bands[at:end] for box in band]
            for left, right in covered(inside, em * GUTTER_EMS, ranges):
                yield from _columns_of(bands_of(b for b in inside if left <= b.left <= right), em)
            done = at = end
        else:
            breaks = (
                n for n in range(at + 1, end) if gap_between(*bands[n - 1 : n + 1]) > 1.5 * em
            )
            at = next(breaks, end)
    yield list(lines_and_tables(bands[done:], em))


def _beside_gutter(bands: Bands, start: int, em: float) -> tuple[int, int, list[Range]]:
    """Where the bands along one gutter end, where they may if the first column is the longest,
    and what they cover.
    """
    ranges: list[Range] = []
    end = start
    while end < len(bands) and len(wider := covered(bands[end], em * GUTTER_EMS, ranges)) > 1:
        ranges, end = wider, end + 1
    if end == start:
        return end, end, ranges
    longest = end
    # Short lines below the columns do not cross the gutter either.
    others = [n for n in range(start, end) if any(box.left > ranges[0][1] for box in bands[n])]
    for at in range(start + 1, end):
        following = next((n for n in others if n >= at), None)
        if at in others or gap_between(bands[at - 1], bands[at]) < em * _PARAGRAPH_GAP:
            continue
        is_heading = bands[at][0].size >= em * HEADING_SCALE
        if following is None or (is_heading and gap_between(bands[at], bands[following]) > 3 * em):
            end, longest = at, end if following is None else at
            break
    return (
        end,
        longest,
        covered((box for band in bands[start:end] for box in band), em * GUTTER_EMS),
    )


def _tops_column(band: Sequence[Box], below: Sequence[Box], ranges: list[Range], em: float) -> bool:
    """One column may begin higher than the others."""
    is_clear = len(covered(band, em * GUTTER_EMS, ranges)) == len(ranges)
    return is_clear and gap_between(band, below) < 1.5 * em


def _are_columns(bands: Bands, ranges: list[Range], em: float) -> bool:
    """Text flows down columns, each at its own pace. A table's cells begin side by side."""
    if len(ranges) < 2 or any(right - left < em * _NARROWEST_COLUMN for left, right in ranges):
        return False
    columns = _split(bands, ranges)
    if all(isinstance(box, Text) and box.is_code for column in columns for box in column):
        return False
    flowing = sum(map(_flows, columns))
    if flowing + sum(len(column) == 1 for column in columns) >= len(ranges) and flowing:
        return True
    # No table is headed by sentences.
    is_prose = len(bands) > 1 and all(_opens_with_sentence(column) for column in columns)
    return _is_even(ranges) and (is_prose or (flowing > 0 and not _is_level(bands)))


def _opens_with_sentence(column: Sequence[Box]) -> bool:
    lines = _lines(column)
    is_tight = all(below.top - above.bottom < above.size / 2 for above, below in pairwise(lines))
    return is_tight and any(line.text.endswith(".") for line in lines[:1])


def _split(bands: Bands, ranges: list[Range]) -> list[list[Box]]:
    boxes = [box for band in bands for box in band]
    return [[box for box in boxes if left <= box.left <= right] for left, right in ranges]


def _lines(boxes: Sequence[Box]) -> list[Text]:
    return lines_of(box for box in boxes if isinstance(box, Text))


def _flows(column: Sequence[Box]) -> bool:
    width = max(box.right for box in column) - min(box.left for box in column)
    wraps = [
        bool(MARKER.match(below.text))
        or (runs_on(above, below) and above.right - above.left > width * 0.6)
        for above, below in pairwise(_lines(column))
    ]
    return sum(wraps) > len(wraps) / 5 or any(isinstance(box, Table) for box in column)


def _has_rows(bands: Bands, ranges: list[Range], em: float) -> bool:
    """Whether there are headings, and the gaps in the text run through every column."""
    columns = _split(bands, ranges)
    if any(isinstance(b, Table) or b.size >= em * HEADING_SCALE for band in bands for b in band):
        return False
    pairs = [list(pairwise(_lines(column))) for column in columns]
    if all(each and runs_on(*each[0]) for each in pairs):
        return False
    gaps = (b.top - a.bottom for each in pairs for a, b in each if runs_on(a, b))
    usual = min((gap for gap in gaps if gap >= 0), default=em * 0.3) + em / 5

    def parted(bands: Bands) -> list[Sequence[Box]]:
        return [below for above, below in pairwise(bands) if gap_between(above, below) > usual]

    rows = sum(len(covered(band, em)) > 1 for band in parted(bands))
    return rows > 1 and rows >= 0.8 * max(len(parted(bands_of(column))) for column in columns)


def _goes_on_beside(bands: Bands, ranges: list[Range]) -> bool:
    """Whether the first column breaks off in a sentence that the second takes up."""
    first, second = map(_lines, _split(bands, ranges[:2]))
    return bool(first and second) and runs_on(first[-1], second[0])


def _is_even(ranges: list[Range]) -> bool:
    widths = [right - left for left, right in ranges]
    return min(widths) > max(widths) * 0.6


def _is_level(bands: Bands) -> bool:
    """Whether most of the lines beside each other both begin a sentence."""
    pairs = [[box for box in band if isinstance(box, Text)] for band in bands if len(band) > 1]
    return sum(all(not run.text[0].islower() for run in band) for band in pairs) > len(pairs) / 2
