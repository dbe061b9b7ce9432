"""`course grade`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from autograde import lms, pipeline
from autograde.assignment.load import Assignment
from autograde.commands.scaffold import installed_template
from autograde.commands.terminal import progress, say, short, table, warn
from autograde.course.settings import DEFAULT_SEED
from autograde.errors import CourseError
from autograde.intake.download import Submission
from autograde.publish.feedback import grades_path, publish
from autograde.publish.grades import Grade, check_extensions
from autograde.publish.table import grade_row, shown
from autograde.record import sheets
from autograde.record.record import open_record
from autograde.record.results import Results
from autograde.run import executors
from autograde.run.job import Mode, Sandbox
from autograde.scoring.by_key import ByKey

_TABLE_ROWS = 40


@dataclass(frozen=True)
class Options:
    force: bool = False
    jobs: int | None = None
    mode: Mode | None = None
    scheduler: str | None = None
    times_sheet: Path | None = None


def grade(assignment: Assignment, path: Path | None, options: Options) -> list[Grade]:
    """Grade what is new or changed, and write the grades and the feedback."""
    course, scheme = assignment.course, ByKey(assignment)
    source = path or course.classroom / "submitted"
    submissions = _submissions(assignment, source, is_given=path is not None)
    roster = lms.read_sheet(options.times_sheet) if options.times_sheet else None
    if roster:
        roster.times()  # an unclear one stops the run before anything is graded
    # An installed package carries a copy of the solutions, for `course init`.
    secrets = (course.root, course.classroom, source.resolve(), *installed_template())
    sandbox = Sandbox(options.mode, tuple(map(str, secrets)))

    with _executor(options) as executor, open_record(assignment, scheme.digest) as record:
        say(f"Protections: {executor.protections}.")
        steps = pipeline.grade(submissions, record, scheme, executor, sandbox, options.force)
        run = list(progress(steps, "Grading", len(submissions) or None))
        warnings = sheets.remember_times(roster, record.results, course.settings) if roster else []
        warnings += check_extensions(record) + sheets.unknown_times(course, assignment.name)
        grades = publish(record)

    counts = Counter(grade.status for grade in grades)
    say(f"{', '.join(f'{n} {status}' for status, n in counts.items())}; {len(run)} run this time.")
    for warning in warnings:
        warn(warning)
    return grades


def summarise(assignment: Assignment, grades: Sequence[Grade]) -> None:
    """Print the grades, or in a large class those that failed, and where everything is."""
    course = assignment.course
    listed = [g for g in grades if len(grades) <= _TABLE_ROWS or g.status == "unreadable"]
    if listed:
        columns = ["student", "status", "auto_score", "auto_max", "score", "note"]
        rows = map(grade_row, listed)
        table(columns, ([shown(getattr(row, column)) for column in columns] for row in rows))
    say(f"Grades:   {short(grades_path(assignment))}")
    say(f"Feedback: {short(course.folder('feedback', 'STUDENT', assignment.name))}")
    if unmarked := sum(bool(grade.unmarked) for grade in grades):
        say(f"Submissions with answers to mark by hand: {unmarked}. Run: course mark")
    if not course.settings.book_url:
        warn("Set book_url in course.toml, or the feedback's links work on this machine only.")
    if course.settings.seed == DEFAULT_SEED:
        warn("The hidden cases use the public seed. Set your own in course.toml.")


def _submissions(assignment: Assignment, source: Path, is_given: bool) -> list[Submission]:
    course, name, submissions = assignment.course, assignment.name, []
    if is_given or source.exists():
        found = pipeline.receive(source, assignment)
        submissions = found.submissions
        say(f"Found {len(submissions)} submissions in {short(source)} ({found.kind}).")
        if found.ignored:
            warn(f"These files belong to no student: {', '.join(found.ignored[:10])}")
    if not submissions and (is_given or not Results(course, name).students()):
        raise CourseError(
            f"There are no submissions in {short(source)}. Give a folder with one folder a "
            f"student, or an LMS download: course grade {name} PATH"
        )
    return submissions


def _executor(options: Options) -> AbstractContextManager[executors.Executor]:
    if options.scheduler:
        return executors.cluster(options.scheduler, options.mode)
    return executors.local(options.jobs, options.mode)
