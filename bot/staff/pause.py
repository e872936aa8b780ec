"""The one switch that stops the bot from answering in any chat."""

from sqlmodel import Session

from bot.chat import Button, Post
from bot.markdown import literal
from bot.settings import BotSettings
from bot.staff.audit import ActionRefused, record
from bot.staff.channel import tell_staff
from bot.staff.tables import ActionRow
from bot.store.tables import FlagRow
from storage.database import Database

_FLAG = "paused"


class Pause:
    def __init__(self, database: Database, settings: BotSettings) -> None:
        self._database = database
        self._settings = settings

    def is_on(self) -> bool:
        with self._database.reading() as session:
            return is_paused(session)

    def set(self, paused: bool, actor: str) -> ActionRow:
        with self._database.writing(_FLAG) as session:
            if is_paused(session) == paused:
                raise ActionRefused(f"The bot is {'already' if paused else 'not'} paused.")
            self._switch(session, paused, actor)
            summary = "Paused the bot everywhere." if paused else "Resumed the bot."
            return record(session, "pause", actor, summary, paused=paused)

    def undo(self, action: ActionRow) -> None:
        with self._database.writing(_FLAG) as session:
            if is_paused(session) == action.details["paused"]:
                self._switch(session, not action.details["paused"], "an undo")

    def _switch(self, session: Session, paused: bool, actor: str) -> None:
        if paused:
            session.add(FlagRow(name=_FLAG))
            notice = Post(
                f"**Paused** by {literal(actor)}. I answer nobody until I am resumed, and what is "
                "asked meanwhile is left to you.",
                buttons=(Button("resume", "Resume"),),
            )
        else:
            session.delete(session.get_one(FlagRow, _FLAG))
            notice = Post(f"**Resumed** by {literal(actor)}. I am answering again.")
        tell_staff(session, self._settings, notice)


def is_paused(session: Session) -> bool:
    return session.get(FlagRow, _FLAG) is not None
