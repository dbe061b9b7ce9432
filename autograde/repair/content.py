"""Passes that leave in each cell what the student wrote, with the type that it calls for."""

import re
from urllib.parse import unquote

from autograde.assignment.master import Notebook
from autograde.assignment.slots import Slot
from autograde.intake.pictures import ATTACHMENT, linked
from autograde.intake.statements import count_errors, split, written_functions
from autograde.intake.work import Cell
from autograde.repair.draft import Draft, Laid

_SHORTEST_MERGED = 40  # characters; a student may well type a shorter cell's text


def note_changed_read_only_cells(master: Notebook, draft: Draft) -> Draft:
    changed = [
        laid.slot.id
        for laid in draft.cells
        if laid.slot and not laid.own and not _is_as_released(laid.cell, laid.slot)
    ]
    return draft.noting("Changed read-only cells were restored", changed)


def empty_untouched_read_only_cells(master: Notebook, draft: Draft) -> Draft:
    """A read-only cell with the text of one of the master's holds nothing of the student's."""
    released = {slot.released.strip() for slot in master.slots if slot.kind != "written"}
    return draft.with_cells(
        laid.edited(source="")
        if laid.is_read_only and laid.cell.source.strip() in released
        else laid
        for laid in draft.cells
    )


def remove_merged_text(master: Notebook, draft: Draft) -> Draft:
    """Take out the text of any read-only cell that was merged with another cell."""
    long = [s for s in master.slots if not s.own and len(s.released) > _SHORTEST_MERGED]
    found = {laid.slot.id for laid in draft.cells if laid.slot}
    cells = []
    for laid in draft.cells:
        source = laid.cell.source
        for slot in long:
            if not laid.is_given and (slot.id not in found or slot is laid.slot):
                source = source.replace(slot.released, "")
        cells.append(laid.edited(source=source))
    return draft.with_cells(cells)


def keep_additions_to_read_only_cells(master: Notebook, draft: Draft) -> Draft:
    """Reduce each read-only cell to what the student added to it."""
    return draft.with_cells(
        laid.edited(source=_additions(master, laid)) if laid.is_read_only else laid
        for laid in draft.cells
    )


def turn_written_answers_into_text(master: Notebook, draft: Draft) -> Draft:
    """A written answer in a code cell is text, unless it defines a function."""
    cells, retyped = [], []
    for laid in draft.cells:
        slot, cell = laid.slot, laid.cell
        if slot and slot.kind == "written" and cell.type == "code" and "def " not in cell.source:
            cells.append(laid.edited(type="markdown", source=cell.source))
            retyped.append(slot.id)
        else:
            cells.append(laid)
    return draft.with_cells(cells).noting("Cells of the wrong type were changed back", retyped)


def turn_functions_into_code(master: Notebook, draft: Draft) -> Draft:
    """A text cell is code if it alone defines an exercise, or is a helper and nothing else."""
    defined = written_functions([laid.cell for laid in draft.cells])
    cells, found = [], []
    for laid in draft.cells:
        source = laid.cell.source
        is_prompt = laid.is_given or laid.is_aside
        is_answer = master.is_ordinary and laid.slot and laid.slot.kind == "written"
        has_definition = re.search(r"^(def|class) ", source, flags=re.M)
        if laid.cell.type != "code" and has_definition and not is_prompt and not is_answer:
            code = re.sub(r"^```.*$", "", source, flags=re.M)
            only_here = written_functions([Cell("code", code)]) - defined
            is_all_code = code == source and not count_errors(code)
            if only_here & set(master.tests) or (only_here and is_all_code):
                cells.append(laid.edited(type="code", source=code))
                found += sorted(only_here)
                continue
        cells.append(laid)
    return draft.with_cells(cells).noting("Code in text cells was run as code", found)


def note_missing_pictures(master: Notebook, draft: Draft) -> Draft:
    lacking = [
        laid.slot.id
        for laid in draft.cells
        if laid.slot and laid.slot.kind == "written" and _lacks_a_picture(laid.cell)
    ]
    return draft.noting("A picture is missing or cannot be shown in", lacking, attention=True)


def _lacks_a_picture(cell: Cell) -> bool:
    names = [unquote(link.removeprefix(ATTACHMENT)) for link in linked(cell.source)]
    return any(name not in cell.pictures and not name.startswith("http") for name in names)


def _is_as_released(cell: Cell, slot: Slot) -> bool:
    return cell.type == slot.cell_type and cell.source.strip() == slot.released.strip()


def _additions(master: Notebook, laid: Laid) -> str:
    cell, slot = laid.cell, laid.slot
    assert slot
    if slot.cell_type != "code":
        given_lines = set(slot.released.split("\n")) - {""}
        return "\n".join(line for line in cell.source.split("\n") if line not in given_lines)
    if cell.type != "code":
        return cell.source
    given = {statement.code for statement in split(slot.released)}
    added = [statement for statement in split(cell.source) if statement.code not in given]
    if slot.kind == "experiment":  # one from an older release must not run as the student's code
        added = [statement for statement in added if statement.declares]
    elif master.is_ordinary:  # an edited assertion or a print must not disturb the real test
        added = [statement for statement in added if statement.declares or statement.sets]
    return "\n".join(statement.code for statement in added)
