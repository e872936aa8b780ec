"""pdfminer groups a page's lines into text boxes, and those into columns."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import not_

from pdfminer.layout import (
    LAParams,
    LTComponent,
    LTContainer,
    LTLayoutContainer,
    LTTextGroup,
    LTTextLine,
    LTTextLineHorizontal,
)
from pdfminer.utils import LTComponentT, Plane

from sync.sources.files.layout.boxes import Page, Table, Text, bands_of, covered, overlapped
from sync.sources.files.layout.unruled import with_tables

# Wide enough to keep a column's paragraphs in one box.
_PARAMS = LAParams(line_margin=1.5)
# pdfminer's time grows with the square of the boxes.
_MOST_BOXES = 200
_WIDEST_PAGE = 2000


class _Line(LTTextLineHorizontal):
    def __init__(self, box: Text | Table) -> None:
        super().__init__(word_margin=0)
        self.set_bbox((box.left, -box.bottom, max(box.right, box.left + 1), -box.top))
        self.box = box

    def find_neighbors(self, plane: Plane[LTComponentT], ratio: float) -> list[LTTextLine]:
        # A table is no tall line.
        return super().find_neighbors(plane, ratio * min(1, self.box.size / self.height))


def columns_by_page(pages: Sequence[Page], em: float) -> Iterator[tuple[int, list[Text | Table]]]:
    """Each stretch that is read from top to bottom."""
    last = None
    for number, page in enumerate(pages, 1):
        for is_break, boxes in groupby(_ordered(list(with_tables(page.boxes, em, last))), not_):
            if not is_break:
                column = list(filter(None, boxes))
                last = column[-1]
                yield number, column


def _ordered(boxes: Sequence[Text | Table]) -> Iterator[Text | Table | None]:
    """With None on either side of a column."""
    bands = bands_of(boxes)
    split = [band for band in bands if len(covered(band, 0)) > 1]

    # pdfminer would join text that runs across the columns to one of them.
    def spans(band: Sequence[Text | Table]) -> bool:
        box, at = band[0], bisect(split, band[0].top, key=lambda other: other[0].top)
        near = (covered(other, 0) for other in split[max(0, at - 1) : at + 1])
        return len(band) == 1 and any(len(overlapped(box.left, box.right, r)) > 1 for r in near)

    page = LTLayoutContainer((-_WIDEST_PAGE, -_WIDEST_PAGE, _WIDEST_PAGE, 0))
    for _, group in groupby(bands, spans):
        part = list(group)
        lines = [_Line(box) for band in part for box in band]
        if len(lines) == len(part):
            yield from (line.box for line in lines)
            continue
        texts = list(page.group_textlines(_PARAMS, lines))
        for item in page.group_textboxes(_PARAMS, texts) if len(texts) <= _MOST_BOXES else texts:
            yield from _read(item)


def _read(item: LTComponent) -> Iterator[Text | Table | None]:
    """pdfminer's own sorting puts a short right column before a long left one."""
    if isinstance(item, _Line):
        yield item.box
    elif isinstance(item, LTTextGroup) and item.width > sum(part.width for part in item):
        left, right = sorted(item, key=lambda part: part.x0)
        yield from (None, *_read(left), None, *_read(right), None)
    elif isinstance(item, LTContainer):
        for part in sorted(item, key=lambda part: -part.y1):
            yield from _read(part)
