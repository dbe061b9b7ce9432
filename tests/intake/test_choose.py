import base64

import pytest

from autograde.errors import Unreadable
from autograde.intake.choose import choose
from autograde.intake.work import Note
from tests.intake.handed_in import file, files
from tests.support import PS4, add_cell, blank, master_of, solved

FILE = f"{PS4}.ipynb"


def chosen(contents):
    return choose(master_of(PS4), contents, 50)


def signed(mark, notebook=None):
    return add_cell(notebook or solved(), f"# {mark}")


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        (("a.ipynb", 2), (FILE, 1)),
        ((FILE, 0), ("z.ipynb", 0)),
        (("v10.ipynb", 0), ("v9.ipynb", 0)),
        (("a.ipynb", 0), (f".ipynb_checkpoints/{FILE}", 1)),
    ],
)
def test_a_tie_between_notebooks(winner, loser):
    contents = [file(path, signed(path), upload) for path, upload in (loser, winner)]
    assert f"# {winner[0]}" in [cell.source for cell in chosen(contents).cells]


def test_more_answers_beat_a_later_upload_and_the_rival_is_flagged():
    work = chosen([file("a.ipynb", solved(), 1), file(FILE, blank(), 2)])
    assert Note(f"a.ipynb was graded, and not {FILE}, which differs from it.", True) in work.notes


def test_only_python_files_beside_the_notebook_are_helpers():
    work = chosen(files({f"a/{FILE}": solved(), "a/near.py": "x = 1", "far.py": "x = 2"}))
    assert work.files == {"near.py": base64.b64encode(b"x = 1").decode()}


def test_files_that_are_no_notebook_are_listed():
    with pytest.raises(Unreadable, match="no notebook among: a.png, b.csv"):
        chosen(files({"b.csv": "", "a.png": ""}))
