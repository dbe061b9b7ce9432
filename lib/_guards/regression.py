"""The guards of `lib.regression`."""

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def fit(X: ArrayLike, y: ArrayLike, *, l2: float = 0.0, bias: bool = True) -> Arguments:
    X, y = check.sample(X, "X", 2), check.sample(y, "y")
    check.same_length(X=X, y=y)
    return {"X": X, "y": y, "l2": check.non_negative(l2, "l2"), "bias": bias}
