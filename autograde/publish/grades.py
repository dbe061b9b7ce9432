"""Each student's grade: results, manual marks and the late policy, put together."""

import math
from dataclasses import dataclass, replace
from datetime import timedelta

from autograde.assignment.load import Assignment
from autograde.errors import CourseError
from autograde.intake.work import Note
from autograde.lms import aliases
from autograde.lms.origin import Origin
from autograde.record.gradebook import Mark, gradebook_id
from autograde.record.record import Record
from autograde.record.results import Result
from autograde.wording import counted


@dataclass(frozen=True)
class Grade:
    """One student in one assignment. The scores are None for work that could not be graded."""

    result: Result  # without the work
    marks: dict[str, Mark]
    auto_score: float | None
    auto_max: float
    score: float | None  # so far: an unmarked answer adds nothing yet
    max_score: float
    penalty: float
    unmarked: list[str]  # the cells that wait for a marker
    notes: list[Note]

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def status(self) -> str:
        return self.result.status

    @property
    def origin(self) -> Origin:
        return self.result.origin


def grades_of(record: Record) -> list[Grade]:
    """Everyone with a result, and everyone else on the roster as missing."""
    students, roster = record.results.students(), record.gradebook.roster()
    absent = roster.keys() - set(map(gradebook_id, students))
    grades = []
    for student in sorted({*students, *absent}):
        result = record.results.get(student) or Result(student, "missing", Origin(roster[student]))
        marks = record.gradebook.marks(student)
        grades.append(_grade(record.assignment, replace(result, work=None), marks))
    return grades


def check_extensions(record: Record) -> list[str]:
    """Warnings about extensions that fit nobody. One that fits several students is an error."""
    deadline = record.assignment.course.settings.deadlines.get(record.assignment.name)
    if not deadline or not deadline.extensions:
        return []
    known = {result.student: aliases(result.student, result.origin) for result in record.results}
    warnings = []
    for name in deadline.extensions:
        fits = [student for student, names in known.items() if name.casefold() in names]
        if len(fits) > 1:
            raise CourseError(
                f"In course.toml, the extension for {name} fits {' and '.join(fits)}. Name one of "
                "them in that way, and run this command again."
            )
        if not fits:
            warnings.append(f"The extension for {name} in course.toml fits no submission.")
    return warnings


def _grade(assignment: Assignment, result: Result, marks: dict[str, Mark]) -> Grade:
    master = assignment.master
    auto_max, max_score = master.auto_max, master.max_score
    if result.status != "graded":
        return Grade(result, marks, None, auto_max, None, max_score, 0, [], result.notes)

    notes = list(result.notes)
    unmarked = [
        slot.id for slot in master.slots if slot.id in marks and marks[slot.id].needs_marker
    ]
    for cell in unmarked:
        if marks[cell].score is not None:
            notes.append(Note(f"The answer changed after it was marked: {cell}.", attention=True))
    earned = sum(mark.score or 0 for mark in marks.values())
    share, late_notes = _lateness(assignment, result)
    penalty = round(max(min(share * max_score, earned), 0), 6)
    auto = round(sum(verdict.score for verdict in result.verdicts.values()), 6)
    score = round(earned - penalty, 6)
    return Grade(
        result, marks, auto, auto_max, score, max_score, penalty, unmarked, notes + late_notes
    )


def _lateness(assignment: Assignment, result: Result) -> tuple[float, list[Note]]:
    """The share of the maximum score that lateness costs."""
    settings, origin = assignment.course.settings, result.origin
    deadline = settings.deadlines.get(assignment.name)
    if deadline is None or origin.time is None:
        if origin.late or (deadline and "timestamp.txt" in origin.receipt):
            why = (
                "The LMS calls this late, but" if origin.late else "timestamp.txt is unreadable, so"
            )
            lacking = "its time" if deadline else "the deadline"
            return 0, [
                Note(f"{why} {lacking} is not known. No penalty was applied.", bool(deadline))
            ]
        return 0, []
    names = aliases(result.student, origin)
    own = [time for name, time in deadline.extensions.items() if name.casefold() in names]
    late = origin.time - max(settings.instant(time) for time in own or [deadline.due])
    if late <= timedelta(minutes=settings.late.grace_minutes):
        return 0, []
    days = math.ceil(late / timedelta(days=1))
    percent = min(days * settings.late.percent_per_day, 100)
    cost = f", which costs {percent:g}% of the maximum" if percent else ""
    return percent / 100, [Note(f"Handed in {counted(days, 'day')} late{cost}.")]
