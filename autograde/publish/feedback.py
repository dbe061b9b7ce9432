"""Write what people read after grading: each student's feedback, and the grades CSV."""

import os
from collections.abc import Sequence
from pathlib import Path

from autograde import files
from autograde.assignment.load import Assignment
from autograde.check.checks_file import Section
from autograde.publish import pages
from autograde.publish.grades import Grade, grades_of
from autograde.publish.table import GradeRow, grade_row, write_csv
from autograde.record.record import Record


def publish(record: Record) -> list[Grade]:
    """Work out the grades, and bring the feedback and the CSV up to date with them."""
    assignment, grades = record.assignment, grades_of(record)
    _write_feedback(assignment, grades)
    record.gradebook.set_penalties({grade.student: grade.penalty for grade in grades})
    write_csv(grades_path(assignment), GradeRow._fields, map(grade_row, grades))
    return grades


def grades_path(assignment: Assignment) -> Path:
    return assignment.course.classroom / "grades" / f"{assignment.name}.csv"


def feedback_path(assignment: Assignment, student: str) -> Path:
    name = assignment.name
    return assignment.course.folder("feedback", student, name) / f"{name}.html"


def sections_for(assignment: Assignment, folder: Path) -> dict[str, Section]:
    """Each exercise's section. Without `book_url`, links lead from `folder` to the local site."""
    course = assignment.course
    book = course.settings.book_url or os.path.relpath(course.root / "_build" / "html", folder)
    return assignment.key.sections(book)


def _write_feedback(assignment: Assignment, grades: Sequence[Grade]) -> None:
    sections = sections_for(assignment, feedback_path(assignment, "student").parent)
    for grade in grades:
        if grade.status == "missing":
            continue
        path = feedback_path(assignment, grade.student)
        values = {"master": assignment.master, "grade": grade, "sections": sections}
        files.write(path, pages.render("feedback.html", **values))
        for file, text in grade.origin.receipt.items():  # nbgrader's exchange needs them
            files.write(path.with_name(file), text)
