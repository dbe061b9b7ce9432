"""Feature maps: from inputs (n, d) to features (n, m), never with a column of ones."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as checks
from lib._checks import Array
from lib._guards import features as guards
from lib._guards import guarded


@guarded(guards.polynomial)
def polynomial(X: Array, degree: int) -> Array:
    """Every product of 1 to `degree` columns, lowest degree first.

    For two columns and degree 2 these are x₁, x₂, x₁², x₁x₂ and x₂².
    """
    columns = [
        X[:, list(chosen)].prod(axis=1)
        for power in range(1, degree + 1)
        for chosen in combinations_with_replacement(range(X.shape[1]), power)
    ]
    return np.column_stack(columns)


def radial(X: ArrayLike, centres: ArrayLike, width: float) -> Array:
    """One bump, exp(-‖x - c‖² / (2 width²)), for each row c of `centres`, (m, d)."""
    centres = checks.sample(centres, "centres", 2)
    differences = checks.inputs(X, centres.shape[1])[:, None, :] - centres
    return np.exp(-np.sum(differences**2, axis=2) / (2 * checks.positive(width, "width") ** 2))


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Subtracts `mean`, (d,), and divides by `scale`, (d,). Fit it to the training data only."""

    mean: Array
    scale: Array

    def __post_init__(self) -> None:
        checks.freeze_fields(self, "mean", "scale")

    @classmethod
    @guarded(guards.standardiser_fit)
    def fit(cls, X: Array) -> Standardiser:
        """Each column's mean and standard deviation. A constant column keeps the scale 1."""
        return cls(X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0))

    @guarded(guards.standardise)
    def __call__(self, X: Array) -> Array:
        """The standardised inputs, (n, d)."""
        return (X - self.mean) / self.scale
