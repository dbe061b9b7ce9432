"""All that is stored about one assignment: results, gradebook and the markers' notebooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograde import files, lms
from autograde.assignment.load import Assignment
from autograde.errors import CourseError, Unreadable
from autograde.intake import archive
from autograde.intake.choose import choose
from autograde.intake.download import Submission
from autograde.intake.work import Note
from autograde.record import database
from autograde.record.gradebook import Gradebook, gradebook_id
from autograde.record.lock import locked
from autograde.record.marker_notebook import marker_notebook
from autograde.record.results import Result, Results
from autograde.scoring.scored import Scored


@dataclass(frozen=True)
class Record:
    assignment: Assignment
    results: Results
    gradebook: Gradebook
    key: str  # the digest of the scoring scheme

    def to_run(self, student: str, submission: Submission | None, force: bool) -> Result | None:
        """Take in a submission. Returns the result that running its work has to complete."""
        old = self.results.get(student)
        if submission is None or (old and not submission.files):
            return old if old and old.work and (force or not self._stands(old)) else None

        limit = self.assignment.course.settings.limits.notebook_mb
        digest, origin = submission.digest(limit), submission.origin
        if old:
            origin = lms.merged(old.origin, origin)
        if old and old.submission == digest:
            origin = replace(origin, time=origin.time or old.origin.time)
            if not force and origin.receipt == old.origin.receipt and self._stands(old):
                self.results.put(replace(old, origin=origin))
                return None
        result = Result(student, "graded", origin, digest, self.key)
        if not submission.files:
            self.results.put(replace(result, status="missing"))
            return None
        contents, problems = archive.opened(submission.files)
        try:
            work = choose(self.assignment.master, contents, limit)
        except Unreadable as reason:
            notes = [Note(text, attention=True) for text in problems or [str(reason)]]
            # The earlier answers stay, to tell later whether a marked one has changed.
            kept = old.answers if old else {}
            self._store(replace(result, status="unreadable", notes=notes, answers=kept), None)
            return None
        notes = [*work.notes, *(Note(problem, attention=True) for problem in problems)]
        return replace(result, work=replace(work, notes=notes))

    def complete(self, result: Result, scored: Scored) -> None:
        assert result.work
        notes = [*result.work.notes, *scored.notes]
        result = replace(result, key=self.key, notes=notes)
        self._store(replace(result, verdicts=scored.verdicts, answers=scored.answers), scored)

    def require_current(self) -> None:
        """For commands that pass grades on, and so must not meet a stale one."""
        name = self.assignment.name
        if self.results.unfinished.exists():
            raise CourseError(f"Grading {name} was interrupted. Run the same course grade again.")
        for result in self.results:
            if result.key and ":" not in result.key:  # the first release's digest
                result = replace(result, key=f"adopted {self.key}")
                self.results.put(result)
            is_current = result.key.removeprefix("adopted ") == self.key
            if result.status == "graded" and not (
                is_current and self.gradebook.marks(result.student)
            ):
                raise CourseError(
                    f"The grades of {name} are out of date: the assignment, its settings or this "
                    f"program has changed. Run: course grade {name}"
                )

    def _stands(self, old: Result) -> bool:
        """Whether the stored result is current, with gradebook and marker's notebook to match."""
        if old.key != self.key or old.status != "graded":
            return old.key == self.key
        marks = self.gradebook.marks(old.student)
        tests = self.assignment.master.tests.items()
        return self._notebook(old.student).exists() and all(
            marks and marks[test.id].auto == old.verdicts[name].score for name, test in tests
        )

    def _store(self, result: Result, scored: Scored | None) -> None:
        """The result file is written last, so a run that is killed before then does this again."""
        student, old = result.student, self.results.get(result.student)
        files.write(self.results.unfinished, b"")
        changed = set()
        if old:
            self.results.put(replace(old, key=""))
            changed = {
                cell for cell, text in old.answers.items() if result.answers.get(cell) != text
            }
        if scored:
            files.write(self._notebook(student), marker_notebook(self.assignment.master, scored))
        scores = scored.auto_scores if scored else None
        self.gradebook.enter(student, result.origin, scores, changed, self._collected_at(result))
        self.results.put(result)

    def _collected_at(self, result: Result) -> datetime | None:
        """Formgrader counts a submission as graded if it has the time of its submitted folder."""
        folder = self.assignment.course.folder("submitted", result.student, self.assignment.name)
        time = result.origin.time
        if time and result.origin.receipt and (folder / "timestamp.txt").exists():
            return time.replace(tzinfo=None)
        return None

    def _notebook(self, student: str) -> Path:
        course, name = self.assignment.course, self.assignment.name
        return course.folder("autograded", gradebook_id(student), name) / f"{name}.ipynb"


@contextmanager
def open_record(assignment: Assignment, key: str) -> Iterator[Record]:
    course = assignment.course
    with locked(course), database.opened(course) as book:
        database.enter_cells(book, assignment)
        gradebook = Gradebook(book, assignment.master)
        yield Record(assignment, Results(course, assignment.name), gradebook, key)
