"""Files the press of an article's button as a message, which then is answered like any other."""

from sqlmodel import Session

from bot.answers import Outcome
from bot.chat import Click, Message
from bot.conversation.inbox import has_asked
from bot.staff.handover.handovers import locked_conversation
from bot.staff.pause import is_paused
from bot.store.conversations import file_message, is_silenced, place_of, stored_message
from bot.store.offers import load_offer
from bot.store.tables import AnswerRow, MessageRow
from storage.database import Database
from storage.values import now


def file_pick(
    database: Database, session: Session, click: Click, answer_id: str, number: int
) -> str | None:
    """The name of the phrase that says why it was not filed, if it was not."""
    offer = load_offer(session, answer_id)
    titles = {citation.number: citation.title for citation in offer.citations} if offer else {}
    if number not in titles or not (
        row_id := session.get_one(AnswerRow, answer_id).conversation_id
    ):
        return "button_expired"
    conversation = locked_conversation(database, session, row_id)
    if not has_asked(session, conversation, click.person.id):
        return "pick_not_yours"
    if is_paused(session) or is_silenced(session, conversation):
        return "paused"
    message = Message(
        conversation.platform,
        conversation.channel,
        id=f"pick:{answer_id}:{number}",  # the same for every press, so it is answered once
        thread=conversation.thread,
        author=click.person,
        text=titles[number],
        sent_at=now(),
        to_bot=True,
        direct=conversation.direct,
        reply_token=place_of(session, conversation).reply_token,
        pick=(answer_id, number),
    )
    if (earlier := stored_message(session, message, message.id)) is None:
        file_message(session, conversation, message)
    elif _came_to_nothing(session, earlier):
        earlier.waiting, earlier.received_at = True, now()
    else:
        return "pick_already"
    conversation.due_at = conversation.due_at or now()
    return None


def _came_to_nothing(session: Session, press: MessageRow) -> bool:
    answer = session.get(AnswerRow, press.answer_id or "")
    return not press.waiting and (answer is None or answer.outcome == Outcome.FAILED)
