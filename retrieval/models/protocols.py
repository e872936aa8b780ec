from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


class Embedder(Protocol):
    """Vectors have length one. The model loads on first use."""

    @property
    def name(self) -> str:
        """Vectors can be compared only when they come from the same name."""

    def count_tokens(self, text: str) -> int: ...

    def embed_query(self, text: str) -> Vector: ...

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]: ...


class Reranker(Protocol):
    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """One logit for each passage: above zero, it more likely answers than not."""


class Entailment(NamedTuple):
    """Chances from 0 to 1. What they leave over is the chance that the premise is silent."""

    entailed: float
    contradicted: float


class Entailer(Protocol):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """One verdict for each premise and hypothesis."""
