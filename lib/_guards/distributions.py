"""The guards of `lib.distributions`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as check
from lib._checks import Array
from lib._guards import Arguments
from lib.errors import NoEstimateError


def one_hot(y: ArrayLike, K: int) -> Arguments:
    return {"y": check.labels(y, "y", K), "K": K}


def bernoulli_fit(cls: Any, x: ArrayLike) -> Arguments:
    return {"cls": cls, "x": check.labels(check.sample(x, "x"), "x", K=2)}


def categorical_fit(
    cls: Any, x: ArrayLike, K: int | None = None, *, smoothing: float = 0.0
) -> Arguments:
    x = check.labels(check.sample(x, "x"), "x", K)
    return {"cls": cls, "x": x, "K": K, "smoothing": check.non_negative(smoothing, "smoothing")}


def gaussian_log_prob(self: Any, x: ArrayLike) -> Arguments:
    return {"self": self, "x": check.numbers(x, "x")}


def gaussian_fit(cls: Any, x: ArrayLike) -> Arguments:
    x = check.sample(x, "x")
    if np.ptp(x) == 0:
        raise NoEstimateError(
            "All values in x are equal, so the likelihood grows without bound as the variance "
            "shrinks: no estimate exists. A fit needs two different values."
        )
    return {"cls": cls, "x": x}


def multivariate_log_prob(self: Any, X: ArrayLike) -> Arguments:
    return {"self": self, "X": check.inputs(X, len(self.mean))}


def marginal(self: Any, keep: Sequence[int]) -> Arguments:
    return {"self": self, "keep": _coordinates(keep, "keep", len(self.mean))}


def conditional(self: Any, given: Sequence[int], values: ArrayLike) -> Arguments:
    d = len(self.mean)
    coordinates = _coordinates(given, "given", d)
    values = check.numbers(values, "values", 1)
    if len(values) != len(coordinates) or len(coordinates) == d:
        raise ValueError("Give one value per given coordinate, and leave one coordinate free.")
    return {"self": self, "given": coordinates, "values": values}


def _coordinates(chosen: Sequence[int], name: str, d: int) -> Array:
    index = np.asarray(chosen)
    if index.ndim != 1 or not 0 < len(np.intersect1d(index, np.arange(d))) == len(index):
        raise ValueError(f"{name} must list distinct coordinates from 0 to {d - 1}: {chosen}.")
    return index.astype(int)
