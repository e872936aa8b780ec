"""Follows a channel: lists all of it, and reads the threads that are new or may have changed."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from adapters.history.blocking import Waiter
from adapters.history.tickets import report_on
from bot.chat import Chat, ChatRefused, ChatSignedOut, Listed
from bot.history.remarks import rules
from bot.history.solved import is_personal
from bot.history.threads import ListedThread, PastThreads
from retrieval.documents import Audience, DocumentKey, digest, thread_id
from storage.values import now
from sync import source as events
from sync.source import CacheEntry, Event, SourceContext

# No listing shows that a reply was edited or ticked, so each sync looks at this many again.
RECHECKED = 20
SAVED_EVERY = 10
_DAY = timedelta(days=1)
_NOTHING_LEFT = "nothing of it may be stored"


class ChannelSource:
    lists_everything = True

    def __init__(self, chat: Chat, wait: Waiter, context: SourceContext) -> None:
        assert isinstance(chat, PastThreads)
        self._chat, self._platform = chat, chat.platform
        self._wait = wait
        self._context = context
        settings = context.settings
        staff = [getattr(settings, f"{chat.platform}_{who}", ()) for who in ("staff", "admins")]
        self._rules = digest(rules(), repr(staff), context.rules)

    def read(self, checkpoint: Mapping[str, Any] | None) -> Iterator[Event]:
        try:
            name = self._context.spec.location.partition(":")[2]
            channel = self._wait(self._chat.find_channel(name))
        except ChatSignedOut:
            raise
        except ChatRefused:  # as when it has been made private
            yield events.OpenChannels(())
            raise
        yield from self._audience_of(channel)
        listed = self._wait(self._chat.threads_since(channel.id, None))
        yield from (events.Disowned(DocumentKey(t.id)) for t in listed if not t.has_replies)
        threads = [thread for thread in listed if thread.has_replies]
        yield events.Expected(len(threads))
        yield from self._follow(threads)

    def _audience_of(self, channel: Listed) -> Iterator[Event]:
        reason = self._why_closed(channel)
        prefixes = () if reason else (thread_id(self._platform, channel.id, ""),)
        yield events.OpenChannels(prefixes, is_personal)
        if reason and self._context.spec.audience is Audience.PUBLIC:
            yield events.Faltered(
                f"#{channel.name} cannot be public, because {reason}. Its threads are kept for "
                "staff only. Add the source with --audience staff."
            )

    def _why_closed(self, channel: Listed) -> str | None:
        if channel.id == self._context.settings.staff_channel(self._platform):
            return "it is the staff channel"
        if channel.shared:
            return "it is shared with another organisation"
        return (channel.note or "not everyone can read it") if channel.private else None

    def _follow(self, threads: Sequence[ListedThread]) -> Iterator[Event]:
        entries = ((thread, self._context.look_up(thread.id)) for thread in threads)
        known = {t.id: e for t, e in entries if e and e.note["mark"] == self._mark_of(t)}
        unchanged = [thread for thread in threads if thread.id in known]
        unchanged.sort(key=lambda thread: _overdue(thread, known[thread.id]), reverse=True)
        due = [thread for thread in threads if thread.id not in known] + unchanged[:RECHECKED]
        for count, thread in enumerate(due, 1):
            yield from self._read(thread)
            if count % SAVED_EVERY == 0:
                yield events.Checkpoint({})
        for thread in unchanged[RECHECKED:]:
            entry, key = known[thread.id], DocumentKey(thread.id)
            reason = _NOTHING_LEFT if entry.is_lost else entry.note["unsolved"]
            link = entry.note["link"]
            yield events.Gone(key, reason, where=link) if reason else events.Unchanged(key)

    def _read(self, listed: ListedThread) -> Iterator[Event]:
        thread, key = self._wait(listed.read()), DocumentKey(listed.id)
        yield (event := report_on(thread) if thread else events.Gone(key, "its question is gone"))
        unsolved = event.reason if isinstance(event, events.Gone) else None
        link = event.where if isinstance(event, events.Gone) else None
        note = {"mark": self._mark_of(listed), "unsolved": unsolved, "link": link}
        yield events.Remember(listed.id, note, None if unsolved else key)

    def _mark_of(self, thread: ListedThread) -> str:
        return digest(thread.mark, self._rules)


def _overdue(thread: ListedThread, entry: CacheEntry) -> float:
    """A thread is seldom edited long after its last reply, so the young come round more often."""
    return (now() - entry.saved_at) / (abs(now() - thread.active_at) + _DAY)
