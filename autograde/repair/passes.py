"""Repair, as a list of passes.

Tests and read-only cells always come from the master. Every line that the student wrote is kept:
in its answer cell if that can be told, and otherwise as a cell of their own after the master cell
that it followed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from autograde.assignment.master import Master
from autograde.intake.work import Cell, Note
from autograde.repair import arrange, content, recognise
from autograde.repair.definitions import Definition, find_definitions
from autograde.repair.draft import Change, Draft, Laid

PASSES: list[Callable[[Master, Draft], Draft]] = [
    recognise.update_earlier_wordings,
    recognise.join_split_cells,
    recognise.recognise_by_id_or_text,
    content.note_changed_read_only_cells,
    content.empty_untouched_read_only_cells,
    content.remove_merged_text,
    content.keep_additions_to_read_only_cells,
    content.turn_written_answers_into_text,
    content.turn_functions_into_code,
    recognise.recognise_by_function,
    recognise.recognise_reused_written_cells,
    recognise.note_lost_metadata,
    arrange.put_cells_in_order,
    arrange.restore_released_cells,
    arrange.sort_out_duplicates,
    arrange.drop_empty_added_cells,
    arrange.move_code_out_of_written_answers,
    arrange.gather_written_answers,
    arrange.restore_missing_cells,
    content.note_missing_pictures,
]

_MOST_NAMES = 4  # in one note


@dataclass(frozen=True)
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
    draft = Draft(tuple(Laid(None, cell) for cell in cells))
    for apply in PASSES:
        draft = apply(master, draft)

    definitions = find_definitions(master, draft.cells)
    misplaced = [d.exercise for d in definitions if d.misplaced and not d.has_rivals]
    draft = draft.noting("Answers were found outside their cells", misplaced)
    notes = [_rivals_note(definition) for definition in definitions if definition.has_rivals]
    notes += [_change_note(change) for change in draft.changes]
    code = {d.exercise: draft.cells[d.cell].cell.source for d in definitions}
    return Repaired(list(draft.cells), notes, code)


def _rivals_note(definition: Definition) -> Note:
    which = "last one above its check" if definition.above_check else "last one"
    return Note(
        f"{definition.exercise} is defined in more than one way. "
        f"The {which} that parses was graded.",
        attention=True,
    )


def _change_note(change: Change) -> Note:
    names = ", ".join(change.names[:_MOST_NAMES])
    if len(change.names) > _MOST_NAMES:
        names += f" and {len(change.names) - _MOST_NAMES} more"
    return Note(f"{change.what}: {names}.", change.attention)
