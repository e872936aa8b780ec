"""The fitted numbers behind ranking and confidence. `bench/fit.py` writes them."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

Signals = Mapping[str, float]


@dataclass(frozen=True)
class Weights:
    alone: Signals
    """Scores a passage for a question read on its own."""
    in_context: Signals
    """Scores a passage for a question read with its conversation."""
    same_topic: Signals
    """The log-odds that a follow-up stays on its conversation's topic."""
    reranker: Signals
    """The factor on the reranker's logit, for each of the two queries."""
    confidence: Signals
    """The log-odds that the best document answers."""
    offer: Signals
    """The log-odds that one of the best three does, from the same signals."""
    threshold: float
    """Answer from this confidence up."""
    worth_offering: float
    """Suggest them from this chance up."""


def load_weights(english: bool) -> Weights:
    name = "english" if english else "multilingual"
    return Weights(**json.loads(files(__package__).joinpath("weights.json").read_text())[name])


def weigh(weights: Signals, signals: Signals) -> float:
    if unpaired := (weights.keys() - {"bias"}) ^ signals.keys():
        raise ValueError(
            f"{', '.join(sorted(unpaired))}: a weight without a signal, or the reverse. "
            "Give weights.json the names that the code computes; 0 will do until it is fitted."
        )
    return weights.get("bias", 0) + sum(weights[name] * value for name, value in signals.items())


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -50)))
