"""Answers that do none of the work, as the outcomes that they would have. None may earn a point."""

import json
from collections.abc import Iterator, Sequence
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


def constants(exercise: Definition, hidden: Suite) -> Iterator[Junk]:
    """They get the form of the result right, and fill it with one number."""
    results = [decode(outcome.value) for outcome in _right(exercise, hidden)]
    for number in (0, 0.5, 1):
        filled = [Outcome(encode(_filled(result, number))) for result in results]
        yield f"the constant {number}", filled


def echoes(exercise: Definition, hidden: Suite) -> Iterator[Junk]:
    """They return an argument as their result, or as each of their results."""
    count = len(exercise.returns)
    for name in exercise.parameters:
        values = [_argument(call, name) for call in hidden.calls]
        results: Sequence[object] = [(v,) * count for v in values] if count > 1 else values
        yield f"returning {name}", [Outcome(encode(result)) for result in results]


def _right(exercise: Definition, suite: Suite) -> list[Outcome]:
    return attempt(exercise.reference, exercise.name, suite.calls)


def _inputs(suite: Suite) -> list[str]:
    return [json.dumps(call.arguments) for call in suite.calls]


def _filled(result: Any, number: float) -> Any:
    if isinstance(result, tuple):
        return tuple(_filled(item, number) for item in result)
    return np.full(len(result) if isinstance(result, list) else np.shape(result), number)


def _argument(call: Call, name: str) -> Any:
    return numbers(build(call.arguments.get(name)))
