"""The guards of `lib.metrics`."""

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._checks import Array
from lib._guards import Arguments


def roc_curve(y: ArrayLike, scores: ArrayLike) -> Arguments:
    scores = check.numbers(scores, "scores", 1)
    y = _labels_for(scores, y)
    check.class_count(y)
    return {"y": y, "scores": scores}


def calibration_curve(y: ArrayLike, p: ArrayLike, bins: int = 10) -> Arguments:
    p = check.probabilities(p, "p", 1)
    return {"y": _labels_for(p, y), "p": p, "bins": check.count(bins, "bins")}


def _labels_for(scores: Array, y: ArrayLike) -> Array:
    y = check.labels(check.sample(y, "y"), K=2)
    check.same_length(y=y, scores=scores)
    return y
