"""Tells a follow-up on the same topic from a new question in an old thread."""

import math
import re
from collections.abc import Sequence

from retrieval.search.fusion import Candidate
from retrieval.search.queries import SearchQuery
from retrieval.search.weights import Signals, Weights, weigh
from retrieval.terms import Terms

PASSAGES_READ = 12

_REFERS_BACK = re.compile(
    r"\b(?:its?|that|this|those|these|they|them|then|also|too|else|other|instead|"
    r"what if|(?:what|how) about)\b|^\W*(?:and|but|so|or|yes|no|ok)\b",
    re.IGNORECASE,
)
_CHANGES_TOPIC = re.compile(
    r"\b(?:unrelated|(?:different|separate|new) (?:question|thing|topic|issue|matter|problem)|"
    r"on another note|changing (?:the )?(?:topic|subject))\b",
    re.IGNORECASE,
)


def refers_back(question: str) -> bool:
    return bool(_REFERS_BACK.search(question))


def announces_new_topic(question: str) -> bool:
    return bool(_CHANGES_TOPIC.search(question[:120]))


def topic_signals(
    candidates: Sequence[Candidate],
    alone: SearchQuery,
    in_context: SearchQuery,
    closeness: float,
    weights: Weights,
    terms: Terms,
) -> Signals:
    def own_score(candidate: Candidate) -> float:
        return weigh(weights.alone, candidate.alone)

    topic = max(candidates, key=lambda c: weigh(weights.in_context, c.in_context or {}))
    on_topic = [c for c in candidates if c.stored.document == topic.stored.document]
    on_topic = sorted(on_topic, key=own_score, reverse=True)[:PASSAGES_READ]
    said_before = {t for t, weight in alone.terms.items() if in_context.terms.get(t, 0) > weight}
    in_topic = {term for c in on_topic for term in terms.of(c.stored.passage.match)}
    new = alone.terms.keys() - said_before - in_topic
    return {
        # How much better another document fits the question's own words.
        "deficit": max(map(own_score, candidates)) - own_score(on_topic[0]),
        "closeness": closeness,
        "terms": math.log1p(min(len(alone.terms), 12)),
        "repeated_terms": len(said_before) / (len(alone.terms) + 1),
        "new_terms": len(new) / (len(alone.terms) + 1),
        "refers_back": float(bool(_REFERS_BACK.search(alone.brief))),
    }
