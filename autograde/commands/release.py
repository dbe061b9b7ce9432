"""`course release`."""

from autograde import files
from autograde.assignment.load import Assignment, load_assignment
from autograde.assignment.pack import PACK, pack
from autograde.assignment.release import student_files
from autograde.commands.terminal import progress, say, short, warn
from autograde.course import Course
from autograde.record import database
from autograde.record.lock import locked


def release(course: Course, name: str | None) -> None:
    """Write the student version of one assignment or of all published ones, and the pack."""
    chosen, published = [course.known(name)] if name else course.published(), course.published()
    contents = {}
    for each in progress(sorted({*chosen, *published}), "Releasing"):
        assignment = load_assignment(course, each)
        contents[each] = _write(assignment) if each in chosen else student_files(assignment)
    for each in chosen:
        say(f"Released {short(course.classroom / 'release' / each / f'{each}.ipynb')}")
    target = course.classroom / f"{PACK}.zip"
    files.write(target, pack({each: contents[each] for each in published}, course.root))
    say(f"Student pack: {short(target)}")
    if name and name not in published:
        warn(f"{name} is not in the pack, because course.toml does not publish it yet.")


def _write(assignment: Assignment) -> dict[str, bytes]:
    """Enter the cells in the gradebook, which may refuse a change, and write the release folder."""
    course = assignment.course
    folder = course.classroom / "release" / assignment.name
    with locked(course), database.opened(course) as book:
        contents = student_files(assignment, database.enter_cells(book, assignment))
        for path, data in contents.items():
            files.write(folder / path, data)
    for old in folder.rglob("*"):
        if old.is_file() and old.relative_to(folder).as_posix() not in contents:
            warn(f"{short(old)} is not from this release, yet would go out with it.")
    return contents
