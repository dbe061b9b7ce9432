"""ILIAS's exercises, with the status file of the ExerciseStatusFile plugin."""

import re
from collections.abc import Sequence
from dataclasses import replace

from autograde.errors import CourseError
from autograde.lms.origin import Origin, Person
from autograde.lms.sheet import Changes, Sheet
from autograde.lms.system import (
    EMAIL,
    Claim,
    Download,
    Entry,
    ExportFlags,
    System,
    Upload,
    completed,
    logins_in,
    number_in,
)

# Folding a name to ASCII can leave underscores anywhere in it, or nothing else.
_FILE = re.compile(r"(?:[^/]*/)*?(?:Team[ _](\d+)/)?((_*[^/_]*)_([^/]+)_[^/_]+_+(\d+))/(.+)")
_PLUGINS_OWN = re.compile(r"([^/]*/)?(status\.(csv|xlsx?)|README\.md)")


class Ilias(System):
    name = "ilias"
    download = "an ILIAS download"
    imports_xlsx = True

    def claims(self, download: Download) -> list[Claim]:
        claims = _claims(download.paths, below="")
        # The folder around the class may itself be named like a student's.
        if len(tops := {claim.source.partition("/")[0] for claim in claims}) == 1:
            top = tops.pop()
            inner = _claims(download.paths, below=f"{top}/")
            holds_a_class = len({c.student for c in inner}) > 1 and not top.startswith("Team")
            if holds_a_class or top.startswith("Multi_Feedback"):
                claims = inner
        folders = {(claim.origin.places, claim.origin.people[0].lms_id) for claim in claims}
        if not claims or len({number for _, number in folders}) < len(folders):
            return []  # the numbers are something else, such as a year
        own = set(filter(_PLUGINS_OWN.fullmatch, download.paths)) - {c.source for c in claims}
        return claims + [Claim(path, "", Origin(), "") for path in own]

    def joined(self, earlier: Origin, later: Origin) -> Origin:
        """A team's folders add up."""
        people = tuple(dict.fromkeys(earlier.people + later.people))
        places = tuple(dict.fromkeys(earlier.places + later.places))
        return replace(later, people=people, places=places, late=earlier.late or later.late)

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has("usr_id", "team_id")

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            name = f"{sheet.under(row, 'firstname')} {sheet.under(row, 'lastname')}".strip()
            if number := number_in(sheet.under(row, "usr_id")):
                person = Person(name, number, sheet.under(row, *EMAIL), logins_in(sheet, row))
                entries.append(Entry(row, person))
            elif number := number_in(sheet.under(row, "team_id")):
                team, logins = f"Team {number}", re.findall(r"[^,;\s]+", sheet.under(row, "logins"))
                entries.append(Entry(row, Person(team, team, logins=tuple(logins)), group=team))
        return entries

    def described(self, origin: Origin, entries: Sequence[Entry]) -> Origin:
        """A team's row also names the members who have no folder in the download."""
        if not entries[0].group or origin.system != self.name:
            return super().described(origin, entries)
        known = {person.lms_id: person for person in origin.people if person.lms_id}
        members = []
        for login in entries[0].person.logins:
            found = (re.search(rf"_{re.escape(login)}_(\d+)$", place) for place in origin.places)
            number = next((match[1] for match in found if match), "")
            member = Person("", number, logins=(login,))
            members.append(completed(known[number], member) if number in known else member)
        listed = {member.lms_id for member in members} | {origin.number}
        others = [person for person in origin.people if person.lms_id not in listed]
        return replace(origin, people=(*members, *others))

    def beside_grade(
        self, sheet: Sheet, entry: Entry, percent: float, flags: ExportFlags
    ) -> Changes:
        update, status = sheet.column("update"), sheet.column("status")
        if update is None:
            raise CourseError(
                f"{sheet.path.name} lacks the column update, without which ILIAS applies no row."
            )
        changes = {(entry.row, update): "1"}
        if flags.pass_percent is not None and status is not None:
            passed = percent >= flags.pass_percent - 1e-9
            changes[entry.row, status] = "passed" if passed else "failed"
        return changes

    def feedback(self, origin: Origin, page: bytes, upload: Upload) -> dict[str, bytes]:
        top = upload.flags.feedback_folder or "multi_feedback"
        if not re.fullmatch(r"[^/\\.][^/\\]*", top):
            raise CourseError("--feedback-folder takes the name of one folder, not a path.")
        if upload.sheet.has("team_id"):  # the plugin wants this level, and ILIAS itself refuses it
            top += "/" + origin.number.replace(" ", "_")
        places = tuple(f"{top}/{place}" for place in origin.places or _made_up_folders(origin))
        return super().feedback(replace(origin, places=places), page, upload)

    def beside_feedback(self, filled: bytes, upload: Upload) -> dict[str, bytes]:
        return {"status.xlsx" if filled.startswith(b"PK") else "status.csv": filled}

    def steps(self, upload: Upload) -> list[str]:
        return [
            f"Under Submissions and Grades, upload {upload.feedback_path} as multi-feedback. The "
            f"grades are inside it; {upload.sheet_path} is a copy for you."
        ]


def _made_up_folders(origin: Origin) -> list[str]:
    """For work that was not in a download. Only a folder's last number matters, or its team's."""
    return sorted({f"mailed_work_of_{person.lms_id or 0}" for person in origin.people})


def _claims(paths: Sequence[str], below: str) -> list[Claim]:
    found = ((path, _FILE.fullmatch(path.removeprefix(below))) for path in paths)
    return [_claim(path, match) for path, match in found if match]


def _claim(path: str, match: re.Match[str]) -> Claim:
    team_number, folder, last, first, number, rest = match.groups()
    team = f"Team {team_number}" if team_number else ""
    person = Person(" ".join(f"{first} {last}".replace("_", " ").split()), number)
    late = bool(re.search(r"(?i)^[^/]*(\blate|versp|retard|tard)[^/]* - ", rest))
    again = re.search(r" \((\d{1,3})\)(\.\w+)?$", rest)
    origin = Origin(
        team or person.name, Ilias.name, team or number, (person,), (folder,), late=late
    )
    own_path = f"{folder}/{rest}" if team else rest
    return Claim(path, team or folder, origin, own_path, int(again[1]) if again else 0)
