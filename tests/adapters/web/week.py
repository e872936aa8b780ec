"""Puts something in each of the review page's queues, using the real engine and desk."""

from dataclasses import replace

from sqlmodel import select

from bot.answers import Question
from bot.chat import Place, Post
from bot.staff.drafts import hold_back
from bot.staff.recall_watch import raise_recalls
from bot.store.deliveries import enqueue
from bot.store.tables import DeliveryRow, DeliveryState
from deskhand.runtime.workflow import Workflow
from tests.bot.insights.history import CUSTOMER, hand_over, in_chat


def posted(app, text, **how):
    answer = app.engine.answer(Question(text))
    conversation = in_chat(app.database, answer, **how)
    with app.database.writing() as session:
        enqueue(session, "slack", Place("CHELP", conversation.thread), Post(answer.text), answer.id)
        sent = session.exec(select(DeliveryRow).where(DeliveryRow.answer_id == answer.id)).one()
        sent.state, sent.message_id, sent.due_at = DeliveryState.SENT.value, answer.id, None
    return answer, conversation


def edit_article(app, document_id, old, new):
    [article] = [each for _, each in app.library.documents("help") if each.id == document_id]
    assert old in article.text
    app.library.put("help", [replace(article, text=article.text.replace(old, new))])
    app.refresh_index()


def busy_week(app):
    refund, _ = posted(app, "What is your refund policy?")
    Workflow(app).desk.perform("mark", "Agent", id=refund.id, number=1, verdict="correct")
    edit_article(app, "refund-policy.md", "14 days", "30 days")
    raise_recalls(app.database, app.settings)

    posted(app, "How do I export my invoices?", votes={CUSTOMER: False})
    declined, conversation = posted(app, "Does the web app have a dark mode?")
    hand_over(app.database, conversation, declined)

    draft = app.engine.answer(Question("How do I reset my password?"))
    conversation = in_chat(app.database, draft, shown=False)
    with app.database.writing() as session:
        hold_back(session, app.settings, conversation, Place("CHELP"), draft, Post(draft.text))
