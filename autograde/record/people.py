"""Who is in the class: worked out from the hand-ins and the sheets of every assignment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autograde.course import Course
from autograde.lms.identity import Appearance, Identity, link
from autograde.lms.matching import match
from autograde.lms.origin import Origin, Person
from autograde.lms.registry import system_named
from autograde.lms.system import Entry, System
from autograde.record import rosters
from autograde.record.results import Result
from autograde.record.store import Results
from autograde.text import printable


@dataclass(frozen=True)
class Listing:
    """The students of one assignment, with or without a hand-in."""

    origins: dict[str, Origin]  # with what the sheets add
    drafts: set[str]


def listing(results: Iterable[Result], rows: rosters.Rows) -> Listing:
    origins, drafts = {result.student: result.origin for result in results}, set()
    for name in sorted(rows, reverse=True):  # a plain sheet last: it may name those of the others
        system = system_named(name)
        matching = match(system, rows[name], origins)
        own = defaultdict(list)
        for entry in rows[name]:
            if entry in matching.students:
                own[matching.students[entry]].append(entry)
            elif entry not in matching.unclear:
                student, origin = _absent(system, entry)
                origins.setdefault(student, origin)
        for student, entries in own.items():
            origins[student] = system.described(origins[student], entries)
            if all(entry.is_draft for entry in entries):
                drafts.add(student)
    return Listing(origins, drafts)


def listings(course: Course) -> dict[str, Listing]:
    """By assignment."""
    return {
        name: listing(Results(course, name), rosters.load(course, name)) for name in course.names()
    }


def everyone(assignments: Mapping[str, Listing]) -> list[Identity]:
    return link(
        [
            Appearance(name, student, origin.system, person, in_team=len(origin.people) > 1)
            for name, listed in assignments.items()
            for student, origin in listed.origins.items()
            for person in origin.people or [Person(origin.name)]
        ]
    )


def _absent(system: System, entry: Entry) -> tuple[str, Origin]:
    """A student for a row that has no hand-in, called as its download would call them."""
    person = entry.person
    student = entry.id
    if person.lms_id.isdecimal() and person.name and person.lms_id not in person.logins:
        student = f"{person.name}_{person.lms_id}"
    origin = Origin(person.name, system.name, person.lms_id, (person,))
    return printable(student), system.described(origin, [entry])
