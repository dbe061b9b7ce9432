"""How a wrong result stands to the right one: a factor, a sign, a root, a shape.

A relation is stated only if it holds on every case that it is given. One can hold for an answer
that shows no understanding, so none earns points.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from autograde.check.compare import numbers
from autograde.check.plain import build
from autograde.check.trial import MISSING, Trial
from autograde.check.words import in_code, shaped

Array = Any
_CLOSE = 1e-5  # for a constant that is read off the results

# What turns the right result into the student's.
_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "has the wrong sign": np.negative,
    "is the transpose of the right result": np.transpose,
    "is 1 minus the right result": lambda due: 1 - due,
    "is the square of the right result": np.square,
    "is the square root of the right result": np.sqrt,
    "is 1 over the right result": np.reciprocal,
    "is the exponential of the right result": np.exp,
    "is the logarithm of the right result": np.log,
    "has lost its signs: it is the size of the right result": np.abs,
    "is cut off to whole numbers, as happens in an array of integers": np.trunc,
    "is in reverse order": lambda due: np.atleast_1d(due)[::-1],
    "lacks its first entry": lambda due: np.atleast_1d(due)[1:],
    "lacks its last entry": lambda due: np.atleast_1d(due)[:-1],
    "is the sum of the entries that it should return one by one": np.sum,
    "is the mean of the entries that it should return one by one": np.mean,
}
# What turns the student's result into the right one.
_REDUCTIONS: dict[str, Callable[[Array], Array]] = {
    "has not been summed": lambda got: np.atleast_1d(got).sum(axis=0),
    "has not been averaged": lambda got: np.atleast_1d(got).mean(axis=0),
    "has one entry too many, at the start": lambda got: np.atleast_1d(got)[1:],
    "has one entry too many, at the end": lambda got: np.atleast_1d(got)[:-1],
}
# Which of a result's entries are meant.
_PLACES: dict[str, Callable[[Array], Array]] = {
    "at its first index": lambda got: np.indices(got.shape)[0] == 0,
    "at its last index": lambda got: np.indices(got.shape)[0] == len(got) - 1,
    "after its first index": lambda got: np.indices(got.shape)[0] > 0,
    "before its last index": lambda got: np.indices(got.shape)[0] < len(got) - 1,
    "on the diagonal": lambda got: np.ptp(np.indices(got.shape), axis=0) + (got.ndim != 2) == 0,
    "off the diagonal": lambda got: np.ptp(np.indices(got.shape), axis=0) > 0,
}


@dataclass(frozen=True)
class _Pair:
    trial: Trial
    got: Array
    due: Array

    def fits(self, due: Array, got: Array) -> bool:
        return bool(np.isfinite(due).all()) and not self.trial.differ(due, got)

    @property
    def wrong(self) -> Array:
        """Which entries are."""
        return ~np.isclose(self.got, self.due, self.trial.case.rtol, self.trial.case.atol)


def relation(trials: Sequence[Trial], part: str) -> str | None:
    """Completes "The result ...", for trials that all returned something."""
    if all(trial.got_parts[part] is MISSING for trial in trials):
        return "is not returned"
    for other in trials[0].names:
        holds = not any(t.differ(t.expected_parts[other], t.got_parts[part]) for t in trials)
        if holds and not all(trial.is_right(other) for trial in trials):
            return f"holds what belongs in {in_code(other)}, so check the order of the results"
    for name in trials[0].case.call.arguments:
        given = [numbers(build(trial.case.call.arguments.get(name))) for trial in trials]
        if all(
            _is_same(t, value, t.got_parts[part]) for t, value in zip(trials, given, strict=True)
        ):
            return f"is just the argument {in_code(name)}"
    pairs = [_Pair(t, numbers(t.got_parts[part]), numbers(t.expected_parts[part])) for t in trials]
    if any(pair.got is None or pair.due is None or not pair.due.size for pair in pairs):
        return None
    with np.errstate(all="ignore"):
        if all(pair.fits(pair.due, pair.got) for pair in pairs):  # a table's labels are wrong
            return None
        if all(pair.got.squeeze().shape == pair.due.squeeze().shape for pair in pairs):
            return _of_shapes(pairs) or _between_numbers(pairs)
        return _between_numbers(pairs) or _of_shapes(pairs)


def _is_same(trial: Trial, argument: Array | None, got: object) -> bool:
    return argument is not None and not trial.differ(argument, got)


def _between_numbers(pairs: Sequence[_Pair]) -> str | None:
    values = {value for pair in pairs for value in pair.got.ravel().tolist()}
    if len(values) < 2:  # one number is related to any other in some way
        is_stuck = len(pairs) > 1 and values and np.isfinite([*values]).all()
        return f"is {values.pop():g} throughout" if is_stuck else None
    for words, function in _FUNCTIONS.items():
        if all(pair.fits(function(pair.due), pair.got) for pair in pairs):
            return words
    for words, function in _REDUCTIONS.items():
        if all(pair.got.size and pair.fits(pair.due, function(pair.got)) for pair in pairs):
            return words
    if any(pair.got.shape != pair.due.shape for pair in pairs):
        return None
    return _constant_factor(pairs) or _named_factor(pairs) or _offset(pairs) or _places(pairs)


def _constant_factor(pairs: Sequence[_Pair]) -> str | None:
    """Only a simple factor, since any other is more likely a size that every case shares."""
    due = np.concatenate([pair.due.ravel() for pair in pairs])
    got = np.concatenate([pair.got.ravel() for pair in pairs])
    ratio = float(got @ due / (due @ due))
    for factor in map(Fraction, ("2", "1/2", "4", "1/4", "-2", "-1/2")):
        if abs(ratio - factor) < 1e-3 and all(p.fits(p.due * float(factor), p.got) for p in pairs):
            return f"is {factor} times the right result"
    return None


def _named_factor(pairs: Sequence[_Pair]) -> str | None:
    by_case = [dict(_factors(pair.trial)) for pair in pairs]
    for words in by_case[0]:
        factors = [known.get(words, np.nan) for known in by_case]
        if all(p.fits(p.due * factor, p.got) for p, factor in zip(pairs, factors, strict=True)):
            return words
    return None


def _factors(trial: Trial) -> Iterator[tuple[str, float]]:
    """The factors that the arguments of one case suggest, each with the words for it."""
    arguments = {name: numbers(build(tree)) for name, tree in trial.case.call.arguments.items()}
    arrays = {name: value for name, value in arguments.items() if value is not None}
    for name, value in sorted(arrays.items(), key=lambda item: -item[1].ndim):
        code = in_code(name)
        if not value.ndim:
            yield from _powers(code, value, "")
        elif value.ndim == 1:
            yield from _powers("n", np.float64(value.size), f", where n is the length of {code}")
        else:
            for letter, size, axis in zip("nd", value.shape, ("rows", "columns"), strict=False):
                where = f", where {letter} is the number of {axis} of {code}"
                yield from _powers(letter, np.float64(size), where)


def _powers(n: str, value: Array, where: str) -> Iterator[tuple[str, float]]:
    factors = {
        n: value,
        f"√{n}": np.sqrt(value),
        f"{n}/({n} − 1)": value / (value - 1),
        f"√({n}/({n} − 1))": np.sqrt(value / (value - 1)),
    }
    for words, factor in factors.items():
        if np.isfinite(factor) and factor:
            yield f"is {words} times too large{where}", factor
            yield f"is {words} times too small{where}", 1 / factor
    yield f"has the wrong sign and is {n} times too large{where}", -value


def _offset(pairs: Sequence[_Pair]) -> str | None:
    gaps = np.concatenate([(pair.got - pair.due).ravel() for pair in pairs])
    if len(pairs) > 1 and np.allclose(gaps, gaps[0], rtol=_CLOSE, atol=0):
        return f"is always {abs(gaps[0]):.4g} too {'large' if gaps[0] > 0 else 'small'}"
    return None


def _places(pairs: Sequence[_Pair]) -> str | None:
    """Where in an array the wrong entries are."""
    wrong = [pair for pair in pairs if not pair.fits(pair.due, pair.got)]
    if len(wrong) < 2 or any(
        pair.due.size < 2 or not np.isfinite(pair.got).all() for pair in wrong
    ):
        return None
    if all(pair.fits(np.sort(pair.due, None), np.sort(pair.got, None)) for pair in wrong):
        return "has the right numbers, but in the wrong places"
    for words, place in _PLACES.items():
        if all(np.array_equal(pair.wrong, place(pair.got)) for pair in wrong):
            return f"is wrong {words}, and right elsewhere"
    if all((pair.got[pair.wrong] == 0).all() and pair.got.any() for pair in wrong):
        return "is 0 in some entries where it should not be, and right elsewhere"
    return None


def _of_shapes(pairs: Sequence[_Pair]) -> str | None:
    pair = next((pair for pair in pairs if pair.got.shape != pair.due.shape), None)
    if pair is None:
        return None
    shapes = f"is {shaped(pair.got.shape)} where it should be {shaped(pair.due.shape)}"
    same_numbers = all(pair.fits(pair.due.ravel(), pair.got.ravel()) for pair in pairs)
    return f"has the right numbers, but {shapes}" if same_numbers else shapes
