"""What the bot does, by the state of the thread and the kind of message."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum

from bot.conversation.intents.kinds import After, Intent
from bot.store.tables import ThreadState


class Move(StrEnum):
    SILENCE = "-"
    ANSWER = "answer"
    BOTH = "both"
    """A sure answer if there is one, and a person."""
    PERSON = "person"
    """Raise a card, or reopen the one that was resolved."""
    RETRY = "retry"
    """The next best source, or one question back. At the second failure, a person."""
    ASK = "ask"
    WHICH = "which"
    """Ask which of the suggested articles they mean."""
    ADD = "add"
    """Put it on the card. A sure answer if there is one, or else say once that it is noted."""
    ASSURE = "assure"
    """Put it on the card, and say once that the team has it."""
    CARD = "card"
    """Put it on the card if there is one, without a word."""
    ALERT = "alert"
    """The same, but raise a card if there is none."""
    CLOSE = "close"
    CHECK = "check"
    """Ask whether it is solved. It takes the place of a CLOSE that is in doubt."""
    ABOUT = "about"
    GREET = "greet"
    WELCOME = "welcome"
    STAND_BY = "stand_by"


_TABLE = """
           new      answered  unsure   checking  offered   waiting  incident  with_agent  resolved  closed
question   answer   answer    answer   answer    answer    add      answer    card        person    answer
problem    answer   answer    answer   answer    answer    add      add       card        person    answer
account    both     both      both     both      both      add      both      card        person    both
outage     both     both      both     both      both      add      add       card        person    both
upset      person   person    person   person    person    assure   assure    card        person    person
topic      person   person    person   person    person    assure   person    card        person    person
person     person   person    person   person    person    assure   person    alert       person    person
waiting    person   person    person   person    person    assure   assure    alert       person    person
failed     ask      retry     retry    retry     person    assure   assure    card        person    retry
vague      ask      ask       person   ask       person    assure   assure    card        person    ask
no         -        retry     retry    retry     stand_by  card     -         card        -         -
yes        -        -         -        close     person    card     -         card        -         -
pick       answer   answer    which    answer    answer    add      answer    card        -         answer
solved     welcome  close     close    close     close     close    close     close       close     -
thanks     welcome  welcome   welcome  close     welcome   -        -         -           -         -
about_bot  about    about     about    about     about     about    about     card        -         about
greeting   greet    greet     greet    greet     greet     assure   assure    card        -         greet
nod        -        -         -        -         -         -        -         -           -         -
chatter    -        -         -        -         -         card     -         -           -         -
"""  # noqa: E501
_STATES, *_ROWS = (line.split() for line in _TABLE.strip().splitlines())
TABLE = {
    (ThreadState(state), Intent(intent)): Move(move)
    for intent, *moves in _ROWS
    for state, move in zip(_STATES, moves, strict=True)
}

# Errors differ in cost: ignoring someone, or taking them for helped, is worst. And a card takes
# an agent's time.
_LEAN = {
    Move.SILENCE: 0.3,
    Move.ALERT: 0.4,
    Move.WELCOME: 0.5,
    Move.CLOSE: 0.6,
    Move.BOTH: 0.75,
    Move.PERSON: 0.75,
}
SURELY_CONTENT = 0.85
_CONTENT = (Intent.SOLVED, Intent.THANKS, Intent.YES)
_WITH_THE_TEAM = (
    ThreadState.WAITING,
    ThreadState.INCIDENT,
    ThreadState.WITH_AGENT,
    ThreadState.RESOLVED,
)


def decide(state: ThreadState, chances: Mapping[Intent, float]) -> tuple[Intent, Move]:
    """The move that most speaks for, and the likeliest kind that leads to it."""
    support: dict[Move, float] = defaultdict(float)
    for intent, chance in chances.items():
        move = TABLE[state, intent]
        support[move] += chance * _LEAN.get(move, 1)
    best = max(support, key=support.__getitem__)
    intent = max((i for i in chances if TABLE[state, i] is best), key=chances.__getitem__)
    if best is Move.CLOSE and sum(chances.get(each, 0) for each in _CONTENT) < SURELY_CONTENT:
        can_ask = context_of(state) is After.REPLY and state is not ThreadState.CHECKING
        return intent, Move.CHECK if can_ask else Move.CARD
    return intent, best


def context_of(state: ThreadState) -> After:
    if state is ThreadState.NEW:
        return After.NOTHING
    return After.HANDOVER if state in _WITH_THE_TEAM else After.REPLY
