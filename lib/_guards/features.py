"""The guards of `lib.features`."""

from typing import Any

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def polynomial(X: ArrayLike, degree: int) -> Arguments:
    return {"X": check.numbers(X, "X", 2), "degree": check.count(degree, "degree")}


def standardiser_fit(cls: Any, X: ArrayLike) -> Arguments:
    return {"cls": cls, "X": check.sample(X, "X", 2)}


def standardise(self: Any, X: ArrayLike) -> Arguments:
    return {"self": self, "X": check.inputs(X, len(self.mean))}
