"""The CSV files that the grader writes."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from autograde import files
from autograde.publish.grades import Grade
from autograde.text import printable

Value = str | float | None


class GradeRow(NamedTuple):
    """One line of classroom/grades/NAME.csv."""

    student: str
    name: str
    status: str
    auto_score: float | None
    auto_max: float
    score: float | None
    max_score: float
    late_penalty: float | None
    unmarked: int | None
    note: str


def grade_row(grade: Grade) -> GradeRow:
    is_scored = grade.score is not None
    return GradeRow(
        student=grade.student,
        name=grade.origin.name,
        status=grade.status,
        auto_score=grade.auto_score,
        auto_max=grade.auto_max,
        score=grade.score,
        max_score=grade.max_score,
        late_penalty=grade.penalty if is_scored else None,
        unmarked=len(grade.unmarked) if is_scored else None,
        note=printable(" ".join(note.text for note in grade.notes)),
    )


def shown(value: Value) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else f"{value:g}"


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(columns)
    writer.writerows(map(_field, row) for row in rows)
    files.write(path, buffer.getvalue())


def _field(value: Value) -> str:
    """Text in a form that no spreadsheet takes for a formula."""
    if isinstance(value, str) and re.match(r"\s*[=+\-@]", value):
        return f"'{value}"
    return shown(value)
