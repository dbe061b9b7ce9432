"""`course export`, `course report` and `course totals`: passing grades on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograde import files, lms, pipeline
from autograde.assignment.load import Assignment, load_assignment
from autograde.commands.terminal import say, short, table, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.publish import report as class_report
from autograde.publish import totals as term
from autograde.publish.export import Options
from autograde.publish.feedback import publish
from autograde.publish.grades import Grade, check_extensions, grades_of
from autograde.publish.table import Value, shown, write_csv
from autograde.record import sheets
from autograde.record.record import Record, open_record
from autograde.record.results import Results
from autograde.scoring.by_key import ByKey


def export(course: Course, name: str, sheet: Path, out: Path, options: Options) -> None:
    """Write the filled-in sheet to `out`, and the feedback zip beside it."""
    roster = lms.read_sheet(sheet)
    if out.exists() and out.samefile(sheet):
        raise CourseError(
            "--out would overwrite the sheet that you downloaded. Choose another name."
        )
    with _graded(course, name) as record:
        done = pipeline.export(record, roster, options, out)
        warnings = check_extensions(record) + sheets.unknown_times(course, name)
    say(done.summary)
    for warning in warnings + done.warnings:
        warn(warning)
    say("\n".join(done.steps))


def report(course: Course, name: str) -> None:
    """Bring the grades and the feedback up to date, and write the class report."""
    with _graded(course, name) as record:
        for warning in check_extensions(record):
            warn(warning)
        write_report(record.assignment, publish(record))


def write_report(assignment: Assignment, grades: Sequence[Grade]) -> None:
    target = assignment.course.classroom / "reports" / f"{assignment.name}.html"
    files.write(target, class_report.render(assignment, grades, target.parent))
    say(f"Report:   {short(target)}")


def totals(course: Course) -> None:
    """Write the term's table."""
    grades, maximum = {}, 0.0
    for name in course.names():
        if Results(course, name).students():
            with _graded(course, name) as record:
                for warning in check_extensions(record):
                    warn(warning)
                grades[name] = grades_of(record)
                maximum += record.assignment.master.max_score
    if not grades:
        raise CourseError("No assignment has been graded yet. Run: course grade NAME PATH")
    rows: list[list[Value]] = [
        [
            row.student,
            row.name,
            *map(row.scores.get, grades),
            row.total,
            maximum,
            "; ".join(row.notes),
        ]
        for row in term.totals(grades)
    ]
    target = course.classroom / "totals.csv"
    write_csv(target, ["student", "name", *grades, "total", "max_total", "note"], rows)
    columns = ["student", "name", "total", "max_total", "note"]
    table(columns, ([shown(value) for value in (*row[:2], *row[-3:])] for row in rows))
    say(f"Totals: {short(target)}")


@contextmanager
def _graded(course: Course, name: str) -> Iterator[Record]:
    if not Results(course, course.known(name)).students():
        raise CourseError(f"{name} has not been graded yet. Run: course grade {name} PATH")
    assignment = load_assignment(course, name)
    with open_record(assignment, ByKey(assignment).digest) as record:
        record.require_current()
        yield record
