"""Warnings about an assignment's class: where the facts may not be what they seem."""

from autograde.publish.policy import Policy
from autograde.record.people import ClassList, Listing
from autograde.record.record import Record
from autograde.wording import listed

_MOST_NAMES = 10  # in a warning that may concern the whole class


def doubts(record: Record, everyone: ClassList, policy: Policy) -> list[str]:
    name = record.assignment.name
    listing = everyone.assignments[name]
    rows = [f"It is not clear which work is that of {row}." for row in listing.doubts]
    folders = [
        f"The folder {one.folder} is {person.doubt}."
        for person in everyone.people
        for one in person.appearances
        if person.doubt and one.folder and one.assignment == name
    ]
    of_order = _out_of_order(record) + _drafts_again(record, listing)
    return rows + folders + policy.warnings + _undated(record, policy) + of_order


def _drafts_again(record: Record, listing: Listing) -> list[str]:
    students = [
        result.student
        for result in record.results
        if result.exported and listing.states.get(result.student) == "draft"
        if not result.hand_ins[-1].in_folder
    ]
    if not students or record.assignment.course.settings.count_drafts:
        return []
    return [
        f"Work that was exported before is now a draft, for: {listed(students)}. If the last sheet "
        "was an old one, export again with the newest."
    ]


def _undated(record: Record, policy: Policy) -> list[str]:
    """A warning if lateness should cost points, but some times are not known."""
    students = [
        result.student
        for result in record.results
        if result.counted and result.counted.is_readable and not result.time_of(result.counted)
    ]
    students = [student for student in students if student not in policy.waived]
    if not (students and policy.due and policy.settings.late.percent_per_day):
        return []
    return [
        f"No time is known, so no late penalty applies, for: {listed(students, _MOST_NAMES)}. "
        "Export takes the times from its sheet if that has them. Otherwise run: course grade "
        f"{record.assignment.name} --times SHEET"
    ]


def _out_of_order(record: Record) -> list[str]:
    """An LMS has one version for one time, so of two the one graded last may be the older."""
    students = []
    for result in record.results:
        downloaded = [one for one in result.hand_ins[-2:] if one.in_sheet and not one.in_folder]
        was_chosen = len({one.digest for one in result.hand_ins}) < len(result.hand_ins)
        if len(downloaded) == 2 and downloaded[0].time == downloaded[1].time and not was_chosen:
            students.append(result.student)
    if not students:
        return []
    return [
        f"Work was replaced though its time in the sheet is the same, for: {listed(students)}. If "
        "you graded an older download last, grade the newest one with --replace."
    ]
