"""What a thread must not be answered from: itself, and whatever was made of it."""

import re
from itertools import pairwise

from sqlmodel import Session, col, select

from bot.history.threads import PastThread
from bot.staff.closures import answered_by
from bot.store.tables import AnswerRow, ConversationRow
from retrieval.documents import APPROVED_SOURCE, Unseen, digest
from retrieval.tables import DocumentRow, PassageRow, WordingRow

# An approved answer with this much of its wording from the thread's replies came from them.
COPIED = 0.5


class OwnMaterial:
    def __init__(self, session: Session) -> None:
        approved = session.exec(select(DocumentRow).filter_by(source=APPROVED_SOURCE))
        self._approved = [
            (row.id, row.stored_at, _pairs(row.text), set(answered_by(session, row.external_id)))
            for row in approved.all()
        ]

    def of(self, session: Session, thread: PastThread, wording: str | None) -> Unseen:
        opening = thread.opening
        answers = (
            select(AnswerRow.id)
            .join(ConversationRow)
            .filter_by(platform=opening.platform, channel=opening.channel, thread=opening.id)
        )
        origins = {thread.id, *session.exec(answers)}
        replies = _pairs("\n".join(each.message.text for each in thread.messages[1:]))
        documents = set(session.exec(select(DocumentRow.id).filter_by(external_id=thread.id)))
        for row_id, stored_at, own, written_for in self._approved:
            is_copied = stored_at > opening.sent_at and len(own & replies) > COPIED * len(own)
            if is_copied or written_for & origins:
                documents.add(row_id)
        passages = select(PassageRow.id, PassageRow.document_id)
        taught = select(WordingRow.match_hash).where(col(WordingRow.answer_id).in_(origins))
        return Unseen(
            dict(session.exec(passages.where(col(PassageRow.document_id).in_(documents))).all()),
            frozenset({*session.exec(taught), digest(wording or "")}),
        )


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text.casefold())))
