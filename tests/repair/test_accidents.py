"""What intake and repair make of each accident, with no code run."""

import pytest

from autograde.authoring import simulate
from autograde.errors import Unreadable
from autograde.intake import archive
from autograde.intake.choose import choose
from autograde.intake.statements import split
from autograde.repair import repair
from tests.intake.handed_in import files
from tests.repair.accidents import ACCIDENTS
from tests.support import PS4, master_of

LIMIT_MB = 2
UNREADABLE = [name for name, it in ACCIDENTS.items() if it.score is None]
MENDED = [name for name, it in ACCIDENTS.items() if it.score and not it.shows_when_run]


def mend(name):
    """The repaired notebook, and all the notes as one text."""
    contents, problems = archive.opened(files(ACCIDENTS[name].files()))
    work = choose(master_of(PS4), contents, LIMIT_MB)
    repaired = repair(master_of(PS4), work.cells)
    return repaired, " ".join([*problems, *(n.text for n in work.notes + repaired.notes)])


def points_intact(repaired):
    """The points of the exercises whose graded definition has every line of the model's."""
    master, points = master_of(PS4), 0
    for name, model in simulate.model_code(master).items():
        graded = [s.code for s in split(repaired.code[name]) if s.function == name and not s.error]
        if graded and set(model.splitlines()) <= {"", *graded[-1].splitlines()}:
            points += master.tests[name].points
    return points


@pytest.mark.parametrize("name", MENDED)
def test_the_work_is_laid_onto_the_master(name):
    accident = ACCIDENTS[name]
    repaired, notes = mend(name)
    assert accident.note in notes
    assert points_intact(repaired) == accident.score

    placed = [laid for laid in repaired.cells if laid.slot]
    assert [laid.slot for laid in placed] == list(master_of(PS4).slots)
    assert all(laid.cell.source == laid.slot.released for laid in placed if not laid.own)
    if "Python file" not in accident.note:
        written = [laid.cell.source.strip() for laid in placed if laid.slot.kind == "written"]
        assert written == [simulate.WRITTEN] * 2


@pytest.mark.parametrize("name", UNREADABLE)
def test_the_cause_is_named_when_nothing_can_be_read(name):
    contents, problems = archive.opened(files(ACCIDENTS[name].files()))
    with pytest.raises(Unreadable) as refusal:
        choose(master_of(PS4), contents, LIMIT_MB)
    assert ACCIDENTS[name].note in " ".join(problems or [str(refusal.value)])


def test_an_undamaged_notebook_gets_no_note():
    assert mend("nothing")[1] == ""
