"""What a student is told from the results alone."""

import pytest

from tests.check.support import NAIVE, answer, checked


@pytest.mark.parametrize(
    ("result", "clue"),
    [
        ("centre * n, spread, total", "`centre` is n times too large, where n is the number of r"),
        ("centre, spread**0.5, total", "`centre` and `total` are right; `spread` is the square ro"),
        ("-centre, spread, total", "`centre` has the wrong sign"),
        ("centre, spread / 2, total", "`spread` is 1/2 times the right result"),
        ("centre, spread, total + 3", "`total` is always 3 too large"),
        ("centre, gaps**2 / n, total", "`spread` has not been summed"),
        ("centre[None], spread, total", "has the right numbers, but is an array of shape (1, 3)"),
        ("centre + np.eye(len(centre))[0], spread, total", "is wrong at its first index"),
        ("0 * centre, spread, total", "`centre` is 0 throughout"),
        ("centre, spread, l2", "`total` is just the argument `l2`"),
        ("spread, centre, total", "`centre` holds what belongs in `spread`"),
        ("centre, spread", "returns 2 results, but should return `centre`, `spread` and `total`"),
        ("centre, spread, size", "`total` is right only when `l2` is 0"),
        ("centre, spread, np.sin(total)", "`centre` and `spread` are right; `total` is wrong."),
        ("", "It returns `None`. Hand back `centre`, `spread` and `total`"),
    ],
)
def test_results_are_called_by_their_names(result, clue):
    verdict = checked(answer({"return centre, spread, total": f"return {result}"}))
    assert clue in verdict.clues[0] and "item" not in verdict.clues[0]


def test_a_relation_must_hold_on_every_case():
    source = answer({"return centre,": "return centre * (2 if l2 else 4),"})
    assert checked(source).clues == ["`spread` and `total` are right; `centre` is wrong."]


def test_the_example_names_the_result_that_differs():
    example = checked(answer({"return centre, spread,": "return centre, spread + X[0],"})).example
    assert "The difference: in spread, entry [0]" in example and "\n  total: " in example


def test_a_label_is_given_only_where_it_is_the_cause():
    assert "square" not in checked(answer({"l2 * spread": "l2 * l2 * spread"})).problem
    assert "fails on two rows" in checked(answer({"n = len(X)": "n = max(len(X), 3)"})).problem


def test_a_missing_raise():
    [clue] = checked(answer({"raise ValueError": "pass"})).clues
    assert clue == "On a negative penalty it should raise `ValueError`, but it raises nothing."


def test_a_known_mistake_is_found_in_one_result_beside_another_fault():
    source = answer({"/ n\n    size": "/ (n - 1)\n    size", "size + l2": "5 * size + l2"}, NAIVE)
    verdict = checked(source)
    assert verdict.hints == ["It divides by n - 1."]
    assert verdict.clues == ["`centre` is right; `total` is wrong."]


def test_a_mistake_that_fails_on_ordinary_inputs_is_not_blamed_for_an_edge_case():
    """On two rows, dividing by n - 1 is the same as not dividing."""
    verdict = checked(answer({"/ n\n    size": "/ (n if n > 2 else 1)\n    size"}))
    assert not verdict.hints and "fails on two rows" in verdict.problem
