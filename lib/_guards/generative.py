"""The guards of `lib.generative`."""

from typing import Literal

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    covariance: Literal["shared", "full", "diagonal"],
    smoothing: float = 0.0,
) -> Arguments:
    if covariance not in ("shared", "full", "diagonal"):
        raise ValueError(f'covariance must be "shared", "full" or "diagonal", not {covariance!r}.')
    X, y = check.labelled(X, y)
    check.class_count(y)
    smoothing = check.non_negative(smoothing, "smoothing")
    return {"X": X, "y": y, "covariance": covariance, "smoothing": smoothing}
