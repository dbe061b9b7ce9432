"""Exclusive access to one assignment's grades, for the length of a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from filelock import FileLock, Timeout

from autograde.assignment.key import Key
from autograde.assignment.master import Master
from autograde.course import Course
from autograde.errors import CourseError
from autograde.record import gradebook as record
from autograde.record.gradebook import Register
from autograde.record.results import Results
from autograde.scoring.by_key import Assessor


@contextmanager
def desk(course: Course, name: str) -> Iterator[Register]:
    """The assignment's part of the gradebook. The lock goes when its process does."""
    master = Master(Key(course, name))
    course.classroom.mkdir(parents=True, exist_ok=True)
    lock = FileLock(course.classroom / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise CourseError(
            "Another course command is working on these grades. Let it finish, then run this again."
        ) from None
    try:
        with record.gradebook(course) as book:
            yield Register(book, master)
    finally:
        lock.release()


@contextmanager
def graded_desk(course: Course, name: str) -> Iterator[Register]:
    """As `desk`, for commands that pass grades on, and so must not meet a stale one."""
    results = Results(course, course.known(name))
    if not results.students():
        raise CourseError(f"{name} has not been graded yet. Run: course grade {name} PATH")
    with desk(course, name) as register:
        if results.unfinished.exists():
            raise CourseError(f"Grading {name} was interrupted. Run the same course grade again.")
        key = Assessor(register.master).digest()
        for result in results:
            if result.key and ":" not in result.key:  # the first release's digest
                result = replace(result, key=f"adopted {key}")
                results.put(result)
            if result.status == "graded" and (
                result.key.removeprefix("adopted ") != key or not register.marks(result.student)
            ):
                raise CourseError(
                    f"The grades of {name} are out of date: the assignment, its settings or this "
                    f"program has changed. Run: course grade {name}"
                )
        yield register
