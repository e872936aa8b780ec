"""How an incident looks in the staff channel."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from bot.chat import Button, Post
from bot.markdown import gist, literal, quoted
from bot.staff.channel import duration, where
from bot.staff.tables import IncidentRow, IncidentState, ReportRow
from bot.store.conversations import latest_words, words_in
from bot.store.deliveries import posts_tagged, redraw, set_status
from bot.store.tables import ERASED, ConversationRow, MessageRow
from storage.values import counted, now

MOST_LISTED = 8
_HEADLINES = {
    IncidentState.SUSPECTED: "Possible incident",
    IncidentState.ANNOUNCED: "Incident",
    IncidentState.CLEARED: "Incident, now over",
    IncidentState.DISMISSED: "Not an incident",
}


def card_tag(incident_id: int) -> str:
    return f"incident:{incident_id}"


def reminder_tag(incident_id: int) -> str:
    return f"incident:{incident_id}:reminder"


def reports_of(session: Session, incident_id: int) -> Sequence[ReportRow]:
    statement = select(ReportRow).filter_by(incident_id=incident_id)
    return session.exec(statement.order_by(col(ReportRow.created_at))).all()


def reported_in(session: Session, report: ReportRow) -> str:
    row = session.get(MessageRow, report.message_row)
    return words_in(row) if row else ""


def card(session: Session, incident: IncidentRow) -> Post:
    reports = reports_of(session, incident.id)
    lines = [f"**{_HEADLINES[IncidentState(incident.state)]}** · {counted(len(reports), 'report')}"]
    if incident.notice:
        lines += ["**The notice**", quoted(literal(gist(incident.notice, 500)))]
    listed = sorted(reports, key=lambda report: not report.wants_a_person)[:MOST_LISTED]
    entries = [_entry(session, report) for report in listed]
    if len(reports) > len(listed):
        entries.append(f"- and {len(reports) - len(listed)} more, which the console lists")
    if entries:
        lines.append("\n".join(entries))
    if incident.state == IncidentState.SUSPECTED:
        lines.append("Post a notice, and they get it, as does everyone who asks about this.")
    return Post("\n\n".join(lines), (), *_status(incident))


def reminder(session: Session, incident: IncidentRow) -> Post:
    reports = counted(len(reports_of(session, incident.id)), "report")
    text = f"**Possible incident: no notice after {duration(now() - incident.created_at)}**"
    return Post(f"{text} · {reports}", (), *_status(incident))


def redraw_card(session: Session, incident: IncidentRow) -> None:
    for parts in posts_tagged(session, card_tag(incident.id)):
        redraw(session, parts, card(session, incident))


def show_status(session: Session, incident: IncidentRow) -> None:
    redraw_card(session, incident)
    for tag in (card_tag(incident.id), reminder_tag(incident.id)):
        set_status(session, tag, *_status(incident))


def _entry(session: Session, report: ReportRow) -> str:
    conversation = session.get_one(ConversationRow, report.conversation_id)
    first, latest = reported_in(session, report), "".join(latest_words(session, conversation))
    words = gist(first or ERASED, 100) + ("" if latest in first else f" → {gist(latest, 80)}")
    wish = " · **asks for a person**" if report.wants_a_person else ""
    return f"- {literal(words)} · {where(conversation)}{wish}"


def _status(incident: IncidentRow) -> tuple[str, tuple[Button, ...]]:
    notice, clear = f"write-notice:{incident.id}", Button(f"all-clear:{incident.id}", "All clear")
    buttons = {
        IncidentState.SUSPECTED: (
            Button(notice, "Post a notice"),
            clear,
            Button(f"dismiss-incident:{incident.id}", "Not an incident"),
        ),
        IncidentState.ANNOUNCED: (Button(notice, "Update the notice"), clear),
    }.get(IncidentState(incident.state), ())
    by = f" by {incident.agent}" if incident.agent else ""
    return f"Incident {incident.id} · {incident.state}{by}", buttons
