"""Shadow mode: answers wait for an agent to send or discard them."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from bot.answers import Answer
from bot.chat import Button, Place, Post
from bot.markdown import gist, literal, quoted
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, record
from bot.staff.channel import tell_staff, where
from bot.staff.tables import ActionRow, DraftRow, DraftState
from bot.store.deliveries import enqueue, parts_of_answer, set_banner, set_status
from bot.store.json_columns import from_column, to_column
from bot.store.tables import AnswerRow, ConversationRow
from storage.database import Database


@dataclass(frozen=True)
class Draft:
    answer: AnswerRow
    link: str | None


class Drafts:
    def __init__(self, database: Database, phrases: Phrases) -> None:
        self._database = database
        self._phrases = phrases

    def waiting(self) -> list[Draft]:
        statement = (
            select(AnswerRow, ConversationRow.link)
            .join(ConversationRow)
            .join(DraftRow, col(DraftRow.answer_id) == AnswerRow.id)
            .where(DraftRow.state == DraftState.WAITING)
            .order_by(col(AnswerRow.created_at))
        )
        with self._database.reading() as session:
            return [Draft(*found) for found in session.exec(statement)]

    def send(self, answer_id: str, actor: str) -> ActionRow:
        with self._database.writing("drafts") as session:
            draft = _settle(session, answer_id, DraftState.SENT, actor)
            place, post = from_column(Place, draft.place), from_column(Post, draft.post)
            enqueue(session, draft.platform, place, post, answer_id)
            session.get_one(AnswerRow, answer_id).shown = True
            return record(session, "draft", actor, f"Sent draft {answer_id}.", draft=answer_id)

    def discard(self, answer_id: str, actor: str) -> ActionRow:
        with self._database.writing("drafts") as session:
            _settle(session, answer_id, DraftState.DISCARDED, actor)
            return record(session, "draft", actor, f"Discarded draft {answer_id}.", draft=answer_id)

    def undo(self, action: ActionRow) -> None:
        """A discarded draft waits again. One that was sent is marked as withdrawn."""
        answer_id = action.details["draft"]
        with self._database.writing("drafts") as session:
            draft = session.get(DraftRow, answer_id)
            if draft is None:
                raise ActionRefused(f"Draft {answer_id} is no longer stored.")
            if draft.state == DraftState.SENT:
                set_banner(session, parts_of_answer(session, answer_id), self._phrases("withdrawn"))
                set_status(session, f"draft:{answer_id}", f"Draft {answer_id} · withdrawn", ())
            else:
                draft.state = DraftState.WAITING.value
                set_status(session, f"draft:{answer_id}", *_waiting_status(answer_id))


def hold_back(
    session: Session,
    settings: BotSettings,
    conversation: ConversationRow,
    place: Place,
    answer: Answer,
    post: Post,
) -> None:
    platform = conversation.platform
    session.add(
        DraftRow(
            answer_id=answer.id, platform=platform, place=to_column(place), post=to_column(post)
        )
    )
    lines = [
        f"**Draft reply** · {where(conversation)}",
        quoted(literal(gist(answer.question.text, 500))),
        post.text,
    ]
    card = Post("\n\n".join(lines), post.references, *_waiting_status(answer.id))
    tell_staff(session, settings, card, near=platform, tag=f"draft:{answer.id}")


def _waiting_status(answer_id: str) -> tuple[str, tuple[Button, ...]]:
    buttons = (
        Button(f"send:{answer_id}", "Send"),
        Button(f"discard:{answer_id}", "Discard"),
        Button(f"verify:{answer_id}", "Verify sources"),
    )
    return f"Draft {answer_id} · the customer has not seen it", buttons


def _settle(session: Session, answer_id: str, state: DraftState, actor: str) -> DraftRow:
    draft = session.get(DraftRow, answer_id)
    if draft is None:
        raise ActionRefused(f"Draft {answer_id} is no longer stored.")
    if draft.state != DraftState.WAITING:
        raise ActionRefused(f"Draft {answer_id} has been {draft.state} already.")
    draft.state = state.value
    set_status(session, f"draft:{answer_id}", f"Draft {answer_id} · {state} by {actor}", ())
    return draft
