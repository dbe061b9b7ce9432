"""Decide which of a submission's files are the notebooks to grade."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from autograde.assignment.master import Master, Notebook
from autograde.errors import OtherAssignment, Unreadable
from autograde.intake import pictures, reading
from autograde.intake.archive import File
from autograde.intake.belonging import Recogniser, has_lines_of_its_own
from autograde.intake.own_files import own_files
from autograde.intake.statements import split, written_functions
from autograde.intake.work import Cell, Note, Work

MAX_CANDIDATES = 20  # for each notebook of the master

_NEVER_NOTEBOOKS = (
    *(".py", ".pyc", ".css", ".js", ".checks.json"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg"),
    *(".csv", ".npy", ".npz"),
)


@dataclass(frozen=True)
class _Candidate:
    file: File
    notebook: Notebook  # of the master
    cells: list[Cell]
    notes: list[Note]

    @cached_property
    def answered(self) -> int:
        return _answered(self.notebook, self.cells)

    @property
    def sources(self) -> list[str]:
        return [cell.source for cell in self.cells]


@dataclass(frozen=True)
class _Refusal:
    file: File
    reason: Unreadable

    def __str__(self) -> str:
        return f"{self.file.path} {self.reason}."


def choose(
    master: Master, files: list[File], limit_mb: int, recogniser: Recogniser | None = None
) -> Work:
    """The work in a submission.

    Of several copies of a notebook, the one with the most answers counts. A tie goes to the latest
    upload, then to the master's own file name, then to the last name in natural order. An automatic
    checkpoint counts only if nothing else has any answer.
    """
    expected = [notebook.path.name for notebook in master.notebooks]
    files = sorted(files, key=lambda f: (f.name not in expected, not _is_notebook(f), f.path))
    candidates, refusals = _candidates(recogniser or Recogniser(master), files, limit_mb)
    cells, notes, chosen = list[Cell](), [], []
    for notebook in master.notebooks:
        if copies := [candidate for candidate in candidates if candidate.notebook is notebook]:
            # Of a merge conflict's equal sides, this takes the first.
            best = max(copies, key=_rank) if len(copies) > 1 else copies[0]
            notes += _notes_on_choice(best, copies)
            cells += _cells_of(best, files)
            chosen.append(best.file)
    notes += [Note(str(r), attention=True) for r in refusals if _is_notebook(r.file)]
    kept, of_files = own_files(master, chosen[0], [f for f in files if not _is_notebook(f)])
    return Work(pictures.within_limit(cells), kept, notes + of_files)


def _candidates(
    recogniser: Recogniser, files: list[File], limit_mb: int
) -> tuple[list[_Candidate], list[_Refusal]]:
    """At least one. Only functions that a key grades can be told from the rest of a script."""
    master = recogniser.master
    possible = [f for f in files if _may_be_notebook(f) and f.path not in master.side_files]
    candidates, refusals = _read_all(recogniser, possible, limit_mb)
    is_keyed = not any(notebook.is_ordinary for notebook in master.notebooks)
    scripts = [file for file in files if is_keyed and _is_script(file)]
    if scripts and not any(candidate.answered for candidate in candidates):
        exports, refused_exports = _read_all(recogniser, scripts, limit_mb)
        candidates += exports
        refusals += refused_exports
    if not candidates and refusals:
        first = refusals[0]
        if isinstance(first.reason, OtherAssignment) and _is_notebook(first.file):
            raise OtherAssignment(str(first), first.reason.name)
        raise Unreadable(str(first))
    if not candidates:
        raise Unreadable(f"There is no notebook among: {', '.join(f.path for f in files[:5])}.")
    return candidates, refusals


def _read_all(
    recogniser: Recogniser, files: list[File], limit_mb: int
) -> tuple[list[_Candidate], list[_Refusal]]:
    candidates, refusals = [], []
    for file in files[: MAX_CANDIDATES * len(recogniser.master.notebooks)]:
        try:
            candidates += _read(recogniser, file, limit_mb)
        except Unreadable as reason:
            refusals.append(_Refusal(file, reason))
    return candidates, refusals


def _read(recogniser: Recogniser, file: File, limit_mb: int) -> list[_Candidate]:
    if file.size > limit_mb * 2**20:
        raise Unreadable(f"is larger than {limit_mb} MB (the setting limits.notebook_mb)")
    if _is_script(file):
        versions = [reading.read_script(file.read())]
        notes = [Note("A Python file was handed in, in place of the notebook.", attention=True)]
    else:
        versions, notes = reading.read_notebook(file.read())
    notebook = recogniser.notebook_of(file.name, [cell for cells in versions for cell in cells])
    return [_Candidate(file, notebook, cells, notes) for cells in versions]


def _cells_of(chosen: _Candidate, files: list[File]) -> Iterator[Cell]:
    """With the pictures that the student's own text links to."""
    given = {cell.released for cell in chosen.notebook.cells}
    for cell in chosen.cells:
        if cell.source not in given:
            cell = pictures.with_side_files(cell, chosen.file, files)
        yield replace(cell, notebook=chosen.notebook.name)


def _rank(candidate: _Candidate) -> tuple[object, ...]:
    file = candidate.file
    return (
        candidate.answered > 0,
        not _is_checkpoint(file),
        candidate.answered,
        file.upload,
        file.name == candidate.notebook.path.name,
        _natural_order(file.path),
    )


def _natural_order(path: str) -> list[str | int]:
    """A key by which "v10" comes after "v9"."""
    return [int(part[:18]) if part.isdecimal() else part for part in re.split(r"(\d+)", path)]


def _notes_on_choice(best: _Candidate, candidates: list[_Candidate]) -> list[Note]:
    notes = list(best.notes)
    if best.file.path != best.notebook.path.name:
        found = f"The notebook was found as {best.file.path}."
        notes.append(Note(found, attention=_is_checkpoint(best.file)))
    for other in candidates:
        if other.sources != best.sources and not _is_checkpoint(other.file):
            rival = other.file.path
            if other.file == best.file:
                rival = "the other side of the merge"
            elif rival == best.file.path:
                rival = "another upload of that name"
            text = f"{best.file.path} was graded, and not {rival}, which differs from it."
            notes.append(Note(text, attention=True))
    return notes


def _answered(notebook: Notebook, cells: list[Cell]) -> int:
    """How many exercises have an answer, in a cell of any type."""
    if notebook.is_ordinary:
        stubs = {slot.grade_id: slot.released.strip() for slot in notebook.slots if slot.own}
        own = [cell for cell in cells if cell.grade_id in stubs and not cell.is_untouched]
        changed = {cell.grade_id for cell in own if cell.source.strip() != stubs[cell.grade_id]}
        return len(changed) or int(has_lines_of_its_own(notebook, cells))
    given = {slot.released for slot in notebook.cells}
    code = [Cell("code", c.source) for c in cells if c.type == "code" or "def " in c.source]
    variables = {
        v
        for c in code
        if c.source not in given
        for s in split(c.source)
        if not s.declares
        for v in s.sets
    }
    return len((written_functions(code) | variables) & set(notebook.tests))


def _is_notebook(file: File) -> bool:
    return ".ipynb" in file.name.lower()


def _may_be_notebook(file: File) -> bool:
    return _is_notebook(file) or not file.name.lower().endswith(_NEVER_NOTEBOOKS)


def _is_script(file: File) -> bool:
    return file.name.endswith(".py")


def _is_checkpoint(file: File) -> bool:
    return ".ipynb_checkpoints" in file.path
