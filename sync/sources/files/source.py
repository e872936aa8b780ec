"""Hands each file to its reader, and keeps a bad one from costing the others anything."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from types import MappingProxyType
from typing import Any

from retrieval.documents import Audience, DocumentKey, Kind
from storage.values import storable
from sync.cleaning.visibility import Visibility
from sync.source import Event, Expected, Gone, LookUp, Skipped, SourceFailed, SourceSpec, Upsert
from sync.sources.files.archives import is_zip, unpacked
from sync.sources.files.columns import Columns, NoRecords
from sync.sources.files.decoding import BAD_BYTES
from sync.sources.files.fence import UNFENCED, Fence
from sync.sources.files.generators import NOTION_ID
from sync.sources.files.json_files import Configuration
from sync.sources.files.nesting import StaffFiles
from sync.sources.files.pages import PAGE_SUFFIXES, Pages
from sync.sources.files.records import RECORD_SUFFIXES, Records, Withheld
from sync.sources.files.shortcuts import Shortcuts
from sync.sources.files.walking import File, last_written, walk, why_not_opened
from sync.sources.limits import MB, TABLE_BYTES, Unreadable

log = logging.getLogger(__name__)

_SAVE_AS = {
    ".docx": (".doc", ".docm", ".odt", ".rtf", ".pages"),
    ".xlsx or .csv": (".xls", ".xlsm", ".xlsb", ".ods", ".numbers"),
    ".pdf": (".ppt", ".pptx", ".odp", ".epub"),
    ".md or .html": (".adoc", ".asciidoc", ".org", ".textile", ".mhtml", ".mht"),
    ".csv or .jsonl": (".eml", ".mbox", ".msg"),
}
_UNSUPPORTED = {suffix: better for better, suffixes in _SAVE_AS.items() for suffix in suffixes}
READABLE = (*PAGE_SUFFIXES, *RECORD_SUFFIXES)
_FORMATS = f"{', '.join(READABLE)}, or a .zip of them"
_INNER_ZIP = "a zip among other files is taken for a download. To read it, add it as a source."


class FileSource:
    lists_everything = True

    def __init__(
        self,
        path: Path,
        kind: Kind | None = None,
        base_url: str | None = None,
        columns: Mapping[str, str] = MappingProxyType({}),
        look_up: LookUp | None = None,
        audience: Audience | None = None,
        staff_sources: Sequence[SourceSpec] = (),
        fence: Fence = UNFENCED,
        as_export: Callable[[Mapping[str, Path]], Iterator[Event] | None] = lambda _: None,
    ) -> None:
        """With `look_up`, what is slow to convert is reported as `Unchanged` when it is."""
        self._path = path
        self._fence = fence
        self._as_export = as_export
        self._kind = kind
        self._base_url = base_url
        self._columns = Columns(kind, columns)
        self._shortcuts = Shortcuts(look_up)
        self._audience = audience
        self._visibility = Visibility.of(columns, for_staff=audience is Audience.STAFF)
        self._staff_files = StaffFiles(path, staff_sources)

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        try:
            self._columns.check()
            if self._path.is_dir():
                yield from self._read_all(self._path, list(walk(self._path, self._fence)))
            elif self._is_zip:
                with unpacked(self._path) as (folder, left_out):
                    yield from self._read_all(folder, [*left_out, *walk(folder)])
            else:
                yield from self._read_all(self._path.parent, [self._only_file()])
        except (Unreadable, OSError) as error:
            raise SourceFailed(f"{self._path}: {_reason(error)}") from None

    def _read_all(self, root: Path, listing: Sequence[File | Skipped]) -> Iterator[Event]:
        listed = [item for item in listing if isinstance(item, File)]
        files = [f for f in listed if f.path.suffix.lower() in (*READABLE, *_UNSUPPORTED)]
        if {"entities.xml", "exportDescriptor.properties"} <= {file.name for file in listed}:
            raise Unreadable("Confluence's XML export is not read. Export the space as HTML.")
        yield from (item for item in listing if isinstance(item, Skipped))
        if exported := self._as_export({file.name: file.path for file in listed}):
            yield from exported
            return
        yield from (Skipped(file.name, _INNER_ZIP) for file in listed if is_zip(file.path))
        if self._is_zip and not files:
            raise Unreadable(f"holds nothing that Deskhand reads. Use {_FORMATS}.")
        is_folder = self._is_zip or root == self._path
        takes_chats = self._kind is Kind.ARTICLE or self._visibility.for_staff
        rules = self._visibility, partial(self._why_withheld, root), takes_chats
        fence = Fence(root) if self._is_zip and self._fence.folder else self._fence
        pages = Pages(
            root, self._base_url, self._shortcuts, *rules, files, self._columns, is_folder, fence
        )
        files = [file for file in files if not pages.wiki.repeats(file.path)]
        yield from pages.notices()
        if (count := _count(files)) is not None:
            yield Expected(count)

        taken = {DocumentKey(file.name) for file in files if _is_page(file)}
        records = self._records(taken)
        for file in files:
            try:
                yield from _dated(self._read(file, pages, records), self._on_disk(file.path))
            except Exception as error:
                if not isinstance(error, Unreadable | OSError | UnicodeError):
                    log.exception("Reading %s broke off.", file.name)
                if not is_folder:
                    raise SourceFailed(f"{file.name}: {_reason(error)}") from None
                yield from self._skipped(file, error)

    def keys_for_staff(self) -> set[DocumentKey]:
        """Those of its documents that lie in a staff source. No page is read for this."""
        try:
            listing = list(walk(self._path)) if self._path.is_dir() else [self._only_file()]
        except (Unreadable, OSError):
            return set()
        files = [f for f in listing if isinstance(f, File) and f.path.suffix.lower() in READABLE]
        theirs = [file for file in files if self._staff_files.why_withheld(file.path)]
        records = self._records(taken=set())
        named = {DocumentKey(file.name) for file in theirs}
        if all(map(_is_page, theirs)):
            return named
        # Of two records with one id, the first was stored.
        owners: dict[DocumentKey, File] = {}
        for file in (file for file in files if not _is_page(file)):
            for each in records.disown(file):
                owners.setdefault(each.key, file)
        return named | {key for key, file in owners.items() if DocumentKey(file.name) in named}

    def _records(self, taken: set[DocumentKey]) -> Records:
        is_public = self._audience is Audience.PUBLIC
        return Records(
            self._columns, self._base_url, self._shortcuts, taken, self._visibility, is_public
        )

    @property
    def _is_zip(self) -> bool:
        return is_zip(self._path) and self._path.is_file()

    def _on_disk(self, path: Path) -> Path:
        """What is in a zip lies where the zip does."""
        return self._path if self._is_zip else path

    def _why_withheld(self, root: Path, path: Path) -> str | None:
        is_in_reach = self._fence.reach_of(root) in path.parents
        folders = Path(os.path.relpath(path, root)).parts[:-1] if is_in_reach else ()
        names = (NOTION_ID.sub("", folder) for folder in folders)
        by_name = filter(None, map(self._visibility.why_folder_is_withheld, names))
        return self._staff_files.why_withheld(self._on_disk(path)) or next(by_name, None)

    def _only_file(self) -> File:
        self._path.stat()
        if not self._path.is_file():
            raise Unreadable("neither a file nor a folder. Save its content as a file.")
        if self._path.suffix.lower() not in (*READABLE, *_UNSUPPORTED):
            raise Unreadable(f"not a format that Deskhand reads. Use {_FORMATS}.")
        return File(self._path, storable(self._path.name))

    def _read(self, file: File, pages: Pages, records: Records) -> Iterator[Event]:
        suffix = file.path.suffix.lower()
        if reason := pages.why_withheld(file.path) or pages.wiki.why_withheld(file.path):
            if _is_page(file):
                return iter([Gone(DocumentKey(file.name), reason)])
            return chain([Skipped(file.name, reason)], records.disown(file))
        if suffix in _UNSUPPORTED:
            raise Unreadable(f"{suffix} files are not read. Save it as {_UNSUPPORTED[suffix]}.")
        if suffix in RECORD_SUFFIXES and (reason := pages.why_no_records(file)):
            # Most are settings, such as package.json, and not worth a word.
            held = list(records.disown(file))
            return iter([Skipped(file.name, reason), *held] if held else [])
        if suffix in RECORD_SUFFIXES:
            return records.read(file)
        if self._kind is Kind.TICKET:
            # Read as an article, a ticket would be stored without redaction.
            raise Unreadable("a page cannot hold tickets. Export them as .csv, .xlsx or .jsonl.")
        return pages.read(file)

    def _skipped(self, file: File, error: Exception) -> Iterator[Skipped]:
        if file.path.suffix.lower() not in RECORD_SUFFIXES:
            yield Skipped(file.name, _reason(error), DocumentKey(file.name))
        elif isinstance(error, Withheld):
            yield Skipped(file.name, _reason(error))
        elif not isinstance(error, Configuration):
            # A table that merely lies among the pages must not hold back deletions for ever.
            held_records = self._shortcuts.may_have_held_records(file.name)
            hides = held_records or not isinstance(error, NoRecords)
            yield Skipped(file.name, _reason(error), hides_documents=hides)
        elif self._shortcuts.has_held_records(file.name):
            yield Skipped(file.name, _reason(error), hides_documents=True)


def _dated(events: Iterator[Event], path: Path) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Upsert):
            # What was unpacked a moment ago is as old as its zip.
            known = None if is_zip(path) else event.untouched_since
            dated = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            event = replace(event, untouched_since=known or last_written(path), dated=dated)
        yield event


def _reason(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return storable(str(error))
    if isinstance(error, OSError):
        return why_not_opened(error)
    if isinstance(error, UnicodeError):
        return BAD_BYTES
    return f"unexpected {type(error).__name__}; the log shows where. Please report it."


def _is_page(file: File) -> bool:
    return file.path.suffix.lower() not in RECORD_SUFFIXES


def _count(files: Sequence[File]) -> int | None:
    """None where counting would mean parsing everything twice."""
    count = 0
    for file in files:
        suffix = file.path.suffix.lower()
        try:
            size = 0 if _is_page(file) else file.path.stat().st_size
            if suffix in (".jsonl", ".ndjson") and size <= TABLE_BYTES:
                count += _lines_in(file.path)
            elif _is_page(file):
                count += 1
            elif suffix != ".json" or size > MB // 100 or len(files) == 1:
                return None
        except OSError:
            return None
    return count


def _lines_in(path: Path) -> int:
    count, last = 0, b"\n"
    with path.open("rb") as file:
        while block := file.read(MB):
            count, last = count + block.count(b"\n"), block[-1:]
    return count + (last != b"\n")
