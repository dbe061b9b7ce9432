"""An assignment: its master notebook and its key, checked against each other."""

from dataclasses import dataclass

from autograde.assignment.key import Key, load_key
from autograde.assignment.master import BrokenMaster, Master, read_master
from autograde.course import Course


@dataclass(frozen=True)
class Assignment:
    course: Course
    master: Master
    key: Key

    @property
    def name(self) -> str:
        return self.master.name


def load_assignment(course: Course, name: str) -> Assignment:
    return with_master(load_key(course, name))


def with_master(key: Key) -> Assignment:
    """The assignment that `key` belongs to."""
    master = read_master(key.course.solutions / key.name / f"{key.name}.ipynb")
    tested = [slot.exercises[0] for slot in master.slots if slot.kind == "test"]
    for name in [*tested, *key.exercises]:
        if name not in key.exercises or name not in master.answers or tested.count(name) != 1:
            problem = f"{name} needs an answer cell, one test and an entry in the key."
            raise BrokenMaster(master.path, problem)
        points, worth = master.tests[name].points, key.exercises[name].points
        if points != worth:
            problem = (
                f"the test of {name} has {points:g} points, but its aspects in the key add up to "
                f"{worth:g}."
            )
            raise BrokenMaster(master.path, problem)
    return Assignment(key.course, master, key)
