"""Call a function on the inputs of cases. This is all that runs beside the student's code."""

import contextlib
import io
import random
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograde.check.plain import build, encode
from autograde.check.suite import Call, Outcome, failure


def probe(namespace: Mapping[str, Any], name: str, calls: Sequence[Call]) -> list[Outcome]:
    """What the function called `name` does on each of the calls."""
    function = namespace.get(name)
    if not callable(function):
        return [failure("NameError", f"there is no function called {name}")] * len(calls)
    legacy_state, python_state = np.random.get_state(), random.getstate()
    try:
        # nbgrader scores any text on stderr as 0, but a warning is not a wrong answer.
        with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()):
            warnings.simplefilter("ignore")
            np.random.seed(0)
            random.seed(0)
            return [_call(function, call) for call in calls]
    finally:
        np.random.set_state(legacy_state)
        random.setstate(python_state)


def _call(function: Callable[..., Any], call: Call) -> Outcome:
    arguments = {name: build(tree) for name, tree in call.arguments.items()}
    before = {name: _state(v) for name, v in arguments.items() if isinstance(v, np.ndarray | list)}
    positional = [value for name, value in arguments.items() if name not in call.keywords]
    keywords = {name: arguments[name] for name in call.keywords}
    if call.via:
        function, positional = build(call.via), [function, *positional]
    try:
        with np.errstate(all="ignore"):
            outcome = Outcome(encode(function(*positional, **keywords)))
    except (Exception, SystemExit) as error:
        kinds = tuple(kind.__name__ for kind in type(error).__mro__)
        outcome = Outcome(error=kinds, message=str(error)[:300])
    changed = tuple(name for name, was in before.items() if _state(arguments[name]) != was)
    return replace(outcome, changed=changed) if changed else outcome


def _state(value: Any) -> object:
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(encode(value))
