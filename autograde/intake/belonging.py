"""Which of the course's master notebooks a student's notebook was made from."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from autograde.assignment.master import Master, Notebook
from autograde.course import Course
from autograde.errors import OtherAssignment
from autograde.intake.work import Cell

_CHECKER = re.compile(r"""Checker\(["'](\w+)["']\)""")
_STUBS = {"# YOUR CODE HERE", "raise NotImplementedError()", "YOUR ANSWER HERE"}
_SHORTEST_LINE = 8
_ENOUGH = 1 / 3  # of a master's lines, for a notebook to be taken for it
_FOR_OWN, _FOR_SAME_NAME = 0.05, 0.1  # head starts in likeness, which runs from 0 to 1


@dataclass(frozen=True)
class _Model:
    """The text of a master notebook, of this assignment or of another."""

    assignment: str
    file_name: str
    lines: frozenset[str]
    notebook: Notebook | None = None  # if it is of this assignment

    def likeness(self, file_name: str, lines: frozenset[str]) -> float:
        shared = len(self.lines & lines) / (len(self.lines | lines) or 1)
        return (
            shared + _FOR_OWN * bool(self.notebook) + _FOR_SAME_NAME * (file_name == self.file_name)
        )


@dataclass(frozen=True)
class Recogniser:
    master: Master
    course: Course | None = None  # whose other assignments a notebook might be of

    def notebook_of(self, file_name: str, cells: list[Cell]) -> Notebook:
        """A keyed notebook names its assignment. Any other is known by its text and its ids."""
        master = self.master
        named = [name for cell in cells for name in _CHECKER.findall(cell.source)]
        keyed = next((notebook for notebook in master.notebooks if notebook.tests), None)
        other = next((name for name in named if master.name not in named), "")
        if keyed and not other and (named or _defines_an_exercise(keyed, cells)):
            return keyed
        if not other and any(not notebook.tests for notebook in master.notebooks):
            lines = _lines(cell.source for cell in cells)
            best = max(self._models, key=lambda model: model.likeness(file_name, lines))
            if best.notebook and _is_made_from(best.notebook, file_name, cells):
                return best.notebook
            other = best.assignment if best.lines & lines and not best.notebook else ""
        raise OtherAssignment(f"does not belong to the assignment {master.name}", other)

    @cached_property
    def _models(self) -> list[_Model]:
        models = [
            _Model(self.master.name, notebook.path.name, _released_lines(notebook), notebook)
            for notebook in self.master.notebooks
        ]
        if self.course is None:
            return models
        others = [name for name in self.course.names() if name != self.master.name]
        return models + [
            _Model(name, path.name, _lines(_prompts(path.read_bytes())))
            for name in others
            for path in self.course.notebooks(name)
        ]


def has_lines_of_its_own(notebook: Notebook, cells: list[Cell]) -> bool:
    given = {line.strip() for cell in notebook.cells for line in cell.released.split("\n")}
    return any(line.strip() not in given for cell in cells for line in cell.source.split("\n"))


def _defines_an_exercise(notebook: Notebook, cells: list[Cell]) -> bool:
    text = "\n".join(cell.source for cell in cells)
    return any(re.search(rf"\b((def|class) {name}\b|{name} = )", text) for name in notebook.tests)


def _is_made_from(notebook: Notebook, file_name: str, cells: list[Cell]) -> bool:
    """A student may have deleted all the prompts, or begun again in a notebook of their own."""
    given = _released_lines(notebook)
    if len(given & _lines(cell.source for cell in cells)) >= max(_ENOUGH * len(given), 1):
        return True
    ids = {cell.grade_id for cell in cells} - {""}
    are_its_ids = ids <= {slot.grade_id for slot in notebook.slots}
    is_stripped = not any(cell.is_untouched for cell in cells)
    return are_its_ids and (file_name == notebook.path.name or (bool(ids) and is_stripped))


def _released_lines(notebook: Notebook) -> frozenset[str]:
    return _lines(cell.released for cell in notebook.cells)


def _lines(texts: Iterable[str]) -> frozenset[str]:
    lines = {line.strip() for text in texts for line in text.split("\n")} - _STUBS
    return frozenset(line for line in lines if len(line) >= _SHORTEST_LINE)


def _prompts(master: bytes) -> list[str]:
    """The cells that students do not write in. A half-written master has none."""

    def is_answer(cell: Mapping[str, dict]) -> bool:
        return bool(cell["metadata"].get("nbgrader", {}).get("solution"))

    try:
        return ["".join(c["source"]) for c in json.loads(master)["cells"] if not is_answer(c)]
    except (ValueError, LookupError, TypeError):
        return []
