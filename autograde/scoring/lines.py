"""From a line of one of the student's functions to its number in the answer's cell."""

import ast
import warnings
from collections.abc import Sequence

from autograde.check.examine import Mark
from autograde.check.examine.program import defined_name
from autograde.intake.statements import split


def lines_in(cell: str, marks: Sequence[Mark]) -> list[int]:
    """A mark in a helper that another cell defines is left out."""
    starts = {}
    for statement in split(cell):
        position = cell.rfind(statement.code)
        if position >= 0 and not statement.error:
            with warnings.catch_warnings(action="ignore"):
                name = defined_name(ast.parse(statement.code).body[0])
            starts[name] = cell.count("\n", 0, position)
    lines = {starts[mark.function] + mark.line for mark in marks if mark.function in starts}
    return sorted(line for line in lines if 1 <= line <= cell.count("\n") + 1)


def unreadable_lines(cell: str) -> list[int]:
    """Where Python stops reading the cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return [line] if (line := getattr(error, "lineno", None)) else []
    return []
