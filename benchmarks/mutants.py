"""Mutate the model solutions mechanically, and count the mutants that lose points.

A mutant has one operator, comparison, constant, axis, sign, transpose or NumPy function changed.
Every mutant that keeps full marks counts against the tests, unless the key's `EQUIVALENT_MUTANTS`
gives the reason why it behaves like the original on all inputs that the prompt allows.
Run with `python -m benchmarks.mutants [NAME ...]`.
"""

import ast
import copy
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograde.assignment.load import Assignment, load_assignment
from autograde.check.judge import judge
from autograde.check.suite import Suite
from autograde.course import Course
from autograde.key.source import attempt

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = (
    "sum mean,max min,maximum minimum,argmax argmin,exp log,log1p log,var std,zeros ones,any all"
)
FUNCTIONS = {a: b for pair in PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}


@dataclass
class Tally:
    """The fate of one assignment's mutants."""

    caught: int = 0
    equivalent: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return self.caught / (self.caught + len(self.missed))


def variants(node: Any) -> Iterator[ast.AST]:
    """The ways to get one node wrong."""

    def but(**changes: object) -> ast.AST:
        return type(node)(**(dict(ast.iter_fields(node)) | changes))

    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (but(op=other()) for other in OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.Compare):
        others = OPERATORS.get(type(node.ops[0]), [])
        yield from (but(ops=[other(), *node.ops[1:]]) for other in others)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + change) for change in (1, -1))
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    elif isinstance(node, ast.Attribute) and node.attr in FUNCTIONS:
        yield but(attr=FUNCTIONS[node.attr])
    elif isinstance(node, ast.Call):
        for keyword in node.keywords:
            if keyword.arg in ("axis", "keepdims"):
                yield but(keywords=[other for other in node.keywords if other is not keyword])
        if getattr(node.func, "attr", getattr(node.func, "id", "")) in ("abs", "sqrt"):
            yield node.args[0]


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant as its changed line and its whole source."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for parent in list(ast.walk(tree)):
        for name, value in ast.iter_fields(parent):
            for i, node in enumerate(value if isinstance(value, list) else [value]):
                for variant in variants(copy.copy(node)):
                    listed = isinstance(value, list)
                    setattr(
                        parent, name, [*value[:i], variant, *value[i + 1 :]] if listed else variant
                    )
                    text = ast.unparse(tree)
                    setattr(parent, name, value)
                    lines = zip(text.splitlines(), original, strict=True)
                    yield next(new.strip() for new, old in lines if new != old), text


def loses_points(suite: Suite, source: str) -> bool:
    def stop(*_: object) -> None:
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, 3)
    try:
        return not judge(suite, attempt(source, suite.name, suite.calls)).passed
    except KeyboardInterrupt:  # an endless loop, which the grader would stop too
        return True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def tally(assignment: Assignment) -> Tally:
    result, excused = Tally(), assignment.key.equivalent_mutants
    for name, slot in assignment.master.answers.items():
        suite = assignment.key.hidden(name, hints=False)
        for line, source in mutants(slot.source):
            if loses_points(suite, source):
                result.caught += 1
            else:
                label = f"{name}: {line}"
                (result.equivalent if label in excused else result.missed).append(label)
    return result


def main() -> None:
    course = Course.at(Path.cwd())
    for name in sys.argv[1:] or course.names():
        result = tally(load_assignment(course, name))
        print(
            f"{name}: {result.caught} caught, {len(result.missed)} missed, "
            f"{len(result.equivalent)} equivalent: {result.rate:.1%}"
        )
        for label in result.missed:
            print(f"  missed {label}")


if __name__ == "__main__":
    main()
