"""The reading test: can a model tell a passage that answers from one that only comes close?

It is set with the prompt that customers' questions get, on a help center that no model has seen.
"""

from dataclasses import dataclass

from bot.answering.reading import Reading
from bot.answering.writer import Effort
from bot.answers import Citation, Question
from bot.llm import prompts
from bot.llm.check import declines
from bot.llm.model import LanguageModel
from bot.llm.provider import UnusableReply
from bot.llm.sentences import sentences_of, without_markers
from bot.llm.settings import WritingSettings
from retrieval.documents import Kind

# Too much caution costs a customer an answer. Too little gives them a wrong one.
MOST_NEEDLESS_DECLINES = 1

PASSAGES = {
    "Export your bookings": "Open **Reports** and select **Export**. We email you a CSV file of "
    "your bookings. The download link works for 36 hours.",
    "Plans and prices": "The Studio plan costs $19 a month and includes 4 rooms. The Campus plan "
    "costs $64 a month and includes 25 rooms.",
    "Reminders": "Guests get an email reminder 12 hours before a booking. To change the time, "
    "open **Settings** and select **Reminders**.",
    "Your profile picture": "Select your name, then **Change picture**. A profile picture can be "
    "a PNG or JPEG file of up to 7 MB.",
    "Connect Google Calendar": "Open **Integrations**, select **Google Calendar** and sign in. "
    "New bookings appear in Google Calendar within 15 minutes.",
    "Archive a room": "Open the room and select **Archive**. An archived room takes no new "
    "bookings. Its past bookings are kept for 90 days.",
}


@dataclass(frozen=True)
class Item:
    question: str
    passage: int | None = None
    """The one that answers. None for a near miss, which must be declined."""
    fact: str = ""


ITEMS = (
    Item("How long does the link in a password reset email work?"),
    Item("how big can my avatar be", 4, "7"),
    Item("How do I connect my Outlook calendar?"),
    Item("What does the Campus plan cost?", 2, "64"),
    Item("How much does an SMS reminder cost?"),
    Item("If I archive a room, how long do you keep its old bookings?", 6, "90"),
    Item("How do I import my bookings from a CSV file?"),
    Item("When are guests reminded of their booking?", 3, "12"),
)

_READINGS = [
    Reading.of(Citation(number, title, "test", "", Kind.ARTICLE, "", title, "", None, text))
    for number, (title, text) in enumerate(PASSAGES.items(), 1)
]


def mistake_of(model: LanguageModel) -> str:
    """What fails the model, or nothing if it passes. Raises `Fault` when that stays open."""
    needless_declines, unusable = 0, None
    for item in ITEMS:
        # The defaults, so that neither a tone nor a small prompt limit changes the test.
        prompt, _ = prompts.answering(Question(item.question), _READINGS, WritingSettings())
        try:
            reply = model.ask(prompt, Effort())
        except UnusableReply as fault:
            unusable = fault
            continue
        sentences = sentences_of(reply)
        if declines(reply, sentences):
            needless_declines += item.passage is not None
            if needless_declines > MOST_NEEDLESS_DECLINES:
                return f'it declined "{item.question}", which a passage answers'
        elif item.passage is None:
            return f'it answered "{item.question}", which no passage does'
        elif item.fact not in without_markers(reply):
            return f'it gave a wrong answer to "{item.question}"'
        elif not any(item.passage in sentence.cites for sentence in sentences):
            return f'it did not cite the passage that answers "{item.question}"'
    if unusable:
        raise unusable
    return ""
