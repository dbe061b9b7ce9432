"""The student versions of the assignments, kept from one build of the site to the next."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import autograde
import lib
from autograde import files
from autograde.course import Course
from autograde.errors import CourseError


@dataclass(frozen=True)
class Released:
    contents: dict[str, dict[str, bytes]]  # of each assignment on the site, by path
    unfinished: dict[str, str]  # why each of the other published ones is left off


def released(course: Course) -> Released:
    """The published assignments. An unfinished one is an error only if it is listed by name."""
    contents, unfinished = {}, {}
    for name in course.published():
        try:
            contents[name] = student_files(course, name)
        except CourseError as error:
            if course.settings.published != "all":
                raise CourseError(
                    f"{name} cannot go on the site: {error}\n"
                    "Mend it, or take it out of the list `published` in course.toml."
                ) from None
            unfinished[name] = str(error)
    return Released(contents, unfinished)


def student_files(course: Course, name: str) -> dict[str, bytes]:
    """What a student receives, by path. It is generated again when any of its sources changes."""
    kept = course.root / "_build" / "released" / name / f"{_digest(course, name)}.zip"
    if not kept.exists():
        from autograde.assignment import load, release  # nbgrader takes a second to load

        contents = release.student_files(load.load_assignment(course, name))
        shutil.rmtree(kept.parent, ignore_errors=True)
        files.write(kept, files.zipped(contents.items()))
    with zipfile.ZipFile(kept) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def _digest(course: Course, name: str) -> str:
    versions = [metadata.version(library) for library in ("nbgrader", "numpy", "scipy")]
    digest = hashlib.sha256(repr(versions).encode())
    for path in _sources(course, name):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(f"{path}\0".encode(errors="replace") + path.read_bytes())
    return digest.hexdigest()


def _sources(course: Course, name: str) -> Iterator[Path]:
    for settings in ("course.toml", "nbgrader_config.py", "autotests.yml", "_toc.yml"):
        yield course.root / settings
    yield course.solutions / f"{name}_key.py"
    yield from sorted((course.root / "chapters").glob("*.ipynb"))  # hints quote their headings
    for folder in (course.solutions / name, Path(lib.__path__[0]), Path(autograde.__path__[0])):
        yield from sorted(folder.rglob("*"))
