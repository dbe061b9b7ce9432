"""Lay a student's work onto the master notebook.

Tests and read-only cells always come from the master. Every line that the student wrote is kept:
in its answer cell if that can be told, and otherwise as a cell of their own after the master cell
that it followed.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise

from autograde.assignment.master import Master, Slot
from autograde.intake.statements import split, written_functions
from autograde.intake.work import Cell, Note


@dataclass(frozen=True)
class Laid:
    """A cell of the repaired notebook. `slot` is None for a cell that the student added."""

    slot: Slot | None
    cell: Cell

    @property
    def own(self) -> bool:
        """Whether the student wrote it."""
        return self.slot is None or self.slot.own


@dataclass
class Repaired:
    cells: list[Laid] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)  # by exercise: the cell that counts

    @property
    def has_stray_text(self) -> bool:
        """Whether a written answer might be in a cell that the student added."""
        kinds = [laid.slot and laid.slot.kind for laid in self.cells]
        return any(
            laid.cell.type != "code" or "written" in kinds[max(i - 1, 0) : i + 2]
            for i, laid in enumerate(self.cells)
            if laid.slot is None
        )


def repair(master: Master, cells: list[Cell]) -> Repaired:
    return _Repair(master, cells).result


class _Repair:
    def __init__(self, master: Master, cells: list[Cell]) -> None:
        self.master, self.result = master, Repaired()
        self.by_name = {name: slot for slot in master.slots for name in (slot.cell_id, slot.id)}
        self.by_text = {s.released.strip(): s for s in master.slots if s.kind != "written"}
        self.below: dict[str | None, Slot] = {a.id: b for a, b in pairwise(master.slots)}
        self.found: dict[str, Cell] = {}
        self.extras: dict[str | None, list[Cell]] = defaultdict(list)  # by the slot above them
        self.happened: dict[str, list[str]] = defaultdict(list)  # what, to which cells

        cells = self._rejoin(cells)
        self.defined = written_functions(cells)
        self._sort(cells)
        self._gather_written()
        self._lay()
        self._find_definitions()
        for what, names in self.happened.items():
            names = list(dict.fromkeys(names))
            more = f" and {len(names) - 4} more" if len(names) > 4 else ""
            self.result.notes.append(Note(f"{what}: {', '.join(names[:4])}{more}."))

    def _rejoin(self, cells: list[Cell]) -> list[Cell]:
        """Undo splits in the middle of a function or another statement."""
        joined: list[Cell] = []
        for cell in cells:
            above = joined[-1] if joined else cell
            if joined and cell.type == above.type == "code" and len(above.source) < 20_000:
                indented = re.match(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]+[^\s#]", cell.source)
                both = f"{above.source}\n{cell.source}"
                apart = _errors(above.source) + _errors(cell.source)
                if (indented and _errors(both) <= apart) or (apart and _errors(both) < apart):
                    joined[-1] = replace(above, source=both, names=above.names + cell.names)
                    slot = self._identify(joined[-1])
                    self.happened["Split cells were joined"].append(slot.id if slot else "your own")
                    continue
            joined.append(cell)
        return joined

    def _identify(self, cell: Cell) -> Slot | None:
        for name in cell.names:
            if name in self.by_name:
                return self.by_name[name]
        return self.by_text.get(cell.source.strip())

    def _sort(self, cells: list[Cell]) -> None:
        """Give each cell to its slot, or to the extras below the last slot seen."""
        slots = [self._identify(cell) for cell in cells]
        claimed = {slot.id for slot in slots if slot}
        anchor, order = None, []
        for cell, slot in zip(cells, slots, strict=True):
            given = slot is not None and not slot.own
            own = self._own_part(cell, slot if given else None, slot)
            if slot is None and own.type == "code":
                homes = [self.master.answers.get(s.function) for s in split(own.source)]
                slot = next((home for home in homes if home and home.id not in claimed), None)
            if slot and slot.kind == "written" and slot.id in self.found:
                # A copy of an earlier answer, reused under the next question's prompt.
                below = self.below.get(anchor)
                slot = below if below and below.kind == "written" else slot
            if any(cell.names[:1]) and cell.names[0] not in self.by_name:
                self.happened["Metadata from elsewhere was ignored"].append(cell.names[0][:40])
            if slot is None:
                self._add_extra(anchor, own)
                continue
            claimed.add(slot.id)
            if slot.id not in cell.names[:1]:
                self.happened["Cells without their metadata were recognised"].append(slot.id)
            if slot.id in self.found:
                self.happened["Duplicated cells were sorted out"].append(slot.id)
                if own.source.strip() not in (self.found[slot.id].source.strip(), slot.released):
                    self._add_extra(slot.id, own)
            elif given or (slot.kind == "answer" and own.type != "code"):
                self.found[slot.id] = Cell(slot.cell_type, slot.released)
                self._add_extra(slot.id, own)
            else:
                self.found[slot.id] = own
            anchor = slot.id
            order.append(anchor)
            if given and (cell.source.strip(), cell.type) != (
                slot.released.strip(),
                slot.cell_type,
            ):
                self.happened["Changed read-only cells were restored"].append(slot.id)

        order = list(dict.fromkeys(order))
        proper = [slot.id for slot in self.master.slots if slot.id in order]
        if moved := [a for a, b in zip(order, proper, strict=True) if a != b]:
            self.happened["Moved cells were put back in order"] += moved

    def _own_part(self, cell: Cell, given: Slot | None, slot: Slot | None) -> Cell:
        """The cell without the master's text, and with the type that its content calls for."""
        source, kind = cell.source, cell.type
        if source.strip() in self.by_text and given:
            return replace(cell, source="")
        for other in self.master.slots:  # left over from a merge
            if not other.own and len(other.released) > 40:
                source = source.replace(other.released, "")
        if given and given.cell_type == "code":
            theirs = {statement.code for statement in split(given.released)}
            # An experiment from an older release must not be run as the student's own code.
            kept = [s for s in split(source) if s.declares or given.kind != "experiment"]
            parts = [statement.code for statement in kept if statement.code not in theirs]
            source = "\n".join(parts) if kind == "code" else source
        elif given:
            theirs = set(given.released.split("\n"))
            source = "\n".join(
                line for line in source.split("\n") if line not in theirs or not line
            )

        if slot and slot.kind == "written" and kind == "code" and "def " not in source:
            self.happened["Cells of the wrong type were changed back"].append(slot.id)
            kind = "markdown"
        elif kind != "code" and re.search(r"^def ", source, flags=re.M):
            code = re.sub(r"^```.*$", "", source, flags=re.M)
            lost = written_functions([Cell("code", code)]) - self.defined
            is_all_code = code == source and not _errors(code)
            if (lost & set(self.master.tests)) or (lost and is_all_code):
                self.happened["Code in text cells was run as code"] += sorted(lost)
                source, kind = code, "code"
        return replace(cell, type=kind, source=source)

    def _add_extra(self, anchor: str | None, cell: Cell) -> None:
        if cell.source.strip():
            self.extras[anchor].append(cell)

    def _gather_written(self) -> None:
        """Text below a written answer continues it. Text above it stands in for an empty one."""
        slots = self.master.slots
        for above, slot in zip([None, *slots], slots, strict=False):
            if slot.kind != "written":
                continue
            cell = self.found.get(slot.id, Cell("markdown", ""))
            if cell.type == "code":
                self.extras[slot.id].insert(0, cell)
                cell = Cell("markdown", "")
            empty = cell.source.strip() in ("", slot.released)
            anchors = [above.id, slot.id] if above and empty else [slot.id]
            strays = [extra for a in anchors for extra in self.extras[a] if extra.type != "code"]
            for anchor in anchors:
                self.extras[anchor] = [e for e in self.extras[anchor] if e.type == "code"]
            parts = [
                part for part in (cell, *strays) if part.source.strip() not in ("", slot.released)
            ]
            if parts:
                pictures = {name: p for part in parts for name, p in part.pictures.items()}
                text = "\n\n".join(part.source for part in parts)
                self.found[slot.id] = Cell("markdown", text, pictures=pictures)
            elif strays or slot.id in self.found:
                self.found[slot.id] = Cell("markdown", slot.released)
            if parts not in ([], [cell]):
                self.happened["Text in nearby cells was taken as the written answer"].append(
                    slot.id
                )

    def _lay(self) -> None:
        laid = [Laid(None, cell) for cell in self.extras[None]]
        for slot in self.master.slots:
            if slot.id not in self.found:
                self.happened["Missing cells were restored"].append(slot.id)
            laid.append(Laid(slot, self.found.get(slot.id, Cell(slot.cell_type, slot.released))))
            laid += [Laid(None, cell) for cell in self.extras[slot.id]]
        self.result.cells = laid

    def _find_definitions(self) -> None:
        """The last definition above an exercise's check counts, or else the very last."""
        cells = self.result.cells
        places = defaultdict(list)
        for index, laid in enumerate(cells):
            if laid.own and laid.cell.type == "code":
                for statement in split(laid.cell.source):
                    if not statement.blank:
                        places[statement.function].append((index, statement))
        position = {laid.slot.id: index for index, laid in enumerate(cells) if laid.slot}
        for name, test in self.master.tests.items():
            usable = [place for place in places[name] if not place[1].error] or places[name]
            above = [place for place in usable if place[0] < position[test.id]]
            home = position[self.master.answers[name].id]
            index = (above or usable)[-1][0] if usable else home
            self.result.code[name] = cells[index].cell.source
            if len({statement.code for _, statement in places[name]}) > 1:
                which = "last one above its check" if above else "last one"
                text = (
                    f"{name} is defined in more than one way. The {which} that parses was graded."
                )
                self.result.notes.append(Note(text, attention=True))
            elif index != home and all(place[0] != home for place in usable):
                self.happened["Answers were found outside their cells"].append(name)


def _errors(source: str) -> int:
    return sum(bool(statement.error) for statement in split(source))
