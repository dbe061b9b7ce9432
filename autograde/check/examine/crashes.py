"""An exception in plain words, with its line and the shapes of its operands."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from types import TracebackType
from typing import Any

import numpy as np

from autograde.check.examine.finding import Finding
from autograde.check.examine.program import Program, mark_of
from autograde.check.words import in_code, joined, shaped

_MOST_OPERANDS = 3

# By a pattern in "Kind: message". The first that fits is used.
_PLAIN_WORDS = {
    r"could not be broadcast together|non-broadcastable output": (
        "The shapes do not fit. NumPy lines them up from the right, and each pair of sizes must be "
        "equal or include a 1."
    ),
    r"could not broadcast input|shape mismatch: value": (
        "The value does not have the shape of the place where it is to be stored."
    ),
    r"does not have enough dimensions": "`@` needs an array on each side, not a single number.",
    r"mismatch in its core dimension|not aligned": (
        "The shapes do not fit. In a matrix product, the last size of the left factor must equal "
        "the first size of the right one."
    ),
    r"Incompatible dimensions": "The matrix and the right-hand side need the same number of rows.",
    r"must be square|at least two-dimensional": "That function needs a square matrix.",
    r"Singular matrix": "The matrix has no inverse.",
    r"same number of dimensions|input array dimensions|must have the same shape": (
        "Arrays can be joined only if they have the same number of axes, and agree on the others."
    ),
    r"truth value of an array": (
        "`if`, `and`, `or`, `max` and `min` need one truth value, and got a whole array of them."
    ),
    r"arrays can be converted to Python scalars|convert an array of size 1": (
        "Something that takes a single number, as `float` and the functions of `math` do, was "
        "given an array."
    ),
    r"inhomogeneous shape": "Pieces of different shapes cannot be made into one array.",
    r"setting an array element with a sequence": "An array stands where a single number belongs.",
    r"Cannot cast ufunc": "`-=` and its like cannot store fractions in an array of integers.",
    r"'bitwise_xor'|for \^": "In Python, `^` does not raise to a power.",
    r"'bitwise_(and|or)'|for [&|]": (
        "`&` and `|` bind more tightly than a comparison does, and work on truth values only."
    ),
    r"AxisError": "The array has no such axis. Axes count from 0.",
    r"too many indices|invalid index to scalar": "There are more indices than the array has axes.",
    r"out of bounds|index out of range": "An index is past the end. Indices run from 0 to n − 1.",
    r"boolean index did not match": "A mask must have the size of the axis that it selects from.",
    r"indexing arrays could not": "Index arrays pair up entry by entry, so their shapes must fit.",
    r"valid indices|indices must be|as an integer|used as indices": (
        "An index or a count must be a whole number of an integer type. `/` always gives a float."
    ),
    r"Cannot interpret '.*' as a data type": "A shape is one argument, with brackets of its own.",
    r"construct a dtype|Field elements": "`np.array` takes all its rows in one list.",
    r"cannot reshape": "The new shape holds another number of entries than the array has.",
    r"values to unpack|cannot unpack": "The names on the left do not fit the values on the right.",
    r"'module' object is not callable": "That is a module. Name the function inside it.",
    r"is not callable": (
        "Brackets after a value call it as a function. Is a `*` missing, or does a variable have "
        "the name of a function?"
    ),
    r"'(builtin_function_or_)?method'|'function'": "A function is named but not called.",
    r"NoneType": (
        "A value is `None`. That comes from a function without a `return`, or from one that works "
        "in place."
    ),
    r"multiply sequence|concatenate list|'list' and|and 'list'|'list' object has no": (
        "One of these is a Python list or tuple, on which arithmetic does not work."
    ),
    r"UnboundLocalError": "The variable is read before it has been given a value.",
    r"NameError": (
        "Nothing has that name here. Check its spelling, and that it is an argument or is defined "
        "or imported above."
    ),
    r"math domain error": "It takes the logarithm or the root of a number that has none.",
    r"OverflowError": "A number is too large for a float.",
    r"RecursionError": "The function calls itself without end.",
}


def explain_crash(program: Program, error: Exception) -> Finding:
    """Nothing, if the exception did not come from a line of the student's."""
    own = [entry for entry in _entries(error.__traceback__) if mark_of(entry.tb_frame)]
    if not own or not (mark := mark_of(own[-1].tb_frame)):
        return Finding()
    entry = own[-1]
    mark = mark._replace(line=entry.tb_lineno)
    source = program.sources[mark.function]
    node = _failing_node(source, entry)
    code = ast.get_source_segment(source, node) if node else None
    if condition := _condition_of_raise(source, mark.line):
        mark = mark._replace(line=condition.lineno)
        test = in_code(ast.unparse(condition))
        sentence = (
            f"It raises an error on an input that is allowed, because {test} comes out true. "
            "Check how the values in that condition are worked out, and the condition itself."
        )
        return Finding((sentence,), (mark,))
    if isinstance(error, NotImplementedError):
        return Finding((f"It still reaches {in_code(program.line(mark))}.",), (mark,))
    stated = f"{type(error).__name__}: {error}".strip()
    words = [f"{in_code(code or program.line(mark))} raises {in_code(stated, longest=160)}."]
    words += [_PLAIN_WORDS[p] for p in _PLAIN_WORDS if re.search(p, stated)][:1]
    if operands := list(_operands(node, entry))[:_MOST_OPERANDS]:
        words.append(f"Here {joined(operands)}.")
    return Finding((" ".join(words),), (mark,))


def _condition_of_raise(source: str, line: int) -> ast.expr | None:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.If(test, [*_, ast.Raise(lineno=lineno)]) if lineno == line:
                return test
    return None


def _entries(entry: TracebackType | None) -> Iterator[TracebackType]:
    while entry:
        yield entry
        entry = entry.tb_next


def _failing_node(source: str, entry: TracebackType) -> ast.AST | None:
    positions = list(entry.tb_frame.f_code.co_positions())
    span = positions[entry.tb_lasti // 2]  # an instruction is two bytes long
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.expr | ast.AugAssign) and span == _span(node):
            return node
    return None


def _span(node: ast.expr | ast.stmt) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def _operands(node: ast.AST | None, entry: TracebackType) -> Iterator[str]:
    """Each is worked out again, from the variables as the exception left them."""
    scope = {**entry.tb_frame.f_globals, **entry.tb_frame.f_locals}
    values = {}
    for operand in _inputs_of(node):
        with suppress(Exception):
            code = ast.unparse(operand)
            value = eval(code, scope)
            if isinstance(value, np.ndarray | np.generic | float | int):
                values[code] = value
    for code, value in values.items() if any(map(np.ndim, values.values())) else ():
        yield f"{in_code(code)} is {shaped(np.shape(value)) if np.ndim(value) else _rounded(value)}"


def _rounded(number: Any) -> float:
    """A float keeps its point, since its type may be what is wrong."""
    return float(f"{number:.4g}") if isinstance(number, float) else number


def _inputs_of(node: ast.AST | None) -> list[ast.expr]:
    inputs: list[ast.expr] = []
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right) | ast.Subscript(left, right):
            inputs = [left, right]
        case ast.Compare(left, _, others):
            inputs = [left, *others]
        case ast.Call(ast.Attribute(owner), arguments):
            inputs = [owner, *arguments]
        case ast.Call(_, arguments):
            inputs = arguments
        case ast.Attribute(owner):
            inputs = [owner]
    inputs = [item for one in inputs for item in getattr(one, "elts", [one])]
    return [one for one in inputs if not isinstance(one, ast.Constant)]
