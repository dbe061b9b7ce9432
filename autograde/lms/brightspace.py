"""Brightspace (D2L): a folder for each hand-in, and the export of its grades."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from autograde.lms import times
from autograde.lms.origin import Origin, Person, one_person
from autograde.lms.people import fold
from autograde.lms.sheet import Sheet
from autograde.lms.system import (
    EMAIL,
    Claim,
    Download,
    Entry,
    Known,
    System,
    Upload,
    logins_in,
    number_in,
)

_DETAILS = r"(?:[^/]*/)*?((\d+)-\d+ - ([^/]+?) ?- "
_IN_FOLDER = re.compile(_DETAILS + r"((?:(?! - )[^/])+\d(?: ?[AP]M)?))/(.+)")
_FLAT = re.compile(_DETAILS + r"(\w+ \d+, \d{4} \d+ [AP]M)) - ([^/]+)")
_COLUMN = re.compile(r"(?i)(.*?) Points Grade(?:\s*<.*?MaxPoints:([\d.,]+).*>)?")
_IDS = ("OrgDefinedId", "Username")
_END = "End-of-Line Indicator"
_FOLDER_NUMBER = "Folder number"  # a column that the instructor adds, to tell namesakes apart


class Brightspace(System):
    name = "brightspace"
    download = "a Brightspace download"
    states_maximum = True
    grade_headings = ()
    unclear_advice = f'add a column "{_FOLDER_NUMBER}" with the first number of their folder'

    def claims(self, download: Download) -> list[Claim]:
        claims = [claim for path in download.paths if (claim := _claim(path))]
        own = [path for path in download.paths if re.fullmatch(r"([^/]*/)?index\.html", path)]
        own = sorted(set(own) - {claim.source for claim in claims})
        return claims and claims + [Claim(path, "", Origin(), "") for path in own]

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has(*_IDS) and (sheet.has(_END) or bool(self.titles(sheet)))

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            name = f"{sheet.under(row, 'First Name')} {sheet.under(row, 'Last Name')}".strip()
            number = number_in(sheet.under(row, _FOLDER_NUMBER))
            if logins := tuple(filter(None, logins_in(sheet, row, _IDS))):
                entries.append(
                    Entry(row, Person(name, "", sheet.under(row, *EMAIL), logins), number=number)
                )
        return entries

    def owners(self, entries: Sequence[Entry], known: Known) -> dict[Entry, list[str]]:
        """The sheet lacks the folders' numbers, so names have to do where nothing better is."""
        by_number = {origin.number: student for student, origin in known.items() if origin.number}
        owners = {e: [by_number[e.number]] if e.number in by_number else [] for e in entries}
        for of_folder, of_row in _CLUES:
            taken = {student for students in owners.values() for student in students}
            students = defaultdict(set)
            for student in known.keys() - taken:
                for clue in of_folder(known[student]):
                    students[clue].add(student)
            for entry in entries:
                fits = sorted({s for clue in of_row(entry.person) for s in students[clue]})
                has_folder = entry.number or any(known[s].number for s in owners[entry])
                # Mailed work has no number. It does not show that a folder is somebody else's.
                owners[entry] += [s for s in fits if not (has_folder and known[s].number)]
        return owners

    def titles(self, sheet: Sheet) -> dict[int, str]:
        found = map(_COLUMN.fullmatch, sheet.headings)
        return {column: match[1] for column, match in enumerate(found) if match}

    def maximum(self, sheet: Sheet, entry: Entry, column: int) -> float | None:
        match = _COLUMN.fullmatch(sheet.headings[column])
        return sheet.number_in_heading(match[2], column) if match and match[2] else None

    def for_import(self, sheet: Sheet, column: int) -> Sheet:
        cells = [list(row) for row in sheet.cells]
        cells[sheet.header][column] = re.sub(r"\s*<[^<]*>$", "", sheet.headings[column])
        return replace(sheet, cells=cells).keeping([*_IDS, _END], column)

    def steps(self, upload: Upload) -> list[str]:
        return [
            f'In the assignment, "Add Feedback Files": {upload.feedback_path}. They become draft '
            "feedback, for you to publish.",
            f'In Grades, "Import": {upload.sheet_path}. Students may see these grades at once.',
        ]


def _claim(path: str) -> Claim | None:
    if not (match := _FLAT.fullmatch(path) or _IN_FOLDER.fullmatch(path)):
        return None
    place, number, name, date, rest = match.groups()
    origin = replace(one_person(Brightspace.name, name, number, place), time=_time(date))
    doubt = "" if origin.time else f"The time in the folder's name cannot be read: {date}."
    return Claim(path, f"{name}_{number}", origin, rest, doubt=doubt)


def _time(text: str) -> datetime | None:
    """The time of day comes without its colon."""
    return times.parse_if_clear(re.sub(r" (\d{1,2})(\d\d)( ?[AP]M)?$", r" \1:\2\3", text))


def _words(name: str) -> list[str]:
    return sorted(filter(None, map(fold, re.split(r"[\s,_]+", name))))


def _known_logins(origin: Origin) -> list[str]:
    """From the sheet of an earlier assignment."""
    return [login for person in origin.people for login in person.logins]


def _numbers_in_name(origin: Origin) -> list[str]:
    """Some sites put the student's number after the name."""
    return [word for word in _words(origin.name) if not word.isalpha()]


def _name(origin: Origin) -> list[str]:
    """No clue for somebody whose login is known, since a row without it is a namesake's."""
    return [] if _known_logins(origin) else [" ".join(_words(origin.name))]


# What a folder and its row have in common, from the surest to the least sure.
_CLUES: list[tuple[Callable[[Origin], list[str]], Callable[[Person], Iterable[str]]]] = [
    (_known_logins, lambda row: row.logins[:1]),
    (_numbers_in_name, lambda row: map(fold, row.logins)),
    (_name, lambda row: [" ".join(_words(row.name))]),
]
