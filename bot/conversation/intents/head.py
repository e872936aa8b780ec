"""The logistic head: its inputs, its fit on the examples, and its file."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import softmax

from bot.conversation.intents.kinds import LEARNED, After, Intent
from bot.conversation.intents.logistic import fit_weights, ngrams
from retrieval.documents import digest
from retrieval.models.protocols import Vector

# Model-written and model-labelled: one message a line, by kind and by what the bot last did.
EXAMPLES = Path(__file__).with_name("examples")
# Raise it when the inputs or the fit change, so that stored heads are fitted again.
FORMAT = 1
PENALTY = 0.05
# Embeddings know the subject. Who is spoken to, and in what mood, shows more in the words.
WORDS_WEIGHT = 1.0


@dataclass(frozen=True)
class Example:
    text: str
    intent: Intent
    after: tuple[After, ...]


@cache
def examples() -> tuple[Example, ...]:
    return tuple(
        Example(text, Intent(intent), tuple(After) if after == "any" else (After(after),))
        for file in sorted(EXAMPLES.glob("*.toml"))
        for intent, groups in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for after, lines in groups.items()
        for text in lines.strip().splitlines()
    )


def fingerprint(model: str) -> str:
    """Names the head that these examples give with this embedder."""
    files = (file.read_text(encoding="utf-8") for file in sorted(EXAMPLES.glob("*.toml")))
    return digest(model, str(FORMAT), *files)[:16]


@dataclass(frozen=True)
class Head:
    center: Vector
    """The mean of the examples' vectors."""
    weights: Vector

    def centered(self, vector: Vector) -> Vector:
        """Without what all messages share, cosines mean much the same with any model."""
        rest = vector - self.center
        return rest / np.linalg.norm(rest)

    def chances(self, text: str, vector: Vector, after: After) -> dict[Intent, float]:
        logits = _inputs(text, self.centered(vector), after) @ self.weights
        return dict(zip(LEARNED, softmax(logits[0]).tolist(), strict=True))

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npz")
        np.savez_compressed(partial, center=self.center, weights=self.weights.astype(np.float16))
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Head":
        with np.load(path) as stored:
            return cls(stored["center"], stored["weights"].astype(np.float32))


def fit(samples: Sequence[Example], vectors: Sequence[Vector]) -> Head:
    blank = Head(np.mean(vectors, axis=0), np.empty(0, np.float32))
    rows = [(s, after, v) for s, v in zip(samples, vectors, strict=True) for after in s.after]
    inputs = sparse.vstack([_inputs(s.text, blank.centered(v), after) for s, after, v in rows])
    labels = np.eye(len(LEARNED), dtype=np.float32)[
        [LEARNED.index(sample.intent) for sample, *_ in rows]
    ]
    shares = np.array([[1 / len(sample.after)] for sample, *_ in rows])
    return Head(blank.center, fit_weights(inputs, labels, shares, PENALTY))


def _inputs(text: str, centered: Vector, after: After) -> sparse.csr_array:
    context = [after is each for each in After]
    return sparse.csr_array([np.concatenate([centered, WORDS_WEIGHT * ngrams(text), context])])
