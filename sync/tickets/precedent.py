"""The steps from a ticket's conversation to what is stored of it."""

import re
from collections import Counter
from dataclasses import dataclass
from textwrap import shorten

from retrieval.redaction import Redactor
from retrieval.redaction.emails import ROLE_MAILBOXES
from sync.source import Reply, Ticket
from sync.tickets.customer_quotes import customer_quote_remover
from sync.tickets.exchanges import (
    joined_answers,
    needs_questions,
    until_addition,
    with_questions,
    without_courtesies,
)
from sync.tickets.inline import CustomerWords, Exchange, exchanges_in
from sync.tickets.mail import (
    bare_subject,
    customer_text,
    is_auto_reply,
    opening_text,
)
from sync.tickets.signatures import MessageParts, message_of
from sync.tickets.solution import solution_of

_TITLE_LENGTH = 80


@dataclass(frozen=True)
class Precedent:
    title: str
    problem: str
    resolution: str
    redactions: Counter[str]
    signed: tuple[str, ...] = ()
    """The full name under the opening message, by which its writer can be erased."""


def precedent_of(ticket: Ticket, redactor: Redactor) -> Precedent | None:
    """None when the ticket states no problem, or no agent's reply says what solved it."""
    opening = message_of(opening_text(ticket.description), ticket.names)
    names = [*ticket.names, *opening.signed, *_names_in_address(ticket)]
    customer = CustomerWords()
    customer.add(f"{ticket.subject}\n{ticket.description}")
    conversation: list[Reply] = []
    exchanges: list[list[Exchange]] = []
    for reply in ticket.replies:
        if reply.by_agent:
            parts = until_addition(exchanges_in(reply.text, customer))
        else:
            parts = [Exchange("", customer_text(reply.text))]
            customer.add(parts[0].answer)
        if not is_auto_reply(joined_answers(parts)):
            parts, named = without_courtesies(parts, names)
            names += [name for name in named if name not in names]
            conversation.append(Reply(joined_answers(parts), reply.by_agent))
            exchanges.append(parts)

    is_only_reply = len(ticket.replies) == 1 and not ticket.is_thread
    solution = solution_of(conversation, is_only_reply=is_only_reply)
    if solution is None:
        return None
    subject = bare_subject(ticket.subject)
    earlier = [reply.text for reply in conversation[: solution.positions[0]] if not reply.by_agent]
    said = [subject, opening.body, *earlier]
    parts = [part for position in solution.positions for part in exchanges[position]]
    if needs_questions(parts, [opening.body, *earlier]):
        resolution = with_questions(parts, said)
    else:
        resolution = customer_quote_remover(said)(solution.text)

    texts = (subject, _problem(opening, earlier), resolution)
    title, problem, answer = (redactor.redact(text, names) for text in texts)
    if not (title.text or problem.text) or not re.search(r"\w", answer.text):
        return None
    return Precedent(
        title=title.text or shorten(problem.text[:1000], _TITLE_LENGTH, placeholder="…"),
        problem=problem.text or title.text,
        resolution=answer.text,
        redactions=title.counts + problem.counts + answer.counts,
        signed=tuple(name for name in opening.signed if " " in name),
    )


def _names_in_address(ticket: Ticket) -> list[str]:
    """Jane and Doe for jane.doe@, where the ticket writes them as names and never as words."""
    address = next(
        (each for each in (ticket.requester, *ticket.aliases) if "@" in (each or "")), ""
    )
    mailbox = (address or "").partition("@")[0].lower()
    parts = re.findall(r"[^\W\d_]{3,}", mailbox)
    texts = [ticket.subject, ticket.description, *(reply.text for reply in ticket.replies)]
    words = {word for text in texts for word in text.split() if "@" not in word} if parts else ()
    written = {word.strip(".,;:!?()*") for word in words}
    is_personal = ROLE_MAILBOXES.isdisjoint(parts) and {".", "_"} & set(mailbox)
    names = [part.title() for part in parts if part.title() in written and part not in written]
    return [" ".join(names)] if names and is_personal else []


def _problem(opening: MessageParts, earlier: list[str]) -> str:
    """The detail that identifies a problem often comes only when the agent asks for it."""
    return "\n\n".join(filter(None, [opening.body, *earlier]))
