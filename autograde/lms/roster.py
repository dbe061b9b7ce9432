"""An LMS's sheet or a plain roster, read: its people and their times."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograde.errors import CourseError
from autograde.lms import times
from autograde.lms.matching import Matching, match
from autograde.lms.registry import SYSTEMS
from autograde.lms.sheet import Sheet, find_sheet
from autograde.lms.system import Entry, Known, System


@dataclass(frozen=True)
class Roster:
    """A sheet, the system that wrote it, and its people."""

    sheet: Sheet
    system: System
    entries: list[Entry]

    def match(self, known: Known) -> Matching:
        return match(self.system, self.entries, known)

    @property
    def has_times(self) -> bool:
        return self.sheet.has(*self.system.time_headings)

    def times(self) -> dict[Entry, datetime]:
        """Every time of submission, as stated. One that is unclear is an error."""
        sheet, found = self.sheet, {}
        column = sheet.column(*self.system.time_headings)
        if column is None:
            raise CourseError(f"{sheet.path} has no column of times. Call it submitted.")
        for entry in self.entries:
            if (text := sheet.get(entry.row, column)).strip("-"):
                try:
                    found[entry] = times.parse(text)
                except ValueError as error:
                    raise CourseError(
                        f"{sheet.where(entry.row, column)}: {text!r} cannot be used ({error}). "
                        "Write times as 2027-01-15 23:59."
                    ) from None
        return found


def read_sheet(path: Path) -> Roster:
    """The sheet in a CSV or xlsx file, recognised by its headings."""
    sheet = find_sheet(path, lambda sheet: any(system.recognises(sheet) for system in SYSTEMS))
    if sheet is None:
        raise CourseError(
            f"{path} has no row of headings that can be used. It needs a column called student, or "
            "the LMS's own headings: switch the LMS to English, and download the sheet again."
        )
    system = next(system for system in SYSTEMS if system.recognises(sheet))
    entries = [e for e in system.entries(sheet) if e.person.lms_id or e.person.logins]
    seen: dict[str, Entry] = {}
    for entry in entries:
        first = seen.setdefault(entry.id.casefold(), entry)
        if first is not entry:
            raise CourseError(
                f"{sheet.where(entry.row)} and row {first.row + 1} are both for {entry.id}. "
                "Remove one of them."
            )
    return Roster(sheet, system, entries)
