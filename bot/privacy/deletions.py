"""A message that is deleted in chat is deleted here, with every copy of its words."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from bot.chat import Deletion, Post
from bot.privacy.blanks import ERASING, redraw_mentions, unteach
from bot.rehearsal.store import forget_rehearsed, hit_by
from bot.staff.drafts import redraw_draft
from bot.staff.handover.cards import redraw_cards
from bot.staff.recalls import recalls_about, redraw_recalls
from bot.staff.tables import DraftRow, HandoverRow, WebhookRow
from bot.staff.teaching import lessons
from bot.store.conversations import (
    channel_lock,
    deletion_mark,
    same_exchange,
    waiting_messages,
    words_in,
)
from bot.store.deliveries import by_post, cancel_unsent_answers, redraw
from bot.store.offers import with_its_picks
from bot.store.tables import ERASED, AnswerRow, ConversationRow, DeliveryRow, MessageRow
from storage.database import Database


def forget_deleted(database: Database, deletion: Deletion) -> None:
    with database.writing(ERASING) as session:
        database.lock(session, channel_lock(deletion.platform, deletion.channel))
        for message_id in deletion.message_ids:
            # The message itself may still be on its way, or be delivered again.
            mark = deletion_mark(deletion.platform, deletion.channel, message_id)
            database.insert_new(session, mark)
        rows, started = _stored(session, deletion), _started_by(session, deletion)
        if rows or started:
            database.lock(session, lessons.LOCK)
        forget_rehearsed(session, hit_by(deletion))
        for row in rows:
            _forget(session, row)
        for conversation in started:
            _forget_unstored_opener(session, conversation)


def _stored(session: Session, deletion: Deletion) -> list[MessageRow]:
    here = select(MessageRow).filter_by(platform=deletion.platform, channel=deletion.channel)
    rows = list(session.exec(here.where(col(MessageRow.message_id).in_(deletion.message_ids))))
    if deletion.thread:
        inside = here.join(ConversationRow).where(ConversationRow.thread == deletion.thread)
        rows += [r for r in session.exec(inside) if r.content.get("thread") and r not in rows]
    return rows


def _started_by(session: Session, deletion: Deletion) -> Sequence[ConversationRow]:
    statement = select(ConversationRow).filter_by(
        platform=deletion.platform, channel=deletion.channel
    )
    started = col(ConversationRow.thread).in_(deletion.message_ids)
    return session.exec(statement.where(started)).all()


def _forget(session: Session, row: MessageRow) -> None:
    conversation = session.get_one(ConversationRow, row.conversation_id)
    words = words_in(row)
    copies = select(DeliveryRow).filter_by(repeats=row.id).order_by(col(DeliveryRow.id))
    for parts in by_post(session.exec(copies).all()):
        redraw(session, parts, Post(ERASED))
    session.delete(row)
    session.flush()
    if not waiting_messages(session, conversation.id):
        conversation.due_at = None
    if row.answer_id and not _asked_in(session, row.answer_id, conversation):
        cancel_unsent_answers(session, col(AnswerRow.id) == row.answer_id)
    if words and not row.from_staff:
        _remove_words(session, conversation, words, row.answer_id)
        redraw_mentions(session, conversation)


def _forget_unstored_opener(session: Session, conversation: ConversationRow) -> None:
    """A bare mention under a question asks that question, which then is only in the answer."""
    answers = select(AnswerRow).where(AnswerRow.conversation_id == conversation.id)
    for answer in session.exec(answers.where(AnswerRow.question != ERASED)).all():
        if not any(_asked_in(session, answer.id, conversation)):
            _remove_words(session, conversation, answer.question, answer.id)
        answer.trace = {}


def _asked_in(session: Session, answer_id: str, conversation: ConversationRow) -> list[str]:
    statement = select(MessageRow).filter_by(conversation_id=conversation.id, answer_id=answer_id)
    rows = session.exec(statement.order_by(col(MessageRow.id)))
    return [words_in(row) for row in rows]


def _remove_words(
    session: Session, conversation: ConversationRow, words: str, answer_id: str | None
) -> None:
    related = same_exchange(conversation) | (col(ConversationRow.continues) == conversation.id)
    threads = session.exec(select(ConversationRow).where(related)).all()
    ids = [thread.id for thread in threads]
    for answer in session.exec(select(AnswerRow).where(col(AnswerRow.conversation_id).in_(ids))):
        answer.trace = {}  # a follow-up was searched together with what came before it
    handovers = session.exec(select(HandoverRow).where(col(HandoverRow.conversation_id).in_(ids)))
    for handover in handovers.all():
        if words in handover.question or (answer_id and handover.answer_id == answer_id):
            _forget_question_of(session, handover)
    if asked := session.get(AnswerRow, answer_id or ""):
        question = "\n".join(_asked_in(session, asked.id, conversation))
        for answer in with_its_picks(session, asked):
            _change_question(session, answer, question)
    place = f"{conversation.platform}:{conversation.channel}:"
    queues = [place + thread.thread for thread in threads] + [place] * conversation.direct
    for delivery in session.exec(select(DeliveryRow).where(col(DeliveryRow.queue).in_(queues))):
        if not delivery.place["reply_token"]:
            delivery.place = delivery.place | {"title": ""}


def _change_question(session: Session, answer: AnswerRow, question: str) -> None:
    answer.question = question.strip() or ERASED
    unteach(session, answer.id)
    redraw_recalls(session, recalls_about(session, answer.id))
    if draft := session.get(DraftRow, answer.id):
        draft.place = draft.place | {"title": ""}
        redraw_draft(session, answer.id)


def _forget_question_of(session: Session, handover: HandoverRow) -> None:
    handover.question = ERASED
    if webhook := session.get(WebhookRow, handover.id):
        webhook.body = webhook.body | {"question": ERASED}
    redraw_cards(session, handover)
