"""A file that is one article."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from retrieval.documents import Document, DocumentKey
from sync.cleaning import Cleaned, clean_markdown, clean_page, clean_text
from sync.cleaning.markdown import opening_title
from sync.source import Event, Gone, Notice, Upsert
from sync.sources import limits
from sync.sources.files import addresses
from sync.sources.files.addresses import HTML_SUFFIXES, MARKDOWN_SUFFIXES
from sync.sources.files.decoding import read_text
from sync.sources.files.includes import FRAGMENT_FOLDERS, with_includes
from sync.sources.files.shortcuts import Shortcuts
from sync.sources.files.walking import File
from sync.sources.sandbox import confined, converted

_BINARY = (".pdf", ".docx")
PAGE_SUFFIXES = (*MARKDOWN_SUFFIXES, *HTML_SUFFIXES, ".txt", *_BINARY)
_DRAFT_FOLDERS = ("drafts", "_drafts")


class Pages:
    def __init__(self, root: Path, base_url: str | None, shortcuts: Shortcuts) -> None:
        self._root = root
        self._base_url = base_url
        self._shortcuts = shortcuts

    def read(self, file: File) -> Iterator[Event]:
        key, suffix = DocumentKey(file.name), file.path.suffix.lower()
        folders = PurePosixPath(file.name.lower()).parts[:-1]
        if any(folder in _DRAFT_FOLDERS for folder in folders):
            yield Gone(key, "in a folder of drafts")
            return
        if any(folder in FRAGMENT_FOLDERS for folder in folders):
            yield Gone(key, "a fragment that other pages include")
            return
        is_binary = suffix in _BINARY
        limits.check_size(file.path, limits.DOCUMENT_BYTES if is_binary else limits.PAGE_BYTES)
        if is_binary or suffix in HTML_SUFFIXES:
            with file.path.open("rb") as content:
                fingerprint = hashlib.file_digest(content, "sha256").hexdigest()
            yield from self._shortcuts.unless_unchanged(key, fingerprint, self._convert(file))
        else:
            yield from self._convert(file)

    def _convert(self, file: File) -> Iterator[Event]:
        path, url = file.path, addresses.address_by_path(file.name, self._base_url)
        if path.suffix.lower() in _BINARY:
            [(page, scanned)] = confined(_read_binary, path, url)
        else:
            page, scanned = _read_text(path, url, self._root), 0
        if scanned:
            yield Notice(
                f"{file.name}: {scanned} of its pages hold only images and were left out. "
                "If they are scans, run text recognition (OCR) on the file."
            )
        yield self._event(file, replace(page, title=page.title or _heading_of(page)))

    def _event(self, file: File, page: Cleaned) -> Event:
        if page.draft:
            return Gone(DocumentKey(file.name), "marked as a draft or as not public")
        if reason := page.why_no_article:
            return Gone(DocumentKey(file.name), reason)
        document = Document(
            id=file.name,
            title=page.title or _title_from(file.path),
            text=page.markdown,
            url=addresses.address_of(file.name, page, self._base_url),
            updated_at=page.updated_at,
        )
        return Upsert(document)


def _read_text(path: Path, url: str | None, root: Path) -> Cleaned:
    suffix, text = path.suffix.lower(), read_text(path)
    if suffix in MARKDOWN_SUFFIXES:
        return converted(clean_markdown, with_includes(text, path, root), url)
    if suffix in HTML_SUFFIXES:
        return converted(clean_page, text, url)
    return Cleaned(None, converted(clean_text, text))


def _read_binary(path: Path, url: str | None) -> Iterator[tuple[Cleaned, int]]:
    """The one page, and how many scanned pages were left out of it."""
    if path.suffix.lower() == ".pdf":
        from sync.sources.files.pdf import read_pdf

        yield read_pdf(path)
    else:
        from sync.sources.files.word import read_docx

        yield Cleaned(None, read_docx(path, url)), 0


def _heading_of(page: Cleaned) -> str | None:
    """A lower heading at the very top is the title if no other shares its level."""
    marker = re.match(r"#{2,3} ", page.markdown)
    if marker and f"\n{marker[0]}" not in page.markdown:
        return opening_title("# " + page.markdown[marker.end() :])
    return opening_title(page.markdown)


def _title_from(path: Path) -> str:
    is_front_page = path.stem.lower() in ("index", "_index", "readme")
    name = path.absolute().parent.name if is_front_page else path.stem
    words = " ".join(re.sub(r"_" if " " in name else r"[-_]", " ", name).split()) or path.name
    return words[0].upper() + words[1:]
