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
from autograde.assignment.master import Master, Notebook
from autograde.assignment.release import student_notebook

Json = dict[str, Any]
HandIn = dict[str, Json]  # the notebooks of one student, by file name

WRITTEN = "This is the written answer of a simulated student."


def answered(
    master: Master | Notebook, release: Json, code: Mapping[str, str], text: str = WRITTEN
) -> Json:
    """The released notebook with `text` in the written answers, and `code` typed in.

    `code` is by keyed exercise, and for any other answer by its cell's id.
    """
    notebook, slots = copy.deepcopy(release), {slot.grade_id: slot for slot in master.slots}
    for cell in notebook["cells"]:
        slot = slots.get(cell["metadata"].get("nbgrader", {}).get("grade_id"))
        if slot and slot.kind == "answer":
            typed = [code[name] for name in slot.exercises or [slot.id] if name in code]
            cell["source"] = "\n\n\n".join(dict.fromkeys(typed)) or cell["source"]
        elif slot and slot.kind == "written" and text:
            cell["source"] = text
    return notebook


def hand_in_of(master: Master, code: Mapping[str, str], text: str = WRITTEN) -> HandIn:
    return {
        notebook.path.name: answered(notebook, json.loads(student_notebook(notebook)), code, text)
        for notebook in master.notebooks
    }


def model_code(master: Master) -> dict[str, str]:
    answers = [slot for slot in master.slots if slot.kind == "answer"]
    return {name: slot.model_solution for slot in answers for name in slot.exercises or [slot.id]}


def random_code(assignment: Assignment, rng: random.Random, mistakes: int) -> dict[str, str]:
    """Correct solutions in various styles, except for so many known mistakes.

    An answer that has no key has no known mistake either, so it is left out instead.
    """
    code, exercises = model_code(assignment.master), assignment.key.exercises
    fallible = [name for name in code if name not in exercises or exercises[name].mistakes]
    wrong = rng.sample(fallible, min(mistakes, len(fallible)))
    for name in (name for name in code if name in exercises):
        if name in wrong:
            code[name] = rng.choice(list(exercises[name].mistakes.values())).source
        else:
            code[name] = rng.choice([code[name], *exercises[name].alternatives])
    return {name: code[name] for name in code if name in exercises or name not in wrong}


def hand_in(folder: Path, student: str, name: str, notebooks: HandIn) -> None:
    """Save them where nbgrader would collect them."""
    for file_name, notebook in notebooks.items():
        files.write(folder / student / name / file_name, json.dumps(notebook, indent=1))


def simulated_class(
    assignment: Assignment, classroom: Path, hand_ins: Mapping[str, HandIn]
) -> Assignment:
    """The assignment in a classroom of its own, with `hand_ins` by student and no deadline."""
    real = assignment.course
    settings = real.settings.model_copy(update={"deadlines": {}, "excused": {}})
    for student, notebooks in hand_ins.items():
        hand_in(classroom / "submitted", student, assignment.name, notebooks)
    return replace(assignment, course=replace(real, classroom=classroom, settings=settings))
