"""A notebook part way through its repair: what every pass takes and returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from autograde.assignment.master import Slot
from autograde.intake.work import Cell


@dataclass(frozen=True)
class Laid:
    """A cell and its place in the master. `slot` is None for a cell that the student added."""

    slot: Slot | None
    cell: Cell

    @property
    def own(self) -> bool:
        """Whether the student wrote it."""
        return self.slot is None or self.slot.own

    def edited(self, *, type: str | None = None, source: str) -> "Laid":
        return Laid(self.slot, replace(self.cell, type=type or self.cell.type, source=source))


@dataclass(frozen=True)
class Change:
    """What a pass did, and the cells or functions that it did it to."""

    what: str
    names: tuple[str, ...]
    attention: bool = False


@dataclass(frozen=True)
class Draft:
    cells: tuple[Laid, ...]
    changes: tuple[Change, ...] = ()

    def with_cells(self, cells: Iterable[Laid]) -> "Draft":
        return Draft(tuple(cells), self.changes)

    def noting(self, what: str, names: Iterable[str], attention: bool = False) -> "Draft":
        """The draft with one more change on record, if there are any names."""
        change = Change(what, tuple(dict.fromkeys(names)), attention)
        return Draft(self.cells, (*self.changes, change)) if change.names else self


def as_released(slot: Slot) -> Laid:
    """The master's cell, as students receive it."""
    return Laid(slot, Cell(slot.cell_type, slot.released))
