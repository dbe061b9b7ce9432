"""The checks on arguments, kept apart so that a function of `lib` can be its formula alone.

A guard has the same parameters as the function that it guards, and runs first. It raises an error
that says what is wrong, or returns the arguments by name, with lists turned into arrays. The
guards of `lib/NAME.py` are in `lib/_guards/NAME.py`.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

Arguments = dict[str, Any]
P = ParamSpec("P")
R = TypeVar("R")


def guarded(guard: Callable[P, Arguments]) -> Callable[[Callable[..., R]], Callable[P, R]]:
    """A decorator that passes a function's arguments through `guard` first."""

    def decorate(formula: Callable[..., R]) -> Callable[P, R]:
        @functools.wraps(formula)
        def checked(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                arguments = guard(*args, **kwargs)
            except TypeError as error:
                called, _, complaint = str(error).partition("() ")
                if called != guard.__name__:
                    raise
                # An argument is missing or unknown: name the function that the caller called.
                raise TypeError(f"{formula.__qualname__}() {complaint}") from None
            return formula(**arguments)

        _show_accepted_types(checked, guard)
        return checked

    return decorate


def _show_accepted_types(function: Any, guard: Callable[..., Arguments]) -> None:
    """Make `help` give the types that the guard accepts, not those that it hands on."""
    signature = inspect.signature(function)
    types = dict(function.__annotations__)
    for name in types.keys() - {"return"}:
        types[name] = guard.__annotations__[name]
    parameters = [
        parameter.replace(annotation=types.get(name, parameter.empty))
        for name, parameter in signature.parameters.items()
    ]
    function.__annotations__ = types
    function.__signature__ = signature.replace(parameters=parameters)
