"""No LMS: a folder for each student, and a table that somebody typed."""

import re
from pathlib import PurePosixPath

from autograde.errors import CourseError
from autograde.lms.origin import Origin, Person
from autograde.lms.sheet import Sheet
from autograde.lms.system import EMAIL, LOGIN, Claim, Download, Entry, System, logins_in


class Plain(System):
    name = ""
    download = "one folder a student"

    def claims(self, download: Download) -> list[Claim]:
        wrapper = _wrapper(download)
        claims = []
        for path in download.paths:
            student, slash, rest = path.removeprefix(wrapper).partition("/")
            if not slash and re.search(r"\.(ipynb|zip)$", student):
                student, rest = student.rpartition(".")[0], student
            if not rest or not student or student.startswith("."):
                continue
            if rest.partition("/")[0] in download.other_assignments:
                rest = ""
            own_path = rest.removeprefix(f"{download.assignment}/")
            claims.append(Claim(path, student, Origin(), own_path))
        return claims

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has(*LOGIN, *EMAIL, "id") and sum(map(bool, sheet.headings)) > 1

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            name = sheet.under(row, "Full name", "Vollständiger Name", "name")
            if logins := logins_in(sheet, row):
                entries.append(Entry(row, Person(name, email=sheet.under(row, *EMAIL)), logins))
        return entries


def _wrapper(download: Download) -> str:
    """A single folder around the whole class, as zipping a folder gives. Empty if there is none."""
    assignments = (download.assignment, *download.other_assignments)
    parts = [path.split("/") for path in download.paths]
    inner = {path[1] for path in parts if len(path) > 2 and path[1] != ".ipynb_checkpoints"}
    loose = [path for path in parts if len(path) < 3 and path[-1].endswith((".ipynb", ".zip"))]
    if len({path[0] for path in parts}) != 1 or inner.intersection(assignments):
        return ""
    named = [path[-1] for path in loose if path[-1].startswith(assignments)]
    if len(named) > 1 and not any(PurePosixPath(name).stem in assignments for name in named):
        raise CourseError(
            f"It is not clear whether {parts[0][0]} is one student or a class: it holds "
            f"{named[0]} and {named[1]}. If it is a class, give that folder itself."
        )
    if named or len(inner) + len(loose) < 2:
        return ""
    return f"{parts[0][0]}/"
