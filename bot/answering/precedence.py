"""Which of the found documents speaks first, and which merely say the same again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from retrieval.documents import Kind
from retrieval.search.fusion import Candidate
from retrieval.search.passages import StoredDocument

# An article goes before a ticket when the reranker finds that it answers, about as well.
ARTICLE_ANSWERS = 0.0
ARTICLE_MAY_TRAIL = 5.0
SAME_WORDING = 0.75
# Two articles can disagree only if both answer, and in similar words.
DISSENTER_MAY_TRAIL = 3.0
SIMILAR_WORDING = 0.25
# Of one page that was read in two ways, as from its source and from its site.
SAME_PAGE = 0.9
# A page that the current release lacks may have been renamed there.
CURRENT_MAY_TRAIL = 2.5

_WORDS = re.compile(r"[^\W\d]+")
_TOKENS = re.compile(r"\w+")
_AMOUNT = re.compile(
    r"(?P<sign>[$€£])\s?(?P<price>\d+(?:[.,]\d+)*)|(?<![\w.])(?P<count>\d+(?:[.,]\d+){0,8})[ -]?"
    r"(?:business |working |calendar )?"
    r"(?P<unit>%|(?:minute|hour|day|week|month|year|[kmgt]b|user|seat|character|time)(?=s?\b))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Standing:
    ranked: list[Candidate]
    """Best first, with near-identical tickets counted once."""
    rivals: list[Candidate]
    """Those that, were they right, would make the first one wrong."""
    verified: Mapping[int, datetime]
    dissenter: Candidate | None = None
    """An article that answers the same question with another figure."""


def without_copies(found: Sequence[Candidate]) -> list[Candidate]:
    """The search leaves out exact copies. These differ, but not in what was found."""
    kept: list[Candidate] = []
    for candidate in found:
        if _is_ticket(candidate) or not any(_is_same_page(candidate, each) for each in kept):
            kept.append(candidate)
    return kept


def standing_of(found: Sequence[Candidate], verified: Mapping[int, datetime]) -> Standing:
    ranked = _article_first(_current_first(_without_repeated_tickets(found)))
    best, others = ranked[0], ranked[1:]
    if _is_ticket(best):
        return Standing(ranked, others, verified)
    # What another release says neither contradicts this one nor casts doubt on it.
    peers = [c for c in others if best.is_outdated or not c.is_outdated]
    near = (c for c in peers[:2] if c.release == best.release)
    dissenter = next((other for other in near if _disagree(best, other)), None)
    # A ticket is a past use of the help center's answer, and a copy is the same answer.
    rivals = [c for c in peers if not (c is dissenter or _is_ticket(c) or _is_copy(c, best))]
    if dissenter is None:
        return Standing(ranked, rivals, verified)
    pair = sorted(
        [best, dissenter],
        key=lambda c: (c.stored.document.row_id in verified, date_of(c.stored.document)),
        reverse=True,
    )
    return Standing([*pair, *(c for c in others if c is not dissenter)], rivals, verified, pair[1])


def date_of(document: StoredDocument) -> datetime:
    return document.updated_at or document.stored_at


def _is_ticket(candidate: Candidate) -> bool:
    return candidate.stored.document.kind is Kind.TICKET


def _is_copy(candidate: Candidate, original: Candidate) -> bool:
    words = original.stored.passage.body.split()
    # A line or two under different titles ("Contact support.") is not the same answer.
    same_subject = candidate.stored.document.title == original.stored.document.title
    return candidate.stored.passage.body.split() == words and (same_subject or len(words) >= 40)


def _is_same_page(candidate: Candidate, other: Candidate) -> bool:
    ours, theirs = candidate.stored.document, other.stored.document
    if ours.title != theirs.title or _is_ticket(other):
        return False
    words, other_words = (
        _TOKENS.findall(each.stored.passage.match.casefold()) for each in (candidate, other)
    )
    if ours.source == theirs.source:
        return words == other_words
    is_alike = _overlap(set(words), set(other_words)) >= SAME_PAGE and all(
        word.isalpha() for word in set(words) ^ set(other_words)
    )
    return (is_alike or bool(ours.url and ours.url == theirs.url)) and not _disagree(
        other, candidate
    )


def _current_first(ranked: list[Candidate]) -> list[Candidate]:
    current = next((c for c in ranked if not c.is_outdated and not _is_ticket(c)), None)
    if not (current and ranked[0].is_outdated and (current.reranked or 0) > ARTICLE_ANSWERS):
        return ranked
    if current.score < ranked[0].score - CURRENT_MAY_TRAIL:
        return ranked
    return [current, *(c for c in ranked if c is not current)]


def _without_repeated_tickets(found: Sequence[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    seen: list[tuple[set[str], set[str]]] = []
    for candidate in found:
        if _is_ticket(candidate):
            passage = candidate.stored.passage
            problem, resolution = _words(passage.match), _words(passage.body)
            if any(_same_case(problem, resolution, *earlier) for earlier in seen):
                continue
            seen.append((problem, resolution))
        kept.append(candidate)
    return kept


def _same_case(
    problem: set[str], resolution: set[str], other_problem: set[str], other_resolution: set[str]
) -> bool:
    # "Fixed" or "Done, please try again" closes all sorts of tickets, so it proves nothing alone.
    return _overlap(resolution, other_resolution) >= SAME_WORDING and (
        len(resolution) >= 12 or _overlap(problem, other_problem) >= SAME_WORDING
    )


def _article_first(ranked: list[Candidate]) -> list[Candidate]:
    article = next((c for c in ranked if not _is_ticket(c)), None)
    if article is None or article is ranked[0] or article.reranked is None:
        return ranked
    needed = min(ARTICLE_ANSWERS, (ranked[0].reranked or 0) - ARTICLE_MAY_TRAIL)
    if article.reranked < max(needed, -ARTICLE_MAY_TRAIL):
        return ranked
    return [article, *(c for c in ranked if c is not article)]


def _disagree(best: Candidate, other: Candidate) -> bool:
    if _is_ticket(other) or other.score < best.score - DISSENTER_MAY_TRAIL:
        return False
    if min(best.reranked or 0, other.reranked or 0) <= ARTICLE_ANSWERS:
        return False
    ours, theirs = _amounts(best.stored.passage.match), _amounts(other.stored.passage.match)
    return any(
        ours[unit].keys().isdisjoint(theirs[unit])
        and any(
            _overlap(sentence, other_sentence) >= SIMILAR_WORDING
            for sentence in ours[unit].values()
            for other_sentence in theirs[unit].values()
        )
        for unit in ours.keys() & theirs.keys()
    )


def _amounts(text: str) -> dict[str, dict[str, set[str]]]:
    """By unit, each figure with the words of its sentence."""
    amounts: dict[str, dict[str, set[str]]] = {}
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        for found in _AMOUNT.finditer(sentence):
            unit = (found["sign"] or found["unit"]).lower()
            amounts.setdefault(unit, {})[found["price"] or found["count"]] = _words(sentence)
    return amounts


def _words(text: str) -> set[str]:
    return set(_WORDS.findall(text.casefold()))


def _overlap(some: set[str], others: set[str]) -> float:
    return len(some & others) / (len(some | others) or 1)
