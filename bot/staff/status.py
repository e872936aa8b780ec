"""What the bot tells an agent who says `help` or `status`."""

from sqlmodel import Session, col, func, select

from bot.markdown import gist, literal
from bot.staff.channel import duration
from bot.staff.incidents.cards import reports_of
from bot.staff.incidents.gathering import open_incidents
from bot.staff.pause import is_paused
from bot.staff.tables import DraftRow, DraftState, HandoverRow, HandoverState
from bot.staff.unsent import held_posts
from bot.store.tables import ConversationRow
from storage.values import counted, now

HELP = """Mention me with a question, or with one of these:

- `status`: what is waiting for the team
- `report`: the last seven days in figures
- `incident: your notice`, and later `all clear`
- `pause`, `resume`: stop and start answering everywhere
- `hand back`, `learn`: in a customer's thread or under its card
- `console`: a sign-in link

Under a handover card, start a reply with `send:` to send it to the customer."""


def status_of(session: Session) -> str:
    unresolved = select(HandoverRow).where(HandoverRow.state != HandoverState.RESOLVED)
    handovers = session.exec(unresolved).all()
    waiting = [each.opened_at for each in handovers if each.state == HandoverState.OPEN]
    longest = f", the oldest for {duration(now() - min(waiting))}" if waiting else ""
    due = select(func.count()).where(col(ConversationRow.due_at).is_not(None))
    drafts = select(func.count()).where(DraftRow.state == DraftState.WAITING)
    lines = [
        f"Handovers: {len(waiting)} unclaimed{longest}; {len(handovers) - len(waiting)} claimed",
        f"Drafts waiting: {session.exec(drafts).one()}",
        f"Questions in my queue: {session.exec(due).one()}",
    ]
    lines += [f"Held, as I cannot post there: {literal(str(each))}" for each in held_posts(session)]
    for incident in open_incidents(session):
        reports = counted(len(reports_of(session, incident.id)), "report")
        notice = literal(gist(incident.notice, 120)) or "no notice yet"
        lines.append(f"Incident {incident.id}, with {reports}: {notice}")
    headline = "**I am paused.**" if is_paused(session) else "**I am answering.**"
    return "\n".join([headline, "", *(f"- {line}" for line in lines)])
