"""A student's function with its helpers, as text that can be edited and run afresh."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any

from autograde.check.examine.finding import Mark

_FILE = "<answer>"  # followed by a function's name

Compiler = Callable[[str, str], CodeType]  # takes the source and the name of its file


@dataclass(frozen=True)
class Program:
    name: str  # of the exercise's function
    sources: Mapping[str, str]  # the definition of that function and of each helper, by name
    first_lines: Mapping[str, int]  # where each of those begins in its cell
    values: Mapping[str, Any]  # all else that they use: modules, imported functions, constants

    def function(self, compiled: Compiler | None = None) -> Callable[..., Any]:
        namespace = dict(self.values)
        for name, source in reversed(list(self.sources.items())):  # helpers first
            exec((compiled or _compiled)(source, _FILE + name), namespace)
        return namespace[self.name]

    def edited(self, function: str, source: str) -> Program:
        return replace(self, sources={**self.sources, function: source})

    def line(self, mark: Mark) -> str:
        return self.sources[mark.function].split("\n")[mark.line - 1].strip()


def mark_of(frame: FrameType) -> Mark | None:
    """Where a frame of a `Program` is. None for any other frame."""
    file = frame.f_code.co_filename
    return Mark(file.removeprefix(_FILE), frame.f_lineno) if file.startswith(_FILE) else None


def capture(namespace: Mapping[str, Any], name: str) -> Program | None:
    """None if the function called `name` has no definition whose text Python has kept."""
    sources, first_lines, values = {}, {}, {}
    queue = [name]
    for used in queue:
        value = namespace.get(used)
        if found := _definition(value, used, namespace):
            sources[used], first_lines[used] = found
            names = dict.fromkeys(_variables(sources[used]))
            queue += [other for other in names if other in namespace and other not in queue]
        elif used in namespace:
            values[used] = value
    return Program(name, sources, first_lines, values) if name in sources else None


def remember(source: str, file: str) -> str:
    """Keep the text of code that is compiled under the name `file`, as IPython does for a cell."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return file


def _definition(value: object, name: str, namespace: Mapping[str, Any]) -> tuple[str, int] | None:
    """The top-level statement that made a function or class of the student's, and where it is."""
    own = (f for f in _functions_in(value) if f.__globals__ is namespace)
    for code in (function.__code__ for function in own):
        cell = linecache.getlines(code.co_filename)
        with suppress(SyntaxError):
            for node in ast.parse("".join(cell)).body:
                first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
                if defined_name(node) == name and first <= code.co_firstlineno <= (
                    node.end_lineno or 0
                ):
                    return "".join(cell[first - 1 : node.end_lineno]).rstrip(), first
    return None


def defined_name(node: ast.stmt) -> str:
    """The function, class or lambda that a statement defines, if any."""
    match node:
        case (
            ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda())
        ):
            return name
    return ""


def _functions_in(value: object) -> list[FunctionType]:
    """The value itself, what a decorator has wrapped in it, or its methods."""
    inner = list(vars(value).values()) if isinstance(value, type) else [value]
    if callable(value):
        inner.append(getattr(value, "__wrapped__", None))
    if isinstance(value, FunctionType):
        with suppress(ValueError):  # a cell that is still empty
            inner += [cell.cell_contents for cell in value.__closure__ or ()]
    return [one for one in inner if isinstance(one, FunctionType)]


def _variables(source: str) -> Iterator[str]:
    """The global names that a definition reads."""
    used = set(_names(_compiled(source, _FILE)))
    nodes = ast.walk(ast.parse(source))
    return (node.id for node in nodes if isinstance(node, ast.Name) and node.id in used)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


@lru_cache(maxsize=32)
def _compiled(source: str, file: str) -> CodeType:
    return compile(source, file, "exec")
