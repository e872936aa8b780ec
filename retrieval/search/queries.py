"""What is searched for: the question on its own, and as the next turn of its conversation."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from retrieval.condensing import condense, without_urls
from retrieval.terms import Terms

# In characters. Reading more than this did not rank better, and it bounds an answer's time.
MODEL_READS = 600
RERANKER_READS = 300
HEADING_MODEL_READS = 200
KEYWORDS_READ = 1500
EARLIER_TURN_READ = 400

EARLIER_TURNS = 8
FADE_PER_TURN = 0.9
MOST_TERMS = 60
CHAT_TERMS, POST_TERMS = 12, 30


@dataclass(frozen=True)
class SearchQuery:
    text: str
    """What is embedded."""
    brief: str
    """What the reranker reads."""
    terms: Mapping[str, float]

    @property
    def post(self) -> float:
        """0 for a question as typed in chat, rising to 1 for a forum post or a pasted log."""
        return min(max(len(self.terms) - CHAT_TERMS, 0) / (POST_TERMS - CHAT_TERMS), 1)

    @property
    def gist(self) -> str:
        """What the heading model reads."""
        return condense(self.brief, HEADING_MODEL_READS)


def query_alone(question: str, terms: Terms) -> SearchQuery:
    keywords = condense(question, KEYWORDS_READ)
    weights = _weights(terms.of(keywords))
    # A long message's first line is its subject.
    subject, _, rest = keywords.partition("\n")
    if rest:
        weights.update(dict.fromkeys(terms.of(subject), 0.5))
    prose = without_urls(question).strip() or question
    return SearchQuery(
        condense(prose, MODEL_READS), condense(prose, RERANKER_READS), _heaviest(weights)
    )


def query_in_context(alone: SearchQuery, earlier: Sequence[str], terms: Terms) -> SearchQuery:
    """`earlier` is oldest first."""
    turns = [condense(without_urls(turn), EARLIER_TURN_READ) for turn in earlier[-EARLIER_TURNS:]]
    weights: Counter[str] = Counter(alone.terms)
    for age, turn in enumerate(reversed(turns)):
        fade = FADE_PER_TURN**age
        weights.update({term: fade * weight for term, weight in _weights(terms.of(turn)).items()})
    text = " ".join([alone.brief, *(turn[:200] for turn in reversed(turns))])
    return SearchQuery(text[:MODEL_READS], text[:RERANKER_READS], _heaviest(weights))


def _weights(terms: Sequence[str]) -> Counter[str]:
    return Counter({term: 1 + math.log(count) for term, count in Counter(terms).items()})


def _heaviest(weights: Counter[str]) -> dict[str, float]:
    return dict(weights.most_common(MOST_TERMS))
