"""Finding the line at fault. Line 5 of the right answer works out `centre`, and line 9 `total`."""

import pytest

from autograde.check.examine import Finding, apart, capture, steps
from autograde.key.source import executed
from tests.check.support import NAIVE, RIGHT, answer, finding_on, suite


def lines(finding):
    return [mark.line for mark in finding.marks]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("X - centre", "X + centre", 6, "Check the signs in `X + centre`"),
        ("(gaps**2).sum(axis=0)", "(gaps**2).sum()", 7, "Check the axis in `(gaps**2).sum()`"),
        ("size + l2 * spread.sum()", "(size + l2) * spread.sum()", 9, "Check the brackets"),
        ("(gaps**2).sum(axis=0) / n", "X.var(axis=0, ddof=1)", 7, "by n or by n − 1"),
        ("size + l2", "size + n + l2", 9, "does not belong"),
        ("(gaps**2)", "(X**2)", 7, "Look again at `X**2`"),
        ("X.sum(axis=0) / n", "X.sum(axis=0)", 5, "Look again at `X.sum(axis=0)`"),
        ("l2 * spread.sum()", "spread.sum()", 9, "Look again at"),
        ("X[:, 0]", "X[:, 1]", 8, "Look again at"),
        ("return centre, spread, total", "centre, spread, total", 10, "but not returned"),
    ],
)
def test_one_slip(old, new, line, words):
    finding = finding_on(answer({old: new}))
    assert lines(finding) == [line] and words in finding.sentences[0]
    assert old not in finding.sentences[0] or old in new
    assert finding.suggestion.startswith("- ") and "\n+ " in finding.suggestion


def test_a_slip_is_found_in_code_that_is_naive_as_well():
    assert lines(finding_on(answer({"X - centre": "X + centre"}, NAIVE))) == [6]


def test_two_slips_are_marked_but_suggest_nothing():
    finding = finding_on(answer({"X - centre": "X + centre", "size + l2": "size - l2"}))
    assert sorted(lines(finding)) == [6, 9] and not finding.suggestion


def test_a_slip_in_a_helper():
    source = "square = lambda v: v**3\n" + answer({"(gaps**2)": "square(gaps)"})
    assert finding_on(source).marks == (("square", 1),)


@pytest.mark.parametrize(
    ("helper", "call", "mark"),
    [
        ("class C:\n    def of(self, v):\n        return v.squared", "C().of(gaps)", ("C", 3)),
        (
            "def timed(f):\n    return lambda v: f(v)\n@timed\ndef g(v):\n    return v.squared",
            "g(gaps)",
            ("g", 3),
        ),
    ],
)
def test_a_crash_in_a_class_or_under_a_decorator(helper, call, mark):
    assert finding_on(f"{helper}\n" + answer({"(gaps**2)": call})).marks[0] == mark


def test_a_formula_whose_second_line_stands_alone():
    finding = finding_on(answer({"size + l2": "size\n    + l2"}))
    assert lines(finding) == [10] and "has no effect" in finding.sentences[0]


def test_an_array_left_over_in_the_notebook():
    finding = finding_on("Z = np.ones((5, 3))\n" + answer({"X - centre": "Z - centre"}))
    assert "reads `Z` from elsewhere" in finding.sentences[0] and lines(finding) == [6]


def test_an_exception_has_its_line_its_operands_and_plain_words():
    finding = finding_on(answer({"gaps = X - centre": "gaps = (X.T - centre).T"}))
    assert lines(finding) == [6]
    for words in ("`X.T - centre` raises", "from the right", "`X.T` is an array of shape (3, 5)"):
        assert words in finding.sentences[0]


def test_the_line_that_overflows_is_marked_and_no_repair_is_sought():
    finding = finding_on(answer(NAIVE))
    assert lines(finding) == [8] and "exponential overflows" in finding.sentences[0]
    assert not finding.suggestion


def test_zero_times_infinity():
    finding = finding_on(
        answer({"    return c": "    total += 0 * np.exp(centre[0])\n    return c"})
    )
    assert lines(finding) == [10] and "0 is multiplied by `inf`" in finding.sentences[0]


def test_the_line_that_changes_an_argument():
    source = answer(
        {"gaps = X - centre": "gaps = X\n    gaps -= centre", "[:, 0])": "[:, 0] + centre[0])"}
    )
    assert lines(finding_on(source)) == [7]


def test_an_endless_loop():
    loop = "while n:\n        for row in X:\n            pass\n    n = len(X)"
    finding = finding_on(answer({"n = len(X)": f"n = 1\n    {loop}"}), aim="loop")
    assert lines(finding) == [5] and "`while n:`" in finding.sentences[0]


def test_a_line_that_only_failing_inputs_reach():
    branch = "    if n == 2:\n        centre = np.sin(centre)[::-1]\n    gaps ="
    finding = finding_on(answer({"    gaps =": branch}))
    assert lines(finding) == [7] and "only on inputs that it gets wrong" in finding.sentences[0]


def test_silence_where_nothing_is_known():
    source = answer({"X - centre": "np.sin(X) - np.cos(centre)", "size + l2": "np.tan(size) + l2"})
    assert not finding_on(source) and not finding_on(RIGHT)


def test_the_budget_counts_calls(monkeypatch):
    calls = []
    source = answer({"n = len(X)": "n = len(X) + 0.1 * count()"})
    names = executed(source)
    names["count"] = lambda: calls.append(1) or 0.37
    monkeypatch.setattr(steps, "CALLS", 10)
    list(apart.examine(capture(names, "summary"), suite(), "mistake"))
    assert len(calls) <= len(suite().cases) + 10


def test_in_another_process_with_modules_and_constants():
    source = "from scipy import special\nTWO = 2\n" + answer(
        {"np.logaddexp.reduce": "special.logsumexp", "gaps**2": "gaps*TWO"}
    )
    finding = apart.examine_apart(capture(executed(source), "summary"), suite(), "mistake")
    assert lines(finding) == [7]


def test_a_process_that_dies_or_hangs_leaves_what_it_had_found(monkeypatch):
    dying = "import os\n" + answer({"n = len(X)": "os._exit(1)"})
    assert apart.examine_apart(capture(executed(dying), "summary"), suite(), "mistake") == Finding()
    hanging = "import time\n" + answer({"n = len(X)": "time.sleep(0 * 1000); n = X.length"})
    monkeypatch.setattr(apart, "_SECONDS", 4)
    finding = apart.examine_apart(capture(executed(hanging), "summary"), suite(), "mistake")
    assert "`X.length` raises" in finding.sentences[0]
