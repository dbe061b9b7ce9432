"""Canvas: its flat download of submissions, and its gradebook."""

import json
import re
from collections import defaultdict
from dataclasses import replace

from autograde.files import zipped
from autograde.lms.origin import Origin, Person, one_person
from autograde.lms.sheet import Sheet
from autograde.lms.system import (
    EMAIL,
    LOGIN,
    Claim,
    Download,
    Entry,
    System,
    Upload,
    logins_in,
    number_in,
)

_AFTER_NAME = r"(_LATE)?_(\d+)_(?:(\d+)_|(?=(?:text|link)\.html$)))(.+)"
_FILE = re.compile(r"((.*?)" + _AFTER_NAME)
_OF_NUMBERED_GROUP = re.compile(r"((\D*?_\d+)" + _AFTER_NAME)
_ANONYMOUS = re.compile(r"((LATE_)?anon_([^_]+)_(?:(\d+)_)?)(.+)")
_GROUP_WORD = re.compile(r"(?i)_|^(team|gro[eu]p|groupe|grupp?[eo]|equipe|pair)$")
_NAMES = ("Student", "LastName", "FirstName")
_IDENTITY = (*_NAMES, "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account")


class Canvas(System):
    name = "canvas"
    download = "a Canvas download"
    states_maximum = True
    excused = "EX"
    grade_headings = ()  # Canvas would make a new assignment of a heading such as "Grade"

    def claims(self, download: Download) -> list[Claim]:
        checkpoints = [path for path in download.paths if ".ipynb_checkpoints/" in path]
        paths = [path for path in download.paths if path not in checkpoints]
        if len({path.rpartition("/")[0] for path in paths}) > 1:
            return []  # a folder for each student, around names that happen to look like these
        groups = _numbered_groups(paths)
        claims = [claim for path in paths if (claim := _claim(path, groups))]
        attachments = [claim.upload for claim in claims if claim.upload]
        if not claims or len(set(attachments)) < len(attachments):
            return []  # the numbers are something else, such as a date
        return claims + [Claim(path, "", Origin(), "") for path in checkpoints]

    def joined(self, earlier: Origin, later: Origin) -> Origin:
        """Feedback goes to the last attachment that is a notebook, or failing that a zip."""
        best = max(later, earlier, key=lambda origin: (_is(origin, ".ipynb"), _is(origin, ".zip")))
        return replace(later, places=best.places, file_names=best.file_names)

    def recognises(self, sheet: Sheet) -> bool:
        has_own_columns = sheet.has(*_NAMES) and sheet.has("Section")
        return sheet.has("ID") and (has_own_columns or bool(self.titles(sheet)))

    def entries(self, sheet: Sheet) -> list[Entry]:
        entries = []
        for row in sheet.rows():
            if number := number_in(sheet.under(row, "ID")):
                name = ", ".join(filter(None, (sheet.under(row, part) for part in _NAMES)))
                logins = logins_in(sheet, row, [word for word in LOGIN if word != "student"])
                entries.append(Entry(row, Person(name, number, sheet.under(row, *EMAIL), logins)))
        return entries

    def maximum(self, sheet: Sheet, entry: Entry, column: int) -> float | None:
        # "Points Possible", in whatever language: the row above the students that has a number.
        for row in sheet.rows():
            if number_in(sheet.under(row, "ID")):
                break
            if sheet.get(row, column)[:1].isdigit():
                return sheet.number(row, column)
        return None

    def for_import(self, sheet: Sheet, column: int) -> Sheet:
        """Canvas would take an old or blank cell of another assignment for a change."""
        return sheet.keeping([*_IDENTITY, "Section"], column)

    def feedback(self, origin: Origin, page: bytes, upload: Upload) -> dict[str, bytes]:
        """Canvas gives the file the name of the student's own, so it has to be of the same kind."""
        stem = f"{upload.assignment}-feedback"
        name, content = f"{stem}.ipynb", _as_notebook(page)
        if _is(origin, ".zip"):
            name, content = f"{stem}.zip", zipped([(f"{stem}.html", page)])
        return {_with_ids_first(place, origin) + name: content for place in origin.places}

    def steps(self, upload: Upload) -> list[str]:
        return [
            f'In the gradebook, "Import": {upload.sheet_path}.',
            f'On the assignment\'s page, "Re-Upload Submissions": {upload.feedback_path}.',
        ]


def _numbered_groups(paths: list[str]) -> set[str]:
    """The words before a number that is part of a group's name, as in team_1_22_951_work.ipynb.

    The number could also be a student's whose file name starts with digits. But a student's name
    is one word, and is rarely that of several students.
    """
    numbers = defaultdict(set)
    for path in paths:
        if match := _OF_NUMBERED_GROUP.fullmatch(path.rpartition("/")[2]):
            word, _, number = match[2].rpartition("_")
            numbers[word].add(number)
    words = {word for word in numbers if not word.endswith("_LATE")}
    return {word for word in words if len(numbers[word]) > 1 or _GROUP_WORD.search(word)}


def _claim(path: str, groups: set[str]) -> Claim | None:
    file = path.rpartition("/")[2]
    group = _OF_NUMBERED_GROUP.fullmatch(file)
    if match := _ANONYMOUS.fullmatch(file):
        name, (prefix, late, number, upload, rest) = "anon", match.groups()
    elif match := group if group and group[2].rpartition("_")[0] in groups else _FILE.match(file):
        prefix, name, late, number, upload, rest = match.groups()
    else:
        return None
    origin = one_person(Canvas.name, name, number, prefix)
    origin = replace(origin, sequence=int(upload or 0), late=bool(late), file_names=(rest,))
    return Claim(path, f"{name}_{number}", origin, rest, origin.sequence)


def _is(origin: Origin, suffix: str) -> bool:
    return any(name.lower().endswith(suffix) for name in origin.file_names)


def _with_ids_first(place: str, origin: Origin) -> str:
    """Canvas takes the first two all-digit fields for the ids, so the name must have none."""
    if not place.startswith(origin.name):
        return place
    name = re.sub(r"(^|_)(?=\d+(_|$))", "-", origin.name)
    return name + place.removeprefix(origin.name)


def _as_notebook(page: bytes) -> bytes:
    """The page as a cell's output, where no text of the student's is taken for Markdown."""
    body = page.decode().partition("<main>")[2].rpartition("</main>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "# Your feedback is below. Running this cell would clear it.",
        "outputs": [output],
    }
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}  # or Jupyter would ask
    notebook = {"cells": [cell], "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()
