"""Decide which of a submission's files is the notebook to grade."""

import base64
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograde.assignment.master import Master
from autograde.errors import Unreadable
from autograde.intake import reading
from autograde.intake.archive import File
from autograde.intake.statements import written_functions
from autograde.intake.work import Cell, Note, Work

MAX_CANDIDATES = 20
_MAX_HELPER_BYTES = 200_000


@dataclass(frozen=True)
class _Candidate:
    file: File
    cells: list[Cell]
    notes: list[Note]


def choose(master: Master, files: list[File], limit_mb: int) -> Work:
    """The work in a submission.

    Of several notebooks, the one with the most answers counts. A tie goes to the latest upload,
    then to the assignment's own file name, then to the last name in natural order. An automatic
    checkpoint counts only if nothing else has any answer.
    """
    expected = f"{master.name}.ipynb"
    files = sorted(files, key=lambda f: (f.name != expected, not _is_notebook(f), f.path))
    candidates: list[_Candidate] = []
    refusals: list[tuple[File, str]] = []
    likely = [file for file in files if _is_notebook(file) or _may_be_notebook(file)]
    scripts = [file for file in files if file.name.endswith(".py")]
    for group in (likely, scripts):
        if any(_answered(master, candidate.cells) for candidate in candidates):
            break
        for file in group[:MAX_CANDIDATES]:
            try:
                candidates += _read(master, file, limit_mb)
            except Unreadable as reason:
                refusals.append((file, f"{file.path} {reason}."))
    if not candidates:
        others = ", ".join(file.path for file in files[:5])
        raise Unreadable(refusals[0][1] if refusals else f"There is no notebook among: {others}.")

    def rank(candidate: _Candidate) -> tuple[object, ...]:
        file, answered = candidate.file, _answered(master, candidate.cells)
        natural = [int(p[:18]) if i % 2 else p for i, p in enumerate(re.split(r"(\d+)", file.path))]
        by_hand = not _is_checkpoint(file)
        return answered > 0, by_hand, answered, file.upload, file.name == expected, natural

    best = max(candidates, key=rank)  # of a merge conflict's equal sides, the first
    notes = list(best.notes)
    if best.file.path != expected:
        notes.append(
            Note(f"The notebook was found as {best.file.path}.", _is_checkpoint(best.file))
        )
    sources = [cell.source for cell in best.cells]
    for other in candidates:
        if [cell.source for cell in other.cells] != sources and not _is_checkpoint(other.file):
            rival = other.file.path if other.file != best.file else "the other side of the merge"
            text = f"{best.file.path} was graded, and not {rival}, which differs from it."
            notes.append(Note(text, attention=True))
    notes += [Note(why, attention=True) for file, why in refusals if _is_notebook(file)]

    folder = PurePosixPath(best.file.path).parent
    helpers = {
        file.name: base64.b64encode(file.read()).decode()
        for file in scripts[:MAX_CANDIDATES]
        if PurePosixPath(file.path).parent == folder and file.size <= _MAX_HELPER_BYTES
    }
    return Work(best.cells, helpers, notes)


def _read(master: Master, file: File, limit_mb: int) -> list[_Candidate]:
    if file.size > limit_mb * 2**20:
        raise Unreadable(f"is larger than {limit_mb} MB (the setting limits.notebook_mb)")
    if file.name.endswith(".py"):
        versions = [reading.read_script(file.read())]
        notes = [Note("A Python file was handed in, in place of the notebook.", attention=True)]
    else:
        versions, notes = reading.read_notebook(file.read())
    if not any(_belongs(master, cells) for cells in versions):
        raise Unreadable(f"does not belong to the assignment {master.name}")
    return [_Candidate(file, cells, notes) for cells in versions]


def _belongs(master: Master, cells: list[Cell]) -> bool:
    """Whether this is a notebook of this assignment at all."""
    text = "\n".join(cell.source for cell in cells)
    named = re.findall(r"""Checker\(["'](\w+)["']\)""", text)
    if named:
        return master.name in named
    return any(re.search(rf"\b(def {name}\b|{name} = )", text) for name in master.tests)


def _answered(master: Master, cells: list[Cell]) -> int:
    """How many exercises have an answer, in a cell of any type."""
    as_code = [Cell("code", cell.source) for cell in cells if "def " in cell.source]
    return len(written_functions(as_code) & set(master.tests))


def _is_notebook(file: File) -> bool:
    return ".ipynb" in file.name.lower()


def _may_be_notebook(file: File) -> bool:
    other = ".py .png .jpg .jpeg .gif .svg .csv .npy .npz .pyc .css .js .checks.json"
    return not file.name.lower().endswith(tuple(other.split()))


def _is_checkpoint(file: File) -> bool:
    return ".ipynb_checkpoints" in file.path
