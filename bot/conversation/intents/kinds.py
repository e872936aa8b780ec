from enum import StrEnum


class Intent(StrEnum):
    QUESTION = "question"
    """A help center could answer it, however it is put."""
    PROBLEM = "problem"
    """Something does not work for them, or a new detail of that."""
    ACCOUNT = "account"
    """Someone with access has to act: refund, unsuspend, look into a charge."""
    OUTAGE = "outage"
    UPSET = "upset"
    PERSON = "person"
    LEGAL = "legal"
    COMPROMISED = "compromised"
    TOPIC = "topic"
    """One that the team lists as being for people. It has no examples."""
    FAILED = "failed"
    """The reply did not help, and there is no new detail."""
    NO = "no"
    YES = "yes"
    PICK = "pick"
    SOLVED = "solved"
    THANKS = "thanks"
    WAITING = "waiting"
    ABOUT_BOT = "about_bot"
    VAGUE = "vague"
    GREETING = "greeting"
    NOD = "nod"
    CHATTER = "chatter"
    """Not meant for support."""


class After(StrEnum):
    """What the bot last did, as the example files name it."""

    NOTHING = "first"
    REPLY = "after_reply"
    HANDOVER = "after_handover"


LEARNED = tuple(intent for intent in Intent if intent is not Intent.TOPIC)
