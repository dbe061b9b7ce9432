"""Open nbgrader's gradebook, and keep its copy of a master's cells up to date."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nbgrader import api
from sqlalchemy import select
from sqlalchemy.exc import DatabaseError

from autograde.assignment.load import Assignment
from autograde.assignment.master import Master
from autograde.assignment.release import student_notebook
from autograde.course import Course
from autograde.errors import CourseError
from autograde.record import marks


class _StoredCell(NamedTuple):
    points: float | None
    locked_source: str | None  # None for a cell that the student writes in


def find_alembic() -> None:
    """nbgrader runs `alembic` from the PATH, which lacks it unless the environment is active."""
    scripts = sysconfig.get_path("scripts")
    if not os.environ.get("PATH", "").startswith(scripts):
        os.environ["PATH"] = scripts + os.pathsep + os.environ.get("PATH", "")


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    """The course's gradebook, made if need be."""
    path = course.gradebook
    try:
        if not path.exists():
            find_alembic()
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.tmp")
            draft.unlink(missing_ok=True)
            api.Gradebook(f"sqlite:///{draft}").close()
            draft.replace(path)
        with api.Gradebook(f"sqlite:///{path}") as book:
            marks.prepare(book.db)
            yield book
    except DatabaseError as error:
        cause = str(error.orig)
        advice = "Restore it from a backup if it is damaged."
        if "locked" in cause:
            advice = "Close the program that is using it, and run this command again."
        elif "full" in cause or "I/O" in cause:
            advice = "Free some disk space, and run this command again."
        raise CourseError(f"{path} cannot be used: {cause}. {advice} Nothing was lost.") from None


def enter_cells(book: api.Gradebook, assignment: Assignment) -> bytes | None:
    """Enter the master's cells if they are new or changed.

    That takes nbgrader's generator, so the student's notebook is returned if it had to be made.
    """
    master = assignment.master
    wanted = {s.id: _StoredCell(s.points, None if s.own else s.source) for s in master.slots}
    stored = _stored_cells(book, master)
    if stored == wanted:
        return None
    misfits = sorted({cell for cell, *_ in _shapes(stored) ^ _shapes(wanted)})
    if stored and misfits and _has_submissions(book, master):
        raise CourseError(
            f"{master.name} has graded submissions, so nbgrader cannot add, remove or retype its "
            f"cells ({', '.join(misfits)}). Undo that change. You can still edit any cell's text "
            "and points, and everything in the key. Nothing was changed."
        )
    book.db.commit()
    book.db.connection().exec_driver_sql("BEGIN EXCLUSIVE")  # fail here if it is locked
    book.db.rollback()
    notebook = student_notebook(master, assignment.course.gradebook)
    book.db.expire_all()
    return notebook


def _stored_cells(book: api.Gradebook, master: Master) -> dict[str, _StoredCell]:
    try:
        notebook = book.find_notebook(master.name, master.name)
    except api.MissingEntry:
        return {}
    points = {cell.name: cell.max_score for cell in notebook.grade_cells}
    return {
        cell.name: _StoredCell(points.get(cell.name), cell.source if cell.locked else None)
        for cell in notebook.source_cells
    }


def _shapes(cells: dict[str, _StoredCell]) -> set[tuple[str, bool, bool]]:
    return {(name, c.points is None, c.locked_source is None) for name, c in cells.items()}


def _has_submissions(book: api.Gradebook, master: Master) -> bool:
    notebook = book.find_notebook(master.name, master.name)
    submitted = select(api.SubmittedNotebook.id).filter_by(notebook_id=notebook.id)
    return book.db.scalar(submitted) is not None
