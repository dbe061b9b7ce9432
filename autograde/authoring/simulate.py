"""Simulated students, for `course demo`, `course check`, the tests and the benchmark."""

import copy
import json
import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograde import files
from autograde.assignment.load import Assignment
from autograde.assignment.master import Master
from autograde.course import Course

Notebook = dict[str, Any]

WRITTEN = "This is the written answer of a simulated student."


def answered(
    master: Master, release: Notebook, code: Mapping[str, str], text: str = WRITTEN
) -> Notebook:
    """The released notebook with `code` typed in by exercise, and `text` in the written answers."""
    notebook = copy.deepcopy(release)
    for slot, cell in zip(master.slots, notebook["cells"], strict=True):
        typed = [code[name] for name in slot.exercises if name in code]
        if slot.kind == "answer" and typed:
            cell["source"] = "\n\n\n".join(dict.fromkeys(typed))
        elif slot.kind == "written" and text:
            cell["source"] = text
    return notebook


def model_code(master: Master) -> dict[str, str]:
    """The model solutions, by exercise."""
    return {name: slot.model_solution for name, slot in master.answers.items()}


def random_code(assignment: Assignment, rng: random.Random, mistakes: int) -> dict[str, str]:
    """Correct solutions in various styles, except for so many known mistakes."""
    code, exercises = model_code(assignment.master), assignment.key.exercises
    fallible = [name for name in code if exercises[name].mistakes]
    wrong = rng.sample(fallible, min(mistakes, len(fallible)))
    for name in code:
        if name in wrong:
            code[name] = rng.choice(list(exercises[name].mistakes.values())).source
        else:
            code[name] = rng.choice([code[name], *exercises[name].alternatives])
    return code


def hand_in(folder: Path, student: str, name: str, notebook: Notebook) -> None:
    """Save a notebook where nbgrader would collect it."""
    files.write(folder / student / name / f"{name}.ipynb", json.dumps(notebook, indent=1))


def simulated_class(
    assignment: Assignment, classroom: Path, notebooks: Mapping[str, Notebook]
) -> Assignment:
    """The assignment in a classroom of its own, free of policy, with `notebooks` handed in."""
    real = assignment.course
    settings = real.settings.model_copy(update={"deadlines": {}, "excused": {}})
    for student, notebook in notebooks.items():
        hand_in(classroom / "submitted", student, assignment.name, notebook)
    return replace(assignment, course=Course(real.root, classroom, settings))
