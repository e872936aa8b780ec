"""Reads Slack's export: lists of channels and members, and a file for each channel and day."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from adapters.history.blocking import Waiter, waiting
from adapters.history.tickets import report_on
from adapters.slack.events import PLATFORM, Identity
from adapters.slack.rendering import Json
from adapters.slack.threads import past_thread
from bot.chat import Person
from bot.history.solved import is_personal
from retrieval.documents import Audience, DocumentKey, Kind, thread_id
from sync import source as events
from sync.source import Event, SourceContext, SourceFailed
from sync.sources.files.decoding import read_text
from sync.sources.limits import JSON_BYTES, Unreadable, check_size

_AGAIN = "Export the workspace again."
_NOT_LISTED = "a private channel, which is read only if it is among the bot's channels"


class _Channel(BaseModel):
    id: str = Field(pattern=r"^\w+$")
    name: str
    is_private: bool = False
    is_ext_shared: bool = False


class _Profile(BaseModel):
    real_name: str | None = None
    display_name: str | None = None


class _Member(BaseModel):
    id: str
    team_id: str | None = None
    profile: _Profile = _Profile()
    is_admin: bool | None = None
    is_stranger: bool | None = None


class _Message(BaseModel):
    ts: str = Field(pattern=r"^\d{1,10}\.\d+$")
    thread_ts: str | None = None
    user: str | None = None
    text: str | None = None


Entry = TypeVar("Entry", bound=BaseModel)


class ExportedWorkspace:
    """Direct messages are never read."""

    def __init__(self, files: Mapping[str, Path], context: SourceContext) -> None:
        self._files, self._context = files, context
        self._settings = settings = context.settings
        self._days = defaultdict(list)
        for name in sorted(files):
            if name.count("/") == 1 and name.endswith(".json"):
                self._days[unicodedata.normalize("NFC", name.partition("/")[0])].append(name)
        members = self._index("users.json", _Member) + self._index("org_users.json", _Member)
        self._members = {member.id: member for member in members}
        own = Counter(m.team_id for m in members if m.team_id and not m.is_stranger).most_common(1)
        address = (context.spec.base_url or Identity.workspace_url).rstrip("/") + "/"
        self._me = Identity("", frozenset(team for team, _ in own), address)
        # Only Slack knows who is in a user group.
        has_groups = any(each.startswith("S") for each in settings.slack_staff)
        self._chat = settings.chats().get(PLATFORM) if has_groups else None

    def read(self) -> Iterator[Event]:
        if self._context.spec.kind is Kind.ARTICLE:
            raise SourceFailed("A Slack export holds tickets, not articles. Leave out --kind.")
        channels = self._index("channels.json", _Channel)
        for group in self._index("groups.json", _Channel):
            channels.append(group.model_copy(update={"is_private": True}))
        yield from self._audience_of(channels)
        with waiting(self._context.stop, self._chat) as wait:
            for channel in channels:
                if channel.is_private and not self._is_served(channel):
                    yield events.Skipped(f"#{channel.name}", _NOT_LISTED)
                else:
                    yield from self._read_channel(channel, wait)

    def _audience_of(self, channels: Sequence[_Channel]) -> Iterator[Event]:
        if self._context.spec.audience is not Audience.PUBLIC:
            return
        # A workspace's other channels are the company's own talk.
        is_alone = sum(not each.is_private for each in channels) == 1
        public = [c for c in channels if (is_alone or self._is_served(c)) and self._is_open(c)]
        prefixes = tuple(thread_id(PLATFORM, each.id, "") for each in public)
        yield events.OpenChannels(prefixes, is_personal)
        names = ", ".join(f"#{each.name}" for each in public) or "no channel"
        yield events.Notice(
            f"Customers get the threads of {names}. A channel can be public only if everyone can "
            "read it, and it is among the bot's channels (DESKHAND_SLACK_CHANNELS, or Settings)."
        )

    def _is_served(self, channel: _Channel) -> bool:
        listed = self._settings.slack_channels
        return any(each.id == channel.id or each.matches(channel.name) for each in listed)

    def _is_open(self, channel: _Channel) -> bool:
        """An export need not say that a channel is shared, but its messages show it."""
        is_for_staff = channel.id == self._settings.slack_staff_channel
        if channel.is_private or channel.is_ext_shared or is_for_staff:
            return False
        messages, unread = self._messages_in(channel)
        teams = {each.get("user_team") or each.get("team") for each in messages} - {None}
        writers = (self._members.get(each.get("user") or "") for each in messages)
        has_strangers = any(member and member.is_stranger for member in writers)
        return not (unread or has_strangers or len(teams | self._me.teams) > 1)

    def _read_channel(self, channel: _Channel, wait: Waiter) -> Iterator[Event]:
        messages, unread = self._messages_in(channel)
        yield from unread
        threads = defaultdict(list)
        for each in messages:
            threads[each.get("thread_ts") or each["ts"]].append(each)
        for start, stored in threads.items():
            key, last = DocumentKey(thread_id(PLATFORM, channel.id, start)), stored[-1]["ts"]
            if stored[0]["ts"] != start or (last == start and "latest_reply" not in stored[0]):
                continue
            if float(stored[0].get("latest_reply") or 0) > float(last):
                # It may have ended with "still broken".
                yield events.Skipped(key.id, "the export lacks its last replies", key)
            elif thread := wait(past_thread(stored, channel.id, self._me, self._is_staff)):
                people = (self._members.get(each.message.author.id) for each in thread.messages)
                profiles = [member.profile for member in people if member]
                names = (name for p in profiles for name in (p.real_name, p.display_name) if name)
                yield report_on(thread, names)

    def _messages_in(self, channel: _Channel) -> tuple[list[Json], list[events.Skipped]]:
        """Oldest first, and the files that could not be read."""
        found: dict[str, Json] = {}
        unread = []
        for name in self._days.get(unicodedata.normalize("NFC", channel.name), ()):
            try:
                # A log of edits and deletions repeats the message, as it was before.
                day = (m for m in self._list_in(name, _Message) if "original" not in m)
                found |= {message["ts"]: message for message in day}
            except Unreadable as error:
                unread.append(events.Skipped(name, str(error), hides_documents=True))
        return sorted(found.values(), key=lambda message: float(message["ts"])), unread

    async def _is_staff(self, person: Person) -> bool:
        listed = (*self._settings.slack_staff, *self._settings.slack_admins)
        member = self._members.get(person.id)
        if person.id in listed or (member and member.is_admin and not member.is_stranger):
            return True
        return self._chat is not None and await self._chat.is_staff(person)

    def _index(self, name: str, model: type[Entry]) -> list[Entry]:
        try:
            listed = self._list_in(name, model) if name in self._files else []
        except Unreadable as error:
            raise Unreadable(f"{name}: {error}") from None
        return [model.model_validate(each) for each in listed]

    def _list_in(self, name: str, model: type[BaseModel]) -> list[Json]:
        check_size(self._files[name], JSON_BYTES, "Export a shorter period.")
        try:
            listed: list[Json] = json.loads(read_text(self._files[name]))
            TypeAdapter(list[model]).validate_python(listed)  # type: ignore[valid-type]
        except ValidationError:
            raise Unreadable(f"not the list that Slack writes there. {_AGAIN}") from None
        except (ValueError, RecursionError):
            raise Unreadable(f"damaged, or not JSON. {_AGAIN}") from None
        return listed
