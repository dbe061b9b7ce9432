"""Cells and notebooks can come and go after grading, and every mark is kept."""

import json

import pytest

from tests.ordinary.support import (
    OwnCourse,
    answer,
    asserts,
    by_hand,
    code,
    filled,
    given,
    notebook,
    task,
    text,
)
from tests.small_course import QUESTION, TEST, SmallCourse

CODE = [answer("x", "x = 1"), asserts("x_test", 1, "assert x == 1")]
WHY = [text("Why is that so? Give a reason."), by_hand("why", 2)]
HOW = [text("And how would you go about it?"), by_hand("how", 3)]
TASK = [task("draw", 4, "Draw it.")]
WHOLE = [*CODE, *WHY, *HOW, *TASK]


@pytest.fixture
def own(tmp_path):
    own = OwnCourse(tmp_path, notebook(*WHOLE))
    own.hand_in("ada", filled(own.released(), x="x = 1", why="Because.", how="Like this."))
    own.grade()
    for name, points in (("why", 1.5), ("how", 2.5), ("draw", 3)):
        own.mark("ada", name, points, comment=f"On {name}.")
    return own


def after(own, master):
    own.write(master)
    own.grade()
    with own.gradebook() as book:
        [submission] = book.assignment_submissions("hw")
        assert f"{submission.score:g}" == own.grades("score")["ada"]
        assert f"{submission.max_score:g}" == own.grades("max_score")["ada"]
    return [own.grades(column)["ada"] for column in ("score", "max_score", "unmarked")]


def test_a_removed_cells_mark_waits_for_it(own):
    assert after(own, notebook(*CODE, *WHY)) == ["2.5", "3", "0"]
    assert "On how." not in own.feedback("ada") and "On why." in own.feedback("ada")
    own.hand_in("bob", own.released())
    own.grade()
    own.run("forget", "bob", "--yes")
    assert after(own, notebook(*WHOLE)) == ["8", "10", "0"]
    assert "On how." in own.feedback("ada") and "On draw." in own.feedback("ada")


def test_added_cells_count_and_disturb_no_mark(own):
    more = [given("erratum", "It is x, not y.", "markdown"), asserts("new", 2, "assert x > 0")]
    question = [text("A question that came late."), by_hand("late", 1)]
    assert after(own, notebook(*CODE, *WHY, *more, *question, *HOW, *TASK)) == ["10", "13", "0"]


def test_a_blank_answer_that_was_removed_is_not_taken_for_another(tmp_path):
    own = OwnCourse(tmp_path, notebook(answer("y", "y = 1"), asserts("y_test", 1, "y"), *CODE))
    own.hand_in("ada", filled(own.released(), x="x = 1"))
    own.configure("[exercises.hw]\ny_test = 'drop'")
    own.grade()
    assert own.grades("note") == {"ada": ""} and "x = 1" in own.feedback("ada")


def test_a_name_that_is_added_to_a_free_cell_reaches_stored_work(tmp_path):
    start = code("import math")
    own = OwnCourse(tmp_path, notebook(start, code("size = 1"), *CODE))
    work = filled(own.released(), x="x = size - 1")
    work["cells"][1]["source"] = "size = 2"
    own.hand_in("ada", work)
    own.grade()
    test = asserts("x_test", 1, "assert abs(x - 1) < SLACK")
    own.write(notebook(start, code("size = 1\nSLACK = math.ulp(1)"), CODE[0], test))
    own.grade()
    assert own.grades("auto_score") == {"ada": "1"}


def test_a_notebook_can_be_renamed_and_another_added(own):
    masters = {"first.ipynb": notebook(*WHOLE), "second.ipynb": notebook(by_hand("more", 5))}
    assert after(own, masters) == ["8", "15", "0"]
    assert "second.ipynb was not handed in" in own.grades("note")["ada"]
    assert after(own, notebook(*WHOLE)) == ["8", "10", "0"]


def test_forgetting_a_student_takes_their_waiting_marks(own):
    after(own, notebook(*CODE))
    own.run("forget", "ada", "--yes")
    assert b"On how." not in (own.root / "classroom" / "gradebook.db").read_bytes()


def test_an_erratum_or_no_points_in_a_keyed_master_block_no_export(tmp_path):
    small = SmallCourse(tmp_path, names=["hw1"])
    small.grade(small.in_folders({"ada": small.notebook("right", "Because.")}))
    small.mark("ada", 1.5)
    path = tmp_path / "solutions" / "hw1" / "hw1.ipynb"
    master = json.loads(path.read_bytes())
    master["cells"].insert(1, given("erratum", "Mind the sign.", "markdown"))
    path.write_text(json.dumps(master))
    sheet = small.file("student,grade\nada,\n", ".csv")
    small.export(sheet)
    assert small.table("filled.csv", "grade") == {"ada": "4.50"}

    for name, score in ((TEST, "1.5"), (QUESTION, "0")):
        [cell] = [c for c in master["cells"] if c["metadata"]["nbgrader"]["grade_id"] == name]
        cell["metadata"]["nbgrader"]["points"] = 0
        path.write_text(json.dumps(master))
        small.grade()
        assert (small.grades("score"), small.grades("unmarked")) == ({"ada": score}, {"ada": "0"})
