"""`course release`."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import autograde
from autograde import files
from autograde.assignment.load import Assignment, load_assignment
from autograde.assignment.pack import PACK, pack
from autograde.assignment.release import student_files
from autograde.commands.check import review
from autograde.commands.terminal import say, short, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.record import database
from autograde.record.cells import enter_cells
from autograde.record.lock import locked
from autograde.scoring.scorer import Scorer


def release(course: Course, name: str | None) -> None:
    """Write the student version of one assignment or of all published ones, and the pack."""
    published, target = course.published(), course.classroom / f"{PACK}.zip"
    chosen = [course.known(name)] if name else published
    contents, refused = {}, []
    for each in dict.fromkeys([*chosen, *published]):
        try:
            assignment = _checked(load_assignment(course, each), says_warnings=each in chosen)
            contents[each] = student_files(assignment)
        except CourseError as error:
            if each == name:
                raise
            refused.append(each)
            contents[each] = _in_pack(target, each)
            fate = "stays in the pack as it was" if contents[each] else "is left out of the pack"
            warn(f"{error}\n{each} {fate}.")
        if each in chosen and each not in refused:
            _write(assignment, contents[each])
    files.write(target, pack({n: contents[n] for n in published if contents[n]}, course.root))
    say(f"Student pack: {short(target)}")
    if name and name not in published:
        warn(f"{name} is not in the pack, because course.toml does not publish it yet.")
    if refused and not name:
        raise CourseError(f"Not released, for the reasons above: {', '.join(refused)}.")


def _checked(assignment: Assignment, says_warnings: bool) -> Assignment:
    """A check that has passed without a warning is not repeated until something changes."""
    passed = assignment.course.classroom / "checked" / assignment.name
    digest = _digest(assignment)
    if passed.is_file() and passed.read_text(errors="replace") == digest:
        return assignment
    say(f"Checking {assignment.name} ...")
    found = review(assignment, seeds=1)
    if found.problems:
        problems = "\n".join(found.problems)
        raise CourseError(f"{assignment.name} fails its check, so it was not released.\n{problems}")
    for warning in found.warnings if says_warnings else ():
        warn(warning)
    if not found.warnings:
        files.write(passed, digest)
    return assignment


def _digest(assignment: Assignment) -> str:
    key = assignment.key.path
    facts = [autograde.__version__, Scorer(assignment).digest, assignment.master.digest]
    text = key.read_bytes() if key.is_file() else b""
    return hashlib.sha256(json.dumps(facts).encode() + text).hexdigest()


def _in_pack(path: Path, name: str) -> dict[str, bytes]:
    """What the last pack had of an assignment."""
    folder = f"{PACK}/{name}/"
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        own = [member for member in archive.namelist() if member.startswith(folder)]
        return {member.removeprefix(folder): archive.read(member) for member in own}
    return {}


def _write(assignment: Assignment, contents: Mapping[str, bytes]) -> None:
    """Enter the cells in the gradebook, and write the release folder."""
    course = assignment.course
    folder = course.classroom / "release" / assignment.name
    with locked(course), database.opened(course) as book:
        enter_cells(book, assignment.master)
        for path, data in contents.items():
            files.write(folder / path, data)
    for notebook in assignment.master.notebooks:
        say(f"Released {short(folder / notebook.path.name)}")
    for old in folder.rglob("*"):
        if old.is_file() and old.relative_to(folder).as_posix() not in contents:
            warn(f"{short(old)} is not from this release, yet would go out with it.")
