"""The protocol behind which each LMS hides, and the records that cross it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Literal, Protocol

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

Known = Mapping[str, Origin]  # by student id


@dataclass(frozen=True)
class Download:
    """The files that the instructor wants graded."""

    paths: Sequence[str]
    read: Callable[[str], bytes]
    assignment: str
    other_assignments: frozenset[str] = frozenset()
    folder: Path | None = None  # where the files are, unless they are in an archive
    notebooks: Sequence[str] = ()  # the names of the master's, without their ending


@dataclass(frozen=True)
class Claim:
    """Whose one file of a download is."""

    source: str  # its path in the download
    student: str  # empty for a file of the system's own
    origin: Origin
    path: str  # as the student named it; empty for a file that is not to be graded
    upload: int = 0  # orders the files of one hand-in
    doubt: str = ""  # why a person should look at it


@dataclass(frozen=True)
class Entry:
    """One person's row in a sheet, or one team's."""

    row: int
    person: Person
    group: str = ""
    state: Literal["", "draft", "nothing"] = ""  # if the row says that no work was submitted
    time: datetime | None = None  # tells an older sheet's row from a newer one's
    number: str = ""  # typed by the instructor: what may be the LMS's number for them

    @property
    def label(self) -> str:
        """The name, and what tells it from a namesake."""
        name, detail = self.person.name, self.person.email or self.id
        return f"{name} ({detail})" if name and name != detail else detail

    @property
    def id(self) -> str:
        return self.person.lms_id or self.person.logins[0]


@dataclass(frozen=True)
class ExportFlags:
    """The flags of `course export`."""

    column: str | None = None
    maximum: float | None = None
    partial: bool = False
    pass_percent: float | None = None
    feedback_folder: str | None = None


@dataclass(frozen=True)
class Upload:
    """What `course export` is preparing."""

    assignment: str
    sheet: Sheet
    flags: ExportFlags
    sheet_path: Path
    feedback_path: Path


class System(Protocol):
    """One LMS. It inherits from this class, and overrides what it does in its own way."""

    name: str  # stored in `Origin.system`
    download: str  # its download, in words
    lasting_ids: bool = True  # whether a person keeps their number across assignments
    states_maximum: bool = False  # whether a sheet without a top grade is incomplete
    allows_extra_credit: bool = True
    imports_xlsx: bool = False
    excused: str = ""  # the grade that stands for "excused", if there is one
    unclear_advice: str = "withdraw one with course forget; graded again, it replaces the other"
    grade_headings: Sequence[str] = ("Grade", "Bewertung", "mark", "score", "points", "Punkte")
    maximum_headings: Sequence[str] = ("Maximum Grade", "Bestwertung", "max_score", "maximum")
    time_headings: Sequence[str] = (
        "Last modified (submission)",
        "Zuletzt geändert (Abgabe)",
        "submitted",
        "submitted at",
        "time",
    )

    # The download

    def claims(self, download: Download) -> list[Claim]:
        """The files that are named in this system's way.

        One student's files with different times in their origins are different hand-ins.
        """

    def joined(self, earlier: Origin, later: Origin) -> Origin:
        """The origin of a hand-in, from those of two of its files."""
        return later

    # The sheet

    def recognises(self, sheet: Sheet) -> bool:
        """Whether this is the system's own sheet."""

    def entries(self, sheet: Sheet) -> list[Entry]:
        """The rows that stand for people."""

    def owners(self, entries: Sequence[Entry], known: Known) -> dict[Entry, list[str]]:
        """The students that each row fits, among those who came through this system."""
        students: dict[str, list[str]] = {}
        for student, origin in known.items():
            for number in {origin.number, *(person.lms_id for person in origin.people)} - {""}:
                students.setdefault(number, []).append(student)
        return {entry: students.get(entry.person.lms_id, []) for entry in entries}

    def described(self, origin: Origin, entries: Sequence[Entry]) -> Origin:
        """`origin`, with what its rows in a sheet add about the people."""
        rows = {entry.person.lms_id: entry.person for entry in entries}
        if origin.is_team:
            people = tuple(completed(p, rows.get(p.lms_id, p)) for p in origin.people)
            return replace(origin, people=people)
        row = entries[0].person
        return replace(origin, people=(completed(next(iter(origin.people), row), row),))

    def titles(self, sheet: Sheet) -> dict[int, str]:
        """The assignment that each column of grades is for, in a sheet that can have several."""
        found = (re.fullmatch(r"(.*?)\s*\(\d+\)", heading) for heading in sheet.headings)
        return {column: match[1] for column, match in enumerate(found) if match}

    def maximum(self, sheet: Sheet, entry: Entry, column: int) -> float | None:
        """The top grade in this row and column, if the sheet states one."""
        return sheet.number(entry.row, sheet.column(*self.maximum_headings))

    def beside_grade(
        self, sheet: Sheet, entry: Entry, percent: float, flags: ExportFlags
    ) -> Changes:
        """The other cells that have to change when a row gets its grade."""
        return {}

    def for_import(self, sheet: Sheet, column: int) -> Sheet:
        """The sheet in the form that the system takes back, with the grades in `column`."""
        return sheet

    # The upload

    def feedback(self, origin: Origin, page: bytes, upload: Upload) -> dict[str, bytes]:
        """One submission's files in the feedback zip. None, if the system cannot deliver them."""
        return {f"{place}/{upload.assignment}-feedback.html": page for place in origin.places}

    def beside_feedback(self, filled: bytes, upload: Upload) -> dict[str, bytes]:
        """Any other files of the feedback zip. `filled` is the filled-in sheet."""
        return {}

    def steps(self, upload: Upload) -> list[str]:
        """Which file to upload where, in order."""


def number_in(cell: str) -> str:
    """The whole number at the end of a cell, as a spreadsheet may have padded it. Else empty."""
    digits = re.search(r"(\d+)(\.0+)?$", cell)
    return digits[1].lstrip("0") if digits else ""


def logins_in(sheet: Sheet, row: int, headings: Sequence[str] = LOGIN) -> tuple[str, ...]:
    """A row's logins and email. A bare "id" may only number the rows, so it is a last resort."""
    logins = [sheet.under(row, heading) for heading in headings]
    if not any(logins) and headings is LOGIN:
        logins = [sheet.under(row, "id")]
    return tuple(text.lstrip("'#") for text in (*logins, sheet.under(row, *EMAIL)) if text)


def completed(person: Person, row: Person) -> Person:
    """`person`, with the details that `row` has. A download's name is often mangled."""
    logins = tuple(dict.fromkeys(person.logins + row.logins))
    return Person(row.name or person.name, person.lms_id, row.email or person.email, logins)
