"""What a burst means, and how freely the bot may speak in its thread."""

import asyncio
import logging
import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.answers import Turn
from bot.chat import Chat, ChatRefused, ChatUnavailable, Person
from bot.conversation.bursts import Burst
from bot.conversation.history import MAX_TURNS
from bot.conversation.intents.classifier import PLAINLY, Classifier
from bot.conversation.intents.kinds import After, Intent
from bot.conversation.table import TABLE, Move, context_of, decide
from bot.settings import BotSettings, Mode
from bot.store.conversations import made_safe, words_of
from bot.store.tables import ThreadState

log = logging.getLogger(__name__)

_COURTESIES = (Move.GREET, Move.WELCOME, Move.STAND_BY, Move.CHECK)
_CAN_WAIT = (Move.SILENCE, Move.WELCOME, Move.STAND_BY, Move.CLOSE, Move.CHECK)
# Beside a forwarded message or a screenshot, these only point at it.
_SAYS_NOTHING = (Intent.VAGUE, Intent.GREETING, Intent.CHATTER, Intent.NOD)
# The classifier does not know the product's own words, and the help center does.
_IF_NOTHING_IS_FOUND = (Move.SILENCE, Move.ASK, Move.GREET, Move.ABOUT)
WORTH_A_SEARCH = 0.01
_FOR_A_PERSON = (Intent.PERSON, Intent.ACCOUNT, Intent.UPSET, Intent.TOPIC)


class Speak(Enum):
    ALWAYS = auto()
    IF_CONFIDENT = auto()
    NEVER = auto()


@dataclass(frozen=True)
class Decision:
    intent: Intent | None = None
    move: Move = Move.SILENCE
    speak: Speak = Speak.NEVER
    text: str = ""
    """What to search for, and to put on a card."""
    history: tuple[Turn, ...] = ()
    for_staff: bool = False
    """An agent is asking, so there is nobody to fetch."""
    may_be_a_question: bool = False
    """A sure answer, if there is one, takes the place of the move."""


@dataclass
class ReplyPolicy:
    settings: BotSettings
    classifier: Classifier

    async def decide(self, chat: Chat, burst: Burst, reads_thread: bool = True) -> Decision:
        latest = burst.messages[-1]
        among_staff = latest.channel == self.settings.staff_channel(latest.platform)
        is_a_guest = burst.silenced or latest.author.id != burst.conversation.asker
        is_called_in = is_a_guest and latest.to_bot and not latest.direct
        is_unasked = not (burst.addressed or burst.engaged or among_staff)
        by_an_agent = (is_called_in or is_unasked) and await _is_staff(chat, latest.author)
        if by_an_agent and is_unasked:
            return Decision()
        history = burst.history or (await _thread_before(chat, burst) if reads_thread else ())
        state = ThreadState.ANSWERED if by_an_agent else burst.state
        decision = await asyncio.to_thread(self.read, burst, state, history)
        decision = replace(decision, speak=self._speak(burst, state))
        if among_staff or by_an_agent:
            move = Move.ANSWER if decision.move in (Move.PERSON, Move.BOTH) else decision.move
            decision = replace(decision, move=move, for_staff=True)
        if burst.paused:
            return _while_paused(burst, decision)
        is_aside = not burst.addressed and (not burst.engaged or burst.conversation.peer_spoke)
        if is_aside and (decision.move in _COURTESIES or decision.intent is Intent.NO):
            return replace(decision, move=Move.SILENCE)
        return decision

    def read(self, burst: Burst, state: ThreadState, history: tuple[Turn, ...]) -> Decision:
        def read(text: str) -> tuple[Intent, Move]:
            chances = self.classifier.chances(text, context_of(state))
            if burst.addressed:
                chances.pop(Intent.CHATTER, None)
            if text.rstrip().endswith(("?", "？")):
                chances.pop(Intent.SOLVED, None)
            return decide(state, chances)

        text = burst.text
        if burst.pick:
            move = Move.CARD if burst.silenced else Move.ANSWER
            return Decision(Intent.PICK, move, text=text)
        is_wordless = state is ThreadState.NEW and not re.search(r"\w", burst.typed)
        if burst.typed and (burst.addressed or not is_wordless):
            intent, move = read(burst.typed)
        else:
            intent = Intent.VAGUE if burst.addressed or burst.engaged else Intent.CHATTER
            move = TABLE[state, intent]
        if burst.shows_an_error and intent in (*_SAYS_NOTHING, Intent.FAILED, Intent.NO):
            intent, move = Intent.PROBLEM, TABLE[state, Intent.PROBLEM]
        elif intent in _SAYS_NOTHING and burst.quoted:
            (intent, move), text = read(burst.quoted), burst.quoted
        elif move in (Move.PERSON, Move.BOTH) and intent is not Intent.PERSON and burst.quoted:
            intent, move = read(text)  # a few words of comment are easily misread alone
        elif move is Move.ASK and history and not burst.history:
            # Called in under a question, the bot is asked that question.
            text, history = history[-1].text, history[:-1]
            intent, move = read(text)
        may_ask = state is ThreadState.NEW and move in _IF_NOTHING_IS_FOUND and self._may_ask(text)
        return Decision(intent, move, text=text, history=history, may_be_a_question=may_ask)

    def needs_a_person(self, text: str) -> bool:
        """Plainly enough to take up a passer-by, who would otherwise need a mention."""
        chances = self.classifier.chances(text, After.NOTHING)
        return sum(chances.get(intent, 0) for intent in _FOR_A_PERSON) >= PLAINLY

    def _may_ask(self, text: str) -> bool:
        chances = self.classifier.chances(text, After.NOTHING) if text else {}
        return chances.get(Intent.QUESTION, 0) + chances.get(Intent.PROBLEM, 0) >= WORTH_A_SEARCH

    def _speak(self, burst: Burst, state: ThreadState) -> Speak:
        if state in (ThreadState.WITH_AGENT, ThreadState.RESOLVED):
            return Speak.NEVER
        if burst.addressed:
            return Speak.ALWAYS
        mode = self.settings.channel(burst.conversation.platform, burst.conversation.channel).mode
        is_held = burst.conversation.peer_spoke if burst.engaged else mode is Mode.CONFIDENT
        return Speak.IF_CONFIDENT if is_held else Speak.ALWAYS


def _while_paused(burst: Burst, decision: Decision) -> Decision:
    """Staff can read a channel for themselves, but not a DM."""
    move = decision.move
    if decision.for_staff or move in _CAN_WAIT:
        move = Move.SILENCE
    elif move in (Move.ADD, Move.ASSURE, Move.CARD):
        move = Move.CARD
    elif burst.conversation.direct and move is not Move.ALERT:
        move = Move.PERSON
    else:
        move = Move.ALERT if move in (Move.PERSON, Move.ALERT) else Move.SILENCE
    return replace(decision, move=move, speak=Speak.NEVER, may_be_a_question=False)


async def _is_staff(chat: Chat, person: Person) -> bool:
    try:
        return await chat.is_staff(person)
    except ChatRefused as error:  # such as a deleted user group, which must not stop all answers
        log.error("%s", error)
        return False


async def _thread_before(chat: Chat, burst: Burst) -> tuple[Turn, ...]:
    """What people said in a thread before the bot was called into it."""
    first = burst.messages[0]
    if first.thread is None:
        return ()
    try:
        earlier = await chat.history(burst.place, MAX_TURNS + len(burst.messages))
    except (ChatRefused, ChatUnavailable) as error:
        log.warning("Answering without the thread's earlier messages: %s", error)
        return ()
    own = {message.id for message in burst.messages}
    before = [m for m in earlier if m.id not in own and m.sent_at <= first.sent_at]
    texts = await asyncio.to_thread(lambda: [words_of(made_safe(m)) for m in before])
    return tuple(Turn("user", text) for text in texts if text)
