"""`course update`."""

from collections.abc import Sequence
from pathlib import Path

import autograde
from autograde import files
from autograde.commands.terminal import say, warn
from autograde.course import Course
from autograde.errors import CourseError
from autograde.record.store import has_results
from autograde.upstream import receipt, source
from autograde.upstream.digest import digest
from autograde.upstream.plan import File, State, plan

_TO_WRITE = (State.NEW, State.OUTDATED)
_KEPT = {
    State.EDITED: "Kept, because you changed them",
    State.HELD: "Left alone, because you changed another part of the same assignment",
    State.DELETED: "Not brought back, because you deleted them",
}


def update(course: Course, dry_run: bool) -> None:
    """Every write is whole and the receipt comes last, so a second run finishes a killed one."""
    if (course.root / "autograde" / "cli.py").is_file() or course.root == source.template():
        raise CourseError(
            "This folder is the project itself, not a copy made by course init. "
            "Update it with git pull."
        )
    template = source.template()
    contents, given = source.contents(template), receipt.read(course.root)
    release = {path: digest(path, data) for path, data in contents.items()}
    planned = plan(course.root, given, release)
    changes = [file for file in planned if file.state in _TO_WRITE]

    _say_plan(planned, template, dry_run)
    _warn_about_assignments(course, changes)
    if dry_run:
        say("Nothing was changed. Run this again without --dry-run to update.")
        return
    for file in changes:
        files.write(course.root / file.path, contents[file.path])
    ours = [file.path for file in planned if file.state in (*_TO_WRITE, State.CURRENT)]
    receipt.write(course.root, given | {path: release[path] for path in ours})
    if changes:
        say(f"Updated to version {autograde.__version__}. Next: course book, and course release")
    else:
        say(f"There is nothing to bring in from version {autograde.__version__}.")


def _say_plan(planned: Sequence[File], template: Path, dry_run: bool) -> None:
    headings = {
        State.OUTDATED: "Would replace" if dry_run else "Replacing",
        State.NEW: "Would add" if dry_run else "Adding",
        State.RETIRED: "No longer part of the course, and yours to delete",
        **_KEPT,
    }
    for state, heading in headings.items():
        paths = [file.path for file in planned if file.state is state]
        if paths:
            say(f"{heading} ({len(paths)}):", "bold")
        for path in paths:
            say(f"  {path}")
            if state in _KEPT and (template / path).is_file():
                say(f"    compare with {template / path}")


def _warn_about_assignments(course: Course, changes: Sequence[File]) -> None:
    for name in sorted({file.assignment for file in changes if file.assignment}):
        if has_results(course, name):
            warn(f"{name} already has grades. After the update, run: course grade {name}")
        elif (course.classroom / "release" / name).is_dir():
            warn(f"{name} has been released, so students may be working on its earlier version.")
        elif name not in course.names() and course.settings.published == "all":
            warn(f"{name} is new, and course.toml publishes all assignments.")
