"""nbgrader's gradebook. This is the only module that writes it.

It uses nbgrader's own tables, but reads single columns and writes each submission in one
transaction: loading a whole submission makes nbgrader sum over every grade in the class.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select, update

from autograde import lms
from autograde.assignment.master import Master
from autograde.lms.origin import Origin

# Moodle numbers its students anew for each assignment, so such an entry is not on the roster.
_PASSING = "moodle participant"


@dataclass(frozen=True)
class Mark:
    """One student's entry for one cell that carries points."""

    auto: float | None = None
    manual: float | None = None
    extra: float = 0.0
    needs_marker: bool = False
    comment: str = ""

    @property
    def score(self) -> float | None:
        given = self.auto if self.manual is None else self.manual
        return None if given is None else given + self.extra


def gradebook_id(student: str) -> str:
    """Formgrader puts a student's id into its pages unescaped, so markup becomes look-alikes."""
    return student.translate(str.maketrans('<>"&\\', "＜＞＂＆＼"))


class Gradebook:
    """The part of the gradebook that belongs to one assignment."""

    def __init__(self, book: api.Gradebook, master: Master) -> None:
        self.db = book.db
        notebook = book.find_notebook(master.name, master.name)
        self.assignment, self.notebook = notebook.assignment_id, notebook.id
        self.graded = {cell.name: cell.id for cell in notebook.grade_cells}
        self.solutions = {cell.name: cell.id for cell in notebook.solution_cells}
        # A comment is made on an answer cell, and belongs with the points for that answer.
        self.commented = {name: name for name in self.graded if name in self.solutions}
        self.commented |= {test.id: master.answers[name].id for name, test in master.tests.items()}
        self.db.commit()

    def roster(self) -> dict[str, str]:
        """Every student of the course, with their name."""
        Student = api.Student
        everyone = select(Student.id, Student.first_name, Student.last_name)
        rows = self.db.execute(everyone.where(Student.lms_user_id.is_distinct_from(_PASSING)))
        return {student: " ".join(filter(None, name)) for student, *name in rows}

    def marks(self, student: str) -> dict[str, Mark]:
        """By cell id. Empty if the student has no submission in the gradebook."""
        notebook = self._submitted_notebook(student)
        if notebook is None:
            return {}
        Grade, Comment = api.Grade, api.Comment
        comments = defaultdict(str)
        for cell, text in self.db.execute(
            select(Comment.cell_id, Comment.manual_comment).where(
                Comment.notebook_id == notebook, Comment.cell_id.in_(self.solutions.values())
            )
        ):
            comments[cell] = text or ""
        columns = Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
        rows = self.db.execute(
            select(Grade.cell_id, *columns).where(
                Grade.notebook_id == notebook, Grade.cell_id.in_(self.graded.values())
            )
        )
        names = {cell: name for name, cell in self.graded.items()}
        return {
            names[cell]: Mark(
                auto,
                manual,
                extra or 0.0,
                needs,
                comments[self.solutions[self.commented[names[cell]]]],
            )
            for cell, auto, manual, extra, needs in rows
        }

    def enter(
        self,
        student: str,
        origin: Origin,
        scores: Mapping[str, float | None] | None,
        changed: set[str],
        time: datetime | None,
    ) -> None:
        """Store a student's automatic scores, or with None withdraw them.

        Manual marks and comments stay. Those on the cells in `changed` are flagged for the marker.
        """
        student = gradebook_id(student)
        passing = {"lms_user_id": None if lms.has_lasting_id(origin) else _PASSING}
        if not self.db.scalar(select(api.Student.id).filter_by(id=student)):
            self._insert(api.Student, {"id": student, "last_name": origin.name or None} | passing)
        notebook, before = self._submitted_notebook(student), self.marks(student)
        if notebook is None and scores is not None:
            submission, notebook = api.new_uuid(), api.new_uuid()
            row = {"id": submission, "assignment_id": self.assignment, "student_id": student}
            self._insert(api.SubmittedAssignment, row | {"timestamp": time})
            row = {"id": notebook, "assignment_id": submission, "notebook_id": self.notebook}
            self._insert(api.SubmittedNotebook, row)
            rows = [{"notebook_id": notebook, "cell_id": cell} for cell in self.solutions.values()]
            self._insert(api.Comment, *rows)
            grades = [
                {"notebook_id": notebook, "cell_id": cell, "auto_score": scores[cell_name]}
                | {"needs_manual_grade": scores[cell_name] is None}
                for cell_name, cell in self.graded.items()
            ]
            self._insert(api.Grade, *grades)
        elif notebook is not None:
            mine = {"assignment_id": self.assignment, "student_id": student}
            self._update(api.SubmittedAssignment, mine, timestamp=time)
            for cell_name, mark in before.items():
                auto = scores[cell_name] if scores else None
                if mark.manual is None and auto is None:
                    needs = True
                elif mark.manual is None and (
                    mark.auto is None or not (mark.comment or mark.extra)
                ):
                    needs = False
                else:
                    needs = mark.needs_marker or cell_name in changed
                where = {"notebook_id": notebook, "cell_id": self.graded[cell_name]}
                self._update(api.Grade, where, auto_score=auto, needs_manual_grade=needs)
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
