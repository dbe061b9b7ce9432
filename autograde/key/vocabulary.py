"""What the author of a key writes with: `exercise` and `Case`."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from autograde.errors import CourseError
from autograde.key.definition import Definition, DrawnCase, Mistake, Tolerance, add_mistake
from autograde.key.source import Function, encode_argument, head_and_body, renamed, text_of
from autograde.key.steps import DrawnStep

Array = NDArray[Any]
F = TypeVar("F", bound=Function)


class Case:
    """One call of the student's function, which counts towards `aspect`.

    `label` completes the sentence "It fails on ...". An argument is plain data, a NumPy
    `Generator`, a named function, or a `functools.partial` of one with keyword arguments.

    The result must be within `atol + rtol * |expected|` of the reference's. Both default to the
    key's `TOLERANCE`. With `raises`, the call must raise what the reference raises.

    `via(f, *arguments)` makes the call in place of a plain `f(*arguments)`, in the student's
    process. `measure(result, *arguments)` runs on the judge's side and returns what to compare, for
    results that are right in more than one way. Both ship in the student pack, so neither may
    contain a solution.

    For a class, the arguments make the object, and `do`, `call` and `read` add what is then done
    with it. Only the last of those may raise, and `measure` is applied to each result.
    """

    def __init__(
        self,
        aspect: str,
        label: str,
        *arguments: object,
        keywords: Mapping[str, object] | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        raises: bool = False,
        via: Function | None = None,
        measure: Function | None = None,
    ) -> None:
        self._drawn = DrawnCase(
            aspect=aspect,
            label=label,
            arguments=tuple(map(encode_argument, arguments)),
            keywords={name: encode_argument(value) for name, value in (keywords or {}).items()},
            rtol=rtol,
            atol=atol,
            raises=bool(raises),
            via=encode_argument(via),
            measure=encode_argument(measure),
        )

    def do(self, method: str, /, *arguments: object, **keywords: object) -> Self:
        """Call a method of the object, and ignore what it returns."""
        return self._then(method, arguments, keywords, is_compared=False)

    def call(self, method: str, /, *arguments: object, **keywords: object) -> Self:
        """Call a method of the object, and compare what it returns."""
        return self._then(method, arguments, keywords, is_compared=True)

    def read(self, attribute: str) -> Self:
        """Compare an attribute of the object."""
        return self._then(attribute, None, {}, is_compared=True)

    def _then(
        self,
        member: str,
        arguments: Sequence[object] | None,
        keywords: Mapping[str, object],
        is_compared: bool,
    ) -> Self:
        if not isinstance(member, str) or not member.isidentifier():
            raise CourseError(f"A step needs the name of a method or an attribute, not {member!r}.")
        positional = None if arguments is None else tuple(map(encode_argument, arguments))
        named = {name: encode_argument(value) for name, value in keywords.items()}
        step = DrawnStep(member, positional, named, is_compared)
        self._drawn = replace(self._drawn, steps=(*self._drawn.steps, step))
        return self


class Exercise:
    """A function or a class that the student writes. Make one with the `exercise` decorator."""

    def __init__(
        self,
        reference: Function,
        aspects: Mapping[str, float],
        section: str,
        transfer: bool,
        forbidden: Sequence[str],
        returns: Sequence[str] | Mapping[str, float] = (),
    ) -> None:
        self.name = reference.__name__
        self.aspects = {aspect: float(points) for aspect, points in aspects.items()}
        self.section, self.transfer, self.forbidden = section, transfer, list(forbidden)
        self._returns = _shares(returns)
        self._parameters = list(inspect.signature(reference).parameters)
        self._methods = _methods_of(reference) if isinstance(reference, type) else None
        self._text = text_of(reference)
        self._makers: list[Callable[[np.random.Generator], Iterable[Case]]] = []
        self._mistakes: dict[str, Mistake] = {}  # by hint
        self._alternatives: list[str] = []
        self._oracles: list[str] = []

    def cases(self, maker: F) -> F:
        """Decorate a function that yields `Case`s from a `Generator`.

        It makes the visible cases, and with other seeds the hidden ones.
        """
        self._makers.append(maker)
        return maker

    def slip(self, hint: str, edits: Mapping[str, str], *, cost: float | None = None) -> None:
        """A known mistake: the reference with each key of `edits` replaced by its value.

        With partial credit, it costs the share `cost` of the exercise's points.
        """
        head, body = head_and_body(self._text)
        for old, new in edits.items():
            if body.count(old) != 1:
                raise CourseError(
                    f"{self.name}: {old!r} occurs {body.count(old)} times in the body of the "
                    "reference, but an edit must match exactly once."
                )
            body = body.replace(old, new)
        self._add_mistake(hint, head + body, cost)

    def mistake(self, hint: str, *, cost: float | None = None) -> Callable[[F], F]:
        """Decorate a known mistake that is written out in full."""

        def register(function: F) -> F:
            self._add_mistake(hint, text_of(function), cost)
            return function

        return register

    def alternative(self, function: F) -> F:
        """Decorate another correct solution, which must earn full marks."""
        self._alternatives.append(renamed(text_of(function), self.name))
        return function

    def oracle(self, function: F) -> F:
        """Decorate a solution by another library, which must agree on the first aspect."""
        self._oracles.append(renamed(text_of(function), self.name))
        return function

    def _add_mistake(self, hint: str, text: str, cost: float | None) -> None:
        add_mistake(self._mistakes, hint, Mistake(renamed(text, self.name), cost), self.name)

    def _draw(self, rng: np.random.Generator) -> list[DrawnCase]:
        return [case._drawn for maker in self._makers for case in maker(rng)]


def _methods_of(kind: type) -> dict[str, tuple[str, ...]]:
    """The parameters that a caller fills, by method. The constructor's are under ""."""
    methods = {"": tuple(inspect.signature(kind).parameters)}
    for name, method in inspect.getmembers(kind, callable):
        if inspect.isfunction(method) or inspect.ismethod(method):
            takes_self = inspect.isfunction(inspect.getattr_static(kind, name))
            methods[name] = tuple(inspect.signature(method).parameters)[takes_self:]
    return methods


def _shares(returns: Sequence[str] | Mapping[str, float]) -> dict[str, float]:
    """Each result's share of the points."""
    if isinstance(returns, str):
        returns = [returns]
    weights = returns if isinstance(returns, Mapping) else dict.fromkeys(returns, 1)
    if min(weights.values(), default=1) <= 0:
        raise CourseError("Each weight in `returns` must be above 0.")
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def exercise(
    *,
    aspects: Mapping[str, float],
    section: str = "",
    transfer: bool = False,
    forbidden: Sequence[str] = (),
    returns: Sequence[str] | Mapping[str, float] = (),
) -> Callable[[Function], Exercise]:
    """Decorate the reference solution, which has the name of the student's function or class.

    `aspects` gives the points of each aspect, with the one for ordinary inputs first. An aspect is
    earned when all its cases pass. `UNCHANGED` needs no cases: it is earned when no call alters an
    argument and some other aspect is earned. `section` is the part of the book that helps, as
    "08_logistic_regression#the-gradient". `forbidden` lists library functions that would do the
    exercise, each as its package followed by its last names: "scipy.expit", "lib.Gaussian.fit".
    `returns` names the results of a function that returns several, in order and as the prompt
    does, or the methods and attributes of a class. They count equally, unless it maps each name to
    a weight.
    """
    return lambda reference: Exercise(reference, aspects, section, transfer, forbidden, returns)


def definition_of(described: Exercise, tolerance: Tolerance) -> Definition:
    """All that a key has said about an exercise, for the rest of the grader."""
    return Definition(
        name=described.name,
        parameters=tuple(described._parameters),
        aspects=described.aspects,
        section=described.section,
        transfer=described.transfer,
        forbidden=tuple(described.forbidden),
        reference=renamed(described._text, described.name),
        returns=described._returns,
        tolerance=tolerance,
        mistakes=described._mistakes,
        alternatives=tuple(described._alternatives),
        oracles=tuple(described._oracles),
        draw=described._draw,
        methods=described._methods,
    )
