"""ILIAS's exercises, with the status file of the ExerciseStatusFile plugin."""

import re
from dataclasses import replace

from autograde.errors import CourseError
from autograde.lms.origin import Origin, Person
from autograde.lms.sheet import Changes, Sheet
from autograde.lms.system import (
    EMAIL,
    Claim,
    Download,
    Entry,
    Options,
    System,
    logins_in,
    number_in,
)

_FILE = re.compile(r"(?:[^/]*/)*?(?:(Team \d+)/)?(([^/_]+)_([^/]+)_[^/_]+_(\d+))/(.+)")


class Ilias(System):
    name = "ilias"
    download = "an ILIAS download"

    def claims(self, download: Download) -> list[Claim]:
        return [claim for path in download.paths if (claim := _claim(path))]

    def joined(self, earlier: Origin, later: Origin) -> Origin:
        """A team's folders add up."""
        people = tuple(dict.fromkeys(earlier.people + later.people))
        places = tuple(dict.fromkeys(earlier.places + later.places))
        return replace(later, people=people, places=places, late=earlier.late or later.late)

    def merged(self, old: Origin, new: Origin) -> Origin:
        return new  # the download lists a team's members itself

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has("usr_id")

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            name = f"{sheet.under(row, 'firstname')} {sheet.under(row, 'lastname')}".strip()
            if number := number_in(sheet.under(row, "usr_id")):
                person = Person(name, number, sheet.under(row, *EMAIL))
                entries.append(Entry(row, person, logins_in(sheet, row)))
        return entries

    def beside_grade(self, sheet: Sheet, entry: Entry, percent: float, options: Options) -> Changes:
        update, status = sheet.column("update"), sheet.column("status")
        if update is None:
            raise CourseError(
                f"{sheet.path.name} lacks the column update, without which ILIAS applies no row."
            )
        changes = {(entry.row, update): "1"}
        if options.pass_percent is not None and status is not None:
            passed = percent >= options.pass_percent - 1e-9
            changes[entry.row, status] = "passed" if passed else "failed"
        return changes

    def feedback_path(self, place: str, assignment: str, options: Options) -> str:
        top = options.feedback_folder or f"multi_feedback_{assignment}_0"
        if not re.fullmatch(r"[^/\\.][^/\\]*", top):
            raise CourseError("--feedback-folder takes the name of one folder, not a path.")
        return f"{top}/{place}/{assignment}-feedback.html"

    def advice(self, options: Options) -> list[str]:
        if options.feedback_folder:
            return []
        return ["Pass --feedback-folder with the top folder of ILIAS's multi-feedback zip."]


def _claim(path: str) -> Claim | None:
    if not (match := _FILE.fullmatch(path)):
        return None
    team, folder, last, first, number, rest = match.groups()
    person = Person(f"{first.replace('_', ' ')} {last}", number)
    late = bool(re.search(r"(?i)^[^/]*(\blate|versp|retard|tard)[^/]* - ", rest))
    again = re.search(r" \((\d{1,3})\)(\.\w+)?$", rest)
    origin = Origin(team or person.name, Ilias.name, (person,), (folder,), late=late)
    own_path = f"{folder}/{rest}" if team else rest
    return Claim(path, team or folder, origin, own_path, int(again[1]) if again else 0)
