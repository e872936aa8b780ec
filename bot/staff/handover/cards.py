"""How a handover looks in the staff channel."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from bot.answers import Answer, Outcome
from bot.chat import Button, Post
from bot.markdown import gist, link_to, literal, quoted
from bot.staff.channel import where
from bot.staff.handover.precedents import PastTicket
from bot.staff.tables import HandoverRow, HandoverState, Reason
from bot.store.answers import load_answer
from bot.store.deliveries import posts_tagged, redraw
from bot.store.json_columns import from_column
from bot.store.tables import ERASED, AnswerRow, ConversationRow
from retrieval.chunking import plain_text

RELAY_NOTE = (
    "This customer wrote by direct message. **Replies in this thread are sent to them**, and "
    "theirs appear here. A reply that @mentions someone stays among staff."
)
_HEADLINES = {
    Reason.ASKED: "A customer asked for a person",
    Reason.UNHELPFUL: "A customer found my answer unhelpful and asked for a person",
    Reason.DECLINED: "I had no answer, and the customer asked for a person",
    Reason.TOPIC: "A customer raised a topic that always goes to a person",
}


def card_tag(handover_id: int) -> str:
    return f"handover:{handover_id}"


def card(handover: HandoverRow, conversation: ConversationRow, tried: Answer | None) -> Post:
    lines = [
        f"**{_HEADLINES[Reason(handover.reason)]}** · {where(conversation)}",
        quoted(literal(gist(handover.question, 500))),
        f"**What I tried:** {_what_was_tried(tried)}",
    ]
    if tickets := past_tickets(handover):
        lines += ["**Similar past tickets**", "\n".join(map(_ticket_line, tickets))]
    footnote, buttons = status(handover, conversation.silenced)
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


def reminder(handover: HandoverRow, conversation: ConversationRow, at: datetime) -> Post:
    minutes = max(1, round((at - handover.created_at).total_seconds() / 60))
    waited = f"{minutes // 60} h" if minutes >= 120 else f"{minutes} min"
    lines = [
        f"**Still unclaimed after {waited}** · {where(conversation)}",
        quoted(literal(gist(handover.question, 200))),
        *(["Replies in this thread are sent to the customer."] if conversation.direct else []),
    ]
    footnote, buttons = status(handover, conversation.silenced)
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


def redraw_cards(session: Session, handover: HandoverRow) -> None:
    """On each platform, the first post is the card and the others are its reminders."""
    conversation = session.get_one(ConversationRow, handover.conversation_id)
    seen = set()
    for parts in posts_tagged(session, card_tag(handover.id)):
        if parts[0].platform in seen:
            redraw(session, parts, reminder(handover, conversation, parts[0].created_at))
        else:
            redraw(session, parts, card(handover, conversation, tried_before(session, handover)))
        seen.add(parts[0].platform)


def tried_before(session: Session, handover: HandoverRow) -> Answer | None:
    row = session.get(AnswerRow, handover.answer_id or "")
    return load_answer(session, row.id).answer if row else None


def status(handover: HandoverRow, silenced: bool) -> tuple[str, tuple[Button, ...]]:
    """The card's footnote and buttons."""
    unclaimed = handover.state == HandoverState.OPEN
    offered = [
        (unclaimed, f"claim:{handover.id}", "Claim"),
        (handover.state != HandoverState.RESOLVED, f"resolve:{handover.id}", "Resolve"),
        (silenced, f"hand-back:{handover.conversation_id}", "Hand back to the bot"),
        (True, f"learn:handover:{handover.id}", "Save as answer"),
    ]
    buttons = [Button(action, label) for shown, action, label in offered if shown]
    if handover.answer_id:
        buttons.append(Button(f"learn:article:{handover.answer_id}", "Point at an article"))
    if handover.answer_id and handover.reason != Reason.DECLINED:
        buttons.append(Button(f"verify:{handover.answer_id}", "Verify sources"))
    for ticket in past_tickets(handover):
        buttons.append(Button(f"learn:ticket:{ticket.row_id}", f"Use ticket {gist(ticket.id, 20)}"))
    state = "unclaimed" if unclaimed else f"{handover.state} by {handover.agent}"
    silence = " · the bot is silent there" if silenced else ""
    return f"Handover {handover.id} · {state}{silence}", tuple(buttons)


def past_tickets(handover: HandoverRow) -> Sequence[PastTicket]:
    return [from_column(PastTicket, ticket) for ticket in handover.similar or ()]


def _what_was_tried(tried: Answer | None) -> str:
    if tried is None:
        return "nothing yet."
    if tried.text == ERASED:
        return ERASED
    sources = ", ".join(link_to(citation.label, citation.url) for citation in tried.citations)
    return {
        Outcome.ANSWERED: f"I answered from {sources}.",
        Outcome.SUGGESTED: f"I was unsure and suggested {sources}.",
        Outcome.FAILED: f"I failed with an error; `deskhand why {tried.id}` shows it.",
    }.get(tried.outcome, "I searched the help center and found no answer.")


def _ticket_line(ticket: PastTicket) -> str:
    name = link_to(f"{ticket.id}: {gist(ticket.title, 80)}", ticket.url)
    return f"- {name} — {literal(gist(plain_text(ticket.resolution), 280))}"
