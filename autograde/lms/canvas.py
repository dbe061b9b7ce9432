"""Canvas: its flat download of submissions, and its gradebook."""

import re

from autograde.lms.origin import Origin, Person
from autograde.lms.sheet import Sheet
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

_FILE = re.compile(
    r"(?:[^/]*/)?(([^/]*?)(_LATE)?_(\d+)_(?:(\d+)_|(?=(?:text|link)\.html$)))([^/]+)"
)
_ANONYMOUS = re.compile(r"(?:[^/]*/)?((LATE_)?anon_([^_/]+)_(?:(\d+)_)?)([^/]+)")


class Canvas(System):
    name = "canvas"
    download = "a Canvas download"
    states_maximum = True

    def claims(self, download: Download) -> list[Claim]:
        if len({path.rpartition("/")[0] for path in download.paths}) > 1:
            return []  # a folder for each student, around names that happen to look like these
        return [claim for path in download.paths if (claim := _claim(path))]

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has("Student") and sheet.has("ID") and sheet.has("Section")

    def entries(self, sheet: Sheet) -> list[Entry]:
        return [
            Entry(
                row,
                Person(sheet.under(row, "Student"), number, sheet.under(row, *EMAIL)),
                logins_in(sheet, row),
            )
            for row in sheet.rows()
            if (number := number_in(sheet.under(row, "ID")))
        ]

    def grade_column(self, sheet: Sheet) -> int | None:
        return None  # Canvas would make a new assignment of a heading such as "Grade"

    def maximum(self, sheet: Sheet, entry: Entry, column: int) -> float | None:
        # "Points Possible", in whatever language: the row above the students that has a number.
        for row in sheet.rows():
            if number_in(sheet.under(row, "ID")):
                break
            if sheet.get(row, column)[:1].isdigit():
                return sheet.number(row, column)
        return None

    def feedback_path(self, place: str, assignment: str, options: Options) -> str:
        return f"{place}{assignment}-feedback.html"


def _claim(path: str) -> Claim | None:
    if match := _ANONYMOUS.fullmatch(path):
        name, (prefix, late, number, upload, rest) = "anon", match.groups()
    elif match := _FILE.fullmatch(path):
        prefix, name, late, number, upload, rest = match.groups()
    else:
        return None
    origin = Origin(name, Canvas.name, (Person(name, number),), (prefix,), late=bool(late))
    return Claim(path, f"{name}_{number}", origin, rest, int(upload or 0))
