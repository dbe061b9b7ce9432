"""Passes that leave each of the master's cells there once, in its place."""

from collections.abc import Iterable
from itertools import chain

from autograde.assignment.master import Master, Slot
from autograde.intake.work import Cell
from autograde.repair.draft import Draft, Laid, as_released

_TOP = ""  # the section of the cells above any of the master's

Sections = dict[str, list[Laid]]


def put_cells_in_order(master: Master, draft: Draft) -> Draft:
    """The master's order. An added cell moves with the master's cell above it."""
    sections = _sections(master, draft)
    found = dict.fromkeys(laid.slot.id for laid in draft.cells if laid.slot)
    proper = [slot.id for slot in master.slots if slot.id in found]
    moved = [here for here, expected in zip(found, proper, strict=True) if here != expected]
    return draft.with_cells(_flat(sections)).noting("Moved cells were put back in order", moved)


def restore_released_cells(master: Master, draft: Draft) -> Draft:
    """Put back each read-only cell, and each answer cell that holds text in place of code.

    What the student wrote there follows as an added cell.
    """
    sections = _sections(master, draft)
    for slot in master.slots:
        if section := sections[slot.id]:
            cell = section[0].cell
            if not slot.own or (slot.kind == "answer" and cell.type != "code"):
                section[:1] = [as_released(slot), Laid(None, cell)]
    return draft.with_cells(_flat(sections))


def sort_out_duplicates(master: Master, draft: Draft) -> Draft:
    """The first copy keeps the place. A later one stays as an added cell if it says more."""
    first: dict[str, Cell] = {}
    cells, duplicated = [], []
    for laid in draft.cells:
        slot = laid.slot
        if slot and slot.id in first:
            duplicated.append(slot.id)
            if laid.cell.source.strip() not in (first[slot.id].source.strip(), slot.released):
                cells.append(Laid(None, laid.cell))
            continue
        if slot:
            first[slot.id] = laid.cell
        cells.append(laid)
    return draft.with_cells(cells).noting("Duplicated cells were sorted out", duplicated)


def drop_empty_added_cells(master: Master, draft: Draft) -> Draft:
    return draft.with_cells(laid for laid in draft.cells if laid.slot or laid.cell.source.strip())


def move_code_out_of_written_answers(master: Master, draft: Draft) -> Draft:
    """A written answer's cell that is still code becomes an added cell below an empty answer."""
    cells = []
    for laid in draft.cells:
        if laid.slot and laid.slot.kind == "written" and laid.cell.type == "code":
            cells += [as_released(laid.slot), Laid(None, laid.cell)]
        else:
            cells.append(laid)
    return draft.with_cells(cells)


def gather_written_answers(master: Master, draft: Draft) -> Draft:
    """Text below a written answer continues it. Text above it stands in for an empty one."""
    sections = _sections(master, draft)
    gathered = []
    for index, slot in enumerate(master.slots):
        if slot.kind != "written":
            continue
        answer = [laid.cell for laid in sections[slot.id] if laid.slot]
        nearby = [slot.id]
        if index > 0 and not _with_words(answer, slot):
            nearby.insert(0, master.slots[index - 1].id)
        strays = [laid.cell for name in nearby for laid in sections[name] if _is_added_text(laid)]
        if not answer and not strays:
            continue
        for name in nearby:
            sections[name] = [laid for laid in sections[name] if not _is_added_text(laid)]
        code = [laid for laid in sections[slot.id] if laid.slot is None]
        sections[slot.id] = [_written_answer(slot, answer + strays), *code]
        if _with_words(strays, slot):
            gathered.append(slot.id)
    what = "Text in nearby cells was taken as the written answer"
    return draft.with_cells(_flat(sections)).noting(what, gathered)


def restore_missing_cells(master: Master, draft: Draft) -> Draft:
    sections = _sections(master, draft)
    missing = {slot.id: [as_released(slot)] for slot in master.slots if not sections[slot.id]}
    return draft.with_cells(_flat(sections | missing)).noting(
        "Missing cells were restored", missing
    )


def _sections(master: Master, draft: Draft) -> Sections:
    """For each of the master's cells, in order: its copies, each with the added cells below it."""
    sections: Sections = {_TOP: []} | {slot.id: [] for slot in master.slots}
    current = _TOP
    for laid in draft.cells:
        if laid.slot:
            current = laid.slot.id
        sections[current].append(laid)
    return sections


def _flat(sections: Sections) -> Iterable[Laid]:
    return chain.from_iterable(sections.values())


def _is_added_text(laid: Laid) -> bool:
    return laid.slot is None and laid.cell.type != "code"


def _with_words(cells: list[Cell], slot: Slot) -> list[Cell]:
    return [cell for cell in cells if cell.source.strip() not in ("", slot.released)]


def _written_answer(slot: Slot, cells: list[Cell]) -> Laid:
    parts = _with_words(cells, slot)
    if not parts:
        return as_released(slot)
    pictures = {name: picture for part in parts for name, picture in part.pictures.items()}
    text = "\n\n".join(part.source for part in parts)
    return Laid(slot, Cell("markdown", text, pictures=pictures))
