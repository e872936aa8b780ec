"""The steps from a ticket's conversation to what is stored of it."""

import re
from collections import Counter
from dataclasses import dataclass
from textwrap import shorten

from retrieval.redaction import Redactor
from sync.source import Reply, Ticket
from sync.tickets.customer_quotes import without_customer_quotes
from sync.tickets.mail import bare_subject, is_auto_reply, opening_text, reply_text
from sync.tickets.signatures import MessageParts, message_of
from sync.tickets.solution import solution_of

_TITLE_LENGTH = 80


@dataclass(frozen=True)
class Precedent:
    title: str
    problem: str
    resolution: str
    redactions: Counter[str]


def precedent_of(ticket: Ticket, redactor: Redactor) -> Precedent | None:
    """None when the ticket states no problem, or no agent's reply says what solved it."""
    opening = message_of(opening_text(ticket.description))
    names = [*ticket.names, *opening.signed]
    conversation: list[Reply] = []
    for reply in ticket.replies:
        text = reply_text(reply.text, by_agent=reply.by_agent)
        if not is_auto_reply(text):
            message = message_of(text)
            names += [*message.signed, *message.greeted]
            conversation.append(Reply(message.body, reply.by_agent))

    solution = solution_of(conversation, is_only_reply=len(ticket.replies) == 1)
    if solution is None:
        return None
    subject = bare_subject(ticket.subject)
    earlier = [reply.text for reply in conversation[: solution.position] if not reply.by_agent]
    resolution = without_customer_quotes(solution.text, [subject, opening.body, *earlier])

    texts = (subject, _problem(opening, earlier), resolution)
    title, problem, answer = (redactor.redact(text, names) for text in texts)
    if not (title.text or problem.text) or not re.search(r"\w", answer.text):
        return None
    return Precedent(
        title=title.text or shorten(problem.text[:1000], _TITLE_LENGTH, placeholder="…"),
        problem=problem.text or title.text,
        resolution=answer.text,
        redactions=title.counts + problem.counts + answer.counts,
    )


def _problem(opening: MessageParts, earlier: list[str]) -> str:
    """The detail that identifies a problem often comes only when the agent asks for it."""
    return "\n\n".join(filter(None, [opening.body, *earlier]))
