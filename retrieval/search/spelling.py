"""Reads a misspelt word as the help center's word that it is nearest to."""

import threading
from collections import Counter
from dataclasses import dataclass

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA
from sqlmodel import col, func, select

from retrieval.documents import Kind, Scope
from retrieval.search.dictionary import Dictionary, dictionary_of
from retrieval.search.passages import visible_in
from retrieval.tables import ChangeRow, DocumentRow, PassageRow
from storage.database import Database

CHARACTERS_READ = 600
# Of a larger help center, every article's first passages are read.
PASSAGES_READ = 20_000
TWO_EDITS_FROM = 8
# Short names are one edit from other names, as mysql is from mssql.
SHORTEST_NAME = 6

# Code is matched only to be passed over. A word stands alone, so no part of an identifier is one.
_CODE_OR_WORD = regex.compile(
    r"```.*?(?:```|$)|`[^`\n]*`|(?<=(?:^|\s)\(?)(\p{L}\p{Ll}{3,24})(?=[.,;:?!)]*(?:\s|$))", regex.S
)
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.?!\n])\s*$")
_WORD = regex.compile(r"\p{L}{3,25}")


@dataclass(frozen=True)
class _Vocabulary:
    last_change: int | None
    passages: tuple[int, int | None]
    counts: Counter[str]


class Spelling:
    def __init__(self, database: Database, language: str) -> None:
        self._database = database
        self._language = language
        self._vocabularies: dict[Scope, _Vocabulary] = {}
        self._reading = threading.Lock()

    def correct(self, text: str, scope: Scope) -> str:
        """Without a dictionary, a word that the articles lack cannot be told from a slip."""
        if (dictionary := dictionary_of(self._language)) is None:
            return text
        vocabulary: Counter[str] | None = None

        def corrected(found: regex.Match[str]) -> str:
            nonlocal vocabulary
            word = found[1]
            if not word or found.start() > CHARACTERS_READ or word.lower() in dictionary:
                return found[0]
            if not word.islower() and not _SENTENCE_START.search(text, 0, found.start()):
                return word  # a name
            vocabulary = self._vocabulary(scope) if vocabulary is None else vocabulary
            return _nearest(word.lower(), vocabulary, dictionary) or word

        return _CODE_OR_WORD.sub(corrected, text)

    def _vocabulary(self, scope: Scope) -> Counter[str]:
        """Of articles only, since tickets are full of the very misspellings."""
        articles = (col(DocumentRow.kind) == Kind.ARTICLE, *visible_in(scope))
        [last_change] = self._database.all(select(func.max(ChangeRow.id)))
        with self._reading:
            known = self._vocabularies.get(scope)
            if known and known.last_change == last_change:
                return known.counts
            tally = select(func.count(), func.sum(PassageRow.id)).join(DocumentRow)
            [(count, ids)] = self._database.all(tally.where(*articles))
            if known and known.passages == (count, ids):
                counts = known.counts
            else:
                texts = select(PassageRow.match).join(DocumentRow).where(*articles)
                texts = texts.order_by(col(PassageRow.position)).limit(PASSAGES_READ)
                every = self._database.all(texts)
                counts = Counter(word for text in every for word in _WORD.findall(text.lower()))
            self._vocabularies[scope] = _Vocabulary(last_change, (count, ids), counts)
            return counts


def _nearest(word: str, vocabulary: Counter[str], dictionary: Dictionary) -> str | None:
    if word in vocabulary:
        return None
    two_edits = len(word) >= TWO_EDITS_FROM and not dictionary.has_neighbour(word)
    near = process.extract(
        word, vocabulary.keys(), scorer=OSA.distance, score_cutoff=1 + two_edits, limit=None
    )

    def is_likely(other: str, edits: float) -> bool:
        # Nobody slips on the first letter, and "unpin" is no misspelling of "pin".
        if other[0] != word[0]:
            return False
        swapped = sorted(other) == sorted(word)
        if other not in dictionary:
            return edits == 1 and (swapped or len(word) >= SHORTEST_NAME)
        return swapped or len(word) > 4 or len(other) > 4

    def unlikeliness(option: tuple[str, float]) -> tuple[float, bool, int]:
        other, edits = option
        return edits, sorted(other) != sorted(word), -vocabulary[other]

    options = [(other, edits) for other, edits, _ in near if is_likely(other, edits)]
    return min(options, key=unlikeliness)[0] if options else None
