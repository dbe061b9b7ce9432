"""The vocabulary of an assignment's key: one description of each exercise.

Every function in a key, except those that make cases, is used through its source text. It may
refer to `np` and `lib`, and must import anything else inside its body.
"""

import ast
import hashlib
import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from autograde.check.judge import UNCHANGED, measured
from autograde.check.plain import encode
from autograde.check.probe import Outcome, probe
from autograde.errors import CourseError

__all__ = ["UNCHANGED", "Array", "Case", "Exercise", "exercise"]

Array = NDArray[Any]
Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


class Case:
    """One call of the student's function, which counts towards `aspect`.

    `label` completes the sentence "It fails on ...". An argument is plain data, a NumPy
    `Generator`, a named function, or a `functools.partial` of one with keyword arguments.

    The result must be within `atol + rtol * |expected|` of the reference's. With `raises`, it must
    raise what the reference raises. `via(f, *arguments)` makes the call in place of a plain
    `f(*arguments)`, in the student's process. `measure(result, *arguments)` runs on the judge's
    side and returns what to compare, for results that are right in more than one way. Both ship in
    the student pack, so neither may contain a solution.
    """

    def __init__(
        self,
        aspect: str,
        label: str,
        *arguments: object,
        keywords: Mapping[str, object] | None = None,
        rtol: float = 1e-6,
        atol: float = 1e-9,
        raises: bool = False,
        via: Function | None = None,
        measure: Function | None = None,
    ) -> None:
        self._arguments = [_pack(argument) for argument in arguments]
        self._keywords = {name: _pack(value) for name, value in (keywords or {}).items()}
        self._raises = raises
        self._plain = {"aspect": aspect, "label": label, "rtol": rtol, "atol": atol}
        self._plain |= {"via": _pack(via), "measure": _pack(measure)}


class Exercise:
    """A function that the student writes. Make one with the `exercise` decorator."""

    def __init__(
        self,
        reference: Function,
        aspects: Mapping[str, float],
        section: str,
        transfer: bool,
        forbidden: Sequence[str],
    ) -> None:
        self.name = reference.__name__
        self.aspects = {aspect: float(points) for aspect, points in aspects.items()}
        self.section, self.transfer, self.forbidden = section, transfer, list(forbidden)
        self._parameters = list(inspect.signature(reference).parameters)
        self._text = _text(reference)
        self._reference = _tidy(self._text, self.name)
        self._makers: list[Callable[[np.random.Generator], Iterable[Case]]] = []
        self._mistakes: dict[str, str] = {}  # hint -> source
        self._alternatives: list[str] = []
        self._oracles: list[str] = []

    def cases(self, maker: F) -> F:
        """Decorate a function that yields `Case`s from a `Generator`.

        It makes the visible cases, and with other seeds the hidden ones.
        """
        self._makers.append(maker)
        return maker

    def slip(self, hint: str, edits: Mapping[str, str]) -> None:
        """A known mistake: the reference with each key of `edits` replaced by its value."""
        head, colon, body = self._text.partition(":\n")
        for old, new in edits.items():
            if body.count(old) != 1:
                raise CourseError(
                    f"{self.name}: {old!r} occurs {body.count(old)} times in the body of the "
                    "reference, but an edit must match exactly once."
                )
            body = body.replace(old, new)
        self._add_mistake(hint, head + colon + body)

    def mistake(self, hint: str) -> Callable[[F], F]:
        """Decorate a known mistake that is written out in full."""

        def register(function: F) -> F:
            self._add_mistake(hint, _text(function))
            return function

        return register

    def alternative(self, function: F) -> F:
        """Decorate another correct solution, which must earn full marks."""
        self._alternatives.append(_tidy(_text(function), self.name))
        return function

    def oracle(self, function: F) -> F:
        """Decorate a solution by another library, which must agree on the first aspect."""
        self._oracles.append(_tidy(_text(function), self.name))
        return function

    def _add_mistake(self, hint: str, text: str) -> None:
        if hint in self._mistakes:
            raise CourseError(f"{self.name}: two mistakes share the hint {hint!r}.")
        self._mistakes[hint] = _tidy(text, self.name)

    def _sheet(self, seed: str, draws: int, hints: bool = True) -> dict[str, Any]:
        """The exercise as plain data, as `autograde.check.judge` reads it."""
        digest = hashlib.sha256(f"{seed}/{self.name}".encode()).digest()
        rng = np.random.default_rng(int.from_bytes(digest))
        made = [case for _ in range(draws) for maker in self._makers for case in maker(rng)]
        cases: list[dict[str, Any]] = [
            case._plain
            | {
                "arguments": dict(zip(self._parameters, case._arguments, strict=False))
                | case._keywords
            }
            | {"keywords": list(case._keywords)}
            for case in made
        ]
        if {case["aspect"] for case in cases} != set(self.aspects) - {UNCHANGED} or not cases:
            raise CourseError(f"{self.name}: each aspect needs a case, and each case an aspect.")
        if min(self.aspects.values()) <= 0:
            raise CourseError(f"{self.name}: each aspect must be worth more than 0 points.")

        def outcomes(source: str) -> list[Outcome]:
            results = attempt(source, self.name, cases)
            return [measured(case, result) for case, result in zip(cases, results, strict=True)]

        for original, case, outcome in zip(made, cases, outcomes(self._reference), strict=True):
            if len(original._arguments) > len(self._parameters):
                raise CourseError(f"{self.name}: too many arguments in {case['label']!r}.")
            if ("error" in outcome) != original._raises or "'other':" in repr(outcome):
                found = outcome.get("message") or outcome.get("value")
                raise CourseError(f"{self.name}: on {case['label']}, the reference gives {found}.")
            case["expected"] = outcome
        mistakes = self._mistakes.items() if hints else ()
        return {
            "name": self.name,
            "aspects": self.aspects,
            "forbidden": self.forbidden,
            "cases": cases,
            "mistakes": [{"hint": h, "outcomes": outcomes(s)} for h, s in mistakes],
        }


def exercise(
    *,
    aspects: Mapping[str, float],
    section: str,
    transfer: bool = False,
    forbidden: Sequence[str] = (),
) -> Callable[[Function], Exercise]:
    """Decorate the reference solution, which has the name of the student's function.

    `aspects` gives the points of each aspect, with the one for ordinary inputs first. An aspect is
    earned when all its cases pass. `UNCHANGED` needs no cases: it is earned when no call alters an
    argument and some other aspect is earned. `section` is the part of the book that helps, as
    "08_logistic_regression#the-gradient". `forbidden` lists library functions that would do the
    exercise, each as its package followed by its last names: "scipy.expit", "lib.Gaussian.fit".
    """
    return lambda reference: Exercise(reference, aspects, section, transfer, forbidden)


def attempt(source: str, name: str, cases: Sequence[Mapping[str, Any]]) -> list[Outcome]:
    """Probe trusted source text in this process."""
    import lib

    namespace: dict[str, Any] = {"np": np, "lib": lib}
    exec(compile(source, "<key>", "exec"), namespace)
    return probe(namespace, name, cases)


def _text(function: Function) -> str:
    """The source of a function, from its `def` on."""
    if function.__name__ == "<lambda>":
        raise CourseError("A key cannot use a lambda here. Define the function with def.")
    text = textwrap.dedent(inspect.getsource(function))
    return "".join(text.splitlines(keepends=True)[ast.parse(text).body[0].lineno - 1 :])


def _tidy(text: str, name: str) -> str:
    """The function under a new name, without the annotations that only the key can resolve."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            node.name = name if node is tree.body[0] else node.name
    return ast.unparse(tree)


def _pack(value: object) -> Any:
    if isinstance(value, np.random.Generator):
        return {"generator": int(value.integers(2**32))}
    if callable(value):
        function, bound = (
            (value.func, value.keywords) if isinstance(value, partial) else (value, {})
        )
        name = function.__name__
        packed = {key: _pack(item) for key, item in bound.items()}
        return {"function": _tidy(_text(function), name), "name": name, "bound": packed}
    return encode(value)
