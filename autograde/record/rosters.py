"""The people that an assignment's sheets have listed, stored as `classroom/rosters/NAME.json`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from autograde import files
from autograde.course import Course
from autograde.course.settings import Settings
from autograde.errors import CourseError
from autograde.lms import Roster
from autograde.lms.system import Entry, completed

FORMAT = 1

Rows = dict[str, list[Entry]]  # by the name of the system whose sheet they are from


@dataclass(frozen=True)
class _File:
    rows: Rows = field(default_factory=dict)
    format: int = FORMAT


_FILE = TypeAdapter(_File)


def load(course: Course, name: str) -> Rows:
    path = _path(course, name)
    try:
        stored = _FILE.validate_json(path.read_bytes()) if path.exists() else _File()
    except ValidationError:
        raise CourseError(f"{path} is damaged. Delete it, and export {name} again.") from None
    if stored.format > FORMAT:
        raise CourseError(f"{path} comes from a newer version of this program. Upgrade it.")
    return stored.rows


def add(course: Course, name: str, roster: Roster) -> None:
    """A person's new row takes the place of their old one. Nobody else is dropped."""
    rows = load(course, name)
    old = {entry.id: entry for entry in rows.get(roster.system.name, [])}
    new = [
        _in_place_of(old.get(entry.id, entry), entry, course.settings) for entry in roster.entries
    ]
    ids = {text for entry in new for text in (entry.id, *entry.person.logins)}
    rows[roster.system.name] = [entry for entry in old.values() if entry.id not in ids] + new
    files.write(_path(course, name), _FILE.dump_json(_File(rows)))


def change(course: Course, name: str, changed: Callable[[str, Entry], Entry | None]) -> None:
    """`changed` takes a system's name and a row, and gives the new row, or None to drop it."""
    if rows := load(course, name):
        rows = {
            system: [new for e in rows[system] if (new := changed(system, e))] for system in rows
        }
        files.write(_path(course, name), _FILE.dump_json(_File(rows)))


def _in_place_of(old: Entry, new: Entry, settings: Settings) -> Entry:
    """The new sheet may be an older one, or have fewer columns. An old email still links."""
    if old.time and new.time and settings.instant(new.time) < settings.instant(old.time):
        return old
    if new.group == new.id and new.person.logins:  # a team's row lists its members anew
        return new
    return replace(new, person=completed(old.person, new.person), number=new.number or old.number)


def _path(course: Course, name: str) -> Path:
    return course.classroom / "rosters" / f"{name}.json"
