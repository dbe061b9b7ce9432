"""An assignment: its master and its key, checked against each other."""

from dataclasses import dataclass

from autograde.assignment.key import Key, load_key
from autograde.assignment.master import BrokenMaster, Master, Notebook
from autograde.assignment.reading import read_master
from autograde.course import Course
from autograde.errors import CourseError


@dataclass(frozen=True)
class Assignment:
    course: Course
    master: Master
    key: Key  # without exercises, for an ordinary nbgrader assignment

    @property
    def name(self) -> str:
        return self.master.name


def load_assignment(course: Course, name: str) -> Assignment:
    return with_master(load_key(course, name))


def with_master(key: Key) -> Assignment:
    """The assignment that `key` belongs to."""
    master = read_master(key.course, key.name)
    if master.tests and not key.path.is_file():
        raise CourseError(f"{key.name} has no key. It belongs in solutions/{key.path.name}.")
    dropped = {name for slot in master.dropped for name in slot.exercises}
    notebook = max(master.notebooks, key=lambda notebook: len(notebook.tests))
    for name in [*master.tests, *key.exercises]:
        if name not in dropped:
            _check_exercise(name, notebook, key)
    return Assignment(key.course, master, key)


def _check_exercise(name: str, notebook: Notebook, key: Key) -> None:
    tests = [slot for slot in notebook.slots if slot.kind == "test" and slot.name == name]
    if name not in key.exercises or name not in notebook.answers or len(tests) != 1:
        problem = f"{name} needs an answer cell, one test and an entry in the key."
        raise BrokenMaster(notebook.path, problem)
    points, worth = tests[0].points, key.exercises[name].points
    if points and not worth:
        raise BrokenMaster(notebook.path, f"{name} has no points in the key, so give its test 0.")
    if points and points != worth:
        problem = (
            f"the test of {name} has {points:g} points, but its aspects in the key add up to "
            f"{worth:g}. To make it worth {points:g}, leave the notebook as it was and write "
            f"{name} = {points:g} under [exercises.{key.name}] in course.toml."
        )
        raise BrokenMaster(notebook.path, problem)
