"""From a thread to what a source reports of it."""

from collections.abc import Iterable

from bot.history.solved import Unsolved, solution_in
from bot.history.threads import PastThread
from retrieval.documents import DocumentKey
from sync.identities import user_identity
from sync.source import Gone, Reply, Ticket, Upsert


def report_on(thread: PastThread, names: Iterable[str] = ()) -> Upsert | Gone:
    """`names` are those of its people, beside what their messages say."""
    solved, opening = solution_in(thread), thread.opening
    if isinstance(solved, Unsolved):
        return Gone(DocumentKey(thread.id), solved.reason, where=opening.link)
    shown = (each.message.author.name for each in thread.messages)
    asked = (text for message in solved.asked for text in (message.quoted, message.text))
    ticket = Ticket(
        id=thread.id,
        subject=opening.title,
        description="\n\n".join(filter(None, asked)),
        replies=(Reply(solved.text, by_agent=True),),
        names=tuple(filter(None, dict.fromkeys([*shown, *names]))),
        requester=user_identity(opening.author.id),
        aliases=tuple(user_identity(reply.author.id) for reply in solved.replies),
        url=opening.link,
        updated_at=solved.replies[-1].sent_at,
    )
    return Upsert(ticket)
