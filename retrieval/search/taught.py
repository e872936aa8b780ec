"""Finds the taught wordings that a question resembles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from retrieval.documents import Audience, Scope
from retrieval.models.protocols import Vector
from retrieval.search.fusion import Candidate
from retrieval.search.similarity import Similarity
from retrieval.vectors import Vectors
from retrieval.wordings import Taught, Wordings

MOST_PASSAGES = 3
# Two questions are alike just by being questions, so less than this says nothing.
ALIKE = 0.5


@dataclass(frozen=True)
class Resemblance:
    wording: str
    """For the models alone. It is a customer's text, and is never shown."""
    similarity: float


class TaughtWordings:
    def __init__(self, wordings: Wordings) -> None:
        self._wordings = wordings
        self._loaded: dict[tuple[Scope, str], tuple[Sequence[Taught], Vector]] = {}

    def exist(self) -> bool:
        return bool(self._wordings.visible(Scope(Audience.STAFF)))

    def like(
        self, query: Vector, vectors: Vectors, similarity: Similarity, scope: Scope
    ) -> dict[int, Resemblance]:
        """By the passage's `row_id`, most alike first."""
        taught, matrix = self.matrix(vectors, scope)
        scores = similarity.between(query, matrix) if taught else []
        found: dict[int, Resemblance] = {}
        for at in np.argsort(scores)[::-1]:
            if scores[at] < ALIKE or len(found) == MOST_PASSAGES:
                break
            if not (scope.unseen and taught[at].match_hash in scope.unseen.wordings):
                found.setdefault(taught[at].passage_id, Resemblance(taught[at].text, scores[at]))
        return found

    def matrix(self, vectors: Vectors, scope: Scope) -> tuple[Sequence[Taught], Vector]:
        """The wordings in the scope, and a row for each."""
        taught = self._wordings.visible(scope)
        known = self._loaded.get((scope, vectors.model))
        if known is None or known[0] is not taught:
            made, _ = vectors.ensure({each.match_hash: each.text for each in taught})
            known = taught, np.array([made[each.match_hash] for each in taught])
            self._loaded[scope, vectors.model] = known
        return known


def with_wording(candidate: Candidate, like: Resemblance | None) -> Candidate:
    """The passage matches at least as well as its wording does."""
    if like is None:
        return candidate
    raised = {
        name: max(candidate.alone[name], like.similarity) for name in ("heading", "similarity")
    }
    return replace(candidate, alone={**candidate.alone, **raised}, wording=like.wording)
