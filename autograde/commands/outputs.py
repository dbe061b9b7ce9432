"""`course export`, `course report` and `course totals`: passing grades on."""

from pathlib import Path

from autograde import files
from autograde.assignment.release import zipped
from autograde.commands.terminal import say, short, table, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.lms import times
from autograde.lms.roster import Roster
from autograde.publish import export as lms
from autograde.publish import report as class_report
from autograde.publish import totals as term
from autograde.publish.feedback import publish, write_csv
from autograde.publish.grades import check_extensions, standings
from autograde.record.lock import graded_desk
from autograde.record.results import Results


def export(course: Course, name: str, sheet: Path, out: Path, options: lms.Options) -> None:
    """Write the filled-in sheet to `out`, and the feedback zip beside it."""
    roster = Roster(sheet)
    if out.exists() and out.samefile(sheet):
        raise CourseError(
            "--out would overwrite the sheet that you downloaded. Choose another name."
        )
    with graded_desk(course, name) as register:
        master, results = register.master, Results(course, name)
        matches = roster.match(results)
        if not matches:
            raise CourseError(
                f"No row of {sheet.name} fits a submission of {name}. Is it the sheet of the same "
                "assignment as the download?"
            )
        roster.remember(matches, results)
        warnings = check_extensions(master) + times.unknown(course, name)
        rows = publish(master, register)
        outcome = lms.fill(roster, matches, master, rows, options)
        ready = {str(row["student"]) for row in rows if options.partial or not row["unmarked"]}
        feedback = zipped(lms.feedback_files(master, ready, options))
    archive = out.with_name(f"{out.stem}-feedback.zip")
    files.write(out, roster.sheet.to_bytes(out.suffix))
    files.write(archive, feedback)

    say(
        f"Filled in {outcome.filled} of {len(roster.entries)} rows of the column {outcome.heading}."
    )
    for reason, names in outcome.left.items():
        warnings.append(f"{reason} ({len(names)}): {'; '.join(map(files.printable, names))}")
    if roster.system == "ilias" and not options.feedback_folder:
        warnings.append("Pass --feedback-folder with the top folder of ILIAS's multi-feedback zip.")
    for warning in warnings:
        warn(warning)
    say(f"Sheet:    {out}\nFeedback: {archive}")


def report(course: Course, name: str) -> None:
    """Write the class report."""
    target = course.classroom / "reports" / f"{name}.html"
    with graded_desk(course, name) as register:
        master = register.master
        for warning in check_extensions(master):
            warn(warning)
        publish(master, register)
        files.write(target, class_report.render(master, standings(master, register), target.parent))
    say(f"Report:   {short(target)}")


def totals(course: Course) -> None:
    """Write the term's table."""
    lines = {}
    for name in course.names():
        if Results(course, name).students():
            with graded_desk(course, name) as register:
                for warning in check_extensions(register.master):
                    warn(warning)
                everyone = standings(register.master, register)
                lines[name] = [line for standing in everyone for line in term.lines(standing)]
    if not lines:
        raise CourseError("No assignment has been graded yet. Run: course grade NAME PATH")
    rows, target = term.totals(lines), course.classroom / "totals.csv"
    write_csv(target, ["student", "name", *lines, "total", "max_total", "note"], rows)
    table(["student", "name", "total", "max_total", "note"], rows)
    say(f"Totals: {short(target)}")
