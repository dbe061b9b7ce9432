"""A key's functions as source text, which is how they are stored, edited and run."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from autograde.check.examine.program import remember
from autograde.check.plain import Encoded, encode
from autograde.check.probe import probe
from autograde.check.suite import Call, Outcome
from autograde.errors import CourseError

Function = Callable[..., Any]


def text_of(function: Function) -> str:
    """The source of a function, from its `def` on."""
    if function.__name__ == "<lambda>":
        raise CourseError("A key cannot use a lambda here. Define the function with def.")
    text = textwrap.dedent(inspect.getsource(function))
    first_line = ast.parse(text).body[0].lineno
    return "".join(text.splitlines(keepends=True)[first_line - 1 :])


def renamed(text: str, name: str) -> str:
    """The function under a new name, without the annotations that only the key can resolve."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            if node is tree.body[0]:
                node.name = name
    return ast.unparse(tree)


def encode_argument(value: Any) -> Encoded:
    """The inverse of `plain.build`: as `encode`, but also for a generator or a function."""
    if isinstance(value, np.random.Generator):
        return {"generator": int(value.integers(2**32))}
    if isinstance(value, partial):
        bound = {name: encode_argument(item) for name, item in value.keywords.items()}
        return encode_argument(value.func) | {"bound": bound}
    if callable(value):
        name = value.__name__
        return {"function": renamed(text_of(value), name), "name": name, "bound": {}}
    return encode(value)


def attempt(
    source: str, name: str, calls: Sequence[Call], forbidden: Sequence[str] = ()
) -> list[Outcome]:
    """Probe trusted source text in this process."""
    return probe(executed(source), name, calls, forbidden)


def executed(source: str) -> dict[str, Any]:
    """The names that trusted source text defines, beside `np` and `lib`."""
    import lib  # slow to import, and a key that is only loaded does not need it

    namespace: dict[str, Any] = {"np": np, "lib": lib}
    exec(compile(source, remember(source, "<key>"), "exec"), namespace)
    return namespace
