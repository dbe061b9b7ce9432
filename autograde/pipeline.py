"""A submission's way from the download to the sheet: `receive`, `grade`, `export`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from autograde import files
from autograde.assignment.load import Assignment
from autograde.intake.download import Intake, Submission, collect
from autograde.lms import Roster
from autograde.publish.export import Export, Options, prepare
from autograde.publish.feedback import feedback_path, publish
from autograde.publish.grades import check_extensions
from autograde.record import sheets
from autograde.record.record import Record
from autograde.record.results import Result
from autograde.repair import Repaired, repair
from autograde.run.executors import Executor
from autograde.run.job import Job, Sandbox
from autograde.scoring.scheme import Scheme
from autograde.scoring.scored import Scored, try_model_solution


def receive(source: Path, assignment: Assignment) -> Intake:
    """Sort the files of a download by student."""
    return collect(source, assignment.name, assignment.course.names())


def grade(
    submissions: Sequence[Submission],
    record: Record,
    scheme: Scheme,
    executor: Executor,
    sandbox: Sandbox,
    force: bool,
) -> Iterator[str]:
    """Grade what is new, changed or stale, and yield each student whose work was run."""
    master, handed_in = record.assignment.master, {s.student: s for s in submissions}

    def jobs() -> Iterator[tuple[tuple[Result, Repaired, Job], Job]]:
        students = sorted({*handed_in, *record.results.students()})
        results = (record.to_run(s, handed_in.get(s), force) for s in students)
        for number, result in enumerate(filter(None, results)):
            if number == 0:
                try_model_solution(master, scheme, executor, sandbox)
            assert result.work
            repaired = repair(master, result.work.cells)
            job = scheme.job(repaired, result.work.files, sandbox)
            yield (result, repaired, job), job

    for (result, repaired, job), future in executor.run_each(jobs()):
        transcript = future.result()
        verdicts = scheme.verdicts(repaired, job, transcript)
        record.complete(result, Scored(repaired, job, transcript, verdicts))
        yield result.student
    record.results.unfinished.unlink(missing_ok=True)


def export(record: Record, roster: Roster, options: Options, out: Path) -> Export:
    """Work out the grades from what is stored, and write them into the LMS's sheet."""
    assignment = record.assignment
    sheets.remember_people(roster, record.results)
    check_extensions(record)
    grades = publish(record)

    def feedback(student: str) -> bytes:
        return feedback_path(assignment, student).read_bytes()

    done = prepare(roster, grades, assignment.master, feedback, options, out)
    for path, content in done.files.items():
        files.write(path, content)
    return done
