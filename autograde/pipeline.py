"""The pipeline: intake, repair, run, judge and record, one submission after another."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path

from autograde import files
from autograde.errors import CourseError, Unreadable
from autograde.intake import archive
from autograde.intake.choose import choose
from autograde.intake.download import Submission
from autograde.intake.work import Cell, Note
from autograde.record import marker_notebook as marking
from autograde.record.gradebook import Register, gradebook_id
from autograde.record.results import Result, Results
from autograde.repair import Repaired, repair
from autograde.run.job import Job, Report, Sandbox
from autograde.scoring.by_key import Assessor, answers, run_notes

Submit = Callable[[Job], "Future[Report]"]


@dataclass(frozen=True)
class _Task:
    result: Result  # so far without verdicts
    repaired: Repaired
    job: Job


class Grading:
    """One run of `course grade`."""

    def __init__(self, assessor: Assessor, register: Register, sandbox: Sandbox) -> None:
        self.assessor, self.register, self.sandbox = assessor, register, sandbox
        self.master, self.course = assessor.master, assessor.master.key.course
        self.results, self.key = Results(self.course, self.master.name), assessor.digest()
        self.executed = 0

    def students(self, submissions: Sequence[Submission]) -> list[str]:
        """Those who handed in, and those of earlier runs, whose results may have gone stale."""
        return sorted({s.student for s in submissions} | set(self.results.students()))

    def run(
        self, submissions: Sequence[Submission], submit: Submit, width: int, force: bool
    ) -> Iterator[str]:
        """Grade with up to `width` jobs under way, and yield each student who is done."""
        handed_in = {submission.student: submission for submission in submissions}
        waiting = deque(self.students(submissions))
        running: dict[Future[Report], _Task] = {}
        while waiting or running:
            while waiting and len(running) < width:
                student = waiting.popleft()
                if result := self._needed(student, handed_in.get(student), force):
                    task = self._task(result)
                    if not self.executed:
                        self._try_model_solution(submit)
                    running[submit(task.job)] = task
                    self.executed += 1
                else:
                    yield student
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                self._finish(task, future.result())
                yield task.result.student
        self.results.unfinished.unlink(missing_ok=True)

    def _needed(self, student: str, submission: Submission | None, force: bool) -> Result | None:
        """The result to be completed by running its work, if there is anything to run."""
        old = self.results.get(student)
        if submission is None or (old and not submission.files):
            return old if old and old.work and (force or not self._current(old)) else None

        limit = self.course.settings.limits.notebook_mb
        digest, origin = submission.digest(limit), submission.origin
        if old and old.origin.people and origin.system != "ilias":  # a sheet may have told us more
            origin = replace(origin, people=old.origin.people)
        if old and old.submission == digest:
            origin = replace(origin, time=origin.time or old.origin.time)
            if not force and origin.receipt == old.origin.receipt and self._current(old):
                self.results.put(replace(old, origin=origin))
                return None
        result = Result(student, "graded", origin, digest, self.key)
        if not submission.files:
            self.results.put(replace(result, status="missing"))
            return None
        contents, problems = archive.opened(submission.files)
        try:
            work = choose(self.master, contents, limit)
        except Unreadable as reason:
            notes = [Note(text, attention=True) for text in problems or [str(reason)]]
            # The earlier answers stay, to tell later whether a marked one has changed.
            kept = old.answers if old else {}
            self._store(replace(result, status="unreadable", notes=notes, answers=kept), None, None)
            return None
        notes = [*work.notes, *(Note(problem, attention=True) for problem in problems)]
        return replace(result, work=replace(work, notes=notes))

    def _current(self, old: Result) -> bool:
        """Whether the stored result stands, with the gradebook and marker's notebook to match."""
        if old.key != self.key or old.status != "graded":
            return old.key == self.key
        marks = self.register.marks(old.student)
        tests = self.master.tests.items()
        return self._notebook(old.student).exists() and all(
            marks and marks[test.id].auto == old.verdicts[name].score for name, test in tests
        )

    def _task(self, result: Result) -> _Task:
        assert result.work
        repaired = repair(self.master, result.work.cells)
        return _Task(result, repaired, self.assessor.job(repaired, result.work.files, self.sandbox))

    def _try_model_solution(self, submit: Submit) -> None:
        """If the model solution loses points here, so would the students, and unfairly."""
        cells = [
            Cell(
                slot.cell_type, slot.source if slot.kind == "answer" else slot.released, (slot.id,)
            )
            for slot in self.master.slots
        ]
        repaired = repair(self.master, cells)
        job = self.assessor.job(repaired, {}, self.sandbox)
        for name, verdict in self.assessor.verdicts(repaired, job, submit(job).result()).items():
            if not verdict.passed:
                raise CourseError(
                    f"The model solution of {name} loses points on this machine, so no notebook "
                    f"was run. {' '.join([*verdict.hints, verdict.problem, verdict.example])}\n"
                    f"Run `course check {self.master.name}`, and look at the limits in course.toml."
                )

    def _finish(self, task: _Task, report: Report) -> None:
        repaired, work = task.repaired, task.result.work
        assert work
        verdicts = self.assessor.verdicts(repaired, task.job, report)
        texts = answers(repaired)
        result = replace(
            task.result,
            key=self.key,
            notes=[*work.notes, *repaired.notes, *run_notes(repaired, task.job, report)],
            verdicts=verdicts,
            answers=texts,
        )
        # A blank written answer is worth 0, unless the student's words may be elsewhere.
        scores: dict[str, float | None] = {
            cell: None if text or repaired.has_stray_text else 0.0 for cell, text in texts.items()
        }
        scores |= {test.id: verdicts[name].score for name, test in self.master.tests.items()}
        self._store(
            result, scores, marking.notebook(self.master, repaired, task.job, report, verdicts)
        )

    def _store(
        self, result: Result, scores: dict[str, float | None] | None, notebook: str | None
    ) -> None:
        """The result file is written last, so a run that is killed before then does this again."""
        student, old = result.student, self.results.get(result.student)
        files.write(self.results.unfinished, b"")
        changed = set()
        if old:
            self.results.put(replace(old, key=""))
            changed = {
                cell for cell, text in old.answers.items() if result.answers.get(cell) != text
            }
        if notebook is not None:
            files.write(self._notebook(student), notebook)
        # Formgrader counts a submission as graded when this time is that of its submitted folder.
        stamp = self.course.folder("submitted", student, self.master.name) / "timestamp.txt"
        time = result.origin.time if result.origin.receipt and stamp.exists() else None
        self.register.enter(
            student, result.origin, scores, changed, time and time.replace(tzinfo=None)
        )
        self.results.put(result)

    def _notebook(self, student: str) -> Path:
        name = self.master.name
        return self.course.folder("autograded", gradebook_id(student), name) / f"{name}.ipynb"
