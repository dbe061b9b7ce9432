"""Moodle's assignment activity, with its offline grading worksheet."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autograde.errors import CourseError
from autograde.lms.origin import Origin, Person
from autograde.lms.people import clearly_differ, fold
from autograde.lms.sheet import Sheet
from autograde.lms.system import EMAIL, Claim, Download, Entry, Known, System, logins_in, number_in

_FILE = re.compile(r"(?:[^/]*/)*?([^/]*)_(\d+)_assignsubmission_[a-z]+(?:_?/|_)(.+)")
_ID = ("Identifier", "ID")
_NAME = ("Full name", "Vollständiger Name")


class Moodle(System):
    name = "moodle"
    download = "a Moodle download"
    lasting_ids = False
    states_maximum = True
    allows_extra_credit = False  # it would skip the row

    def claims(self, download: Download) -> list[Claim]:
        claims = [claim for path in download.paths if (claim := _claim(path))]
        claimed = {claim.source for claim in claims}
        strays = [path for path in download.paths if path not in claimed]
        odd = [path for path in strays if ".ipynb" in path] if claims else strays
        if odd and any("_assignsubmission_" in path.split("/")[0] for path in download.paths):
            raise CourseError(
                f"This is a Moodle download, but {odd[0]} is not named like the rest. Take it out, "
                "and grade it by itself."
            )
        return claims

    def recognises(self, sheet: Sheet) -> bool:
        telling = ("Maximum Grade", "Bestwertung", *_NAME, "Zuletzt geändert (Abgabe)")
        return sheet.has(*_ID) and sheet.has(*telling)

    def entries(self, sheet: Sheet) -> list[Entry]:
        return [
            Entry(
                row,
                Person(sheet.under(row, *_NAME, "name"), number, sheet.under(row, *EMAIL)),
                logins_in(sheet, row, ("username", "Anmeldename")),
                sheet.under(row, "Group", "Gruppe"),
            )
            for row in sheet.rows()
            if (number := number_in(sheet.under(row, *_ID)))
        ]

    def owners(self, entries: Sequence[Entry], known: Known) -> dict[Entry, list[str]]:
        alone = {s: origin for s, origin in known.items() if not _is_team(origin, entries)}
        owners = super().owners(entries, alone)
        for entry in entries:
            teams = [s for s, origin in known.items() if fold(origin.name) == fold(entry.group)]
            if entry.group and teams:
                owners[entry] = teams
        return owners

    def described(self, origin: Origin, people: Sequence[Person]) -> Origin:
        if origin.system == self.name:
            return replace(origin, people=tuple(people))
        return super().described(origin, people)


def _claim(path: str) -> Claim | None:
    if not (match := _FILE.fullmatch(path)):
        return None
    name, number, rest = match.groups()
    place = f"{name}_{number}_assignsubmission_file"
    if f"{place}/" not in path:
        place += "_"
    origin = Origin(name, Moodle.name, (Person(name, number),), (place,))
    return Claim(path, f"{name}_{number}", origin, rest)


def _is_team(origin: Origin, entries: Sequence[Entry]) -> bool:
    """Moodle names a team's folder with the group's number, which may also be a student's."""
    if any(fold(entry.group) == fold(origin.name) for entry in entries if entry.group):
        return True
    if fold(origin.name) in ("participant", "teilnehmerin"):  # blind marking
        return False
    # Without a column of groups, a name that is nothing like the row's gives a team away.
    number = origin.people[0].lms_id
    rows = (entry.person for entry in entries if entry.person.lms_id == number)
    return any(clearly_differ(origin.name, person.name) for person in rows)
