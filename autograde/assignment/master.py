"""A master notebook: its cells, as the instructor wrote them and as students receive them."""

import copy
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from autograde.assignment import markers
from autograde.errors import CourseError

Kind = Literal["given", "experiment", "test", "answer", "written"]

_HIDDEN_TEST = re.compile(r"""check\.hidden\(["'](\w+)["']\)""")


class BrokenMaster(CourseError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"In the master notebook {path.name}, {problem}")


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

    def was_released_as(self, text: str) -> bool:
        """Whether the cell's metadata lists `text` as an earlier wording, by its SHA-256."""
        earlier = self.metadata.get("earlier_texts", ())
        return (
            bool(earlier)
            and hashlib.sha256(text.strip().encode(errors="replace")).hexdigest() in earlier
        )

    @property
    def model_solution(self) -> str:
        """The cell as it stands in the notebook of a student who has all the code right."""
        return markers.solved(self.source) if self.kind == "answer" else self.released


@dataclass(frozen=True)
class Master:
    """The master notebook of an assignment."""

    path: Path
    slots: tuple[Slot, ...]
    metadata: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def title(self) -> str:
        heading = self.slots and re.search(r"^# (.+)", self.slots[0].released, flags=re.M)
        return heading[1] if heading else self.name

    @cached_property
    def tests(self) -> dict[str, Slot]:
        """Each exercise's test cell."""
        return {slot.exercises[0]: slot for slot in self.slots if slot.kind == "test"}

    @cached_property
    def answers(self) -> dict[str, Slot]:
        """Each exercise's answer cell."""
        cells = [slot for slot in self.slots if slot.kind == "answer"]
        return {name: slot for slot in cells for name in slot.exercises}

    @cached_property
    def scored(self) -> dict[str, Slot]:
        """The cells that carry points, by id."""
        return {slot.id: slot for slot in self.slots if slot.points is not None}

    @cached_property
    def auto_max(self) -> float:
        return round(sum(test.points or 0 for test in self.tests.values()), 6)

    @cached_property
    def max_score(self) -> float:
        return round(sum(slot.points or 0 for slot in self.slots), 6)

    @cached_property
    def digest(self) -> str:
        """Changes with the text or the points of any cell."""
        cells = [[slot.id, slot.points, slot.source] for slot in self.slots]
        return hashlib.sha256(json.dumps(cells).encode()).hexdigest()

    def side_files(self) -> dict[str, bytes]:
        """The files beside the master, which nbgrader hands to every student."""
        folder, found = self.path.parent, {}
        for path in sorted(folder.rglob("*")):
            file = path.relative_to(folder)
            if path == self.path or not path.is_file() or _is_litter(file):
                continue
            if file.suffix == ".ipynb" or file.name.startswith(self.name) or "_key" in file.name:
                problem = f"{file} lies beside it and would reach students. Move it out."
                raise BrokenMaster(self.path, problem)
            found[file.as_posix()] = path.read_bytes()
        return found


def read_master(path: Path) -> Master:
    try:
        notebook = nbformat.read(path, as_version=4)
        released = copy.deepcopy(notebook)
        for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
            released, _ = step().preprocess(released, {})
        tested = {name for cell in notebook.cells for name in _HIDDEN_TEST.findall(cell.source)}
        pairs = enumerate(zip(notebook.cells, released.cells, strict=True), start=1)
        slots = tuple(_slot(number, cell, blank.source, tested) for number, (cell, blank) in pairs)
        _check(slots)
    except (ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise BrokenMaster(path, str(error)) from None
    return Master(path, slots, notebook.metadata)


def _slot(number: int, cell: NotebookNode, released: str, tested: set[str]) -> Slot:
    meta = cell.metadata.get("nbgrader", {})
    if not meta.get("grade_id") or meta.get("task"):
        raise ValueError(
            f"cell {number} needs an nbgrader type other than task, and an id. "
            'In the "Create Assignment" panel, make it read-only if it is not an answer.'
        )
    kind, exercises = _kind(cell), []
    if kind == "answer":
        exercises = [name for name in _defined(cell.source) if name in tested]
    elif kind == "test":
        exercises = _HIDDEN_TEST.findall(cell.source)
    return Slot(
        id=meta["grade_id"],
        kind=kind,
        cell_type=cell.cell_type,
        source=cell.source,
        released=released,
        points=float(meta.get("points", 0)) if meta.get("grade") else None,
        exercises=tuple(exercises),
        cell_id=cell.get("id", meta["grade_id"]),
        metadata=cell.metadata,
    )


def _defined(source: str) -> list[str]:
    """The functions, classes and variables that a cell defines at its top level."""
    found = re.findall(r"^(?:def|class) (\w+)|^([\w, ]+)(?::.*)?=(?!=)", source, flags=re.M)
    return list(dict.fromkeys(re.findall(r"\w+", " ".join(map(" ".join, found)))))


def _kind(cell: NotebookNode) -> Kind:
    meta = cell.metadata["nbgrader"]
    if meta.get("solution"):
        return "answer" if cell.cell_type == "code" else "written"
    if meta.get("grade"):
        return "test"
    return "experiment" if "experiment" in cell.metadata.get("tags", []) else "given"


def _check(slots: tuple[Slot, ...]) -> None:
    ids = [slot.id for slot in slots]
    for slot in slots:
        if ids.count(slot.id) > 1:
            raise ValueError(f"two cells have the id {slot.id}.")
        if slot.kind == "test" and len(slot.exercises) != 1:
            raise ValueError(f"test {slot.id} must call check.hidden exactly once.")
        if slot.own and not markers.solutions(slot.source):
            raise ValueError(f"answer {slot.id} has no BEGIN SOLUTION line.")
        if "check.hidden" in slot.released:
            raise ValueError(f"{slot.id} calls check.hidden outside BEGIN HIDDEN TESTS.")


def _is_litter(file: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in file.parts)
