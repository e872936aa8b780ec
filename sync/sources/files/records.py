"""A file of many articles or tickets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, islice

from retrieval.documents import DocumentKey, Kind
from sync.cleaning.visibility import Visibility
from sync.source import Disowned, Event, Mapped, Notice, Skipped
from sync.sources.files import people, statuses
from sync.sources.files.columns import Columns, NoRecords, thread_in
from sync.sources.files.conversion import Converter
from sync.sources.files.delimited import read_delimited
from sync.sources.files.fields import Fields
from sync.sources.files.json_files import read_json
from sync.sources.files.shortcuts import Shortcuts
from sync.sources.files.tables import Broken, Record, Table
from sync.sources.files.walking import File
from sync.sources.limits import TABLE_BYTES, Unreadable, check_size

RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")
_SAMPLED_RECORDS = 100
_CHAT = (
    "a chat export, whose messages are neither articles nor solved tickets. "
    "To publish each message as it is, add --kind articles."
)
_PROSE = re.compile(r"\S \S++ \S|[a-z][.!]$")


class Withheld(NoRecords):
    """A whole table is kept back on purpose."""


@dataclass(frozen=True)
class _Reading:
    kind: Kind
    has_status: bool = False
    personal: str | None = None
    """The column that alone shows these to be tickets."""


@dataclass
class Records:
    columns: Columns
    base_url: str | None
    shortcuts: Shortcuts
    taken: set[DocumentKey]
    """`taken` holds the keys that this listing has given out, in any of its files."""
    visibility: Visibility
    has_public_tickets: bool = False

    def read(self, file: File) -> Iterator[Event]:
        check_size(file.path, TABLE_BYTES)
        converter = Converter(
            self.base_url, self.shortcuts, self.visibility, self.has_public_tickets
        )
        refused: list[tuple[str, Unreadable]] = []
        was_read = has_withheld = False
        for table in self._tables(file):
            top = list(islice(table.records, _SAMPLED_RECORDS))
            table = replace(table, records=chain(top, table.records))
            try:
                reading = self._examine(table, top)
            except Unreadable as problem:
                if isinstance(problem, Withheld):
                    yield from self._disown(table)
                if isinstance(problem, Withheld) and table.name:
                    has_withheld = True
                    yield Skipped(f"{file.name}, {table.name}", str(problem))
                else:
                    refused.append((table.name, problem))
                continue
            if not was_read:
                yield from self.shortcuts.holds_records(file.name)
            was_read = True
            yield from self._mapping(file, table, top, reading.kind)
            yield from self._events(file, table, reading, converter)
        if not was_read and (refused or not has_withheld):
            raise refused[0][1] if refused else Unreadable("empty. Export it again.")
        for name, refusal in refused:
            # A sheet of notes or figures beside the records never held any.
            hides = not isinstance(refusal, NoRecords)
            yield Skipped(f"{file.name}, {name}", str(refusal), hides_documents=hides)
        if converter.has_unclear_dates:
            yield Notice(
                f"{file.name}: some dates were left out because they are unclear, as 01/02/2024 "
                "is. Write them as 2024-02-01."
            )

    def disown(self, file: File) -> Iterator[Disowned]:
        """Whatever may have been stored from a file that is now kept back."""
        try:
            check_size(file.path, TABLE_BYTES)
            for table in self._tables(file):
                yield from self._disown(table, (Kind.ARTICLE, Kind.TICKET))
        except (Unreadable, OSError, UnicodeError):
            return  # What it held then counts as no longer listed.

    def _disown(self, table: Table, kinds: Sequence[Kind] = (Kind.ARTICLE,)) -> Iterator[Disowned]:
        layout_of = lru_cache(maxsize=64)(self.columns.layout)
        for record in table.records:
            if row := record if isinstance(record, Record) else record.as_written:
                for kind in kinds:
                    yield from map(Disowned, Fields(row, layout_of(kind, row.header)).any_keys())

    def _tables(self, file: File) -> Iterator[Table]:
        suffix = file.path.suffix.lower()
        if suffix == ".xlsx":
            from sync.sources.files.spreadsheet import read_workbook

            return read_workbook(file.path, self.columns, hidden_too=True)
        reader = read_delimited if suffix in (".csv", ".tsv") else read_json
        return reader(file.path, self.columns)

    def _examine(self, table: Table, top: Sequence[Record | Broken]) -> _Reading:
        sample = [record for record in top if isinstance(record, Record)]
        if table.is_hidden:
            raise Withheld("it is hidden. To use it, unhide it.")
        if not sample and table.header is None:
            if top and isinstance(top[0], Broken):
                raise Unreadable(f"{top[0].place} {top[0].reason}")
            return _Reading(Kind.ARTICLE)
        header = table.header or self.columns.merged([record.values for record in sample])
        has_threads = any(thread_in(record.values) is not None for record in sample)
        if not self.columns.kind and people.is_chat(header):
            raise Withheld(_CHAT)
        reading = self._reading(header, sample, has_threads)
        is_only_tickets = reading.kind is Kind.TICKET and not (
            table.name or self.has_public_tickets
        )
        if not is_only_tickets and (reason := self.visibility.why_sheet_is_withheld(table.sheet)):
            raise Withheld(f"{reason}." if table.name else f'sheet "{table.sheet}": {reason}.')
        prose = [c for c in header if any(_is_prose(record.values.get(c)) for record in sample)]
        try:
            self.columns.require(reading.kind, header, prose, has_threads)
        except Unreadable:
            # Rows that have the columns of articles can only have failed for being about people.
            if reading.personal and self.columns.layout(Kind.ARTICLE, header).has_texts:
                raise Withheld(f"{_about_people(reading.personal)}.") from None
            raise
        return reading

    def _mapping(
        self, file: File, table: Table, top: Sequence[Record | Broken], kind: Kind
    ) -> Iterator[Mapped]:
        sample = [record.values for record in top if isinstance(record, Record)]
        if header := table.header or self.columns.merged(sample):
            fields = self.columns.layout(kind, header).fields
            others = tuple(column for column in header if column and column not in fields.values())
            yield Mapped(", ".join(filter(None, [file.name, table.name])), kind, fields, others)

    def _reading(self, header: Sequence[str], sample: Sequence[Record], threads: bool) -> _Reading:
        status = self.columns.layout(Kind.TICKET, header).fields.get("status")
        words = (record.values.get(status) for record in sample) if status else ()
        kind = self.columns.kind_of(header, statuses.are_of_tickets(words), threads)
        layout = self.columns.layout(Kind.ARTICLE, header)
        found = (self._personal(Fields(record, layout)) for record in sample)
        personal = next(filter(None, found), None) if kind is Kind.ARTICLE else None
        return _Reading(Kind.TICKET if personal else kind, status is not None, personal)

    def _personal(self, fields: Fields) -> str | None:
        if self.columns.kind:
            return None
        return people.personal_column(fields.record.values, fields.layout.fields)

    def _events(
        self, file: File, table: Table, reading: _Reading, converter: Converter
    ) -> Iterator[Event]:
        if reading.personal:
            yield Notice(
                f'{file.name}: its column "{reading.personal}" names people, so its rows are read '
                "as tickets. If they are articles for everyone, add --kind articles."
            )
        layout_of = lru_cache(maxsize=64)(partial(self.columns.layout, reading.kind))
        as_articles = lru_cache(maxsize=64)(partial(self.columns.layout, Kind.ARTICLE))
        is_articles = reading.kind is Kind.ARTICLE
        for record in table.records:
            where = f"{file.name}, {record.place}"
            if isinstance(record, Broken):
                yield Skipped(where, record.reason, hides_documents=True)
                row = record.as_written if reading.personal or is_articles else None
            else:
                fields = Fields(record, layout_of(record.header, record.hidden_columns))
                reason = fields.why_hidden()
                # JSON records bring their own names, so a late one may be the first to name people.
                if is_articles and (column := self._personal(fields)):
                    reason = _about_people(column)
                if reason:
                    yield Skipped(where, reason)
                    yield from map(Disowned, fields.any_keys())
                else:
                    yield from self._record(where, fields, reading, converter)
                # A ticket may have been taken for an article before.
                row = None if is_articles else record
            if row:
                yield from map(Disowned, Fields(row, as_articles(row.header)).any_keys())

    def _record(
        self, where: str, fields: Fields, reading: _Reading, converter: Converter
    ) -> Iterator[Event]:
        key = None
        try:
            key = fields.key(self.taken)
            if key in self.taken:
                what = f'the id "{key.id}"' if fields["id"] else "the text"
                raise Unreadable(f"an earlier record has {what} too. Remove or change one.")
            self.taken.add(key)
            if reading.kind is Kind.TICKET:
                yield converter.ticket(key, fields, reading.has_status)
            else:
                yield from converter.article(key, fields)
        except Unreadable as problem:
            # Without an id of its own, a damaged record may have been stored under another.
            is_known = key is not None and (bool(fields["id"]) or "id" not in fields.layout.fields)
            # An earlier version that was stored as an article is not worth keeping.
            kept = None if reading.personal else key
            yield Skipped(where, str(problem), kept, hides_documents=not is_known)


def _about_people(column: str) -> str:
    return (
        f'its column "{column}" names people, so it is not published. '
        "If it is meant for everyone, add --kind articles"
    )


def _is_prose(value: object) -> bool:
    return isinstance(value, str) and _PROSE.search(value[:200]) is not None
