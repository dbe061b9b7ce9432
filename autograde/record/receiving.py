"""Storing what a download and a sheet bring: hand-ins, people and times."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from autograde.errors import CourseError
from autograde.intake.arrivals import Arrival
from autograde.lms import Roster
from autograde.lms.matching import identify, merged
from autograde.lms.system import Known
from autograde.record import rosters
from autograde.record.hand_ins import with_hand_in, with_sheet_time
from autograde.record.record import Record
from autograde.record.results import HandIn, Result
from autograde.wording import listed


@dataclass
class Received:
    """What a download changed, by student."""

    new: list[str] = field(default_factory=list)
    replaced: dict[str, Result] = field(default_factory=dict)  # with the result as it was
    outdated: list[str] = field(default_factory=list)  # the download has older work than is stored
    warnings: list[str] = field(default_factory=list)


def store(
    record: Record, arrivals: Sequence[Arrival], times: Roster | None, force: bool
) -> Received:
    """Store the hand-ins. With `force`, each student's last one counts even if it is an old one."""
    by_student, received = _identified(record, arrivals), Received()
    known = record.listing().origins
    known = {s: known[s] for s in known if (r := record.results.get(s)) and r.hand_ins}
    for student, own in by_student.items():
        if own[-1].digest:
            origin = own[-1].origin
            known[student] = merged(known[student], origin) if student in known else origin
    stated: dict[str, datetime] = {}
    if times:
        stated, received.warnings = _times(record, times, known)

    changed = []
    for student in sorted({*by_student, *stated}):
        old = record.results.get(student)
        own = [arrival for arrival in by_student.get(student, []) if arrival.digest]
        new = _updated(record, old or Result(student), own, stated.get(student), force)
        if new != old:
            changed.append(new)
        if own:
            _note_change(received, old, new, own[-1].digest)
    record.results.put_all(changed)
    if times and not times.match(known).students:
        received.warnings.append(f"No row of {times.sheet.path.name} fits a submission.")
    elif times:
        rosters.add(record.assignment.course, record.assignment.name, times)
    return received


def store_sheet(record: Record, roster: Roster) -> list[str]:
    """Store the people of export's sheet, and its times where none is known. Returns warnings."""
    assignment, origins = record.assignment, record.listing().origins
    known = {r.student: origins[r.student] for r in record.results if r.hand_ins}
    matching = roster.match(known)
    if not matching.students and not matching.unclear:
        raise CourseError(
            f"No row of {roster.sheet.path.name} fits a submission of {assignment.name}. Is it the "
            "sheet of the same assignment as the download?"
        )
    has_deadline = assignment.name in assignment.course.settings.deadlines
    stated = _times(record, roster, known)[0] if has_deadline and roster.has_times else {}
    rosters.add(assignment.course, assignment.name, roster)

    instant, differing = assignment.course.settings.instant, []
    for result in record.results:
        if time := stated.get(result.student):
            if (own := result.hand_ins[-1].time) is None:
                record.results.put(with_sheet_time(result, time))
            elif instant(own).replace(second=0) != instant(time).replace(second=0):
                differing.append(result.student)
    if not differing:
        return []
    return [
        f"The sheet has another time than the graded work of: {listed(differing)}. If they handed "
        "in again, grade a new download. To take the sheet's times, run: course grade "
        f"{assignment.name} --times {roster.sheet.path}"
    ]


def _identified(record: Record, arrivals: Sequence[Arrival]) -> dict[str, list[Arrival]]:
    """The arrivals by the student that they are stored under."""
    listed = record.listing().origins
    stored = {student: listed[student] for student in listed if record.results.get(student)}
    by_student: dict[str, list[Arrival]] = {}
    for arrival in arrivals:
        student = identify(arrival.student, arrival.origin, stored)
        if student is None and (row := identify(arrival.student, arrival.origin, listed)):
            arrival = replace(arrival, origin=merged(listed[row], arrival.origin))
        by_student.setdefault(student or arrival.student, []).append(arrival)
    return by_student


def _updated(
    record: Record, result: Result, arrivals: list[Arrival], time: datetime | None, force: bool
) -> Result:
    """`result` with the arrivals. The sheet's `time` is that of the last of them."""
    if time and not arrivals:
        return with_sheet_time(result, time)
    last_of_each = {arrival.digest: arrival for arrival in arrivals}
    for arrival in (one for one in arrivals if last_of_each[one.digest] is one):
        is_last = arrival is arrivals[-1]
        is_readable = arrival.work is not None
        new = HandIn(arrival.digest, arrival.origin, is_readable, arrival.notes)
        new = replace(new, sheet_time=time) if is_last else new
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


def _times(record: Record, roster: Roster, known: Known) -> tuple[dict[str, datetime], list[str]]:
    """Each student's time, and warnings. A team's time is that of its last member."""
    students, times = roster.match(known).students, roster.times()
    instant = record.assignment.course.settings.instant
    in_order = sorted(times, key=lambda entry: instant(times[entry]))
    stated = {students[entry]: times[entry] for entry in in_order if entry in students}
    strays = [entry.label for entry in times if entry not in students]
    warnings = [f"These rows have a time but no submission: {listed(strays)}."] if strays else []
    return stated, warnings
