"""A file that is one article."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from retrieval.documents import Document, DocumentKey, digest
from sync.cleaning import Cleaned, clean_page, clean_text
from sync.cleaning.cleaned import NEEDS_JAVASCRIPT
from sync.cleaning.front_matter import opening_marks, split_front_matter
from sync.cleaning.markdown import Setting, convert, opening_title
from sync.cleaning.marks import stamps_on
from sync.cleaning.transcripts import is_transcript
from sync.cleaning.visibility import FOR_STAFF, Visibility
from sync.source import Event, Gone, Notice, Upsert
from sync.sources import limits
from sync.sources.files.addresses import BUILT_SUFFIXES, HTML_SUFFIXES
from sync.sources.files.columns import Columns
from sync.sources.files.decoding import read_text
from sync.sources.files.fence import Fence
from sync.sources.files.generators import NOTION_ID
from sync.sources.files.project import Project
from sync.sources.files.shortcuts import Shortcuts
from sync.sources.files.walking import File, last_written
from sync.sources.files.wikis import Wiki
from sync.sources.sandbox import confined, converted

_BINARY = (".pdf", ".docx")
PAGE_SUFFIXES = (*BUILT_SUFFIXES, *HTML_SUFFIXES, ".txt", *_BINARY)
_FRAGMENT = "a fragment that other pages include"
_DATA = "data from which pages are built. To read it as records, add it as a source of its own"
_FOR_MODELS = re.compile(r"llms(?:-[\w-]+)?\.txt")
_REPEATS = "a list or a copy of a site's pages. Add the pages, or the web address of llms.txt"
_CHAT = f"a chat transcript or a mail. {FOR_STAFF}; to publish it, add --kind articles"


@dataclass(frozen=True)
class Pages:
    root: Path
    base_url: str | None
    shortcuts: Shortcuts
    visibility: Visibility
    why_withheld: Callable[[Path], str | None]
    """By where a file lies."""
    takes_chats: bool
    files: Sequence[File]
    columns: Columns
    is_folder: bool
    fence: Fence

    def notices(self) -> list[Notice]:
        return list(map(Notice, self._project.exclusions.notices)) if self.is_folder else []

    def why_no_records(self, file: File) -> str | None:
        is_data = self.is_folder and self._project.is_data(file)
        return _DATA if is_data else self.why_off_the_site(file)

    def why_off_the_site(self, file: File) -> str | None:
        """To add one file is to ask for it."""
        return self._project.exclusions.why_withheld(file.path) if self.is_folder else None

    def read(self, file: File) -> Iterator[Event]:
        key, suffix = DocumentKey(file.name), file.path.suffix.lower()
        if self._project.is_part(file):
            yield Gone(key, _FRAGMENT)
            return
        if reason := self.why_off_the_site(file):
            is_fragment = suffix in BUILT_SUFFIXES and self._project.is_fragment(file)
            yield Gone(key, _FRAGMENT if is_fragment else reason)
            return
        if _FOR_MODELS.fullmatch(name := file.path.name.lower()) and (
            name == "llms.txt" or self._has_other_pages
        ):
            yield Gone(key, _REPEATS)
            return
        is_binary = suffix in _BINARY
        limits.check_size(file.path, limits.DOCUMENT_BYTES if is_binary else limits.PAGE_BYTES)
        if suffix in BUILT_SUFFIXES:
            yield from self._read_source(file)
        elif is_binary or suffix in HTML_SUFFIXES:
            with file.path.open("rb") as content:
                fingerprint = hashlib.file_digest(content, "sha256").hexdigest()
            yield from self.shortcuts.unless_unchanged(key, fingerprint, self._convert(file))
        else:
            yield from self._convert(file)

    def _read_source(self, file: File) -> Iterator[Event]:
        text, key, project = self.wiki.text_of(file.path), DocumentKey(file.name), self._project
        if project.is_fragment(file):
            yield Gone(key, _FRAGMENT)
            return
        is_restructured = file.path.suffix.lower() == ".rst"
        project.includes.for_this_page.clear()
        filled = project.filled(file, text)

        def events() -> Iterator[Event]:
            setting = project.setting_of(file.name, filled)
            head = replace(filled, markdown="")
            page = converted(_converted, filled.markdown, head, setting, is_restructured)
            page = replace(page, title=page.title or _heading_of(page))
            # Above them, a lead would hide the opening lines that mark a page as a draft.
            if (lead := project.lead_of(page)) and not self._why_marked(file.path, page):
                page = _with_lead(page, converted(_converted, lead, head, setting, False).markdown)
            event = self._event(file, page)
            written = last_written(file.path, *project.includes.for_this_page)
            yield replace(event, untouched_since=written) if isinstance(event, Upsert) else event

        read = text, filled.markdown, filled.title or "", *filled.unfilled
        fingerprint = digest(project.fingerprint, *read)
        yield from self.shortcuts.unless_unchanged(key, fingerprint, events())

    @cached_property
    def _has_other_pages(self) -> bool:
        return any(
            file.path.suffix.lower() in BUILT_SUFFIXES + HTML_SUFFIXES for file in self.files
        )

    @cached_property
    def wiki(self) -> Wiki:
        return Wiki(self.files, self.columns, self.visibility, self._why_marked)

    @cached_property
    def _project(self) -> Project:
        rules = self._why_not_included, self.visibility.for_staff
        return Project(self.root, self.files, self.base_url, *rules, self.fence)

    def _convert(self, file: File) -> Iterator[Event]:
        path, url = file.path, self._project.address_of(file.name, Cleaned(None, ""))
        if path.suffix.lower() in _BINARY:
            [(page, scanned)] = confined(_read_binary, path, url)
        else:
            page, scanned = self._read_text(path, url), 0
        if scanned:
            yield Notice(
                f"{file.name}: {scanned} of its pages hold only images and were left out. "
                "If they are scans, run text recognition (OCR) on the file."
            )
        yield self._event(file, replace(page, title=page.title or _heading_of(page)))

    def _event(self, file: File, page: Cleaned) -> Event:
        if reason := self._why_marked(file.path, page):
            return Gone(DocumentKey(file.name), reason)
        if not self.takes_chats and is_transcript(page.markdown):
            return Gone(DocumentKey(file.name), _CHAT)
        if reason := page.why_no_article:
            return Gone(DocumentKey(file.name), reason, page.unfilled, reason == NEEDS_JAVASCRIPT)
        document = Document(
            id=file.name,
            title=page.title or _title_from(file.path),
            text=page.markdown,
            url=self._project.address_of(file.name, page),
            updated_at=page.updated_at,
        )
        return Upsert(document, unfilled=page.unfilled)

    def _read_text(self, path: Path, url: str | None) -> Cleaned:
        suffix, text = path.suffix.lower(), read_text(path)
        if suffix in HTML_SUFFIXES:
            return converted(clean_page, text, url)
        return Cleaned(None, converted(clean_text, text), split_front_matter(text).marks)

    def _why_marked(self, path: Path, page: Cleaned) -> str | None:
        # A file may be named "pricing.internal.md".
        tags = (f"[{suffix[1:]}]" for suffix in path.suffixes[:-1])
        stem = NOTION_ID.sub("", path.stem)
        # A callout's icon may stand on a line of its own.
        lines = (each for each in page.markdown.split("\n\n", 4)[:4] if re.search(r"\w", each))
        stamps = stamps_on(page.title, stem, *tags, *islice(lines, 2))
        return self.visibility.why_withheld([*page.marks, *opening_marks(page.markdown), *stamps])

    def _why_not_included(self, path: Path, fragment: Cleaned) -> str | None:
        by_place = self.why_withheld(path) or self.wiki.why_withheld(path)
        return by_place or self._why_marked(path, fragment)


def _converted(text: str, head: Cleaned, setting: Setting, is_restructured: bool) -> Cleaned:
    page = replace(head, markdown=text)
    if not is_restructured:
        return convert(page, setting)
    from sync.cleaning.restructured import convert_restructured

    return convert_restructured(page, setting)


def _with_lead(page: Cleaned, lead: str) -> Cleaned:
    title, _, rest = page.markdown.partition("\n\n")
    parts = (title, lead, rest) if title.startswith("# ") else (lead, page.markdown)
    return page if lead in page.markdown else replace(page, markdown="\n\n".join(parts).strip())


def _read_binary(path: Path, url: str | None) -> Iterator[tuple[Cleaned, int]]:
    """The one page, and how many scanned pages were left out of it."""
    if path.suffix.lower() == ".pdf":
        from sync.sources.files.pdf import read_pdf

        yield read_pdf(path)
    else:
        from sync.sources.files.word import docx_marks, read_docx

        yield Cleaned(None, read_docx(path, url), docx_marks(path)), 0


def _heading_of(page: Cleaned) -> str | None:
    """A lower heading at the very top is the title if no other shares its level."""
    marker = re.match(r"#{2,3} ", page.markdown)
    if marker and f"\n{marker[0]}" not in page.markdown:
        return opening_title("# " + page.markdown[marker.end() :])
    return opening_title(page.markdown)


def _title_from(path: Path) -> str:
    is_front_page = path.stem.lower() in ("index", "_index", "readme")
    name = path.absolute().parent.name if is_front_page else NOTION_ID.sub("", path.stem)
    words = " ".join(re.sub(r"_" if " " in name else r"[-_]", " ", name).split()) or path.name
    return words[0].upper() + words[1:]
