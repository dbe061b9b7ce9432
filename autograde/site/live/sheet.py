"""A student's notebook as a page needs it: which cells are written in, checked or only run."""

import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined

Role = Literal["prose", "written", "answer", "test", "setup", "experiment", "summary", "given"]

_CHECK = re.compile(r"""^check\(["'](\w+)["']\)""", flags=re.M)
_SETUP = re.compile(r"^check = Checker\(", flags=re.M)
_SUMMARY = re.compile(r"^check\.summary\(\)", flags=re.M)

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
)


@dataclass(frozen=True)
class Cell:
    index: int
    name: str  # under which the work in it is saved, so it must last from release to release
    role: Role
    source: str

    @property
    def checked(self) -> str:
        """The keyed exercise that it checks, if any."""
        found = _CHECK.search(self.source) if self.role == "test" else None
        return found[1] if found else ""


class Sheet:
    """One notebook of the assignment on `page`."""

    def __init__(self, page: str, file: str, content: bytes) -> None:
        self.page, self.file = page, file
        self.notebook: dict[str, Any] = json.loads(content)
        self.cells = [_cell(index, cell) for index, cell in enumerate(self.notebook["cells"])]

    def data(self) -> str:
        """The whole notebook, for the page's script. With it, work can be downloaded offline."""
        cells = [{"name": one.name, "role": one.role, "checked": one.checked} for one in self.cells]
        data = {"page": self.page, "file": self.file, "cells": cells, "notebook": self.notebook}
        return self._render("data.html", data=data)

    def bar(self) -> str:
        return self._render("bar.html")

    def end(self) -> str:
        return self._render("end.html")

    def controls(self, cell: Cell) -> str:
        """The editor and the button that stand for a cell or below it, if it has any."""
        if cell.role == "written":
            return self._render("written.html", cell=cell)
        if cell.role == "prose" or self.is_part_of_answer(cell):
            return ""
        last = self._test_of(cell) or cell
        exercise = ""
        if last.role == "test":
            exercise = last.checked or (cell.name if cell.role == "answer" else last.name)
        return self._render("code.html", cell=cell, last=last, exercise=exercise)

    def is_part_of_answer(self, cell: Cell) -> bool:
        """Whether it is a test that the button under the answer above it runs."""
        return cell.index > 0 and self._test_of(self.cells[cell.index - 1]) == cell

    def _test_of(self, cell: Cell) -> Cell | None:
        following = self.cells[cell.index + 1 : cell.index + 2] if cell.role == "answer" else []
        return next((one for one in following if one.role == "test"), None)

    def _render(self, template: str, **values: object) -> str:
        return _templates.get_template(template).render(sheet=self, **values)


def _cell(index: int, cell: dict[str, Any]) -> Cell:
    source = "".join(cell["source"])
    name = cell["metadata"].get("nbgrader", {}).get("grade_id") or str(index + 1)
    return Cell(index, name, _role(cell, source), source)


def _role(cell: dict[str, Any], source: str) -> Role:
    grading = cell["metadata"].get("nbgrader", {})
    if cell["cell_type"] != "code":
        return "written" if grading.get("solution") else "prose"
    if grading.get("solution"):
        return "answer"
    if all(line.lstrip()[:1] in ("", "#") for line in source.splitlines()):
        return "prose"  # there is nothing to run
    if grading.get("grade") and not _tests_nothing(source):
        return "test"
    if "experiment" in cell["metadata"].get("tags", []):
        return "experiment"
    if _SETUP.search(source):
        return "setup"
    return "summary" if _SUMMARY.search(source) else "given"


def _tests_nothing(source: str) -> bool:
    """As when all but a docstring is hidden."""
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):
        return False
    return not any(isinstance(node, ast.Assert | ast.Call | ast.Compare) for node in nodes)
