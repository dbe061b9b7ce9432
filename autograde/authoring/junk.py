"""Answers that do none of the work, as the outcomes that they would have. None may earn a point."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograde.check.compare import numbers
from autograde.check.plain import build, decode, encode
from autograde.check.suite import Call, Outcome, Suite
from autograde.key.definition import Definition
from autograde.key.source import attempt

Junk = tuple[str, list[Outcome]]  # what the answer does, and its outcome on each hidden case


def hard_coded(exercise: Definition, visible: Suite, hidden: Suite) -> Iterator[Junk]:
    """They look up the visible results, and else return a fixed one, or each in turn."""
    what, results = "repeating the visible answers", _right(exercise, visible)
    known = dict(zip(_inputs(visible), results, strict=True))
    asked = _inputs(hidden)
    for fallback in results:
        yield what, [known.get(arguments, fallback) for arguments in asked]
    yield what, [results[i % len(results)] for i in range(len(asked))]


def is_predictable(visible: Suite, hidden: Suite) -> bool:
    """Whether the visible check shows the result of every hidden case."""
    return set(_inputs(hidden)) <= set(_inputs(visible))


def zero(exercise: Definition, hidden: Suite) -> Iterator[Junk]:
    """For a value: 0, unless that is right. It passes if the value is below its tolerance."""
    right = numbers(decode(_right(exercise, hidden)[0].value))
    if right is not None and right.any():
        yield "0 (is atol too wide?)", [Outcome(encode(np.zeros_like(right)))]


def constants(exercise: Definition, hidden: Suite) -> Iterator[Junk]:
    """They get the form of the result right, and fill it with one number."""
    results = [decode(outcome.value) for outcome in _right(exercise, hidden)]
    for number in (0, 0.5, 1):
        filled = [
            Outcome(encode(_filled_steps(one, number) if call.steps else _filled(one, number)))
            for call, one in zip(hidden.calls, results, strict=True)
        ]
        yield f"the constant {number}", filled


def echoes(exercise: Definition, hidden: Suite) -> Iterator[Junk]:
    """They return an argument as their result, or as each of their results."""
    given = [name for call in hidden.calls if call.steps for name in call.arguments]
    for name in dict.fromkeys([*exercise.parameters, *given]):
        results = [_echo(call, name, len(exercise.returns)) for call in hidden.calls]
        yield f"returning {name}", [Outcome(encode(result)) for result in results]


def _right(exercise: Definition, suite: Suite) -> list[Outcome]:
    return attempt(exercise.reference, exercise.name, suite.calls)


def _inputs(suite: Suite) -> list[str]:
    return [json.dumps([call.arguments, [s.code for s in call.steps]]) for call in suite.calls]


def _filled(result: Any, number: float) -> Any:
    if isinstance(result, tuple):
        return tuple(_filled(item, number) for item in result)
    return np.full(len(result) if isinstance(result, list) else np.shape(result), number)


def _filled_steps(results: dict[str, Any] | None, number: float) -> dict[str, Any]:
    return {label: _filled(result, number) for label, result in (results or {}).items()}


def _echo(call: Call, name: str, count: int) -> Any:
    value = numbers(build(call.arguments.get(name)))
    if call.steps:
        return {step.label: value for step in call.compared}
    return (value,) * count if count > 1 else value
