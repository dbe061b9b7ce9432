"""Which definition of each exercise's function is graded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograde.assignment.master import Notebook
from autograde.intake.statements import Statement, split
from autograde.repair.draft import Laid


@dataclass(frozen=True)
class Definition:
    exercise: str
    cell: int  # the index of the cell that counts: the answer's own, if there is no definition
    above_check: bool
    has_rivals: bool  # the function is also defined in another way
    misplaced: bool  # its own cell has no usable definition


@dataclass(frozen=True)
class _Attempt:
    cell: int
    statement: Statement


def find_definitions(master: Notebook, cells: Sequence[Laid]) -> list[Definition]:
    """The last definition above an exercise's check counts, or else the very last."""
    attempts = defaultdict(list)
    for index, laid in enumerate(cells):
        if laid.own and laid.cell.type == "code":
            for statement in split(laid.cell.source):
                if not statement.blank:
                    attempts[statement.function].append(_Attempt(index, statement))
    position = {laid.slot.id: index for index, laid in enumerate(cells) if laid.slot}
    return [
        _pick(name, attempts[name], position[master.answers[name].id], position[test.id])
        for name, test in master.tests.items()
    ]


def _pick(exercise: str, attempts: list[_Attempt], home: int, check: int) -> Definition:
    parsing = [attempt for attempt in attempts if not attempt.statement.error]
    usable = [attempt.cell for attempt in parsing or attempts]
    above = [cell for cell in usable if cell < check]
    return Definition(
        exercise,
        cell=max(above or usable, default=home),
        above_check=bool(above),
        has_rivals=len({attempt.statement.code for attempt in attempts}) > 1,
        misplaced=bool(usable) and home not in usable,
    )
