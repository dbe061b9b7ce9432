"""Probability tables: arrays with one axis per random variable (chapter 1)."""

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as checks
from lib._checks import Array
from lib._guards import guarded
from lib._guards import tables as guards


def joint_from_samples(*variables: ArrayLike) -> Array:
    """The relative frequency of each combination of values.

    Each variable is (n,) with values 0, 1, ... The table has one axis per variable.
    """
    columns = {f"variable {i}": checks.labels(v, f"variable {i}") for i, v in enumerate(variables)}
    checks.same_length(**columns)
    if not columns or len(columns["variable 0"]) == 0:
        raise ValueError("A table needs at least one variable and one sample.")
    counts = np.zeros([column.max() + 1 for column in columns.values()])
    np.add.at(counts, tuple(columns.values()), 1)
    return counts / counts.sum()


@guarded(guards.marginal)
def marginal(joint: Array, keep: int) -> Array:
    """The sum rule: the distribution of the variable on axis `keep`."""
    joint = np.moveaxis(joint, keep, 0)
    return joint.sum(axis=tuple(range(1, joint.ndim)))


def conditional(joint: ArrayLike, given: int) -> Array:
    """The distribution of the other variables, for each value of the one on axis `given`.

    The result has the shape of `joint`, and each slice along `given` sums to one.
    """
    p_given = marginal(joint, given)
    if (p_given == 0).any():
        raise ValueError(
            f"Value {p_given.argmin()} on axis {given} has probability 0, "
            "so there is no distribution conditional on it."
        )
    return np.moveaxis(np.moveaxis(np.asarray(joint), given, -1) / p_given, -1, given)


@guarded(guards.product_rule)
def product_rule(prior: Array, likelihood: Array) -> Array:
    """The joint table p(x, y), (K, M), from p(x), (K,), and p(y | x), (K, M)."""
    return prior[:, None] * likelihood


@guarded(guards.bayes)
def bayes(prior: Array, likelihood: Array) -> Array:
    """The posterior p(x | y), (K,), from p(x), (K,), and p(y | x), (K,), at the observed y."""
    evidence = np.sum(likelihood * prior)
    return likelihood * prior / evidence
