"""Storing what a download and a sheet bring: hand-ins, people and times."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograde.errors import CourseError
from autograde.intake.arrivals import Arrival
from autograde.lms import Roster
from autograde.lms.matching import identify, merged
from autograde.lms.origin import Origin
from autograde.lms.system import Known
from autograde.record import rosters, sheet_times
from autograde.record.hand_ins import with_hand_in, with_sheet_time
from autograde.record.record import Record
from autograde.record.results import HandIn, Result, SheetTime


@dataclass
class Received:
    """What a download changed, by student."""

    new: list[str] = field(default_factory=list)
    replaced: dict[str, Result] = field(default_factory=dict)  # with the result as it was
    outdated: list[str] = field(default_factory=list)  # the download has older work than is stored
    retimed: list[str] = field(default_factory=list)  # each with the old time and the new
    warnings: list[str] = field(default_factory=list)


def store(
    record: Record, arrivals: Sequence[Arrival], times: Roster | None, force: bool
) -> Received:
    """Store the hand-ins. With `force`, each student's last one counts even if it is an old one."""
    origins, received = record.origins(), Received()
    by_student = _identified(record, arrivals, origins)
    known = _handed_in(record, origins)
    for student, own in by_student.items():
        if own[-1].digest:
            origin = own[-1].origin
            known[student] = merged(known[student], origin) if student in known else origin
    stated: dict[str, SheetTime] = {}
    if times:
        stated, received.warnings = sheet_times.by_student(record, times, known)

    changed = []
    for student in sorted({*by_student, *stated}):
        old = record.results.get(student)
        own = [arrival for arrival in by_student.get(student, []) if arrival.digest]
        new = _updated(record, old or Result(student), own, stated.get(student), force)
        if new != old:
            changed.append(new)
        received.retimed += _retimed(old, new)
        if own:
            _note_change(received, old, new, own[-1].digest)
    record.results.put_all(changed)
    if times and not times.match(known).students:
        received.warnings.append(f"No row of {times.sheet.path.name} fits a submission.")
    elif times:
        rosters.add(record.assignment.course, record.assignment.name, times)
    return received


def store_sheet(record: Record, roster: Roster) -> list[str]:
    """Store the people of export's sheet, and the times that are news. Returns warnings."""
    assignment, known = record.assignment, _handed_in(record, record.origins())
    matching = roster.match(known)
    if not matching.students and not matching.unclear:
        raise CourseError(
            f"No row of {roster.sheet.path.name} fits a submission of {assignment.name}. Is it the "
            "sheet of the same assignment as the download?"
        )
    dates = assignment.course.settings.deadlines.get(assignment.name)
    stated: dict[str, SheetTime] = {}
    if dates and dates.due and roster.has_times:
        stated, _ = sheet_times.by_student(record, roster, known)
    rosters.add(assignment.course, assignment.name, roster)
    return sheet_times.take_news(record, stated, roster)


def _handed_in(record: Record, origins: Known) -> dict[str, Origin]:
    return {result.student: origins[result.student] for result in record.results if result.hand_ins}


def _identified(
    record: Record, arrivals: Sequence[Arrival], origins: Known
) -> dict[str, list[Arrival]]:
    """The arrivals by the student that they are stored under."""
    stored = {result.student: origins[result.student] for result in record.results}
    by_student: dict[str, list[Arrival]] = {}
    for arrival in arrivals:
        student = identify(arrival.student, arrival.origin, stored)
        if student is None and (row := identify(arrival.student, arrival.origin, origins)):
            arrival = replace(arrival, origin=merged(origins[row], arrival.origin))
        by_student.setdefault(student or arrival.student, []).append(arrival)
    return by_student


def _updated(
    record: Record, result: Result, arrivals: list[Arrival], time: SheetTime | None, force: bool
) -> Result:
    """`result` with the arrivals. The sheet's `time` is that of the last of them."""
    if time and not arrivals:
        return with_sheet_time(result, time)
    last_of_each = {arrival.digest: arrival for arrival in arrivals}
    for arrival in (one for one in arrivals if last_of_each[one.digest] is one):
        is_last = arrival is arrivals[-1]
        is_readable = arrival.work is not None
        in_sheet = time if is_last else None
        new = HandIn(
            arrival.digest, arrival.origin, is_readable, arrival.notes, in_sheet, arrival.in_folder
        )
        if arrival.work:
            record.results.put_work(result.student, arrival.digest, arrival.work)
        before = result.counted
        result = with_hand_in(result, new, record.assignment.course.settings, force and is_last)
        if before and result.counted and before.digest != result.counted.digest:
            result = replace(result, failure="")
    return result


def _note_change(received: Received, old: Result | None, new: Result, digest: str) -> None:
    assert new.counted
    if not old or not old.counted:
        received.new.append(new.student)
    elif old.counted.digest != new.counted.digest:
        received.replaced[new.student] = old
    if digest not in (new.counted.digest, new.hand_ins[-1].digest):
        received.outdated.append(new.student)


def _retimed(old: Result | None, new: Result) -> list[str]:
    """The student, if the same work has been given another time."""
    if not (old and old.counted and new.counted and old.counted.digest == new.counted.digest):
        return []
    before, after = old.time_of(old.counted), new.time_of(new.counted)
    if not before or not after or before == after:
        return []
    return [f"{new.student} ({before:%Y-%m-%d %H:%M} to {after:%Y-%m-%d %H:%M})"]
