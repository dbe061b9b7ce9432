"""The examples of docs/keys.md, from `course check` to the feedback."""

import inspect
import json
import re

import pytest

import autograde.key
from autograde import files
from autograde.assignment.release import student_notebook
from autograde.authoring import simulate
from tests.key.support import MANUAL, MANUALS_KEY, NAME, assignment_with, key_of, problems, solution
from tests.support import command, course, empty_gradebook, sandbox_flags, words


def test_the_examples_are_sound(key):
    assert len(key.exercises) == 7 and problems(key) == []


@pytest.mark.parametrize("name", autograde.key.__all__)
def test_every_public_name_is_described(name):
    thing, named = getattr(autograde.key, name), set(re.findall(r"\w+", MANUAL))
    methods = [m for m in vars(thing) if not m.startswith("_")] if type(thing) is type else []
    is_called = name not in ("Array", "Exercise", "UNCHANGED")
    parameters = set(inspect.signature(thing).parameters) - {"_"} if is_called else ()
    assert {name, *methods, *parameters} <= named


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A graded class. The model's value needs a cell above it, and there is no book."""
    root = tmp_path_factory.mktemp("course")
    key = key_of(root, MANUALS_KEY)
    answers = {
        "posterior": solution("posterior = 0.99 * prior / 0.05094"),
        "best_loss": "best_loss = ...\n" + solution('best_loss = "B"'),
    }
    master = assignment_with(key, answers, setup="prior = 0.001").master
    model, blank = simulate.model_code(master), json.loads(student_notebook(master.notebooks[0]))
    erring = {
        "Centring": model["Centring"].replace("X - self.mean_", "X + self.mean_"),
        "posterior": "posterior = 0.0198",
        "best_loss": 'best_loss = " a "',
        "convex": 'convex = {"c", "a"}',
    }
    odd = {
        "posterior": "posterior = [0.0194]",
        "best_loss": "best_loss = B",
        "convex": "convex='A'",
    }
    for student, code in {"model": model, "erring": erring, "odd": odd, "blank": {}}.items():
        notebook = simulate.answered(master, blank, code)
        simulate.hand_in(
            root / "classroom" / "submitted", student, NAME, {f"{NAME}.ipynb": notebook}
        )
    files.write(key.course.gradebook, empty_gradebook())
    course(root, "grade", NAME, *sandbox_flags())
    return root


def details(root):
    return json.loads((root / f"classroom/grades/{NAME}.json").read_bytes())


def feedback(root, student):
    return words((root / f"classroom/feedback/{student}/{NAME}/{NAME}.html").read_text("utf-8"))


def test_course_check(root):
    assert "hw is sound" in course(root, "check", NAME)


def test_scores(root):
    scores = {
        student: {name: one["score"] for name, one in exercises.items() if one["score"]}
        for student, exercises in details(root).items()
    }
    assert sum(scores["model"].values()) == 16 and scores["blank"] == scores["odd"] == {}
    assert scores["erring"] == {"Centring": 2, "posterior": 1.5, "convex": 2}


def test_feedback_has_hints_and_no_answers(root):
    page = feedback(root, "erring")
    assert "no useful gradient" in page and "less than everyone" in page
    assert "centring.transform(X_2)" in page and details(root)["erring"]["Centring"]["lines"] == [
        11
    ]
    assert "should be a single number, but it is a list" in feedback(root, "odd")
    assert feedback(root, "blank").count("Not answered yet") == 3
    for student in ("erring", "blank"):
        assert "0.0194" not in feedback(root, student)
        assert "In the book" not in feedback(root, student)


def test_the_report_needs_no_section(root):
    course(root, "report", NAME)
    page = (root / f"classroom/reports/{NAME}.html").read_text("utf-8")
    assert "no useful gradient" in page and "Teach again:" not in page


@pytest.mark.sweep
def test_plain_nbgrader_reaches_the_same_scores(root, tmp_path):
    from nbgrader.api import Gradebook

    key = key_of(tmp_path, MANUALS_KEY)
    assignment_with(key)
    master = f"solutions/{NAME}/{NAME}.ipynb"
    files.write(tmp_path / master, (root / master).read_bytes())
    course(tmp_path, "release", NAME)
    (tmp_path / "classroom" / "submitted").symlink_to(root / "classroom" / "submitted")
    command("autograde", NAME, program="nbgrader", cwd=tmp_path)
    with Gradebook(f"sqlite:///{key.course.gradebook}") as book:
        for student, exercises in details(root).items():
            for name, one in exercises.items():
                assert book.find_grade(f"{name}_check", NAME, NAME, student).score == one["score"]
