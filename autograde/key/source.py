"""A key's functions, classes and values as source text, in which they are edited and run."""

import ast
import inspect
import io
import json
import linecache
import textwrap
import tokenize
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np

from autograde.check.examine.program import remember
from autograde.check.plain import Encoded, decode, encode, other_in
from autograde.check.probe import probe
from autograde.check.suite import Call, Outcome
from autograde.check.tables import is_table
from autograde.errors import CourseError

Function = Callable[..., Any]

_FOR_A_DATACLASS = "import dataclasses\nfrom dataclasses import dataclass, field\n"
_FOR_ANY_VALUE = (
    "from json import loads as _loads\nfrom autograde.check.plain import decode as _decode\n"
)


def text_of(function: Function) -> str:
    """The source of a function, from its `def` on, or of a class."""
    if isinstance(function, type):
        return _text_of_class(function)
    if function.__name__ == "<lambda>":
        raise CourseError("A key cannot use a lambda here. Define the function with def.")
    text = textwrap.dedent(inspect.getsource(function))
    first_line = ast.parse(text).body[0].lineno
    return "".join(text.splitlines(keepends=True)[first_line - 1 :])


def _text_of_class(kind: type) -> str:
    """It is found by a method, since `inspect` takes the first of several classes of one name."""
    members = (getattr(m, "fget", None) or getattr(m, "__func__", m) for m in vars(kind).values())
    for code in (inspect.unwrap(m).__code__ for m in members if inspect.isfunction(m)):
        linecache.checkcache(code.co_filename)
        lines = linecache.getlines(code.co_filename)
        for node in _classes_in("".join(lines)):
            first, last = node.lineno, node.end_lineno or 0
            if node.name == kind.__name__ and first <= code.co_firstlineno <= last:
                kept = [
                    f"@{ast.unparse(one)}\n" for one in node.decorator_list if _is_dataclass(one)
                ]
                return "".join(kept) + textwrap.dedent("".join(lines[first - 1 : last]))
    raise CourseError(f"The class {kind.__name__} needs a method of its own, written in the key.")


@lru_cache(maxsize=2)
def _classes_in(module: str) -> list[ast.ClassDef]:
    return [node for node in ast.walk(ast.parse(module)) if isinstance(node, ast.ClassDef)]


def _is_dataclass(decorator: ast.expr) -> bool:
    return ast.unparse(decorator).partition("(")[0] in ("dataclass", "dataclasses.dataclass")


def head_and_body(text: str) -> tuple[str, str]:
    """A definition, cut after its colon and any comment on that line."""
    tokens, depth = tokenize.generate_tokens(io.StringIO(text).readline), 0
    for token in tokens:
        depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        if token.string == ":" and not depth:
            break
    following = next(tokens)
    row, column = (following if following.type == tokenize.COMMENT else token).end
    cut = sum(len(line) + 1 for line in text.split("\n")[: row - 1]) + column
    return text[:cut], text[cut:]


def renamed(text: str, name: str) -> str:
    """The definition under a new name, without the annotations that only the key can resolve."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.ClassDef):
            for field in (inner for inner in node.body if isinstance(inner, ast.AnnAssign)):
                field.annotation = ast.Name("object")
    definition = tree.body[0]
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    definition.name = name
    return _FOR_A_DATACLASS * bool(definition.decorator_list) + ast.unparse(tree)


def assignment_of(name: str, encoded: str) -> str:
    """Code that sets a variable to a value, given as the JSON of its encoding."""
    text = repr(decode(json.loads(encoded)))
    with suppress(ValueError, SyntaxError):
        if json.dumps(encode(ast.literal_eval(text))) == encoded:
            return f"{name} = {text}"
    return f"{_FOR_ANY_VALUE}{name} = _decode(_loads({encoded!r}))"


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
    return encode_data(value)


def encode_data(value: Any) -> Encoded:
    """As `encode`, but what would not arrive as it is is refused."""
    tree = encode(value)
    if other := other_in(tree):
        raise CourseError(f"A key cannot hold {other} here. Use plain data: see docs/keys.md.")
    if is_table(value) and not decode(tree).equals(value):
        raise CourseError(
            "A table in a key may hold only numbers, truth values, text, times and categories."
        )
    return tree


def attempt(
    source: str, name: str, calls: Sequence[Call], forbidden: Sequence[str] = ()
) -> list[Outcome]:
    """Probe trusted source text in this process."""
    return probe(executed(source), name, calls, forbidden)


def executed(source: str) -> dict[str, Any]:
    """The names that trusted source text defines, beside `np` and `lib`."""
    import lib  # slow to import, and a key that is only loaded does not need it

    namespace: dict[str, Any] = {"np": np, "lib": lib}
    with suppress(NotImplementedError):  # a blank cell
        exec(compile(source, remember(source, "<key>"), "exec"), namespace)
    return namespace
