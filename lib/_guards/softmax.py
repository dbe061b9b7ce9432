"""The guards of `lib.softmax`."""

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def logits(Z: ArrayLike) -> Arguments:
    Z = check.numbers(Z, "Z", inf=True)
    if np.isinf(Z).any():
        check.numbers(Z.max(axis=-1, keepdims=True), "The largest logit")
    return {"Z": Z}


def weights_and_data(
    W: ArrayLike, b: ArrayLike, X: ArrayLike, y: ArrayLike, *, l2: float = 0.0
) -> Arguments:
    W, b = check.numbers(W, "W"), check.numbers(b, "b", 1)
    X, y = check.labelled(X, y, K=len(b))
    if W.shape != (X.shape[1], len(b)):
        raise ValueError(f"W must have shape (d, K) = {(X.shape[1], len(b))}, but has {W.shape}.")
    check.non_negative(l2, "l2")
    return {"W": W, "b": b, "X": X, "y": y, "l2": l2}
