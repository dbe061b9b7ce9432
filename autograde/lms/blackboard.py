"""Blackboard Learn (Original): its flat download of attempts, and its Grade Center."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from autograde.errors import Unreadable
from autograde.lms.origin import Origin, Person, one_person
from autograde.lms.sheet import Sheet
from autograde.lms.system import EMAIL, Claim, Download, Entry, System, Upload, logins_in
from autograde.text import decode, printable

# Each attempt has a sidecar, whose name ends in .txt where the others go on with the file's own.
_FILE = re.compile(r"(?:[^/]*/)*?([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_([^/]+))")
_COLUMN = re.compile(r"(.*?)\s*\[[^:\]]*: ([\d.,]+) [^\]]*\]\s*\|\d+")  # totals say "up to 100"
_IDENTITY = ("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability")


class Blackboard(System):
    name = "blackboard"
    download = "a Blackboard download"
    states_maximum = True
    grade_headings = ()  # a heading without a column's id would make a new column

    def claims(self, download: Download) -> list[Claim]:
        found = [match for path in download.paths if (match := _FILE.fullmatch(path))]
        if len({m[0].rpartition("/")[0] for m in found if ".ipynb_checkpoints" not in m[0]}) != 1:
            return []
        people = {m[1]: person for m in found if not m[3] and (person := _sidecar(m, download))}
        title = _title({match[1] for match in found}, people)
        with_files = {match.group(1, 2) for match in found if match[3]}
        claims = []
        for match in found:
            person = people.get(match[1]) or Person("", match[1].removeprefix(title))
            user = person.lms_id
            if ".ipynb_checkpoints" in match[0] or not user or user.startswith("."):
                claims.append(Claim(match[0], "", Origin(), ""))
                continue
            origin = replace(one_person(self.name, person.name, user, user), time=_time(match[2]))
            # An attempt without files has only the text that the student typed into the form.
            sidecar = "" if match.group(1, 2) in with_files else "the typed text"
            claims.append(Claim(match[0], user, origin, match[3] or sidecar))
        return claims

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has("Username") and any(re.search(r"\|\d+$", h) for h in sheet.headings)

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            name = f"{sheet.under(row, 'First Name')} {sheet.under(row, 'Last Name')}".strip()
            if user := sheet.under(row, "Username"):
                person = Person(name, user, sheet.under(row, *EMAIL), logins_in(sheet, row))
                entries.append(Entry(row, person))
        return entries

    def titles(self, sheet: Sheet) -> dict[int, str]:
        found = map(_COLUMN.fullmatch, sheet.headings)
        return {column: match[1] for column, match in enumerate(found) if match}

    def maximum(self, sheet: Sheet, entry: Entry, column: int) -> float | None:
        match = _COLUMN.fullmatch(sheet.headings[column])
        return sheet.number_in_heading(match[2], column) if match else None

    def for_import(self, sheet: Sheet, column: int) -> Sheet:
        dialect = replace(sheet.dialect, quote_all=True)
        return replace(sheet.keeping(_IDENTITY, column), dialect=dialect)

    def feedback(self, origin: Origin, page: bytes, upload: Upload) -> dict[str, bytes]:
        return super().feedback(replace(origin, places=(origin.number,)), page, upload)

    def steps(self, upload: Upload) -> list[str]:
        return [
            f'In the Grade Center, "Work Offline", then "Upload": {upload.sheet_path}.',
            f"Blackboard is not known to take feedback in bulk. {upload.feedback_path} has a page "
            "for each username, to attach to the attempt or to send.",
        ]


def _sidecar(match: re.Match[str], download: Download) -> Person | None:
    """Whose attempt it is. Further down, the file has the student's own text."""
    with suppress(Unreadable):
        text = decode(download.read(match[0]))
        line = re.match(r"[^:\n]+: *(.*) \(([^()\n]+)\)\s*$", text.content if text else "", re.M)
        if line and match[1].endswith(f"_{line[2]}"):
            return Person(printable(line[1]), line[2])
    return None


def _title(stems: set[str], people: dict[str, Person]) -> str:
    """What stands before the username, with its underscore. Both may hold more of those."""
    for stem, person in people.items():
        return stem.removesuffix(person.lms_id)
    return "".join(os.path.commonprefix(list(stems)).rpartition("_")[:2])


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
