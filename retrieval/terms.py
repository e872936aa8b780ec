"""Turns text into search terms, once and in Python, so that every index ranks alike."""

import threading
import unicodedata
from collections.abc import Set
from functools import lru_cache

import regex
import Stemmer

MAX_TERM_LENGTH = 60

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+"
_TOKEN = regex.compile(rf"(?V1)([{_UNSPACED}]+)|({_WORD}(?:[-_.]+{_WORD})*)")
_JOINERS = regex.compile(r"[-_.]+")
_PART = regex.compile(r"[^-_.]+")
_CLITIC = regex.compile(r"(?<=\p{L})['’](?:s|t|m|d|re|ve|ll)\b")

_ENGLISH_STOP_WORDS = """
a about am an and any are as at be been being but by can could did didn do does doesn don for from
had has have having he her here him his how i if in into is isn it its just me my no not of on or
our please she should so some such than that the their them then there these they this those to
us was we were what when where which who whom why will with would yes you your
"""


class Terms:
    def __init__(self, stemmer: str | None = "english") -> None:
        self._stemmer = Stemmer.Stemmer(stemmer, 0) if stemmer else None
        self._stop_words = frozenset(_ENGLISH_STOP_WORDS.split() if stemmer == "english" else ())
        self._stemming = threading.Lock()  # a stemmer has state
        self._terms_of_word = lru_cache(maxsize=50_000)(self._analyse)
        self.name = stemmer or "unstemmed"

    def of(self, text: str) -> list[str]:
        """Lower-case terms without white space, in order, repeats included."""
        folded = _CLITIC.sub("", unicodedata.normalize("NFKC", text).casefold())
        terms: list[str] = []
        for unspaced, word in _TOKEN.findall(folded):
            terms += _bigrams(unspaced) if unspaced else self._terms_of_word(word)
        return terms

    def spans(self, text: str, wanted: Set[str]) -> list[tuple[int, int]]:
        """Where the words that yield one of these terms stand, in order and apart."""
        spans: list[tuple[int, int]] = []
        for token in _TOKEN.finditer(text):
            start, end = token.span()
            if token[1]:
                pieces = [(at, min(at + 2, end)) for at in range(start, max(start + 1, end - 1))]
            elif wanted.isdisjoint(self.of(token[2])[-1:]):
                pieces = [part.span() for part in _PART.finditer(text, start, end)]
            else:
                pieces = [(start, end)]
            for first, last in pieces:
                if not wanted.isdisjoint(self.of(text[first:last])):
                    touches = spans and first <= spans[-1][1]
                    spans.append((spans.pop()[0] if touches else first, last))
        return spans

    def _analyse(self, word: str) -> tuple[str, ...]:
        parts = _JOINERS.split(word)
        terms = [self._stem(part) for part in parts if part not in self._stop_words]
        if len(parts) > 1:
            # ERR_4012, 8.5.5 and e-mail are found whole as well as by their parts.
            terms.append(self._stem("".join(parts)) if word.replace("-", "").isalpha() else word)
        return tuple(term for term in terms if len(term) <= MAX_TERM_LENGTH)

    def _stem(self, word: str) -> str:
        if self._stemmer is None or not word.isalpha():
            return word
        with self._stemming:
            return str(self._stemmer.stemWord(word))


def _bigrams(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]
