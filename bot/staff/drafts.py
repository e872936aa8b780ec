"""Shadow mode: answers wait for an agent to send or discard them."""

from sqlmodel import Session

from bot.answers import Answer
from bot.chat import Button, Place, Post
from bot.markdown import gist, literal, quoted
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, Step, stored
from bot.staff.channel import tell_staff, where
from bot.staff.tables import ActionRow, DraftRow, DraftState
from bot.store.deliveries import (
    enqueue,
    parts_of_answer,
    posts_tagged,
    redraw,
    set_banner,
    set_status,
)
from bot.store.json_columns import from_column, to_column
from bot.store.tables import AnswerRow, ConversationRow


def send(step: Step, id: str) -> ActionRow:
    draft = _settle(step, id, DraftState.SENT)
    place, post = from_column(Place, draft.place), from_column(Post, draft.post)
    enqueue(step.session, draft.platform, place, post, id)
    step.session.get_one(AnswerRow, id).shown = True
    return step.record(f"Sent draft {id}.", draft=id)


def discard(step: Step, id: str) -> ActionRow:
    _settle(step, id, DraftState.DISCARDED)
    return step.record(f"Discarded draft {id}.", draft=id)


def undo(step: Step, done: ActionRow) -> None:
    """A discarded draft waits again. One that was sent is marked as withdrawn."""
    session, answer_id = step.session, done.details["draft"]
    draft = stored(session, DraftRow, answer_id, "Draft")
    if draft.state == DraftState.SENT:
        set_banner(session, parts_of_answer(session, answer_id), step.phrases("withdrawn"))
        set_status(session, draft_tag(answer_id), f"Draft {answer_id} · withdrawn", ())
    else:
        draft.state = DraftState.WAITING.value
        set_status(session, draft_tag(answer_id), *_waiting_status(answer_id))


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
    card = _card(session, answer.id)
    tell_staff(session, settings, card, near=platform, tag=draft_tag(answer.id))


def redraw_draft(session: Session, answer_id: str) -> None:
    for parts in posts_tagged(session, draft_tag(answer_id)):
        redraw(session, parts, _card(session, answer_id))


def draft_tag(answer_id: str) -> str:
    return f"draft:{answer_id}"


def _card(session: Session, answer_id: str) -> Post:
    answer = session.get_one(AnswerRow, answer_id)
    post = from_column(Post, session.get_one(DraftRow, answer_id).post)
    lines = [
        f"**Draft reply** · {where(session.get_one(ConversationRow, answer.conversation_id))}",
        quoted(literal(gist(answer.question, 500))),
        post.text,
    ]
    return Post("\n\n".join(lines), post.references, *_waiting_status(answer_id))


def _waiting_status(answer_id: str) -> tuple[str, tuple[Button, ...]]:
    buttons = (
        Button(f"send:{answer_id}", "Send"),
        Button(f"discard:{answer_id}", "Discard"),
        Button(f"verify:{answer_id}", "Verify sources"),
    )
    return f"Draft {answer_id} · the customer has not seen it", buttons


def _settle(step: Step, answer_id: str, state: DraftState) -> DraftRow:
    draft = stored(step.session, DraftRow, answer_id, "Draft")
    if draft.state != DraftState.WAITING:
        raise ActionRefused(f"Draft {answer_id} has been {draft.state} already.")
    draft.state = state.value
    footnote = f"Draft {answer_id} · {state} by {step.actor}"
    set_status(step.session, draft_tag(answer_id), footnote, ())
    return draft
