"""Notes what a commit held, so that it can be reported again without fetching it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter, ValidationError

from retrieval.documents import DocumentKey
from sync.source import (
    CacheEntry,
    Event,
    Gone,
    LookUp,
    Notice,
    Remember,
    Skipped,
    Unchanged,
)

_NAME = "commit"


@dataclass
class _Record:
    origin: str
    kept: list[DocumentKey] = field(default_factory=list)
    gone: list[Gone] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)
    """A note that a sync does not ask for is dropped."""


_RECORD = TypeAdapter(_Record)


def note_on(key: DocumentKey) -> str:
    """The name of the note that vouches for a document."""
    return f"blob {key.locale} {key.id}"


class Replay:
    def __init__(self, look_up: LookUp, origin: str, was_cut_short: bool) -> None:
        """Under another `origin`, the same file would be another document."""
        self._look_up = look_up
        self._new = _Record(origin)
        self._old: _Record | None = None
        if entry := look_up(_NAME):
            with suppress(ValidationError):  # Another version wrote it.
                self._old = _RECORD.validate_python(entry.note)
        # A sync can end between storing a document and saving its note.
        self._doubts_notes = was_cut_short or self._old is None or self._old.origin != origin

    @property
    def is_first(self) -> bool:
        return self._old is None

    def events(self) -> list[Event] | None:
        """None if a document has since been lost, or is due to be read afresh."""
        if (old := self._old) is None:
            return None
        entries = {name: self._look_up(name) for name in old.notes}
        if any((entry := entries.get(note_on(key))) is None or entry.stale for key in old.kept):
            return None
        return [*old.notices, *old.skipped, *old.gone, *map(Unchanged, old.kept)]

    def look_up(self, name: str) -> CacheEntry | None:
        self._new.notes.add(name)
        entry = self._look_up(name)
        return replace(entry, stale=True) if entry and self._doubts_notes else entry

    def recording(self, events: Iterator[Event]) -> Iterator[Event]:
        """Each document must come with its `note_on`."""
        new = self._new
        for event in events:
            match event:
                case Remember(name, _, key) if key and name == note_on(key):
                    new.kept.append(key)
                case Unchanged(key):
                    new.kept.append(key)
                case Gone():
                    new.gone.append(event)
                case Skipped():
                    new.skipped.append(event)
                case Notice():
                    new.notices.append(event)
            yield event
        new.kept = list(dict.fromkeys(new.kept))
        yield Remember(_NAME, _RECORD.dump_python(new, mode="json"))
