"""The protocol behind which each LMS hides, and the records that cross it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from autograde.lms.origin import Origin, Person
from autograde.lms.sheet import Changes, Sheet

# Headings that mean the same in any sheet.
EMAIL = ("Email address", "E-Mail-Adresse", "Email")
LOGIN = (
    "student",
    "student id",
    "username",
    "login",
    "SIS Login ID",
    "SIS User ID",
    "Matrikelnummer",
)
GRADE = ("Grade", "Bewertung", "mark", "score", "points", "Punkte")
MAXIMUM = ("Maximum Grade", "Bestwertung", "max_score", "maximum")

Known = Mapping[str, Origin]  # by student id


@dataclass(frozen=True)
class Download:
    """The files that the instructor wants graded."""

    paths: Sequence[str]
    read: Callable[[str], bytes]
    assignment: str
    other_assignments: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Claim:
    """Whose one file of a download is."""

    source: str  # its path in the download
    student: str  # empty for a file of the system's own
    origin: Origin
    path: str  # as the student named it; empty for a file that is not to be graded
    upload: int = 0  # orders one student's uploads


@dataclass(frozen=True)
class Entry:
    """One person's row in a sheet."""

    row: int
    person: Person
    logins: tuple[str, ...]  # what a plain folder of theirs might be called
    group: str = ""

    @property
    def label(self) -> str:
        return self.person.name or next(iter(self.logins), self.person.lms_id)


@dataclass(frozen=True)
class Options:
    """The flags of `course export`."""

    column: str | None = None
    maximum: float | None = None
    partial: bool = False
    pass_percent: float | None = None
    feedback_folder: str | None = None


class System(Protocol):
    """One LMS. It inherits from this class, and overrides what it does in its own way."""

    name: str  # stored in `Origin.system`
    download: str  # its download, in words
    lasting_ids: bool = True  # whether a person keeps their number across assignments
    states_maximum: bool = False  # whether a sheet without a top grade is incomplete
    allows_extra_credit: bool = True

    # The download

    def claims(self, download: Download) -> list[Claim]:
        """The files that are named in this system's way."""

    def joined(self, earlier: Origin, later: Origin) -> Origin:
        """The origin of a submission, from those of two of its files."""
        return later

    def merged(self, old: Origin, new: Origin) -> Origin:
        """A new hand-in's origin, with the people as a sheet may have described them."""
        return replace(new, people=old.people or new.people)

    # The sheet

    def recognises(self, sheet: Sheet) -> bool:
        """Whether this is the system's own sheet."""

    def entries(self, sheet: Sheet) -> list[Entry]:
        """The rows that stand for people."""

    def owners(self, entries: Sequence[Entry], known: Known) -> dict[Entry, list[str]]:
        """The students that each row fits, among those who came through this system."""
        students: dict[str, list[str]] = {}
        for student, origin in known.items():
            for number in {person.lms_id for person in origin.people}:
                students.setdefault(number, []).append(student)
        return {entry: students.get(entry.person.lms_id, []) for entry in entries}

    def described(self, origin: Origin, people: Sequence[Person]) -> Origin:
        """`origin`, with what its rows in a sheet add about the people."""
        if len(origin.people) > 1 or len(people) != 1 or not people[0].email:
            return origin
        person = origin.people[0] if origin.people else people[0]
        return replace(origin, people=(replace(person, email=people[0].email),))

    def grade_column(self, sheet: Sheet) -> int | None:
        """The column that takes the grades, whatever the assignment is called."""
        return sheet.column(*GRADE)

    def maximum(self, sheet: Sheet, entry: Entry, column: int) -> float | None:
        """The top grade in this row and column, if the sheet states one."""
        return sheet.number(entry.row, sheet.column(*MAXIMUM))

    def beside_grade(self, sheet: Sheet, entry: Entry, percent: float, options: Options) -> Changes:
        """The other cells that have to change when a row gets its grade."""
        return {}

    # The feedback

    def feedback_path(self, place: str, assignment: str, options: Options) -> str:
        """Where a page goes in the feedback zip, for one of `Origin.places`."""
        return f"{place}/{assignment}-feedback.html"

    def advice(self, options: Options) -> list[str]:
        """What to tell the instructor about the upload."""
        return []


def number_in(cell: str) -> str:
    """The whole number at the end of a cell, as a spreadsheet may have padded it. Else empty."""
    digits = re.search(r"(\d+)(\.0+)?$", cell)
    return digits[1].lstrip("0") if digits else ""


def logins_in(sheet: Sheet, row: int, headings: Sequence[str] = LOGIN) -> tuple[str, ...]:
    """A row's logins and email. A bare "id" may only number the rows, so it is a last resort."""
    logins = [sheet.under(row, heading) for heading in headings]
    if not any(logins) and headings is LOGIN:
        logins = [sheet.under(row, "id")]
    return tuple(text.removeprefix("'") for text in (*logins, sheet.under(row, *EMAIL)) if text)
