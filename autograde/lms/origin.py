"""Who handed work in, when, and by which way."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Person:
    """A student as their LMS knows them."""

    name: str
    lms_id: str = ""
    email: str = ""
    logins: tuple[str, ...] = ()  # from a sheet: what a plain folder of theirs might be called


@dataclass(frozen=True)
class Origin:
    """What a download says about one hand-in."""

    name: str = ""
    system: str = ""  # the name of a `System`; empty for plain folders and the exchange
    number: str = ""  # the system's id for this student or team, which outlasts a change of name
    people: tuple[Person, ...] = ()  # more than one for a team
    places: tuple[str, ...] = ()  # the names under which the LMS takes feedback back
    time: datetime | None = None  # as stated: naive unless the download gives an offset
    sequence: int = 0  # grows with each attempt, where a system numbers them
    late: bool = False  # in the eyes of the LMS
    receipt: dict[str, str] = field(default_factory=dict)  # the files that the exchange adds
    file_names: tuple[str, ...] = ()  # as handed in, where feedback has to be named after them

    @property
    def is_team(self) -> bool:
        """As far as is known: Moodle's download does not tell a team from a student."""
        others = [person for person in self.people if person.lms_id != self.number]
        return len(self.people) > 1 or bool(self.system and others)


def one_person(system: str, name: str, number: str, place: str) -> Origin:
    return Origin(name, system, number, (Person(name, number),), (place,))
