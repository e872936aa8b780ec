"""What a sync did."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from retrieval.documents import Audience, Document, DocumentKey
from retrieval.redaction import count_secrets, mask_secrets
from storage.values import storable
from sync.exposure import Exposure
from sync.flaws import FlawedPage, FlawLog

# Past this many of one sort, items are only counted, so that a report's size is bounded.
NAMED_AT_MOST = 100
_NAMED_IN_A_WARNING = 10
_TABLES_KEPT, _COLUMNS_KEPT, _LONGEST_COLUMN = 10, 30, 80
_REASONS_KEPT, _PLACES_KEPT, _LONGEST_KEPT = 40, 20, 400
REQUESTER_ERASED = "its requester was erased"
_SECRETS = {
    "card": "card numbers",
    "iban": "bank accounts",
    "secret": "passwords or keys",
    "link": "private links",
}


@dataclass(frozen=True)
class SkippedItem:
    where: str
    reason: str


@dataclass(frozen=True)
class LeftOut:
    reason: str
    count: int
    places: tuple[str, ...]
    """The first few."""


@dataclass(frozen=True)
class DocumentChange:
    change: str
    """One of "added", "changed" and "removed"."""
    id: str
    title: str = ""
    reason: str = ""
    """Why it was removed."""


@dataclass(frozen=True)
class SensitiveDocument:
    """A public document that seems to hold what should be secret. The value is never kept."""

    id: str
    found: Mapping[str, int]
    """How many of each sort: "card", "iban", "secret" and "link"."""


@dataclass(frozen=True)
class TableColumns:
    where: str
    kind: str
    fields: Mapping[str, str]
    """The column that each field is read from."""
    others: tuple[str, ...]
    """The first 30 of its other columns."""


@dataclass(frozen=True)
class SyncReport:
    """The outcome of syncing one source; for a dry run, what the outcome would be."""

    source: str
    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    embedded: int = 0
    """Passages that needed a new vector. A dry run embeds none."""
    tickets: int = 0
    """How many of the documents that were read are tickets."""
    held: int = 0
    """Documents that were missing from the listing but were not deleted."""
    skipped: tuple[SkippedItem, ...] = ()
    """What was left out and why: the first 100 items for each reason."""
    skip_counts: Mapping[str, int] = field(default_factory=dict)
    """How many items were left out for each reason."""
    redactions: Mapping[str, int] = field(default_factory=dict)
    """How much of each sort was removed from the tickets that were added or changed."""
    changes: tuple[DocumentChange, ...] = ()
    """The first 100 documents each that were added, changed and removed."""
    warnings: tuple[str, ...] = ()
    error: str | None = None
    """Why the sync failed, or None. What was stored before the failure stays, and is counted."""
    dry_run: bool = False
    moved: int = 0
    """Documents that were found under a new id. Each also counts as added and as removed."""
    public: int = 0
    """How many of the source's documents customers can see afterwards."""
    sensitive: tuple[SensitiveDocument, ...] = ()
    """The first 100 of the public documents that were added or changed; in a dry run, of all."""
    sensitive_count: int = 0
    flawed: tuple[FlawedPage, ...] = ()
    """The first 100 pages that are not read in full, changed or not. `sources` has them all."""
    flawed_count: int = 0
    tables: tuple[TableColumns, ...] = ()
    """How the columns of the first 10 tables were understood."""

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def summary(self) -> str:
        moved = f" ({self.moved} only moved)" if self.moved else ""
        return (
            f"{self.added} added, {self.changed} changed, {self.removed} removed{moved}, "
            f"{self.unchanged} unchanged, {sum(self.skip_counts.values())} skipped"
        )


def left_out(report: SyncReport) -> list[LeftOut]:
    """What was skipped, by reason, in a size that is fit to keep and to show."""
    places = defaultdict(list)
    for item in report.skipped:
        if item.reason != REQUESTER_ERASED:
            places[item.reason].append(item.where)
    reasons = Counter(report.skip_counts).most_common()
    groups = [
        LeftOut(_kept(reason), count, tuple(map(_kept, places[reason][:_PLACES_KEPT])))
        for reason, count in reasons[:_REASONS_KEPT]
    ]
    others = sum(count for _, count in reasons[_REASONS_KEPT:])
    return groups + [LeftOut("for other reasons", others, ())] * bool(others)


def _kept(text: str) -> str:
    return storable(mask_secrets(text)[:_LONGEST_KEPT])


class Tally:
    """A report in the making."""

    def __init__(self, exposure: Exposure | None = None, flaws: FlawLog | None = None) -> None:
        self._exposure = exposure
        self._flaws = flaws
        self._sensitive: list[SensitiveDocument] = []
        self._sensitive_count = 0
        self._sorts: set[str] = set()
        self.embedded = 0
        self.tickets = 0
        self.held = 0
        self.redactions: Counter[str] = Counter()
        self.warnings: list[str] = []
        self._counts: Counter[str] = Counter()
        self._changes: list[DocumentChange] = []
        self._skip_counts: Counter[str] = Counter()
        self._skipped: list[SkippedItem] = []
        self._tables: list[TableColumns] = []

    def count(self, change: str, id: str, title: str = "", reason: str = "") -> None:
        self._counts[change] += 1
        if change != "unchanged" and self._counts[change] <= NAMED_AT_MOST:
            self._changes.append(DocumentChange(change, id, mask_secrets(title), reason))

    def removed(self, key: DocumentKey, label: str, reason: str) -> None:
        words = label.replace("-", " ")  # An id may have been made from the title.
        self.count("removed", mask_secrets(words) if count_secrets(words) else label, reason=reason)
        if self._exposure:
            self._exposure.note(key, is_public=False)

    def stored(self, document: Document, label: str, change: str) -> None:
        is_public = document.audience is Audience.PUBLIC
        # An id may have been made from the title.
        if is_public and count_secrets(document.title):
            label = mask_secrets(document.title)
        self.count(change, label, document.title)
        if self._exposure is None:
            return
        self._exposure.note(document.key, is_public)
        is_examined = is_public and (change != "unchanged" or self._exposure.dry_run)
        if is_examined and (found := count_secrets(f"{document.title}\n\n{document.text}")):
            self._sensitive_count += 1
            self._sorts.update(found)
            if self._sensitive_count <= NAMED_AT_MOST:
                self._sensitive.append(SensitiveDocument(label, dict(found)))

    def moved(self, key: DocumentKey, label: str, to: str) -> None:
        self._counts["moved"] += 1
        self.removed(key, label, f"moved to {to}")

    def skip(self, where: str, reason: str) -> None:
        self._skip_counts[reason] += 1
        if self._skip_counts[reason] <= NAMED_AT_MOST:
            self._skipped.append(SkippedItem(where, reason))

    def mapped(
        self, where: str, kind: str, fields: Mapping[str, str], others: Sequence[str]
    ) -> None:
        if len(self._tables) < _TABLES_KEPT:
            named = {name: _kept(column)[:_LONGEST_COLUMN] for name, column in fields.items()}
            rest = tuple(_kept(column)[:_LONGEST_COLUMN] for column in others[:_COLUMNS_KEPT])
            self._tables.append(TableColumns(_kept(where), kind, named, rest))

    def report(self, source: str, error: str | None, dry_run: bool) -> SyncReport:
        flawed = self._flaws.pages if self._flaws else []
        return SyncReport(
            source=source,
            added=self._counts["added"],
            changed=self._counts["changed"],
            removed=self._counts["removed"],
            unchanged=self._counts["unchanged"],
            moved=self._counts["moved"],
            embedded=self.embedded,
            tickets=self.tickets,
            held=self.held,
            skipped=tuple(self._skipped),
            skip_counts=dict(self._skip_counts),
            redactions=dict(self.redactions),
            changes=tuple(self._changes),
            warnings=(*self.warnings, *self._about_secrets()),
            error=error,
            dry_run=dry_run,
            public=self._exposure.count() if self._exposure else 0,
            sensitive=tuple(self._sensitive),
            sensitive_count=self._sensitive_count,
            flawed=tuple(flawed[:NAMED_AT_MOST]),
            flawed_count=len(flawed),
            tables=tuple(self._tables),
        )

    def _about_secrets(self) -> list[str]:
        if not self._sensitive:
            return []
        sorts = " and ".join(words for sort, words in _SECRETS.items() if sort in self._sorts)
        named = ", ".join(each.id for each in self._sensitive[:_NAMED_IN_A_WARNING])
        more = self._sensitive_count - _NAMED_IN_A_WARNING
        return [
            f"What customers can read seems to hold secrets ({sorts}): {named}"
            f"{f' and {more} more' if more > 0 else ''}. Unless they are examples, remove them, or "
            "add the source with --audience staff."
        ]
