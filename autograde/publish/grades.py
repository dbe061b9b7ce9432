"""Each student's grade: results, manual marks and policy, put together. Nothing here is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from autograde.assignment.master import Master
from autograde.assignment.slots import Slot
from autograde.course.settings import Settings
from autograde.intake.work import Note
from autograde.lms.identity import Identity
from autograde.lms.origin import Origin
from autograde.lms.people import fold
from autograde.publish.doubts import doubts
from autograde.publish.policy import Policy, policy_of
from autograde.record import gradebook
from autograde.record.gradebook import gradebook_id
from autograde.record.marks import Mark
from autograde.record.people import ClassList, class_list
from autograde.record.record import Record
from autograde.record.results import Result, Run

Status = Literal["graded", "unreadable", "missing", "pending", "draft", "excused", "unclear"]


@dataclass(frozen=True)
class Grade:
    """One student in one assignment. The scores are None for work that has not been graded."""

    student: str
    status: Status  # a score counts only if this is "graded"
    origin: Origin
    auto_max: float
    max_score: float
    bonus: float = 0  # what can be earned beyond that
    has_handed_in: bool = False
    notes: list[Note] = field(default_factory=list)
    run: Run | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    auto_score: float | None = None
    score: float | None = None  # so far: an unmarked answer adds nothing yet
    penalty: float = 0
    exported: tuple[float, float] | None = None

    @property
    def unmarked(self) -> list[str]:
        """The cells that wait for a marker."""
        return [cell for cell, mark in self.marks.items() if mark.needs_marker]

    @property
    def label(self) -> str:
        """The student's id, with their name unless it shows that."""
        name = self.origin.name
        return self.student if name in self.student else f"{self.student} ({name})"

    @property
    def concerns(self) -> list[str]:
        """Why the instructor should look at this one."""
        found = [note.text for note in self.notes if note.attention]
        verdicts = self.run.verdicts if self.run else {}
        if verdicts and not any(verdict.attempted for verdict in verdicts.values()):
            found.append("No exercise was attempted.")
        if borrowed := [name for name, verdict in verdicts.items() if verdict.is_borrowed]:
            found.append(f"A forbidden function was called in {', '.join(borrowed)}.")
        if self.score is not None and self.score > round(self.max_score + self.bonus, 6):
            found.append("The score is above the maximum.")
        if self.penalty and not self.score:
            found.append("Lateness took the score to 0.")
        return found


@dataclass(frozen=True)
class Grades:
    """The class in one assignment."""

    master: Master
    rows: list[Grade]
    excused: list[Identity]
    absent: list[Identity]  # known from other assignments, and without an id in this one
    warnings: list[str]

    @property
    def missing(self) -> list[str]:
        labels = [grade.label for grade in self.rows if grade.status == "missing"]
        return labels + [person.label for person in self.absent]


def grades_of(record: Record, everyone: ClassList | None = None) -> Grades:
    """Pass `everyone` if it is at hand, since making it reads every assignment."""
    course, master = record.assignment.course, record.assignment.master
    everyone = everyone or class_list(course)
    listing, people = everyone.assignments[master.name], everyone.people
    policy = policy_of(course.settings, master.name, listing.origins, people)
    enrolled, absent = _absent(record, listing.origins, people)
    excused = {  # another assignment's id stands for them only if they have none in this one
        one.student
        for person in policy.excused
        for one in person.appearances
        if not one.in_team and (one.assignment == master.name or one.student in enrolled)
    }

    rows = []
    for student, origin in sorted((enrolled | listing.origins).items()):
        status: Status = "unclear" if student in listing.unclear else "missing"
        grade = Grade(student, status, origin, master.auto_max, master.max_score, master.bonus)
        if (result := record.results.get(student)) and result.hand_ins:
            grade = _with_work(grade, record, result, policy)
            if not result.hand_ins[-1].in_folder:  # the LMS knows nothing of such work
                grade = _with_state(grade, listing.states.get(student, ""), course.settings)
        rows.append(replace(grade, status="excused") if student in excused else grade)
    absent = [person for person in absent if person not in policy.excused]
    return Grades(master, rows, policy.excused, absent, doubts(record, everyone, policy))


def _absent(
    record: Record, origins: dict[str, Origin], people: Sequence[Identity]
) -> tuple[dict[str, Origin], list[Identity]]:
    """Those who are not in this assignment: by their id in the gradebook, or else as people."""
    roster, absent = gradebook.roster(record.gradebook.book), []
    systems = {origin.system for origin in origins.values()}
    names = {fold(origin.name) for origin in origins.values()}  # a namesake may be the same person
    for person in people:
        own = dict.fromkeys(gradebook_id(one.student) for one in person.appearances)
        ids = [student for student in own if student in roster]
        if not person.students_in(record.assignment.name):
            if ids:
                ids.pop()  # the one under which they are listed
            elif person.appearances[-1].system in systems and fold(person.name) not in names:
                absent.append(person)
        for student in ids:
            del roster[student]
    return {student: Origin(name) for student, name in roster.items()}, absent


def _with_work(grade: Grade, record: Record, result: Result, policy: Policy) -> Grade:
    hand_in, last, run = result.counted, result.hand_ins[-1], record.current_run(result)
    assert hand_in
    notes = list(hand_in.notes)
    if hand_in != last:
        why = " ".join(note.text for note in last.notes)
        text = f"A later hand-in could not be read, so an earlier one was graded. {why}"
        notes.append(Note(text, attention=True))
    grade = replace(grade, has_handed_in=True, notes=notes, exported=result.exported)
    if not hand_in.is_readable:
        return replace(grade, status="unreadable")
    if run is None:
        failure = [Note(result.failure, attention=True)] if result.failure else []
        return replace(grade, status="pending", notes=notes + failure)

    entered = record.gradebook.marks(result.student)
    scored = record.assignment.master.scored
    marks = {cell: _as_it_counts(entered[cell], slot) for cell, slot in scored.items()}
    outdated = [
        Note(f"The {mark.changed} changed after it was marked: {cell}.", attention=True)
        for cell, mark in marks.items()
        if mark.changed
    ]
    earned = sum(mark.score or 0 for mark in marks.values())
    share, of_lateness = policy.lateness(
        result.student, result.time_of(hand_in), hand_in.origin.late
    )
    penalty = round(max(min(share * grade.max_score, earned), 0), 6)
    return replace(
        grade,
        status="graded",
        notes=notes + run.notes + outdated + of_lateness,
        run=run,
        marks=marks,
        auto_score=auto_score(record.assignment.master, run),
        score=round(earned - penalty, 6),
        penalty=penalty,
    )


def auto_score(master: Master, run: Run) -> float:
    tests = [slot for slot in master.slots if slot.automatic]
    return round(sum((run.auto_scores.get(slot.id) or 0) * slot.weight for slot in tests), 6)


def _as_it_counts(mark: Mark, slot: Slot) -> Mark:
    """Nobody has to mark what is worth nothing."""
    mark = mark.scaled(slot.weight)
    return mark if slot.worth else replace(mark, auto=0.0, needs_marker=False, changed="")


def _with_state(grade: Grade, state: str, settings: Settings) -> Grade:
    """What the LMS's sheet says about work that came in its download."""
    if state == "nothing":
        note = Note("The LMS's sheet says that there is no submission.", attention=True)
        return replace(grade, notes=[*grade.notes, note])
    if state == "draft" and not settings.count_drafts:
        note = Note("The LMS has this as a draft that was never submitted.", attention=True)
        return replace(grade, status="draft", notes=[*grade.notes, note])
    return grade
