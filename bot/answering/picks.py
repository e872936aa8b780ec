"""Reads which of the suggested articles someone means: "2", "the second one", or its title."""

import re
from collections.abc import Sequence

from bot.answers import Citation

LONGEST_PICK = 200

_PLACES = {
    word: place
    for place, words in {
        1: "1 1st one first top",
        2: "2 2nd two second middle",
        3: "3 3rd three third",
        -1: "last bottom",
    }.items()
    for word in words.split()
}
_NOUNS = {"one", "article", "link", "option", "page", "suggestion", "result", "number"}
_AROUND = frozenset(
    """about actually and can could d give go guess i id ill is it its let like ll looks maybe me
    mean meant more need no ok okay open pick please pls probably right s see send show sorry
    sounds take tell thank thanks that the then think thx try want what with would yeah yes
    you if""".split()  # noqa: SIM905
)


def pick_in(text: str, offered: Sequence[Citation]) -> Citation | None:
    """None unless the whole message is a choice, and of one article only."""
    if len(text) > LONGEST_PICK or not (words := _words(text)):
        return None
    for citation in offered:
        names = (citation.title, citation.label, choice_label(citation))
        # A new question may happen to have a title's words.
        if words in map(_words, names) and ("?" not in text or "?" in citation.label):
            return citation
    said = [word for word in words if word not in _NOUNS] or words
    # "One second" and "first page" are not choices.
    if len(said) == 1 and words not in (["one", "second"], [*said, "page"]):
        if said == ["other"] and len(offered) == 2:
            return offered[1]
        if place := _PLACES.get(said[0]):
            number = place if place > 0 else len(offered)
            return next((c for c in offered if c.number == number), None)
    if words == ["number", "one"]:
        return offered[0]
    # "The Android one"
    meant = [c for c in offered if set(said) <= set(_words(c.label))]
    return meant[0] if len(meant) == 1 and said != words else None


def choice_label(citation: Citation) -> str:
    return f"{citation.number}. {citation.title}"


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.casefold()) if word not in _AROUND]
