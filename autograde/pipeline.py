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
from autograde.repair import repair
from autograde.scoring.scheme import Machine
from autograde.scoring.scored import Scored
from autograde.scoring.scorer import Scorer


def read(source: Path, assignment: Assignment) -> tuple[Intake, list[Arrival]]:
    """Sort a download's files by student, and choose and read each one's notebooks."""
    course = assignment.course
    notebooks = [notebook.name for notebook in assignment.master.notebooks]
    intake = collect(source, assignment.name, course.names(), notebooks)
    return intake, read_all(course, assignment.master, intake.submissions)


def grade(
    results: list[Result], record: Record, scorer: Scorer, machine: Machine
) -> Iterator[Result]:
    """Repair, run, score and store each one's work. A failure costs that one its run, no more."""

    def score(result: Result) -> Scored:
        work = record.work(result)
        repaired = repair(record.assignment.master, work.cells, record.gradebook.retired)
        return scorer.score(repaired, work.files, machine)

    for result, scored in machine.executor.each(score, results):
        with record.noting_failure(result):
            record.complete(result, scored.result())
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
