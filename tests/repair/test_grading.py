"""The accidents, really graded: a handful in one quick class, and all of them as a sweep."""

import json

import nbformat
import pytest

from autograde.authoring import simulate
from autograde.record.store import Results
from tests.repair.accidents import ACCIDENTS, FILE
from tests.support import PS4, Classroom, add_cell, cell_of, solved, words

HANDFUL = [
    "nothing",
    "split_inside_the_function",
    "answer_has_a_syntax_error",
    "answer_ends_the_process",
    "stray_modules_and_a_helper_module",
    "truncated",
]


def class_with(folder, names):
    classroom = Classroom(folder, "[limits]\nseconds_per_step = 4\nnotebook_mb = 2")
    for name in names:
        classroom.hand_in(name, ACCIDENTS[name].files())
    return classroom


@pytest.fixture(scope="module")
def handful(tmp_path_factory):
    classroom = class_with(tmp_path_factory.mktemp("course"), HANDFUL)
    notebook = add_cell(solved(), "# My answer, as a comment.", above="hand_in")
    for name in ("question_1", "question_2"):
        cell_of(notebook, name)["source"] = "YOUR ANSWER HERE"
    classroom.hand_in("answer_as_a_comment", notebook)
    classroom.hand_in("empty_folder", {})
    classroom.hand_in("link_to_the_solutions", {})
    (classroom.inbox / "link_to_the_solutions" / FILE).symlink_to(
        classroom.root / "solutions" / PS4 / FILE
    )
    classroom.grade(jobs=2)
    return classroom


@pytest.fixture(scope="module")
def everyone(tmp_path_factory):
    classroom = class_with(tmp_path_factory.mktemp("course"), ACCIDENTS)
    classroom.grade(jobs=3)
    return classroom


def assert_fair(classroom, name):
    score, note = ACCIDENTS[name].score, ACCIDENTS[name].note
    row = classroom.grades()[name]
    expected = ("unreadable", "") if score is None else ("graded", f"{score:g}")
    assert (row["status"], row["auto_score"]) == expected, row["note"]
    assert note in row["note"] and note in words(classroom.feedback(name))
    if score is None:
        assert row["score"] == ""
    elif "Python file" not in note:
        answers = Results(classroom.course, PS4).get(name).run.answers
        assert answers["question_1"] == answers["question_2"] == simulate.WRITTEN


def assert_valid_notebooks(classroom):
    paths = list((classroom.root / "classroom" / "autograded").rglob("*.ipynb"))
    assert paths
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))


@pytest.mark.parametrize("name", HANDFUL)
def test_fair_result(handful, name):
    assert_fair(handful, name)


def test_an_undamaged_notebook_gets_no_note(handful):
    assert handful.grades()["nothing"]["note"] == ""


def test_a_written_answer_in_a_code_cell_reaches_the_marker(handful):
    assert handful.grades()["answer_as_a_comment"]["unmarked"] == "2"


@pytest.mark.parametrize("name", ["empty_folder", "link_to_the_solutions"])
def test_no_file_is_missing_and_not_zero(handful, name):
    assert (handful.grades()[name]["status"], handful.grades()[name]["score"]) == ("missing", "")


def test_a_syntax_error_is_named_under_its_exercise(handful):
    assert "if True print(1)" in words(handful.feedback("answer_has_a_syntax_error"))
    assert "Python cannot read this function" in handful.feedback("answer_has_a_syntax_error")


def test_the_markers_notebooks_are_valid(handful):
    assert_valid_notebooks(handful)


@pytest.mark.sweep
@pytest.mark.parametrize("name", ACCIDENTS)
def test_fair_result_for_every_accident(everyone, name):
    assert_fair(everyone, name)


@pytest.mark.sweep
def test_code_that_is_not_run_gets_no_note(everyone):
    assert "seconds" not in everyone.grades()["experiment_from_an_older_release"]["note"]
    assert everyone.grades()["an_answers_name_is_used_for_a_number_at_the_end"]["note"] == ""
    assert everyone.grades()["long_comments_and_a_look_at_the_experiment"]["note"] == ""


@pytest.mark.sweep
def test_every_markers_notebook_is_valid(everyone):
    assert_valid_notebooks(everyone)
