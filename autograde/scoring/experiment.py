"""The model solution's run of the experiment, which serves for all who get the same results."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from autograde.check.compare import difference
from autograde.check.plain import decode
from autograde.check.suite import Outcome
from autograde.intake.statements import Statement, split
from autograde.repair import Repaired
from autograde.run.job import Job, Output, Transcript

_RTOL, _ATOL = 1e-6, 1e-9  # far below what an experiment prints or draws


@dataclass(frozen=True)
class ModelExperiment:
    outputs: list[Output]  # of each of its cells
    names: frozenset[str]  # that it reads, by itself or through the master's other code
    outcomes: dict[str, list[Outcome]]  # of the exercises among them, on the hidden cases
    given: frozenset[str]  # the master's own statements

    @classmethod
    def of(cls, model: Repaired, job: Job, hidden: Transcript) -> "ModelExperiment | None":
        """`job` has taken the steps that are shown too. None if they cannot stand in for others."""
        shows = [index for index, step in enumerate(job.steps) if step.kind == "show"]
        is_own = any(model.cells[job.steps[index].cell].own for index in shows)
        if is_own or not shows or hidden.errors or set(shows) - set(hidden.outputs):
            return None
        steps = [s for s in job.steps if s.kind != "probe" and not model.cells[s.cell].own]
        given = [statement for step in steps for statement in split(step.text)]
        names = frozenset(name for s in given for name in s.needs) - _local_names(given)
        return cls(
            [hidden.outputs[index] for index in shows],
            names,
            {name: outcomes for name, outcomes in hidden.outcomes.items() if name in names},
            frozenset(statement.code for statement in given),
        )

    def serves(self, repaired: Repaired, job: Job, hidden: Transcript) -> bool:
        """Whether the experiment would meet the same names, with the same behaviour."""
        steps = [step for step in job.steps if repaired.cells[step.cell].own]
        own = [s for step in steps for s in split(step.text) if s.code not in self.given]
        touched = [name for s in own for name in (s.sets | s.binds) & self.names]
        if hidden.stopped or sorted(touched) != sorted(self.outcomes):
            return False
        return all(_agree(ours, hidden.outcomes[name]) for name, ours in self.outcomes.items())


def _local_names(statements: Sequence[Statement]) -> set[str]:
    """The variables inside their functions, for which a student's own are no rivals."""
    functions = [statement for statement in statements if statement.function]
    nodes = (node for function in functions for node in ast.walk(ast.parse(function.code)))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _agree(ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> bool:
    for a, b in zip(ours, theirs, strict=True):
        if (a.error, a.changed) != (b.error, b.changed):
            return False
        if a.value != b.value and difference(decode(a.value), decode(b.value), _RTOL, _ATOL):
            return False
    return True
