"""What a ticket says. It is written afresh for each try, so there is no copy to erase."""

import html
from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, select

from bot.helpdesk.protocol import Case, Note
from bot.insights.conversations.threads import Arrival, Entry, thread_of
from bot.markdown import gist, link_to, literal, quoted
from bot.staff.channel import who_and_where
from bot.staff.handover import cards
from bot.staff.tables import HandoverRow, HandoverState, HelpdeskTicketRow
from bot.store.conversations import DIRECT_MEMORY
from bot.store.tables import ERASED, EXPIRED, ConversationRow, MessageRow
from storage.database import Database

SUBJECT_LENGTH = 100
MESSAGE_LENGTH = 4000
# With its markup and the rest of the note, this stays within Zendesk's 64 kB for a comment.
TRANSCRIPT_BYTES = 30_000
_NO_WORDS = ("", ERASED, EXPIRED)


def case_of(database: Database, ticket: HelpdeskTicketRow, console: str | None) -> Case | None:
    """None if the handover has been erased."""
    with database.reading() as session:
        handover = session.get(HandoverRow, ticket.handover_id)
        conversation = session.get(ConversationRow, handover.conversation_id) if handover else None
        if handover is None or conversation is None:
            return None
        findings = cards.findings(session, handover)
        customer = _last_to_write(session, handover) or conversation.asker
    thread = thread_of(database, str(conversation.id))
    since = (handover.opened_at - DIRECT_MEMORY) if conversation.direct else None
    key = f"{ticket.key}n{ticket.openings}"
    lines = [
        *_opening(handover, conversation, console),
        *findings,
        f"Deskhand handover {handover.id}, note {key}",
        "**Transcript**",
        *_transcript(thread.entries if thread else (), since),
    ]
    question = "I would like to talk to a person."
    if handover.question.strip() not in _NO_WORDS:
        question = _cut(handover.question)
    return Case(
        key=ticket.key,
        since=ticket.created_at,
        customer_id=f"{conversation.platform}:{customer}",
        customer_name=handover.customer_name or f"{conversation.platform.title()} user {customer}",
        subject=gist(question, SUBJECT_LENGTH),
        question=question,
        note=Note(key, "\n\n".join(lines), reopens=ticket.openings > 1),
    )


def _last_to_write(session: Session, handover: HandoverRow) -> str | None:
    """As on the card, which names whoever asked for a person, and not who began the thread."""
    authors = select(MessageRow.author).where(
        MessageRow.conversation_id == handover.conversation_id,
        MessageRow.received_at <= handover.opened_at,
        ~col(MessageRow.from_staff),
    )
    return session.exec(authors.order_by(col(MessageRow.id).desc())).first()


def _opening(
    handover: HandoverRow, conversation: ConversationRow, console: str | None
) -> list[str]:
    who = who_and_where(conversation, handover.customer_name, handover.channel_name)
    platform = literal(conversation.platform.title())
    lines = [f"**{cards.headline(handover)}** · {who}"]
    if handover.state == HandoverState.RESOLVED:
        lines.append(f"It has since been resolved by {literal(handover.agent or 'the team')}.")
    page = console and f"{console}/conversations/{conversation.id}"
    places = f"{platform} or {link_to('the Deskhand console', page)}"
    return [*lines, f"Reply in {places}. What you write here is not posted to {platform}."]


def _transcript(entries: Sequence[Entry], since: datetime | None) -> list[str]:
    said = [each for each in entries if _was_said(each) and (since is None or each.at >= since)]
    turns: list[str] = []
    room = TRANSCRIPT_BYTES
    for entry in reversed(said):
        turn = _turn(entry)
        room -= len(html.escape(turn).replace("\n", "<br />").encode())
        if room < 0 and turns:
            turns.append(f"*Earlier messages left out: {len(said) - len(turns)}.*")
            break
        turns.append(turn)
    return turns[::-1]


def _was_said(entry: Entry) -> bool:
    """Not staff's asides, nor drafts and posts that the customer never got."""
    if entry.by == "handover" or entry.aside or (entry.text in _NO_WORDS and not entry.files):
        return False
    if entry.by != "bot":
        return True
    return entry.posted is not None and entry.posted.arrival in (Arrival.SENT, Arrival.QUEUED)


def _turn(entry: Entry) -> str:
    words = _cut(entry.text)
    if entry.by == "bot":
        who = "Deskhand"
    else:
        who = f"{gist(entry.name, 80)} ({entry.by})" if entry.name else entry.by.title()
        files = f"\nAttached: {gist(', '.join(entry.files), 200)}" if entry.files else ""
        words = literal(words + files)
    return f"**{literal(who)}** · {entry.at:%Y-%m-%d %H:%M} UTC\n\n{quoted(words)}"


def _cut(text: str) -> str:
    return text if len(text) <= MESSAGE_LENGTH else f"{text[:MESSAGE_LENGTH]}…"
