"""The key of NEW_ASSIGNMENT. docs/writing-an-assignment.md explains each part."""

from collections.abc import Iterator

import numpy as np

from autograde.key import UNCHANGED, Array, Case, exercise

TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}  # wide enough for float32, or a small epsilon


@exercise(
    aspects={"values": 2, "edge cases": 0.5, UNCHANGED: 0.5},
    section="08_logistic_regression#how-good-is-the-filter",
    forbidden=["sklearn"],
)
def brier_score(p: Array, y: Array) -> float:
    errors = p - y
    return np.mean(errors**2)


@brier_score.cases
def _(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("values", "five forecasts", rng.random(5).round(3), rng.integers(2, size=5))
    yield Case("edge cases", "a single forecast", rng.random(1), rng.integers(2, size=1))


brier_score.slip(
    "This is the sum; the exercise asks for the mean.", {"np.mean": "np.sum"}, cost=0.3
)
brier_score.slip("The errors are not squared.", {"errors**2": "np.abs(errors)"}, cost=0.5)


@brier_score.mistake("`-=` changes the caller's array in place. Make a new one.")
def _(p: Array, y: Array) -> float:
    p -= y
    return np.mean(p**2)


@brier_score.alternative
def _(p: Array, y: Array) -> float:
    return sum((forecast - label) ** 2 for forecast, label in zip(p, y, strict=True)) / len(y)
