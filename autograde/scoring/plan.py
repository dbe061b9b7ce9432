"""From a repaired notebook to the steps that the run takes."""

from functools import cache

from autograde.assignment.master import Notebook
from autograde.intake.statements import Statement, split, written_functions
from autograde.repair import Repaired
from autograde.run.job import Step


def plan(notebook: Notebook, repaired: Repaired) -> list[Step]:
    """Each statement in order, a probe in place of each test, and the cells that a marker sees."""
    cells = repaired.of_notebook(notebook.name)
    written = written_functions([laid.cell for laid in cells.values() if laid.own])
    code = {
        index: [s for s in split(laid.cell.source) if not s.error]
        for index, laid in cells.items()
        if laid.cell.type == "code" and not (laid.slot and laid.slot.kind == "plain test")
    }
    everything = [statement for statements in code.values() for statement in statements]
    needed = cache(lambda: _needed(everything, set(notebook.tests)))  # most notebooks never ask
    steps: list[Step] = []
    kinds = [laid.slot and laid.slot.kind for laid in repaired.cells]
    for index, statements in code.items():
        laid = repaired.cells[index]
        slot = laid.slot
        if slot and slot.kind == "test":
            steps.append(Step("probe", slot.exercises[0], index))
        elif slot and (slot.kind == "experiment" or (slot.manual and not slot.exercises)):
            steps.append(Step("show", "\n".join(s.code for s in statements), index))
        else:
            # The experiment runs last, so a look at its results from further down could only fail.
            afterwards = "experiment" in kinds[:index] and "test" not in kinds[index:]
            for s in statements:
                essential = not laid.own or s.declares or bool(s.binds & needed())
                # Neither a blank nor a later use of its name may undo an answer.
                reuses = afterwards and not s.declares and s.binds & written
                spare = reuses or (s.blank and s.function in written)
                if not spare and (essential or not afterwards):
                    steps.append(Step("statement", s.code, index, essential))
    return steps


def _needed(statements: list[Statement], exercises: set[str]) -> set[str]:
    """The names that an exercise or some definition may depend on, directly or not."""
    needed = exercises | {name for s in statements if s.declares for name in (s.needs | s.binds)}
    for statement in reversed(statements):
        if statement.binds & needed:
            needed |= statement.needs
    return needed
