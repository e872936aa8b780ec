"""Logistic regression on hashed words, for the classifiers of messages."""

import re
import zlib
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from retrieval.models.protocols import Vector

BUCKETS = 8192
_TOKEN = re.compile(r"\w+|[^\w\s]")


def ngrams(text: str) -> Vector:
    words = ["<", *_TOKEN.findall(text.casefold().replace("’", "").replace("'", "")), ">"]
    grams = [*words, *map(" ".join, pairwise(words))]
    grams += [f"#{f' {word} '[at : at + 4]}" for word in words for at in range(len(word) - 1)]
    grams.append(f"length {len(words).bit_length()}")
    present = np.zeros(BUCKETS, np.float32)
    present[[zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams]] = 1
    return present / np.linalg.norm(present)


def fit_weights(inputs: sparse.csr_array, labels: Vector, shares: Vector, penalty: float) -> Vector:
    """`labels` are one-hot rows, and `shares` a column that says how much each row counts."""
    shape = (inputs.shape[1], labels.shape[1])

    def loss(flat: Vector) -> tuple[float, Vector]:
        logs = log_softmax(inputs @ flat.reshape(shape), axis=1)
        slope = inputs.T @ (shares * (np.exp(logs) - labels))
        value = penalty * (flat @ flat) / 2 - np.sum(shares * labels * logs)
        return float(value), slope.ravel() + penalty * flat

    best = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", tol=1e-6)
    return np.asarray(best.x.reshape(shape), np.float32)
