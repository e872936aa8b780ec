"""The two models that `bench/fit.py` fits."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from retrieval.search.weights import Signals


class Option(NamedTuple):
    group: object
    """Options of one group compete as their best member, as a document's passages do."""
    signals: Signals
    right: bool


def fit_choice(
    choices: Sequence[Sequence[Option]], penalty: float = 0.01, importance: Sequence[float] = ()
) -> dict[str, float]:
    """Weights under which a softmax over each choice's groups favours the right ones."""
    names = list(next(option for options in choices for option in options).signals)
    kept = [at for at, options in enumerate(choices) if any(option.right for option in options)]
    solvable = [choices[at] for at in kept]
    counts = np.array([importance[at] if importance else 1 for at in kept])
    rows = [
        (at, option)
        for at, options in enumerate(solvable)
        for option in sorted(options, key=lambda option: option.group)
    ]
    matrix = np.array([[option.signals[name] for name in names] for _, option in rows])
    is_first = [True] + [(a, x.group) != (b, y.group) for (a, x), (b, y) in pairwise(rows)]
    group_of, starts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    choice_of = np.array([rows[start][0] for start in starts])
    right = np.array([rows[start][1].right for start in starts])
    first_groups = np.searchsorted(choice_of, range(len(solvable)))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        tops = np.maximum.reduceat(scores, starts)
        best = np.maximum.reduceat(np.arange(len(scores)) * (scores == tops[group_of]), starts)
        below = tops - np.maximum.reduceat(tops, first_groups)[choice_of]
        odds = np.exp(np.maximum(below, -500))
        every, wanted = np.bincount(choice_of, odds), np.bincount(choice_of, odds * right)
        shares = odds / every[choice_of] - odds * right / wanted[choice_of]
        total = counts @ np.log(every / wanted) + penalty * weights @ weights
        return total, (counts[choice_of] * shares) @ matrix[best] + 2 * penalty * weights

    found = minimize(loss, np.ones(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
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
