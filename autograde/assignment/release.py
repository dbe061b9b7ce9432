"""The student version of an assignment."""

import copy
import json
from dataclasses import replace

import nbformat
from nbgrader.utils import compute_checksum

from autograde.assignment.load import Assignment
from autograde.assignment.master import Notebook
from autograde.check import checks_file


def student_notebook(notebook: Notebook) -> bytes:
    """What nbgrader's generator makes of it, with the points that course.toml gives."""
    document = copy.deepcopy(notebook.released)
    for slot, cell in zip(notebook.cells, document.cells, strict=True):
        if slot.kind == "experiment":
            # With unfinished answers it fails, and "Run All" should still reach the summary.
            cell.metadata.tags.append("raises-exception")
        if slot.points is not None and slot.weight != 1:
            cell.metadata.nbgrader.points = slot.worth
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    as_saved = json.loads(nbformat.v4.writes(document))
    return (json.dumps(as_saved, indent=1, ensure_ascii=False) + "\n").encode()


def student_files(assignment: Assignment) -> dict[str, bytes]:
    """What a student receives, by path."""
    master = assignment.master
    contents = {notebook.path.name: student_notebook(notebook) for notebook in master.notebooks}
    for notebook in master.notebooks:
        if notebook.tests:
            contents[checks_file.file_name(master.name)] = _checks(assignment, notebook)
    return {**master.side_files, **contents}


def _checks(assignment: Assignment, notebook: Notebook) -> bytes:
    checks = assignment.key.visible_checks()
    written = [slot for slot in notebook.slots if slot.kind == "written"]
    checks = replace(
        checks,
        suites={name: checks.suites[name] for name in notebook.tests},  # in the notebook's order
        written={slot.grade_id: slot.released for slot in written},
    )
    return checks_file.dump(checks)
