"""Exercises whose answer is a variable: `Value` and `Choice`.

Each has the name of the variable that the key assigns it to.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from autograde.check.compare import numbers
from autograde.check.form import Form, form_of, spelling
from autograde.check.plain import decode
from autograde.errors import CourseError
from autograde.key.definition import Definition, DrawnCase, Mistake, Tolerance, add_mistake
from autograde.key.measures import any_order
from autograde.key.source import Function, assignment_of, encode_argument, encode_data


@dataclass(frozen=True)
class _Described:
    """Each answer in it is the JSON of its encoded value, until the exercise has a name."""

    form: Form
    right: str
    case: DrawnCase
    points: float
    section: str
    mistakes: dict[str, Mistake] = field(default_factory=dict)  # by hint
    alternatives: list[str] = field(default_factory=list)


class Value:
    """A variable that the student sets: a number, an array, a truth value, or other plain data.

    It must be within `atol + rtol * |right|`. Both default to the key's `TOLERANCE`. `measure` is
    as for a `Case`. The visible check confirms the form only.
    """

    def __init__(
        self,
        right: object,
        *,
        points: float,
        rtol: float | None = None,
        atol: float | None = None,
        measure: Function | None = None,
        section: str = "",
    ) -> None:
        form = form_of(decode(encode_data(right)))
        if form is None:
            raise CourseError("The right answer of a Value cannot be None, which marks a blank.")
        if isinstance(right, set | frozenset):
            measure = measure or any_order
        case = _case("the value", rtol, atol, measure)
        self._described = _Described(form, _json(right), case, float(points), section)

    def mistake(self, hint: str, wrong: object, *, cost: float | None = None) -> None:
        """A known wrong value. Only with a `cost` does it earn partial credit."""
        add_mistake(self._described.mistakes, hint, Mistake(_json(wrong), cost), "A Value")

    def alternative(self, right: object) -> None:
        """A value that must earn full marks too, such as the right one rounded."""
        self._described.alternatives.append(_json(right))


class Choice:
    """A variable in which the student picks one of `options`, or several if `right` is a list.

    It earns all its points or none. The visible check confirms only that the pick is valid.
    """

    def __init__(
        self, right: object, *, options: Iterable[object], points: float, section: str = ""
    ) -> None:
        listed = tuple(map(str, options))
        if len(listed) < 2 or len({spelling(one) for one in listed} - {""}) < len(listed):
            raise CourseError("A Choice needs two or more options that differ in more than case.")
        is_several = isinstance(right, list | tuple | set | frozenset)
        form = Form("options" if is_several else "option", options=listed)
        self._right = _picked(form, right)
        answer = _json(self._right if is_several else self._right[0])
        self._described = _Described(form, answer, _case("the choice"), float(points), section)

    def mistake(self, hint: str, option: object) -> None:
        """A wrong option. Whoever picks it gets the hint after grading."""
        form = self._described.form
        [wrong] = _picked(Form("option", options=form.options), option)
        if wrong in self._right:
            raise CourseError(f"{wrong} is a right option of this Choice, so it is no mistake.")
        answer = [*self._right, wrong] if form.kind == "options" else wrong
        add_mistake(self._described.mistakes, hint, Mistake(_json(answer), None), "A Choice")


def definition_of_variable(name: str, variable: Value | Choice, tolerance: Tolerance) -> Definition:
    """All that a key has said about a value or a choice, for the rest of the grader."""
    described = variable._described
    mistakes: Mapping[str, Mistake] = {
        hint: Mistake(assignment_of(name, mistake.source), mistake.cost)
        for hint, mistake in described.mistakes.items()
    }
    return Definition(
        name=name,
        parameters=(),
        aspects={described.case.aspect: described.points},
        section=described.section,
        transfer=True,  # the book does not give the answer
        forbidden=(),
        reference=assignment_of(name, described.right),
        returns={},
        tolerance=_for_whole_numbers(tolerance, decode(json.loads(described.right))),
        mistakes=mistakes,
        alternatives=tuple(assignment_of(name, one) for one in described.alternatives),
        oracles=(),
        draw=lambda rng: [described.case],
        form=described.form,
    )


def _for_whole_numbers(tolerance: Tolerance, right: object) -> Tolerance:
    """However large a count is, the next one must not pass for it."""
    if numbers(right) is None or np.asarray(right).dtype.kind != "i":
        return tolerance
    return replace(
        tolerance, rtol=min(tolerance.rtol, 0.25 / np.abs(numbers(right)).max(initial=1))
    )


def _case(
    aspect: str,
    rtol: float | None = None,
    atol: float | None = None,
    measure: Function | None = None,
) -> DrawnCase:
    return DrawnCase(aspect, aspect, (), {}, rtol, atol, False, None, encode_argument(measure))


def _json(value: object) -> str:
    return json.dumps(encode_data(value))


def _picked(form: Form, answer: object) -> list[str]:
    value = decode(encode_data(answer))
    if fault := form.fault(value):
        raise CourseError(f"The answer given to this Choice {fault}.")
    return form.picked(value)
