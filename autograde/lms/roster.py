"""Which row of an LMS's sheet, or of a plain roster, belongs to which submission."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.errors import CourseError
from autograde.lms.origin import Origin, Person
from autograde.lms.people import clearly_differ, fold
from autograde.lms.sheet import Sheet
from autograde.record.results import Result, Results

_MOODLE_ID = ("Identifier", "ID")
_MOODLE_NAME = ("Full name", "Vollständiger Name")
_EMAIL = ("Email address", "E-Mail-Adresse", "Email")
_LOGIN = (
    "student",
    "student id",
    "username",
    "login",
    "SIS Login ID",
    "SIS User ID",
    "Matrikelnummer",
)


@dataclass(frozen=True)
class Entry:
    """One person's row."""

    row: int
    person: Person
    logins: tuple[str, ...]  # what a folder of theirs might be called
    group: str

    @property
    def label(self) -> str:
        return self.person.name or next(iter(self.logins), self.person.lms_id)


class Roster:
    """A sheet, recognised by its headings."""

    def __init__(self, path: Path) -> None:
        wanted = "the LMS's own headings in English or German, or a column called student"
        self.sheet = Sheet(path, lambda row: bool(_system(row)), wanted)
        self.system = _system([fold(heading) for heading in self.sheet.headings])
        entries = [self._entry(row) for row in self.sheet.rows()]
        self.entries = [entry for entry in entries if entry]

    def _entry(self, row: int) -> Entry | None:
        def cell(*headings: str) -> str:
            return self.sheet.get(row, self.sheet.column(*headings))

        name, number = cell(*_MOODLE_NAME, "name"), ""
        # A bare "id" may only number the rows, so it counts when nothing better is there.
        logins = list(filter(None, map(cell, _LOGIN))) or [cell("id")]
        if self.system == "moodle":
            number, logins = cell(*_MOODLE_ID), [cell("username", "Anmeldename")]
        elif self.system == "canvas":
            name, number = cell("Student"), cell("ID")
        elif self.system == "ilias":
            name, number = f"{cell('firstname')} {cell('lastname')}".strip(), cell("usr_id")
        digits = re.search(r"(\d+)(\.0+)?$", number)
        if self.system != "plain" and not digits:  # such as Canvas's "Points Possible"
            return None
        person = Person(name, digits[1].lstrip("0") if digits else "", cell(*_EMAIL))
        logins = [login.removeprefix("'") for login in (*logins, person.email) if login]
        return (
            Entry(row, person, tuple(logins), cell("Group", "Gruppe")) if logins or digits else None
        )

    def match(self, results: Iterable[Result]) -> dict[Entry, str]:
        """The student that each row belongs to. Rows and students may be left over."""
        by_id: dict[str, list[tuple[str, Origin]]] = defaultdict(list)
        by_name, by_group = defaultdict(list), defaultdict(list)
        for result in results:
            origin = result.origin
            for number in {p.lms_id for p in origin.people if origin.system == self.system}:
                by_id[number].append((result.student, origin))
            if origin.system != self.system:
                names = [result.student, *(person.email for person in origin.people)]
                for name in {name.casefold() for name in names if name}:
                    by_name[name].append(result.student)
            elif self.system == "moodle":
                by_group[fold(origin.name)].append(result.student)

        matches, seen = {}, dict[str, Entry]()
        for entry in self.entries:
            identity = entry.person.lms_id or entry.logins[0].casefold()
            if seen.setdefault(identity, entry) is not entry:
                raise CourseError(
                    f"{self.sheet.where(entry.row)} and row {seen[identity].row + 1} are both for "
                    f"{identity}. Remove one of them."
                )
            fits = by_group[fold(entry.group)] if entry.group else []
            if not fits:
                fits = [s for s, origin in by_id[entry.person.lms_id] if not self._is_team(origin)]
            if not fits:
                # Moodle's number means nothing outside its own assignment.
                names = [*entry.logins, *([entry.person.lms_id] * (self.system != "moodle"))]
                fits = sorted({student for name in names for student in by_name[name.casefold()]})
            if len(fits) > 1:
                raise CourseError(f"{self.sheet.where(entry.row)} fits both {' and '.join(fits)}.")
            if fits:
                matches[entry] = fits[0]
        return matches

    def _is_team(self, origin: Origin) -> bool:
        """Moodle names a team's folder with the group's number, which may also be a student's."""
        if self.system != "moodle":
            return False
        if any(fold(entry.group) == fold(origin.name) for entry in self.entries if entry.group):
            return True
        if fold(origin.name) in ("participant", "teilnehmerin"):  # blind marking
            return False
        # Without a column of groups, a name that is nothing like the row's gives a team away.
        number = origin.people[0].lms_id
        rows = (entry.person for entry in self.entries if entry.person.lms_id == number)
        return any(clearly_differ(origin.name, person.name) for person in rows)

    def remember(self, matches: dict[Entry, str], results: Results) -> None:
        """Store who is behind each submission, for extensions and for the term's totals."""
        members = defaultdict(list)
        for entry, student in matches.items():
            members[student].append(entry.person)
        for student, people in members.items():
            result = results.get(student)
            if result is None:
                continue
            known = result.origin.people
            if result.origin.system == self.system == "moodle":
                known = tuple(people)
            elif len(known) <= 1 == len(people) and people[0].email:
                known = (replace((*known, *people)[0], email=people[0].email),)
            results.put(replace(result, origin=replace(result.origin, people=known)))


def _system(headings: list[str]) -> str:
    """Whose sheet has these folded headings. Empty if they are not headings at all."""

    def has(*names: str) -> bool:
        return any(fold(name) in headings for name in names)

    if has("usr_id"):
        return "ilias"
    if has(*_MOODLE_ID) and has(
        "Maximum Grade", "Bestwertung", *_MOODLE_NAME, "Zuletzt geändert (Abgabe)"
    ):
        return "moodle"
    if has("Student") and has("ID") and has("Section"):
        return "canvas"
    return "plain" if has(*_LOGIN, *_EMAIL, "id") and sum(map(bool, headings)) > 1 else ""
