"""What a sheet says of its exercises' points and numbers, and which cells that is said of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autograde.assignment.master import Master
from autograde.assignment.slots import Slot

POINTS = re.compile(r"(?<=[(\[])\s*(\d+(?:\.\d+)?) ?(point|pt|mark)s?\b", flags=re.I)
NUMBER = re.compile(r"^(?:#+ +|\*\*)(?:(exercise|question|problem) +)?(\d+)(?!\.?\d)", flags=re.I)

_BELOW_ANY_HEADING = 7
_LINES = re.compile(r"^```[\s\S]*?^```|^(?P<line>.+)$", flags=re.M)


@dataclass(frozen=True)
class Heading:
    """A line that states points, as "### 2. The loss (3 points)" does."""

    line: str
    cell: int  # its index in the notebook
    scored: tuple[Slot, ...]  # the cells below it, whose points add up to those that it states

    @property
    def series(self) -> str:
        """The word by which the text refers to it. Empty if it has no number."""
        found = NUMBER.match(self.line)
        return (found[1] or "exercise").lower() if found else ""

    @property
    def number(self) -> int:
        found = NUMBER.match(self.line)
        return int(found[2]) if found else 0

    @property
    def title(self) -> str:
        return _without_points(NUMBER.sub("", self.line))

    @property
    def level(self) -> int:
        return _level(self.line)


def headings(cells: Sequence[Slot]) -> list[Heading]:
    """Each one reaches to the next heading of its level. One whose sum is off is left out."""
    lines = [
        (index, line, _level(line))
        for index, cell in enumerate(cells)
        if cell.cell_type == "markdown" and not cell.own
        for match in _LINES.finditer(cell.released)
        if (line := match["line"]) and (POINTS.search(line) or _level(line) < _BELOW_ANY_HEADING)
    ]
    found = []
    for place, (index, line, level) in enumerate(lines):
        end = next((i for i, _, other in lines[place + 1 :] if other <= level), len(cells))
        scored = tuple(cell for cell in cells[index:end] if cell.points is not None)
        stated, total = POINTS.search(line), sum(cell.points or 0 for cell in scored)
        if stated and scored and round(total - float(stated[1]), 6) == 0:
            found.append(Heading(line, index, scored))
    return found


def labels(master: Master) -> dict[str, str]:
    """What a student can know each scored cell by, since an id may be just "cell-7a3f"."""
    found = {}
    for notebook in master.notebooks:
        prefix = f"{notebook.name}: " if len(master.notebooks) > 1 else ""
        above = ""
        for cell in notebook.cells:
            if cell.cell_type == "markdown" and not cell.own:
                lines = [match["line"] or "" for match in _LINES.finditer(cell.released)]
                above = [above, *(x for x in lines if _level(x) < _BELOW_ANY_HEADING)][-1]
            if cell.points is not None:
                found[cell.id] = prefix + _label(cell, _without_points(above))
    return found


def _label(cell: Slot, heading: str) -> str:
    if re.sub("[_-]", " ", cell.grade_id).casefold() == heading.casefold():
        return heading
    return f"{heading} ({cell.grade_id})" if heading else cell.grade_id


def _without_points(line: str) -> str:
    return re.split(r"[(\[]\s*\d", line)[0].strip("#*.: ")


def _level(line: str) -> int:
    hashes = re.match(r"(#{1,6}) ", line)
    return len(hashes[1]) if hashes else _BELOW_ANY_HEADING
