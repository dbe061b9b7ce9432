"""Softmax regression (chapter 10). `X` is (n, d), `y` is (n,), `W` is (d, K) and `b` is (K,)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as checks
from lib import _solver
from lib._checks import Array
from lib._guards import guarded
from lib._guards import softmax as guards
from lib.distributions import one_hot


@guarded(guards.logits)
def log_softmax(Z: Array) -> Array:
    """Log-probabilities from logits, along the last axis, without overflow."""
    shifted = Z - Z.max(axis=-1, keepdims=True)  # at most 0
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(Z: ArrayLike) -> Array:
    """Probabilities from logits, along the last axis."""
    return np.exp(log_softmax(Z))


@guarded(guards.weights_and_data)
def loss(W: Array, b: Array, X: Array, y: Array, *, l2: float = 0.0) -> float:
    """The mean negative log-likelihood, plus `l2` times the sum of the squared weights."""
    log_P = log_softmax(X @ W + b)  # (n, K)
    return float(-np.mean(log_P[np.arange(len(y)), y]) + l2 * np.sum(W**2))


@guarded(guards.weights_and_data)
def gradient(W: Array, b: Array, X: Array, y: Array, *, l2: float = 0.0) -> tuple[Array, Array]:
    """The gradient of `loss` in `W`, (d, K), and in `b`, (K,)."""
    residuals = softmax(X @ W + b) - one_hot(y, len(b))  # (n, K)
    return X.T @ residuals / len(y) + 2 * l2 * W, residuals.mean(axis=0)


@dataclass(frozen=True, eq=False)
class Softmax:
    """y is categorical with probabilities `softmax(x @ W + b)`."""

    W: Array
    b: Array

    def __post_init__(self) -> None:
        checks.freeze_fields(self, "W", "b")

    def logits(self, X: ArrayLike) -> Array:
        """Each class's logit, (n, K), for inputs (n, d)."""
        return checks.inputs(X, len(self.W)) @ self.W + self.b

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's probability, (n, K)."""
        return softmax(self.logits(X))

    def predict(self, X: ArrayLike) -> Array:
        """The most probable class, (n,)."""
        return self.logits(X).argmax(axis=1)


def fit_softmax(X: ArrayLike, y: ArrayLike, *, l2: float = 0.0) -> Softmax:
    """Minimise `loss`. The features need no scaling.

    Adding one vector to every class changes no probability. Of these equal solutions, the one
    returned has `b` and each row of `W` summing to zero. Without a penalty, raises
    `NoEstimateError` if classes are separable, and `SingularError` if the features are
    linearly dependent.
    """
    X, y = checks.labelled(X, y)
    W, b = _solver.solve_softmax(X, y, checks.class_count(y), checks.non_negative(l2, "l2"))
    return Softmax(W, b)
