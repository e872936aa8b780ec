"""Asks each chat platform how things stand, for a page that is being drawn."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from bot.chat import Browsable, Chat, ChatUnavailable, Inspectable, Listed
from bot.settings import Channel, Platform
from bot.setup.names import ChannelNames
from bot.setup.stored import StoredSettings
from storage.errors import DeskhandError

T = TypeVar("T")

PATIENCE_SECONDS = 10
# The platforms limit these calls, and each save draws the page again.
KEPT_SECONDS = 30
_VARIABLE = re.compile(r"DESKHAND_(\w+)(: )?")
_FORMS = {"CHANNELS": "channels", "STAFF_CHANNEL": "staff", "STAFF": "team", "ON_CALL": "team"}
_WORD = re.compile(r"\w+")


class Connections(Protocol):
    @property
    def chats(self) -> Mapping[str, Chat]: ...

    @property
    def problems(self) -> Mapping[str, str]: ...

    def is_locked(self, setting: str) -> bool: ...

    async def connect(self, platform: str, typed: Mapping[str, str]) -> None: ...

    async def retry(self, platform: str) -> None: ...


@dataclass(frozen=True)
class Standing:
    name: str
    settings: Platform
    connected: bool = False
    signed_in: str = ""
    hints: list[str] = field(default_factory=list)
    invite_link: str = ""
    channels: list[Listed] = field(default_factory=list)
    groups: list[Listed] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    faults: Mapping[str, list[str]] = field(default_factory=dict)
    """Problems with what was chosen, by the form that mends them."""

    def covered_by(self, pattern: Channel) -> list[str]:
        others = (each for each in self.channels if each.id != self.settings.staff_channel)
        return [each.name for each in others if pattern.matches(each.name)]


class Platforms:
    def __init__(
        self, stored: StoredSettings, connections: Connections, names: ChannelNames
    ) -> None:
        self.connections = connections
        self._stored = stored
        self._names = names
        self._kept: dict[tuple[str, str], tuple[object, float, object]] = {}

    async def all(self) -> list[Standing]:
        guided = (name for name, each in self._stored.settings.platforms().items() if each.guide)
        return list(await asyncio.gather(*map(self.standing, guided)))

    async def check_again(self, name: str) -> None:
        self._kept = {key: kept for key, kept in self._kept.items() if key[0] != name}
        await self.connections.retry(name)

    async def standing(self, name: str) -> Standing:
        settings, chat = self._stored.settings.platforms()[name], self.connections.chats.get(name)
        problems = list(filter(None, [self.connections.problems.get(name)]))
        if not (chat and chat.connected and isinstance(chat, Browsable)):
            if chat and not problems:
                problems.append("The connection is down. Deskhand keeps trying; its log says why.")
            return Standing(name, settings, problems=problems)

        async def ask(what: str, call: Callable[[], Awaitable[T]], otherwise: T, of: object) -> T:
            try:
                return await self._recent((name, what), of, call)
            except DeskhandError as error:
                problems.append(str(error))
                return otherwise

        async def inspect() -> list[str]:
            return await chat.inspect() if isinstance(chat, Inspectable) else []

        none: list[Listed] = []
        lines, invite_link, channels, groups, found = await asyncio.gather(
            ask("check", chat.check, [""], chat),
            ask("invite", chat.invite_link, "", chat),
            ask("channels", lambda: self._names.read(chat, name), none, chat),
            ask("groups", chat.groups, none, chat),
            ask("inspect", inspect, list[str](), (chat, await self._stored_values())),
        )
        known = await asyncio.to_thread(self._stored.names, name)
        faults: dict[str, list[str]] = {}
        for each in dict.fromkeys(problems + found):
            setting = _VARIABLE.search(each)
            form = _FORMS.get(setting[1].partition("_")[2], "") if setting else ""
            faults.setdefault(form, []).append(self._by_name(each, known))
        problems = faults.pop("", [])
        hints = [line for line in lines[1:] if not (invite_link and invite_link in line)]
        return Standing(
            name, settings, True, lines[0], hints, invite_link, channels, groups, problems, faults
        )

    async def people(self, name: str, words: str) -> list[Listed]:
        chat = self.connections.chats.get(name)
        return await _in_time(name, chat.people(words)) if isinstance(chat, Browsable) else []

    async def _stored_values(self) -> dict[str, str]:
        return await asyncio.to_thread(self._stored.values)

    async def _recent(
        self, key: tuple[str, str], of: object, call: Callable[[], Awaitable[T]]
    ) -> T:
        """Kept for a while, as long as what it is `of` stays the same."""
        kept = self._kept.get(key)
        if kept is None or kept[0] != of or time.monotonic() > kept[1]:
            result = await _in_time(key[0], call())
            # An empty list is what an admin is about to change.
            seconds = 0 if key[1] == "channels" and not result else KEPT_SECONDS
            kept = self._kept[key] = of, time.monotonic() + seconds, result
        return kept[2]  # type: ignore[return-value]

    def _by_name(self, problem: str, known: Mapping[str, Listed]) -> str:
        """`doctor` speaks of ids and variables."""

        def setting(found: re.Match[str]) -> str:
            if self._stored.is_locked(found[1].lower()):
                return found[0]
            return "" if found[2] else "this form"

        def name(word: re.Match[str]) -> str:
            listed = known.get(word[0])
            return word[0] if listed is None else "#" * listed.is_a_channel + listed.name

        return _WORD.sub(name, _VARIABLE.sub(setting, problem))


async def _in_time(platform: str, call: Awaitable[T]) -> T:
    try:
        return await asyncio.wait_for(call, PATIENCE_SECONDS)
    except TimeoutError:
        raise ChatUnavailable(f"{platform.capitalize()} is slow to reply. Check again.") from None
