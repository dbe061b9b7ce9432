"""`course lab` and `course mark` without a name: the two ways into JupyterLab."""

import os
import sys
from collections.abc import Sequence

from autograde import files
from autograde.assignment.load import load_assignment
from autograde.assignment.release import student_files
from autograde.commands.terminal import progress, say, short, warn
from autograde.course import Course, edition
from autograde.errors import CourseError
from autograde.record import find_alembic


def lab(course: Course, options: Sequence[str]) -> None:
    """Open a working copy of the published assignments and the chapters."""
    folder = course.root / "my-work"
    folder.mkdir(exist_ok=True)
    for path, data in _for_students(course).items():
        if path.endswith(".checks.json") or not (folder / path).exists():
            files.write(folder / path, data)
    say(f"Your work is in {short(folder)}. Notebooks that are already there are never replaced.")
    os.chdir(folder)
    _become_jupyterlab(options)


def _for_students(course: Course) -> dict[str, bytes]:
    assignments = {}
    contents: dict[str, bytes] = {}
    for name in progress(course.published(), "Preparing"):
        try:
            assignments[name] = student_files(load_assignment(course, name))
        except CourseError as error:
            warn(f"{name} is left out. {error}")
            continue
        contents |= {f"{name}/{path}": data for path, data in assignments[name].items()}
    try:
        contents |= edition.together(course.root, assignments)
    except CourseError as error:
        warn(f"The chapters are left out. {error}")
    return contents


def mark(course: Course, options: Sequence[str]) -> None:
    """Open nbgrader's formgrader."""
    if not course.gradebook.exists():
        raise CourseError("There is nothing to mark yet. Run: course grade NAME PATH")
    say("In formgrader, choose Manual Grading. Afterwards, course export brings the marks out.")
    os.chdir(course.root)  # nbgrader reads nbgrader_config.py from here
    as_root = [] if "--allow-root" in options else ["--allow-root"]
    _become_jupyterlab(["--LabApp.default_url=/formgrader/gradebook", *as_root, *options])


def _become_jupyterlab(options: Sequence[str]) -> None:
    find_alembic()
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *options])
