"""No LMS: a folder for each student, and a table that somebody typed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from autograde.errors import CourseError
from autograde.files import ARCHIVE_SUFFIXES
from autograde.lms.origin import Origin, Person
from autograde.lms.sheet import Sheet
from autograde.lms.system import EMAIL, LOGIN, Claim, Download, Entry, System, Upload, logins_in

_WORK = (".ipynb", *ARCHIVE_SUFFIXES)
_CHECKPOINTS = ".ipynb_checkpoints"


class Plain(System):
    name = ""
    download = "one folder a student"
    imports_xlsx = True

    def claims(self, download: Download) -> list[Claim]:
        wrapper = _wrapper(download)
        claims = []
        for path in download.paths:
            student, slash, rest = path.removeprefix(wrapper).partition("/")
            if not slash and (suffix := next(filter(student.endswith, _WORK), "")):
                student, rest = _owner(student.removesuffix(suffix), download.notebooks), student
            if not rest or not student or student.startswith("."):
                continue
            if rest.partition("/")[0] in download.other_assignments:
                rest = ""
            claims.append(Claim(path, student, Origin(), rest))
        _refuse_folders_of_folders(claims)
        own = f"{download.assignment}/"
        return [Claim(c.source, c.student, c.origin, c.path.removeprefix(own)) for c in claims]

    def recognises(self, sheet: Sheet) -> bool:
        return sheet.has(*LOGIN, *EMAIL, "id") and sum(map(bool, sheet.headings)) > 1

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            name = sheet.under(row, "Full name", "Vollständiger Name", "name")
            if logins := logins_in(sheet, row):
                person = Person(name, "", sheet.under(row, *EMAIL), logins)
                entries.append(Entry(row, person, number=sheet.under(row, "id", "student")))
        return entries

    def steps(self, upload: Upload) -> list[str]:
        return [
            f"The grades are in {upload.sheet_path}.",
            f"The feedback is in {upload.feedback_path}, with a folder for each student.",
        ]


def _owner(stem: str, notebooks: Sequence[str]) -> str:
    """Whose a file is that lies in no student's folder. Of several, each is as "ada_problem1"."""
    if len(notebooks) < 2:
        return stem
    if stem in notebooks:
        raise CourseError(
            f"It is not clear whose notebook {stem} is. Put each student's notebooks in "
            "FOLDER/STUDENT/, and give FOLDER."
        )
    own = max((name for name in notebooks if name in stem), key=len, default="")
    return stem.replace(own, "").strip("_- ")


def _wrapper(download: Download) -> str:
    """The folders around the whole class, as zipping a folder gives. Empty if there are none."""
    assignments = (download.assignment, *download.other_assignments)
    work = [path for path in download.paths if path.endswith(_WORK)] or download.paths
    wrapper = "".join(os.path.commonprefix(work).rpartition("/")[:2])
    if not wrapper or download.assignment in wrapper.split("/")[1:2]:  # STUDENT/NAME is nbgrader's
        return ""
    if len({path.partition("/")[0] for path in download.paths if "/" in path}) > 1:
        return ""
    parts = [path.removeprefix(wrapper).split("/") for path in download.paths]
    inner = {path[0] for path in parts if len(path) > 1 and path[0] != _CHECKPOINTS}
    loose = [path[0] for path in parts if len(path) == 1 and path[0].endswith(_WORK)]
    stems = {PurePosixPath(name).stem for name in loose}
    if inner.intersection(assignments) or stems.intersection(download.notebooks):
        return ""
    named = [name for name in loose if name.startswith(assignments)]
    if len(named) > 1 and not any(PurePosixPath(name).stem in assignments for name in named):
        raise CourseError(
            f"It is not clear whether {wrapper[:-1]} is one student or a class: it holds "
            f"{named[0]} and {named[1]}. If it is a class, give that folder itself."
        )
    return "" if named or len(inner) + len(loose) < 2 else wrapper


def _refuse_folders_of_folders(claims: list[Claim]) -> None:
    """A folder such as "late", which has notebooks in several folders and none of its own."""
    folders = defaultdict(set)
    for claim in claims:
        if claim.path.endswith(_WORK) and _CHECKPOINTS not in claim.path:
            folders[claim.student].add(claim.path.partition("/")[0] if "/" in claim.path else "")
    for student, inner in folders.items():
        if len(inner) > 1 and "" not in inner:
            raise CourseError(
                f"It is not clear whether {student} is one student or several: it holds the "
                f"folders {' and '.join(sorted(inner)[:2])}. If they are students, move them up "
                "beside it. If not, move the notebook that counts up into it. Nothing was graded."
            )
