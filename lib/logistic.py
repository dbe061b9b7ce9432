"""Logistic regression (chapter 8). `X` is (n, d), `y` is (n,) of 0 and 1, and `w` is (d,)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as checks
from lib import _solver
from lib._checks import Array
from lib._guards import guarded
from lib._guards import logistic as guards


@guarded(guards.logits)
def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z)) for each entry of `z`, without overflow."""
    small = np.exp(-np.abs(z))  # between 0 and 1
    return np.where(z >= 0, 1, small) / (1 + small)


@guarded(guards.weights_and_data)
def loss(w: Array, b: float, X: Array, y: Array, *, l2: float = 0.0) -> float:
    """The mean negative log-likelihood, plus `l2 * w @ w`."""
    margins = (2 * y - 1) * (X @ w + b)  # (n,)
    return float(np.mean(np.logaddexp(0, -margins)) + l2 * w @ w)


@guarded(guards.weights_and_data)
def gradient(w: Array, b: float, X: Array, y: Array, *, l2: float = 0.0) -> tuple[Array, float]:
    """The gradient of `loss` in `w`, (d,), and its derivative in `b`."""
    residuals = sigmoid(X @ w + b) - y  # (n,)
    return X.T @ residuals / len(y) + 2 * l2 * w, float(np.mean(residuals))


@guarded(guards.weights_and_data)
def hessian(w: Array, b: float, X: Array, y: Array, *, l2: float = 0.0) -> Array:
    """The second derivatives of `loss`, (d + 1, d + 1), with the bias last."""
    z = X @ w + b
    A = np.column_stack([X, np.ones(len(y))])
    penalty = np.diag(np.append(np.full(len(w), 2 * l2), 0))
    return (A.T * sigmoid(z) * sigmoid(-z)) @ A / len(y) + penalty


@dataclass(frozen=True, eq=False)
class Logistic:
    """y is 1 with probability `sigmoid(w @ x + b)`."""

    w: Array
    b: float

    def __post_init__(self) -> None:
        checks.numbers(self.w, "w", 1)
        checks.numbers(self.b, "b", 0)
        checks.freeze_fields(self, "w")

    def logits(self, X: ArrayLike) -> Array:
        """The log-odds of class 1, (n,), for inputs (n, d)."""
        return checks.inputs(X, len(self.w)) @ self.w + self.b

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of class 1, (n,)."""
        return sigmoid(self.logits(X))

    def predict(self, X: ArrayLike) -> Array:
        """The more probable class, (n,). A tie goes to class 0."""
        return (self.logits(X) > 0).astype(int)


def fit_logistic(X: ArrayLike, y: ArrayLike, *, l2: float = 0.0) -> Logistic:
    """Minimise `loss` by Newton's method. The features need no scaling.

    Without a penalty, raises `NoEstimateError` if the classes are separable, and
    `SingularError` if the features are linearly dependent.
    """
    X, y = checks.labelled(X, y, K=2)
    checks.class_count(y)
    w, b = _solver.solve_logistic(X, y, checks.non_negative(l2, "l2"))
    return Logistic(w, b)
