"""The moves that involve a card: raising it, adding to it, and closing it."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from bot.conversation.bursts import Burst
from bot.conversation.intents.kinds import Intent
from bot.conversation.moves import Response
from bot.conversation.table import Move
from bot.markdown import gist, literal
from bot.staff.handover import cards, handovers
from bot.staff.incidents import cards as incident_cards
from bot.staff.incidents.gathering import mark_wish_for_a_person, report_from
from bot.staff.tables import HandoverRow, HandoverState, IncidentRow, Reason
from bot.store.tables import AnswerRow, ClickRow, ConversationRow, ThreadState
from storage.database import Database

# A longer request for a person says something about the problem too.
BARE_REQUEST_WORDS = 9
# These stand alone, whatever the bot answered before.
_OWN_REASONS = {
    Intent.TOPIC: Reason.TOPIC,
    Intent.ACCOUNT: Reason.ACCOUNT,
    Intent.OUTAGE: Reason.OUTAGE,
}
# With None, the bot's last try gives the reason.
_REASONS = {
    Intent.PERSON: None,
    Intent.YES: None,
    Intent.UPSET: Reason.UPSET,
    Intent.WAITING: Reason.WAITING,
}


@dataclass
class Fetching:
    """One burst's, inside the transaction that records it."""

    database: Database
    session: Session
    conversation: ConversationRow
    burst: Burst
    response: Response

    def carry_out(self) -> str | None:
        """The name of a phrase to say. For a new card there is none, until it has arrived."""
        move = self.response.decision.move
        if move in (Move.PERSON, Move.BOTH, Move.ALERT):
            return self._fetch(quietly=move is Move.ALERT)
        if move is Move.CLOSE:
            self._close()
        if move not in (Move.ADD, Move.ASSURE, Move.CARD, Move.CLOSE):
            return None
        handover = self._redraw()
        if move is Move.ASSURE:
            return "handover_waiting" if self._nudge(handover) else None
        is_unanswered = move is Move.ADD and self.response.answer is None
        return "handover_noted" if is_unanswered and self._is_first("noted", handover) else None

    def _fetch(self, quietly: bool) -> str | None:
        session, conversation, intent = (
            self.session,
            self.conversation,
            self.response.decision.intent,
        )
        if intent is Intent.PERSON and mark_wish_for_a_person(session, conversation):
            return "handover_coming" if self._is_first("wish", None) else None
        if intent is Intent.WAITING and not quietly and (earlier := self._waiting_elsewhere()):
            return "handover_elsewhere" if self._nudge(earlier) else None
        question, tried, reason = self._case()
        if not handovers.request_person(session, conversation, question, tried, reason, quietly):
            self._nudge(self._redraw())
        return None

    def _case(self) -> tuple[str, AnswerRow | None, Reason | None]:
        decision, answer = self.response.decision, self.response.answer
        intent, text = decision.intent or Intent.PERSON, decision.text
        if intent in _OWN_REASONS:
            return (
                text,
                self.session.get(AnswerRow, answer.id if answer else ""),
                _OWN_REASONS[intent],
            )
        if self.burst.paused and intent not in _REASONS:
            return text, None, Reason.PAUSED
        tried = self.session.get(AnswerRow, self.burst.tries[0].id if self.burst.tries else "")
        is_their_own = self.burst.messages[-1].author.id == self.conversation.asker
        if tried and is_their_own:
            is_bare = len(text.split()) <= BARE_REQUEST_WORDS
            text = tried.question if is_bare else f"{tried.question}\n{text}"
        return text, tried, _REASONS.get(intent, Reason.STUCK)

    def _waiting_elsewhere(self) -> HandoverRow | None:
        """The asker's open handover, when they ask after it outside its thread."""
        if self.burst.state is not ThreadState.NEW or self.conversation.direct:
            return None
        statement = (
            select(HandoverRow)
            .join(ConversationRow)
            .where(
                ConversationRow.platform == self.conversation.platform,
                ConversationRow.asker == self.conversation.asker,
                HandoverRow.state != HandoverState.RESOLVED,
                col(HandoverRow.told).is_distinct_from(handovers.UNREACHED),
            )
        )
        return self.session.exec(statement.order_by(col(HandoverRow.id).desc())).first()

    def _redraw(self) -> HandoverRow | None:
        if report := report_from(self.session, self.conversation):
            incident = self.session.get_one(IncidentRow, report.incident_id)
            incident_cards.redraw_card(self.session, incident)
        if handover := handovers.unresolved_handover(self.session, self.conversation):
            cards.redraw_cards(self.session, handover, reminders_too=False)
        return handover

    def _nudge(self, handover: HandoverRow | None) -> bool:
        """An edit notifies nobody, so the first time there is a note under the card too."""
        if not self._is_first("waiting", handover):
            return False
        if handover and not self.conversation.direct:  # a DM is relayed anyway
            note = f"**The customer is waiting:** {literal(gist(self.burst.text, 300))}"
            cards.note_under_card(self.session, handover.id, note, self.burst.row_ids[-1])
        return True

    def _is_first(self, what: str, handover: HandoverRow | None) -> bool:
        case = f"{handover.id}:{handover.opened_at.timestamp()}" if handover else "incident"
        thread = 0 if handover and self.conversation.direct else self.conversation.id
        claim = ClickRow(platform=self.conversation.platform, id=f"{what}:{case}:{thread}")
        return self.database.insert_new(self.session, claim)

    def _close(self) -> None:
        session, conversation = self.session, self.conversation
        if report := report_from(session, conversation):
            report.told = report.wants_a_person = False
        handover = handovers.unresolved_handover(session, conversation)
        if handover and handover.state == HandoverState.OPEN:
            handovers.close(handover, "the customer, who says it is solved")
            cards.redraw_cards(session, handover, reminders_too=False)
            handovers.show_status(session, handover, conversation)
