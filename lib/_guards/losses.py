"""The guards of `lib.losses`."""

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def logits_and_labels(z: ArrayLike, y: ArrayLike) -> Arguments:
    z, y = check.numbers(z, "z"), check.labels(y, K=2, ndim=None)
    if y.ndim and y.shape != z.shape:
        raise ValueError(f"z has shape {z.shape} and y has shape {y.shape}, but they must match.")
    return {"z": z, "y": y}
