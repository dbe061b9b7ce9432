"""One assignment's part of nbgrader's gradebook.

It uses nbgrader's own tables, but reads single columns and writes each submission in one
transaction: loading a whole submission makes nbgrader sum over every grade in the class.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select, update

from autograde import lms
from autograde.assignment.master import Master
from autograde.lms.origin import Origin
from autograde.record import marks
from autograde.record.marks import UNKNOWN, Mark, Seen

# The `lms_user_id` of an id that holds for one assignment only, and so is not on the roster.
_PASSING = "moodle participant"


@dataclass(frozen=True)
class _Entry:
    """One grade as it stands in the gradebook, with its comment."""

    id: str
    auto: float | None
    manual: float | None
    extra: float
    is_flagged: bool
    comment: str
    shown: Seen
    marked: Seen | None

    @property
    def is_by_hand(self) -> bool:
        return self.manual is not None or bool(self.extra or self.comment)

    def as_mark(self) -> Mark:
        if not self.is_by_hand:
            return Mark(self.auto, needs_marker=self.auto is None)
        if self.is_flagged and self.marked:
            changed = marks.difference(self.marked, self.shown)
            return Mark(self.auto, needs_marker=True, changed=changed)
        is_unscored = self.auto is None and self.manual is None
        # A mark that was flagged before there was a record of its answer counts until it is redone.
        changed = "answer" if self.is_flagged and not is_unscored else ""
        needs_marker = self.is_flagged or is_unscored
        return Mark(self.auto, self.manual, self.extra, needs_marker, self.comment, changed)


def gradebook_id(student: str) -> str:
    """Formgrader puts a student's id into its pages unescaped, so markup becomes look-alikes."""
    return student.translate(str.maketrans('<>"&\\', "＜＞＂＆＼"))


def roster(book: api.Gradebook) -> dict[str, str]:
    """Every student of the course who has a lasting id, with their name."""
    Student = api.Student
    everyone = select(Student.id, Student.first_name, Student.last_name)
    rows = book.db.execute(everyone.where(Student.lms_user_id.is_distinct_from(_PASSING)))
    return {student: " ".join(filter(None, name)) for student, *name in rows}


class Gradebook:
    def __init__(self, book: api.Gradebook, master: Master) -> None:
        self.book, self.db = book, book.db
        notebook = book.find_notebook(master.name, master.name)
        self.assignment, self.notebook = notebook.assignment_id, notebook.id
        self.graded = {cell.name: cell.id for cell in notebook.grade_cells}
        self.solutions = {cell.name: cell.id for cell in notebook.solution_cells}
        # A comment is made on an answer cell, and belongs with the points for that answer.
        self.commented = {name: name for name in self.graded if name in self.solutions}
        self.commented |= {test.id: master.answers[name].id for name, test in master.tests.items()}
        self.db.commit()

    def marks(self, student: str) -> dict[str, Mark]:
        """By cell id. Empty if the student has no submission in the gradebook."""
        return {cell: entry.as_mark() for cell, entry in self._entries(student).items()}

    def enrol(self, student: str, origin: Origin) -> None:
        student = gradebook_id(student)
        if not self.db.scalar(select(api.Student.id).filter_by(id=student)):
            passing = None if lms.has_lasting_id(origin) else _PASSING
            row = {"id": student, "last_name": origin.name or None, "lms_user_id": passing}
            self._insert(api.Student, row)
            self.db.commit()

    def show(self, student: str, cells: Mapping[str, Seen], time: datetime | None) -> None:
        """Enter what the marker now sees. A mark that was given to something else is flagged."""
        student = gradebook_id(student)
        entries = self._entries(student)
        if not entries:
            self._add_submission(student, cells)
        for cell, entry in entries.items():
            if entry.shown != cells[cell] or entry.auto != cells[cell].auto:
                self._change(entry, cells[cell])
        mine = {"assignment_id": self.assignment, "student_id": student}
        if self.db.scalar(select(api.SubmittedAssignment.timestamp).filter_by(**mine)) != time:
            self._update(api.SubmittedAssignment, mine, timestamp=time)
        self.db.commit()

    def adopt(self, student: str, cells: Mapping[str, Seen]) -> None:
        """Name the answers behind the grades that were entered before answers were recorded."""
        for cell, entry in self._entries(student).items():
            if entry.shown.answer == UNKNOWN:
                shown = entry.shown._replace(answer=cells[cell].answer)
                marks.store(self.db, entry.id, shown, None)
        self.db.commit()

    def set_penalties(self, penalties: Mapping[str, float]) -> None:
        """Keep formgrader's totals in step with ours."""
        penalties = {gradebook_id(student): points for student, points in penalties.items()}
        Notebook, Submission = api.SubmittedNotebook, api.SubmittedAssignment
        rows = self.db.execute(
            select(Submission.student_id, Notebook.id, Notebook.late_submission_penalty)
            .join_from(Submission, Notebook)
            .where(Notebook.notebook_id == self.notebook)
        )
        for student, notebook, old in rows.all():
            if penalties.get(student, 0) != (old or 0):
                self._update(
                    Notebook, {"id": notebook}, late_submission_penalty=penalties.get(student)
                )
        self.db.commit()

    def _change(self, entry: _Entry, shown: Seen) -> None:
        marked = None
        if entry.is_by_hand and not entry.is_flagged:
            marked = entry.shown
        elif entry.is_by_hand:
            marked = entry.marked or entry.shown._replace(answer=UNKNOWN)
        if marked == shown:  # it is as it was when the mark was given
            marked = None
        is_flagged = marked is not None or (shown.auto is None and entry.manual is None)
        where = {"id": entry.id}
        self._update(api.Grade, where, auto_score=shown.auto, needs_manual_grade=is_flagged)
        marks.store(self.db, entry.id, shown, marked)

    def _add_submission(self, student: str, cells: Mapping[str, Seen]) -> None:
        submission, notebook = api.new_uuid(), api.new_uuid()
        row = {"id": submission, "assignment_id": self.assignment, "student_id": student}
        self._insert(api.SubmittedAssignment, row)
        row = {"id": notebook, "assignment_id": submission, "notebook_id": self.notebook}
        self._insert(api.SubmittedNotebook, row)
        rows = [{"notebook_id": notebook, "cell_id": cell} for cell in self.solutions.values()]
        self._insert(api.Comment, *rows)
        for name, shown in cells.items():
            grade = api.new_uuid()
            place = {"id": grade, "notebook_id": notebook, "cell_id": self.graded[name]}
            score = {"auto_score": shown.auto, "needs_manual_grade": shown.auto is None}
            self._insert(api.Grade, {**place, **score})
            marks.store(self.db, grade, shown, None)

    def _entries(self, student: str) -> dict[str, _Entry]:
        """By cell id."""
        notebook = self._submitted_notebook(student)
        if notebook is None:
            return {}
        Grade, Comment = api.Grade.__table__, api.Comment.__table__
        mine = select(Comment.c.cell_id, Comment.c.manual_comment).filter_by(notebook_id=notebook)
        comments = {row.cell_id: row.manual_comment for row in self.db.execute(mine)}
        grades = {
            g.cell_id: g for g in self.db.execute(select(Grade).filter_by(notebook_id=notebook))
        }
        seen = marks.load(self.db, [grade.id for grade in grades.values()])
        entries = {}
        for name, cell in self.graded.items():
            grade = grades[cell]
            entries[name] = _Entry(
                grade.id,
                grade.auto_score,
                grade.manual_score,
                grade.extra_credit or 0.0,
                grade.needs_manual_grade,
                comments.get(self.solutions[self.commented[name]]) or "",
                seen[grade.id, "shown"],
                seen.get((grade.id, "marked")),
            )
        return entries

    def _submitted_notebook(self, student: str) -> str | None:
        Notebook, Submission = api.SubmittedNotebook, api.SubmittedAssignment
        submission = select(Submission.id).filter_by(
            assignment_id=self.assignment, student_id=gradebook_id(student)
        )
        return self.db.scalar(
            select(Notebook.id).where(
                Notebook.notebook_id == self.notebook,
                Notebook.assignment_id == submission.scalar_subquery(),
            )
        )

    def _insert(self, model: Any, *rows: Mapping[str, object]) -> None:
        self.db.execute(insert(model.__table__), list(rows))

    def _update(self, model: Any, where: Mapping[str, object], **values: object) -> None:
        self.db.execute(update(model.__table__).filter_by(**where).values(**values))
