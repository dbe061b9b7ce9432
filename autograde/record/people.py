"""Who is in the class: worked out from the hand-ins and the sheets of every assignment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograde.course import Course
from autograde.lms.identity import Appearance, Identity, link
from autograde.lms.matching import match
from autograde.lms.origin import Origin, Person
from autograde.lms.people import fold
from autograde.lms.registry import system_named
from autograde.lms.system import Entry, Known, System, completed
from autograde.record import rosters
from autograde.record.store import Results
from autograde.text import printable


@dataclass
class Listing:
    """The students of one assignment, with or without a hand-in."""

    origins: dict[str, Origin]  # with what the sheets add
    folders: set[str]  # those whose work came in a plain folder
    states: dict[str, str] = field(default_factory=dict)  # as `Entry.state`
    unclear: set[str] = field(default_factory=set)  # rows whose submission cannot be told
    doubts: list[str] = field(default_factory=list)  # the same, in words


@dataclass(frozen=True)
class ClassList:
    assignments: dict[str, Listing]
    people: list[Identity]


def class_list(course: Course) -> ClassList:
    """What one assignment's sheet says about a lasting id also holds in the others."""
    names = course.names()
    origins = {name: {r.student: r.origin for r in Results(course, name)} for name in names}
    rows = {name: rosters.load(course, name) for name in names}
    known = _by_lasting_id([_listing(origins[name], rows[name]) for name in names])
    listings = {name: _listing(_with_known(origins[name], known), rows[name]) for name in names}
    return ClassList(listings, link(_appearances(listings), course.settings.same_person))


def _listing(stored: Known, rows: rosters.Rows) -> Listing:
    listing = Listing(dict(stored), {student for student in stored if not stored[student].system})
    for name in sorted(rows, reverse=True):  # a plain sheet last: it may name those of the others
        _add_sheet(listing, system_named(name), rows[name])
    return listing


def _add_sheet(listing: Listing, system: System, entries: Sequence[Entry]) -> None:
    matching, own = match(system, entries, listing.origins), defaultdict(list)
    for entry in entries:
        if entry in matching.students:
            own[matching.students[entry]].append(entry)
            continue
        student, fits = _student_of(entry), matching.unclear.get(entry)
        if fits:
            listing.doubts.append(f"{entry.label}, who fits {' and '.join(fits)}")
        if student not in listing.origins:
            listing.origins[student] = _of_rows(system, Origin(), entry.person.name, [entry])
            if fits:
                listing.unclear.add(student)
    for student, rows in own.items():
        origin, first = listing.origins[student], rows[0]
        if system.name and not origin.system:  # work that came by another way than the LMS
            name = first.group if fold(student) == fold(first.group) else first.person.name
            listing.origins[student] = _of_rows(system, origin, name, rows)
        else:
            listing.origins[student] = system.described(origin, rows)
        if first.state and all(entry.state == first.state for entry in rows):
            listing.states[student] = first.state


def _of_rows(system: System, origin: Origin, name: str, rows: Sequence[Entry]) -> Origin:
    """`origin`, as if the system's download had brought it."""
    person = rows[0].person
    origin = replace(origin, name=name, system=system.name, number=person.lms_id, people=(person,))
    return system.described(origin, rows)


def _student_of(entry: Entry) -> str:
    """An id for a row that has no hand-in, much as its download would have made it."""
    person = entry.person
    if person.lms_id.isdecimal() and person.name and person.lms_id not in person.logins:
        return printable(f"{person.name}_{person.lms_id}")
    return printable(entry.id)


def _by_lasting_id(listings: Sequence[Listing]) -> dict[tuple[str, str], Person]:
    known: dict[tuple[str, str], Person] = {}
    for origin in (origin for listing in listings for origin in listing.origins.values()):
        if origin.system and system_named(origin.system).lasting_ids:
            for person in (person for person in origin.people if person.lms_id and person.logins):
                key = origin.system, person.lms_id
                known[key] = completed(person, known.get(key, person))
    return known


def _with_known(origins: Known, known: Mapping[tuple[str, str], Person]) -> Known:
    def people(origin: Origin) -> tuple[Person, ...]:
        return tuple(completed(p, known.get((origin.system, p.lms_id), p)) for p in origin.people)

    return {student: replace(origin, people=people(origin)) for student, origin in origins.items()}


def _appearances(listings: Mapping[str, Listing]) -> list[Appearance]:
    return [
        Appearance(name, student, origin.system, person, origin.is_team, student in listing.folders)
        for name, listing in listings.items()
        for student, origin in listing.origins.items()
        for person in origin.people or [Person(origin.name)]
    ]
