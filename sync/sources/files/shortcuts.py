"""Uses what earlier syncs noted, so that an unchanged page is not converted again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from retrieval.documents import DocumentKey
from sync.source import Event, LookUp, Remember, Unchanged, Upsert


class Shortcuts:
    def __init__(self, look_up: LookUp | None) -> None:
        self._look_up = look_up

    def unless_unchanged(
        self, key: DocumentKey, fingerprint: str, events: Iterable[Event]
    ) -> Iterator[Event]:
        """`events` is a generator, which does its work only if the fingerprint is new."""
        if self._look_up is None:
            yield from events
            return
        name, note = f"document {key.locale} {key.id}", {"fingerprint": fingerprint}
        cached = self._look_up(name)
        same = cached if cached and cached.note == note else None
        if same and not same.stale:
            yield Unchanged(key)
            return
        for event in events:
            if isinstance(event, Upsert):
                yield replace(event, untouched_since=same.saved_at) if same else event
                yield Remember(name, note, key)
            else:
                yield event

    def holds_records(self, file_name: str) -> Iterator[Event]:
        if self._look_up and not self.has_held_records(file_name):
            yield Remember(f"records {file_name}", {})

    def has_held_records(self, file_name: str) -> bool:
        return self._look_up is not None and self._look_up(f"records {file_name}") is not None

    def may_have_held_records(self, file_name: str) -> bool:
        return self._look_up is None or self.has_held_records(file_name)
