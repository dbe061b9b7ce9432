"""Score a submission by each scheme that its assignment needs."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from autograde.assignment.load import Assignment
from autograde.errors import CourseError
from autograde.intake.work import Cell
from autograde.repair import Repaired, repair
from autograde.scoring.by_key import ByKey
from autograde.scoring.by_tests import ByTests
from autograde.scoring.scheme import SCORING_VERSION, Findings, Machine, Scheme
from autograde.scoring.scored import Scored

_IMPORT = re.compile(r"^\s*(?:import ([\w.]+)|from ([\w.]+) import (\w+))", flags=re.M)


@dataclass(frozen=True)
class Scorer:
    assignment: Assignment

    @cached_property
    def digest(self) -> str:
        """Changes whenever something changes that could alter a score or a hint."""
        limits = self.assignment.course.settings.limits.model_dump()
        facts = [self._side_files, limits, *(scheme.facts() for scheme in self._schemes)]
        return f"{SCORING_VERSION}:{hashlib.sha256(json.dumps(facts).encode()).hexdigest()}"

    @cached_property
    def libraries(self) -> tuple[str, ...]:
        """The modules that the master imports, and names that may be modules."""
        notebooks = self.assignment.master.notebooks
        code = "\n".join(c.source for one in notebooks for c in one.cells if c.cell_type == "code")
        return tuple(sorted({".".join(filter(None, parts)) for parts in _IMPORT.findall(code)}))

    def try_model_solution(self, machine: Machine) -> list[str]:
        """If it loses points on this machine, so would the students. Returns warnings."""
        master, limits = self.assignment.master, self.assignment.course.settings.limits
        if (megabytes := sum(map(len, master.side_files.values())) / 2**20) > limits.disk_mb:
            raise CourseError(
                f"The files beside the master of {master.name} take {megabytes:.0f} MB, which is "
                "more than a submission may use. Raise limits.disk_mb in course.toml."
            )
        cells = [
            Cell(cell.cell_type, cell.model_solution, (cell.grade_id,), notebook=cell.notebook)
            for notebook in master.notebooks
            for cell in notebook.cells
        ]
        model = repair(master, cells)
        return [w for one in self._schemes for w in one.try_model(model, self._side_files, machine)]

    def score(self, repaired: Repaired, files: Mapping[str, str], machine: Machine) -> Scored:
        """`files` are the student's own, in base64."""
        findings = Findings()
        for scheme in self._schemes:
            findings |= scheme.score(repaired, {**files, **self._side_files}, machine)
        return Scored(self.assignment.master, repaired, findings)

    @cached_property
    def _schemes(self) -> list[Scheme]:
        notebooks = self.assignment.master.notebooks
        schemes: list[Scheme] = [ByKey(self.assignment, one) for one in notebooks if one.tests]
        if any(notebook.is_ordinary for notebook in notebooks):
            schemes.append(ByTests(self.assignment))
        return schemes

    @cached_property
    def _side_files(self) -> dict[str, str]:
        found = self.assignment.master.side_files
        return {path: base64.b64encode(data).decode() for path, data in found.items()}
