"""The few words that, said to the bot by an agent, are orders rather than questions."""

import re

from sqlmodel import Session

from bot.chat import Button, Message, Place, Post
from bot.markdown import literal
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused, actor_of
from bot.staff.handover.relay import handover_above
from bot.staff.pause import is_paused
from bot.store.conversations import conversation_around
from bot.store.deliveries import enqueue
from bot.store.tables import ClickRow, ConversationRow
from storage.database import Database

# These only offer a button: anyone may see the reply, and what the button shows is private.
_OFFERS = {
    "console": r"(?:open |link to )?(?:the )?(?:console|dashboard)(?: link)?",
    "learn": r"learn(?: this)?|save (?:this )?as (?:an )?answer",
}
_REPLIES = {"hand-back": "I'm answering in this conversation again."}


class Commands:
    def __init__(self, database: Database, desk: Desk) -> None:
        self._database = database
        self._desk = desk
        self._words = _OFFERS | {a.name: a.words for a in desk.actions.values() if a.words}

    def named_in(self, message: Message) -> str | None:
        if not (message.to_bot or message.direct) or len(message.text) > 40:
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
        conversation = _conversation_of(session, message)
        if name == "resume" and conversation and conversation.silenced and not is_paused(session):
            name = "hand-back"
        where = {"id": conversation.id} if conversation else {}
        if not where and (name == "learn" or "id" in self._desk.actions[name].check.model_fields):
            raise ActionRefused("Say that in a customer's thread, or under a handover card.")
        if name == "learn":
            button = Button(f"learn:thread:{where['id']}", "Save as answer (staff)")
            return Post("You can edit the text before it is saved.", buttons=(button,))
        done = self._desk.perform_in(session, name, actor_of(message.author), where)
        return Post(_REPLIES.get(name) or literal(done.summary))


def _conversation_of(session: Session, message: Message) -> ConversationRow | None:
    if handover := handover_above(session, message):
        return session.get(ConversationRow, handover.conversation_id)
    return conversation_around(session, message)
