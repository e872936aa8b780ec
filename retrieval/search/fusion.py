"""Puts keyword and vector evidence on one scale."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from retrieval.indexes.protocol import Hit
from retrieval.search.passages import StoredPassage
from retrieval.search.queries import SearchQuery
from retrieval.search.weights import Signals, Weights, weigh
from retrieval.terms import Terms

# A hit missing from a full list scored somewhat less than the list's last.
BELOW_THE_LIST = 0.8
# In characters.
STUB, FULL_PASSAGE = 130, 400


@dataclass(frozen=True)
class Candidate:
    stored: StoredPassage
    alone: Signals
    in_context: Signals | None = None
    fused: float = 0.0
    reranked: float | None = None
    """The reranker's logit, if it read this passage."""
    score: float = 0.0
    wording: str = field(default="", repr=False)
    """A taught wording of this passage that resembles the question. It is never shown."""
    release: str = ""
    """The release of the product that it describes, unless that is the current one."""
    is_named: bool = False
    """The question names its release."""

    @property
    def text(self) -> str:
        """What the question is held against."""
        match = self.stored.passage.match
        return f"{self.wording} {match}" if self.wording else match

    @property
    def is_outdated(self) -> bool:
        """It is here only because the current release lacks the page."""
        return bool(self.release) and not self.is_named


class RelativeScores:
    """BM25 as a share of the best hit's, since its size depends on the query and the corpus."""

    def __init__(self, lists: Iterable[list[Hit]], limit: int) -> None:
        every = list(lists)
        best = max((hits[0].score for hits in every if hits), default=0) or 1
        self._shares = {hit.id: hit.score / best for hits in every for hit in hits}
        last = min((hits[-1].score if len(hits) >= limit else 0 for hits in every), default=0)
        self._unlisted = BELOW_THE_LIST * last / best

    def __getitem__(self, hit_id: int) -> float:
        return self._shares.get(hit_id, self._unlisted)


def signals_for(
    query: SearchQuery,
    passages: Sequence[StoredPassage],
    similarities: Sequence[float],
    headings: Mapping[int, float],
    passage_bm25: RelativeScores,
    document_bm25: RelativeScores,
    terms: Terms,
) -> list[Signals]:
    titles = {title: set(terms.of(title)) for title in {p.document.title for p in passages}}
    post = query.post

    def signals(passage: StoredPassage, similarity: float) -> Signals:
        heading = headings.get(passage.row_id, similarity)
        # A long document has more chances to match by luck.
        length = math.log(passage.document.passages)
        # A passage of a line or two matches as well as its heading does, and tells little.
        characters = len(passage.passage.match.partition("\n")[2])
        size = math.log(min(max(characters, STUB), FULL_PASSAGE) / FULL_PASSAGE)
        return {
            "similarity": similarity,
            "heading": heading,
            "passage_bm25": passage_bm25[passage.row_id],
            "document_bm25": document_bm25[passage.document.row_id],
            "title": _share_asked_for(titles[passage.document.title], query.terms),
            "length": length,
            # A document says what it is about near its start.
            "depth": math.log1p(passage.position),
            "size": size,
            # Of a post, the heading model reads only the opening.
            "post_heading": post * heading,
            "post_length": post * length,
            "post_size": post * size,
        }

    return [signals(*each) for each in zip(passages, similarities, strict=True)]


def best_per_document(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Best first."""
    best: dict[int, Candidate] = {}
    for candidate in sorted(candidates, key=lambda c: (-c.score, c.stored.row_id)):
        best.setdefault(candidate.stored.document.row_id, candidate)
    return list(best.values())


def fused_score(candidate: Candidate, same_topic: float, weights: Weights) -> float:
    alone = weigh(weights.alone, candidate.alone)
    if candidate.in_context is None:
        return alone
    return same_topic * weigh(weights.in_context, candidate.in_context) + (1 - same_topic) * alone


def _share_asked_for(title: set[str], asked: Collection[str]) -> float:
    return sum(term in asked for term in title) / (len(title) + 1)
