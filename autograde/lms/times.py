"""Submission times from a sheet, since no LMS puts them in its download."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from dateutil import parser

from autograde.course import Course
from autograde.course.settings import Settings
from autograde.errors import CourseError
from autograde.lms.roster import Entry, Roster
from autograde.record.results import Results

_HEADINGS = (
    "Last modified (submission)",
    "Zuletzt geändert (Abgabe)",
    "submitted",
    "submitted at",
    "time",
)
_GERMAN = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
_GERMAN_DAYS = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"


class _Words(parser.parserinfo):
    MONTHS = [(*en, de) for en, de in zip(parser.parserinfo.MONTHS, _GERMAN.split(), strict=True)]
    WEEKDAYS = [
        (*en, de) for en, de in zip(parser.parserinfo.WEEKDAYS, _GERMAN_DAYS.split(), strict=True)
    ]
    JUMP = [*parser.parserinfo.JUMP, "Uhr"]


@dataclass(frozen=True)
class Times:
    roster: Roster
    by_entry: dict[Entry, datetime]


def read(path: Path, settings: Settings) -> Times:
    """Every time in the sheet. One that is unclear stops the run before anything is graded."""
    roster = Roster(path)
    sheet, found = roster.sheet, {}
    column = sheet.column(*_HEADINGS)
    if column is None:
        raise CourseError(f"{path} has no column of times. Call it submitted.")
    for entry in roster.entries:
        if (text := sheet.get(entry.row, column)).strip("-"):
            try:
                found[entry] = settings.instant(_parse(text))
            except (ValueError, OverflowError) as error:
                raise CourseError(
                    f"{sheet.where(entry.row, column)}: {text!r} cannot be used ({error}). "
                    "Write times as 2027-01-15 23:59."
                ) from None
    return Times(roster, found)


def _parse(text: str) -> datetime:
    if not (re.search(r"\d:\d\d", text) and re.search(r"\b\d{4}", text)):
        raise ValueError("it needs a four-digit year and a time of day")
    text = re.sub(r"(?:UTC|GMT)\s*(?=[+-]\d)", "", text)  # dateutil would invert these offsets
    words = _Words()
    for word in re.findall(r"(?<![A-Za-z])[A-Z]{3,5}\b", text):
        if not (words.utczone(word) or words.month(word) or words.weekday(word) is not None):
            raise ValueError("a zone's abbreviation can mean several things")
    numeric = re.search(r"(?<![\d./-])(\d{1,2})([./-])(\d{1,2})\2\d{4}", text)
    either = {int(numeric[1]), int(numeric[3])} if numeric and numeric[2] != "." else set()
    if len(either) == 2 and max(either) <= 12:
        raise ValueError("day and month could be either way round")
    return parser.parse(text, words, dayfirst=bool(numeric and numeric[2] == "."))


def apply(times: Times, results: Results) -> list[str]:
    """Store the times with the results. Returns warnings."""
    matches = times.roster.match(results)
    times.roster.remember(matches, results)
    # A team's time is that of its last member.
    dated = sorted(
        (time, matches[entry]) for entry, time in times.by_entry.items() if entry in matches
    )
    for time, student in dated:
        if result := results.get(student):
            results.put(replace(result, origin=replace(result.origin, time=time)))
    strays = [entry.label for entry in times.by_entry if entry not in matches]
    return [f"These rows have a time but no submission: {', '.join(strays)}."] if strays else []


def unknown(course: Course, name: str) -> list[str]:
    """A warning if lateness should cost points, but some times are not known."""
    if name not in course.settings.deadlines or not course.settings.late.percent_per_day:
        return []
    count = sum(r.status == "graded" and r.origin.time is None for r in Results(course, name))
    return [f"{count} submissions have no time, so no late penalty. Pass --times SHEET."] * (
        count > 0
    )
