"""The text of a PDF, with paragraphs and headings told from its layout."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from retrieval.escaping import escape_inline
from sync.cleaning import Cleaned, clean_text
from sync.sources.limits import MB, PAGE_BYTES, PDF_PAGES, PDF_STREAM_BYTES, Unreadable

_STREAM_START = re.compile(rb"(?<!end)stream\r?\n")
_BULLET = re.compile(r"^[•◦▪●■\uf0b7\uf0a7]\s*")
_HEADING_SCALE = 1.15
_PARAGRAPH_GAP = 1.5
_LONGEST_HEADING = 120


@dataclass(frozen=True)
class _Line:
    text: str
    top: float
    height: float


def read_pdf(path: Path) -> tuple[Cleaned, int]:
    """The document, and how many of its pages are images without text. Not thread-safe."""
    content = path.read_bytes()
    _check_streams(content)
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            pages, scanned = _pages_of(document)
            named = document.get_metadata_value("Title").strip()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted. Save a copy without a password.") from None
        raise Unreadable("damaged, or not a PDF. Export it again.") from None
    if not any(pages):
        raise Unreadable("holds no text, so it is probably a scan. Run text recognition (OCR).")
    markdown = "\n\n".join(_blocks(_without_margins(pages)))
    # Office programs fill the title in with a file name or "Untitled".
    is_title = not re.search(r"(?i)^untitled|^microsoft |\.\w{3,4}$", named)
    return Cleaned(named if is_title and markdown[:2] != "# " else None, markdown), scanned


def _check_streams(content: bytes) -> None:
    """PDFium unpacks a stream whole, however large it turns out to be."""
    view = memoryview(content)
    for stream in _STREAM_START.finditer(content):
        inflater, size = zlib.decompressobj(), 0
        try:
            for at in range(stream.end(), len(content), 4096):
                size += len(inflater.decompress(view[at : at + 4096]))
                if size > PDF_STREAM_BYTES:
                    raise Unreadable(
                        f"a part of it unpacks to more than {PDF_STREAM_BYTES // MB} MB. "
                        "Export it again with smaller images."
                    )
                if inflater.eof:
                    break
        except zlib.error:
            continue


def _pages_of(document: pdfium.PdfDocument) -> tuple[list[list[_Line]], int]:
    if len(document) > PDF_PAGES:
        raise Unreadable(f"has more than {PDF_PAGES} pages. Split it into smaller files.")
    pages, scanned, characters = [], 0, 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > PAGE_BYTES:
                raise Unreadable(f"has more than {PAGE_BYTES:,} characters. Split it.")
            pages.append(list(_lines(text)))
            if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                scanned += 1
    return pages, scanned


def _lines(text: pdfium.PdfTextPage) -> Iterator[_Line]:
    for line in re.finditer(r"\S[^\r\n]*", text.get_text_range()):
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text, line.start())
        _, bottom, _, top = text.get_charbox(max(0, index), loose=True)
        # PDFium marks a hyphen at the end of a line, which may belong to the word or not.
        words = re.sub("[\x02\ufffe]", "-", line[0]).strip()
        yield _Line(_BULLET.sub("- ", words), top, round(top - bottom))


def _without_margins(pages: Sequence[list[_Line]]) -> list[list[_Line]]:
    """Leave out headers, footers and page numbers: edge lines that most pages repeat."""

    def shape(line: _Line) -> tuple[str, float, int]:
        return re.sub(r"\d+", "0", line.text), line.height, round(line.top)

    usual = _usual_height(pages)
    edges = Counter(found for page in pages for found in set(map(shape, page[:1] + page[-1:])))
    repeated = {
        found
        for found, times in edges.items()
        if times >= max(3, len(pages) * 0.6) and found[1] < usual * _HEADING_SCALE
    }
    kept = [[line for line in page if shape(line) not in repeated] for page in pages]
    return kept if any(kept) else list(pages)


def _usual_height(pages: Sequence[list[_Line]]) -> float:
    characters: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        characters[line.height] += len(line.text)
    return characters.most_common(1)[0][0]


def _blocks(pages: Sequence[list[_Line]]) -> Iterator[str]:
    large = max(1, _usual_height(pages)) * _HEADING_SCALE
    largest = max(line.height for page in pages for line in page)
    prose: list[str] = []
    for paragraph in (paragraph for page in pages for paragraph in _paragraphs(page, large)):
        words = " ".join(line.text for line in paragraph)
        is_heading = paragraph[0].height >= large and len(words) <= _LONGEST_HEADING
        if is_heading and not words.startswith("- "):
            if prose:
                yield clean_text("\n\n".join(prose))
                prose = []
            marker = "#" if paragraph[0].height == largest else "##"
            yield f"{marker} {escape_inline(words, whole_paragraph=True)}"
        else:
            prose.append("\n".join(line.text for line in paragraph))
    if prose:
        yield clean_text("\n\n".join(prose))


def _paragraphs(page: Sequence[_Line], large: float) -> list[list[_Line]]:
    paragraphs: list[list[_Line]] = []
    for above, line in zip([None, *page], page, strict=False):
        is_close = above and 0 <= above.top - line.top <= _PARAGRAPH_GAP * line.height
        if (
            above
            and is_close
            and (above.height == line.height or above.height < large > line.height)
        ):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs
