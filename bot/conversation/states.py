"""Where a thread stands. A person, or the wait for one, counts for more than the last turn."""

from sqlmodel import Session

from bot.staff.handover.handovers import QUIET, UNREACHED, unresolved_handover
from bot.staff.incidents.gathering import report_from
from bot.staff.tables import HandoverState
from bot.store.conversations import is_silenced
from bot.store.tables import ConversationRow, ThreadState
from bot.store.visits import progress_of


def state_of(session: Session, conversation: ConversationRow) -> ThreadState:
    handover = unresolved_handover(session, conversation)
    if (
        handover
        and handover.state == HandoverState.OPEN
        and handover.told not in (UNREACHED, QUIET)
    ):
        return ThreadState.WAITING
    stored, _ = progress_of(session, conversation)
    if is_silenced(session, conversation):
        is_over = stored is ThreadState.CLOSED and not handover
        return ThreadState.RESOLVED if is_over else ThreadState.WITH_AGENT
    if (report := report_from(session, conversation)) and report.told:
        return ThreadState.INCIDENT
    # The agent's part was undone.
    return ThreadState.ANSWERED if stored is ThreadState.WITH_AGENT else stored
