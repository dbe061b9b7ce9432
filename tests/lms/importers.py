"""Stand-ins for each LMS's import. They apply the rules in docs/lms.md, with none of our code.

Each takes what an instructor would upload, and returns what the LMS would then hold.
"""

import csv
import io
import json
import re
from dataclasses import dataclass, field

import nbformat


def rows_of(data, encoding="utf-8-sig", delimiter=","):
    return list(csv.DictReader(io.StringIO(data.decode(encoding), newline=""), delimiter=delimiter))


@dataclass
class Moodle:
    """It skips a row above the maximum, and one whose grade record is newer than the worksheet."""

    id_column: str = "Identifier"
    grade_column: str = "Grade"
    maximum: float = 100
    grades: dict = field(default_factory=dict)
    feedback: dict = field(default_factory=dict)

    def upload_worksheet(self, data):
        for row in rows_of(data):
            number, text = re.search(r"\d+", row[self.id_column])[0], row[self.grade_column]
            is_stale = number in self.feedback
            if text and not is_stale and float(text.replace(",", ".")) <= self.maximum:
                self.grades[number] = float(text.replace(",", "."))

    def upload_zip(self, members):
        for path, content in members.items():
            if found := re.match(r"[^/]*_(\d+)_assignsubmission_file_?/", path):
                self.feedback[found[1]] = content.decode()


def canvas_gradebook(data, gradebook):
    """`gradebook` is by user id and column id. Every cell is applied, a blank one too."""
    changed = dict(gradebook)
    for row in rows_of(data):
        for heading, text in row.items():
            known = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID")
            if row["ID"] and heading not in (*known, "Section"):
                column = re.search(r"\((\d+)\)$", heading)
                assert column, f"{heading} would become a new assignment"
                changed[row["ID"], column[1]] = text
    return changed


def canvas_feedback(members, attachments):
    """`attachments` has the original names by user and attachment. Gives what students can open."""
    opened = {}
    for path, content in members.items():
        ids = tuple(part for part in path.rpartition("/")[2].split("_") if part.isdecimal())[:2]
        if attachments.get(ids, "").endswith(".ipynb"):
            notebook = json.loads(content)
            nbformat.validate(notebook)
            opened[ids[0]] = notebook["cells"][0]["outputs"][0]["data"]["text/html"]
        elif attachments.get(ids, "").endswith(".zip") and content.startswith(b"PK"):
            opened[ids[0]] = "a zip"
    return opened


def ilias_plugin(members, teams=False):
    """The marks from a status file inside the zip, and the feedback, by user or team."""
    [status] = [data for path, data in members.items() if path.split("/")[-1] == "status.csv"]
    rows = [row for row in rows_of(status) if row["update"] == "1"]
    assert {row["status"] for row in rows} <= {"notgraded", "passed", "failed"}
    marks = {row["team_id" if teams else "usr_id"]: (row["status"], row["mark"]) for row in rows}
    pattern = r"Team_(\d+)/[^/]+/." if teams else r"[^/]+_[^/]+_[^/]+_(\d+)/."
    return marks, sorted(found[1] for path in members if (found := re.search(pattern, path)))


def ilias_core(members):
    """The users who get feedback: those exactly three levels down."""
    paths = [path.split("/") for path in members]
    return sorted(path[1].rpartition("_")[2] for path in paths if len(path) == 3)


def blackboard(data, encoding, delimiter):
    """By username and column id."""
    if delimiter == ",":
        for line in data.decode(encoding).splitlines():
            assert re.fullmatch(r'"[^"]*"(,"[^"]*")*', line), "every field must be quoted"
    known = ("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability")
    grades = {}
    for row in rows_of(data, encoding, delimiter):
        for heading in row.keys() - known:
            column = re.search(r"\|(\d+)$", heading)
            assert column, f"{heading} would become a new text column"
            grades[row["Username"], column[1]] = row[heading]
    return grades


def brightspace_grades(data):
    """By username and item."""
    grades = {}
    for row in rows_of(data):
        assert list(row.items())[-1] == ("End-of-Line Indicator", "#")
        for heading in row.keys() - {"OrgDefinedId", "Username", "End-of-Line Indicator"}:
            assert heading.endswith(" Points Grade"), f"{heading} does not belong in an import"
            if row[heading]:
                item = heading.removesuffix(" Points Grade")
                grades[row["Username"].lstrip("#"), item] = float(row[heading])
    return grades


def brightspace_feedback(members, folders):
    """The users who get feedback: those with one of the download's folders at the root."""
    tops = [path.partition("/")[0] for path in members]
    return sorted(top.partition("-")[0] for top in tops if top in folders)
