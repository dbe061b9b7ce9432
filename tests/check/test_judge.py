"""The comparison and the verdicts."""

import json
from fractions import Fraction

import numpy as np
import pytest

from autograde.authoring.verify import grade_source
from autograde.check.compare import difference
from autograde.check.plain import decode, encode
from autograde.key import UNCHANGED
from tests.support import assignment_of


def through_json(value):
    return decode(json.loads(json.dumps(encode(value))))


@pytest.mark.parametrize(
    ("expected", "got"),
    [
        (0.5, np.float32(0.5)),
        (0.5, Fraction(1, 2)),
        (0.5, np.array(0.5)),
        (1e12, 1e12 + 1),
        (-np.inf, -np.inf),
        (np.array([0, 1]), np.array([False, True])),
        (np.eye(2), [[1, 0], (0, 1)]),
        (np.arange(3), range(3)),
        ((1.0, 2.0), np.array([1, 2])),
        ([np.arange(2), np.arange(1)], (rows for rows in ([0, 1], [0]))),
        (np.zeros((0, 3)), np.zeros((0, 3))),
    ],
)
def test_equal_in_another_form(expected, got):
    assert difference(through_json(expected), through_json(got), 1e-6, 1e-9) is None


@pytest.mark.parametrize(
    ("expected", "got", "reason"),
    [
        (1.0, 1.00001, "should be 1"),
        (1.0, np.nan, "nan"),
        (np.inf, 1e308, "should be inf"),
        (np.inf, -np.inf, "should be inf"),
        (0.0, None, "`return` missing"),
        (1.0, "1.0", "real numbers"),
        (1.0, 1 + 0j, "real numbers"),
        (1.0, [1.0], "single number"),
        (np.ones(3), 1.0, "shape (3,)"),
        (np.ones(3), np.ones((3, 1)), "shape (3, 1)"),
        (np.ones((2, 2)), [[1, 1], [1]], "different shapes"),
        ((1.0, 2.0), (1.0, 2.0, 3.0), "2 items"),
        ((1.0, np.ones(2)), (1.0, [1, 3]), "in item 1, entry [1] is 3"),
        (np.ones(3), np.ones(10**6), "real numbers"),
        ("stopped", "budget", "differs"),
        ({"shape": (9, 2)}, {"shape": (7, 2)}, "shape is (7, 2) but should be (9, 2)"),
    ],
)
def test_different(expected, got, reason):
    assert reason in difference(through_json(expected), through_json(got), 1e-6, 1e-9)


def verdict_on(name, body, hidden=False):
    key = assignment_of().key
    return grade_source(key.hidden(name) if hidden else key.visible(name), body)


def test_changing_an_input_costs_that_aspect_only():
    verdict = verdict_on(
        "change_prior",
        """
def change_prior(p, old, new):
    zero = (1 - p) * (1 - new) / (1 - old)
    p *= new / old
    return p / (p + zero)""",
    )
    assert verdict.earned == {"values": 2, "edge cases": 0.5, UNCHANGED: 0}
    assert verdict.changes_inputs and verdict.advice


def test_an_unknown_mistake_gets_input_expected_and_result():
    verdict = verdict_on("sigmoid", "def sigmoid(z):\n    return z * 0 + 0.25")
    assert verdict.score == 0 and not verdict.hints
    assert all(part in verdict.example for part in ("z = [", "Expected:", "Came back:\n  [0.25"))


def test_a_known_mistake_is_named_beside_an_unknown_one():
    verdict = verdict_on(
        "logistic_loss",
        """
def logistic_loss(w, b, X, y, l2):
    z = X @ w + b
    return 7 if abs(z).max() > 500 else np.sum(np.logaddexp(0, z) - y * z) + l2 * w @ w""",
    )
    assert "sum over the samples" in verdict.hints[0] and "w = [100]" in verdict.example


def test_global_random_numbers_give_the_same_verdict_every_time():
    source = "def sigmoid(z):\n    return np.random.random(z.shape)"
    assert verdict_on("sigmoid", source) == verdict_on("sigmoid", source)
