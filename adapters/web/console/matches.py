"""Which words of a question its quoted passages have, by the terms that the search uses."""

from dataclasses import dataclass

from bot.answers import Answer, is_follow_up
from bot.store.tables import ERASED, EXPIRED
from retrieval.chunking.plain import plain_text
from retrieval.condensing import condense
from retrieval.search.queries import KEYWORDS_READ
from retrieval.terms import Terms

MOST_WORDS = 12


@dataclass(frozen=True)
class SharedWords:
    found: list[str]
    missing: list[str]


def asked_terms(answer: Answer, terms: Terms) -> set[str]:
    return {*terms.of(_asked(answer)), *terms.of(_searched(answer))}


def shared_words(answer: Answer, terms: Terms) -> SharedWords | None:
    """With the first citation. None for a long question, whose lists nobody would read."""
    text = _searched(answer)
    words: dict[tuple[str, ...], str] = {}
    for start, end in terms.spans(text, set(terms.of(text))):
        words.setdefault(tuple(terms.of(text[start:end])), text[start:end])
    if not (answer.citations and 0 < len(words) <= MOST_WORDS):
        return None
    first = answer.citations[0]
    present = set(terms.of(f"{first.label}\n{plain_text(first.quote)}"))
    found = [word for its, word in words.items() if not present.isdisjoint(its)]
    return SharedWords(found, [word for word in words.values() if word not in found])


def _asked(answer: Answer) -> str:
    text = answer.question.text
    return "" if text in (EXPIRED, ERASED) else condense(text, KEYWORDS_READ)


def _searched(answer: Answer) -> str:
    """With its spelling corrected. A follow-up's search holds the earlier turns too."""
    is_alone = not is_follow_up(answer.trace)
    return (is_alone and answer.trace.get("searched")) or _asked(answer)
