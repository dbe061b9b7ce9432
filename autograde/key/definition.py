"""What a key says about an exercise, as the grader reads it, and the suites that follow."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from autograde.check.compare import describe
from autograde.check.form import Form
from autograde.check.plain import Encoded, decode, in_format_1, other_in
from autograde.check.suite import (
    TOO_EARLY,
    UNCHANGED,
    Call,
    Outcome,
    RecordedCase,
    RecordedMistake,
    Suite,
)
from autograde.check.trial import measured
from autograde.errors import CourseError
from autograde.key import samplers
from autograde.key.source import attempt
from autograde.key.steps import DrawnStep, call_of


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
    steps: tuple[DrawnStep, ...] = ()  # what is done with an object, once it is made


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
    """One exercise. Every solution in it is source text that defines `name`."""

    name: str
    parameters: tuple[str, ...]
    aspects: Mapping[str, float]
    section: str  # empty if it has none
    transfer: bool
    forbidden: tuple[str, ...]
    reference: str
    returns: Mapping[str, float]  # each result's share of the points, if they have names
    tolerance: Tolerance
    mistakes: Mapping[str, Mistake]  # by hint
    alternatives: tuple[str, ...]
    oracles: tuple[str, ...]
    draw: Callable[[np.random.Generator], list[DrawnCase]]
    methods: Mapping[str, tuple[str, ...]] | None = None  # of a class: the parameters of each
    form: Form | None = None  # of a value or a choice

    @property
    def points(self) -> float:
        return round(sum(self.aspects.values()), 6)

    def cases(self, seed: str, draws: int) -> list[DrawnCase]:
        """Every case, drawn `draws` times. A variable has no inputs, and so one case."""
        digest = hashlib.sha256(f"{seed}/{self.name}".encode()).digest()
        rng = np.random.default_rng(int.from_bytes(digest))
        drawn = [case for _ in range(1 if self.form else draws) for case in self.draw(rng)]
        self._check_aspects(drawn)
        self._check_steps(drawn)
        return drawn

    def suite(self, drawn: Sequence[DrawnCase], hints: bool = True) -> Suite:
        """Run the reference on the cases and, for `hints`, each known mistake."""
        calls, known = self.calls(drawn), self.mistakes if hints else {}
        right = attempt(self.reference, self.name, calls)
        wrong = {hint: attempt(one.source, self.name, calls) for hint, one in known.items()}
        cases = tuple(map(self._recorded, drawn, calls, _measured(drawn, calls, right)))
        mistakes = tuple(
            RecordedMistake(hint, _measured(drawn, calls, wrong[hint]), known[hint].cost)
            for hint in known
        )
        return Suite(
            name=self.name,
            aspects=self._nominal_aspects,
            forbidden=self.forbidden,
            cases=cases,
            mistakes=mistakes,
            returns=self.returns,
            form=self.form,
            format=_oldest_format(cases, [*right, *chain(*wrong.values())]),
        )

    def calls(self, drawn: Sequence[DrawnCase]) -> list[Call]:
        return list(map(self._call, drawn))

    def visible_suite(self, drawn: Sequence[DrawnCase]) -> Suite:
        """As `suite`, but of a variable it holds the form alone."""
        if not self.form:
            return self.suite(drawn)
        [case] = drawn
        blind = RecordedCase(case.aspect, case.label, 0, 0, None, self._call(case), Outcome())
        return Suite(self.name, self._nominal_aspects, (), (blind,), (), form=self.form, format=2)

    @property
    def _nominal_aspects(self) -> Mapping[str, float]:
        """An exercise that is worth nothing still has to tell right from wrong."""
        return self.aspects if self.points else dict.fromkeys(self.aspects, 1.0)

    def _check_aspects(self, drawn: Sequence[DrawnCase]) -> None:
        if not drawn or {case.aspect for case in drawn} != set(self.aspects) - {UNCHANGED}:
            raise CourseError(f"{self.name}: each aspect needs a case, and each case an aspect.")
        if any(self.aspects.values()) and not all(points > 0 for points in self.aspects.values()):
            raise CourseError(
                f"{self.name}: each aspect must be worth more than 0 points, or all of them 0."
            )

    def _check_steps(self, drawn: Sequence[DrawnCase]) -> None:
        for case in drawn:
            where = f"{self.name}: the case {case.label!r}"
            if case.steps and (self.methods is None or case.via):
                raise CourseError(f"{where} has steps, which need a class and exclude `via`.")
            is_tested = case.via or case.raises or any(step.is_compared for step in case.steps)
            if self.methods is not None and not is_tested:
                raise CourseError(f"{where} compares nothing. Add .call(...) or .read(...) to it.")
        ordinary = next(aspect for aspect in self.aspects if aspect != UNCHANGED)
        steps = [step for case in drawn if case.aspect == ordinary for step in case.steps]
        unseen = set(self.returns) - {step.member for step in steps if step.is_compared}
        if steps and unseen:
            raise CourseError(
                f"{self.name}: no case of {ordinary!r} compares {min(unseen)}, which `returns` has."
            )

    def _call(self, case: DrawnCase) -> Call:
        if self.methods is not None and not case.via:
            making = DrawnStep("", case.arguments, case.keywords, is_compared=False)
            return call_of(self.name, self.methods, [making, *case.steps])
        if len(case.arguments) > len(self.parameters):
            raise CourseError(f"{self.name}: too many arguments in {case.label!r}.")
        arguments = {**dict(zip(self.parameters, case.arguments, strict=False)), **case.keywords}
        return Call(arguments, tuple(case.keywords), case.via, is_variable=bool(self.form))

    def _recorded(self, case: DrawnCase, call: Call, expected: Outcome) -> RecordedCase:
        if flaw := _flaw(case, expected) or self._hides_value(expected):
            raise CourseError(f"{self.name}: on {case.label}, the reference gives {flaw}")
        rtol = self.tolerance.rtol if case.rtol is None else case.rtol
        atol = self.tolerance.atol if case.atol is None else case.atol
        return RecordedCase(case.aspect, case.label, rtol, atol, case.measure, call, expected)

    def _hides_value(self, expected: Outcome) -> str:
        """A variable's case that expects nothing would pass any answer."""
        return "None, once it is measured." if self.form and expected.value is None else ""


def add_mistake(known: dict[str, Mistake], hint: str, mistake: Mistake, name: str) -> None:
    if not isinstance(hint, str):
        raise CourseError(f"{name}: a mistake takes its hint first, and {hint!r} is no text.")
    if hint in known:
        raise CourseError(f"{name}: two mistakes share the hint {hint!r}.")
    if mistake.cost is not None and not 0 < mistake.cost <= 1:
        raise CourseError(f"{name}: a cost is a share of the points, above 0 and up to 1.")
    known[hint] = mistake


def _measured(
    drawn: Sequence[DrawnCase], calls: Sequence[Call], outcomes: Sequence[Outcome]
) -> tuple[Outcome, ...]:
    return tuple(map(measured, [case.measure for case in drawn], calls, outcomes))


def _flaw(case: DrawnCase, expected: Outcome) -> str:
    """Why the reference's outcome cannot serve. It completes "The reference gives ..."."""
    if TOO_EARLY in expected.error:
        return f"{expected.message}. Only the last step of a case may raise."
    if expected.error and not case.raises:
        found = expected.message or expected.error[0]
        return f"{found}. If it is meant to raise, give the case raises=True."
    if case.raises:
        return "" if expected.error else f"{describe(decode(expected.value))}, and does not raise."
    if other := other_in(expected.value):
        return f"{other}, which is not plain data."
    if complaint := samplers.complaint(case.measure, expected.value):
        return f"draws that do not fit the distribution in the measure ({complaint})."
    return ""


def _oldest_format(cases: Sequence[RecordedCase], raw: Sequence[Outcome]) -> int:
    """Of the checks file. `raw` are the outcomes as an answer gives them, before any measure."""
    values = [outcome.value for outcome in raw]
    for case in cases:
        values += [*case.call.arguments.values(), case.call.via, case.measure, case.expected.value]
    is_new = any(case.call.steps or case.call.is_variable for case in cases)
    return 2 if is_new or in_format_1(values) != values else 1
