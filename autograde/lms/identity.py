"""One person across the assignments of a term."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograde.lms.origin import Origin, Person
from autograde.lms.people import fold
from autograde.lms.registry import has_lasting_id


@dataclass(frozen=True)
class Appearance:
    """One person in one assignment, alone or as a member of the team `student`."""

    assignment: str
    student: str
    system: str  # `Origin.system`
    person: Person


@dataclass(frozen=True)
class Identity:
    key: str  # the same wherever the person appears, and fit to be shown
    doubt: str = ""  # why this appearance could not be linked to the others


def link(appearances: Sequence[Appearance]) -> list[Identity]:
    """Who each appearance is. Where an LMS's numbers keep changing, the email or the name links."""
    passing = [one for one in appearances if not has_lasting_id(Origin(system=one.system))]
    counts = Counter((one.assignment, fold(one.person.name)) for one in passing)
    shared = {name for (_, name), count in counts.items() if count > 1}
    emails = defaultdict(set)
    for one in passing:
        if one.person.email:
            emails[fold(one.person.name)].add(one.person.email)

    def identity(one: Appearance) -> Identity:
        person, name = one.person, fold(one.person.name)
        if has_lasting_id(Origin(system=one.system)):
            return Identity(f"{one.system}_{person.lms_id}" if one.system else one.student)
        if person.email:
            return Identity(person.email)
        if name in shared or len(emails[name]) > 1:
            doubt = "a namesake: export with the sheet to link them"
            return Identity(f"{one.student} ({one.assignment})", doubt)
        return Identity(next(iter(emails[name]), person.name))

    return [identity(one) for one in appearances]


def aliases(student: str, origin: Origin) -> set[str]:
    """The names, casefolded, by which an instructor may refer to a student."""
    names = [student, *(text for p in origin.people for text in (p.name, p.lms_id, p.email))]
    return {name.casefold() for name in names if name}
