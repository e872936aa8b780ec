"""What most needs an agent's eyes. Votes order these queues, and nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, func, select

from bot.answers import Citation
from bot.settings import BotSettings
from bot.staff.approved import ALL_APPROVED
from bot.staff.closures import left_review
from bot.staff.handover.cards import past_tickets
from bot.staff.handover.precedents import PastTicket
from bot.staff.incidents.cards import reported_in
from bot.staff.incidents.gathering import open_incidents
from bot.staff.listing import EVERYTHING, Listing, rows_in, stretch_of
from bot.staff.pause import is_paused, standing_pause
from bot.staff.recalls import MOST_LISTED, Recall, latest_among, recall_of
from bot.staff.tables import (
    ActionRow,
    DraftRow,
    DraftState,
    HandoverRow,
    HandoverState,
    IncidentRow,
    QuoteCheckRow,
    RecallRow,
    RecallState,
    ReportRow,
    VerdictRow,
)
from bot.staff.unsent import Unsent, failed_posts, held_posts
from bot.staff.verdicts import is_verification, its_article, verified_since
from bot.store.answers import LinkedAnswer, citations_of
from bot.store.tables import AnswerRow, CitationRow, ConversationRow, VoteRow
from retrieval.documents import Kind
from retrieval.tables import DocumentRow
from storage.database import Database

_A_FEW = slice(0, MOST_LISTED)
_LAST_VERIFIED = (
    select(DocumentRow.id, VerdictRow.id)
    .join(VerdictRow, its_article(VerdictRow))
    .where(is_verification(VerdictRow.source, VerdictRow.document, VerdictRow.locale))
    .where(~col(DocumentRow.suspended))
)


@dataclass(frozen=True)
class Handover:
    row: HandoverRow
    conversation: ConversationRow
    similar: Sequence[PastTicket]


@dataclass(frozen=True)
class Report:
    row: ReportRow
    words: str


@dataclass(frozen=True)
class Incident:
    row: IncidentRow
    reports: Listing[Report]


@dataclass(frozen=True)
class Draft(LinkedAnswer):
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class DownVoted:
    answer: AnswerRow
    citations: tuple[Citation, ...]
    link: str | None
    votes_down: int
    votes_up: int


@dataclass(frozen=True)
class Unverified:
    article: DocumentRow
    times_cited: int


@dataclass(frozen=True)
class Lapsed:
    article: DocumentRow
    verified_at: datetime
    verified_by: str
    edited: bool
    """False when it lapsed through age."""


class Review:
    """Each queue gives the stretch that `window` names."""

    def __init__(self, database: Database, settings: BotSettings) -> None:
        self._database = database
        self._settings = settings

    def is_paused(self) -> bool:
        with self._database.reading() as session:
            return is_paused(session)

    def pause(self) -> ActionRow | None:
        """The record of the pause that stands."""
        with self._database.reading() as session:
            return standing_pause(session)

    def handovers(self, window: slice = EVERYTHING) -> Listing[Handover]:
        """Unresolved, longest waiting first."""
        opened_at = func.coalesce(HandoverRow.reopened_at, HandoverRow.created_at)
        statement = (
            select(HandoverRow, ConversationRow)
            .join(ConversationRow)
            .where(col(HandoverRow.state).in_([HandoverState.OPEN, HandoverState.CLAIMED]))
            .order_by(opened_at, col(HandoverRow.id))
        )
        return self._listing(
            statement, window, lambda _, found: Handover(found[0], found[1], past_tickets(found[0]))
        )

    def incidents(self, window: slice = EVERYTHING) -> Listing[Incident]:
        with self._database.reading() as session:
            rows = list(open_incidents(session))
        listed = (Incident(row, self.reports(row.id, _A_FEW)) for row in rows[window])
        return Listing(listed, len(rows))

    def reports(self, incident_id: int, window: slice) -> Listing[Report]:
        """Those who ask for a person come first."""
        statement = select(ReportRow).filter_by(incident_id=incident_id)
        order: Any = (~col(ReportRow.wants_a_person), ReportRow.created_at)
        return self._listing(
            statement.order_by(*order, col(ReportRow.conversation_id)),
            window,
            lambda session, row: Report(row, reported_in(session, row)),
        )

    def drafts(self, window: slice = EVERYTHING) -> Listing[Draft]:
        statement = (
            select(AnswerRow, ConversationRow.link)
            .join(ConversationRow)
            .join(DraftRow, col(DraftRow.answer_id) == AnswerRow.id)
            .where(DraftRow.state == DraftState.WAITING)
            .order_by(col(AnswerRow.created_at), col(AnswerRow.id))
        )
        return self._listing(
            statement,
            window,
            lambda session, found: Draft(found[0], found[1], citations_of(session, found[0].id)),
        )

    def recalls(self, window: slice = EVERYTHING) -> Listing[Recall]:
        statement = select(RecallRow).filter_by(state=RecallState.OPEN).order_by(col(RecallRow.id))
        return self._listing(statement, window, recall_of)

    def recalled(self, recall_id: int, window: slice) -> Listing[LinkedAnswer]:
        statement = latest_among(select(QuoteCheckRow.answer_id).filter_by(recall_id=recall_id))
        return self._listing(statement, window, lambda _, found: LinkedAnswer(*found))

    def held(self) -> list[Unsent]:
        with self._database.reading() as session:
            return held_posts(session)

    def unsent(self, window: slice = EVERYTHING) -> Listing[Unsent]:
        with self._database.reading() as session:
            return stretch_of([*held_posts(session), *failed_posts(session)], window)

    def down_voted(self, window: slice = EVERYTHING) -> Listing[DownVoted]:
        """An answer leaves this queue once an agent has acted on it."""
        statement = (
            select(VoteRow.answer_id)
            .where(~col(VoteRow.up), ~left_review(VoteRow.answer_id))
            .group_by(VoteRow.answer_id)
            .order_by(func.count().desc(), func.max(VoteRow.voted_at).desc(), VoteRow.answer_id)
        )
        with self._database.reading() as session:
            ids = session.exec(statement).all()
            return Listing((_down_voted(session, each) for each in ids[window]), len(ids))

    def unverified(self, window: slice = EVERYTHING) -> Listing[Unverified]:
        """The most cited articles that no agent has vouched for. Those that lapsed are apart."""
        times = select(func.count()).where(its_article(CitationRow)).scalar_subquery()
        statement = select(DocumentRow.id, DocumentRow.version, times).where(
            DocumentRow.kind == Kind.ARTICLE, ~col(DocumentRow.suspended)
        )
        with self._database.reading() as session:
            verified = select(VerdictRow.version).where(is_verification(VerdictRow.version))
            versions = set(session.exec(verified))
            once = {row_id for row_id, *_ in session.exec(_LAST_VERIFIED)}
            cited = sorted(
                (-count, row_id)
                for row_id, version, count in session.exec(statement)
                if count and version not in versions and row_id not in once
            )
            listed = (Unverified(session.get_one(DocumentRow, i), -n) for n, i in cited[window])
            return Listing(listed, len(cited))

    def lapsed(self, window: slice = EVERYTHING) -> Listing[Lapsed]:
        edited = col(VerdictRow.version) != DocumentRow.version
        aged = col(VerdictRow.at) < verified_since(self._settings.verification_days)
        statement = _LAST_VERIFIED.add_columns(col(VerdictRow.at), col(VerdictRow.actor), edited)
        return self._listing(
            statement.where(edited | aged).order_by(col(VerdictRow.id)),
            window,
            lambda session, found: Lapsed(session.get_one(DocumentRow, found[0]), *found[2:]),
        )

    def outdated(self, window: slice = EVERYTHING) -> Listing[DocumentRow]:
        suspended = select(DocumentRow).where(DocumentRow.suspended)
        return self._listing(suspended.order_by(DocumentRow.title, col(DocumentRow.id)), window)

    def outdated_places(self) -> dict[int, tuple[str, str, str]]:
        """By row, the source, id and locale of each article that is marked outdated."""
        place = (DocumentRow.source, DocumentRow.external_id, DocumentRow.locale)
        found = self._database.all(select(DocumentRow.id, *place).where(DocumentRow.suspended))
        return {row[0]: row[1:] for row in found}

    def approved(self) -> list[DocumentRow]:
        """Newest first. `title` is the question, and `external_id` is what `withdraw` takes."""
        return self._database.all(ALL_APPROVED.order_by(col(DocumentRow.stored_at).desc()))

    def actions(self, limit: int, skip: int = 0) -> Listing[ActionRow]:
        newest_first = select(ActionRow).order_by(col(ActionRow.id).desc())
        return self._listing(newest_first, slice(skip, skip + limit))

    def action(self, row_id: int) -> ActionRow | None:
        return self._database.get(ActionRow, row_id)

    def _listing(
        self,
        statement: Any,
        window: slice,
        item_of: Callable[[Session, Any], Any] = lambda _, row: row,
    ) -> Listing[Any]:
        with self._database.reading() as session:
            rows, total = rows_in(session, statement, window)
            return Listing((item_of(session, row) for row in rows), total)


def _down_voted(session: Session, answer_id: str) -> DownVoted:
    answer = session.get_one(AnswerRow, answer_id)
    thread = session.get(ConversationRow, answer.conversation_id or 0)
    votes = session.exec(select(VoteRow.up).filter_by(answer_id=answer_id)).all()
    cited, link = citations_of(session, answer_id), thread.link if thread else None
    return DownVoted(answer, cited, link, votes.count(False), votes.count(True))
