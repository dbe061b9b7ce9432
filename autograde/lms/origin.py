"""Who handed work in, when, and by which way."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Person:
    """A student as their LMS knows them."""

    name: str
    lms_id: str = ""
    email: str = ""


@dataclass(frozen=True)
class Origin:
    """Who handed a submission in, when, and by which way."""

    name: str = ""
    system: str = ""  # the name of a `System`; empty for plain folders and the exchange
    people: tuple[Person, ...] = ()  # more than one for a team
    places: tuple[str, ...] = ()  # the names under which the LMS takes feedback back
    time: datetime | None = None
    late: bool = False  # in the eyes of the LMS
    receipt: dict[str, str] = field(default_factory=dict)  # the files that the exchange adds
