"""`NAME.checks.json`: the visible checks of one assignment, recorded beside its notebook."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from autograde.check.suite import Suite

# Format 2 added classes, variables, exercises without a section, and more kinds of value. A file
# that uses none of them is still written as format 1, which every student pack reads.
FORMAT = 2
_SECONDS = 10 / 3  # in a file that states no limit


class CannotCheck(Exception):
    """Why no check can run, in words for the student."""


@dataclass(frozen=True)
class Section:
    """The part of the book that helps with an exercise. `url` is empty if it has no address."""

    title: str
    url: str


@dataclass(frozen=True)
class VisibleChecks:
    suites: Mapping[str, Suite]  # by exercise
    sections: Mapping[str, Section]  # by exercise, where it has one
    written: Mapping[str, str]  # by cell id: the text of each written answer, as released
    seconds: float = _SECONDS  # of CPU time for one exercise's cases, in step with the grader
    format: int = FORMAT  # of the file that they were read from


def file_name(assignment: str) -> str:
    return f"{assignment}.checks.json"


def dump(checks: VisibleChecks) -> bytes:
    exercises = {name: suite.to_json() for name, suite in checks.suites.items()}
    for name in exercises.keys() & checks.sections.keys():
        exercises[name]["section"] = asdict(checks.sections[name])
    needs = [s.format if name in checks.sections else 2 for name, s in checks.suites.items()]
    document = {"format": max(needs, default=1), "exercises": exercises, "written": checks.written}
    document["seconds"] = checks.seconds
    return json.dumps(document, separators=(",", ":")).encode()


def read(path: Path) -> VisibleChecks:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise CannotCheck(
            f"The checks need the file {path.name} in the same folder as this notebook, and it is "
            "missing or damaged. Copy it there from the student pack. Your work is not affected."
        ) from None
    if document["format"] > FORMAT:
        raise CannotCheck("This assignment needs a newer student pack. Install that one.")
    exercises = document["exercises"]
    return VisibleChecks(
        suites={name: Suite.from_json(data) for name, data in exercises.items()},
        sections={
            n: Section(**data["section"]) for n, data in exercises.items() if "section" in data
        },
        written=document["written"],
        seconds=document.get("seconds", _SECONDS),
        format=document["format"],
    )
