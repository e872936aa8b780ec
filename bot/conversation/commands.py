"""The few words that, said to the bot by an agent, are orders rather than questions."""

import re
from enum import Enum

from bot.chat import Button, Message, Place, Post
from bot.markdown import literal
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused, actor_of
from bot.staff.handover.relay import handover_above
from bot.store.conversations import conversation_around
from bot.store.deliveries import enqueue
from bot.store.tables import ClickRow, ConversationRow


class Command(Enum):
    CONSOLE = r"(?:open |link to )?(?:the )?(?:console|dashboard)(?: link)?"
    PAUSE = r"pause(?: everywhere)?"
    RESUME = r"resume|unpause"
    HAND_BACK = r"hand(?:ing)? ?back(?: to (?:the )?bot)?"
    LEARN = r"learn(?: this)?|save (?:this )?as (?:an )?answer"


def command_in(message: Message) -> Command | None:
    if not (message.to_bot or message.direct) or len(message.text) > 40:
        return None
    words = " ".join(re.findall(r"\w+", message.text.lower().replace("please", "")))
    return next((command for command in Command if re.fullmatch(command.value, words)), None)


class Commands:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._database = desk.database

    def obey(self, command: Command, message: Message) -> None:
        claim = ClickRow(platform=message.platform, id=f"{message.channel}:{message.id}")
        with self._database.writing() as session:
            if not self._database.insert_new(session, claim):
                return
        try:
            reply = self._carry_out(command, message)
        except ActionRefused as refusal:
            reply = Post(literal(str(refusal)))
        thread = message.thread or message.id
        place = Place(message.channel, thread, message.text, message.direct, message.reply_token)
        with self._database.writing() as session:
            enqueue(session, message.platform, place, reply)

    def _carry_out(self, command: Command, message: Message) -> Post:
        # Anyone may see these replies, so what is private comes from pressing their button.
        if command is Command.CONSOLE:
            button = Button("console", "Get my sign-in link (staff)")
            return Post("Only the person who presses this sees the link.", buttons=(button,))
        actor, conversation = actor_of(message.author), self._conversation_of(message)
        if command is Command.RESUME and conversation and conversation.silenced:
            command = command if self._desk.pause.is_on() else Command.HAND_BACK
        if command in (Command.PAUSE, Command.RESUME):
            return Post(literal(self._desk.pause.set(command is Command.PAUSE, actor).summary))
        if conversation is None:
            raise ActionRefused("Say that in a customer's thread, or under a handover card.")
        if command is Command.LEARN:
            button = Button(f"learn:thread:{conversation.id}", "Save as answer (staff)")
            return Post("You can edit the text before it is saved.", buttons=(button,))
        self._desk.handovers.hand_back(conversation.id, actor)
        return Post("I'm answering in this conversation again.")

    def _conversation_of(self, message: Message) -> ConversationRow | None:
        with self._database.reading() as session:
            if handover := handover_above(session, message):
                return session.get(ConversationRow, handover.conversation_id)
            return conversation_around(session, message)
