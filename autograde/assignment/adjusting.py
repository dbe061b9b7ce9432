"""Apply a course's table `[exercises.NAME]` to a master: drop, reweight, void or make a bonus."""

import copy
import difflib
from collections.abc import Mapping
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from autograde.assignment.master import Master, Notebook
from autograde.assignment.sheet import Sheet
from autograde.assignment.slots import Slot, text_digest
from autograde.course.settings import ExerciseRule
from autograde.errors import CourseError


@dataclass(frozen=True)
class Plan:
    sheets: Mapping[str, Sheet]  # by notebook

    def edited(self, notebook: Notebook, source: NotebookNode) -> NotebookNode:
        """A student may have begun with a cell's old text, so that is noted in its metadata."""
        document, texts = copy.deepcopy(source), self.sheets[notebook.name].texts
        for index, text in texts.items():
            cell, slot = document.cells[index], notebook.cells[index]
            if text != cell.source:
                earlier = [*cell.metadata.get("earlier_texts", ()), text_digest(slot.released)]
                cell.source, cell.metadata["earlier_texts"] = text, earlier
        document.cells = [document.cells[index] for index in texts]
        return document

    def weighted(self, edited: Master) -> Master:
        """The master of the edited notebooks, with each cell's weight and its first id."""
        notebooks, dropped, warnings = [], [], list[str]()
        for notebook in edited.notebooks:
            sheet = self.sheets[notebook.name]
            before = sheet.notebook.cells
            pairs = zip(notebook.cells, (before[index] for index in sheet.texts), strict=True)
            cells = [_like(cell, sheet.kept.get(old.id, old)) for cell, old in pairs]
            notebooks.append(replace(notebook, cells=tuple(cells)))
            dropped += [slot for index, slot in enumerate(before) if index not in sheet.texts]
            warnings += dict.fromkeys(sheet.warnings)
        return replace(
            edited, notebooks=tuple(notebooks), dropped=tuple(dropped), warnings=warnings
        )


def plan(master: Master, rules: Mapping[str, ExerciseRule]) -> Plan:
    slots = [slot for slot in master.slots if slot.points is not None or slot.kind == "experiment"]
    kept, by_name = {slot.id: slot for slot in slots}, {slot.name: slot for slot in slots}
    for name, rule in rules.items():
        where = f"In course.toml, exercises.{master.name}"
        if name not in by_name:
            near = [f'"{known}"' for known in by_name if known.endswith(f"/{name}")]
            near = near or difflib.get_close_matches(name, by_name, n=1)
            advice = (
                f"Did you mean {' or '.join(near)}?"
                if near
                else f"There are: {', '.join(by_name)}."
            )
            raise CourseError(f"{where}: there is no exercise called {name}. {advice}")
        slot = by_name[name]
        if rule.drop:
            del kept[slot.id]
        elif not slot.points:
            raise CourseError(f"{where}: {name} has no points in the master that could be changed.")
        else:
            weight = 1 if rule.points is None else rule.points / slot.points
            kept[slot.id] = replace(slot, weight=weight, is_bonus=rule.bonus)
    if not any(slot.worth and not slot.is_bonus for slot in kept.values()):
        raise CourseError(
            f"In course.toml, exercises.{master.name} leaves no points that count. To leave out "
            "the whole assignment, use published or totals.weights."
        )
    sheets = {notebook.name: Sheet(notebook, kept) for notebook in master.notebooks}
    for sheet in sheets.values():
        sheet.rewrite()
    return Plan(sheets)


def _like(cell: Slot, model: Slot) -> Slot:
    return replace(cell, id=model.id, weight=model.weight, is_bonus=model.is_bonus)
