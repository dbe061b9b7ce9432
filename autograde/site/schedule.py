"""The page with each assignment's dates. It shows nothing that concerns a single student."""

from datetime import datetime

from autograde import files
from autograde.course import Course
from autograde.course.settings import Settings
from autograde.site.pages import SCHEDULE, escaped, page_of


def write_page(course: Course) -> None:
    """Write it after the assignments' pages, to which it links. Without dates there is none."""
    path = course.root / f"{SCHEDULE}.md"
    if course.settings.deadlines.keys().isdisjoint(course.planned()):
        path.unlink(missing_ok=True)
    else:
        files.write(path, _page(course))


def shown(settings: Settings, time: datetime | None) -> str:
    """As in "Fri 15 Jan 2027, 23:59", in the course's time zone."""
    if time is None:
        return "–"
    local = settings.local(time)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M}"


def _page(course: Course) -> str:
    zone = course.settings.timezone.replace("_", " ")
    lines = ["# Schedule", "", f"Times are in the time zone {zone}.", ""]
    lines += ["| Assignment | Released | Due |", "|---|---|---|"]
    lines += [_row(course, name) for name in _in_order(course)]
    return "\n".join(lines) + "\n"


def _in_order(course: Course) -> list[str]:
    """By their first date, and then those that are out and have none."""
    first = {}
    for name, dates in course.settings.deadlines.items():
        if time := dates.release or dates.due:
            first[name] = course.settings.local(time).timestamp()
    names = [name for name in course.planned() if name in first or _is_out(course, name)]
    return sorted(names, key=lambda name: first.get(name, float("inf")))


def _is_out(course: Course, name: str) -> bool:
    return (course.root / f"{page_of(name)}.md").is_file()


def _row(course: Course, name: str) -> str:
    label = escaped(name)
    if _is_out(course, name):
        label = f"[{label}](</{page_of(name)}.md>)"
    dates = course.settings.deadlines.get(name)
    release, due = (dates.release, dates.due) if dates else (None, None)
    return f"| {label} | {shown(course.settings, release)} | {shown(course.settings, due)} |"
