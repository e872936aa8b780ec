"""Which column of an export holds what, and whether its records are articles or tickets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from retrieval.documents import Kind
from sync.sources.limits import Unreadable


def _names(names: str) -> tuple[str, ...]:
    return tuple(name.replace(" ", "") for name in names.split(", "))


_RESOLUTION = _names("resolution, resolution notes, resolution summary, close notes")
_ANSWER = _names("answer, solution, response, reply, agent reply, agent response, answer text")
_TEXT = _names("body, content, text, html, body html, markdown, article body, article")
_URL = _names("url, html url, public url, article url, ticket url, link, permalink")
_UPDATED = _names(
    "updated, updated at, last updated, modified, modified at, last modified, solved at, "
    "resolved at, closed at"
)
_STATUS = _names("status, state, ticket status, article status, publish status")
_REQUESTER = _names(
    "requester id, requester email, customer email, contact email, email, email address, "
    "customer id, requester, reporter, customer, requester name, customer name"
)
# The usual names of each field's column, best first.
_FIELDS: Mapping[Kind, Mapping[str, tuple[str, ...]]] = {
    Kind.ARTICLE: {
        "id": _names("id, article id, faq id, key, number, slug"),
        "title": _names("title, question, article title, headline, subject, name, topic"),
        "body": (*_TEXT, *_ANSWER, *_RESOLUTION, "description"),
        "status": _STATUS,
        "url": _URL,
        "updated": _UPDATED,
        "locale": _names("locale, language, lang"),
    },
    Kind.TICKET: {
        "id": _names("id, ticket id, issue key, ticket number, case number, case id, key, number"),
        "subject": _names("subject, title, summary, ticket subject, short description, question"),
        "description": _names("description, body, problem, ticket description, message, question")
        + _names("issue, details, content, text"),
        "resolution": (*_RESOLUTION, *_ANSWER),
        "status": _STATUS,
        "url": _URL,
        "updated": _UPDATED,
        "requester": _REQUESTER,
        "name": ("name",),
    },
}
_OTHER_SPELLINGS = {
    Kind.ARTICLE: {"subject": "title", "question": "title", "description": "body"}
    | {"answer": "body", "resolution": "body", "solution": "body"},
    Kind.TICKET: {"title": "subject", "question": "subject", "body": "description"}
    | {"answer": "resolution", "solution": "resolution"},
}
_TEXT_FIELDS = ("title", "body", "subject", "description", "resolution")
_FLAGS = re.compile(
    r"(?:is)?(?:draft|archived|deleted|internal|internalonly|private|hidden|published|public)"
    r"|visibility|audience|access|usersegment(?:id)?"
)
_PEOPLE = re.compile(
    r"(?:requester|customer|contact|reporter|submitter|assignee|agent|author|user|owner|caller)"
    r"(?:full|first|last)?(?:name)?|(?:full|first|last)?name|assignedto|createdby"
)
_ONLY_IN_TICKETS = {*_RESOLUTION, *_names("ticket id, ticket number, issue key, case number")}
_ONLY_IN_TICKETS |= {name for name in _REQUESTER if not name.startswith("email")} | {"assignee"}
_PRIVATE = re.compile(r"(?:private|internal|staff|work)\w*(?:note|comment)|(?:private|internal)$")
_KNOWN = {name for fields in _FIELDS.values() for names in fields.values() for name in names}
_KNOWN_TEXT = {n for f in _FIELDS.values() for field in _TEXT_FIELDS for n in f.get(field, ())}


class NoRecords(Unreadable):
    """Nothing in it looks like an article or a ticket."""


@dataclass(frozen=True)
class Layout:
    kind: Kind
    fields: Mapping[str, str]
    """The column of each field that has one."""
    flags: Sequence[str]
    people: Sequence[str]


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    return re.sub(r"[\W_]+", "", column.casefold()) or column.strip()


def is_private(column: str) -> bool:
    return _PRIVATE.search(plain_name(column)) is not None


def may_withdraw(column: str) -> bool:
    """It can say that a record is a draft, or not solved."""
    return plain_name(column) in _STATUS or _FLAGS.fullmatch(plain_name(column)) is not None


class Columns:
    def __init__(self, kind: Kind | None, chosen: Mapping[str, str]) -> None:
        self._kind = kind
        self._chosen = {plain_name(field): column for field, column in chosen.items()}
        self._known = _KNOWN | {plain_name(column) for column in chosen.values() if column}

    def check(self) -> None:
        fields = {field for kind in Kind for field in (*_FIELDS[kind], *_OTHER_SPELLINGS[kind])}
        for field, column in self._chosen.items():
            if field not in fields:
                known = ", ".join(sorted(fields))
                raise Unreadable(f"--column {field}= names no field. The fields are {known}.")
            if is_private(column):
                raise Unreadable(
                    f'the column "{column}" holds private notes, which are never read. '
                    "If its text may be shown, rename the column in the file."
                )

    def header_score(self, cells: Sequence[str]) -> tuple[int, bool]:
        """How many of a row's cells are names of columns, and whether it has several."""
        # A title such as "Articles" or "Date, 3 May" above the table must not win.
        if sum(bool(cell.strip()) for cell in cells) < 2:
            return 0, False
        return len({plain_name(cell) for cell in cells if len(cell) < 100} & self._known), True

    def describe_a_record(self, header: Sequence[str]) -> bool:
        """A name and a description alone are what any settings file has."""
        names = set(map(plain_name, header))
        texts = names & (_KNOWN_TEXT | (self._known - _KNOWN))
        return len(texts) > 1 and bool(texts - {"name", "title", "description", "message"})

    def merged(self, records: Sequence[Mapping[str, object]]) -> list[str]:
        """A header for records that each bring their own names."""
        return list({plain_name(name): name for record in records for name in record}.values())

    def kind_of(self, header: Sequence[str], has_ticket_statuses: bool) -> Kind:
        """In doubt they are tickets, which are redacted and kept from customers."""
        if self._kind:
            return self._kind
        names = set(map(plain_name, header)) | self._chosen.keys()
        has_problem = names & {"description", "body", "problem", "issue", "message"}
        is_titled = names & {"title", "question", "articletitle"}
        is_ticket = (
            has_ticket_statuses
            or names & _ONLY_IN_TICKETS
            or (has_problem and names & set(_ANSWER))
            or ("subject" in names and not is_titled)
        )
        return Kind.TICKET if is_ticket else Kind.ARTICLE

    def status_column(self, header: Sequence[str]) -> str | None:
        return self.layout(Kind.TICKET, header).fields.get("status")

    def layout(self, kind: Kind, header: Sequence[str]) -> Layout:
        by_name = {plain_name(column): column for column in reversed(header)}
        chosen = {_OTHER_SPELLINGS[kind].get(f, f): column for f, column in self._chosen.items()}
        fields = {
            field: column if column in header else by_name[plain_name(column)]
            for field, column in chosen.items()
            if column and plain_name(column) in by_name
        }
        for field, names in _FIELDS[kind].items():
            free = (by_name[n] for n in names if n in by_name and by_name[n] not in fields.values())
            if field not in chosen and (column := next(free, None)):
                fields[field] = column
        flags = [column for column in header if _FLAGS.fullmatch(plain_name(column))]
        people = [column for column in header if _PEOPLE.fullmatch(plain_name(column))]
        people += [fields[field] for field in ("name", "requester") if field in fields]
        return Layout(kind, fields, flags, people)

    def require(self, kind: Kind, header: Sequence[str]) -> None:
        """Refuse a header that leaves a needed field without a column, or with two."""
        fields = self.layout(kind, header).fields
        names = [plain_name(column) for column in header]
        found = "Found: " + ", ".join(column[:40] for column in header[:30] if column)
        failure = Unreadable if self.describe_a_record(header) else NoRecords
        for field, column in self._chosen.items():
            if column and plain_name(column) not in names:
                raise failure(f'no column is named "{column}". {found}. Correct --column {field}.')
        for field, column in fields.items():
            if names.count(plain_name(column)) > 1:
                raise Unreadable(
                    f'two columns are named "{column}", so the {field} is ambiguous. Rename one.'
                )
        needed = ["title", "body"] if kind is Kind.ARTICLE else ["resolution", "subject"]
        if "description" in fields:
            needed = needed[:1]
        for field in (field for field in needed if field not in fields):
            spare = [c for c in header if c and c not in fields.values()]
            spare = [c for c in spare if not is_private(c)] or ["NAME"]
            example = f'"{spare[-1][:40]}"' if " " in spare[-1] else spare[-1][:40]
            may_be_articles = not self._kind and kind is Kind.TICKET and "description" in fields
            raise failure(
                f"no column holds the {field}. {found}. Name one with --column {field}={example}."
                + (" If these are articles, add --kind articles." if may_be_articles else "")
            )
