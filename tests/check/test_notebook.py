"""The checks in a real kernel, and their agreement with the grader."""

import json
import re
from types import ModuleType

import nbformat
import pytest
from nbclient import NotebookClient

import lib
from autograde import files
from tests.support import (
    PS4,
    Classroom,
    add_cell,
    blank,
    cell_of,
    code_cell,
    master_of,
    released,
    solved,
    words,
)

MODEL = {name: slot.model_solution for name, slot in master_of().answers.items()}
WRONG_SIGMOID = "def sigmoid(z):\n    bottom = np.exp(-z)\n    return 1/1+bottom"
WRONG_PREDICT = "def predict(w, b, X, threshold):\n    return X @ w - b > 0"


def run_all(notebook, folder, **changed_checks):
    """The text under each cell after Run All, by the cell's id or else its position."""
    for path, content in released().items():
        files.write(folder / path, content)
    checks = folder / f"{PS4}.checks.json"
    checks.write_text(json.dumps(json.loads(checks.read_bytes()) | changed_checks))
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    files.write(folder / f"{PS4}.ipynb", json.dumps(notebook))
    fresh = [nbformat.v4.new_code_cell("".join(cell["source"])) for cell in cells]
    document = nbformat.v4.new_notebook(cells=fresh)
    NotebookClient(document, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return {
        cell.get("id", position): "\n".join(map(_text, ran.outputs))
        for position, (cell, ran) in enumerate(zip(cells, document.cells, strict=True))
    }


def _text(output):
    return output.get("text") or output.get("data", {}).get("text/plain") or output.get("ename", "")


STEPS = {
    "too early": 'check("sigmoid")',
    "typo": 'check("sigmod")',
    "define": WRONG_SIGMOID,
    "wrong": 'check("sigmoid")',
    "break": "def sigmoid(z):\n    return 1 / (1 + np.exp(-z)",
    "stale": 'check("sigmoid")',
    "endless": "def sigmoid(z):\n    while True:\n        print(z)\ncheck('sigmoid')",
    "crash": "def sigmoid(z):\n    return math.exp(z)\nimport math\ncheck('sigmoid')",
    "replaced": "from lib.logistic import sigmoid\ncheck('sigmoid')",
    "helper": "open('mine.py', 'w').close()\nimport mine\ncheck.summary()",
    "alive": "6 * 7",
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    cells = [code_cell(source) | {"id": name} for name, source in STEPS.items()]
    notebook = {"cells": [cell_of(blank(), "setup"), *cells]}
    return run_all(notebook, tmp_path_factory.mktemp("pack"), seconds=0.5)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("too early", "Run the cell above first"),
        ("typo", "`sigmoid`, `logistic_loss`"),
        ("wrong", "▶  3      return 1/1+bottom"),
        ("stale", "did not take effect"),
        ("endless", "▶  2      while True:"),
        ("endless", "more printed lines]"),
        ("crash", "▶  2      return math.exp(z)"),
        ("replaced", "an import has replaced it"),
        ("helper", "The notebook imports `mine.py`"),
        ("alive", "42"),
    ],
)
def test_what_a_student_sees(shown, step, expected):
    assert expected in shown[step]
    assert len(shown[step].splitlines()) < 50 and "KeyError" not in shown[step]


def test_the_corrected_code_is_never_shown(shown):
    assert "(1" not in shown["wrong"].partition("Input:")[0]


def untidy_notebook():
    notebook = solved(
        predict=WRONG_PREDICT,
        logistic_gradient="from lib.logistic import sigmoid\n" + MODEL["logistic_gradient"],
        balanced_loss="def logits(w, b, X):\n    return X @ w + b\n"
        + MODEL["balanced_loss"].replace("X @ w + b", "logits(w, b, X)"),
        logistic_loss=MODEL["logistic_loss"].replace("np.logaddexp", "later"),
        fit_naive_bayes=master_of().answers["fit_naive_bayes"].released,
    )
    add_cell(notebook, MODEL["predict"], above="balanced_loss_prompt")  # below its check
    add_cell(notebook, "later = np.logaddexp", above="balanced_loss_prompt")
    add_cell(notebook, "def recalibrate(*_):\n    return 0", above="summary")
    return add_cell(notebook, MODEL["fit_naive_bayes"], above="summary")


def borrowing_notebook():
    return solved(
        sigmoid="from lib.logistic import *",
        logistic_loss="s, l = lib.logistic.sigmoid, lib.logistic.loss\n"
        "def logistic_loss(w, b, X, y, l2):\n    return l(w, b, X, y, l2=l2)",
        predict=MODEL["predict"],
    )


@pytest.mark.parametrize(
    ("make", "failing"),
    [
        (untidy_notebook, {"predict"}),
        pytest.param(borrowing_notebook, {"sigmoid", "logistic_loss"}, marks=pytest.mark.sweep),
        pytest.param(blank, set(MODEL), marks=pytest.mark.sweep),
        pytest.param(solved, set(), marks=pytest.mark.sweep),
    ],
)
def test_the_summary_after_run_all_agrees_with_the_grade(tmp_path, make, failing):
    summary = run_all(make(), tmp_path / "student")["summary"]
    assert set(re.findall(r"✗ `(\w+)`", summary)) == failing
    assert ("Ready to hand in" in summary) == (not failing)
    assert ("`predict` and `recalibrate` again" in summary) == (make is untidy_notebook)
    assert ("`logistic_loss` and `fit_naive_bayes` came" in summary) == (make is untidy_notebook)

    classroom = Classroom(tmp_path / "course", "partial_credit = true")
    classroom.hand_in("ada", make())
    classroom.grade()
    details = json.loads((classroom.root / f"classroom/grades/{PS4}.json").read_bytes())["ada"]
    assert {name for name, one in details.items() if one["score"] < one["max_score"]} == failing


def test_the_feedback_the_details_and_the_marker_each_get_their_part(tmp_path):
    classroom = Classroom(tmp_path, "partial_credit = true\n[limits]\nseconds_per_step = 2")
    endless = "def predict(*_):\n    while True:\n        pass"
    unreadable = "\ndef logistic_loss(w, b, X, y, l2):\n    return (1 +"
    code = {"predict": endless, "logistic_loss": unreadable}
    classroom.hand_in("ada", solved(sigmoid=f"# <b>first</b>\n\n{WRONG_SIGMOID}", **code))
    classroom.grade()
    details = json.loads((tmp_path / f"classroom/grades/{PS4}.json").read_bytes())["ada"]
    assert [details[name]["lines"] for name in ("sigmoid", *code)] == [[5], [2], [3]]
    assert "Check the brackets in `1/1+bottom`" in details["sigmoid"]["hints"][-1]
    assert details["balanced_loss"] == {"score": 4, "max_score": 4, "hints": [], "lines": []}

    page = classroom.feedback("ada")
    assert "▶  5      return 1/1+bottom" in words(page) and "&lt;b&gt;first" in page
    repair = "1 / (1 + bottom)"
    assert repair in (tmp_path / f"classroom/autograded/ada/{PS4}/{PS4}.ipynb").read_text("utf-8")
    assert repair not in words(page) + json.dumps(details)


def test_importing_everything_from_the_library_leaves_check_alone():
    modules = [module for module in vars(lib).values() if isinstance(module, ModuleType)]
    assert len(modules) > 5 and not [module for module in modules if hasattr(module, "check")]
