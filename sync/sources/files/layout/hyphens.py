"""Joins lines, telling a hyphen that splits a word from one that belongs to it."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

import regex

from retrieval.search.dictionary import Dictionary, dictionary_of

_WORD = re.compile(r"[^\W\d_]++(?:[-‐][^\W\d_]++)*+")
_SPLIT = re.compile(r"([^\W\d_]{0,40})[-‐]$")
_LETTERS = re.compile(r"[^\W\d_]*")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}，。、]{2}")
_CONJUNCTIONS = {"and", "or", "und", "oder"}


class Joiner:
    """The document's own spelling elsewhere decides, then an English dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, line: str, following: str) -> str:
        """The line, as it must end for the following one to be added."""
        if line.endswith("\xad"):
            return line[:-1]
        is_address = bool(re.search(r"[/@]|\w\.\w", line.rpartition(" ")[2]))
        if line.endswith("://") or (line[-1] in "–—" and line[-2:-1].isalnum()):
            return line
        split = _SPLIT.search(line[-41:])
        if not split or line[-2:-1] in ("", " "):
            return line if _UNSPACED.fullmatch(line[-1:] + following[:1]) else f"{line} "
        head, tail = split[1], _LETTERS.findall(following[:60])[0]
        if head and tail and not is_address and self._is_one_word(head, tail):
            return line[:-1]
        # As in "pre- and post-sales".
        is_suspended = following.partition(" ")[0] in _CONJUNCTIONS
        return line[:-1] + ("- " if is_suspended else "-")

    def _is_one_word(self, head: str, tail: str) -> bool:
        whole, parted = (self._spellings[f"{head}{dash}{tail}".lower()] for dash in ("", "-"))
        if whole or parted:
            return whole > parted
        if len(head) < 2 or head[-1].isupper() != tail[0].isupper():
            return False
        head, tail = head.lower(), tail.lower()
        if self._is_word(head + tail):
            return True
        is_compound = self._is_word(tail) and (len(tail) > 3 or self._is_word(head))
        return not is_compound and tail not in _CONJUNCTIONS

    def _is_word(self, word: str) -> bool:
        return self._dictionary is not None and word in self._dictionary

    @cached_property
    def _spellings(self) -> Counter[str]:
        spellings: Counter[str] = Counter()
        for word, times in Counter(_WORD.findall(self._text.lower())).items():
            parts = re.split("[-‐]", word)
            for spelling in (*parts, *map("-".join, pairwise(parts))):
                spellings[spelling] += times
        return spellings

    @cached_property
    def _dictionary(self) -> Dictionary | None:
        return dictionary_of("en")
