"""Finds the problem in a thread, and the reply that solved it."""

from bot.past_threads import PastThread
from sync.identities import user_identity
from sync.source import Reply, Ticket
from sync.tickets.solution import solution_of


def ticket_of(thread: PastThread) -> Ticket | None:
    """None unless the thread holds a problem and a reply that solved it."""
    opening, asker = thread.opening, thread.opening.author.id
    said = [
        each
        for each in thread.messages[1:]
        if each.by_staff or each.ticked or each.message.author.id == asker
    ]
    replies = [Reply(each.message.text, each.message.author.id != asker) for each in said]
    solution = solution_of(replies, is_only_reply=False)
    if solution is None or thread.messages[0].by_staff:
        return None
    chosen = [said[at].message for at in solution.positions]
    return Ticket(
        id=thread.document_id,
        subject=opening.title,
        description=opening.text,
        replies=(Reply(solution.text, by_agent=True),),
        names=tuple({each.message.author.name: 0 for each in thread.messages}),
        requester=user_identity(asker),
        aliases=tuple(user_identity(each.author.id) for each in chosen),
        url=opening.link,
        updated_at=chosen[-1].sent_at,
    )
