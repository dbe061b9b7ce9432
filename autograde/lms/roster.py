"""Which row of an LMS's sheet, or of a plain roster, belongs to which student."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograde.errors import CourseError
from autograde.lms import times
from autograde.lms.origin import Origin
from autograde.lms.registry import SYSTEMS
from autograde.lms.sheet import Sheet, find_sheet
from autograde.lms.system import Entry, Known, System


@dataclass(frozen=True)
class Roster:
    """A sheet, the system that wrote it, and its people."""

    sheet: Sheet
    system: System
    entries: list[Entry]

    def match(self, known: Known) -> dict[Entry, str]:
        """The student that each row belongs to. Rows and students may be left over."""
        name = self.system.name
        own = {s: origin for s, origin in known.items() if name and origin.system == name}
        owners = self.system.owners(self.entries, own)
        by_login = defaultdict(set)
        for student in known.keys() - own.keys():
            for login in filter(None, [student, *(p.email for p in known[student].people)]):
                by_login[login.casefold()].add(student)

        matches = {}
        for entry in self.entries:
            logins = [*entry.logins, entry.person.lms_id if self.system.lasting_ids else ""]
            fits = owners[entry] or sorted({s for x in logins for s in by_login[x.casefold()]})
            if len(fits) > 1:
                raise CourseError(f"{self.sheet.where(entry.row)} fits both {' and '.join(fits)}.")
            if fits:
                matches[entry] = fits[0]
        return matches

    def described(self, known: Known) -> dict[str, Origin]:
        """The students that have rows, with what those say about the people behind them."""
        members = defaultdict(list)
        for entry, student in self.match(known).items():
            members[student].append(entry.person)
        return {s: self.system.described(known[s], people) for s, people in members.items()}

    def times(self) -> dict[Entry, datetime]:
        """Every time of submission, as stated. One that is unclear is an error."""
        sheet, found = self.sheet, {}
        column = sheet.column(*times.HEADINGS)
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
            f"{path} has no row of headings that can be used. It needs the LMS's own headings, or "
            "a column called student."
        )
    system = next(system for system in SYSTEMS if system.recognises(sheet))
    entries = system.entries(sheet)
    seen: dict[str, Entry] = {}
    for entry in entries:
        identity = entry.person.lms_id or entry.logins[0].casefold()
        if seen.setdefault(identity, entry) is not entry:
            raise CourseError(
                f"{sheet.where(entry.row)} and row {seen[identity].row + 1} are both for "
                f"{identity}. Remove one of them."
            )
    return Roster(sheet, system, entries)
