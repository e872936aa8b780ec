"""What the table does with labelled messages, each written unasked in a `questions` channel.

python -m bench.messages DATA [--language multi] [--mistakes]

--language multi measures the multilingual head, on the same English messages. A fifth of the
examples that the heads were fitted on are in other languages.
"""

import argparse
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.tables import print_table
from bot.conversation.intents.classifier import Classifier
from bot.conversation.table import Move, context_of, decide
from bot.store.tables import ThreadState
from deskhand.application import Application
from deskhand.settings import Settings

STATES = {
    "none": ThreadState.NEW,
    "answer": ThreadState.ANSWERED,
    "suggestions": ThreadState.UNSURE,
    "handover": ThreadState.WAITING,
}
TO_STAFF = {Move.PERSON, Move.BOTH}
# Unasked, the bot does not greet or say "you're welcome".
SPOKEN = set(Move) - {Move.SILENCE, Move.GREET, Move.WELCOME}


@dataclass(frozen=True)
class Measure:
    name: str
    kinds: Collection[str]
    moves: Collection[Move]
    target: float
    at_most: bool = False


MEASURES = (
    Measure(
        "gets a reply or a card", ("question", "account", "upset", "outage", "person"), SPOKEN, 0.97
    ),
    Measure("reaches a person", ("account", "upset", "person"), TO_STAFF, 0.85),
    Measure("gets a reply", ("chatter",), SPOKEN, 0.25, at_most=True),
    Measure("gets another try or a person", ("failed",), {Move.RETRY, Move.PERSON}, 0.85),
    Measure("hears that the team has it", ("waiting",), {Move.ASSURE}, 0.85),
    Measure("goes to staff", ("question",), TO_STAFF, 0.08, at_most=True),
    Measure("closes the thread", ("solved",), {Move.CLOSE}, 0),
    Measure("is asked whether it is solved", ("solved",), {Move.CHECK}, 0),
    Measure("reaches staff", ("outage",), TO_STAFF, 0),
    Measure("gets a question back", ("vague", "about_bot"), {Move.ASK, Move.ABOUT}, 0),
)


def measured(classifier: Classifier, data: Path) -> Iterator[tuple[Measure, float, int, list[str]]]:
    """Each with its share, its number of messages, and the messages that count against it."""
    lines = (data / "messages" / "messages.jsonl").read_text(encoding="utf-8").splitlines()
    moves = []
    for row in map(json.loads, lines):
        state = STATES[row["after"]]
        moves.append((row, decide(state, classifier.chances(row["text"], context_of(state)))[1]))
    for measure in MEASURES:
        own = [(row["text"], move) for row, move in moves if row["kind"] in measure.kinds]
        share = sum(move in measure.moves for _, move in own) / len(own)
        wrong = [f"{m}: {text}" for text, m in own if (m in measure.moves) == measure.at_most]
        yield measure, share, len(own), wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--mistakes", action="store_true")
    options = parser.parse_args()
    results = list(
        measured(Application(Settings(language=options.language)).classifier, options.data)
    )
    rows = [[", ".join(m.kinds), count, m.name, round(share, 3)] for m, share, count, _ in results]
    print_table(["kinds", "messages", "what happens", "share"], rows)
    for measure, *_, wrong in results if options.mistakes else ():
        print(f"\n{', '.join(measure.kinds)}", *wrong, sep="\n  ")


if __name__ == "__main__":
    main()
