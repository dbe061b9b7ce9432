"""The times of submission in a sheet, and which of them to store."""

from autograde.course.settings import Settings
from autograde.lms import Roster
from autograde.lms.system import Known
from autograde.record.hand_ins import with_sheet_time
from autograde.record.record import Record
from autograde.record.results import HandIn, SheetTime
from autograde.wording import listed


def by_student(
    record: Record, roster: Roster, known: Known
) -> tuple[dict[str, SheetTime], list[str]]:
    """Each student's time, and warnings. A team's time is that of its last member."""
    students, times = roster.match(known).students, roster.times()
    instant = record.assignment.course.settings.instant
    in_order = sorted(times, key=lambda entry: instant(times[entry]))
    stated = {
        students[e]: SheetTime(times[e], roster.system.name) for e in in_order if e in students
    }
    strays = [entry.label for entry in times if entry not in students]
    if not strays:
        return stated, []
    return stated, [
        f"These rows have a time, but fit no submission: {listed(strays)}. Name students as the "
        "grades do. An email or a login works only once the LMS's own sheet has shown it."
    ]


def take_news(record: Record, stated: dict[str, SheetTime], roster: Roster) -> list[str]:
    """Take a time where there is none, or where it is later than in this system's last sheet."""
    moved, kept = [], []
    for result in (result for result in record.results if result.student in stated):
        last, new = result.hand_ins[-1], stated[result.student]
        shift = _shift(last, new, record.assignment.course.settings)
        is_newer_sheet = last.in_sheet and last.in_sheet.system == new.system and shift > 0
        if last.time is None or is_newer_sheet:
            record.results.put(with_sheet_time(result, new))
        if is_newer_sheet:
            moved.append(result.student)
        elif shift:
            kept.append(result.student)
    warnings = []
    if moved:
        warnings.append(
            f"The sheet has a later time than before, which now counts, for: {listed(moved)}. They "
            "handed in again, so make sure that you have graded the newest download."
        )
    if kept:
        warnings.append(
            f"The sheet has another time than the stored one, which stays, for: {listed(kept)}. Is "
            f"it an old sheet? If its times are right, run: course grade {record.assignment.name} "
            f"--times {roster.sheet.path}"
        )
    return warnings


def _shift(hand_in: HandIn, new: SheetTime, settings: Settings) -> int:
    """In whole minutes, since a spreadsheet may have dropped the seconds."""
    difference = settings.instant(new.time) - settings.instant(hand_in.time or new.time)
    return int(difference.total_seconds() / 60)
