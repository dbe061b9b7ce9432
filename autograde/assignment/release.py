"""The student version of an assignment."""

import json
import logging
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograde.assignment.load import Assignment
from autograde.assignment.master import Master
from autograde.check import checks_file
from autograde.errors import CourseError


def student_notebook(master: Master, gradebook: Path | None = None) -> bytes:
    """The notebook that nbgrader's generator makes. It enters the cells in `gradebook` if given."""
    master.side_files()  # refuses a file that must not reach students
    with tempfile.TemporaryDirectory() as folder:
        notebook = json.loads(_generate(master, Path(folder), gradebook).read_bytes())
    for cell in notebook["cells"]:
        if "experiment" in cell["metadata"].get("tags", []):
            # With unfinished answers it fails, and "Run All" should still reach the summary.
            cell["metadata"]["tags"].append("raises-exception")
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def student_files(assignment: Assignment, notebook: bytes | None = None) -> dict[str, bytes]:
    """What a student receives, by path. Pass the student's `notebook` if it is at hand."""
    master, checks = assignment.master, assignment.key.visible_checks()
    checks = replace(
        checks,
        suites={name: checks.suites[name] for name in master.tests},  # in the notebook's order
        written={slot.id: slot.released for slot in master.slots if slot.kind == "written"},
    )
    return master.side_files() | {
        master.path.name: notebook or student_notebook(master),
        checks_file.file_name(master.name): checks_file.dump(checks),
    }


def _generate(master: Master, scratch: Path, gradebook: Path | None) -> Path:
    config = Config({"GenerateAssignment": {"force": True, "no_database": gradebook is None}})
    config.SaveCells.enabled = gradebook is not None
    # nbgrader deletes its output when it fails, so it works on a copy in a folder of its own.
    shutil.copytree(master.path.parent, scratch / "source" / master.name)
    where = CourseDirectory(root=str(scratch), assignment_id=master.name, config=config)
    if gradebook:
        where.db_url = f"sqlite:///{gradebook}"
    converter = GenerateAssignment(coursedir=where, config=config)
    converter.log = logging.Logger("nbgrader", logging.ERROR)
    try:
        converter.start()
    except Exception as error:
        raise CourseError(f"nbgrader could not generate {master.name}: {error}") from error
    return scratch / "release" / master.name / master.path.name
