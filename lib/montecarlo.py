"""Expectations estimated from samples (chapter 2)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as checks
from lib._checks import Array
from lib._guards import guarded
from lib._guards import montecarlo as guards


@dataclass(frozen=True)
class Estimate:
    """An estimated expectation, with the standard error of the estimate."""

    value: float
    standard_error: float


@guarded(guards.estimate)
def estimate(values: Array) -> Estimate:
    """Estimate E[f(x)] from `values`, (n,): f at n independent draws of x."""
    standard_error = values.std(ddof=1) / np.sqrt(len(values))
    return Estimate(float(values.mean()), float(standard_error))


def running_estimate(values: ArrayLike) -> tuple[Array, Array]:
    """The estimate and its standard error after each of the n values, both (n,).

    One value says nothing about spread, so the first standard error is infinite.
    """
    values = checks.sample(values, "values")
    n = np.arange(1, len(values) + 1)
    shifted = values - values[0]  # keeps a large mean from swamping the spread
    means = np.cumsum(shifted) / n
    squares = np.maximum(np.cumsum(shifted**2) - n * means**2, 0)
    errors = np.sqrt(squares[1:] / (n[1:] - 1) / n[1:])
    return values[0] + means, np.append(np.inf, errors)


@guarded(guards.importance_estimate)
def importance_estimate(values: Array, log_p: Array, log_q: Array) -> Estimate:
    """Estimate the expectation of f under p from n draws of q.

    The arguments are all (n,): f, log p and log q at the draws.
    """
    return estimate(values * np.exp(log_p - log_q))
