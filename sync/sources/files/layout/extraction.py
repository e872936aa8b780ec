"""A page's words and drawn lines, turned so that most of its text runs from left to right."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, c_float, c_int, create_string_buffer
from dataclasses import replace
from itertools import groupby, pairwise

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from sync.sources.files.layout.boxes import Box, Page, Text, runs_of
from sync.sources.files.layout.ruled import ruled_tables

# PDFium puts one of these in place of a hyphen and the line break after it.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_CODE_FONT = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|nimbusmon", re.IGNORECASE)
_THICKEST_RULE = 3
# Past these, it is a picture.
_MOST_OBJECTS = 20_000
_MOST_SEGMENTS = 2000

Point = tuple[float, float]


def page_of(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Page:
    found = list(_Words(text))
    if not found:
        return Page(0)
    [(angle, _)] = Counter(angle for angle, _ in found).most_common(1)
    frame = pdfium.PdfMatrix().rotate(angle).scale(1, -1)
    _, top, _, bottom = frame.on_rect(*page.get_bbox())
    upright = [word for its_angle, word in found if its_angle == angle]
    others = [(its_angle, word) for its_angle, word in found if its_angle != angle]
    for word in upright:
        word.top, word.bottom = word.top - top, word.bottom - top
    frame = frame.translate(0, -top)
    rules, dots = _drawings(page, frame)
    # A table's headings may stand on end.
    on_end = [_turned(word, its - angle, top) for its, word in others if (its - angle) % 90 == 0]
    tables, loose = ruled_tables(rules, [*upright, *on_end])
    standing, outside = set(map(id, on_end)), set(map(id, loose))
    in_cells = {word.text for word in on_end if id(word) not in outside}
    runs = runs_of([word for word in loose if id(word) not in standing])
    turned = [
        run.text
        for _, group in groupby(others, key=lambda pair: pair[0])
        for run in runs_of([word for _, word in group if word.text not in in_cells])
    ]
    return Page(bottom - top, [*tables, *(_with_bullet(run, dots) for run in runs)], turned)


class _Words:
    """Each with its angle, and its place as if that were the page's."""

    def __init__(self, text: pdfium.PdfTextPage) -> None:
        self._page, self._text = text.raw, text.get_text_range()
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y, self._font = c_double(), c_double(), create_string_buffer(128)

    def __iter__(self) -> Iterator[tuple[int, Text]]:
        # PDFium counts in UTF-16.
        done = at = 0
        for word in _WORD.finditer(self._text):
            at += _units(self._text[done : word.start()])
            done = word.start()
            yield from self._placed(word[0], at, self._text[word.end() : word.end() + 1] == " ")

    def _placed(self, word: str, at: int, is_spaced: bool) -> Iterator[tuple[int, Text]]:
        page, matrix = self._page, self._matrix
        first = raw.FPDFText_GetCharIndexFromTextIndex(page, at)
        last = raw.FPDFText_GetCharIndexFromTextIndex(page, at + _units(word) - 1)
        raw.FPDFText_GetMatrix(page, first, matrix)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        start, end = self._extent(first, cos, sin), self._extent(last, cos, sin)
        size = abs(raw.FPDFText_GetFontSize(page, first)) * math.hypot(matrix.c, matrix.d)
        # Bitmap fonts state no true size.
        size = max(1, round(size if size > start[3] / 3 else start[3], 1))
        left, right, base = min(start[0], end[0]), max(start[1], end[1]), start[2]
        if len(word) > 1 and (abs(end[2] - base) > size or right - left > 1.3 * size * len(word)):
            half = len(word) // 2
            parts = [
                *self._placed(word[:half], at, False),
                *self._placed(word[half:], at + _units(word[:half]), is_spaced),
            ]
            yield from _mended(parts)
            return
        raw.FPDFText_GetFontInfo(page, first, self._font, len(self._font), None)
        is_code = bool(_CODE_FONT.search(self._font.value))
        is_spaced = is_spaced and not raw.FPDFText_IsGenerated(page, last + 1)
        word = word[:-1] + "-" if word[-1] in _HYPHENS else word
        top, bottom = base - 0.75 * size, base + 0.15 * size
        yield angle, Text(left, right, top, bottom, size, word, is_code, is_spaced)

    def _extent(self, index: int, cos: float, sin: float) -> tuple[float, float, float, float]:
        """A character's left, right, baseline and height."""
        box = self._rect
        raw.FPDFText_GetLooseCharBox(self._page, index, box)
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        ends = box.left * cos + box.bottom * sin, box.right * cos + box.top * sin
        base = self._x.value * sin - self._y.value * cos
        return min(ends), max(ends), base, box.top - box.bottom


def _mended(parts: list[tuple[int, Text]]) -> Iterator[tuple[int, Text]]:
    """PDFium may run distant words together. Of such a word's pieces, those that touch are one."""
    angle, word = parts[0]
    for its_angle, part in parts[1:]:
        if max(abs(part.left - word.right), abs(part.bottom - word.bottom)) < word.size / 2:
            word = replace(word, right=part.right, text=word.text + part.text)
        else:
            yield angle, word
            angle, word = its_angle, part
    yield angle, word


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _turned(word: Text, angle: int, origin: float) -> Text:
    turn = pdfium.PdfMatrix().rotate(angle)
    left, top, right, bottom = turn.on_rect(word.left, word.top, word.right, word.bottom)
    return replace(word, left=left, right=right, top=top - origin, bottom=bottom - origin)


def _with_bullet(run: Text, dots: list[Box]) -> Text:
    """Browsers draw their bullets."""
    for dot in dots:
        if (
            run.top < dot.top < dot.bottom < run.bottom
            and 0 < run.left - dot.right < run.size * 1.5
        ):
            return replace(run, left=dot.left, text=f"• {run.text}")
    return run


def _drawings(page: pdfium.PdfPage, frame: pdfium.PdfMatrix) -> tuple[list[Box], list[Box]]:
    """Level and upright lines, and dots. A shaded area is neither."""
    rules, dots = [], []
    for points, is_stroked in _shapes(page.raw, frame):
        box = _around(*points)
        short, long = sorted((box.right - box.left, box.bottom - box.top))
        if short > 2 and long < min(7, short * 1.2):
            dots.append(box)
        elif short <= _THICKEST_RULE:
            rules.append(box)
        elif is_stroked:
            sides = (_around(*ends) for ends in pairwise(points))
            rules += [s for s in sides if min(s.right - s.left, s.bottom - s.top) < 1]
    return rules, dots if len(dots) < _MOST_SEGMENTS else []


def _around(*points: Point) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), max(xs), min(ys), max(ys), 0)


def _shapes(
    parent: object, frame: pdfium.PdfMatrix, is_form: bool = False
) -> Iterator[tuple[list[Point], bool]]:
    count = (raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects)(parent)
    get = raw.FPDFFormObj_GetObject if is_form else raw.FPDFPage_GetObject
    own, fill, stroke, x, y = raw.FS_MATRIX(), c_int(), c_int(), c_float(), c_float()
    for index in range(count if count <= _MOST_OBJECTS else 0):
        kind = raw.FPDFPageObj_GetType(shape := get(parent, index))
        if kind not in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
            continue
        raw.FPDFPageObj_GetMatrix(shape, own)
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(frame)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            yield from _shapes(shape, matrix, is_form=True)
        elif (segments := raw.FPDFPath_CountSegments(shape)) <= _MOST_SEGMENTS:
            raw.FPDFPath_GetDrawMode(shape, fill, stroke)
            paths: list[list[Point]] = []
            for number in range(segments):
                segment = raw.FPDFPath_GetPathSegment(shape, number)
                raw.FPDFPathSegment_GetPoint(segment, x, y)
                if not paths or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                    paths.append([])
                paths[-1].append(matrix.on_point(x.value, y.value))
            yield from ((path, bool(stroke.value)) for path in paths)
