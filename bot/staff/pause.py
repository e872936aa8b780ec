"""The one switch that stops the bot from answering in any chat."""

from sqlmodel import Session, col, select

from bot.chat import Button, Post
from bot.markdown import literal
from bot.staff.audit import ActionRefused, RowId, Step
from bot.staff.channel import tell_staff
from bot.staff.tables import ActionRow
from bot.store.tables import FlagRow

KIND = "pause"
_FLAG = "paused"
_STANDING = (
    select(ActionRow)
    .where(ActionRow.kind == KIND, col(ActionRow.undone_at).is_(None))
    .order_by(col(ActionRow.id).desc())
    .limit(1)
)


def pause(step: Step) -> ActionRow:
    if is_paused(step.session):
        raise ActionRefused("The bot is already paused.")
    done = step.record("Paused the bot everywhere.", paused=True)
    _switch_off(step, step.actor)
    return done


def resume(step: Step, id: RowId = 0) -> ActionRow:
    """`id` is the record of the pause that the agent means."""
    if not is_paused(step.session):
        raise ActionRefused("The bot is not paused.")
    if id and (standing := standing_pause(step.session)) and standing.id != id:
        raise ActionRefused(
            f"That pause is over, and {standing.actor} has paused the bot since. It stays paused. "
            "Ask them, and resume that pause if it should end."
        )
    _switch_on(step, step.actor)
    return step.record("Resumed the bot.", paused=False)


def undo(step: Step, done: ActionRow) -> None:
    later = step.session.exec(_STANDING.where(ActionRow.id > done.id)).first()
    if later or is_paused(step.session) != done.details["paused"]:
        state = "paused" if is_paused(step.session) else "resumed"
        who = later.actor if later else "Someone"
        raise ActionRefused(f"{who} has {state} the bot since, so nothing was undone.")
    (_switch_on if done.details["paused"] else _switch_off)(step, f"{step.actor}, with an undo")


def is_paused(session: Session) -> bool:
    return session.get(FlagRow, _FLAG) is not None


def standing_pause(session: Session) -> ActionRow | None:
    pauses = _STANDING.where(col(ActionRow.details)["paused"].as_boolean())
    return session.exec(pauses).first() if is_paused(session) else None


def _switch_off(step: Step, actor: str) -> None:
    step.session.add(FlagRow(name=_FLAG))
    standing = standing_pause(step.session)
    notice = Post(
        f"**Paused** by {literal(actor)}. I answer nobody until I am resumed, and what is "
        "asked meanwhile is left to you. Direct messages get a card here.",
        buttons=(Button(f"resume:{standing.id if standing else 0}", "Resume"),),
    )
    tell_staff(step.session, step.settings, notice)


def _switch_on(step: Step, actor: str) -> None:
    step.session.delete(step.session.get_one(FlagRow, _FLAG))
    notice = Post(f"**Resumed** by {literal(actor)}. I am answering again.")
    tell_staff(step.session, step.settings, notice)
