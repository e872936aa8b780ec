"""A PDF as Markdown, within the limits."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from html import escape
from pathlib import Path

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from sync.cleaning import Cleaned, clean_html
from sync.cleaning.front_matter import opening_marks
from sync.cleaning.marks import Mark
from sync.sources.files.layout.boxes import Page, Table, Text, lines_of
from sync.sources.files.layout.extraction import page_of
from sync.sources.files.layout.hyphens import Joiner
from sync.sources.files.layout.margins import strip_margins
from sync.sources.files.layout.paragraphs import html_of
from sync.sources.files.layout.reading_order import columns_by_page
from sync.sources.files.margin_marks import margin_marks
from sync.sources.limits import MB, PAGE_BYTES, PDF_PAGES, PDF_STREAM_BYTES, Unreadable

_STREAM_START = re.compile(rb"(?<!end)stream\r?\n")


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
    if not any(page.boxes for page in pages):
        raise Unreadable("holds no text, so it is probably a scan. Run text recognition (OCR).")
    markdown, marks = _converted(pages)
    # Office programs fill the title in with a file name or "Untitled".
    is_title = not re.search(r"(?i)^untitled|^microsoft |\.\w{3,4}$", named)
    return Cleaned(named if is_title and markdown[:2] != "# " else None, markdown, marks), scanned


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


def _pages_of(document: pdfium.PdfDocument) -> tuple[list[Page], int]:
    if len(document) > PDF_PAGES:
        raise Unreadable(f"has more than {PDF_PAGES} pages. Split it into smaller files.")
    characters = 0
    # Counting is many times quicker than reading.
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            characters += text.count_chars()
        if characters > PAGE_BYTES:
            raise Unreadable(f"has more than {PAGE_BYTES:,} characters. Split it.")
    pages, scanned = [], 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            pages.append(page_of(page, text))
            if not pages[-1].boxes and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                scanned += 1
    return pages, scanned


def _converted(pages: Sequence[Page]) -> tuple[str, tuple[Mark, ...]]:
    texts = [text for page in pages for text in _texts(page)]
    sizes, in_code = Counter[float](), 0
    for text in texts:
        sizes[text.size] += len(text.text)
        in_code += len(text.text) * text.is_code
    [(em, _)] = sizes.most_common(1)
    # Where everything is typewritten, the font does not tell code from prose.
    if in_code > sizes.total() * 0.8:
        for text in texts:
            text.is_code = False
    first = next(page for page in pages if page.boxes)
    opening = opening_marks("\n".join(line.text for line in lines_of(_texts(first))))
    whole = [replace(page) for page in pages]
    marks = (*opening, *margin_marks(strip_margins(pages, em)))
    columns = list(columns_by_page(pages, em)) or list(columns_by_page(whole, em))
    html = html_of(columns, em, Joiner("\n".join(text.text for text in texts)))
    turned = "".join(f"<p>{escape(line)}</p>" for page in pages for line in page.turned)
    return clean_html(html + turned), marks


def _texts(page: Page) -> Iterator[Text]:
    for box in page.boxes:
        if isinstance(box, Table):
            yield from (line for row in box.rows for cell in row for line in cell)
        elif isinstance(box, Text):
            yield box
