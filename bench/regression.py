"""The two models that `bench/fit.py` fits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from retrieval.search.weights import Signals


class Option(NamedTuple):
    group: object
    """Options of one group compete as their best member, as a document's passages do."""
    signals: Signals
    right: bool


def fit_choice(choices: Sequence[Sequence[Option]], penalty: float = 0.01) -> dict[str, float]:
    """Weights under which a softmax over each choice's groups favours the right ones."""
    names = list(next(option for options in choices for option in options).signals)
    problems = []
    for options in choices:
        if any(option.right for option in options):
            ordered = sorted(options, key=lambda option: option.group)
            starts = [i for i, o in enumerate(ordered) if i == 0 or o.group != ordered[i - 1].group]
            matrix = np.array([[o.signals[name] for name in names] for o in ordered])
            problems.append((matrix, starts, np.array([ordered[i].right for i in starts])))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = penalty * weights @ weights, 2 * penalty * weights
        for matrix, starts, right in problems:
            scores = matrix @ weights
            spans = zip(starts, [*starts[1:], len(scores)], strict=True)
            best = [start + scores[start:end].argmax() for start, end in spans]
            scores, rows = scores[best], matrix[best]
            total += logsumexp(scores) - logsumexp(scores[right])
            slope += softmax(scores) @ rows - softmax(scores[right]) @ rows[right]
        return total, slope

    found = minimize(loss, np.ones(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    return {name: round(float(weight), 3) for name, weight in zip(names, found.x, strict=True)}


def fit_odds(
    rows: Sequence[Signals], labels: Sequence[bool], importance: Sequence[float] | None = None
) -> dict[str, float]:
    names = list(rows[0])
    matrix = np.array([[row[name] for name in names] for row in rows])
    mean, spread = matrix.mean(axis=0), matrix.std(axis=0) + 1e-9
    model = LogisticRegression().fit((matrix - mean) / spread, labels, importance)
    weights = model.coef_[0] / spread
    fitted = {"bias": model.intercept_[0] - weights @ mean} | dict(zip(names, weights, strict=True))
    return {name: round(float(weight), 3) for name, weight in fitted.items()}
