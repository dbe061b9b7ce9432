"""Masters as people have them in nbgrader's source folder."""

import json
import zipfile

import nbformat
import pytest
from nbgrader import nbgraderformat

from autograde.errors import CourseError
from tests.ordinary.support import (
    KERNEL,
    OwnCourse,
    answer,
    asserts,
    by_hand,
    cell,
    code,
    filled,
    notebook,
    task,
    text,
)
from tests.support import command

SCHEME = "=== BEGIN MARK SCHEME ===\nA point for the axes.\n=== END MARK SCHEME ==="
CELLS = [
    text("# Sums"),
    cell("raw", "a raw cell"),
    answer("total", "### BEGIN SOLUTION\ntotal = 1 + 2\n### END SOLUTION"),
    asserts("check", 1, "assert total", "assert total == 3"),
    by_hand("why", 2),
    by_hand("how", 3, "print('the model program')", "code"),
    task("draw", 4, f"Draw it.\n{SCHEME}"),
]
AUTOTESTS = """python3:
    setup: "from hashlib import sha1"
    hash: 'sha1({{snippet}}.encode("utf-8")+b"{{salt}}").hexdigest()'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == "{{value}}", "{{message}}"'
    templates:
        default:
            - test: "{{snippet}}"
              fail: "{{snippet}} is not right"
"""


def test_hand_marked_code_and_tasks_go_from_release_to_export(tmp_path):
    own = OwnCourse(tmp_path, {"hw.ipynb": notebook(*CELLS), "hw_data.csv": "1"})
    own.run("release")
    names = zipfile.ZipFile(tmp_path / "classroom/student-pack.zip").namelist()
    assert {"student-pack/hw/hw.ipynb", "student-pack/hw/hw_data.csv"} <= set(names)
    work = filled(own.released(), total="total = 3", why="Because.", how="print('my', 'output')")
    work["cells"].append(code("print('my drawing')"))
    own.hand_in("ada", work)
    own.hand_in("bob", own.released())
    own.grade()
    assert own.grades("unmarked") == {"ada": "3", "bob": "1"}
    for seen in ("my output", "A point for the axes", "the model program", "The model answer"):
        assert seen in own.for_marker("ada") and seen not in own.feedback("ada")

    for name, points in (("why", 1), ("how", 3), ("draw", 2.5)):
        own.mark("ada", name, points, comment=f"On {name}.")
    (tmp_path / "sheet.csv").write_text("student,grade\nada,\nbob,\n")
    own.run("export", "hw", "--sheet", "sheet.csv", "--out", "filled.csv")
    assert (tmp_path / "filled.csv").read_text().split()[1:] == ["ada,7.50", "bob,"]
    assert "On draw." in own.feedback("ada") and "my drawing" in own.feedback("ada")
    assert "Report:" in own.run("report", "hw")


@pytest.mark.parametrize("version", [None, 1, 2])
def test_older_metadata_is_released_as_todays(tmp_path, version):
    old = notebook(*json.loads(json.dumps(CELLS[:-1])))
    for meta in (one["metadata"].get("nbgrader", {}) for one in old["cells"]):
        meta.pop("schema_version", None)
        if meta and version:
            meta["schema_version"] = version
        elif "points" in meta:
            meta["points"] = str(meta["points"])
    own = OwnCourse(tmp_path, old)
    assert own.assignment().master.max_score == 6
    nbformat.validate(nbgraderformat.reads(json.dumps(own.released()), 4))


@pytest.mark.parametrize(
    ("master", "message"),
    [
        (
            notebook(*CELLS, kernel={"name": "ir", "display_name": "R", "language": "R"}),
            "is R. Only",
        ),
        (notebook(*CELLS, kernel={"name": "julia-1.9"}), "Only Python"),
        (notebook(*CELLS, CELLS[3]), "two cells have the id check"),
        (notebook(code("### BEGIN SOLUTION\n### END SOLUTION")), "non-solution cell"),
        (notebook(asserts("check", None, "pass")), "check needs its points"),
        (notebook(asserts("check", 1, "### AUTOTEST 1")), "no autotests.yml"),
        ({"hw.ipynb": '{"cells": ['}, "cannot be read as a notebook"),
        (notebook(code("answer = 42")), "no cell has an nbgrader type"),
        ({"hw.ipynb": "[]"}, "cannot be read as a notebook"),
    ],
)
def test_a_master_that_cannot_work_is_refused_with_the_cause(tmp_path, master, message):
    with pytest.raises(CourseError, match=message):
        OwnCourse(tmp_path, master).assignment()


def test_a_kernel_of_another_name_is_still_python(tmp_path):
    own = OwnCourse(tmp_path, notebook(*CELLS, kernel=KERNEL | {"name": "conda-env-x"}))
    assert own.assignment().master.max_score == 10


def test_a_model_that_fails_and_a_misspelt_marker_are_warnings(tmp_path):
    leaky = asserts("more", 1, "### BEGIN HIDDEN TEST\nassert total == 4")
    own = OwnCourse(tmp_path, notebook(*CELLS, leaky))
    said = " ".join(own.run("release", "hw").split())
    assert "gets 0 of 1 in more" in said and "assert total == 4 gives AssertionError" in said
    assert "misspelt marker" in said and "Released" in said


def test_the_courses_own_markers_stubs_and_header_are_used(tmp_path):
    master = notebook(CELLS[2], asserts("check", 1, "# SECRET\nassert total == 3\n# PUBLIC"))
    own = OwnCourse(tmp_path, master)
    (tmp_path / "solutions" / "top.ipynb").write_text(json.dumps(notebook(text("Our rules"))))
    with (tmp_path / "nbgrader_config.py").open("a") as config:
        config.write(
            "c.ClearHiddenTests.begin_test_delimeter = 'SECRET'\n"
            "c.ClearHiddenTests.end_test_delimeter = 'PUBLIC'\n"
            "c.ClearSolutions.code_stub = {'python': '# TO DO'}\n"
            "c.IncludeHeaderFooter.header = 'solutions/top.ipynb'\n"
        )
    assert ["".join(one["source"]) for one in own.released()["cells"]] == [
        "Our rules",
        "# TO DO",
        "",
    ]


def test_autotests_are_written_once(tmp_path):
    drawn = "import random\n### HASHED AUTOTEST total\n"
    drawn += "### BEGIN HIDDEN TESTS\n### AUTOTEST total * 1000\n### END HIDDEN TESTS"
    luck = asserts("luck", 0, "### AUTOTEST random.random()")
    own = OwnCourse(tmp_path, notebook(CELLS[2], asserts("check", 1, drawn), luck))
    (tmp_path / "autotests.yml").write_text(AUTOTESTS)
    released = own.released()
    assert released == own.released()
    assert "sha1(" in str(released) and "3000" not in str(released["cells"][1]["source"])
    own.hand_in("right", filled(released, total="total = 3"))
    own.hand_in("wrong", filled(released, total="total = 4"))
    own.grade()
    assert own.grades("auto_score") == {"right": "1", "wrong": "0"}
    assert "total is not right" in own.feedback("wrong")


def test_a_broken_assignment_is_not_released_and_blocks_no_other(tmp_path):
    own = OwnCourse(tmp_path, notebook(*CELLS))
    own.write({"half.ipynb": "{"}, name="half")
    own.run("new", "mine")
    key = tmp_path / "solutions" / "mine_key.py"
    key.write_text(key.read_text().replace('"np.abs(errors)"', '"errors * errors"'))
    assert "is not caught" in own.run("release", "mine", fails=True)
    assert "mine is left out of the pack" in own.run("release", "hw")
    assert "half, mine" in own.run("release", fails=True)
    assert [path.name for path in (tmp_path / "classroom/release").iterdir()] == ["hw"]

    own.write({"hw.ipynb": "{"})
    assert "hw stays in the pack as it was" in own.run("release", fails=True)
    names = zipfile.ZipFile(tmp_path / "classroom/student-pack.zip").namelist()
    notebooks = [name for name in names if name.endswith(".ipynb") and "/chapters/" not in name]
    assert notebooks == ["student-pack/hw/hw.ipynb"]


def test_keyed_exercises_and_ordinary_tests_share_a_notebook(tmp_path):
    own = OwnCourse(tmp_path, notebook(*CELLS))
    own.run("new", "mixed")
    path = tmp_path / "solutions/mixed/mixed.ipynb"
    master = json.loads(path.read_text())
    master["cells"][-1:-1] = [
        *CELLS[2:4],
        asserts("both", 1, "assert brier_score(np.ones(1), np.zeros(1)) == 1"),
    ]
    path.write_text(json.dumps(master))
    assert "mixed is sound" in own.run("check", "mixed")
    released = own.released("mixed.ipynb", "mixed")
    summed = "def brier_score(p, y):\n    return np.sum((p - y) ** 2)"
    own.hand_in(
        "ada", {"mixed.ipynb": filled(released, total="total = 3", brier_score=summed)}, "mixed"
    )
    own.grade(name="mixed")
    details = json.loads((tmp_path / "classroom/grades/mixed.json").read_bytes())["ada"]
    assert {name: it["score"] for name, it in details.items()} == {
        "brier_score": 1,
        "check": 1,
        "both": 1,
    }
    assert "This is the sum" in details["brier_score"]["hints"][0]


@pytest.mark.sweep
def test_the_release_is_nbgraders_own_and_nbgrader_can_grade_by_our_gradebook(tmp_path):
    own = OwnCourse(tmp_path, notebook(*CELLS))
    own.run("release")
    own.hand_in("ada", filled(own.released(), total="total = 3"))
    own.hand_in("bob", filled(own.released(), total="total = 4"))
    command("autograde", "hw", program="nbgrader", cwd=tmp_path)
    with own.gradebook() as book:
        scores = {one.student_id: one.score for one in book.assignment_submissions("hw")}
        assert scores == {"ada": 1, "bob": 0} and book.find_assignment("hw").max_score == 10
    command("generate_assignment", "hw", "--force", program="nbgrader", cwd=tmp_path)
    theirs = json.loads((tmp_path / "classroom/release/hw/hw.ipynb").read_bytes())
    assert theirs == own.released()
