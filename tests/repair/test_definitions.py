import pytest

from autograde.repair.definitions import find_definitions
from autograde.repair.draft import as_released
from tests.repair.drafts import SIGMOID, code, laid, slot
from tests.support import PS4, master_of

OTHER = "def sigmoid(z):\n    return 0"
BROKEN = "def sigmoid(z):\n    return ("
BLANK = None


@pytest.mark.parametrize(
    ("own", "above_check", "below_check", "graded", "has_rivals", "misplaced"),
    [
        (SIGMOID, "", "", SIGMOID, False, False),
        (OTHER, SIGMOID, "", SIGMOID, True, False),
        (SIGMOID, "", OTHER, SIGMOID, True, False),
        (SIGMOID, BROKEN, "", SIGMOID, True, False),
        (BROKEN, "", SIGMOID, SIGMOID, True, True),
        (BLANK, "", SIGMOID, SIGMOID, False, True),
        (BROKEN, "", "", BROKEN, False, False),
        ("x = 1", "", "", "x = 1", False, False),
    ],
)
def test_which_definition_counts(own, above_check, below_check, graded, has_rivals, misplaced):
    master = master_of(PS4)
    cells = [as_released(slot) for slot in master.slots]
    home = cells.index(as_released(slot("sigmoid")))
    cells[home : home + 2] = laid(
        [
            ("sigmoid", code(own or slot("sigmoid").released)),
            (None, code(above_check)),
            ("sigmoid_check", code("")),
            (None, code(below_check)),
        ]
    )
    found = find_definitions(master, cells)[0]
    assert cells[found.cell].cell.source == graded
    assert (found.has_rivals, found.misplaced) == (has_rivals, misplaced)
