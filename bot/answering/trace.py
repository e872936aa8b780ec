"""What each stage saw, in the form that is stored with an answer."""

from collections.abc import Sequence
from typing import Any

from retrieval.indexes.protocol import Hit
from retrieval.search.fusion import Candidate, best_per_document
from retrieval.search.passages import StoredPassage
from retrieval.search.pipeline import Evidence
from retrieval.search.weights import Signals

KEPT_PER_STAGE = 10


def trace_of(evidence: Evidence, ranked: Sequence[Candidate]) -> dict[str, Any]:
    # Built from what SQL returned, so that it names nothing that the scope may not see.
    loaded = {candidate.stored.row_id: candidate.stored for candidate in evidence.candidates}
    lists = evidence.hits[evidence.queries.index(evidence.query)] if evidence.hits else ()

    def listed(hits: list[Hit]) -> list[dict[str, Any]]:
        best = sorted((hit for hit in hits if hit.id in loaded), key=lambda hit: -hit.score)
        return [_row(loaded[hit.id], hit.score) for hit in best[:KEPT_PER_STAGE]]

    fused = best_per_document(evidence.candidates)[:KEPT_PER_STAGE]
    read = sorted((c for c in evidence.ranked if c.reranked is not None), key=_logit, reverse=True)
    return {
        "searched": evidence.query.text,
        "same_topic": round(evidence.same_topic, 3),
        "stages": {
            "bm25": listed([hit for each in lists for hit in each.passages]),
            "knn": listed([hit for each in lists for hit in each.nearest or ()]),
            "fused": [_row(c.stored, c.fused) for c in fused],
            "reranker": [_row(c.stored, _logit(c)) for c in read],
            "final": [_row(c.stored, c.score) for c in ranked[:KEPT_PER_STAGE]],
        },
    }


def rounded(signals: Signals) -> dict[str, float]:
    return {name: round(value, 3) for name, value in signals.items()}


def _logit(candidate: Candidate) -> float:
    return candidate.reranked or 0.0


def _row(passage: StoredPassage, score: float) -> dict[str, Any]:
    return {
        "source": passage.document.source,
        "id": passage.document.id,
        "passage": passage.position,
        "score": round(score, 3),
    }
