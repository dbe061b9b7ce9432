"""Assignments whose key is given as text."""

import json
import re
import shutil
from textwrap import dedent

from autograde import files
from autograde.assignment.key import load_key
from autograde.assignment.load import with_master
from autograde.authoring import verify
from autograde.course import Course
from tests.support import ROOT

NAME = "hw"
IMPORTS = "import numpy as np\nfrom autograde.key import *\n"
SETUP = f'import numpy as np\nfrom autograde.check import Checker\ncheck = Checker("{NAME}")'
MANUAL = (ROOT / "docs" / "keys.md").read_text("utf-8")
MANUALS_KEY = "\n\n".join(re.findall(r"^```python\n(.*?)^```", MANUAL, flags=re.M | re.S))


def key_of(root, text, settings="partial_credit = true"):
    files.write(root / "solutions" / f"{NAME}_key.py", IMPORTS + dedent(text))
    files.write(root / "solutions" / NAME / f"{NAME}.ipynb", "{}")
    files.write(root / "course.toml", settings)
    return load_key(Course.at(root), NAME)


def assignment_with(key, answers=None, setup=""):
    """Its master has the reference in each answer cell, except for those in `answers`."""
    cells = [_cell("setup", f"{SETUP}\n{setup}")]
    for name, exercise in key.exercises.items():
        source = (answers or {}).get(name, solution(exercise.reference))
        test = (
            f'check("{name}")\n### BEGIN HIDDEN TESTS\ncheck.hidden("{name}")\n### END HIDDEN TESTS'
        )
        cells.append(_cell(name, source, solution=True, locked=False))
        cells.append(_cell(f"{name}_check", test, grade=True, points=exercise.points))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    notebook |= {"nbformat": 4, "nbformat_minor": 5}
    files.write(key.course.solutions / NAME / f"{NAME}.ipynb", json.dumps(notebook))
    shutil.copy(ROOT / "nbgrader_config.py", key.course.root)
    return with_master(key)


def solution(code):
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def problems(key, answers=None, setup=""):
    assignment = assignment_with(key, answers, setup)
    return [one for name in key.exercises for one in verify.problems(assignment, name)]


def graded(key, name, source):
    return verify.grade_source(key.hidden(name), source)


def checked(key, name, source):
    return verify.grade_source(key.visible(name), source)


def _cell(name, source, **changes):
    meta = {"grade": False, "locked": True, "solution": False, "task": False, "schema_version": 3}
    metadata = {"nbgrader": meta | {"grade_id": name} | changes}
    cell = {"cell_type": "code", "id": name, "metadata": metadata, "source": source}
    return cell | {"outputs": [], "execution_count": None}
