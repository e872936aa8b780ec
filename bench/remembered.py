"""Models that remember their results on disk, so that fitting again is quick. Never for timing."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from deskhand.application import Application
from retrieval.documents import digest
from retrieval.models.protocols import Embedder, Vector


class RememberedModels:
    """Stands in as both an embedder and the reranker of an application."""

    def __init__(self, app: Application, embedder: Embedder, file: Path) -> None:
        self._embedder, self._reranker, self._settings = embedder, app.reranker, app.settings
        self.name, self.count_tokens = embedder.name, embedder.count_tokens
        self._memory = sqlite3.connect(file, timeout=60, check_same_thread=False)
        self._memory.execute("PRAGMA synchronous=OFF")
        self._memory.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, result)")

    def embed_query(self, text: str) -> Vector:
        return self._recall(
            [self.name, "query"], [text], lambda _: [self._embedder.embed_query(text)]
        )[0]

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        return self._recall([self.name, "passage"], texts, self._embedder.embed_passages)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        def compute(texts: Sequence[str]) -> list[Vector]:
            return [np.float32([logit]) for logit in self._reranker.score(query, texts)]

        return [
            float(each[0])
            for each in self._recall([self._settings.reranker, query], passages, compute)
        ]

    def _recall(
        self,
        context: list[str],
        texts: Sequence[str],
        compute: Callable[[Sequence[str]], list[Vector]],
    ) -> list[Vector]:
        keys = {text: digest(self._settings.runtime, *context, text) for text in texts}
        known = {}
        for text, key in keys.items():
            if row := self._memory.execute(
                "SELECT result FROM results WHERE key = ?", [key]
            ).fetchone():
                known[text] = np.frombuffer(row[0], np.float32)
        if missing := [text for text in keys if text not in known]:
            known |= zip(missing, compute(missing), strict=True)
            with self._memory:
                rows = [(keys[text], known[text].tobytes()) for text in missing]
                self._memory.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)
        return [known[text] for text in texts]
