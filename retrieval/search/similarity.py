"""Cosines on a common scale.

Unrelated texts score about 0.55 with one model and 0.05 with another. Measured from what
unrelated text scores, similarity means the same for any model and any size of library.
"""

from functools import cached_property

import numpy as np

from retrieval.models.protocols import Embedder, Vector

_UNRELATED = (
    "The river floods its eastern bank every spring.",
    "Simmer the lentils until they are soft, then add salt.",
    "A sonnet has fourteen lines.",
    "The goalkeeper left the pitch before half time.",
    "Granite forms when magma cools slowly underground.",
    "Rehearsals for the string quartet begin in autumn.",
    "Bees return to the hive at dusk.",
    "The old bridge was rebuilt in stone after the fire.",
)


class Similarity:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    @cached_property
    def _background(self) -> Vector:
        return np.asarray(np.mean(self._embedder.embed_passages(_UNRELATED), axis=0))

    def between(self, query: Vector, passages: Vector) -> list[float]:
        """For each row of `passages`: 0 is unrelated, and 1 is the same text."""
        floor = float(query @ self._background)
        return [
            float(cosine - floor) / (1 - floor) for cosine in np.einsum("ij,j", passages, query)
        ]

    def among(self, vectors: Vector) -> Vector:
        """`between` for each row as the query."""
        floors = np.einsum("ij,j", vectors, self._background)[:, None]
        return np.asarray((np.einsum("ij,kj", vectors, vectors) - floors) / (1 - floors))
