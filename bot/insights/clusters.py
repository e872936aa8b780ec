"""Groups texts that mean the same."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from retrieval.models.protocols import Embedder, Vector
from retrieval.search.similarity import Similarity
from storage.database import in_chunks

# On the scale where unrelated is 0. Lower joins questions that only share a topic, such as
# invoices; higher parts rewordings of one question.
ALIKE = 0.45
# People say what they want first, and the cost of embedding grows with length.
READ_CHARACTERS = 300
# The characters that someone who waits for a page may have to embed. `embed_ahead` does the rest.
EMBEDDED_AT_ONCE = 2000
SHORTEST_COST = 80


class Clusterer:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._similarity = Similarity(embedder)
        self._vectors: dict[str, Vector] = {}

    def embed_ahead(self, texts: Sequence[str]) -> None:
        """Only these texts' vectors are kept."""
        wanted = dict.fromkeys(text[:READ_CHARACTERS] for text in texts)
        self._vectors = {text: v for text, v in self._vectors.copy().items() if text in wanted}
        for some in in_chunks([text for text in wanted if text not in self._vectors], 50):
            self._embed(some)
            self.groups(some[:2])  # loads SciPy, which takes longer than a page may

    def unread(self, texts: Sequence[str]) -> int:
        """How many `groups` can so far only put with the very same words."""
        return sum(text[:READ_CHARACTERS] not in self._vectors for text in texts)

    def groups(self, texts: Sequence[str]) -> list[list[int]]:
        """Positions in `texts`. Each group starts with its most typical member."""
        texts = [text[:READ_CHARACTERS] for text in texts]
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        costs = accumulate(max(len(text), SHORTEST_COST) for text in new)
        self._embed([text for text, c in zip(new, costs, strict=True) if c <= EMBEDDED_AT_ONCE])
        known, unread = self._vectors, defaultdict(list)
        read = [at for at, text in enumerate(texts) if text in known]
        for at in sorted(set(range(len(texts))) - set(read)):
            unread[texts[at]].append(at)
        found = self._by_meaning([known[texts[at]] for at in read])
        return [*([read[member] for member in group] for group in found), *unread.values()]

    def _by_meaning(self, vectors: Sequence[Vector]) -> list[list[int]]:
        if len(vectors) < 2:
            return [[0]] if vectors else []
        from scipy.cluster.hierarchy import fcluster, linkage

        one_way = self._similarity.among(np.stack(vectors))
        alike = (one_way + one_way.T) / 2
        distances = np.clip(1 - alike[np.triu_indices(len(vectors), 1)], 0, None)
        # Average linkage, because nearest-neighbour linkage chains every topic into one.
        labels = fcluster(linkage(distances, "average"), 1 - ALIKE, "distance")
        groups = []
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            typical = alike[np.ix_(members, members)].mean(axis=1).round(4)
            groups.append(members[np.argsort(-typical, kind="stable")].tolist())
        return groups

    def _embed(self, texts: Sequence[str]) -> None:
        self._vectors.update(zip(texts, self._embedder.embed_passages(texts), strict=True))
