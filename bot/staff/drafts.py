"""Shadow mode: answers wait for an agent to send, edit or discard them."""

from dataclasses import replace

from sqlmodel import Session

from bot.answers import Answer, Outcome
from bot.chat import Button, Place, Post
from bot.markdown import gist, literal, quoted
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, Step, stored
from bot.staff.channel import tell_staff, where
from bot.staff.citation_checks import stale_sources
from bot.staff.handover.handovers import locked_conversation
from bot.staff.masking import masked
from bot.staff.tables import ActionRow, Cause, DraftRow, DraftState, QuoteCheckRow
from bot.store.deliveries import (
    enqueue,
    parts_of_answer,
    posts_tagged,
    redraw,
    set_banner,
    set_status,
)
from bot.store.json_columns import from_column, to_column
from bot.store.tables import AnswerRow, ConversationRow, ThreadState
from bot.store.visits import STATE_AFTER, set_state

_SINCE = {
    Cause.CHANGED: "has changed",
    Cause.GONE: "has been removed or made staff-only",
    Cause.OUTDATED: "has been marked outdated",
}


def send(step: Step, id: str, text: str = "") -> ActionRow:
    """With `text`, the agent's wording takes the place of the bot's."""
    session, draft = step.session, _settle(step, id, DraftState.SENT)
    answer, post = session.get_one(AnswerRow, id), from_column(Post, draft.post)
    state = STATE_AFTER.get(Outcome(answer.outcome), ThreadState.UNSURE)
    safe = masked(text, public=[post.text])
    [text] = safe.texts
    is_edited = bool(text) and text.split() != post.text.split()
    post = _without_stale_sources(session, answer, post, text if is_edited else post.text)
    if is_edited:
        buttons = tuple(each for each in post.buttons if not each.action.startswith("pick:"))
        post, state = replace(post, text=text, footnote="", buttons=buttons), ThreadState.ANSWERED
        draft.post, answer.text = to_column(post), text
        redraw_draft(session, id)
    enqueue(session, draft.platform, from_column(Place, draft.place), post, id)
    answer.shown = True
    set_state(
        session, locked_conversation(step.database, session, answer.conversation_id or 0), state
    )
    summary = f"{'Edited and sent' if is_edited else 'Sent'} draft {id}.{safe.note}"
    return step.record(summary, draft=id)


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


def supersede(session: Session, answer_id: str) -> None:
    draft = session.get(DraftRow, answer_id)
    if draft and draft.state == DraftState.WAITING:
        draft.state = DraftState.DISCARDED.value
        set_status(
            session, draft_tag(answer_id), f"Draft {answer_id} · the question was edited", ()
        )


def redraw_draft(session: Session, answer_id: str) -> None:
    for parts in posts_tagged(session, draft_tag(answer_id)):
        redraw(session, parts, _card(session, answer_id))


def draft_tag(answer_id: str) -> str:
    return f"draft:{answer_id}"


def _without_stale_sources(session: Session, answer: AnswerRow, post: Post, text: str) -> Post:
    """A draft may wait for days. Refuses a `text` that repeats what can no longer be given."""
    stale = stale_sources(session, answer.id)
    for each in stale:
        if each.is_quoted and (text == post.text or each.shows_in(text)):
            raise ActionRefused(
                f"Not sent: since this draft was written, “{each.cited.title}” "
                f"{_SINCE[each.cause]}. Edit the reply so that it no longer rests on that, or "
                "discard it."
            )
        # The agent has written around it, so there is nothing to recall.
        session.merge(QuoteCheckRow(answer_id=answer.id, number=each.cited.number, seen=each.state))
    gone = {each.cited.number for each in stale if each.cause is not Cause.CHANGED}
    picks = {f"pick:{answer.id}:{number}" for number in gone}
    return replace(
        post,
        references=tuple(each for each in post.references if each.number not in gone),
        buttons=tuple(each for each in post.buttons if each.action not in picks),
    )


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
        Button(f"edit:{answer_id}", "Edit"),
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
