import json

import pytest

from autograde.errors import Unreadable
from autograde.intake import reading
from autograde.intake.work import Cell, Note


def notebook(*cells):
    return json.dumps({"cells": cells}, indent=1, ensure_ascii=False)


def sources(text):
    versions, _ = reading.read_notebook(text.encode())
    return [[cell.source for cell in cells] for cells in versions]


def test_a_cell_keeps_its_text_ids_and_pictures():
    pictures = {"a.png": {"image/png": "AAAA"}}
    cell = {
        "cell_type": "raw",
        "source": ["a\r\n", "b\0"],
        "id": "cell",
        "metadata": {"id": "colab", "nbgrader": {"grade_id": "grade"}},
        "attachments": pictures | {"b.png": {"image/png": '"><script>'}},
    }
    expected = Cell("markdown", "a\nb", ("grade", "cell", "colab"), pictures)
    assert reading.read_notebook(notebook(cell).encode()) == ([[expected]], [])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8-sig", "UTF-8 with a byte order mark"),
        ("utf-16", "UTF-16"),
        ("utf-16-be", "UTF-16-BE"),
        ("cp1252", "WINDOWS-1252"),
    ],
)
def test_another_encoding_is_read_and_noted(encoding, name):
    [[cell]], notes = reading.read_notebook(notebook({"source": "# Søren"}).encode(encoding))
    assert (cell.source, notes) == ("# Søren", [Note(f"The file was read as {name}.")])


def test_format_3_is_read():
    assert sources(json.dumps({"worksheets": [{"cells": [{"input": ["x = 1"]}]}]})) == [["x = 1"]]


def test_a_conflict_gives_both_sides_and_not_their_ancestor():
    conflict = "<<<<<<< a\n{}\n||||||| base\n{}\n=======\n{}\n>>>>>>> b\n"
    lines = (f'"source": "{side}"' for side in ("ours", "old", "theirs"))
    assert sources('{"cells": [{\n' + conflict.format(*lines) + "}]}") == [["ours"], ["theirs"]]
    assert sources(notebook({"source": conflict.format(1, 2, 3)})) == [["1\n"], ["3\n"]]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b" \n", "is empty"),
        (bytes(4096), "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\1", "is a picture"),
        ("\n<html>".encode("utf-16"), "is a web page"),
        (b"version https://git-lfs.github.com/spec/v1", "is a Git LFS pointer"),
        (b"\x89\1\2\3\4" * 9, "is not a notebook"),
        (b'{"a": 1}', "it has no cells"),
        (b'{"cells": [', "is cut off"),
        (b'{"cells":\n[?]}', "is damaged at line 2"),
        (b'{"cells": ' + b"9" * 5000 + b"}", "a number too long"),
        (notebook({"source": "x" * 1_000_001}).encode(), "1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_reason_for_a_refusal(data, reason):
    with pytest.raises(Unreadable, match=reason):
        reading.read_notebook(data)
