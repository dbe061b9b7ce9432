"""Small drafts, written as (slot id or None, cell) pairs, for the tests of single passes."""

from autograde.intake.work import Cell
from autograde.repair.draft import Draft, Laid
from tests.support import PS4, master_of

SIGMOID = "def sigmoid(z):\n    return z"


def slot(name):
    return next(slot for slot in master_of(PS4).slots if slot.id == name)


def code(source, *names):
    return Cell("code", source, names)


def text(source, *names):
    return Cell("markdown", source, names)


def released(name):
    return name, Cell(slot(name).cell_type, slot(name).released)


def laid(pairs):
    return tuple(Laid(name and slot(name), cell) for name, cell in pairs)


def apply(repair_pass, *pairs):
    """The pairs after the pass, and the names in the changes that it noted."""
    draft = repair_pass(master_of(PS4).notebooks[0], Draft(laid(pairs)))
    after = [(it.slot and it.slot.id, it.cell) for it in draft.cells]
    return after, [name for change in draft.changes for name in change.names]


def leaves_alone(repair_pass, *pairs):
    return apply(repair_pass, *pairs) == (list(pairs), [])
