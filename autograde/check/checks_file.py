"""`NAME.checks.json`: the visible checks of one assignment, recorded beside its notebook."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from autograde.check.suite import Suite

FORMAT = 1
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
    sections: Mapping[str, Section]  # by exercise
    written: Mapping[str, str]  # by cell id: the text of each written answer, as released
    seconds: float = (
        _SECONDS  # of CPU time for one exercise's cases, in step with the grader's limit
    )


def file_name(assignment: str) -> str:
    return f"{assignment}.checks.json"


def dump(checks: VisibleChecks) -> bytes:
    exercises = {
        name: suite.to_json() | {"section": asdict(checks.sections[name])}
        for name, suite in checks.suites.items()
    }
    document = {"format": FORMAT, "exercises": exercises, "written": checks.written}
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
        sections={name: Section(**data["section"]) for name, data in exercises.items()},
        written=document["written"],
        seconds=document.get("seconds", _SECONDS),
    )
