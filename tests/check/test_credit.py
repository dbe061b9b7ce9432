"""Partial credit. The exercise has 10 points, of which its three results have 1/4, 1/4 and 1/2."""

import pytest

from autograde.key import UNCHANGED
from benchmarks.mutants import mutants
from tests.check.support import NAIVE, RIGHT, answer, checked, graded

BY_N_MINUS_1 = {"(gaps**2).sum(axis=0) / n": "(gaps**2).sum(axis=0) / (n - 1)"}
NEGATED = {"spread, total\n": "spread, -total\n"}
IN_A_DICT = "dict(centre=centre, spread=spread, total=total)"
UNKNOWN_TOTAL = {"size + l2": "3 * size + l2"}


@pytest.mark.parametrize(
    ("edits", "score"),
    [
        pytest.param([UNKNOWN_TOTAL], 5, id="each right result earns its share"),
        pytest.param([BY_N_MINUS_1], 8.5, id="a known slip costs what the key says, and once"),
        pytest.param([NEGATED], 8, id="without a cost, 40% of what it spoils"),
        pytest.param([NAIVE], 8, id="a slip on one aspect costs that aspect"),
        pytest.param([BY_N_MINUS_1, NAIVE], 6.8, id="a slip is known in the naive form too"),
        pytest.param([{"l2 * spread": "l2 * l2 * spread"}], 8, id="right on some cases"),
        pytest.param([{"return centre,": "return centre[:, None],"}], 9.5, id="another shape"),
        pytest.param([{"centre, spread, total": "spread, centre, total"}], 9, id="another order"),
        pytest.param([{"centre, spread, total": "centre"}], 2.5, id="one result alone"),
        pytest.param([{"centre, spread, total": IN_A_DICT}], 8, id="in a dict"),
        pytest.param([{"spread, total\n": "spread, total, n\n"}], 8, id="a result too many"),
        pytest.param([BY_N_MINUS_1, {"raise ValueError": "pass"}], 7.65, id="a fault of its own"),
    ],
)
def test_scores(edits, score):
    assert graded(answer(*edits)).score == pytest.approx(score)


def test_an_attempt_that_is_right_on_edge_cases_alone_keeps_those():
    source = answer({"    n = len(X)": "    X = X[:2]\n    n = len(X)"})
    assert graded(source).score == graded(source, partial_credit=False).score == 2


def test_the_reckoning_is_explained():
    assert graded(answer(UNKNOWN_TOTAL)).credit == (
        "Partial credit: 5 of 5 for `centre` and `spread` (right); 0 of 5 for `total` (wrong). "
        "The same slip is not charged again under edge cases and stability."
    )


def test_without_the_setting_an_aspect_is_all_or_nothing():
    verdict = graded(answer({"l2 * spread": "l2 * l2 * spread"}), partial_credit=False)
    assert verdict.earned == {"values": 0, "edge cases": 0, "stability": 2, UNCHANGED: 1}
    assert not verdict.credit


@pytest.mark.parametrize(
    "result", ["0, 0, 0", "np.zeros(X.shape[1]), np.ones(X.shape[1]), l2", "X, X, X", "None"]
)
def test_junk_earns_nothing_even_with_the_check_that_is_asked_for(result):
    source = f"def summary(X, l2):\n    if l2 < 0:\n        raise ValueError\n    return {result}"
    verdict = graded(source)
    assert (verdict.score, verdict.hints) == (0, [])


def test_a_relation_or_a_repair_earns_nothing_by_itself():
    source = answer({"return centre, spread, total": "return 4 * centre, 4 * spread, 4 * total"})
    assert "4 times the right result" in graded(source).clues[0]
    assert graded(source).score == 0


def test_no_mutant_loses_by_the_setting_or_reaches_full_marks_through_it():
    verdicts = [(graded(code), graded(code, False)) for _, code in mutants(RIGHT)]
    assert [on.score == 10 for on, _ in verdicts] == [off.passed for _, off in verdicts]
    assert all(on.score >= off.score for on, off in verdicts)
    assert all(points >= 0 for on, _ in verdicts for points in on.earned.values())
    assert graded(RIGHT).score == 10 and sum(not on.passed for on, _ in verdicts) > 20


ODDITIES = [
    *("None", "'text'", "[]", "()", "{}", "{'centre': 1}", "[[1], [1, 2]]", "10**30", "1j", "True"),
    *("np.nan", "np.zeros(0)", "np.zeros((3, 0))", "X[0] * np.inf", "X > 0", "len", "[X, 'a']"),
    *("np.array(2.0)", "X[None]", "(X, X)", "X[0, 0]", "np.array(['a', 'b', 'c'])"),
]


@pytest.mark.parametrize("odd", ODDITIES)
def test_no_result_is_too_odd_to_judge(odd):
    for result in (odd, f"{odd}, {odd}, {odd}", f"centre, {odd}, total"):
        source = answer({"centre, spread, total": result})
        assert graded(source).score < 8 and checked(source).advice
