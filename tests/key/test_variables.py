"""Exercises whose answer is a value or a choice."""

import json

import pytest

from autograde.check import Checker, checks_file
from autograde.errors import CourseError
from autograde.scoring.scorer import Scorer
from tests.key.support import NAME, assignment_with, checked, graded, key_of, problems, solution


@pytest.mark.parametrize(
    ("name", "typed", "is_valid", "score"),
    [
        *[("best_loss", t, True, 1) for t in ('"B"', '"b"', '" b "', '["B"]', '"(b)."', '"b)"')],
        *[("best_loss", t, False, 0) for t in ('"AB"', '["A", "B"]', '"E"', "2", '"not B"')],
        *[("convex", t, True, 2) for t in ('{"c", "a"}', '("A", "C", "a")', '"a, c"', '"CA"')],
        *[("convex", t, True, 2) for t in ('"A and C"', 'np.array(["A", "C"])')],
        *[("convex", t, True, 0) for t in ('"A"', '"ABCD"', '["A", "B"]')],
        *[("convex", t, False, 0) for t in ('["A", "C", "E"]', '{"A": 1, "C": 0}', "print")],
        *[("posterior", t, True, 2) for t in ("0.0195", "np.float32(0.0194)", "np.array(0.0194)")],
        *[("posterior", t, True, 0) for t in ("0.019", "0.99", "np.nan", "0")],
        *[("posterior", t, False, 0) for t in ('"0.0194"', "[0.0194]", "lambda: 1", "iter([1])")],
        ("posterior", "0.0198", True, 1.5),
    ],
)
def test_what_students_type(key, name, typed, is_valid, score):
    verdict = graded(key, name, f"{name} = {typed}")
    assert (verdict.score, verdict.attempted) == (score, True)
    assert checked(key, name, f"{name} = {typed}").passed == is_valid


@pytest.mark.parametrize(
    "source",
    ["raise NotImplementedError()", "convex = posterior = None", "convex = posterior = ..."],
)
@pytest.mark.parametrize("name", ["convex", "posterior"])
def test_a_blank_is_not_attempted(key, name, source):
    verdict = graded(key, name, source)
    assert (verdict.attempted, verdict.score) == (False, 0)


def test_each_wrong_option_that_is_picked_has_its_hint(key):
    assert "several minima" in graded(key, "convex", 'convex = "bd"').hints[0]
    assert graded(key, "convex", 'convex = "ab"').hints == []


@pytest.mark.parametrize(
    ("described", "right", "wrong"),
    [
        ("Choice(0.5, options=[0, 0.5, 1, 10], points=1)", '".50"', "1.0"),
        ("Choice(False, options=[True, False], points=1)", '"false"', "True"),
        ("Choice(['(0, 1)'], options=['(0, 1)', '[0, 1]'], points=1)", '"(0, 1)"', '"[0, 1]"'),
        ("Value(np.array([1, np.inf]), points=1)", "[1.0, np.inf]", "[1, 2]"),
        ("Value(np.array([1, -1]), points=1, measure=up_to_sign)", "[-1, 1]", "[1, 1]"),
        ("Value({'cat', 'dog'}, points=1)", "['dog', 'cat']", "['dog']"),
        ("Value({1: 0.5}, points=1)", "{1: 0.5}", "{'1': 0.5}"),
        ("Value(False, points=1)", "np.float64(2) < 1", "True"),
        ("Value(0, points=1)", "0.0", "1"),
        ("Value(2598960, points=1)", "2598960.0001", "2598961"),
    ],
)
def test_other_forms(tmp_path, described, right, wrong):
    key = key_of(tmp_path, f"x = {described}")
    assert problems(key) == []
    assert [graded(key, "x", f"x = {typed}").score for typed in (right, wrong)] == [1, 0]
    assert checked(key, "x", f"x = {wrong}").passed


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Value(0.25, points=1, rtol=0.1)\nx.mistake('A hint.', 3)", "Value(7, points=1)"),
        ("Value([1, 2, 3], points=1, measure=any_order)", "Value(['a'], points=1)"),
        (
            "Choice('A', options='ABC', points=1)\nx.mistake('A hint.', 'B')",
            "Choice('B', options='ABC', points=1)",
        ),
        ("Choice(['A'], options='ABC', points=1)", "Choice(['B', 'C'], options='ABC', points=1)"),
    ],
)
def test_the_checks_file_does_not_depend_on_the_answer_but_the_digest_does(tmp_path, one, other):
    keys = [key_of(tmp_path / str(i), f"x = {text}") for i, text in enumerate([one, other])]
    assert len({checks_file.dump(key.visible_checks()) for key in keys}) == 1
    assert len({Scorer(assignment_with(key)).digest for key in keys}) == 2


def test_the_digest_covers_the_options(tmp_path):
    texts = [f"x = Choice('A', options={options!r}, points=1)" for options in ("AB", "ABC")]
    assert len({Scorer(assignment_with(key_of(tmp_path, text))).digest for text in texts}) == 2


@pytest.fixture
def shown(key, tmp_path, monkeypatch):
    """What a notebook shows for some code, and then an expression."""
    (tmp_path / checks_file.file_name(NAME)).write_bytes(checks_file.dump(key.visible_checks()))
    monkeypatch.chdir(tmp_path)
    namespace = {"check": Checker(NAME)}

    def run(code, expression):
        exec(code, namespace)
        return repr(eval(expression, namespace))

    return run


def test_right_and_wrong_answers_look_the_same(shown):
    panels = {shown(f"posterior = {x}", 'check("posterior")') for x in (0.0194, 0.99, 5)}
    assert len(panels) == 1 and "judged at grading" in panels.pop()
    panels = {shown(f"best_loss = '{x}'", 'check("best_loss")').replace(x, "?") for x in "ABC"}
    assert len(panels) == 1 and "you picked ?" in panels.pop()
    assert "`best_loss` (answered; judged at grading)" in shown("", "check.summary()")


def test_the_panel_and_the_summary_follow_the_variable(shown):
    assert "still to do" in shown("", 'check("posterior")')
    assert "`posterior` (not attempted)" in shown("", "check.summary()")
    assert 'one of `"A"`, `"B"`, `"C"`' in shown("best_loss = 'Z'", 'check("best_loss")')
    shown("posterior = 0.5", 'check("posterior")')
    assert "again" not in shown("posterior = 1 / 2", "check.summary()")
    assert "You defined `posterior` again" in shown("posterior = 0.6", "check.summary()")


def test_a_new_kind_asks_for_a_new_pack(key):
    assert json.loads(checks_file.dump(key.visible_checks()))["format"] == 2


@pytest.mark.parametrize(
    ("text", "cell", "problem"),
    [
        ("x = Value(1e-12, points=1)", None, "0 (is atol too wide?) earns"),
        ("x = Value(0.25, points=1)\nx.mistake('Not 0.25.', 4)", None, "gives the value away"),
        ("x = Value(1, points=1, atol=0.5)\nx.mistake('A hint.', 1.2)", None, "is not caught"),
        ("x = Value(1, points=1)\nx.mistake('A hint.', [2])", None, "has another form"),
        ("x = Value(1 / 3, points=1)\nx.alternative(0.33)", None, "alternative 1 loses"),
        ("x = Value(1, points=1)", solution("x = 2"), "the model solution loses"),
        ("x = Value(1, points=1)", "x = 1\n" + solution("pass"), "the blank earns"),
        ("x = Value(1, points=1)", "x = 0\n" + solution("x = 1"), "the blank passes for"),
    ],
)
def test_what_course_check_finds(tmp_path, text, cell, problem):
    assert problem in " ".join(problems(key_of(tmp_path, text), cell and {"x": cell}))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Value(None, points=1)", "cannot be None"),
        ("Value(1j, points=1)", "cannot hold an object of type complex"),
        ("Value(1, points=-1)", "more than 0 points"),
        ("Value(1, points=1)\nx.mistake(2, 'A hint.')", "takes its hint first"),
        ("Choice('D', options='ABC', points=1)", "should be one of"),
        ("Choice([], options='ABC', points=1)", "one or more of"),
        ("Choice('a', options='aA', points=1)", "differ in more than case"),
        ("Choice('A', options='AB', points=1)\nx.mistake('A hint.', 'a')", "is a right option"),
    ],
)
def test_a_faulty_key_is_refused(tmp_path, text, error):
    with pytest.raises(CourseError, match=error):
        key_of(tmp_path, f"x = {text}").hidden("x")


@pytest.mark.parametrize(
    ("variable", "shown", "leaks"),
    [
        ("Choice('B', options='ABC', points=1)", '# x == "b"', True),
        ("Choice('B', options='ABC', points=1)", '# x = "A"\n# x = "B"', False),
        ("Choice(['A', 'C'], options='ABC', points=1)", '# x = ["A", "C"]', True),
        ("Value(0.0194346, points=1, rtol=0.01)", "# about 0.01943", True),
        ("Value(0.0194346, points=1, rtol=0.01)", "# max = 0.0194, or 0.05094", False),
    ],
)
def test_a_cell_that_shows_the_answer_is_reported(tmp_path, variable, shown, leaks):
    found = problems(key_of(tmp_path, f"x = {variable}"), setup=shown)
    assert ("the cell setup shows its answer" in str(found)) == leaks
