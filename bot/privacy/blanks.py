"""Takes the words out of rows that have to stay."""

from dataclasses import replace

from sqlmodel import Session, col, select

from bot.chat import Message, Person, Post
from bot.staff.handover.cards import redraw_cards
from bot.staff.incidents.cards import redraw_card
from bot.staff.tables import HandoverRow, IncidentRow, ReportRow
from bot.store.conversations import same_exchange
from bot.store.json_columns import from_column, to_column
from bot.store.tables import ConversationRow, DeliveryRow, DeliveryState, MessageRow
from retrieval.tables import WordingRow
from retrieval.wordings import drop_wordings

# Taken first. Two erasures at once would each redraw a card with the words of the other.
ERASING = "erasing"


def blank_message(row: MessageRow, author: str) -> None:
    """The row's key stays, or the message would be answered again when it is next seen."""
    message = from_column(Message, row.content)
    blank = replace(message, author=Person(author), text="", title="", reply_token="", link=None)
    blank, row.has_unread_files = replace(blank, quoted="", attachments=()), False
    row.content, row.author, row.waiting = to_column(blank), author, False


def blank_title(row: DeliveryRow) -> None:
    row.place = row.place | {"title": "", "reply_token": ""}


def blank_post(row: DeliveryRow, instead: str) -> None:
    row.part = to_column(Post(instead))
    if row.due_at:
        row.state, row.due_at = DeliveryState.CANCELLED.value, None


def redraw_mentions(session: Session, conversation: ConversationRow) -> None:
    """Cards show a customer's latest words, so they are drawn again when some are removed."""
    handovers = select(HandoverRow).join(ConversationRow).where(same_exchange(conversation))
    for handover in session.exec(handovers).all():
        redraw_cards(session, handover)
    incidents = select(IncidentRow).join(ReportRow).join(ConversationRow)
    for incident in session.exec(incidents.where(same_exchange(conversation))).all():
        redraw_card(session, incident)


def unteach(session: Session, answer_id: str) -> None:
    """Hold the lock of the lessons, or an agent may be teaching the question at this moment."""
    drop_wordings(session, col(WordingRow.answer_id) == answer_id)
