"""Runs a rehearsal: reads a channel's threads, and has each one played."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

from adapters.history.blocking import waiting
from adapters.history.channels import ChannelHistory, chat_on
from bot.history.threads import PastThread, PastThreads
from bot.rehearsal import store
from bot.rehearsal.player import Player
from bot.rehearsal.tables import RehearsalRow
from bot.settings import BotSettings, Mode
from storage.errors import DeskhandError
from storage.leases import Lease, Leases
from storage.values import now, storable
from sync.erasure import Erased, requester_key
from sync.identities import user_identity
from sync.pipeline.run import Progress
from sync.sources.registry import Registry

log = logging.getLogger(__name__)

MOST_DAYS, MOST_MESSAGES = 365, 1000


@dataclass
class Rehearsals:
    leases: Leases
    settings: BotSettings
    sources: Registry
    new_player: Callable[[], Player]
    threshold: Callable[[], float]

    def begin(self, typed: str, days: int, any_channel: bool = True) -> tuple[RehearsalRow, Lease]:
        """Checks the channel and claims it. `play` has to follow."""
        if not 1 <= days <= MOST_DAYS:
            raise DeskhandError(f"A rehearsal takes from 1 to {MOST_DAYS} days, such as 30.")
        platform, name = self._place(typed.strip())
        chat, database = chat_on(platform, self.settings), self.leases.database
        assert isinstance(chat, PastThreads)
        with waiting(threading.Event(), chat) as wait:
            channel = wait(chat.find_channel(name))
        is_served = self.settings.channel(platform, channel.id).mode is not Mode.MENTIONS
        if channel.private and not (any_channel or is_served):
            raise DeskhandError(f"#{channel.name} is private, so only an admin can rehearse it.")
        row = store.rehearsal_of(database, platform, channel)
        if (lease := self.leases.take(row.lease_name)) is None:
            raise DeskhandError(f"#{row.name} is being rehearsed already. Wait until that ends.")
        fresh = {"finished_at": None, "error": None, "passed_over": 0, "left_out": 0}
        asked = {"days": days, "threshold": self.threshold(), "started_at": now()}
        return store.note(database, row.id, **asked, **fresh), lease

    def play(
        self, row: RehearsalRow, lease: Lease, progress: Progress | None = None
    ) -> RehearsalRow:
        """What goes wrong is kept on the rehearsal, with what was played until then."""
        with lease:
            error = None
            try:
                self._play(row, lease, progress or lease.note_progress)
            except DeskhandError as failure:
                error = storable(str(failure))
            except Exception as failure:
                log.exception("The rehearsal of #%s broke off.", row.name)
                error = f"Unexpected {type(failure).__name__}; the log shows where."
            return store.note(self.leases.database, row.id, finished_at=now(), error=error)

    def _play(self, row: RehearsalRow, lease: Lease, progress: Progress) -> None:
        chat, database = chat_on(row.platform, self.settings), self.leases.database
        assert isinstance(chat, PastThreads)
        player, passed_over = self.new_player(), 0
        erased = Erased(database, requester_key(database, create=False), source="")
        with waiting(threading.Event(), chat) as wait:
            listed = wait(chat.threads_since(row.channel, row.started_at - timedelta(row.days)))
            newest = listed[:MOST_MESSAGES]
            for done, each in enumerate(newest, 1):
                thread = _without(wait(each.read()), erased)
                if played := thread and player.play(thread, row.id):
                    lease.confirm()
                    store.keep(database, played)
                else:
                    passed_over += 1
                progress(done, len(newest))
        store.note(database, row.id, passed_over=passed_over, left_out=len(listed) - len(newest))

    def _place(self, typed: str) -> tuple[str, str]:
        """The platform goes without saying where only one is connected."""
        types = [each for each in self.sources.types.values() if isinstance(each, ChannelHistory)]
        connected = [each for each in types if self.settings.platforms()[each.name].chat]
        named = [each for each in types if each.recognises(typed)] or connected
        if not named:
            raise DeskhandError("No chat is connected. Connect one in the console's Settings.")
        if len(named) > 1:
            ways = " or ".join(f"{each.name}:{typed}" for each in named)
            raise DeskhandError(f"Say which chat the channel is in: {ways}.")
        return named[0].name, named[0].locate(typed).partition(":")[2]


def _without(thread: PastThread | None, erased: Erased) -> PastThread | None:
    """The chat still has what those who were erased have written."""
    if thread is None or erased.has(user_identity(thread.opening.author.id)):
        return None
    kept = (m for m in thread.messages if not erased.has(user_identity(m.message.author.id)))
    return replace(thread, messages=tuple(kept))
