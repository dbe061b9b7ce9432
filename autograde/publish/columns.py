"""Which column of a sheet takes an assignment's grades, and what they are out of."""

from autograde.assignment.master import Master
from autograde.errors import CourseError
from autograde.lms import Roster
from autograde.lms.people import fold
from autograde.lms.sheet import UnclearNumber
from autograde.lms.system import Entry


def grade_column(roster: Roster, master: Master, chosen: str | None) -> int:
    sheet, titles = roster.sheet, roster.system.titles(roster.sheet)
    wanted = [chosen] if chosen else [master.name, master.title]
    found = sheet.column(*wanted)
    if found is None and not chosen:
        found = sheet.column(*roster.system.grade_headings)
    if found is not None:
        return found
    fits = [i for i, title in titles.items() if fold(title) in map(fold, wanted)]
    if len(fits) == 1:
        return fits[0]
    if not fits and not chosen and len(titles) == 1:
        # The only assignment will do, unless it has grades, which may be those of something else.
        [only] = titles
        if not any(sheet.get(entry.row, only)[:1].isdigit() for entry in roster.entries):
            return only
    if not fits and len(set(titles.values())) == len(titles) > 0:
        choices = list(titles.values())
    else:
        choices = [sheet.headings[i] for i in fits or titles or range(len(sheet.headings))]
    raise CourseError(
        f"It is not clear which column of {sheet.path.name} takes the grades of {master.name}. "
        f"Pass --column with one of: {', '.join(map(repr, choices))}."
    )


def top_grade(roster: Roster, entry: Entry, column: int, chosen: float | None) -> float | None:
    """The sheet's maximum for one row, or else the one from --maximum."""
    where = roster.sheet.where(entry.row)
    try:
        stated = roster.system.maximum(roster.sheet, entry, column)
    except UnclearNumber:
        if not chosen:
            raise
        return chosen
    if stated and chosen and stated != chosen:
        raise CourseError(
            f"{where}: the sheet's maximum is {stated:g}, but --maximum is {chosen:g}. Leave out "
            "--maximum, or change the maximum in the LMS and download the sheet again."
        )
    if not stated and not chosen and (roster.system.states_maximum or _has_maxima(roster)):
        raise CourseError(f"{where}: the sheet gives no maximum grade above 0. Pass --maximum.")
    return stated or chosen


def _has_maxima(roster: Roster) -> bool:
    headings = roster.system.maximum_headings
    return any(roster.sheet.under(entry.row, *headings) for entry in roster.entries)
