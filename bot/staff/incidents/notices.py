"""What agents do about an incident."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Annotated

from pydantic import StringConstraints
from sqlmodel import Session, col, select

from bot.hours import next_opening
from bot.markdown import literal, quoted
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, RowId, Step, stored
from bot.staff.channel import call_staff, tell_staff
from bot.staff.handover.dispatcher import MOST_REMINDERS
from bot.staff.handover.handovers import locked_conversation, request_person
from bot.staff.incidents import cards
from bot.staff.incidents.gathering import LOCK, news_of, open_incidents, tell
from bot.staff.masking import masked
from bot.staff.tables import ActionRow, IncidentRow, IncidentState, Reason, ReportRow
from bot.store.conversations import is_silenced
from bot.store.deliveries import parts_tagged, set_banner
from bot.store.tables import ERASED, ConversationRow, ThreadState
from bot.store.visits import progress_of, set_state
from storage.database import Database
from storage.values import counted, now

LONGEST_NOTICE = 1500
Notice = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def announce(step: Step, id: RowId = 0, notice: Notice = "") -> ActionRow:
    """Without an id, it is about the latest open incident, or else a new one."""
    session = step.session
    if not 0 < len(notice) <= LONGEST_NOTICE:
        raise ActionRefused(
            f"A notice has 1 to {LONGEST_NOTICE:,} characters. Write it as "
            "incident: Sign-in is failing, and we are on it."
        )
    is_new = not id and not open_incidents(session)
    incident = IncidentRow(state=IncidentState.DISMISSED.value) if is_new else _open(step, id)
    safe = masked(notice)
    [notice] = safe.texts
    if notice == incident.notice:
        raise ActionRefused("That is the notice already.")
    session.add(incident)
    session.flush()
    done = _change(step, incident, IncidentState.ANNOUNCED)
    incident.notice, reached = notice, 0
    for report, conversation in _gathered(step, incident):
        report.told, reached = True, reached + 1
        tell(session, step.settings, conversation, news_of(incident, step.phrases), _news(done))
    cards.show_status(session, incident)
    if is_new:
        card = cards.card(session, incident)
        tell_staff(session, step.settings, card, tag=cards.card_tag(incident.id))
    done.summary = f"Posted the notice of incident {incident.id}, in {counted(reached, 'thread')}."
    done.summary += safe.note
    return done


def all_clear(step: Step, id: RowId = 0, notice: Notice = "") -> ActionRow:
    if len(notice) > LONGEST_NOTICE:
        raise ActionRefused(f"A notice has at most {LONGEST_NOTICE:,} characters.")
    safe = masked(notice)
    last_words = quoted(literal(safe.texts[0]))
    news = f"{step.phrases('incident_cleared')}\n\n{last_words}".strip()
    session, incident, reached = step.session, _open(step, id), 0
    done = _change(step, incident, IncidentState.CLEARED)
    for report, conversation in _gathered(step, incident):
        tell(session, step.settings, conversation, news, _news(done))
        reached += 1
        if report.wants_a_person:
            _hand_over(session, report, conversation, Reason.ASKED)
        elif not is_silenced(session, conversation):
            # "Still down for me" is then for a person.
            set_state(session, conversation, ThreadState.ANSWERED, failed=True)
    cards.show_status(session, incident)
    threads = counted(reached, "thread")
    done.summary = f"Gave the all-clear for incident {incident.id}, in {threads}.{safe.note}"
    return done


def dismiss(step: Step, id: RowId) -> ActionRow:
    """Those who were promised news each get a handover."""
    incident = _open(step, id)
    done = _change(step, incident, IncidentState.DISMISSED)
    promised = [pair for pair in _gathered(step, incident) if pair[0].told]
    for report, conversation in promised:
        _hand_over(step.session, report, conversation, Reason.OUTAGE)
    cards.show_status(step.session, incident)
    done.summary = f"Dismissed incident {id}, and opened {counted(len(promised), 'handover')}."
    return done


def undo(step: Step, done: ActionRow) -> None:
    session, before = step.session, done.details
    later = select(ActionRow.details).where(
        ActionRow.kind == done.kind, ActionRow.id > done.id, col(ActionRow.undone_at).is_(None)
    )
    if any(details["incident"] == before["incident"] for details in session.exec(later)):
        raise ActionRefused("That incident has moved on. Undo the later step first.")
    incident = stored(session, IncidentRow, before["incident"], "Incident")
    incident.state, incident.notice = before["state"], before["notice"]
    incident.agent = before["agent"]
    if incident.state == IncidentState.DISMISSED and cards.reports_of(session, incident.id):
        incident.state = IncidentState.SUSPECTED.value  # they have been promised news
    set_banner(session, parts_tagged(session, _news(done)), step.phrases("withdrawn"))
    cards.show_status(session, incident)


def remind(database: Database, settings: BotSettings) -> None:
    due = select(IncidentRow).where(
        IncidentRow.state == IncidentState.SUSPECTED,
        IncidentRow.reminders < MOST_REMINDERS,
        col(IncidentRow.remind_at) <= now(),
    )
    if not database.all(due):
        return
    opens = next_opening(settings.support_hours, settings.support_timezone, now())
    interval = timedelta(minutes=settings.remind_minutes)
    with database.writing(LOCK) as session:
        for incident in session.exec(due).all():
            if not opens:
                incident.reminders += 1
                reminder = cards.reminder(session, incident)
                call_staff(session, settings, reminder, None, cards.reminder_tag(incident.id))
            incident.remind_at = opens or now() + interval * 2**incident.reminders


def _open(step: Step, incident_id: int) -> IncidentRow:
    for incident in open_incidents(step.session):
        if incident_id in (0, incident.id):
            return incident
    raise ActionRefused(
        f"Incident {incident_id} is not open." if incident_id else "No incident is open."
    )


def _change(step: Step, incident: IncidentRow, state: IncidentState) -> ActionRow:
    before = incident.model_dump(include={"state", "notice", "agent"})
    incident.state, incident.agent = state.value, step.actor
    return step.record("", incident=incident.id, **before)


def _gathered(step: Step, incident: IncidentRow) -> Iterator[tuple[ReportRow, ConversationRow]]:
    """Without those who have said that it is solved."""
    for report in cards.reports_of(step.session, incident.id):
        conversation = locked_conversation(step.database, step.session, report.conversation_id)
        if report.told or progress_of(step.session, conversation)[0] is not ThreadState.CLOSED:
            yield report, conversation


def _hand_over(
    session: Session, report: ReportRow, conversation: ConversationRow, reason: Reason
) -> None:
    if not is_silenced(session, conversation):
        question = cards.reported_in(session, report) or ERASED
        request_person(session, conversation, question, None, reason)


def _news(done: ActionRow) -> str:
    return f"news:{done.id}"
