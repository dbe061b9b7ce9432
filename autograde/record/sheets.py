"""Storing what an LMS's sheet says about the students."""

from dataclasses import replace
from datetime import datetime

from autograde.course import Course
from autograde.course.settings import Settings
from autograde.lms import Roster
from autograde.record.results import Results


def remember_people(roster: Roster, results: Results) -> None:
    """Store who is behind each submission, for extensions and for the term's totals."""
    stored = {result.student: result for result in results}
    known = {student: result.origin for student, result in stored.items()}
    for student, origin in roster.described(known).items():
        results.put(replace(stored[student], origin=origin))


def remember_times(roster: Roster, results: Results, settings: Settings) -> list[str]:
    """Store the people and their times. A team's is that of its last member. Returns warnings."""
    remember_people(roster, results)
    matches = roster.match({result.student: result.origin for result in results})
    dated: list[tuple[datetime, str]] = []
    strays = []
    for entry, time in roster.times().items():
        if entry in matches:
            dated.append((settings.instant(time), matches[entry]))
        else:
            strays.append(entry.label)
    for time, student in sorted(dated):
        if result := results.get(student):
            results.put(replace(result, origin=replace(result.origin, time=time)))
    return [f"These rows have a time but no submission: {', '.join(strays)}."] if strays else []


def unknown_times(course: Course, name: str) -> list[str]:
    """A warning if lateness should cost points, but some times are not known."""
    if name not in course.settings.deadlines or not course.settings.late.percent_per_day:
        return []
    count = sum(r.status == "graded" and r.origin.time is None for r in Results(course, name))
    if not count:
        return []
    return [f"{count} submissions have no time, so no late penalty. Pass --times SHEET."]
