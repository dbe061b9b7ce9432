"""Grades and feedback in the form that an LMS takes back."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from autograde.assignment.load import Assignment
from autograde.assignment.master import Master
from autograde.errors import CourseError
from autograde.lms.people import fold
from autograde.lms.roster import Entry, Roster
from autograde.publish.feedback import feedback_path
from autograde.publish.totals import Row
from autograde.record.results import Results

_GRADE = ("Grade", "Bewertung", "mark", "score", "points", "Punkte")
_MAXIMUM = ("Maximum Grade", "Bestwertung", "max_score", "maximum")


@dataclass(frozen=True)
class Options:
    column: str | None = None
    maximum: float | None = None
    partial: bool = False
    pass_percent: float | None = None
    feedback_folder: str | None = None


@dataclass
class Outcome:
    """How many rows were filled in, and who was left as they were, by reason."""

    heading: str
    filled: int = 0
    left: dict[str, list[str]] = field(default_factory=dict)

    def skip(self, reason: str, who: str) -> None:
        self.left.setdefault(reason, []).append(who)


def fill(
    roster: Roster, matches: Mapping[Entry, str], master: Master, rows: list[Row], options: Options
) -> Outcome:
    """Write each finished score into the sheet, scaled to its maximum. No other cell changes."""
    sheet, grades = roster.sheet, {row["student"]: row for row in rows}
    column = _grade_column(roster, master, options)
    outcome = Outcome(sheet.headings[column])
    comma = sheet.uses_decimal_comma([column, sheet.column(*_MAXIMUM)])
    for entry in roster.entries:
        row = grades.get(matches.get(entry, ""))
        if row is None or row["status"] == "missing":
            outcome.skip("In the sheet, but with no submission", entry.label)
        elif row["score"] is None:
            outcome.skip("Could not be read, so not graded", entry.label)
        elif sheet.get(entry.row, column).upper() == "EX":
            outcome.skip("Excused in the sheet", entry.label)
        elif row["unmarked"] and not options.partial:
            outcome.skip("Still to be marked (run course mark, or pass --partial)", entry.label)
        else:
            score, out_of = float(row["score"]), float(row["max_score"] or 1)
            top = options.maximum or _maximum(roster, entry, column) or out_of
            grade = max(round(score / out_of * top, 2), 0)
            if grade > top and roster.system == "moodle":  # which would skip the row
                outcome.skip("Filled in, but cut down to the maximum", entry.label)
                grade = top
            sheet.put(entry.row, column, grade, comma)
            if roster.system == "ilias":
                _complete_ilias(roster, entry, 100 * score / out_of, options.pass_percent)
            if row["unmarked"]:
                outcome.skip("Filled in, though not fully marked", entry.label)
            outcome.filled += 1
    for student, row in grades.items():
        if row["status"] != "missing" and student not in matches.values():
            outcome.skip("Handed in, but with no row in the sheet", str(student))
    return outcome


def feedback_files(
    master: Assignment, students: set[str], options: Options
) -> Iterator[tuple[str, bytes]]:
    """The entries of the feedback zip, named as each student's LMS expects."""
    name = f"{master.name}-feedback.html"
    top = options.feedback_folder or f"multi_feedback_{master.name}_0"
    if not re.fullmatch(r"[^/\\.][^/\\]*", top):
        raise CourseError("--feedback-folder takes the name of one folder, not a path.")
    for result in Results(master.course, master.name):
        if result.student in students and result.status != "missing":
            page = feedback_path(master, result.student).read_bytes()
            for place in result.origin.places or [result.student]:
                paths = {"canvas": f"{place}{name}", "ilias": f"{top}/{place}/{name}"}
                yield paths.get(result.origin.system, f"{place}/{name}"), page


def _grade_column(roster: Roster, master: Master, options: Options) -> int:
    sheet = roster.sheet
    # Canvas follows each title with its number, and would make a new assignment of an unknown one.
    titles = {
        i: m[1] for i, h in enumerate(sheet.headings) if (m := re.fullmatch(r"(.*?)\s*\(\d+\)", h))
    }
    wanted = [options.column] if options.column else [master.name, master.title]
    found = sheet.column(*wanted, *([] if options.column or roster.system == "canvas" else _GRADE))
    if found is not None:
        return found
    fits = [i for i, title in titles.items() if fold(title) in map(fold, wanted)]
    if len(fits) == 1:
        return fits[0]
    if not fits and not options.column:
        fits = list(titles)
        # The only assignment will do, unless it has grades, which may be those of something else.
        if len(fits) == 1 and not any(sheet.get(entry.row, fits[0]) for entry in roster.entries):
            return fits[0]
    headings = ", ".join(repr(sheet.headings[i]) for i in fits or range(len(sheet.headings)))
    raise CourseError(
        f"It is not clear which column of {sheet.path.name} takes the grades of {master.name}. "
        f"Pass --column with one of: {headings}."
    )


def _maximum(roster: Roster, entry: Entry, column: int) -> float | None:
    sheet = roster.sheet
    if roster.system == "canvas":
        # "Points Possible", in whatever language: the row above the students that has a number.
        above = [row for row in sheet.rows() if row < roster.entries[0].row]
        rows = [row for row in above if sheet.get(row, column)[:1].isdigit()]
        top = sheet.number(rows[0], column) if rows else None
    else:
        top = sheet.number(entry.row, sheet.column(*_MAXIMUM))
    if not top and roster.system in ("moodle", "canvas"):
        raise CourseError(
            f"{sheet.where(entry.row)}: the sheet gives no maximum grade above 0. Pass --maximum."
        )
    return top


def _complete_ilias(roster: Roster, entry: Entry, percent: float, passing: float | None) -> None:
    sheet = roster.sheet
    update, status = sheet.column("update"), sheet.column("status")
    if update is None:
        raise CourseError(
            f"{sheet.path.name} lacks the column update, without which ILIAS applies no row."
        )
    sheet.put(entry.row, update, "1")
    if passing is not None and status is not None:
        sheet.put(entry.row, status, "passed" if percent >= passing - 1e-9 else "failed")
