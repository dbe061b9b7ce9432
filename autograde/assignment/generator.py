"""The steps of `nbgrader generate_assignment`, taken in memory with the course's own options."""

import copy
import json
import logging
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import MetadataValidator
from traitlets.config import Config, PyFileConfigLoader

from autograde.errors import CourseError

_UP_TO_THE_GRADEBOOK = (
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.ComputeChecksums,
)
_FROM_THERE = (steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums)
_SILENT = logging.Logger("nbgrader", logging.CRITICAL)  # it logs whole cells before it raises


@dataclass(frozen=True)
class Generator:
    """Its methods raise ValueError or RuntimeError for a notebook that nbgrader would refuse."""

    root: Path
    config: Config

    @classmethod
    def of_course(cls, root: Path) -> "Generator":
        path = root / "nbgrader_config.py"
        try:
            config = PyFileConfigLoader(str(path)).load_config() if path.exists() else Config()
        except Exception as error:
            raise CourseError(f"{path.name} fails: {type(error).__name__}: {error}") from None
        return cls(root, config)

    def read(self, path: Path) -> NotebookNode:
        """The notebook with the course's header and footer, and with today's metadata."""
        notebook = _read(path)
        _require_python(notebook)
        notebook.cells = [*self._cells_of("header"), *notebook.cells, *self._cells_of("footer")]
        validator = MetadataValidator()
        validator.log = _SILENT
        for number, cell in enumerate(notebook.cells, 1):
            _check_metadata(number, validator.upgrade_cell_metadata(cell))
            _give_id(notebook, number, cell)
        return notebook

    def without_solutions(self, notebook: NotebookNode) -> NotebookNode:
        return self.apply(_UP_TO_THE_GRADEBOOK, notebook)

    def without_hidden_parts(self, notebook: NotebookNode) -> NotebookNode:
        return self.apply(_FROM_THERE, notebook)

    def apply(self, kinds: Sequence[type], notebook: NotebookNode, cwd: str = "") -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        for kind in kinds:
            step = kind(config=self.config, log=_SILENT)
            notebook, _ = step.preprocess(notebook, {"metadata": {"path": cwd}})
        return notebook

    def _cells_of(self, part: str) -> list[NotebookNode]:
        file = self.config.IncludeHeaderFooter.get(part)
        return _read(self.root / file).cells if file else []


def _read(path: Path) -> NotebookNode:
    """This leaves out nbformat's validation, which warns and makes up a new id each time."""
    try:
        with warnings.catch_warnings(action="ignore"):
            text = json.dumps(json.loads(path.read_bytes()))
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} cannot be read as a notebook: {error}") from None
    for cell in notebook.cells:
        cell.source = cell.source.replace("\r\n", "\n")
    return notebook


def _require_python(notebook: NotebookNode) -> None:
    kernel = notebook.metadata.setdefault("kernelspec", NotebookNode())
    language = kernel.get("language") or notebook.metadata.get("language_info", {}).get("name")
    name = kernel.get("name", "python3")
    if not str(language or name).lower().startswith("python"):
        raise ValueError(
            f"the kernel is {kernel.get('display_name') or language or name}. Only Python "
            "notebooks can be released and graded here. Use nbgrader itself for this one."
        )
    kernel.update({"name": name, "display_name": name, **kernel, "language": "python"})


def _check_metadata(number: int, cell: NotebookNode) -> None:
    meta = cell.metadata.get("nbgrader", {})
    if not meta.get("grade_id") and any(map(meta.get, ("grade", "solution", "locked", "task"))):
        raise ValueError(f'cell {number} needs an id. Give it one under "Create Assignment".')
    points = meta.get("points")
    if meta.get("grade") and not (isinstance(points, int | float) and 0 <= points < math.inf):
        raise ValueError(f"{meta['grade_id']} needs its points, as a number of 0 or more.")
    is_test = meta.get("grade") and not meta.get("solution") and not meta.get("task")
    if is_test and cell.cell_type != "code":
        raise ValueError(f"{meta['grade_id']} is a test, so it has to be a code cell.")


def _give_id(notebook: NotebookNode, number: int, cell: NotebookNode) -> None:
    """Format 4.5 requires an id, and the earlier ones forbid it."""
    if notebook.nbformat_minor < 5:
        cell.pop("id", None)
    elif "id" not in cell:
        cell.id = f"cell-{number}"
