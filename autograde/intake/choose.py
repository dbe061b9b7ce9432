"""Decide which of a submission's files is the notebook to grade."""

import base64
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograde.assignment.master import Master
from autograde.errors import OtherAssignment, Unreadable
from autograde.intake import pictures, reading
from autograde.intake.archive import File
from autograde.intake.statements import written_functions
from autograde.intake.work import Cell, Note, Work

MAX_CANDIDATES = 20

_MAX_HELPER_BYTES = 200_000
_CHECKER = re.compile(r"""Checker\(["'](\w+)["']\)""")
_NEVER_NOTEBOOKS = (
    *(".py", ".pyc", ".css", ".js", ".checks.json"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg"),
    *(".csv", ".npy", ".npz"),
)


@dataclass(frozen=True)
class _Candidate:
    file: File
    cells: list[Cell]
    notes: list[Note]
    answered: int  # how many exercises have an answer

    @property
    def sources(self) -> list[str]:
        return [cell.source for cell in self.cells]


@dataclass(frozen=True)
class _Refusal:
    file: File
    reason: Unreadable

    def __str__(self) -> str:
        return f"{self.file.path} {self.reason}."


def choose(master: Master, files: list[File], limit_mb: int) -> Work:
    """The work in a submission.

    Of several notebooks, the one with the most answers counts. A tie goes to the latest upload,
    then to the assignment's own file name, then to the last name in natural order. An automatic
    checkpoint counts only if nothing else has any answer.
    """
    expected = f"{master.name}.ipynb"
    files = sorted(files, key=lambda f: (f.name != expected, not _is_notebook(f), f.path))
    scripts = [file for file in files if _is_script(file)]
    candidates, refusals = _read_all(master, list(filter(_may_be_notebook, files)), limit_mb)
    if not any(candidate.answered for candidate in candidates):
        exports, refused_exports = _read_all(master, scripts, limit_mb)
        candidates += exports
        refusals += refused_exports
    if not candidates and refusals:
        first = refusals[0]
        if isinstance(first.reason, OtherAssignment) and _is_notebook(first.file):
            raise OtherAssignment(str(first), first.reason.name)
        raise Unreadable(str(first))
    if not candidates:
        raise Unreadable(f"There is no notebook among: {', '.join(f.path for f in files[:5])}.")

    # Of a merge conflict's equal sides, this takes the first.
    best = max(candidates, key=lambda candidate: _rank(candidate, expected))
    notes = list(best.notes)
    if best.file.path != expected:
        found = f"The notebook was found as {best.file.path}."
        notes.append(Note(found, attention=_is_checkpoint(best.file)))
    notes += _rival_notes(best, candidates)
    notes += [Note(str(r), attention=True) for r in refusals if _is_notebook(r.file)]
    helpers, damaged = _helpers(best.file, scripts)
    cells = [pictures.with_side_files(cell, best.file, files) for cell in best.cells]
    return Work(pictures.within_limit(cells), helpers, notes + damaged)


def _read_all(
    master: Master, files: list[File], limit_mb: int
) -> tuple[list[_Candidate], list[_Refusal]]:
    candidates, refusals = [], []
    for file in files[:MAX_CANDIDATES]:
        try:
            candidates += _read(master, file, limit_mb)
        except Unreadable as reason:
            refusals.append(_Refusal(file, reason))
    return candidates, refusals


def _read(master: Master, file: File, limit_mb: int) -> list[_Candidate]:
    if file.size > limit_mb * 2**20:
        raise Unreadable(f"is larger than {limit_mb} MB (the setting limits.notebook_mb)")
    if _is_script(file):
        versions = [reading.read_script(file.read())]
        notes = [Note("A Python file was handed in, in place of the notebook.", attention=True)]
    else:
        versions, notes = reading.read_notebook(file.read())
    if not any(_belongs(master, cells) for cells in versions):
        other = next(iter(_assignments_named(versions[0])), "")
        raise OtherAssignment(f"does not belong to the assignment {master.name}", other)
    return [_Candidate(file, cells, notes, _answered(master, cells)) for cells in versions]


def _rank(candidate: _Candidate, expected: str) -> tuple[object, ...]:
    file = candidate.file
    return (
        candidate.answered > 0,
        not _is_checkpoint(file),
        candidate.answered,
        file.upload,
        file.name == expected,
        _natural_order(file.path),
    )


def _natural_order(path: str) -> list[str | int]:
    """A key by which "v10" comes after "v9"."""
    return [int(part[:18]) if part.isdecimal() else part for part in re.split(r"(\d+)", path)]


def _rival_notes(best: _Candidate, candidates: list[_Candidate]) -> list[Note]:
    notes = []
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


def _helpers(notebook: File, scripts: list[File]) -> tuple[dict[str, str], list[Note]]:
    """The Python files beside the notebook, in base64, and a note on each that is damaged."""
    folder, helpers, notes = PurePosixPath(notebook.path).parent, {}, []
    for file in scripts[:MAX_CANDIDATES]:
        if PurePosixPath(file.path).parent == folder and file.size <= _MAX_HELPER_BYTES:
            try:
                helpers[file.name] = base64.b64encode(file.read()).decode()
            except Unreadable as reason:
                notes.append(Note(str(_Refusal(file, reason)), attention=True))
    return helpers, notes


def _assignments_named(cells: list[Cell]) -> list[str]:
    return [name for cell in cells for name in _CHECKER.findall(cell.source)]


def _belongs(master: Master, cells: list[Cell]) -> bool:
    """Whether this is a notebook of this assignment at all."""
    if named := _assignments_named(cells):
        return master.name in named
    text = "\n".join(cell.source for cell in cells)
    return any(re.search(rf"\b(def {name}\b|{name} = )", text) for name in master.tests)


def _answered(master: Master, cells: list[Cell]) -> int:
    """How many exercises have an answer, in a cell of any type."""
    as_code = [Cell("code", cell.source) for cell in cells if "def " in cell.source]
    return len(written_functions(as_code) & set(master.tests))


def _is_notebook(file: File) -> bool:
    return ".ipynb" in file.name.lower()


def _may_be_notebook(file: File) -> bool:
    return _is_notebook(file) or not file.name.lower().endswith(_NEVER_NOTEBOOKS)


def _is_script(file: File) -> bool:
    return file.name.endswith(".py")


def _is_checkpoint(file: File) -> bool:
    return ".ipynb_checkpoints" in file.path
