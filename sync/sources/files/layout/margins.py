"""Running headers, footers, page numbers and watermarks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sync.sources.files.layout.boxes import (
    HEADING_SCALE,
    Box,
    Page,
    Text,
    bands_of,
    covered,
    gap_between,
)

_PAGE_NUMBER = re.compile(
    r"(?i)[-–\[ ]{0,2}(?:(?:page|p\.|seite|página|pagina) )?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d{1,4})?[-–\] ]{0,2}"
)
_NUMBER = re.compile(r"\d{1,6}")
_MARGIN = 0.15
_OUTER = 0.08
_OUTERMOST = 0.05
_WATERMARK_SCALE = 3
_MOST_LINES = 3


def strip_margins(pages: Sequence[Page], em: float) -> list[str]:
    """Returns what may hold a stamp: all that it removed, and the first page's edges."""
    with_text = sum(bool(page.boxes) for page in pages)
    least = 2 if with_text <= 4 else 3
    found = _strip_watermarks(pages, em, least)
    edges = [(n, page, band) for n, page in enumerate(pages) for band in _edges(page, em)]
    seen = Counter(key for n, page, band in edges for key in set(_keys(band, n, page, em)))
    running = [
        any(seen[key] >= least for key in _keys(band, n, page, em))
        or _is_page_number(band, n, len(pages))
        for n, page, band in edges
    ]
    # A header that names the chapter changes, but keeps its place.
    places = Counter(_place(band) for (*_, band), runs in zip(edges, running, strict=True) if runs)
    for (n, page, band), runs in zip(edges, running, strict=True):
        size = max(run.size for run in band)
        # A file of one page repeats nothing.
        is_header = band[0].bottom < page.height * _OUTERMOST and (len(band) > 1 or any(running))
        is_small_print = size < em and is_header
        keeps_place = places[_place(band)] >= max(3, with_text / 2)
        is_margin = size < em * HEADING_SCALE and (runs or keeps_place or is_small_print)
        if is_margin or runs or n == 0:
            found += [run.text for run in band]
        if is_margin:
            page.boxes = [box for box in page.boxes if box not in band]
    return found


def _strip_watermarks(pages: Sequence[Page], em: float, least: int) -> list[str]:
    """Turned or very large text. Where it does not repeat, it may be a label or a title."""
    large = [
        [box for box in page.boxes if isinstance(box, Text) and box.size > em * _WATERMARK_SCALE]
        for page in pages
    ]
    seen = Counter(
        line
        for page, runs in zip(pages, large, strict=True)
        for line in {*page.turned, *(run.text for run in runs)}
    )
    for page, runs in zip(pages, large, strict=True):
        gone = [run for run in runs if seen[run.text] >= max(least, len(pages) / 2)]
        page.boxes = [box for box in page.boxes if box not in gone]
        page.turned = [line for line in page.turned if seen[line] < least]
    return list(seen)


def _edges(page: Page, em: float) -> Iterator[list[Text]]:
    """The lines near the top and the bottom that a gap parts from the rest."""
    bands = bands_of(page.boxes)
    for ordered in (bands, bands[::-1]):
        waiting: list[list[Text]] = []
        for at, band in enumerate(ordered[:_MOST_LINES]):
            runs = [box for box in band if isinstance(box, Text)]
            depth = band[0].top if ordered is bands else page.height - band[0].bottom
            if len(runs) < len(band) or depth > page.height * _MARGIN:
                break
            waiting.append(runs)
            inner = ordered[at + 1] if at + 1 < len(ordered) else None
            if not inner or _is_apart(band, inner, em, depth < page.height * _OUTER):
                yield from waiting
                waiting = []


def _is_apart(band: Sequence[Box], inner: Sequence[Box], em: float, is_outer: bool) -> bool:
    gap = max(gap_between(band, inner), gap_between(inner, band))
    # Rows of a table are padded, and its headings return on every page.
    is_row = len(band) > 1 and len(covered(band, 0)) >= len(covered(inner, 0)) > 1
    if band[0].size < inner[0].size or (is_outer and not is_row):
        return gap > em / 2
    return gap > em * (2 if is_row else 1.2)


def _keys(band: Sequence[Text], n: int, page: Page, em: float) -> Iterator[tuple[object, ...]]:
    """Equal for the same words in the same place, and for a number that counts the pages."""
    is_low = band[0].top > page.height / 2
    depth = page.height - band[0].bottom if is_low else band[0].top
    # Pages may also begin alike, or with "Step 1" and "Step 2".
    is_apart = band[0].size < em or len(band) > 1 or depth < page.height * _OUTERMOST
    if is_apart or depth < page.height * _OUTER:
        yield _place(band), *sorted(run.text for run in band)
    for run in band:
        if not (
            is_apart or is_low or len(run.text.split()) > 2 or _PAGE_NUMBER.fullmatch(run.text)
        ):
            continue
        for number in _NUMBER.finditer(run.text[:200]):
            # A chapter's name may stand on either side of it.
            around = run.text[: number.start()][-3:], run.text[number.end() :][:3]
            yield _place(band), int(number[0]) - n, *around


def _place(band: Sequence[Text]) -> tuple[int, int]:
    return round(band[0].bottom / 2), round(band[0].size)


def _is_page_number(band: Sequence[Text], page: int, pages: int) -> bool:
    for run in band:
        if _PAGE_NUMBER.fullmatch(run.text):
            number = _NUMBER.search(run.text)
            is_plain = len(band) == 1 or not run.text.isalnum()
            if is_plain and (int(number[0]) == page + 1 if number else pages > 1):
                return True
    return False
