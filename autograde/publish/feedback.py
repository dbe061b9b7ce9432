"""Write what people read after grading: each student's feedback, and the grades CSV."""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from autograde import files
from autograde.assignment.master import Master
from autograde.publish import pages
from autograde.publish.grades import Grade, standings
from autograde.record.gradebook import Register

Row = dict[str, str | float | None]

COLUMNS = "student name status auto_score auto_max score max_score late_penalty unmarked note"


def publish(master: Master, register: Register) -> list[Row]:
    """Bring the feedback and the CSV up to date, and return the CSV's rows."""
    course, name = master.key.course, master.name
    sections = sections_for(master, course.folder("feedback", "student", name))
    rows: list[Row] = []
    penalties = {}
    for standing in standings(master, register):
        result = standing.result
        rows.append(_row(standing))
        penalties[result.student] = standing.penalty
        if result.status != "missing":
            page = pages.render("feedback.html", master=master, it=standing, sections=sections)
            files.write(feedback_path(master, result.student), page)
            for file, text in result.origin.receipt.items():  # nbgrader's exchange needs them
                files.write(course.folder("feedback", result.student, name) / file, text)
    register.set_penalties(penalties)
    write_csv(course.classroom / "grades" / f"{name}.csv", COLUMNS.split(), rows)
    return rows


def feedback_path(master: Master, student: str) -> Path:
    return master.key.course.folder("feedback", student, master.name) / f"{master.name}.html"


def sections_for(master: Master, folder: Path) -> dict[str, dict[str, str]]:
    """Each exercise's section. Without `book_url`, links lead from `folder` to the local site."""
    course = master.key.course
    book = course.settings.book_url or os.path.relpath(course.root / "_build" / "html", folder)
    return {name: master.key.section(name, book) for name in master.tests}


def as_text(text: str) -> str:
    """`text` in a form that no spreadsheet takes for a formula."""
    return f"'{text}" if re.match(r"\s*[=+\-@]", text) else text


def write_csv(path: Path, columns: list[str], rows: Iterable[Mapping[str, object]]) -> None:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(columns)
    for row in rows:
        values = (row.get(column) for column in columns)
        writer.writerow(
            as_text(v) if isinstance(v, str) else "" if v is None else f"{v:g}" for v in values
        )
    files.write(path, buffer.getvalue())


def _row(standing: Grade) -> Row:
    result, graded = standing.result, standing.score is not None
    return {
        "student": result.student,
        "name": result.origin.name,
        "status": result.status,
        "auto_score": standing.auto_score,
        "auto_max": standing.auto_max,
        "score": standing.score,
        "max_score": standing.max_score,
        "late_penalty": standing.penalty if graded else None,
        "unmarked": len(standing.unmarked) if graded else None,
        "note": files.printable(" ".join(note.text for note in standing.notes)),
    }
