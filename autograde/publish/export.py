"""Grades and feedback in the form that an LMS takes back."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograde.assignment.master import Master
from autograde.errors import CourseError
from autograde.files import zipped
from autograde.lms import Roster
from autograde.lms.people import fold
from autograde.lms.registry import system_of
from autograde.lms.system import MAXIMUM, Entry, Options
from autograde.publish.grades import Grade
from autograde.text import printable

__all__ = ["Export", "Options", "prepare"]


@dataclass(frozen=True)
class Export:
    """What to write, and what to tell the instructor."""

    files: dict[Path, bytes]
    exported: list[str]  # the students whose grade is in the sheet
    summary: str
    warnings: list[str]
    steps: list[str]


def prepare(
    roster: Roster,
    grades: Sequence[Grade],
    master: Master,
    feedback: Callable[[str], bytes],
    options: Options,
    out: Path,
) -> Export:
    """The sheet with each finished score, scaled to its maximum, and the zip of feedback."""
    by_student = {grade.student: grade for grade in grades}
    matches = roster.match({g.student: g.origin for g in grades if g.status != "missing"})
    if not matches:
        raise CourseError(
            f"No row of {roster.sheet.path.name} fits a submission of {master.name}. Is it the "
            "sheet of the same assignment as the download?"
        )
    column = _grade_column(roster, master, options)
    sheet = roster.sheet.with_decimals_of([column, roster.sheet.column(*MAXIMUM)])
    changes: dict[tuple[int, int], str | float] = {}
    listed, exported = defaultdict(list), []
    for entry in roster.entries:
        grade = by_student.get(matches.get(entry, ""))
        if grade is None:
            listed["In the sheet, but with no submission"].append(entry.label)
        elif grade.score is None:
            listed["Could not be read, so not graded"].append(entry.label)
        elif sheet.get(entry.row, column).upper() == "EX":
            listed["Excused in the sheet"].append(entry.label)
        elif grade.unmarked and not options.partial:
            listed["Still to be marked (run course mark, or pass --partial)"].append(entry.label)
        else:
            out_of = grade.max_score or 1
            top = options.maximum or _maximum(roster, entry, column) or out_of
            points = max(round(grade.score / out_of * top, 2), 0)
            if points > top and not roster.system.allows_extra_credit:
                listed["Filled in, but cut down to the maximum"].append(entry.label)
                points = top
            changes[entry.row, column] = points
            changes |= roster.system.beside_grade(sheet, entry, 100 * grade.score / out_of, options)
            if grade.unmarked:
                listed["Filled in, though not fully marked"].append(entry.label)
            exported.append(grade.student)
    for grade in grades:
        if grade.status != "missing" and grade.student not in matches.values():
            listed["Handed in, but with no row in the sheet"].append(grade.student)

    archive = out.with_name(f"{out.stem}-feedback.zip")
    pages = zipped(_feedback_files(grades, master, feedback, options))
    warnings = [f"{why} ({len(who)}): {printable('; '.join(who))}" for why, who in listed.items()]
    return Export(
        {out: sheet.written(changes, out.suffix), archive: pages},
        sorted(set(exported)),
        f"Filled in {len(exported)} of {len(roster.entries)} rows of the column "
        f"{sheet.headings[column]}.",
        warnings + roster.system.advice(options),
        [f"Sheet:    {out}", f"Feedback: {archive}"],
    )


def _feedback_files(
    grades: Sequence[Grade], master: Master, feedback: Callable[[str], bytes], options: Options
) -> Iterator[tuple[str, bytes]]:
    for grade in grades:
        if grade.status != "missing" and (options.partial or not grade.unmarked):
            system = system_of(grade.origin)
            for place in grade.origin.places or [grade.student]:
                yield system.feedback_path(place, master.name, options), feedback(grade.student)


def _grade_column(roster: Roster, master: Master, options: Options) -> int:
    sheet = roster.sheet
    titles = {
        i: m[1] for i, h in enumerate(sheet.headings) if (m := re.fullmatch(r"(.*?)\s*\(\d+\)", h))
    }
    wanted = [options.column] if options.column else [master.name, master.title]
    found = sheet.column(*wanted)
    if found is None and not options.column:
        found = roster.system.grade_column(sheet)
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
    top = roster.system.maximum(roster.sheet, entry, column)
    if not top and roster.system.states_maximum:
        raise CourseError(
            f"{roster.sheet.where(entry.row)}: the sheet gives no maximum grade above 0. Pass "
            "--maximum."
        )
    return top
