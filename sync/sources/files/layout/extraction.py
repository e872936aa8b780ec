"""A page's words and drawn lines, turned so that most of its text runs from left to right."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, c_float, c_int, create_string_buffer
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pdfplumber.utils.text import WordExtractor
from pypdfium2 import raw

from sync.sources.files.layout.boxes import Box, Page, Text, runs_of
from sync.sources.files.layout.ruled import ruled_tables

_CODE_FONT = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|nimbusmon", re.IGNORECASE)
_THICKEST_RULE = 3
# Past these, it is a picture.
_MOST_OBJECTS = 20_000
_MOST_SEGMENTS = 2000

Point = tuple[float, float]


class _Extractor(WordExtractor):
    def char_begins_new_word(self, prev_char: Any, curr_char: Any, *_: Any, **__: Any) -> bool:
        """Accents and right-to-left scripts step backwards within a word."""
        gap = max(curr_char["x0"] - prev_char["x1"], prev_char["x0"] - curr_char["x1"])
        return bool(max(2 * gap, abs(curr_char["top"] - prev_char["top"])) > prev_char["size"])


def page_of(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Page:
    found = list(_words(text))
    if not found:
        return Page(0)
    [(angle, _)] = Counter(angle for angle, _ in found).most_common(1)
    frame = pdfium.PdfMatrix().rotate(angle).scale(1, -1)
    _, top, _, bottom = frame.on_rect(*page.get_bbox())
    upright, turned = [], []
    for its_angle, group in groupby(found, key=lambda pair: pair[0]):
        words = [replace(word, top=word.top - top, bottom=word.bottom - top) for _, word in group]
        if its_angle == angle:
            upright += words
        else:
            turned += [run.text for run in runs_of(words)]
    rules, dots = _drawings(page, frame.translate(0, -top))
    tables, loose = ruled_tables(rules, upright)
    return Page(bottom - top, [*tables, *(_with_bullet(r, dots) for r in runs_of(loose))], turned)


def _words(text: pdfium.PdfTextPage) -> Iterator[tuple[int, Text]]:
    """Each with its angle, and its place as if that were the page's."""
    page, font, extractor = text.raw, create_string_buffer(128), _Extractor(use_text_flow=True)
    letters = [
        chr(min(raw.FPDFText_GetUnicode(page, n), 0x10FFFF)) for n in range(text.count_chars())
    ]
    for unspaced in re.finditer(r"[^\s\0]+", "".join(letters)):
        start, end = unspaced.span()
        angle, chars = _placed(page, start, unspaced[0])
        raw.FPDFText_GetFontInfo(page, start, font, len(font), None)
        is_code = bool(_CODE_FONT.search(font.value))
        is_spaced = letters[end : end + 1] == [" "] and not raw.FPDFText_IsGenerated(page, end)
        for word in extractor.extract_words(chars):
            # PDFium counts in UTF-16, and marks a hyphen at the end of a line.
            said = word["text"].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            said, size, base = re.sub("[\x02\ufffe]", "-", said), chars[0]["size"], word["bottom"]
            place = word["x0"], word["x1"], base - 0.75 * size, base + 0.15 * size
            yield angle, Text(*place, size, said, is_code, is_spaced)


def _placed(page: object, start: int, letters: str) -> tuple[int, list[dict[str, Any]]]:
    """Their angle, and the characters as pdfplumber takes them."""
    matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), c_double(), c_double()
    raw.FPDFText_GetMatrix(page, start, matrix)
    raw.FPDFText_GetLooseCharBox(page, start, box)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    size = abs(raw.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d)
    # Bitmap fonts state no true size.
    size = max(1, round(size if size > (box.top - box.bottom) / 3 else box.top - box.bottom, 1))
    chars = []
    for index, letter in enumerate(letters, start):
        raw.FPDFText_GetLooseCharBox(page, index, box)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        x0, x1 = sorted((box.left * cos + box.bottom * sin, box.right * cos + box.top * sin))
        base = x.value * sin - y.value * cos
        place = {"x0": x0, "x1": x1, "top": base, "bottom": base, "doctop": base}
        chars.append({**place, "text": letter, "size": size, "upright": True})
    return angle, chars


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
