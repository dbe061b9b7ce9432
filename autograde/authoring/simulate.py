"""Simulated students, for the demo, the tests and the benchmark."""

import copy
import json
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograde import files
from autograde.assignment.master import Master

Notebook = dict[str, Any]

WRITTEN = "This is the written answer of a simulated student."


def answered(
    master: Master, release: Notebook, code: Mapping[str, str], text: str = WRITTEN
) -> Notebook:
    """The released notebook with `code` typed in by exercise, and `text` in the written answers."""
    notebook = copy.deepcopy(release)
    for slot, cell in zip(master.slots, notebook["cells"], strict=True):
        if typed := [
            code[name] for name in slot.exercises if slot.kind == "answer" and name in code
        ]:
            cell["source"] = "\n\n\n".join(dict.fromkeys(typed))
        elif slot.kind == "written" and text:
            cell["source"] = text
    return notebook


def model_code(master: Master) -> dict[str, str]:
    """The model solutions, as a student would have typed them."""
    return {
        name: "\n".join(line for line in slot.source.split("\n") if " SOLUTION" not in line)
        for name, slot in master.answers.items()
    }


def random_code(master: Master, rng: random.Random, mistakes: int) -> dict[str, str]:
    """Correct solutions in various styles, except for so many known mistakes."""
    code, exercises = model_code(master), master.key.exercises
    fallible = [name for name in code if exercises[name]._mistakes]
    wrong = rng.sample(fallible, min(mistakes, len(fallible)))
    for name in code:
        right = [code[name], *exercises[name]._alternatives]
        code[name] = rng.choice(
            list(exercises[name]._mistakes.values()) if name in wrong else right
        )
    return code


def hand_in(folder: Path, student: str, name: str, notebook: Notebook) -> None:
    """Save a notebook where nbgrader would collect it."""
    files.write(folder / student / name / f"{name}.ipynb", json.dumps(notebook, indent=1))
