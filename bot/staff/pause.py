"""The one switch that stops the bot from answering in any chat."""

from sqlmodel import Session

from bot.chat import Button, Post
from bot.markdown import literal
from bot.staff.audit import ActionRefused, Step
from bot.staff.channel import tell_staff
from bot.staff.tables import ActionRow
from bot.store.tables import FlagRow

_FLAG = "paused"


def pause(step: Step) -> ActionRow:
    if not _switch(step, True, step.actor):
        raise ActionRefused("The bot is already paused.")
    return step.record("Paused the bot everywhere.", paused=True)


def resume(step: Step) -> ActionRow:
    if not _switch(step, False, step.actor):
        raise ActionRefused("The bot is not paused.")
    return step.record("Resumed the bot.", paused=False)


def undo(step: Step, done: ActionRow) -> None:
    _switch(step, not done.details["paused"], "an undo")


def is_paused(session: Session) -> bool:
    return session.get(FlagRow, _FLAG) is not None


def _switch(step: Step, paused: bool, actor: str) -> bool:
    """False if it was so already."""
    if is_paused(step.session) == paused:
        return False
    if paused:
        step.session.add(FlagRow(name=_FLAG))
        notice = Post(
            f"**Paused** by {literal(actor)}. I answer nobody until I am resumed, and what is "
            "asked meanwhile is left to you. Direct messages get a card here.",
            buttons=(Button("resume", "Resume"),),
        )
    else:
        step.session.delete(step.session.get_one(FlagRow, _FLAG))
        notice = Post(f"**Resumed** by {literal(actor)}. I am answering again.")
    tell_staff(step.session, step.settings, notice)
    return True
