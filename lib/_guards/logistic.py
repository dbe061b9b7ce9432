"""The guards of `lib.logistic`."""

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def logits(z: ArrayLike) -> Arguments:
    return {"z": check.numbers(z, "z", inf=True)}


def weights_and_data(
    w: ArrayLike, b: float, X: ArrayLike, y: ArrayLike, *, l2: float = 0.0
) -> Arguments:
    w = check.numbers(w, "w", 1)
    X, y = check.labelled(X, y, K=2)
    if len(w) != X.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns, but w has {len(w)} entries.")
    check.numbers(b, "b", 0)
    check.non_negative(l2, "l2")
    return {"w": w, "b": b, "X": X, "y": y, "l2": l2}
