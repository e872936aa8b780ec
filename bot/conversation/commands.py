"""The few words that, said to the bot by an agent, are orders rather than questions."""

import re
from collections.abc import Callable

from sqlmodel import Session

from bot.chat import Button, Message, Place, Post
from bot.markdown import literal
from bot.settings import BotSettings
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused, actor_of
from bot.staff.handover.relay import handover_above, tag_above
from bot.staff.pause import is_paused
from bot.staff.status import HELP, status_of
from bot.store.conversations import conversation_around
from bot.store.deliveries import enqueue
from bot.store.tables import ClickRow, ConversationRow
from storage.database import Database

# These only offer a button: anyone may see the reply, and what the button shows is private.
_OFFERS = {
    "console": r"(?:open |link to )?(?:the )?(?:console|dashboard)(?: link)?",
    "learn": r"learn(?: this)?|save (?:this )?as (?:an )?answer",
}
_REPORTS = {"help": r"help|commands", "status": r"status", "report": r"(?:weekly )?report"}
_NOTICE = re.compile(r"\s*incident\s*(?::(.*))?", re.IGNORECASE | re.DOTALL)
_ALL_CLEAR = re.compile(r"\s*all[ -]clear\b(?:\s*:(.*)|[^?]*)", re.IGNORECASE | re.DOTALL)
_WITH_A_NOTICE = {"incident": _NOTICE, "all-clear": _ALL_CLEAR}
_REPLIES = {"hand-back": "I'm answering in this conversation again."}


class Commands:
    def __init__(
        self, database: Database, desk: Desk, settings: BotSettings, report: Callable[[], str]
    ) -> None:
        self._database = database
        self._desk = desk
        self._settings = settings
        self._report = report
        self._words = (
            _OFFERS | _REPORTS | {a.name: a.words for a in desk.actions.values() if a.words}
        )

    def named_in(self, message: Message) -> str | None:
        if not (message.to_bot or message.direct):
            return None
        for name, pattern in _WITH_A_NOTICE.items():
            if pattern.fullmatch(message.text):
                return name
        if len(message.text) > 40:
            return None
        said = " ".join(re.findall(r"\w+", message.text.lower().replace("please", "")))
        return next(
            (name for name, words in self._words.items() if re.fullmatch(words, said)), None
        )

    def obey(self, name: str, message: Message) -> None:
        claim = ClickRow(platform=message.platform, id=f"{message.channel}:{message.id}")
        thread = message.thread or message.id
        place = Place(message.channel, thread, message.text, message.direct, message.reply_token)
        with self._desk.transaction(name) as session:
            if not self._database.insert_new(session, claim):
                return
            try:
                reply = self._carry_out(session, name, message)
            except ActionRefused as refusal:
                reply = Post(literal(str(refusal)))
            enqueue(session, message.platform, place, reply)

    def _carry_out(self, session: Session, name: str, message: Message) -> Post:
        if name == "console":
            button = Button("console", "Get my sign-in link (staff)")
            return Post("Only the person who presses this sees the link.", buttons=(button,))
        if name in _REPORTS:
            return self._tell(session, name, message)
        if name in _WITH_A_NOTICE:
            return self._on_incident(session, name, message)
        conversation = _conversation_of(session, message)
        if name == "resume" and conversation and conversation.silenced and not is_paused(session):
            name = "hand-back"
        # The `id` of `resume` names a pause.
        takes_id = name == "learn" or (
            name != "resume" and "id" in self._desk.actions[name].check.model_fields
        )
        where = {"id": conversation.id} if conversation and takes_id else {}
        if takes_id and not where:
            raise ActionRefused("Say that in a customer's thread, or under a handover card.")
        if name == "learn":
            button = Button(f"learn:thread:{where['id']}", "Save as answer (staff)")
            return Post("You can edit the text before it is saved.", buttons=(button,))
        done = self._desk.perform_in(session, name, actor_of(message.author), where)
        return Post(_REPLIES.get(name) or literal(done.summary))

    def _tell(self, session: Session, name: str, message: Message) -> Post:
        if name == "help":
            return Post(HELP)
        if message.direct or message.channel == self._settings.staff_channel(message.platform):
            return Post(self._report() if name == "report" else status_of(session))
        button = Button(name, f"Show the {name} (staff)")
        return Post(
            "Customers read along here, so only the one who presses sees it.", (), "", (button,)
        )

    def _on_incident(self, session: Session, name: str, message: Message) -> Post:
        kind, incident_id, *_ = f"{tag_above(session, message)}:".split(":")
        arguments = {"id": incident_id} if kind == "incident" else {}
        written = _WITH_A_NOTICE[name].fullmatch(message.text)
        if written and (notice := (written[1] or "").strip()):
            arguments["notice"] = notice
        done = self._desk.perform_in(session, name, actor_of(message.author), arguments)
        return Post(literal(done.summary))


def _conversation_of(session: Session, message: Message) -> ConversationRow | None:
    if handover := handover_above(session, message):
        return session.get(ConversationRow, handover.conversation_id)
    return conversation_around(session, message)
