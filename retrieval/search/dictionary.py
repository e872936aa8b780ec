"""A language's everyday words, and how rare each is."""

import math
from functools import cache
from typing import Any

# The dictionary gives this count to every word that its corpus lacks.
LEAST_COUNT = 50


class Dictionary:
    def __init__(self, words: Any) -> None:
        self._words = words

    def __contains__(self, word: str) -> bool:
        # People leave out the apostrophe of "don't" and "we've".
        return any(w in self._words for w in (word, *(f"{word[:i]}'{word[i:]}" for i in (-1, -2))))

    def has_neighbour(self, word: str) -> bool:
        """Whether one edit makes a real word of it."""
        return bool(self._words.known(self._words.edit_distance_1(word)))

    def rarity(self, word: str) -> float:
        """From 0 for the commonest words to 1 for one that it does not know."""
        share = (self._words[word] + LEAST_COUNT) / self._words.word_frequency.total_words
        return math.log(share) / math.log(LEAST_COUNT / self._words.word_frequency.total_words)


@cache
def dictionary_of(language: str) -> Dictionary | None:
    from spellchecker import SpellChecker

    return Dictionary(SpellChecker(language)) if language in SpellChecker.languages() else None
