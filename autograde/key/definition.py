"""What a key says about an exercise, as the grader reads it, and the suites that follow."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from autograde.check.plain import Encoded
from autograde.check.suite import UNCHANGED, Call, Outcome, RecordedCase, RecordedMistake, Suite
from autograde.check.trial import measured
from autograde.errors import CourseError
from autograde.key.source import attempt


@dataclass(frozen=True)
class DrawnCase:
    """A `Case` with its values encoded, before the reference has been run on it."""

    aspect: str
    label: str
    arguments: tuple[Encoded, ...]
    keywords: Mapping[str, Encoded]
    rtol: float | None
    atol: float | None
    raises: bool
    via: Encoded
    measure: Encoded


@dataclass(frozen=True)
class Tolerance:
    """For the cases that state none. A key sets it as `TOLERANCE = {"rtol": ..., "atol": ...}`."""

    rtol: float = 1e-6
    atol: float = 1e-9


@dataclass(frozen=True)
class Mistake:
    source: str
    cost: float | None  # as a share of the exercise's points


@dataclass(frozen=True)
class Definition:
    """One exercise. Every solution in it is the source text of a function called `name`."""

    name: str
    parameters: tuple[str, ...]
    aspects: Mapping[str, float]
    section: str
    transfer: bool
    forbidden: tuple[str, ...]
    reference: str
    returns: Mapping[str, float]  # each result's share of the points, if they have names
    tolerance: Tolerance
    mistakes: Mapping[str, Mistake]  # by hint
    alternatives: tuple[str, ...]
    oracles: tuple[str, ...]
    draw: Callable[[np.random.Generator], list[DrawnCase]]

    @property
    def points(self) -> float:
        return round(sum(self.aspects.values()), 6)

    def cases(self, seed: str, draws: int) -> list[DrawnCase]:
        """Every case, drawn `draws` times."""
        digest = hashlib.sha256(f"{seed}/{self.name}".encode()).digest()
        rng = np.random.default_rng(int.from_bytes(digest))
        drawn = [case for _ in range(draws) for case in self.draw(rng)]
        self._check_aspects(drawn)
        return drawn

    def suite(self, drawn: Sequence[DrawnCase], hints: bool = True) -> Suite:
        """Run the reference on the cases and, for `hints`, each known mistake."""
        expected = self._outcomes(self.reference, drawn)
        cases = tuple(map(self._recorded, drawn, expected))
        known = self.mistakes if hints else {}
        mistakes = tuple(
            RecordedMistake(hint, self._outcomes(mistake.source, drawn), mistake.cost)
            for hint, mistake in known.items()
        )
        return Suite(self.name, self.aspects, self.forbidden, cases, mistakes, self.returns)

    def _check_aspects(self, drawn: Sequence[DrawnCase]) -> None:
        if not drawn or {case.aspect for case in drawn} != set(self.aspects) - {UNCHANGED}:
            raise CourseError(f"{self.name}: each aspect needs a case, and each case an aspect.")
        if min(self.aspects.values()) <= 0:
            raise CourseError(f"{self.name}: each aspect must be worth more than 0 points.")

    def _call(self, case: DrawnCase) -> Call:
        if len(case.arguments) > len(self.parameters):
            raise CourseError(f"{self.name}: too many arguments in {case.label!r}.")
        positional = dict(zip(self.parameters, case.arguments, strict=False))
        return Call({**positional, **case.keywords}, tuple(case.keywords), case.via)

    def _outcomes(self, source: str, drawn: Sequence[DrawnCase]) -> tuple[Outcome, ...]:
        calls = [self._call(case) for case in drawn]
        measures = [case.measure for case in drawn]
        return tuple(map(measured, measures, calls, attempt(source, self.name, calls)))

    def _recorded(self, case: DrawnCase, expected: Outcome) -> RecordedCase:
        is_plain_data = "'other':" not in repr(expected.value)
        if bool(expected.error) != case.raises or not is_plain_data:
            found = expected.message or expected.value
            advice = " If it is meant to raise, give the case raises=True." * bool(expected.error)
            raise CourseError(f"{self.name}: on {case.label}, the reference gives {found}.{advice}")
        rtol = self.tolerance.rtol if case.rtol is None else case.rtol
        atol = self.tolerance.atol if case.atol is None else case.atol
        call = self._call(case)
        return RecordedCase(case.aspect, case.label, rtol, atol, case.measure, call, expected)
