"""Floating-point errors where NumPy cannot report them.

WebAssembly has no flags for overflow and the like. So each operation of the student's is wrapped,
and the error is inferred from what went in and what came out.
"""

import ast
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import CodeType
from typing import Any

import numpy as np

from autograde.check.examine.program import Program

GO_UNREPORTED = sys.platform == "emscripten"

# NumPy's name for each operator, and Python's.
_OPERATORS: dict[type[ast.operator], tuple[str, str]] = {
    ast.Add: ("add", "add"),
    ast.Sub: ("subtract", "sub"),
    ast.Mult: ("multiply", "mul"),
    ast.Div: ("divide", "truediv"),
    ast.Pow: ("power", "pow"),
    ast.MatMult: ("matmul", "matmul"),
}
# What is not worked out entry by entry, with the step of it that NumPy blames as a rule.
_REDUCTIONS = {
    **{"matmul": "matmul", "dot": "dot", "sum": "reduce", "prod": "reduce"},
    **{"cumsum": "accumulate", "cumprod": "accumulate", "mean": "divide"},
}
_MAY_UNDERFLOW = ("exp", "multiply", "divide", "power", "square", "prod")
_HAVE_POLES = ("divide", "reciprocal", "log", "log2", "log10", "log1p")


def watched(program: Program) -> Callable[..., Any]:
    """The program's function, which tells `np.errstate` of its errors as NumPy would."""
    values = {**program.values, "_operator_": _operator, "_function_": _function}
    return replace(program, values=values).function(_compiled)


def _compiled(source: str, file: str) -> CodeType:
    tree = _Wrapper().visit(ast.parse(source))
    return compile(ast.fix_missing_locations(tree), file, "exec")


class _Wrapper(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if type(node.op) not in _OPERATORS:
            return node
        names = map(ast.Constant, _OPERATORS[type(node.op)])
        return _call("_operator_", [*names, node.left, node.right], node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if type(node.op) not in _OPERATORS:
            return node
        name, method = _OPERATORS[type(node.op)]
        before = ast.parse(ast.unparse(node.target), mode="eval").body
        arguments = [ast.Constant(name), ast.Constant(f"i{method}"), before, node.value]
        after = _call("_operator_", arguments, node)
        return ast.copy_location(ast.Assign([node.target], after), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.func = _call("_function_", [node.func], node)
        return node


def _call(name: str, arguments: list[ast.expr], place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), arguments, []), place)


def _operator(name: str, method: str, left: Any, right: Any) -> Any:
    return _run(name, getattr(operator, method), left, right)


def _function(function: Any) -> Any:
    name = getattr(function, "__name__", "")
    if isinstance(function, np.ufunc) or name in _REDUCTIONS:
        return partial(_run, name, function)
    return function


def _run(name: str, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    owner = getattr(function, "__self__", None)  # of a method
    numbers = [one for one in (owner, *arguments) if _is_numeric(one)]
    inputs = [np.array(one, dtype=float) for one in numbers]  # copies, in case of `+=`
    result = function(*arguments, **keywords)
    if inputs and isinstance(result, np.ndarray | np.generic) and result.dtype.kind == "f":
        for setting, error in _errors(name, inputs, np.asarray(result)):
            if np.geterr().get(setting) == "log":
                log: Any = np.geterrcall()
                log.note(f"{error} in {_REDUCTIONS.get(name, name)}")
    return result


def _is_numeric(value: object) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 1000)


def _errors(name: str, inputs: Sequence[Any], result: Any) -> Iterator[tuple[str, str]]:
    """Each by its name in `np.errstate` and in NumPy's message, in the order of NumPy's reports."""

    def in_all(test: Callable[[Any], Any]) -> Any:
        if name in _REDUCTIONS:
            return all(test(one).all() for one in inputs)
        return np.all(np.broadcast_arrays(*map(test, inputs)), axis=0)

    new_infinity = np.isinf(result) & in_all(np.isfinite)
    at_pole = name in _HAVE_POLES and inputs[-1] == (-1 if name == "log1p" else 0)
    if np.any(new_infinity & at_pole):
        yield "divide", "divide by zero"
    elif np.any(new_infinity):
        yield "over", "overflow"
    is_ordinary = in_all(lambda one: np.isfinite(one) & (one != 0))
    if name in _MAY_UNDERFLOW and np.any((result == 0) & is_ordinary):
        yield "under", "underflow"
    if np.any(np.isnan(result) & in_all(lambda one: ~np.isnan(one))):
        yield "invalid", "invalid value"
