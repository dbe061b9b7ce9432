"""Every assignment, from its release to its grades, by our grader and by plain nbgrader."""

import io
import json
import os
import random
import subprocess
import sys
import zipfile
from unittest import mock

import pytest
from nbgrader.validator import Validator

from autograde.authoring import leaks, simulate
from autograde.commands import release
from autograde.commands.check import Review
from autograde.record import find_alembic
from autograde.record.store import Results
from tests.support import (
    COURSE,
    PS4,
    Classroom,
    assignment_of,
    blank,
    cell_of,
    dump,
    master_of,
    solved,
    words,
)

NAMES = COURSE.names()
PARTIAL_CREDIT = "partial_credit = true"


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    classroom = Classroom(tmp_path_factory.mktemp("course"), PARTIAL_CREDIT, names=NAMES)
    with mock.patch.object(release, "review", return_value=Review([], [])):  # test_keys has that
        release.release(classroom.course, None)
    submitted = classroom.root / "classroom" / "submitted"
    for name in NAMES:
        erring = simulate.random_code(assignment_of(name), random.Random(0), mistakes=5)
        for student, notebook in (
            ("model", solved(name)),
            ("blank", blank(name)),
            ("erring", solved(name, **erring)),
        ):
            simulate.hand_in(submitted, student, name, {f"{name}.ipynb": notebook})
        classroom.grade(submitted, name)
    return classroom


@pytest.fixture(scope="module")
def pack(classroom):
    archive = zipfile.ZipFile(
        io.BytesIO((classroom.root / "classroom/student-pack.zip").read_bytes())
    )
    archive.extractall(classroom.root / "unzipped")
    return classroom.root / "unzipped" / "student-pack"


@pytest.mark.parametrize("name", NAMES)
def test_model_blank_and_known_mistakes(classroom, name):
    grades = classroom.grades(name)
    assert (grades["model"]["auto_score"], grades["model"]["note"]) == (
        grades["model"]["auto_max"],
        "",
    )
    assert grades["blank"]["auto_score"] == grades["blank"]["score"] == "0"
    assert 0 < float(grades["erring"]["auto_score"]) < float(grades["erring"]["auto_max"])
    verdicts = Results(classroom.course, name).get("erring").run.verdicts.values()
    hints = [hint for verdict in verdicts for hint in verdict.hints]
    page = words(classroom.feedback("erring", name))
    assert len(hints) == 5 and all(hint.replace("`", "") in page for hint in hints)
    assert "image/png" in (
        classroom.root / f"classroom/autograded/model/{name}/{name}.ipynb"
    ).read_text("utf-8")


@pytest.mark.sweep
@pytest.mark.parametrize("name", NAMES)
def test_plain_nbgrader_reaches_the_same_scores(classroom, tmp_path, name):
    other = Classroom(tmp_path, PARTIAL_CREDIT, names=[name])
    release.release(other.course, name)
    (tmp_path / "classroom" / "submitted").symlink_to(classroom.root / "classroom" / "submitted")
    other.command("autograde", name, program="nbgrader")
    with other.gradebook() as book:
        for student, row in classroom.grades(name).items():
            total = book.find_submission(name, student).code_score  # a sum of floats in SQL
            assert round(total, 6) == float(row["auto_score"])


@pytest.mark.parametrize("name", NAMES)
def test_nothing_leaks_into_the_pack_or_the_feedback(classroom, pack, name):
    secrets = leaks.secrets(assignment_of(name))
    documents = [(str(path), path.read_bytes()) for path in pack.rglob("*") if path.is_file()]
    documents.append(("blank.html", classroom.feedback("blank", name).encode()))
    assert list(leaks.find(secrets, documents)) == []
    # The other two students' code is made from the key, so only their own pages may show that.
    not_code = {s: what for s, what in secrets.items() if "hidden" in what or "of question" in what}
    pages = [(f"{s}.html", classroom.feedback(s, name).encode()) for s in ("model", "erring")]
    assert list(leaks.find(not_code, pages)) == []


def test_the_search_for_leaks_finds_them():
    assignment, master = assignment_of(PS4), master_of(PS4)
    hidden = json.dumps(assignment.key.hidden("balanced_loss").to_json()).encode()
    found = " ".join(
        leaks.find(
            leaks.secrets(assignment), [("a", master.notebooks[0].path.read_bytes()), ("b", hidden)]
        )
    )
    assert "of balanced_loss" in found and "of question_1" in found and "a hidden input" in found


def test_nbgraders_own_feedback_has_no_rubric_and_no_suggested_edit(classroom):
    classroom.command("generate_feedback", PS4, "--student=erring", "--force", program="nbgrader")
    marked = classroom.root / f"classroom/autograded/erring/{PS4}/{PS4}.ipynb"
    assert "This one edit" in marked.read_text("utf-8")
    page = classroom.feedback("erring")
    assert simulate.WRITTEN in page
    assert not [text for text in ("Rubric", "For the marker", "This one edit") if text in page]


def test_the_course_has_enough_known_mistakes():
    exercises = [e for name in NAMES for e in assignment_of(name).key.exercises.values()]
    assert sum(len(exercise.mistakes) for exercise in exercises) >= 150


def test_the_packs_checks_need_only_numpy(pack):
    program = f"""
import sys
before = set(sys.modules)
from autograde.check import Checker
check = Checker("{PS4}")
def sigmoid(z):
    return 1 / (1 + 2.718281828459045 ** z)
print(check("sigmoid"))
loaded = {{name.partition(".")[0] for name in set(sys.modules) - before}}
print(sorted(name for name in loaded - set(sys.stdlib_module_names) if "cython" not in name))
print(sys.modules["autograde"].__file__)
"""
    environment = os.environ | {"PYTHONPATH": str(pack / "support"), "PYTHONUTF8": "1"}
    output = subprocess.check_output(
        [sys.executable, "-c", program], cwd=pack / PS4, env=environment, text=True
    )
    assert "Check the sign" in output and "['autograde', 'numpy']" in output and str(pack) in output


@pytest.mark.sweep
def test_validate_agrees_with_the_summary(pack, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pack / "support"))
    find_alembic()
    path, unfinished = pack / PS4 / f"{PS4}.ipynb", solved(predict="def predict(*_):\n    return 1")
    cell_of(unfinished, "question_2")["source"] = "YOUR ANSWER HERE"
    for notebook, failures, summary in (
        (solved(), 0, "Ready to hand in"),
        (unfinished, 2, "2 of 12"),
    ):
        path.write_bytes(dump(notebook))
        validator, seen = Validator(), []
        execute = validator._preprocess
        monkeypatch.setattr(
            validator, "_preprocess", lambda nb, e=execute, s=seen: s.append(e(nb)) or s[0]
        )
        assert len(validator.validate(str(path)).get("failed", [])) == failures
        assert summary in seen[0].cells[-1].outputs[0].data["text/plain"]
    path.write_bytes(dump(blank()))
