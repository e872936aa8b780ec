"""Hybrid search, top to bottom: build queries, look up, load, fuse, rerank."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from retrieval.condensing import without_urls
from retrieval.documents import Audience, Kind, Scope
from retrieval.indexes.indexer import fingerprint
from retrieval.indexes.protocol import Hits, Index, IndexUnavailable, Query
from retrieval.models.priority import Priority
from retrieval.models.protocols import Embedder, Reranker, Vector
from retrieval.search.copies import Copies, Selection
from retrieval.search.follow_ups import announces_new_topic, topic_signals
from retrieval.search.fusion import (
    Candidate,
    RelativeScores,
    best_per_document,
    fused_score,
    signals_for,
)
from retrieval.search.headings import Headings
from retrieval.search.passages import PassageStore, StoredPassage
from retrieval.search.queries import SearchQuery, query_alone, query_in_context
from retrieval.search.similarity import Similarity
from retrieval.search.spelling import Spelling
from retrieval.search.taught import Resemblance, TaughtWordings, with_wording
from retrieval.search.weights import Signals, Weights, probability, weigh
from retrieval.terms import Terms
from retrieval.vectors import Vectors

HITS_PER_LIST = 40
MOST_RERANKED = 6
# A document this far behind the leader's fused score is too far for the reranker to lift.
WITHIN_REACH = 4.5
# A document's second passage may be the one that answers, if it is this near.
SECOND_PASSAGES, SECOND_WITHIN = 2, 2.5


@dataclass(frozen=True)
class Evidence:
    queries: Sequence[SearchQuery]
    """The question alone and then, for a follow-up, in its context."""
    vectors: Sequence[Vector] = ()
    hits: Sequence[Sequence[Hits]] = ()
    """For each query, the index's lists for each kind of document."""
    gist: Vector | None = None
    """The question alone, as the heading model reads it."""
    taught: Mapping[int, Resemblance] = field(default_factory=dict, repr=False)
    candidates: Sequence[Candidate] = ()
    """Every passage that was considered."""
    topic: Signals = field(default_factory=dict)
    same_topic: float = 0.0
    """The chance that the question depends on its conversation."""
    ranked: Sequence[Candidate] = ()
    """The best passage of each document, best first."""
    read: Sequence[Candidate] = ()
    """The passages that the reranker read."""
    selection: Selection = field(default_factory=Selection, repr=False)

    @property
    def query(self) -> SearchQuery:
        return self.queries[-1 if self.same_topic > 0.5 else 0]


class Stopwatch:
    """Milliseconds by stage. Each lap is booked to the stage that just ended."""

    def __init__(self) -> None:
        self.ms: dict[str, float] = {}
        self._started = self._last = time.perf_counter()

    def lap(self, stage: str) -> None:
        moment = time.perf_counter()
        self.ms[stage] = round(self.ms.get(stage, 0) + 1000 * (moment - self._last), 2)
        self._last = moment

    @property
    def total_ms(self) -> float:
        return 1000 * (time.perf_counter() - self._started)


@dataclass
class Search:
    store: PassageStore
    index: Index
    embedder: Embedder
    reranker: Reranker
    terms: Terms
    weights: Weights
    priority: Priority
    headings: Headings
    spelling: Spelling
    wordings: TaughtWordings
    copies: Copies

    def __post_init__(self) -> None:
        self._similarity = Similarity(self.embedder)

    def find(
        self, question: str, earlier: Sequence[str], scope: Scope, watch: Stopwatch
    ) -> Evidence:
        with self.priority.urgent():
            evidence = self.gather(question, earlier, scope, watch)
            if not evidence.candidates:
                return evidence
            evidence = self._fuse(evidence)
            watch.lap("fuse")
            evidence = self._rerank(evidence)
            watch.lap("rerank")
            return evidence

    def gather(
        self, question: str, earlier: Sequence[str], scope: Scope, watch: Stopwatch
    ) -> Evidence:
        """The candidates and their signals, before any weight is applied."""
        earlier = () if announces_new_topic(question) else earlier
        selection = self.copies.select(question, earlier, scope)
        queries = [query_alone(self.spelling.correct(question, scope), self.terms)]
        if earlier:
            queries.append(query_in_context(queries[0], earlier, self.terms))
        kinds = self.store.kinds_in(scope)
        if not kinds:
            return Evidence(queries)
        # The larger model takes as long as all else up to the loading, so it runs beside that.
        with ThreadPoolExecutor(1) as beside:
            gist = beside.submit(self.headings.embed_query, queries[0].gist)
            vectors = [self.embedder.embed_query(query.text) for query in queries]
            watch.lap("embed")
            found = [
                self._look_up(query, vector, kinds, scope, selection.depth)
                for query, vector in zip(queries, vectors, strict=True)
            ]
            hits = [[selection.thinned(each, HITS_PER_LIST) for each in row] for row in found]
            watch.lap("index")
            loaded = self.store.passages(_passage_ids(hits), scope)
            # An edit may have given a hidden document passages that the selection does not know.
            passages = [p for p in loaded if p.document.row_id not in selection.hidden]
            watch.lap("load")
        evidence = Evidence(queries, vectors, hits, gist.result(), selection=selection)
        if not passages:
            return _nothing_found(evidence) if hits == found else evidence
        asked = vectors[0] if evidence.gist is None else evidence.gist
        evidence = replace(evidence, taught=self.wordings.like(asked, *self._for_wordings(), scope))
        if unlisted := evidence.taught.keys() - {passage.row_id for passage in passages}:
            taught = self.store.passages(list(unlisted), scope)
            passages = [p for p in taught if p.document.row_id not in selection.replaced] + passages
        evidence = replace(evidence, candidates=self._candidates(evidence, passages))
        watch.lap("headings")
        return evidence

    def embed_ahead(self) -> None:
        """Make the vectors of headings and wordings that a question would have to wait for."""
        self.headings.fill()
        if self.wordings.exist():
            self.wordings.matrix(self._for_wordings()[0], Scope(Audience.STAFF))

    def read_through(self, evidence: Evidence, best: Candidate, scope: Scope) -> list[Candidate]:
        """Every passage of a found document with its signals, in reading order."""
        passages = self.store.whole(best.stored.document, scope)
        if all(passage.row_id != best.stored.row_id for passage in passages):
            return [best]
        return self._candidates(evidence, passages)

    def judge(self, query: SearchQuery, candidates: Sequence[Candidate]) -> list[float]:
        """The reranker's logit for each passage."""
        texts = [without_urls(candidate.text) for candidate in candidates]
        return self.reranker.score(query.brief, texts)

    def _look_up(
        self, query: SearchQuery, vector: Vector, kinds: Sequence[Kind], scope: Scope, depth: int
    ) -> list[Hits]:
        # Each kind gets lists of its own, or many like tickets would crowd out the article.
        model = fingerprint(self.embedder, self.terms)
        limits = {Kind.ARTICLE: HITS_PER_LIST * depth, Kind.TICKET: HITS_PER_LIST}
        return self.index.search(
            [Query(query.terms, vector, model, kind, scope, limits[kind]) for kind in kinds]
        )

    def _for_wordings(self) -> tuple[Vectors, Similarity]:
        """The heading model where there is one, since a wording is as short as a heading."""
        if self.headings.is_available():
            return self.headings.vectors, self.headings.similarity
        return self.store.vectors, self._similarity

    def _candidates(self, evidence: Evidence, passages: Sequence[StoredPassage]) -> list[Candidate]:
        matrix = np.stack([passage.vector for passage in passages])
        headings = self.headings.compare(evidence.gist, passages)
        by_query = [
            signals_for(
                query,
                passages,
                self._similarity.between(vector, matrix),
                headings,
                RelativeScores((each.passages for each in hits), HITS_PER_LIST),
                RelativeScores((each.documents for each in hits), HITS_PER_LIST),
                self.terms,
            )
            for query, vector, hits in zip(
                evidence.queries, evidence.vectors, evidence.hits, strict=True
            )
        ]
        rows = zip(passages, *by_query, strict=True)
        candidates = (evidence.selection.labelled(Candidate(*row)) for row in rows)
        return [with_wording(c, evidence.taught.get(c.stored.row_id)) for c in candidates]

    def _fuse(self, evidence: Evidence) -> Evidence:
        candidates = evidence.candidates
        if len(evidence.queries) > 1:
            alone, in_context = evidence.vectors
            [closeness] = self._similarity.between(alone, in_context[np.newaxis])
            topic = topic_signals(
                candidates,
                evidence.queries[0],
                evidence.queries[1],
                closeness,
                self.weights,
                self.terms,
            )
            same_topic = probability(weigh(self.weights.same_topic, topic))
            evidence = replace(evidence, topic=topic, same_topic=same_topic)
        scores = (fused_score(c, evidence.same_topic, self.weights) for c in candidates)
        fused = [replace(c, fused=s, score=s) for c, s in zip(candidates, scores, strict=True)]
        return replace(evidence, candidates=fused, ranked=best_per_document(fused))

    def _rerank(self, evidence: Evidence) -> Evidence:
        """Blend the reranker in. Letting it overwrite the order ranks worse than leaving it out."""
        chosen = _worth_reranking(evidence)
        logits = dict(
            zip((c.stored for c in chosen), self.judge(evidence.query, chosen), strict=True)
        )
        follows_up = evidence.same_topic > 0.5
        factor = weigh(self.weights.reranker, {"alone": not follows_up, "in_context": follows_up})
        # Those that it did not read are taken to be no better than the worst that it did.
        unread = min(logits.values())
        rescored = [
            replace(
                candidate,
                reranked=logits.get(candidate.stored),
                score=candidate.fused + factor * logits.get(candidate.stored, unread),
            )
            for candidate in [*evidence.ranked, *chosen]
        ]
        read = rescored[len(evidence.ranked) :]
        return replace(evidence, ranked=best_per_document(rescored), read=read)


def _passage_ids(hits: Sequence[Sequence[Hits]]) -> list[int]:
    """Every list's first, then every list's second, and so on."""
    lists = [found for row in hits for each in row for found in (each.passages, each.nearest or [])]
    return list(dict.fromkeys(hit.id for rank in zip_longest(*lists) for hit in rank if hit))


def _nothing_found(evidence: Evidence) -> Evidence:
    # Some passage is always nearest, so an index that names no stored one is empty or stale.
    if all(each.nearest is not None for row in evidence.hits for each in row):
        raise IndexUnavailable(
            "The search index is not filled yet. Try again in a moment, or run `deskhand reindex`."
        )
    return evidence


def _worth_reranking(evidence: Evidence) -> list[Candidate]:
    ranked = evidence.ranked
    reach = ranked[0].fused - WITHIN_REACH
    # Two always: they take no longer than one, and confidence compares them.
    chosen = [c for rank, c in enumerate(ranked[:MOST_RERANKED]) if rank < 2 or c.fused >= reach]
    taken = {c.stored for c in chosen}
    near = [c for c in evidence.candidates if c.fused >= ranked[0].fused - SECOND_WITHIN]
    near = sorted((c for c in near if c.stored not in taken), key=lambda c: -c.fused)
    chosen += near[:SECOND_PASSAGES]
    article = next((c for c in ranked if c.stored.document.kind is Kind.ARTICLE), None)
    return chosen if article is None or article in chosen else [*chosen, article]
