"""Reads "Sorry, I meant a stream, not a topic" as the earlier question with another subject."""

import re
from collections.abc import Callable, Sequence

from bot.answering.small_talk import asks_a_question, small_talk_in
from bot.answers import Turn
from retrieval.terms import Terms

LONGEST_CORRECTION = 120
# More words than these are a remark of their own.
LONGEST_SUBJECT = 5
MOST_WORDS_TRIED = 4

Fit = Callable[[str], float]
"""How well the help center answers a question."""

_TERMS = Terms()
_SORRY = r"(?:(?:sorry|sry|oops|whoops|oh|ah|no|nope|wait|actually|typo|my bad)\b\W*)"
_MEANT = r"(?:i )?(?:actually |really )?(?:meant?(?: to (?:say|write))?|was asking about)\b[ ,:]*"
_NOT = r"(?:[ ,(—–-]+(?:and )?(?:not|instead of|rather than) )"
_FORMS = [
    re.compile(rf"(?i)\W*{form}(?:[ ,]+sorry)?[\s.!?)]*")
    for form in (
        rf"{_SORRY}*not (?P<old>.+?)(?:,? but |[,.;] (?={_MEANT}))(?:{_MEANT})?(?P<new>.+?)",
        rf"{_SORRY}+not (?P<old>.+?), (?P<new>.+?)",
        rf"{_SORRY}*{_MEANT}(?P<new>.+?)(?:{_NOT}(?P<old>.+?))?",
        rf"{_SORRY}+(?P<new>.+?){_NOT}(?P<old>.+?)",
    )
]
_DETERMINER = r"(?:an?|the|my|our)"
_PREPOSITION = r"(?:on|in|for|from|with|via|at|as)"
_INTRODUCED = re.compile(rf"(?i)(?:({_PREPOSITION}) )?(?:({_DETERMINER}) )?(.+)")
# A name runs up to the next of these, or to a mark.
_NAME = (
    rf"(?:(?!(?:{_PREPOSITION}|{_DETERMINER}|to|of|and|or|but|if|when|that|without|is|are)\b)"
    r"[\w'’-]+ ?){1,3}"
)


def corrected(text: str, history: Sequence[Turn], fit: Fit) -> tuple[str, list[Turn]]:
    """The question and its history as if each mistake had never been made, nor answered."""
    turns: list[Turn] = []
    for turn in (*history, Turn("user", text)):
        if turn.role == "user":
            # In a burst, the correction is the last line.
            before, _, last = turn.text.rpartition("\n")
            asked = [at for at, t in enumerate(turns) if _is_a_question(t)]
            if before and (mended := _mended(before, last, fit)):
                turn = Turn("user", mended)
            elif asked and (mended := _mended(turns[asked[-1]].text, turn.text, fit)):
                turns, turn = turns[: asked[-1]], Turn("user", mended)
        turns.append(turn)
    return turns[-1].text, turns[:-1]


def _is_a_question(turn: Turn) -> bool:
    return turn.role == "user" and small_talk_in(turn.text) is None


def _mended(question: str, remark: str, fit: Fit) -> str | None:
    if len(remark) > LONGEST_CORRECTION:
        return None
    said = next(filter(None, (form.fullmatch(remark) for form in _FORMS)), None)
    if said is None:
        return None
    new, old = said["new"].strip("\"“”'*"), (said["old"] or "").strip("\"“”'*")
    has_meant = bool(re.search(rf"(?i)\b{_MEANT}", remark))
    if has_meant and asks_a_question(new) and len(new.split()) > 3:
        return new
    parts = _INTRODUCED.fullmatch(new)
    if not parts or len(new.split()) > LONGEST_SUBJECT or re.match(r"(?i)(?:to|it|that|i)\b", new):
        return None
    preposition, determiner, subject = parts.groups()
    if mistake := _INTRODUCED.fullmatch(old):
        # The subject may be singular in one message and plural in the other.
        pattern = rf"(?i)(?<!\w){re.escape(mistake[3].removesuffix('s'))}(?:e?s)?(?!\w)"
        if re.search(pattern, question):
            return re.sub(pattern, lambda _: subject, question)
    elif preposition or determiner:
        # Without "not …", it takes the place of what was introduced in the same way.
        opening = rf"{preposition} (?:{_DETERMINER} )?" if preposition else f"{_DETERMINER} "
        if len(places := list(re.finditer(rf"(?i)\b{opening}{_NAME}", question))) == 1:
            return question.replace(places[0][0].rstrip(), new, 1)
    if not has_meant:
        return None
    added = f"{question.rstrip('?.! ')} {new}"
    words = [word for word in re.finditer(r"[\w'’-]+", question) if _TERMS.of(word[0])]
    if old or preposition or not 1 < len(words) <= MOST_WORDS_TRIED:
        return added
    # Nothing says which word was wrong, so each is tried.
    tries = [f"{question[: word.start()]}{subject}{question[word.end() :]}" for word in words]
    return max([*tries, added], key=fit)
