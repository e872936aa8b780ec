"""How a handover looks in the staff channel."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from sqlmodel import Session

from bot.answers import Answer, Outcome
from bot.chat import Button, Place, Post
from bot.markdown import gist, link_to, literal, quoted
from bot.staff.channel import duration, who_and_where
from bot.staff.handover.precedents import PastTicket
from bot.staff.handover.tickets import ticket_of
from bot.staff.tables import HandoverRow, HandoverState, HelpdeskTicketRow, Reason
from bot.store.answers import load_answer
from bot.store.conversations import is_silenced, latest_words
from bot.store.deliveries import enqueue, posts_tagged, redraw
from bot.store.json_columns import from_column
from bot.store.tables import ERASED, AnswerRow, ConversationRow, DeliveryRow
from retrieval.chunking import plain_text
from retrieval.documents import is_thread

MOST_LATEST = 4
RELAY_NOTE = (
    "This customer wrote by direct message, and what they write next appears here. To answer "
    "them, **start your reply with `send:`**. Anything else stays among staff."
)
_HEADLINES = {
    Reason.ASKED: "A customer asked for a person",
    Reason.UNHELPFUL: "A customer found my answer unhelpful and asked for a person",
    Reason.DECLINED: "I had no answer, and the customer asked for a person",
    Reason.TOPIC: "A customer raised a topic that always goes to a person",
    Reason.ACCOUNT: "A customer needs something done on their account",
    Reason.UPSET: "A customer is upset",
    Reason.OUTAGE: "A customer reports an outage",
    Reason.STUCK: "A customer is stuck, and I could not help",
    Reason.WAITING: "A customer is waiting to hear from the team",
    Reason.PAUSED: "A customer wrote while I was paused",
    Reason.ERROR: "I kept failing on this message, so it needs a person. The log has the cause",
}


def card_tag(handover_id: int) -> str:
    return f"handover:{handover_id}"


def card(session: Session, handover: HandoverRow, conversation: ConversationRow) -> Post:
    lines = _opening(session, handover, conversation, headline(handover), 500)
    lines += _helpdesk_lines(ticket_of(session, handover))
    return _post(session, handover, conversation, lines + findings(session, handover))


def headline(handover: HandoverRow) -> str:
    if handover.reopened_at:
        return "Reopened: the customer has written again"
    return _HEADLINES[Reason(handover.reason)]


def findings(session: Session, handover: HandoverRow) -> list[str]:
    """For staff alone."""
    lines = [f"**What I tried:** {_what_was_tried(tried_before(session, handover))}"]
    if tickets := past_tickets(handover):
        lines += ["**Similar past tickets**", "\n".join(map(_ticket_line, tickets))]
    return lines


def reminder(
    session: Session, handover: HandoverRow, conversation: ConversationRow, at: datetime
) -> Post:
    since = handover.opened_at if at > handover.opened_at else handover.created_at
    headline = f"Still unclaimed after {duration(at - since)}"
    lines = _opening(session, handover, conversation, headline, 200)
    return _post(session, handover, conversation, lines)


def current_posts(session: Session, handover: HandoverRow) -> list[list[DeliveryRow]]:
    """Its card and reminders, since it was last opened."""
    posts = posts_tagged(session, card_tag(handover.id))
    return [parts for parts in posts if parts[0].created_at >= handover.opened_at]


def redraw_cards(session: Session, handover: HandoverRow, reminders_too: bool = True) -> None:
    """On each platform, the first post since each opening is a card. The others are reminders."""
    conversation = session.get_one(ConversationRow, handover.conversation_id)
    seen = set()
    for parts in posts_tagged(session, card_tag(handover.id)):
        first = parts[0]
        opening = (first.platform, first.created_at >= handover.opened_at)
        if opening not in seen and (opening[1] or reminders_too):
            redraw(session, parts, card(session, handover, conversation))
        elif reminders_too:
            redraw(session, parts, reminder(session, handover, conversation, first.created_at))
        seen.add(opening)


def note_under_card(
    session: Session, handover_id: int, markdown: str, repeats: int | None = None
) -> None:
    handover = session.get(HandoverRow, handover_id)
    firsts = [parts[0] for parts in current_posts(session, handover)] if handover else []
    if posted := next((first for first in firsts if first.message_id), None):
        place = Place(posted.place["channel"], posted.message_id, title=f"Handover {handover_id}")
        enqueue(session, posted.platform, place, Post(markdown), repeats=repeats)


def tried_before(session: Session, handover: HandoverRow) -> Answer | None:
    row = session.get(AnswerRow, handover.answer_id or "")
    return load_answer(session, row.id).answer if row else None


def status(handover: HandoverRow, silenced: bool) -> tuple[str, tuple[Button, ...]]:
    """The card's footnote and buttons."""
    unclaimed = handover.state == HandoverState.OPEN
    offered = [
        (unclaimed, f"claim:{handover.id}", "Claim"),
        (handover.state != HandoverState.RESOLVED, f"resolve:{handover.id}", "Resolve"),
        (handover.state != HandoverState.RESOLVED, f"write:{handover.id}", "Reply to customer"),
        (silenced, f"hand-back:{handover.conversation_id}", "Hand back to the bot"),
        (True, f"learn:handover:{handover.id}", "Save as answer"),
    ]
    buttons = [Button(action, label) for shown, action, label in offered if shown]
    if handover.answer_id:
        buttons.append(Button(f"learn:article:{handover.answer_id}", "Point at an article"))
    if handover.answer_id and handover.reason != Reason.DECLINED:
        buttons.append(Button(f"verify:{handover.answer_id}", "Verify sources"))
    for ticket in past_tickets(handover):
        label = (
            f"“{gist(ticket.title, 24)}”"
            if is_thread(ticket.id)
            else f"ticket {gist(ticket.id, 20)}"
        )
        buttons.append(Button(f"learn:ticket:{ticket.row_id}", f"Use {label}"))
    state = "unclaimed" if unclaimed else f"{handover.state} by {handover.agent}"
    silence = " · the bot is silent there" if silenced else ""
    return f"Handover {handover.id} · {state}{silence}", tuple(buttons)


def past_tickets(handover: HandoverRow) -> Sequence[PastTicket]:
    return [from_column(PastTicket, ticket) for ticket in handover.similar or ()]


def _opening(
    session: Session, handover: HandoverRow, conversation: ConversationRow, headline: str, most: int
) -> list[str]:
    who = who_and_where(conversation, handover.customer_name, handover.channel_name)
    first = gist(handover.question, most)
    lines = [f"**{headline}** · {who}", quoted(literal(first))]
    latest = [gist(words, most) for words in latest_words(session, conversation, MOST_LATEST)]
    since = takewhile(lambda words: words.removesuffix("…") not in first, reversed(latest))
    if new := [literal(words) for words in since]:
        lines += ["**Their latest words**", quoted("\n\n".join(reversed(new)))]
    return lines


def _post(
    session: Session, handover: HandoverRow, conversation: ConversationRow, lines: list[str]
) -> Post:
    footnote, buttons = status(handover, is_silenced(session, conversation))
    return Post("\n\n".join(lines), footnote=footnote, buttons=buttons)


def _helpdesk_lines(ticket: HelpdeskTicketRow | None) -> list[str]:
    if ticket is None or not (ticket.number or ticket.error):
        return []
    opened = link_to(ticket.label, ticket.url) if ticket.number else "no ticket"
    trouble = f" · {literal(gist(ticket.error, 500))}" if ticket.error else ""
    return [f"**Helpdesk:** {opened}{trouble}"]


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
    known_as = "Thread" if is_thread(ticket.id) else ticket.id
    name = link_to(f"{known_as}: {gist(ticket.title, 80)}", ticket.url)
    return f"- {name} — {literal(gist(plain_text(ticket.resolution), 280))}"
