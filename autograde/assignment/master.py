"""A master notebook: its cells, as the instructor wrote them and as students receive them."""

import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import nbformat
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from autograde.assignment.key import Key
from autograde.errors import CourseError

Kind = Literal["given", "experiment", "test", "answer", "written"]


@dataclass(frozen=True)
class Slot:
    """One cell of the master."""

    id: str  # nbgrader's grade_id
    kind: Kind
    cell_type: str
    source: str  # with solutions and hidden tests: never for a student's eyes
    released: str
    points: float | None
    exercises: tuple[str, ...]  # those that an answer defines, or the one that a test checks
    cell_id: str
    metadata: Mapping[str, Any]

    @property
    def own(self) -> bool:
        """Whether the student writes in this cell."""
        return self.kind in ("answer", "written")

    @property
    def manual(self) -> bool:
        """Whether a person marks this cell."""
        return self.points is not None and self.kind != "test"


class Master:
    """The master notebook of an assignment, checked against its key."""

    def __init__(self, key: Key) -> None:
        self.key, self.name = key, key.name
        self.path = key.course.solutions / key.name / f"{key.name}.ipynb"
        try:
            self.notebook = nbformat.read(self.path, as_version=4)
            self.released = copy.deepcopy(self.notebook)
            for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
                self.released, _ = step().preprocess(self.released, {})
        except (ValueError, RuntimeError, nbformat.ValidationError) as error:
            raise self._broken(str(error)) from None
        pairs = zip(self.notebook.cells, self.released.cells, strict=True)
        self.slots = [self._slot(i, cell, blank.source) for i, (cell, blank) in enumerate(pairs)]
        self.tests = {slot.exercises[0]: slot for slot in self.slots if slot.kind == "test"}
        self.answers = {n: s for s in self.slots if s.kind == "answer" for n in s.exercises}
        heading = re.search(r"^# (.+)", self.slots[0].released, flags=re.M) if self.slots else None
        self.title = heading[1] if heading else self.name
        self._validate()

    def side_files(self) -> dict[str, bytes]:
        """The files beside the master, which nbgrader hands to every student."""
        folder = self.path.parent
        files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
        files = [file for file in files if file != Path(self.path.name) and not _litter(file)]
        for file in files:
            if file.suffix == ".ipynb" or file.name.startswith(self.name) or "_key" in file.name:
                raise self._broken(f"{file} lies beside it and would reach students. Move it out.")
        return {file.as_posix(): (folder / file).read_bytes() for file in files}

    def _slot(self, index: int, cell: Any, released: str) -> Slot:
        meta = cell.metadata.get("nbgrader", {})
        if not meta.get("grade_id") or meta.get("task"):
            raise self._broken(
                f"cell {index + 1} needs an nbgrader type other than task, and an id. "
                'In the "Create Assignment" panel, make it read-only if it is not an answer.'
            )
        kind: Kind = "experiment" if "experiment" in cell.metadata.get("tags", []) else "given"
        names = []
        if meta.get("solution"):
            kind = "answer" if cell.cell_type == "code" else "written"
            defined = re.findall(r"^def (\w+)", cell.source, flags=re.M)
            names = [name for name in defined if name in self.key.exercises and kind == "answer"]
        elif meta.get("grade"):
            kind, names = "test", re.findall(r"""check\.hidden\(["'](\w+)["']\)""", cell.source)
            if len(names) != 1:
                raise self._broken(f"test {meta['grade_id']} must call check.hidden exactly once.")
        points = float(meta.get("points", 0)) if meta.get("grade") else None
        return Slot(
            id=meta["grade_id"],
            kind=kind,
            cell_type=cell.cell_type,
            source=cell.source,
            released=released,
            points=points,
            exercises=tuple(names),
            cell_id=cell.get("id", meta["grade_id"]),
            metadata=cell.metadata,
        )

    def _validate(self) -> None:
        ids = [slot.id for slot in self.slots]
        if twice := {name for name in ids if ids.count(name) > 1}:
            raise self._broken(f"two cells have the id {twice.pop()}.")
        tested = [slot.exercises[0] for slot in self.slots if slot.kind == "test"]
        for name in [*tested, *self.key.exercises]:
            if (
                name not in self.key.exercises
                or name not in self.answers
                or tested.count(name) != 1
            ):
                raise self._broken(
                    f"{name} needs an answer cell, one test and an entry in the key."
                )
            worth = round(sum(self.key.exercises[name].aspects.values()), 6)
            if self.tests[name].points != worth:
                raise self._broken(
                    f"the test of {name} has {self.tests[name].points:g} points, but its aspects "
                    f"in the key add up to {worth:g}."
                )
        for slot in self.slots:
            if slot.own and "BEGIN SOLUTION" not in slot.source:
                raise self._broken(f"answer {slot.id} has no BEGIN SOLUTION line.")
            if "check.hidden" in slot.released:
                raise self._broken(f"{slot.id} calls check.hidden outside BEGIN HIDDEN TESTS.")

    def _broken(self, problem: str) -> CourseError:
        return CourseError(f"In the master notebook {self.path.name}, {problem}")


def _litter(file: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in file.parts)
