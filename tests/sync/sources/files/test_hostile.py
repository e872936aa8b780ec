"""Input that is small on disk and huge to parse, and noise for the parsers that are our own."""

import gzip
import io
import resource
import zipfile
import zlib

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.chunking import chunk
from retrieval.chunking.plain import markdown_parser
from retrieval.redaction import Redactor
from sync.cleaning import clean_body, clean_markdown, clean_page
from sync.source import Reply, Ticket
from sync.sources import limits
from sync.tickets import precedent_of
from tests.servers.plain_http import Response
from tests.sync.sources.files.reading import Listing, write
from tests.sync.sources.files.test_documents import docx, page, paragraph, pdf

MB = limits.MB
ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))


def doubly_packed_pdf():
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(b" " * MB) for _ in range(150)) + packer.flush()
    return pdf(zlib.compress(packed), stream_options=b"/Filter[/FlateDecode/FlateDecode]")


def workbook(more_rows):
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["title", "body"])
    book.active.append(["Refunds", "Within 14 days."])
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", more_rows + b"</sheetData>"))
    return changed.getvalue()


def docx_with_entities():
    with zipfile.ZipFile(io.BytesIO(docx(paragraph("&a9;")))) as plain:
        xml = plain.read("word/document.xml").decode()
    with zipfile.ZipFile(changed := io.BytesIO(), "w") as parts:
        parts.writestr("word/document.xml", f'<!DOCTYPE d [<!ENTITY a0 "ha">{ENTITIES}]>{xml}')
    return changed.getvalue()


HOSTILE = {
    "packed.pdf": (doubly_packed_pdf, "MB of memory"),
    "entities.docx": (docx_with_entities, "damaged"),
    "cells.xlsx": (lambda: workbook(b"<row>" + b"<c/>" * 2 * MB + b"</row>"), "MB of memory"),
    "far.xlsx": (lambda: workbook(b'<row><c r="XFD3"><v>1</v></c></row>'), "2,000 columns"),
    "objects.json": (lambda: "[" + "{}," * 3 * MB + "{}]", "objects and lists"),
    "deep.json": (lambda: "[" * MB, "nested too deeply"),
    "long.md": (lambda: "a" * 6 * MB, "larger than the limit"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_refused_and_costs_nothing_else(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "READER_BYTES", 80 * MB)
    make, cause = HOSTILE[name]
    write(tmp_path, name, make())
    write(tmp_path, "z.md", "# Refunds\n\nWithin 14 days.")
    peak_kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    listing = Listing(tmp_path)
    [skipped] = listing.skipped
    assert skipped.where == name and cause in skipped.reason and "z.md" in listing.items
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak_kilobytes < 100_000


def test_a_file_that_takes_too_long_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "READER_SECONDS", 1)
    steps = page((9, 9, "a")) + b"q Q " * 20 * MB
    write(tmp_path, "a.pdf", pdf(zlib.compress(steps), stream_options=b"/Filter/FlateDecode"))
    assert "takes over 1 s" in Listing(tmp_path).skipped[0].reason


def test_a_large_workbook_reads_the_same_in_a_process_of_its_own(tmp_path, monkeypatch):
    file = write(tmp_path, "a.xlsx", workbook(b""))
    items = Listing(file).items
    monkeypatch.setattr("sync.sources.files.spreadsheet.UNCONFINED_XLSX_BYTES", 0)
    assert items and Listing(file).items == items


def test_a_reference_cannot_multiply_a_page():
    text = f"[a]: https://example.com/{'y' * 3000}\n\n" + "[a] " * 5000
    assert len(clean_markdown(text).markdown) < MB


def test_short_rows_cannot_multiply_a_table():
    table = "|a" * 100 + "\n" + "|-" * 100 + "\n" + "a\n" * 100 + "\n"
    assert len(markdown_parser().parse(table * 20)) < 100_000


@pytest.mark.parametrize(
    ("body", "encoding", "cause"),
    [
        (lambda: gzip.compress(gzip.compress(b"<urlset/>")), "gzip, gzip", "compressed twice"),
        (lambda: gzip.compress(b" " * 53 * MB, 1), "gzip", "larger than"),
        (lambda: gzip.compress(b"<urlset>" + b"<url/>" * 3 * MB, 1), "identity", "tags"),
    ],
)
def test_a_hostile_sitemap_is_refused(kb, site, body, encoding, cause):
    hostile = Response(200, body(), {"Content-Encoding": encoding})
    site.http.fault = lambda request: request.path == "/sitemap.xml" and hostile
    assert cause in kb.add(f"{site.url}/sitemap.xml").error


def noise(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=30).map("".join)


TAGS = "table tr td th ul ol li pre code a b p h1 main details summary dl dt blockquote html body"
HTML = noise(
    *(form % tag for tag in TAGS.split() for form in ("<%s>", "</%s>")),
    *("<td colspan=0>", "<td rowspan=²>", "<ol start=x>", "<ol start=²>", "<li value=-1>", "<br>"),
    *("<a href='http://['>", "<img src=a alt=b>", "<base href='//['>", "<p hidden>", "&#0;"),
    *("<meta http-equiv=refresh content='0;url='>", "<link rel=canonical href='http://['>", "word"),
    *("<time datetime=9999-99-99>", "<?xml encoding='x'?>", "\n", "```", "|", "\ud800", "<!--"),
)
MAIL = noise(
    *("\n", "\n\n", "> ", "-- \n", "Hi Ada,", "Thanks,", "Ada Park", "Re: ", "From: a@b.example"),
    *("On Monday, Ada wrote:", "---------- Forwarded message ---------", "That worked!", "```"),
    *("Please try restarting the app. ", "Out of office", '"', "+1 202 555", "password: ", "("),
)
FUZZED = settings(derandomize=True, deadline=None, max_examples=150)


@FUZZED
@given(HTML)
def test_any_html_is_cleaned_and_cut(html):
    for markdown in (clean_page(html, "https://example.com/a").markdown, clean_body(html)):
        assert all(len(passage.match) <= 60 for passage in chunk("Title", markdown, len, 60))


@FUZZED
@given(MAIL, MAIL, st.lists(st.builds(Reply, MAIL, st.booleans()), max_size=3), MAIL)
def test_any_conversation_is_a_precedent_or_none(subject, description, replies, name):
    ticket = Ticket("1", subject, description, tuple(replies), names=(name,))
    if precedent := precedent_of(ticket, Redactor()):
        assert precedent.resolution.strip() and any(reply.by_agent for reply in replies)
