"""The guards of `lib.gradcheck`."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._checks import Array
from lib._guards import Arguments


def numerical_gradient(f: Callable[[Array], float], at: ArrayLike, *, h: float = 1e-5) -> Arguments:
    return {"f": f, "at": check.numbers(at, "at"), "h": check.positive(h, "h")}
