"""An assignment's master: its notebooks, as the instructor wrote them and as students get them."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from autograde.assignment.slots import Slot
from autograde.errors import CourseError

# By notebook and grade_id: whether students wrote in a cell that the master no longer has.
Retired = Mapping[tuple[str, str], bool]


class BrokenMaster(CourseError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"In the master notebook {path.name}, {problem}")


@dataclass(frozen=True)
class Notebook:
    """One notebook of a master."""

    path: Path
    cells: tuple[Slot, ...]
    recorded: NotebookNode  # as the gradebook has it: without solutions, but with hidden tests
    released: NotebookNode

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """The cells that nbgrader knows."""
        return tuple(cell for cell in self.cells if cell.kind != "free")

    @cached_property
    def tests(self) -> dict[str, Slot]:
        """Each keyed exercise's test cell."""
        return {slot.name: slot for slot in self.slots if slot.kind == "test"}

    @cached_property
    def answers(self) -> dict[str, Slot]:
        """Each keyed exercise's answer cell."""
        cells = [slot for slot in self.slots if slot.kind == "answer"]
        return {name: slot for slot in cells for name in slot.exercises}

    @cached_property
    def is_ordinary(self) -> bool:
        """Whether it has to be run cell by cell, as nbgrader does."""
        return not self.tests or any(slot.kind == "plain test" for slot in self.slots)

    def answers_of(self, test: Slot) -> list[Slot]:
        """What a test is about. For a plain one, that is the last run of answers above it."""
        if test.kind == "test":
            return [self.answers[test.name]]
        found: list[Slot] = []
        for slot in reversed(self.slots[: self.slots.index(test)]):
            if slot.kind == "answer":
                found.insert(0, slot)
            elif slot.automatic and found:
                break
        return found


@dataclass(frozen=True)
class Master:
    folder: Path
    notebooks: tuple[Notebook, ...]
    side_files: Mapping[str, bytes]  # by path: what every student gets beside the notebooks
    dropped: tuple[Slot, ...] = ()  # the cells that course.toml leaves out
    warnings: list[str] = field(default_factory=list)  # for whoever releases it

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(slot for notebook in self.notebooks for slot in notebook.slots)

    @cached_property
    def title(self) -> str:
        """The first main heading of a notebook that is the whole assignment."""
        first, *others = self.notebooks
        text = "\n".join(cell.released for cell in first.cells[:4] if cell.cell_type == "markdown")
        heading = re.search(r"^# (.+)", text, flags=re.M)
        return heading[1] if heading and not others else self.name

    @cached_property
    def tests(self) -> dict[str, Slot]:
        """Each keyed exercise's test cell."""
        return {name: slot for one in self.notebooks for name, slot in one.tests.items()}

    @cached_property
    def answers(self) -> dict[str, Slot]:
        """Each keyed exercise's answer cell."""
        return {name: slot for one in self.notebooks for name, slot in one.answers.items()}

    @cached_property
    def scored(self) -> dict[str, Slot]:
        """The cells that carry points, by id."""
        return {slot.id: slot for slot in self.slots if slot.points is not None}

    @cached_property
    def auto_max(self) -> float:
        return round(sum(s.worth for s in self.slots if s.automatic and not s.is_bonus), 6)

    @cached_property
    def max_score(self) -> float:
        return round(sum(slot.worth for slot in self.slots if not slot.is_bonus), 6)

    @cached_property
    def bonus(self) -> float:
        """What can be earned beyond the maximum."""
        return round(sum(slot.worth for slot in self.slots if slot.is_bonus), 6)

    @cached_property
    def digest(self) -> str:
        """Changes with the text or the points of any cell."""
        cells = [[c.id, c.points, c.source] for one in self.notebooks for c in one.cells]
        return hashlib.sha256(json.dumps(cells).encode()).hexdigest()

    def notebook_of(self, slot: Slot) -> Notebook:
        return next(notebook for notebook in self.notebooks if notebook.name == slot.notebook)
