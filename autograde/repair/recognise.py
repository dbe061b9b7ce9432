"""Passes that tell which cell of the master each of the student's cells is."""

import re
from dataclasses import replace
from itertools import pairwise

from autograde.assignment.master import Master, Slot
from autograde.intake.statements import count_errors, split
from autograde.intake.work import Cell
from autograde.repair.draft import Draft, Laid

_STARTS_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]+[^\s#]")  # after any comments
_LONGEST_JOINED = 20_000  # characters; this bounds the work on a notebook of fragments


def update_earlier_wordings(master: Master, draft: Draft) -> Draft:
    """A read-only cell as an earlier release worded it holds nothing of the student's."""
    reworded = [slot for slot in master.slots if not slot.own]
    cells = []
    for laid in draft.cells:
        slot = next((slot for slot in reworded if slot.was_released_as(laid.cell.source)), None)
        cells.append(laid.edited(source=slot.released) if slot else laid)
    return draft.with_cells(cells)


def join_split_cells(master: Master, draft: Draft) -> Draft:
    """Undo splits in the middle of a function or another statement."""
    cells: list[Laid] = []
    joined = []
    for laid in draft.cells:
        if not cells or not _continues(cells[-1].cell, laid.cell):
            cells.append(laid)
            continue
        upper, lower = cells.pop().cell, laid.cell
        whole = replace(
            upper, source=f"{upper.source}\n{lower.source}", names=upper.names + lower.names
        )
        cells.append(Laid(None, whole))
        slot = _slot_of(master, whole)
        joined.append(slot.id if slot else "your own")
    return draft.with_cells(cells).noting("Split cells were joined", joined)


def recognise_by_id_or_text(master: Master, draft: Draft) -> Draft:
    """A cell is the master's if it has that cell's id, or else its very text."""
    known = {name for slot in master.slots for name in (slot.id, slot.cell_id)}
    grade_ids = (laid.cell.grade_id for laid in draft.cells)
    foreign = [name[:40] for name in grade_ids if name and name not in known]
    cells = (Laid(_slot_of(master, laid.cell), laid.cell) for laid in draft.cells)
    return draft.with_cells(cells).noting("Metadata from elsewhere was ignored", foreign)


def recognise_by_function(master: Master, draft: Draft) -> Draft:
    """An added cell that defines an exercise's function stands in for its lost answer cell."""
    taken = {laid.slot.id for laid in draft.cells if laid.slot}
    cells = []
    for laid in draft.cells:
        slot = laid.slot
        if slot is None and laid.cell.type == "code":
            homes = (master.answers.get(s.function) for s in split(laid.cell.source))
            slot = next((home for home in homes if home and home.id not in taken), None)
        if slot:
            taken.add(slot.id)
        cells.append(Laid(slot, laid.cell))
    return draft.with_cells(cells)


def recognise_reused_written_cells(master: Master, draft: Draft) -> Draft:
    """A copy of a written answer's cell, below another question's prompt, answers that one."""
    below = {upper.id: lower for upper, lower in pairwise(master.slots)}
    seen: list[str] = []
    cells = []
    for laid in draft.cells:
        slot = laid.slot
        if slot and slot.kind == "written" and slot.id in seen:
            expected = below.get(seen[-1])
            if expected and expected.kind == "written":
                slot = expected
        if slot:
            seen.append(slot.id)
        cells.append(Laid(slot, laid.cell))
    return draft.with_cells(cells)


def note_lost_metadata(master: Master, draft: Draft) -> Draft:
    """Name the cells that were recognised by something other than their grade id."""
    lost = [x.slot.id for x in draft.cells if x.slot and x.slot.id != x.cell.grade_id]
    return draft.noting("Cells without their metadata were recognised", lost)


def _continues(upper: Cell, lower: Cell) -> bool:
    if not upper.type == lower.type == "code" or len(upper.source) >= _LONGEST_JOINED:
        return False
    apart = count_errors(upper.source) + count_errors(lower.source)
    together = f"{upper.source}\n{lower.source}"
    if _STARTS_INDENTED.match(lower.source):
        return count_errors(together) <= apart
    return apart > 0 and count_errors(together) < apart


def _slot_of(master: Master, cell: Cell) -> Slot | None:
    by_name = {name: slot for slot in master.slots for name in (slot.cell_id, slot.id)}
    for name in cell.names:
        if name in by_name:
            return by_name[name]
    # Every written answer is released with the same text.
    by_text = {slot.released.strip(): slot for slot in master.slots if slot.kind != "written"}
    return by_text.get(cell.source.strip())
