"""Other forms of a known name: nicknames, and spellings that sound the same."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nicknames import NickNamer

# Spellings that sound alike, in the order in which they are levelled.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("ph|v", "f"),
        ("ck|ch|kh|c|q", "k"),
        ("x", "ks"),
        ("z", "s"),
        ("(?<=[a-z])h", ""),
        ("ie$|ey$|ee|y|j", "i"),
        ("ou|oo", "u"),
        (r"(.)\1", r"\1"),
    )
]
_SHORTEST_SKELETON = 6


def is_given_name(word: str) -> bool:
    return bool(nicknames_of(word.lower()))


@cache
def _nicknamer() -> "NickNamer":
    from nicknames import NickNamer  # Masking a chat message does without.

    return NickNamer()


def nicknames_of(name: str) -> set[str]:
    """Both ways: an account may say Mike, and the text Michael."""
    return _nicknamer().nicknames_of(name) | _nicknamer().canonicals_of(name)


def sound_of(word: str) -> str:
    """The same for Sofia and Sophia. A long name is known by its consonants: Mohamed, Muhammad."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    if len(word) < _SHORTEST_SKELETON:
        return word
    return word[0] + re.sub("[aeiou]+", "_", word[1:])
