"""The hidden tests inside a kernel, for the master notebook and for plain `nbgrader autograde`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from autograde.assignment.key import Key
from autograde.check.checker import verdict
from autograde.course import Course
from autograde.errors import CourseError


def score(folder: Path, assignment: str, exercise: str, namespace: Mapping[str, Any]) -> float:
    """The points earned, as the plain float that nbgrader reads as partial credit."""
    with capture_output():  # what the function prints would give away the hidden inputs
        return verdict(_key(folder, assignment).hidden(exercise, hints=False), namespace).score


def visible(folder: Path, assignment: str) -> dict[str, Any]:
    """What `course release` would record, less the written questions."""
    key = _key(folder, assignment)
    return {"exercises": {name: key.visible(name) for name in key.exercises}, "written": {}}


@cache
def _key(folder: Path, assignment: str) -> Key:
    for root in folder.parents:
        if (root / "solutions" / f"{assignment}_key.py").is_file():
            return Key(Course.at(root), assignment)
    raise CourseError(f"The hidden tests of {assignment} run inside its course folder only.")
