"""Notices that several people report the same trouble, and that a report belongs to an incident."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.conversation.intents.kinds import Intent
from bot.settings import BotSettings
from bot.staff.incidents.cards import reported_in, reports_of
from bot.staff.incidents.gathering import open_incidents
from bot.staff.tables import IncidentRow, ReportRow
from bot.store.conversations import words_in
from bot.store.tables import ConversationRow, MessageRow, ThreadState
from storage.values import now

WINDOW = timedelta(minutes=15)
MOST_COMPARED = 30
# What a report counts for. Saying that it is down for everyone counts double.
WEIGHTS = {Intent.OUTAGE: 2, Intent.PROBLEM: 1, Intent.UPSET: 1}
# How alike the words have to be. "Is it down?" names no subject, so outages that are reported
# within one window need not be alike at all.
ALIKE = {Intent.OUTAGE: 0.2, Intent.PROBLEM: 0.4, Intent.UPSET: 0.4, Intent.QUESTION: 0.5}
DURING_AN_OUTAGE = {Intent.OUTAGE: -1, Intent.PROBLEM: 0.25, Intent.UPSET: 0.25}
# A notice is in the team's words, and has been confirmed.
NOTICE_BONUS = 0.12


@dataclass
class Spikes:
    settings: BotSettings
    likeness: Callable[[str, str], float]

    def incident_of(self, session: Session, intent: Intent, text: str) -> IncidentRow | None:
        def fit(incident: IncidentRow) -> float:
            reports = [each for each in reports_of(session, incident.id) if each.told]
            known = filter(
                None, (reported_in(session, report) for report in reports[:MOST_COMPARED])
            )
            # By the mean of the best two, so that one stray report does not draw in its like.
            best = sorted((self.likeness(text, other) for other in known), reverse=True)[:2]
            fits = [sum(best) / len(best)] if best and intent in WEIGHTS else []
            if incident.notice:
                fits.append(self.likeness(text, incident.notice) + NOTICE_BONUS)
            return max(fits, default=-1)

        scored = [(fit(incident), incident) for incident in open_incidents(session)]
        if not scored:
            return None
        best_fit, closest = max(scored, key=lambda pair: pair[0])
        needed = ALIKE | DURING_AN_OUTAGE if _is_an_outage_now(session, closest) else ALIKE
        return closest if best_fit >= needed[intent] else None

    def spike_with(
        self, session: Session, intent: Intent, text: str, author: str
    ) -> list[MessageRow] | None:
        """Other people's recent reports, if with this one they are enough."""
        needed = self.settings.incident_reports
        if intent not in WEIGHTS or not needed or not self.settings.staff_channels:
            return None
        alike: dict[int, MessageRow] = {}
        weights = {author: WEIGHTS[intent]}
        for row in self._recent(session):
            theirs = Intent(row.intent or "")
            words = words_in(row)
            are_outages = intent is theirs is Intent.OUTAGE
            if are_outages or self.likeness(text, words) >= (ALIKE[intent] + ALIKE[theirs]) / 2:
                alike[row.conversation_id] = row
                weights.setdefault(row.author, WEIGHTS[theirs])
        is_spike = len(weights) > 1 and sum(weights.values()) >= needed
        return list(reversed(alike.values())) if is_spike else None

    def _recent(self, session: Session) -> list[MessageRow]:
        statement = (
            select(MessageRow)
            .join(ConversationRow)
            .where(
                MessageRow.received_at >= now() - WINDOW,
                col(MessageRow.intent).in_(WEIGHTS),
                col(MessageRow.channel).not_in(self.settings.staff_channels.values()),
                ConversationRow.state != ThreadState.CLOSED,
                col(ConversationRow.id).not_in(select(ReportRow.conversation_id)),
            )
            .order_by(col(MessageRow.id).desc())
        )
        return list(session.exec(statement.limit(MOST_COMPARED)))


def _is_an_outage_now(session: Session, incident: IncidentRow) -> bool:
    statement = select(ReportRow).join(MessageRow, col(MessageRow.id) == ReportRow.message_row)
    recent = statement.where(
        ReportRow.incident_id == incident.id,
        ReportRow.created_at >= now() - WINDOW,
        MessageRow.intent == Intent.OUTAGE,
    )
    return session.exec(recent).first() is not None
