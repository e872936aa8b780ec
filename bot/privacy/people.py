"""Erases a user of a chat platform."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, or_
from sqlmodel import Session, col, delete, func, select

from bot.answers import offer_id
from bot.privacy.blanks import ERASING, blank_message, blank_title, redraw_mentions, unteach
from bot.rehearsal.store import forget_rehearsed, written_by
from bot.staff.drafts import draft_tag
from bot.staff.handover.cards import card_tag
from bot.staff.incidents.cards import redraw_card
from bot.staff.recalls import recalls_about, redraw_recalls
from bot.staff.tables import (
    ActionRow,
    ClosedGapRow,
    DraftRow,
    HandoverRow,
    HelpdeskTicketRow,
    IncidentRow,
    QuoteCheckRow,
    ReportRow,
    WebhookRow,
)
from bot.staff.teaching import lessons
from bot.store.conversations import channel_lock, words_in
from bot.store.deliveries import parts_tagged
from bot.store.tables import (
    AnswerRow,
    CitationRow,
    ClickRow,
    ConversationRow,
    DeliveryRow,
    MessageRow,
    VoteRow,
)
from retrieval.tables import WordingRow
from storage.database import Database


@dataclass(frozen=True)
class Footprint:
    messages: int
    answers: int
    handovers: int
    votes: int
    wordings: int
    rehearsed: int
    approved: Sequence[str]
    """The questions of public answers that agents wrote in reply to theirs. These stay."""


@dataclass(frozen=True)
class _Share:
    """A person's part in one conversation: all of it, if they opened it."""

    messages: Sequence[MessageRow]
    answers: Sequence[AnswerRow]
    handovers: Sequence[HandoverRow]


def footprint_of(database: Database, person: str) -> Footprint:
    with database.reading() as session:
        shares = [_share_in(session, each, person) for each in _conversations_of(session, person)]
        answers = {answer.id for share in shares for answer in share.answers}
        return Footprint(
            messages=sum(len(share.messages) for share in shares),
            answers=len(answers),
            handovers=sum(len(share.handovers) for share in shares),
            votes=session.exec(select(func.count()).where(VoteRow.person == person)).one(),
            wordings=sum(each in answers for each in session.exec(select(WordingRow.answer_id))),
            rehearsed=session.exec(select(func.count()).where(written_by(person))).one(),
            approved=_approved_for(session, answers),
        )


def erase_person(database: Database, person: str) -> None:
    """One conversation at a time, so running it again finishes what was cut short."""
    with database.reading() as session:
        conversations = _conversations_of(session, person)
    for known in conversations:
        with database.writing(ERASING) as session:
            database.lock(session, channel_lock(known.platform, known.channel))
            database.lock(session, lessons.LOCK)
            if conversation := session.get(ConversationRow, known.id):
                _erase_from(session, conversation, person)
    with database.writing(lessons.LOCK) as session:
        forget_rehearsed(session, written_by(person))
        session.exec(delete(VoteRow).where(col(VoteRow.person) == person))
        # Where a platform gives a click no id, one is made of the person's.
        session.exec(delete(ClickRow).where(col(ClickRow.id).contains(person)))


def _conversations_of(session: Session, person: str) -> Sequence[ConversationRow]:
    wrote_in = select(MessageRow.conversation_id).where(MessageRow.author == person)
    theirs = or_(col(ConversationRow.asker) == person, col(ConversationRow.id).in_(wrote_in))
    return session.exec(select(ConversationRow).where(theirs)).all()


def _share_in(session: Session, conversation: ConversationRow, person: str) -> _Share:
    messages, answers, handovers = (
        session.exec(select(table).filter_by(conversation_id=conversation.id)).all()
        for table in (MessageRow, AnswerRow, HandoverRow)
    )
    whole = _Share(messages, answers, handovers)  # type: ignore[arg-type]
    if conversation.asker == person:
        return whole
    written = [row for row in whole.messages if row.author == person]
    answered = {row.answer_id for row in written if row.answer_id}
    asked = (words_in(row) for row in written if not row.from_staff)
    words = list(filter(None, asked))
    return _Share(
        written,
        [row for row in whole.answers if answered & {row.id, offer_id(row.id)}],
        [
            row
            for row in whole.handovers
            if row.answer_id in answered or any(f"\n{w}\n" in f"\n{row.question}\n" for w in words)
        ],
    )


def _approved_for(session: Session, answers: set[str]) -> list[str]:
    statement = (
        select(ActionRow, ClosedGapRow.answer_id)
        .outerjoin(ClosedGapRow, col(ClosedGapRow.action_id) == ActionRow.id)
        .where(ActionRow.kind == "approval", col(ActionRow.undone_at).is_(None))
    )
    wordings = (
        action.details["after"]
        for action, closed in session.exec(statement)
        if answers & {action.answer_id, closed}
    )
    return sorted({wording[0] for wording in wordings if wording})


def _erase_from(session: Session, conversation: ConversationRow, person: str) -> None:
    share, is_theirs = _share_in(session, conversation, person), conversation.asker == person
    # In a DM, what agents relay is posted outside any thread.
    queue = f"{conversation.platform}:{conversation.channel}:"
    posted_there = (
        col(DeliveryRow.queue).startswith(queue, autoescape=True)
        if conversation.direct
        else col(DeliveryRow.queue) == queue + conversation.thread
    )
    if is_theirs:
        _delete_posts(session, posted_there)
    for handover in share.handovers:
        _delete_handover(session, handover)
    for answer in share.answers:
        _delete_answer(session, answer)
    for message in share.messages:
        _delete_posts(session, col(DeliveryRow.repeats) == message.id)
        blank_message(message, author="")
        message.answer_id = None
    here = {"conversation_id": conversation.id}
    if is_theirs:
        _delete_reports(session, conversation)
    redraw_mentions(session, conversation)
    if not session.exec(select(MessageRow.id).filter_by(**here, waiting=True)).first():
        conversation.due_at = None
    if not is_theirs:
        for post in session.exec(select(DeliveryRow).where(posted_there)).all():
            blank_title(post)
        for later in session.exec(select(AnswerRow).filter_by(**here)).all():
            later.trace = {}  # what it searched for may include their words
    elif conversation.direct:  # even the channel's id is theirs alone
        session.exec(delete(MessageRow).filter_by(**here))
        session.delete(conversation)
    else:
        conversation.asker, conversation.link, conversation.continues = "", None, None


def _delete_handover(session: Session, handover: HandoverRow) -> None:
    for card in parts_tagged(session, card_tag(handover.id)):
        if card.message_id:  # a DM is relayed in the card's thread
            _delete_posts(session, col(DeliveryRow.queue) == card.queue + card.message_id)
    _delete_posts(session, col(DeliveryRow.tag) == card_tag(handover.id))
    session.exec(delete(WebhookRow).where(col(WebhookRow.handover_id) == handover.id))
    session.exec(delete(HelpdeskTicketRow).filter_by(handover_id=handover.id))
    session.delete(handover)
    session.flush()


def _delete_reports(session: Session, conversation: ConversationRow) -> None:
    for report in session.exec(select(ReportRow).filter_by(conversation_id=conversation.id)).all():
        incident = session.get_one(IncidentRow, report.incident_id)
        session.delete(report)
        session.flush()
        redraw_card(session, incident)


def _delete_answer(session: Session, answer: AnswerRow) -> None:
    recalls = recalls_about(session, answer.id)
    _delete_posts(session, col(DeliveryRow.answer_id) == answer.id)
    _delete_posts(session, col(DeliveryRow.tag) == draft_tag(answer.id))
    for table in (CitationRow, ClosedGapRow, DraftRow, QuoteCheckRow, VoteRow):
        session.exec(delete(table).filter_by(answer_id=answer.id))
    unteach(session, answer.id)
    session.delete(answer)
    session.flush()
    redraw_recalls(session, recalls)


def _delete_posts(session: Session, which: ColumnElement[bool]) -> None:
    ids = session.exec(select(DeliveryRow.id).where(which)).all()
    session.exec(delete(DeliveryRow).where(or_(which, col(DeliveryRow.edits).in_(ids))))
