"""Simulated problems, and the gradient in the original units by which a fit is judged."""

import numpy as np
import pytest

from lib import logistic, softmax
from lib.logistic import fit_logistic
from lib.softmax import fit_softmax

both = pytest.mark.parametrize("fit", [fit_logistic, fit_softmax])


def small_problems(count, classes, kind):
    rng = np.random.default_rng(classes)
    while count:
        n, d = rng.integers(8, 40), rng.integers(1, 4)
        X = {
            "normal": rng.normal(size=(n, d)),
            "binary": rng.integers(0, 2, (n, d)),
            "grid": rng.integers(-2, 3, (n, d)),
        }[kind]
        Z = X @ rng.normal(size=(d, classes)) * rng.choice([0.5, 2, 5])
        y = (Z + rng.gumbel(size=Z.shape)).argmax(axis=1)
        if len(set(y)) == classes and np.linalg.matrix_rank(X - X[0]) == d:
            count -= 1
            yield X, y


def noisy(n=200, d=2, K=2):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, (X @ rng.normal(0, 0.7, (d, K)) + rng.gumbel(size=(n, K))).argmax(axis=1)


def largest_gradient(model, X, y, l2=0.0):
    if isinstance(model, logistic.Logistic):
        parts = logistic.gradient(model.w, model.b, X, y, l2=l2)
    else:
        parts = softmax.gradient(model.W, model.b, X, y, l2=l2)
    return max(np.abs(part).max() for part in parts)
