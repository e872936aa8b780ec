"""Periodic work for the staff channel. Each job has a due row, and one replica does it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, delete, func, select

from bot.chat import Post
from bot.markdown import gist, literal, quoted
from bot.settings import BotSettings
from bot.staff.channel import tell_staff
from bot.staff.recall_watch import raise_recalls
from bot.store.tables import ClickRow, FlagRow, JobRow
from retrieval.tables import ChangeRow
from storage.database import Database
from storage.leases import Leases
from storage.values import now

FAILURES_BEFORE_RAISING = 3
# Catches an answer that was being written, or held as a draft, while its article changed.
RECALL_SWEEP = timedelta(minutes=1)
CLICKS_KEPT = timedelta(days=7)
_FAILING = "failing-sync:"


@dataclass
class StaffJobs:
    database: Database
    leases: Leases
    settings: BotSettings
    sync_failures: Callable[[], Mapping[str, tuple[int, str | None]]]
    """By source, how many syncs in a row have failed, and the last error."""
    weekly_report: Callable[[], str]
    _last_change: int | None = None

    def look_for_recalls(self) -> None:
        [change] = self.database.all(select(func.max(ChangeRow.id)))
        if change == self._last_change and not self._is_due("recalls", first=now()):
            return
        if lease := self.leases.take("job:recalls"):
            with lease:
                raise_recalls(self.database, self.settings)
                with self.database.writing() as session:
                    session.merge(JobRow(name="recalls", due_at=now() + RECALL_SWEEP))
            self._last_change = change

    def watch_syncs(self) -> None:
        with self.database.reading() as session:
            if not any(self._sync_news(session)):
                return
        with self.database.writing(_FAILING) as session:
            failing, recovered = self._sync_news(session)
            for name, notice in failing.items():
                session.add(FlagRow(name=_FAILING + name))
                tell_staff(session, self.settings, notice)
            for name in recovered:
                session.delete(session.get_one(FlagRow, _FAILING + name))
                notice = Post(f"The sync of **{literal(name)}** is no longer failing.")
                tell_staff(session, self.settings, notice)

    def post_report(self) -> None:
        following = _next_monday_morning(self.settings.support_timezone)
        if not self.settings.weekly_report or not self._is_due("report", first=following):
            return
        report = Post(self.weekly_report())
        with self.database.writing("job:report") as session:
            job = session.get_one(JobRow, "report")
            if job.due_at <= now():  # or another replica was quicker
                job.due_at = following
                tell_staff(session, self.settings, report)

    def forget_clicks(self) -> None:
        with self.database.writing() as session:
            session.exec(delete(ClickRow).where(col(ClickRow.clicked_at) < now() - CLICKS_KEPT))

    def _is_due(self, name: str, first: datetime) -> bool:
        if job := self.database.get(JobRow, name):
            return job.due_at <= now()
        with self.database.writing() as session:
            self.database.insert_new(session, JobRow(name=name, due_at=first))
        return first <= now()

    def _sync_news(self, session: Session) -> tuple[dict[str, Post], set[str]]:
        """The sources that staff should now hear of, and those that they can stop minding."""
        flags = session.exec(select(FlagRow.name).where(col(FlagRow.name).startswith(_FAILING)))
        raised = {flag.removeprefix(_FAILING) for flag in flags}
        counts = self.sync_failures()
        failing = {name for name, (count, _) in counts.items() if count >= FAILURES_BEFORE_RAISING}
        return {n: _failure_notice(n, *counts[n]) for n in failing - raised}, raised - failing


def _failure_notice(name: str, failures: int, error: str | None) -> Post:
    return Post(
        f"The sync of **{literal(name)}** has failed {failures} times in a row. "
        f"I am answering from its last good copy.\n\n{quoted(literal(gist(error or '', 600)))}"
    )


def _next_monday_morning(zone: str) -> datetime:
    local = now().astimezone(ZoneInfo(zone))
    monday = local.replace(hour=9, minute=0, second=0, microsecond=0) - timedelta(local.weekday())
    return monday if monday > local else monday + timedelta(weeks=1)
