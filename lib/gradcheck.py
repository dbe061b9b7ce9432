"""Test a derived gradient against finite differences (chapter 8)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as checks
from lib._checks import Array
from lib._guards import gradcheck as guards
from lib._guards import guarded


@guarded(guards.numerical_gradient)
def numerical_gradient(f: Callable[[Array], float], at: Array, *, h: float = 1e-5) -> Array:
    """The gradient of `f` by central differences. It has the shape of `at`."""
    g = np.zeros(at.shape)
    for j in np.ndindex(at.shape):
        nudge = np.zeros(at.shape)
        nudge[j] = h
        g[j] = (f(at + nudge) - f(at - nudge)) / (2 * h)
    return g


def gradient_error(f: Callable[[Array], float], claimed: ArrayLike, at: ArrayLike) -> float:
    """The relative distance between a `claimed` gradient of `f` and the numerical one.

    Expect less than 1e-6 from a correct gradient, and 1 from a flipped sign. Check away from
    a minimum: there both gradients are rounding noise.
    """
    claimed, numerical = checks.numbers(claimed, "claimed"), numerical_gradient(f, at)
    if claimed.shape != numerical.shape:
        raise ValueError(f"claimed has shape {claimed.shape}, but at has {numerical.shape}.")
    size = np.linalg.norm(claimed) + np.linalg.norm(numerical)
    return float(np.linalg.norm(claimed - numerical) / size) if size else 0.0
