"""What the text of a wrong answer shows without being run."""

import ast
import re

import numpy as np

from autograde.check.examine.finding import Finding, Mark
from autograde.check.examine.program import Program
from autograde.check.words import in_code, joined

# Calls that are often taken to work in place.
_NEW_ARRAY = re.compile(r"np\.(append|insert|sort|delete|clip|where)|.*\.(reshape|astype|flatten)")


def unused_arguments(program: Program) -> Finding:
    function = ast.parse(program.sources[program.name]).body[0]
    if not isinstance(function, ast.FunctionDef):
        return Finding()
    used = _read(function)
    unused = [in_code(one.arg) for one in function.args.args if one.arg not in used]
    return Finding((f"It never uses {joined(unused)}.",)) if unused else Finding()


def idle_statement(program: Program) -> Finding:
    """The first line that works out a value and drops it, other than a function's last."""
    for name, source in program.sources.items():
        function = ast.parse(source).body[0]
        for node in ast.walk(function):
            is_last = node in getattr(function, "body", [])[-1:]
            if isinstance(node, ast.Expr) and _has_no_effect(node.value) and not is_last:
                mark = Mark(name, node.lineno)
                sentence = (
                    f"{in_code(program.line(mark))} is a statement of its own, and its value is "
                    "thrown away, so it has no effect."
                )
                return Finding((sentence,), (mark,))
    return Finding()


def _has_no_effect(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        writes_out = any(keyword.arg == "out" for keyword in value.keywords)
        return bool(_NEW_ARRAY.fullmatch(ast.unparse(value.func))) and not writes_out
    return isinstance(value, ast.BinOp | ast.UnaryOp | ast.Compare)


def arrays_from_outside(program: Program) -> Finding:
    names = [in_code(name) for name, v in program.values.items() if isinstance(v, np.ndarray)]
    sentence = "It reads {} from elsewhere in the notebook, and not from its arguments."
    return Finding((sentence.format(joined(names)),)) if names else Finding()


def line_behind(program: Program, wrong: list[bool]) -> Finding:
    """The line that feeds a wrong result and no right one, if there is only one.

    `wrong` says of each result whether it is. Only straight code is followed.
    """
    function = ast.parse(program.sources[program.name]).body[0]
    if not isinstance(function, ast.FunctionDef) or len(program.sources) > 1:
        return Finding()
    *before, last = function.body
    if not any(isinstance(node, ast.Return) for node in ast.walk(function)):
        return Finding(marks=(Mark(program.name, last.end_lineno or last.lineno),))
    is_straight = all(isinstance(s, ast.Assign | ast.AugAssign | ast.Expr) for s in before)
    if not is_straight or not isinstance(last, ast.Return) or not last.value:
        return Finding()
    results = getattr(last.value, "elts", []) if len(wrong) > 1 else [last.value]
    if len(results) != len(wrong):
        return Finding()
    suspect: set[int] = set()
    cleared: set[int] = set()
    for result, is_wrong in zip(results, wrong, strict=True):
        (suspect if is_wrong else cleared).update(_feeding(result, before))
        if is_wrong and any(isinstance(node, ast.BinOp) for node in ast.walk(result)):
            suspect.add(result.lineno)
    lines = sorted(suspect - cleared) or [last.lineno]
    return Finding(marks=(Mark(program.name, lines[0]),)) if len(lines) == 1 else Finding()


def _feeding(result: ast.expr, statements: list[ast.stmt]) -> set[int]:
    needed, lines = _read(result), set()
    for statement in reversed(statements):
        targets = [n for n in ast.walk(statement) if isinstance(getattr(n, "ctx", 0), ast.Store)]
        written = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
        if written & needed:
            needed |= _read(statement)
            if not _is_a_size(statement):
                lines.add(statement.lineno)
    return lines


def _is_a_size(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Call(ast.Name("len")) | ast.Attribute(_, "shape" | "size")):
            return True
        case ast.Assign(_, ast.Subscript(ast.Attribute(_, "shape"))):
            return True
    return False


def _read(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
