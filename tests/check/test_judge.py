"""The comparison, the verdicts, and the search for borrowed functions."""

import json
from fractions import Fraction

import numpy as np
import pytest

from autograde.authoring.verify import grade_source
from autograde.check.borrowed import Code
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
    assert "changes the caller's `p`" in verdict.problem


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
    assert "sum over the samples" in verdict.hints[0] and "confident" in verdict.problem


def test_global_random_numbers_give_the_same_verdict_every_time():
    source = "def sigmoid(z):\n    return np.random.random(z.shape)"
    assert verdict_on("sigmoid", source) == verdict_on("sigmoid", source)


def test_the_librarys_own_version_earns_nothing_and_says_so():
    source = "def sigmoid(z):\n    return lib.logistic.sigmoid(z)"
    verdict = verdict_on("sigmoid", source, hidden=True)
    assert verdict.score == 0 and "calls `lib.logistic.sigmoid`" in verdict.problem


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit as f",
        "import scipy.special as s\nf = s.expit",
        "import scipy\nf = lambda z: scipy.special.expit(z)",
        "def f(z):\n    from scipy import special\n    return special.expit(z)",
        "from scipy.special import *\ndef f(z):\n    return expit(z)",
        "from scipy import special\ndef g(z): return special.expit(z)\ndef f(z): return g(z)",
        "from scipy import special\ndef f(z, g=special.expit):\n    return g(z)",
        "from scipy import special\ndef f(z):\n    return getattr(special, 'expit')(z)",
        "import lib\ndef f(z):\n    g = lib.distributions.Gaussian(0, 1)\n    return g.log_prob(z)",
        "try:\n    from sklearn.x import y\nexcept ImportError: pass\ndef f(z): return y(z)",
    ],
)
def test_borrowing_is_found(source):
    assert Code([source]).borrowed("f", ["scipy.expit", "lib.Gaussian.log_prob", "sklearn"])


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit\ndef f(z):\n    return z\nassert f(0) == expit(0)",
        "from scipy.special import expit\ndef f(z):\n    expit = z\n    return expit",
        "from scipy.special import expit\ndef f(expit):\n    return expit",
        "from scipy.special import expit\ndef f(z):\n    return expit(z)\ndef f(z):\n    return z",
        "from scipy.special import expit\ndef expit(z): return z\ndef f(z): return expit(z)",
        "import scipy\ndef f(z):\n    'Not scipy.special.expit.'\n    return scipy.special.erf(z)",
        "from scipy.special import expit\nz = expit(1)\ndef f(a):\n    return [z for z in a]",
    ],
)
def test_honest_work_is_not_taken_for_borrowing(source):
    assert Code([source]).borrowed("f", ["scipy.expit"]) is None
