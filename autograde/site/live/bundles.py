"""The files that a page's Python starts with. Each bundle is a zip, by a name that no one opens."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import autograde.check
import lib
from autograde import files
from autograde.assignment.key import load_key
from autograde.check import checks_file
from autograde.course import Course


def library() -> bytes:
    """`lib` and the checks."""
    contents = {"autograde/__init__.py": b""}
    for package in (lib, autograde.check):
        folder, prefix = Path(package.__path__[0]), package.__name__.replace(".", "/")
        for path in folder.rglob("*.*"):
            inner = path.relative_to(folder)
            if path.suffix != ".pyc" and inner.parts[0] != "page":  # which needs IPython
                contents[f"{prefix}/{inner.as_posix()}"] = path.read_bytes()
    return files.zipped(sorted(contents.items()))


def assignment(course: Course, name: str, contents: Mapping[str, bytes]) -> bytes:
    """A student's files, with hints that link to this site wherever it is published."""
    checks = checks_file.file_name(name)
    if checks in contents:
        document = json.loads(contents[checks])
        for exercise, section in load_key(course, name).sections("..").items():
            document["exercises"].get(exercise, {})["section"] = asdict(section)
        contents = {**contents, checks: json.dumps(document).encode()}
    return files.zipped(contents.items())
