"""How a handover looks in the staff channel."""

from collections.abc import Sequence

from bot.answers import Answer, Outcome
from bot.chat import Button, Post
from bot.markdown import gist, link_to, literal, quoted
from bot.staff.channel import where
from bot.staff.handover.precedents import PastTicket
from bot.staff.tables import HandoverRow, HandoverState, Reason
from bot.store.json_columns import from_column
from bot.store.tables import ConversationRow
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


def reminder(handover: HandoverRow, conversation: ConversationRow, minutes: int) -> Post:
    waited = f"{minutes // 60} h" if minutes >= 120 else f"{minutes} min"
    lines = [
        f"**Still unclaimed after {waited}** · {where(conversation)}",
        quoted(literal(gist(handover.question, 200))),
        *(["Replies in this thread are sent to the customer."] if conversation.direct else []),
    ]
    footnote, buttons = status(handover, conversation.silenced)
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


def status(handover: HandoverRow, silenced: bool) -> tuple[str, tuple[Button, ...]]:
    """The card's footnote and buttons."""
    unclaimed = handover.state == HandoverState.OPEN
    offered = [
        (unclaimed, "claim", "Claim"),
        (handover.state != HandoverState.RESOLVED, "resolve", "Resolve"),
        (silenced, "handback", "Hand back to the bot"),
        (True, "learn:handover", "Save as answer"),
    ]
    buttons = [Button(f"{name}:{handover.id}", label) for shown, name, label in offered if shown]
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
    sources = ", ".join(link_to(citation.label, citation.url) for citation in tried.citations)
    return {
        Outcome.ANSWERED: f"I answered from {sources}.",
        Outcome.SUGGESTED: f"I was unsure and suggested {sources}.",
        Outcome.FAILED: f"I failed with an error; `deskhand why {tried.id}` shows it.",
    }.get(tried.outcome, "I searched the help center and found no answer.")


def _ticket_line(ticket: PastTicket) -> str:
    name = link_to(f"{ticket.id}: {gist(ticket.title, 80)}", ticket.url)
    return f"- {name} — {literal(gist(plain_text(ticket.resolution), 280))}"
