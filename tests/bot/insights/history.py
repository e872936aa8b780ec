"""Stores what a chat would have left behind."""

import secrets
from datetime import timedelta

from bot.answers import Answer, Outcome, Question
from bot.chat import Message, Person
from bot.staff.tables import HandoverRow
from bot.store.answers import record_answer
from bot.store.conversations import file_message
from bot.store.json_columns import to_column
from bot.store.tables import AnswerRow, ConversationRow, MessageRow
from bot.store.votes import cast_vote
from retrieval.documents import Audience, Scope
from storage.values import now

CUSTOMER = "UCUSTOMER"


def canned(text="How do I export?", outcome="answered", audience="public"):
    return Answer(Question(text, scope=Scope(Audience(audience))), Outcome(outcome), "A reply.")


def in_chat(database, answer, votes=None, days_ago=0, shown=True, asker=CUSTOMER, from_staff=False):
    """Returns the conversation. `votes` maps people to whether their thumb is up."""
    thread, at = secrets.token_hex(4), now() - timedelta(days=days_ago)
    key = {"platform": "slack", "channel": "CHELP"}
    message = Message(
        **key, id=thread, thread=None, author=Person(asker), text=answer.question.text, sent_at=at
    )
    conversation = ConversationRow(
        **key, thread=thread, direct=False, asker=asker, link=f"https://chat.example.com/{thread}"
    )
    with database.writing() as session:
        session.add(conversation)
        session.flush()
        record_answer(session, answer, "slack", conversation.id, shown)
        session.get_one(AnswerRow, answer.id).created_at = at
        session.add(
            MessageRow(
                **key,
                conversation_id=conversation.id,
                message_id=thread,
                author=asker,
                content=to_column(message),
                from_staff=from_staff,
                waiting=False,
                answer_id=answer.id,
            )
        )
        for person, up in (votes or {}).items():
            cast_vote(session, answer.id, person, up)
    return conversation


def say(database, conversation, text):
    """The asker writes something that gets no answer. Returns the message's id."""
    where = (conversation.platform, conversation.channel, secrets.token_hex(4), conversation.thread)
    message = Message(*where, Person(conversation.asker), text, now())
    with database.writing() as session:
        file_message(session, conversation, message).waiting = False
    return message.id


def outside_chat(database, answer, origin, votes=None):
    with database.writing() as session:
        record_answer(session, answer, origin)
        for person, up in (votes or {}).items():
            cast_vote(session, answer.id, person, up)


def hand_over(database, conversation, answer=None, reason="asked", **more):
    row = HandoverRow(
        conversation_id=conversation.id,
        answer_id=answer.id if answer else None,
        reason=reason,
        question=answer.question.text if answer else "I need a person",
        due_at=None,
        **more,
    )
    with database.writing() as session:
        session.add(row)
