"""A file of many articles or tickets."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain, islice
from textwrap import shorten

from retrieval.chunking import plain_text
from retrieval.documents import Document, DocumentKey, Kind, digest
from storage.values import storable
from sync.cleaning import clean_body
from sync.cleaning.links import absolute_url
from sync.cleaning.markdown import opening_title
from sync.source import Event, Gone, Notice, Reply, Skipped, Ticket, Upsert
from sync.sources.files import statuses
from sync.sources.files.addresses import below
from sync.sources.files.columns import Columns, Layout, NoRecords
from sync.sources.files.delimited import read_delimited
from sync.sources.files.json_files import read_json
from sync.sources.files.shortcuts import Shortcuts
from sync.sources.files.tables import Broken, Record, Table
from sync.sources.files.values import id_of, moment_of, text_of, title_of
from sync.sources.files.walking import File
from sync.sources.limits import TABLE_BYTES, Unreadable, check_size
from sync.sources.sandbox import converted

RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")
_SAMPLED_RECORDS = 100
_LONGEST_ID = 500
_PERSON = re.compile(r"\s*<[^<>]*>|\S*@\S*")


@dataclass(frozen=True)
class _Fields:
    record: Record
    layout: Layout

    def __getitem__(self, field: str) -> str:
        column = self.layout.fields.get(field)
        return self.under(column) if column else ""

    def under(self, column: str) -> str:
        return text_of(self.record.values.get(column), column)


@dataclass
class Records:
    columns: Columns
    base_url: str | None
    shortcuts: Shortcuts
    taken: set[DocumentKey]
    """`taken` holds the keys that this listing has given out, in any of its files."""

    def __post_init__(self) -> None:
        self._has_unclear_dates = False

    def read(self, file: File) -> Iterator[Event]:
        check_size(file.path, TABLE_BYTES)
        self._has_unclear_dates = False
        refused: list[tuple[str, Unreadable]] = []
        was_read = False
        for table in self._tables(file):
            try:
                records, kind, has_status = self._examine(table)
            except Unreadable as problem:
                refused.append((table.name, problem))
                continue
            if not was_read:
                yield from self.shortcuts.holds_records(file.name)
            was_read = True
            layout_of = lru_cache(maxsize=64)(partial(self.columns.layout, kind))
            for record in records:
                where = f"{file.name}, {record.place}"
                if isinstance(record, Broken):
                    yield Skipped(where, record.reason, hides_documents=True)
                else:
                    fields = _Fields(record, layout_of(tuple(record.values)))
                    yield from self._events(where, fields, has_status)
        if not was_read:
            raise refused[0][1] if refused else Unreadable("empty. Export it again.")
        for name, refusal in refused:
            # A sheet of notes or figures beside the records never held any.
            hides = not isinstance(refusal, NoRecords)
            yield Skipped(f"{file.name}, {name}", str(refusal), hides_documents=hides)
        if self._has_unclear_dates:
            yield Notice(
                f"{file.name}: some dates were left out because they are unclear, as 01/02/2024 "
                "is. Write them as 2024-02-01."
            )

    def _tables(self, file: File) -> Iterator[Table]:
        suffix = file.path.suffix.lower()
        if suffix == ".xlsx":
            from sync.sources.files.spreadsheet import read_workbook

            return read_workbook(file.path, self.columns)
        reader = read_delimited if suffix in (".csv", ".tsv") else read_json
        return reader(file.path, self.columns)

    def _examine(self, table: Table) -> tuple[Iterator[Record | Broken], Kind, bool]:
        """Its records, their kind, and whether they have a status."""
        top = list(islice(table.records, _SAMPLED_RECORDS))
        sample = [record.values for record in top if isinstance(record, Record)]
        if not sample and table.header is None:
            if top and isinstance(top[0], Broken):
                raise Unreadable(f"{top[0].place} {top[0].reason}")
            return iter(()), Kind.ARTICLE, False
        header = table.header or self.columns.merged(sample)
        status = self.columns.status_column(header)
        words = (values.get(status) for values in sample) if status else ()
        of_tickets = any(isinstance(w, str) and statuses.is_ticket_status(w) for w in words)
        kind = self.columns.kind_of(header, of_tickets)
        self.columns.require(kind, header)
        return chain(top, table.records), kind, status is not None

    def _events(self, where: str, fields: _Fields, has_status: bool) -> Iterator[Event]:
        key = None
        try:
            key = self._key(fields)
            if key in self.taken:
                what = f'the id "{key.id}"' if fields["id"] else "the text"
                raise Unreadable(f"an earlier record has {what} too. Remove or change one.")
            self.taken.add(key)
            if fields.layout.kind is Kind.TICKET:
                yield self._ticket(key, fields, has_status)
            else:
                yield from self._article(key, fields)
        except Unreadable as problem:
            # Without an id of its own, a damaged record may have been stored under another.
            is_known = key is not None and (bool(fields["id"]) or "id" not in fields.layout.fields)
            yield Skipped(where, str(problem), key, hides_documents=not is_known)

    def _key(self, fields: _Fields) -> DocumentKey:
        locale = storable(fields["locale"][:35])
        if own := id_of(fields["id"]):
            if len(own) > _LONGEST_ID:
                raise Unreadable(f"its id is longer than {_LONGEST_ID} characters. Shorten it.")
            return DocumentKey(storable(own), locale)
        if fields.layout.kind is Kind.TICKET:
            # A hash only: the subject may name the customer.
            return DocumentKey(_hash(fields["subject"], fields["description"]))
        title = fields["title"]
        slug = re.sub(r"\W+", "-", title.lower())[:60].strip("-")
        key = DocumentKey(f"{slug}-{_hash(title)[:6]}".lstrip("-"), locale)
        if key in self.taken or not title:
            return DocumentKey(f"{slug}-{_hash(title, fields['body'])}".lstrip("-"), locale)
        return key

    def _article(self, key: DocumentKey, fields: _Fields) -> Iterator[Event]:
        flags = {column: fields.under(column) for column in fields.layout.flags}
        if reason := statuses.why_unpublished(fields["status"], flags):
            yield Gone(key, reason)
            return
        title, body = title_of(fields["title"]), fields["body"]
        if not body:
            raise Unreadable("has no body. Fill it in, or remove the record.")
        url, updated_at = self._url(fields), self._moment(fields)

        def convert() -> Iterator[Event]:
            text = converted(clean_body, body, url or self.base_url)
            if not text:
                yield Gone(key, "an empty article")
                return
            name = (
                title or opening_title(text) or shorten(plain_text(text[:500]), 60, placeholder="…")
            )
            yield Upsert(
                Document(key.id, name, text, url, locale=key.locale, updated_at=updated_at)
            )

        if "</" in body:
            fingerprint = digest(title, body, url or "")
            yield from self.shortcuts.unless_unchanged(key, fingerprint, convert())
        else:
            yield from convert()

    def _ticket(self, key: DocumentKey, fields: _Fields, has_status: bool) -> Event:
        status = fields["status"]
        if status and (reason := statuses.why_unsolved(status)):
            return Gone(key, reason)
        if has_status and not status:
            raise Unreadable('has no status. Set it to "solved" if it is.')
        resolution = converted(clean_body, fields["resolution"])
        if not resolution and not status:
            return Gone(key, "not solved")
        if not resolution:
            raise Unreadable("is solved but has no resolution. Fill it in to have it used.")
        subject, description = title_of(fields["subject"]), fields["description"]
        if not subject and not description:
            raise Unreadable("has neither subject nor description. Fill one in.")
        ticket = Ticket(
            id=key.id,
            subject=subject,
            description=converted(clean_body, description),
            replies=(Reply(resolution, by_agent=True),),
            names=_names(fields),
            requester=_requester(fields),
            url=self._url(fields),
            updated_at=self._moment(fields),
        )
        return Upsert(ticket)

    def _url(self, fields: _Fields) -> str | None:
        return absolute_url(fields["url"], self.base_url and below(self.base_url, ""))

    def _moment(self, fields: _Fields) -> datetime | None:
        text = fields["updated"]
        moment = moment_of(text) if text else None
        self._has_unclear_dates |= bool(text) and moment is None
        return moment


def _hash(*texts: str) -> str:
    return digest(*(" ".join(text.split()).casefold() for text in texts))[:16]


def _names(fields: _Fields) -> tuple[str, ...]:
    names = (_PERSON.sub("", fields.under(column)[:200]) for column in fields.layout.people)
    return tuple(dict.fromkeys(title_of(n).strip('"') for n in names if re.search(r"[^\W\d]", n)))


def _requester(fields: _Fields) -> str | None:
    person = fields.record.values.get(fields.layout.fields.get("requester", ""))
    if isinstance(person, Mapping):
        return text_of(person.get("id") or person.get("email"), "requester") or None
    requester = fields["requester"]
    address = re.search(r"<([^<>\s]+@[^<>\s]+)>", requester[:400])
    return (address[1] if address else re.sub(r"^(\d+)\.0$", r"\1", requester)) or None
