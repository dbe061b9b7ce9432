"""`course grade`."""

import os
from collections import Counter
from pathlib import Path

from autograde.commands.scaffold import installed_template
from autograde.commands.terminal import progress, say, short, table, warn
from autograde.course import Course
from autograde.course.settings import DEFAULT_SEED
from autograde.errors import CourseError
from autograde.intake import download as intake
from autograde.lms import times
from autograde.pipeline import Grading
from autograde.publish.feedback import Row, publish
from autograde.publish.grades import check_extensions
from autograde.record.lock import desk
from autograde.record.results import Results
from autograde.run import executors
from autograde.run.job import Mode, Sandbox
from autograde.scoring.by_key import Assessor

_TABLE_ROWS = 40


def grade(
    course: Course,
    name: str,
    path: Path | None = None,
    *,
    force: bool = False,
    jobs: int | None = None,
    mode: Mode | None = None,
    scheduler: str | None = None,
    times_sheet: Path | None = None,
) -> list[Row]:
    """Grade what is new or changed, and write the grades and the feedback."""
    results, source = Results(course, course.known(name)), path or course.classroom / "submitted"
    submissions = []
    if path or source.exists():
        found = intake.collect(source, name, course.names())
        submissions = found.submissions
        say(f"Found {len(submissions)} submissions in {short(source)} ({found.kind}).")
        if found.ignored:
            warn(f"These files belong to no student: {', '.join(found.ignored[:10])}")
    if not submissions and (path or not results.students()):
        raise CourseError(
            f"There are no submissions in {short(source)}. Give a folder with one folder a "
            f"student, or an LMS download: course grade {name} PATH"
        )
    stated_times = times.read(times_sheet, course.settings) if times_sheet else None

    # An installed package carries a copy of the solutions, for `course init`.
    secrets = (course.root, course.classroom, source.resolve(), *installed_template())
    sandbox = Sandbox(mode, tuple(map(str, secrets)))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    where = (
        executors.cluster(scheduler, mode)
        if scheduler
        else executors.local(jobs or cores or 1, mode)
    )
    with where as executor, desk(course, name) as register:
        say(f"Protections: {executor.protections}.")
        grading = Grading(Assessor(register.master), register, sandbox)
        done = grading.run(submissions, executor.submit, executor.width, force)
        for _ in progress(done, "Grading", len(grading.students(submissions))):
            pass
        warnings = times.apply(stated_times, results) if stated_times else []
        warnings += check_extensions(register.master) + times.unknown(course, name)
        rows = publish(register.master, register)

    counts = Counter(str(row["status"]) for row in rows)
    say(
        ", ".join(f"{n} {status}" for status, n in counts.items())
        + f"; {grading.executed} run this time."
    )
    for warning in warnings:
        warn(warning)
    return rows


def summarise(course: Course, name: str, rows: list[Row]) -> None:
    """Print the grades, or in a large class those that failed, and where everything is."""
    shown = rows if len(rows) <= _TABLE_ROWS else [r for r in rows if r["status"] == "unreadable"]
    if shown:
        table(["student", "status", "auto_score", "auto_max", "score", "note"], shown)
    say(f"Grades:   {short(course.classroom / 'grades' / f'{name}.csv')}")
    say(f"Feedback: {short(course.folder('feedback', 'STUDENT', name))}")
    if unmarked := sum(bool(row["unmarked"]) for row in rows):
        say(f"Submissions with answers to mark by hand: {unmarked}. Run: course mark")
    if not course.settings.book_url:
        warn("Set book_url in course.toml, or the feedback's links work on this machine only.")
    if course.settings.seed == DEFAULT_SEED:
        warn("The hidden cases use the public seed. Set your own in course.toml.")
