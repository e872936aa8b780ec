"""Periodic work for the staff channel. Each job has a due row, and one replica does it."""

from collections.abc import Callable, Sequence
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


@dataclass(frozen=True)
class FailingSource:
    name: str
    failures: int
    error: str


class StaffJobs:
    def __init__(
        self,
        database: Database,
        leases: Leases,
        settings: BotSettings,
        failing_sources: Callable[[], Sequence[FailingSource]],
        weekly_report: Callable[[], str],
    ) -> None:
        self._database = database
        self._leases = leases
        self._settings = settings
        self._failing_sources = failing_sources
        self._weekly_report = weekly_report
        self._last_change: int | None = None

    def look_for_recalls(self) -> None:
        with self._database.reading() as session:
            change = session.exec(select(func.max(ChangeRow.id))).one()
        if change == self._last_change and not self._is_due("recalls", first=now()):
            return
        if lease := self._leases.take("job:recalls"):
            with lease:
                raise_recalls(self._database, self._settings)
                with self._database.writing() as session:
                    session.merge(JobRow(name="recalls", due_at=now() + RECALL_SWEEP))
            self._last_change = change

    def watch_syncs(self) -> None:
        with self._database.reading() as session:
            if not any(self._sync_news(session)):
                return
        with self._database.writing(_FAILING) as session:
            failing, recovered = self._sync_news(session)
            for source in failing:
                session.add(FlagRow(name=_FAILING + source.name))
                tell_staff(session, self._settings, _failure_notice(source))
            for name in recovered:
                session.delete(session.get_one(FlagRow, _FAILING + name))
                notice = Post(f"The sync of **{literal(name)}** is no longer failing.")
                tell_staff(session, self._settings, notice)

    def post_report(self) -> None:
        following = _next_monday_morning(self._settings.support_timezone)
        if not self._settings.weekly_report or not self._is_due("report", first=following):
            return
        report = Post(self._weekly_report())
        with self._database.writing("job:report") as session:
            job = session.get_one(JobRow, "report")
            if job.due_at <= now():  # or another replica was quicker
                job.due_at = following
                tell_staff(session, self._settings, report)

    def forget_clicks(self) -> None:
        with self._database.writing() as session:
            session.exec(delete(ClickRow).where(col(ClickRow.clicked_at) < now() - CLICKS_KEPT))

    def _is_due(self, name: str, first: datetime) -> bool:
        with self._database.reading() as session:
            if job := session.get(JobRow, name):
                return job.due_at <= now()
        with self._database.writing() as session:
            self._database.insert_new(session, JobRow(name=name, due_at=first))
        return first <= now()

    def _sync_news(self, session: Session) -> tuple[list[FailingSource], set[str]]:
        """The sources that staff should now hear of, and those that they can stop minding."""
        flags = session.exec(select(FlagRow.name).where(col(FlagRow.name).startswith(_FAILING)))
        raised = {flag.removeprefix(_FAILING) for flag in flags}
        failing = [s for s in self._failing_sources() if s.failures >= FAILURES_BEFORE_RAISING]
        return [s for s in failing if s.name not in raised], raised - {s.name for s in failing}


def _failure_notice(source: FailingSource) -> Post:
    return Post(
        f"The sync of **{literal(source.name)}** has failed {source.failures} times in a row. "
        f"I am answering from its last good copy.\n\n{quoted(literal(gist(source.error, 600)))}"
    )


def _next_monday_morning(zone: str) -> datetime:
    local = now().astimezone(ZoneInfo(zone))
    monday = local.replace(hour=9, minute=0, second=0, microsecond=0) - timedelta(local.weekday())
    return monday if monday > local else monday + timedelta(weeks=1)
