"""Groups texts that mean the same."""

import threading
from collections.abc import Sequence

import numpy as np

from retrieval.models.protocols import Embedder, Vector
from retrieval.search.similarity import Similarity

# On the scale where unrelated is 0. Lower joins questions that only share a topic, such as
# invoices; higher parts rewordings of one question.
ALIKE = 0.45
# People say what they want first, and the cost of embedding grows with length.
READ_CHARACTERS = 300


class Clusterer:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._similarity = Similarity(embedder)
        self._embedding = threading.Lock()
        self._last_vectors: dict[str, Vector] = {}

    def groups(self, texts: Sequence[str]) -> list[list[int]]:
        """Positions in `texts`. Each group starts with its most typical member."""
        from scipy.cluster.hierarchy import fcluster, linkage

        if len(texts) < 2:
            return [[0]] if texts else []
        vectors = self._vectors([text[:READ_CHARACTERS] for text in texts])
        one_way = np.array([self._similarity.between(vector, vectors) for vector in vectors])
        alike = (one_way + one_way.T) / 2
        distances = np.clip(1 - alike[np.triu_indices(len(texts), 1)], 0, None)
        # Average linkage, because nearest-neighbour linkage chains every topic into one.
        labels = fcluster(linkage(distances, "average"), 1 - ALIKE, "distance")
        groups = []
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            typical = alike[np.ix_(members, members)].mean(axis=1).round(4)
            groups.append(members[np.argsort(-typical, kind="stable")].tolist())
        return groups

    def _vectors(self, texts: Sequence[str]) -> Vector:
        """Only the last call's vectors are kept, so a reload embeds only what is new."""
        with self._embedding:
            new = list(set(texts) - self._last_vectors.keys())
            embedded = dict(zip(new, self._embedder.embed_passages(new), strict=True))
            known = self._last_vectors | embedded
            self._last_vectors = {text: known[text] for text in texts}
            return np.stack([known[text] for text in texts])
