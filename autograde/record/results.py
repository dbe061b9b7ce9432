"""What grading found for one student, stored as `classroom/results/NAME/STUDENT.json`.

The feedback, the sheets and the report are all made from these files and the gradebook. Each keeps
the work that was graded, so a changed key can be applied without the download.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from autograde import files
from autograde.check.judge import Verdict
from autograde.course import Course
from autograde.errors import CourseError
from autograde.intake.work import Note, Work
from autograde.lms.origin import Origin

FORMAT = 1


@dataclass(frozen=True)
class Result:
    student: str
    status: Literal["graded", "unreadable", "missing"]
    origin: Origin = Origin()
    submission: str = ""  # a digest of the files
    key: str = ""  # a digest of all that judged them; empty while the result is being replaced
    notes: list[Note] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # by the id of the cell with the points
    work: Work | None = None
    format: int = FORMAT


_adapter = TypeAdapter(Result)


class Results:
    """The stored results of one assignment."""

    def __init__(self, course: Course, name: str) -> None:
        self.folder = course.classroom / "results" / name
        self.unfinished = self.folder / ".unfinished"  # exists while a run has results to add

    def students(self) -> list[str]:
        return sorted(path.name.removesuffix(".json") for path in self.folder.glob("*.json"))

    def __iter__(self) -> Iterator[Result]:
        return (result for student in self.students() if (result := self.get(student)))

    def get(self, student: str) -> Result | None:
        path = self._path(student)
        if not path.exists():
            return None
        try:
            result = _adapter.validate_json(path.read_bytes())
        except ValidationError:
            result = None
        if result is None or result.format > FORMAT:
            raise CourseError(
                f"{path} is damaged, or comes from a newer version of this program. Upgrade, or "
                "delete the file and grade the submission again. Manual marks are not stored in it."
            )
        return result

    def put(self, result: Result) -> None:
        files.write(self._path(result.student), _adapter.dump_json(result))

    def _path(self, student: str) -> Path:
        return self.folder / f"{student}.json"
