"""A submission's way from the download to the sheet.

`course grade` calls `read`, stores the arrivals with `record.receiving`, and calls `grade`.
After marking, `course export` calls `export`.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograde import files
from autograde.assignment.load import Assignment
from autograde.intake.arrivals import Arrival, read_all
from autograde.intake.download import Intake, collect
from autograde.lms import Roster
from autograde.lms.system import ExportFlags
from autograde.publish.export import Export, fill_in
from autograde.publish.feedback import feedback_path
from autograde.publish.refresh import refresh
from autograde.record import receiving
from autograde.record.record import Record
from autograde.record.results import Result
from autograde.repair import Repaired, repair
from autograde.run.executors import Executor
from autograde.run.job import Job, Sandbox
from autograde.scoring.scheme import Scheme
from autograde.scoring.scored import Scored, try_model_solution


def read(source: Path, assignment: Assignment) -> tuple[Intake, list[Arrival]]:
    """Sort a download's files by student, and choose and read each one's notebook."""
    course = assignment.course
    intake = collect(source, assignment.name, course.names())
    return intake, read_all(
        assignment.master, intake.submissions, course.settings.limits.notebook_mb
    )


def grade(
    results: list[Result], record: Record, scheme: Scheme, executor: Executor, sandbox: Sandbox
) -> Iterator[Result]:
    """Repair, run, score and store each one's work. A failure costs that one its run, no more."""
    master = record.assignment.master
    if results:
        try_model_solution(master, scheme, executor, sandbox)

    def jobs() -> Iterator[tuple[tuple[Result, Repaired, Job], Job]]:
        for result in results:
            with record.noting_failure(result):
                work = record.work(result)
                repaired = repair(master, work.cells)
                job = scheme.job(repaired, work.files, sandbox)
                yield (result, repaired, job), job

    for (result, repaired, job), run in executor.run_each(jobs()):
        with record.noting_failure(result):
            transcript = run.result()
            scored = Scored(repaired, job, transcript, scheme.verdicts(repaired, job, transcript))
            record.complete(result, scored)
        yield result


def export(record: Record, roster: Roster, flags: ExportFlags, out: Path) -> Export:
    """Work out the grades from what is stored, and write them into the LMS's sheet."""

    def feedback(student: str) -> bytes:
        return feedback_path(record.assignment, student).read_bytes()

    warnings = receiving.store_sheet(record, roster)
    grades = refresh(record)
    done = fill_in(roster, grades, feedback, flags, out)
    for path, content in done.files.items():
        files.write(path, content)
    for grade in done.exported:
        record.note_export(grade.student, grade.score or 0)
    return replace(done, warnings=warnings + grades.warnings + done.warnings)
