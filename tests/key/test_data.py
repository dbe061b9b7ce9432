"""What a case may hold, and what a key may leave out."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from autograde.authoring import simulate
from autograde.check import Checker, checks_file
from autograde.check.compare import difference
from autograde.check.plain import decode, encode
from autograde.errors import CourseError
from autograde.key import Case
from tests.key.support import NAME, assignment_with, checked, graded, key_of, problems, solution
from tests.support import ROOT, course, sandbox_flags

FRAME = pd.DataFrame(
    {
        "x": [0.5, np.nan],
        "n": np.array([1, 2], dtype="int32"),
        "word": ["a", None],
        "size": pd.Categorical(["big", "big"], ["small", "big"], ordered=True),
        "day": pd.to_datetime(["2024-01-01", None]).tz_localize("Europe/Paris"),
        "wait": pd.to_timedelta([1, 2], unit="h"),
        "count": pd.array([None, 3], dtype="Int64"),
        7: [True, False],
    },
    index=pd.Index(["r", "s"], name="row"),
)


def through_json(value):
    return decode(json.loads(json.dumps(encode(value))))


@pytest.mark.parametrize(
    "table",
    [
        FRAME,
        FRAME[:0],
        FRAME[[]],
        FRAME.set_index(["n", "size"]),
        FRAME["x"],
        FRAME.set_index("day")["n"],
    ],
)
def test_a_table_arrives_as_it_is(table):
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    same(through_json(table), table)
    assert difference(through_json(table), through_json(table), 0, 0) is None


@pytest.mark.parametrize(
    ("expected", "got", "reason"),
    [
        (FRAME, FRAME.astype({"n": float, "count": float, "size": object}), None),
        (np.array([1, 2]), FRAME["n"], None),
        ((1, 2), FRAME["n"], None),
        ({1: 2, (0, "a"): 3}, {(0, "a"): 3, np.int64(1): 2}, None),
        (FRAME, FRAME.assign(n=[1, 3]), "in column n, entry [1] is 3"),
        (FRAME, FRAME.assign(word=["a", "b"]), "in column word"),
        (FRAME, FRAME[::-1], "its index should be ['r', 's']"),
        (FRAME, FRAME.rename(columns={7: "7"}), "its columns should be"),
        (FRAME["n"], [1, 2], "it should be a Series"),
        ({1: 2}, {"1": 2}, "the keys [1], not ['1']"),
        ("a" * 2000, "a" * 1999 + "b", "from index 1999 on"),
    ],
    ids=range(11),
)
def test_comparing(expected, got, reason):
    found = difference(through_json(expected), through_json(got), 1e-6, 1e-9)
    assert reason in found if reason else found is None


def test_pandas_is_not_imported_for_other_values():
    code = "from autograde.key import *; import sys; Case('', '', [1], {2: 'a'})"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'pandas' not in sys.modules"], check=True
    )


def function(body, argument, options='aspects={"values": 1}'):
    return (
        f"import pandas as pd\n@exercise({options})\ndef f(x):  # a note: {body}\n    {body}\n"
        f"@f.cases\ndef _(rng):\n    yield Case('values', 'a case', {argument})\n"
    )


@pytest.mark.parametrize(
    ("body", "argument", "slip"),
    [
        ("return {2: x[1]}", "{1: rng.random()}", {"2": "'2'"}),
        ("return {'other': x['other']}", "{'other': rng.random()}", {"x['other']": "x"}),
        ("return x + '.'", "'a' * 1000 + str(rng.random())", {"'.'": "'!'"}),
        ("return x.mean()", "pd.DataFrame({'a': rng.random(3)})", {"mean": "sum"}),
    ],
)
def test_these_reach_the_function_and_come_back(tmp_path, body, argument, slip):
    key = key_of(tmp_path, f"{function(body, argument)}f.slip('A hint.', {slip})")
    assert problems(key) == []
    assert key.visible("f").format == (1 if "other" in body else 2)


def test_a_table_must_be_left_unchanged_and_the_setup_may_import_pandas(tmp_path):
    options = 'aspects={"values": 1, UNCHANGED: 1}'
    key = key_of(tmp_path, function("return x * 2", "pd.DataFrame({'a': rng.random(3)})", options))
    model = {"f": solution("def f(x):\n    return pd.DataFrame(x + x)")}
    assert problems(key, model, setup="import pandas as pd") == []
    assert graded(key, "f", "def f(x):\n    x *= 2\n    return x").score == 1
    verdict = checked(key, "f", "def f(x):\n    return (x * 2).add_prefix('b')")
    assert verdict.clues == [] and "its columns should be ['a']" in verdict.example


@pytest.mark.parametrize("value", [object(), [len], pd.cut(pd.Series([1, 2]), 2)])
def test_what_would_be_changed_is_refused(value):
    with pytest.raises(CourseError, match="hold"):
        Case("values", "a case", value)


def test_a_file_of_format_1_is_read_as_it_was_meant(tmp_path, monkeypatch):
    document = json.loads((ROOT / "tests/formats/1/sample.checks.json").read_bytes())
    for case in document["exercises"]["brier_score"]["cases"]:
        case["expected"]["value"] = {"dict": {"0": "a" * 1000}}
    (tmp_path / "sample.checks.json").write_text(json.dumps(document))
    monkeypatch.chdir(tmp_path)
    namespace = {"check": Checker("sample"), "brier_score": lambda p, y: {0: "a" * 1500}}
    assert "passes its check" in repr(eval("check('brier_score')", namespace))


@pytest.mark.parametrize("argument", ["", "3"])
def test_cases_that_never_change_show_the_answer(tmp_path, argument):
    [problem] = problems(key_of(tmp_path, function("return 7", argument).replace("(x)", "(x=1)")))
    assert "the check shows the answer" in problem and "`Value`" in problem


def test_an_exercise_of_no_points_still_tells_right_from_wrong(tmp_path):
    text = function("return 2 * x", "rng.random()", 'aspects={"values": 0, UNCHANGED: 0}')
    key = key_of(tmp_path, text + "y = Value(2, points=0)")
    assert [one.points for one in key.exercises.values()] == [0, 0] and problems(key) == []
    assert (
        not checked(key, "f", "def f(x): return x").passed and not graded(key, "y", "y = 3").passed
    )
    with pytest.raises(CourseError, match="or all of them 0"):
        key_of(tmp_path, text.replace("UNCHANGED: 0", "UNCHANGED: 1")).hidden("f")


@pytest.mark.parametrize(
    ("section", "has_link", "is_sound"),
    [
        ("08_logistic_regression#the-gradient", True, True),
        ("08_logistic_regression#gone", False, False),
        ("99_gone#the-gradient", False, True),
        ("", False, True),
    ],
)
def test_a_section_is_optional(tmp_path, monkeypatch, section, has_link, is_sound):
    (tmp_path / "chapters").symlink_to(ROOT / "chapters")
    options = f'aspects={{"values": 1}}, section={section!r}'
    key = key_of(tmp_path, function("return 2 * x", "rng.random()", options))
    assert (problems(key) == []) == is_sound
    recorded = checks_file.dump(key.visible_checks())
    assert json.loads(recorded)["format"] == (1 if has_link else 2)
    (tmp_path / checks_file.file_name(NAME)).write_bytes(recorded)
    monkeypatch.chdir(tmp_path)
    *_, panel = eval("check('f')", {"check": Checker(NAME), "f": lambda x: x}).panels()
    assert "not right yet" in panel.html and ("In the book" in panel.html) == has_link


@pytest.mark.sweep
def test_a_table_passes_through_the_confined_process(tmp_path):
    key = key_of(tmp_path, function("return x.mean()", "pd.DataFrame({3: rng.random(3)})"))
    master = assignment_with(key).master
    for student, body in {"right": "x.sum() / len(x)", "bare": "x.mean().to_numpy()"}.items():
        code = {"f": f"def f(x):\n    return {body}"}
        notebooks = simulate.hand_in_of(master, code)
        simulate.hand_in(tmp_path / "classroom" / "submitted", student, NAME, notebooks)
    course(tmp_path, "grade", NAME, *sandbox_flags())
    details = json.loads((tmp_path / f"classroom/grades/{NAME}.json").read_bytes())
    assert details["right"]["f"]["score"] == 1
    assert details["bare"]["f"]["score"] == 0.8  # the right numbers in the wrong form
