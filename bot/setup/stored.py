"""Settings in the database. Each process lays them over those of its environment."""

import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from pydantic import ValidationError
from sqlmodel import Session, col, select

from bot.chat import Listed
from bot.settings import BotSettings
from bot.setup.tables import ChatNameRow, SettingChangeRow, SettingRow
from bot.store.tables import FlagRow
from storage.database import Database
from storage.errors import DeskhandError
from storage.settings import variable
from storage.values import now, storable

log = logging.getLogger(__name__)

SHARED = ("support_hours", "support_timezone", "human_topics", "threshold")
OF_A_PLATFORM = ("channels", "staff_channel", "staff", "on_call", "admins")
_CHANGED = "settings"
_PLACES = ("channel", "forum")
# One entry of these can be undone while the others have changed.
_LISTS = ("_channels", "_staff", "_on_call", "_admins")

Edit = Callable[[Mapping[str, str]], tuple[Mapping[str, str], str]]
"""From the stored values to new ones, with a sentence that says what changes."""


class ChangeRefused(DeskhandError):
    """Its message is for the admin who tried, and says what to do instead."""


class StoredSettings:
    """`refresh` changes `settings` in place, so all parts that hold it follow."""

    def __init__(self, database: Database, settings: BotSettings) -> None:
        self._database = database
        self.settings = settings
        self.watchers: list[Callable[[], None]] = []
        """Each is called after a refresh that found a change."""
        self.seen: datetime | None = None
        """The time of the last change that is in force here."""
        self._refreshing = threading.Lock()
        own = (f"{platform}_{name}" for platform in settings.platforms() for name in OF_A_PLATFORM)
        self._fields = {n: f for n in (*SHARED, *own) if (f := type(settings).model_fields.get(n))}

    def is_locked(self, name: str) -> bool:
        return name in self.settings.model_fields_set or name not in self._fields

    def refresh(self) -> None:
        """Costs one small read while nothing has changed."""
        with self._refreshing, self._database.reading() as session:
            changed = session.get(FlagRow, _CHANGED)
            if changed is None or changed.set_at == self.seen:
                return
            values, written = {}, _values(session)
            for name in (name for name in self._fields if not self.is_locked(name)):
                try:
                    values[name] = self._parsed(name, written.get(name, ""))
                except ChangeRefused as error:
                    log.error("The stored %s is ignored: %s Choose it again.", name, error)
            names = session.exec(select(ChatNameRow).where(col(ChatNameRow.kind).in_(_PLACES)))
            self.settings.channel_names = {(row.platform, row.id): row.name for row in names}
            # Assigning would mark them as set, which is how a locked one is known.
            vars(self.settings).update(values)
            self.seen = changed.set_at
            for watcher in self.watchers:
                watcher()

    def values(self) -> dict[str, str]:
        with self._database.reading() as session:
            return _values(session)

    def change(self, actor: str, edit: Edit) -> SettingChangeRow | None:
        """None if everything was so already."""
        with self._database.writing(_CHANGED) as session:
            stored = _values(session)
            wanted, summary = edit(stored)
            after = {name: new for name, new in wanted.items() if new != stored.get(name, "")}
            if not after:
                return None
            self._store(session, after)
            before = {name: stored.get(name, "") for name in after}
            done = SettingChangeRow(actor=actor, summary=summary, before=before, after=after)
            session.add(done)
        self.refresh()
        return done

    def note(self, actor: str, summary: str) -> SettingChangeRow:
        """Record a change that was made outside the database."""
        with self._database.writing() as session:
            session.add(done := SettingChangeRow(actor=actor, summary=summary, before={}, after={}))
        return done

    def undo(self, actor: str, change_id: int) -> SettingChangeRow:
        with self._database.writing(_CHANGED) as session:
            done, stored = session.get(SettingChangeRow, change_id), _values(session)
            if done is None or not done.after:
                raise ChangeRefused("That is no change that can be undone.")
            if done.undone_at:
                raise ChangeRefused(f"{done.undone_by} has undone that already.")
            self._store(session, {n: _undone(done, n, stored.get(n, "")) for n in done.after})
            done.undone_at, done.undone_by = now(), actor
        self.refresh()
        return done

    def history(self, limit: int, before: int | None = None) -> list[SettingChangeRow]:
        newest = select(SettingChangeRow).order_by(col(SettingChangeRow.id).desc()).limit(limit)
        return self._database.all(newest.where(SettingChangeRow.id < before) if before else newest)

    def record_of(self, change_id: int) -> SettingChangeRow | None:
        return self._database.get(SettingChangeRow, change_id)

    def names(self, platform: str) -> dict[str, Listed]:
        rows = self._database.all(select(ChatNameRow).where(ChatNameRow.platform == platform))
        return {row.id: Listed(row.id, row.name, row.kind) for row in rows}

    def remember(self, platform: str, listed: Iterable[Listed]) -> None:
        known = {id_: each.name for id_, each in self.names(platform).items()}
        if new := [each for each in listed if known.get(each.id) != each.name]:
            with self._database.writing(_CHANGED) as session:
                for each in new:
                    name = storable(each.name)
                    session.merge(
                        ChatNameRow(platform=platform, id=each.id, name=name, kind=each.kind)
                    )
                session.merge(FlagRow(name=_CHANGED, set_at=now()))
            self.refresh()

    def _store(self, session: Session, values: Mapping[str, str]) -> None:
        for name, value in values.items():
            if self.is_locked(name):
                raise ChangeRefused(
                    f"{variable(name)} is set in the environment or .env, which wins. To choose "
                    "it here, take it out there and restart."
                )
            self._parsed(name, value)
            session.merge(SettingRow(name=name, value=value))
        session.merge(FlagRow(name=_CHANGED, set_at=now()))

    def _parsed(self, name: str, written: str) -> Any:
        if not written:
            return self._fields[name].default
        try:
            return getattr(type(self.settings).model_validate({name: written}), name)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise ChangeRefused(f"{problem}.") from None


def entries(written: str) -> dict[str, str]:
    """The entries of a list, each under its id."""
    return {entry.partition(":")[0]: entry for entry in written.split(",") if entry}


def _values(session: Session) -> dict[str, str]:
    return {row.name: row.value for row in session.exec(select(SettingRow))}


def _undone(done: SettingChangeRow, name: str, current: str) -> str:
    before, after, present = (
        entries(value) if name.endswith(_LISTS) else {"": value}
        for value in (done.before[name], done.after[name], current)
    )
    touched = [key for key in before | after if before.get(key) != after.get(key)]
    if any(present.get(key) != after.get(key) for key in touched):
        raise ChangeRefused("That has been changed again since. Undo the later change first.")
    return ",".join(filter(None, (present | {key: before.get(key) for key in touched}).values()))
