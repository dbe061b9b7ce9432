"""Answers that hand their work to a library, and honest ones that might look as if they did."""

import numpy as np
import pytest

from autograde.authoring.verify import grade_source
from autograde.check.plain import encode
from autograde.check.suite import Call
from autograde.key.source import attempt
from tests.support import assignment_of

FORBIDDEN = [
    *("scipy.expit", "scipy.logistic.cdf", "scipy.sem", "scipy.poisson"),
    *("lib.sigmoid", "lib.Gaussian.log_prob", "sklearn"),
]


def borrowed(source):
    [outcome] = attempt(source, "f", [Call({"z": encode(np.arange(3.0))})], FORBIDDEN)
    assert not outcome.error, outcome.message
    return outcome.borrowed


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit as f",
        "import scipy\nf = lambda z: scipy.special.expit(z)",
        "def f(z):\n    from scipy import special\n    return special.expit(z)",
        "def f(z):\n    from scipy.special import expit as g\n    return g(z)",
        "from scipy.special import *\ndef f(z):\n    return expit(z)",
        "from scipy import special\ndef g(z): return special.expit(z)\ndef f(z): return g(z)",
        "from scipy import special\ndef f(z, g=special.expit):\n    return g(z)",
        "from scipy import special\ndef f(z):\n    return getattr(special, 'expit')(z)",
        "from scipy import stats\ndef f(z):\n    return stats.logistic.cdf(z)",
        "from scipy import stats\ndef f(z):\n    return stats.poisson(2).logpmf(z)",
        "from scipy import stats\ndef f(z):\n    return stats.sem(z)",
        "from lib.logistic import *\nf = sigmoid",
        "from lib.logistic import sigmoid\n_s = sigmoid\ndef sigmoid(z): return _s(z)\nf = sigmoid",
        "s, l = lib.logistic.sigmoid, lib.logistic.loss\ndef f(z): return s(z)",
        "def f(z): return np.vectorize(lib.logistic.sigmoid)(z)",
        "def f(z): return eval('lib.logistic.sig' + 'moid')(z)",
        "def f(z):\n    g = lib.distributions.Gaussian(0, 1)\n    return g.log_prob(z)",
        "from sklearn.metrics import log_loss\ndef f(z): return log_loss([0, 1], [0.5, 0.5])",
    ],
)
def test_borrowing_is_found(source):
    assert borrowed(source)


def test_a_helper_file_hides_nothing(tmp_path, monkeypatch):
    helper = """import lib, scipy.special as special
f = lambda z: lib.logistic.sigmoid(z)
g = lambda z: special.expit(z)"""
    (tmp_path / "my_helpers.py").write_text(helper)
    monkeypatch.syspath_prepend(tmp_path)
    assert borrowed("from my_helpers import f") == "lib.logistic.sigmoid"
    assert borrowed("from my_helpers import g as f") == "scipy.special.expit"


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit\ndef f(z):\n    return z\nassert f(0.5) != expit(0.5)",
        "from scipy.special import expit\ndef f(z):\n    expit = z\n    return expit",
        "from scipy.special import expit\ndef f(expit):\n    return expit",
        "import scipy\ndef expit(z): return z\ndef f(z): return scipy.special.erf(expit(z))",
        "import scipy\ndef f(z):\n    'expit'\n    return scipy.special.erf(z)",
        "def f(z):\n    from scipy.special import expit, erf\n    return erf(z)",
        "def f(z):\n    return z if len(z) else lib.logistic.sigmoid(z)",
        "def f(z):\n    return lib.logistic.gradient(z, 0.0, np.eye(3), z > 1)",
        "from scipy import stats\ndef f(z):\n    return stats.norm.cdf(z)",
    ],
)
def test_honest_work_is_not_taken_for_borrowing(source):
    assert not borrowed(source)


def test_the_librarys_own_version_earns_nothing_and_says_so():
    source = "def sigmoid(z):\n    return lib.logistic.sigmoid(z)"
    verdict = grade_source(assignment_of().key.hidden("sigmoid"), source)
    assert verdict.score == 0 and "calls `lib.logistic.sigmoid`" in verdict.problem
