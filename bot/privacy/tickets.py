"""Erases the copies of a ticket that answers, recalls and handovers made."""

from sqlmodel import Session, col, delete, select

from bot.privacy.blanks import ERASING, blank_post
from bot.rehearsal.store import citing, forget_rehearsed
from bot.staff.corrections import correction_tag
from bot.staff.drafts import draft_tag
from bot.staff.handover.cards import past_tickets, redraw_cards
from bot.staff.recalls import LOCK, recall_tag
from bot.staff.tables import (
    ActionRow,
    DraftRow,
    HandoverRow,
    QuoteCheckRow,
    RecallRow,
    RecallState,
    WebhookRow,
)
from bot.store.deliveries import parts_of_answer, parts_tagged
from bot.store.json_columns import to_column
from bot.store.tables import ERASED, AnswerRow, CitationRow
from retrieval.tables import DocumentRow
from storage.database import Database


def erase_copies(database: Database, ticket: DocumentRow) -> None:
    """Call it before the ticket is removed, or a recall would post its text to staff."""
    its_own = {"source": ticket.source, "document": ticket.external_id}
    with database.writing(ERASING) as session:
        database.lock(session, LOCK)
        for citation in session.exec(select(CitationRow).filter_by(**its_own)).all():
            _erase_quote(session, citation)
        forget_rehearsed(session, citing(ticket.version))
        for recall in session.exec(select(RecallRow).filter_by(**its_own)).all():
            _erase_recall(session, recall)
        for handover in session.exec(select(HandoverRow)).all():
            _unlist(session, handover, ticket.id)


def _erase_quote(session: Session, citation: CitationRow) -> None:
    answer = session.get_one(AnswerRow, citation.answer_id)
    answer.text, answer.trace = ERASED, {}
    for post in parts_of_answer(session, answer.id) + parts_tagged(session, draft_tag(answer.id)):
        blank_post(post, ERASED)
    session.exec(delete(DraftRow).where(col(DraftRow.answer_id) == answer.id))
    session.exec(delete(QuoteCheckRow).filter_by(answer_id=answer.id, number=citation.number))
    session.delete(citation)
    for handover in session.exec(select(HandoverRow).filter_by(answer_id=answer.id)).all():
        redraw_cards(session, handover)
        if webhook := session.get(WebhookRow, handover.id):
            webhook.body = webhook.body | {"tried": None}


def _erase_recall(session: Session, recall: RecallRow) -> None:
    recall.title, recall.quote, recall.replacement, recall.url = ERASED, "", "", None
    recall.state, recall.said, recall.correction = RecallState.MOOT.value, "", ""
    for tag in (recall_tag(recall), correction_tag(recall.id)):
        for post in parts_tagged(session, tag):
            blank_post(post, ERASED)
    for action in session.exec(select(ActionRow).where(ActionRow.kind == "recall")).all():
        if action.details["recall"] == recall.id:
            action.summary = f"Settled recall {recall.id}."


def _unlist(session: Session, handover: HandoverRow, row_id: int) -> None:
    kept = [to_column(each) for each in past_tickets(handover) if each.row_id != row_id]
    if len(kept) < len(handover.similar or ()):
        handover.similar = kept
        redraw_cards(session, handover)
