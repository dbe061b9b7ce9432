"""An answer's outcome on one case, set beside the expected one, result by result."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from autograde.check.compare import describe, difference, entries, numbers
from autograde.check.plain import Encoded, Other, build, decode, encode
from autograde.check.suite import (
    TOO_EARLY,
    UNCHANGED,
    Call,
    Outcome,
    RecordedCase,
    Step,
    Suite,
    failure,
)
from autograde.check.tables import is_table

MISSING = Other("nothing")  # stands for a result that was not returned


@dataclass(frozen=True)
class Trial:
    case: RecordedCase
    outcome: Outcome  # with the case's measure applied
    names: tuple[str, ...]  # of the suite's parts

    @cached_property
    def expected(self) -> Any:
        return decode(self.case.expected.value)

    @cached_property
    def got(self) -> Any:
        return decode(self.outcome.value)

    @cached_property
    def fault(self) -> str | None:
        """What is wrong with the outcome, if anything."""
        if self.case.expected.error:
            kind = self.case.expected.error[0]
            if TOO_EARLY in self.outcome.error:
                return f"only the last line should raise {kind}"
            return None if kind in self.outcome.error else f"it should raise {kind}"
        if self.outcome.error:
            return "the call did not return a usable result"
        if self.outcome.value == self.case.expected.value:
            return None
        reason = self.differ(self.expected, self.got)
        if reason and self.is_tuple:
            for i, name in enumerate(self.names):
                reason = reason.replace(f"in item {i},", f"in {name},", 1)
        return reason

    @property
    def has_values(self) -> bool:
        """Whether both the answer and the reference returned something."""
        return not self.outcome.error and not self.case.expected.error

    @property
    def is_tuple(self) -> bool:
        """Whether the expected value holds the named results, one after another."""
        is_sequence = isinstance(self.expected, tuple | list)
        return is_sequence and len(self.expected) == len(self.names) > 1

    @cached_property
    def expected_parts(self) -> dict[str, Any]:
        return self._split(self.expected)

    @cached_property
    def got_parts(self) -> dict[str, Any]:
        return self._split(self.got)

    def involves(self, part: str) -> bool:
        """A case of a class may look at some of the named members only."""
        call = self.case.call
        return not call.steps or bool(self.case.expected.error or self._steps_of(part))

    def is_right(self, part: str) -> bool:
        if not self.fault or not self.has_values:
            return not self.fault or not self.involves(part)
        expected, got = self.expected_parts[part], self.got_parts[part]
        is_whole = expected is self.expected and got is self.got  # and so known to differ
        return not is_whole and not self.differ(expected, got)

    def is_finite(self, part: str) -> bool:
        """Whether the part was returned, with no more `nan` or `inf` in it than belong there."""
        if not self.has_values:
            return False
        found, due = entries(self.got_parts[part]), entries(self.expected_parts[part])
        return bool(np.isfinite(found).all() or _oddities(found) == _oddities(due))

    def is_like(self, other: "Trial", part: str | None = None) -> bool:
        """Whether another answer did the same on this case, in one part or in all."""
        ours, theirs = self.outcome, other.outcome
        if ours.error or theirs.error:
            same_kind = ours.error[:1] == theirs.error[:1]
            return same_kind and (bool(self.case.expected.error) or _read_alike(ours, theirs))
        a, b = (self.got, other.got)
        if part is not None:
            a, b = self.got_parts[part], other.got_parts[part]
        # Every `nan` looks the same, so two of them are alike only if they arose in the same way.
        if ours.mishap and theirs.mishap not in ("", ours.mishap) and np.isnan(entries(a)).any():
            return False
        return ours.value == theirs.value or not self.differ(b, a)

    def differ(self, expected: Any, got: Any) -> str | None:
        return difference(expected, got, self.case.rtol, self.case.atol)

    def _split(self, value: Any) -> dict[str, Any]:
        """Where a case does not tell the results apart, each of them stands for the whole."""
        if self.case.call.steps and isinstance(value, dict):
            return {name: self._of_member(value, name) for name in self.names}
        if self.is_tuple:
            items = [*self._items(value), *[MISSING] * len(self.names)]
            return dict(zip(self.names, items, strict=False))
        if isinstance(value, dict) and set(self.names) <= set(value):
            if set(self.names) == set(value):
                return value
            others = {name: set(self.names) - {name} for name in self.names}
            return {name: {k: value[k] for k in value if k not in others[name]} for name in others}
        return dict.fromkeys(self.names, value)

    def _of_member(self, results: dict[str, Any], name: str) -> Any:
        own = [results.get(step.label, MISSING) for step in self._steps_of(name)]
        return own[0] if len(own) == 1 else own

    def _steps_of(self, part: str) -> list[Step]:
        """A member that is no part of its own counts towards every part."""
        compared = self.case.call.compared
        return [step for step in compared if step.member == part or step.member not in self.names]

    def _items(self, value: Any) -> Sequence[Any]:
        """The results in `value`. An array is one result, unless its rows have their shape."""
        if isinstance(value, dict):
            return [value.get(name, MISSING) for name in self.names]
        value = np.asarray(value) if is_table(value) else value
        if isinstance(value, np.ndarray) and value.shape == np.shape(numbers(self.expected)):
            return list(value)
        return value if isinstance(value, tuple | list) else [value]


def trials_of(suite: Suite, outcomes: Sequence[Outcome], *, raw: bool = True) -> list[Trial]:
    """`raw` outcomes are those that still need their case's measure applied."""
    return [
        Trial(case, measured(case.measure, case.call, one) if raw else one, tuple(suite.parts))
        for case, one in zip(suite.cases, outcomes, strict=True)
    ]


def measured(measure: Encoded, call: Call, outcome: Outcome) -> Outcome:
    """The outcome with a case's `measure` applied, if it has one: for a class, to each result."""
    if not measure or outcome.error or outcome.value is None:  # which is a missing `return`
        return outcome

    def reduced(result: Any) -> Any:
        return build(measure)(result, *map(build, call.arguments.values()))

    value = decode(outcome.value)
    try:
        with np.errstate(all="ignore"):
            summary = {key: reduced(value[key]) for key in value} if call.steps else reduced(value)
    except Exception:
        return failure("WrongForm", f"the result is not of the form asked for: {describe(value)}")
    return replace(outcome, value=encode(summary))


def changed_arguments(suite: Suite, trials: Sequence[Trial]) -> list[str]:
    """The arguments that an answer altered, where the exercise asks it not to."""
    if UNCHANGED not in suite.aspects:
        return []
    parameters = {name for case in suite.cases for name in case.call.arguments}
    return sorted({name for trial in trials for name in trial.outcome.changed} & parameters)


def faulty_aspects(suite: Suite, trials: Sequence[Trial]) -> list[str]:
    """In the suite's order, but with `UNCHANGED` last."""
    faulty = {trial.case.aspect for trial in trials if trial.fault}
    in_order = [aspect for aspect in suite.aspects if aspect in faulty]
    return [*in_order, UNCHANGED] if changed_arguments(suite, trials) else in_order


def of_aspect(trials: Sequence[Trial], aspect: str) -> list[Trial]:
    return [trial for trial in trials if trial.case.aspect == aspect]


def _read_alike(ours: Outcome, theirs: Outcome) -> bool:
    """Python 3.14 words all divisions by zero alike, but an older one may have recorded theirs."""
    is_reworded = sys.version_info >= (3, 14) and "ZeroDivisionError" in ours.error
    return is_reworded or ours.message == theirs.message


def _oddities(values: Any) -> list[str]:
    return sorted(map(str, values[~np.isfinite(values)]))
