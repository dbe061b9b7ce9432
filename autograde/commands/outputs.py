"""`course export`, `course report` and `course totals`: passing grades on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from autograde import files
from autograde.assignment.load import Assignment, load_assignment
from autograde.commands.terminal import say, short, table, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.lms import times
from autograde.lms.roster import Roster
from autograde.publish import export as lms
from autograde.publish import report as class_report
from autograde.publish import totals as term
from autograde.publish.feedback import publish
from autograde.publish.grades import Grade, check_extensions, grades_of
from autograde.publish.table import grade_row, shown, write_csv
from autograde.record.record import Record, open_record
from autograde.record.results import Results
from autograde.scoring.by_key import ByKey
from autograde.text import printable


def export(course: Course, name: str, sheet: Path, out: Path, options: lms.Options) -> None:
    """Write the filled-in sheet to `out`, and the feedback zip beside it."""
    roster = Roster(sheet)
    if out.exists() and out.samefile(sheet):
        raise CourseError(
            "--out would overwrite the sheet that you downloaded. Choose another name."
        )
    with _graded(course, name) as record:
        master, results = record.assignment.master, record.results
        matches = roster.match(results)
        if not matches:
            raise CourseError(
                f"No row of {sheet.name} fits a submission of {name}. Is it the sheet of the same "
                "assignment as the download?"
            )
        roster.remember(matches, results)
        warnings = check_extensions(record) + times.unknown(course, name)
        rows = [grade_row(grade)._asdict() for grade in publish(record)]
        outcome = lms.fill(roster, matches, master, rows, options)
        ready = {str(row["student"]) for row in rows if options.partial or not row["unmarked"]}
        feedback = files.zipped(lms.feedback_files(record.assignment, ready, options))
    archive = out.with_name(f"{out.stem}-feedback.zip")
    files.write(out, roster.sheet.to_bytes(out.suffix))
    files.write(archive, feedback)

    say(
        f"Filled in {outcome.filled} of {len(roster.entries)} rows of the column {outcome.heading}."
    )
    for reason, names in outcome.left.items():
        warnings.append(f"{reason} ({len(names)}): {'; '.join(map(printable, names))}")
    if roster.system == "ilias" and not options.feedback_folder:
        warnings.append("Pass --feedback-folder with the top folder of ILIAS's multi-feedback zip.")
    for warning in warnings:
        warn(warning)
    say(f"Sheet:    {out}\nFeedback: {archive}")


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
    lines = {}
    for name in course.names():
        if Results(course, name).students():
            with _graded(course, name) as record:
                for warning in check_extensions(record):
                    warn(warning)
                lines[name] = [line for grade in grades_of(record) for line in term.lines(grade)]
    if not lines:
        raise CourseError("No assignment has been graded yet. Run: course grade NAME PATH")
    rows, target = term.totals(lines), course.classroom / "totals.csv"
    columns = ["student", "name", *lines, "total", "max_total", "note"]
    write_csv(target, columns, ([row.get(column) for column in columns] for row in rows))
    columns = ["student", "name", "total", "max_total", "note"]
    table(columns, ([shown(row.get(column)) for column in columns] for row in rows))
    say(f"Totals: {short(target)}")


@contextmanager
def _graded(course: Course, name: str) -> Iterator[Record]:
    if not Results(course, course.known(name)).students():
        raise CourseError(f"{name} has not been graded yet. Run: course grade {name} PATH")
    assignment = load_assignment(course, name)
    with open_record(assignment, ByKey(assignment).digest) as record:
        record.require_current()
        yield record
