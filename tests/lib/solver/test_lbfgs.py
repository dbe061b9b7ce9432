"""Problems large enough for limited-memory BFGS."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lib._solver import fits
from lib._solver.lbfgs import Outcome
from lib.errors import NoEstimateError
from lib.softmax import fit_softmax
from tests.lib.solver.problems import largest_gradient, noisy


@pytest.mark.parametrize("l2", [0.0, 1e-3])
def test_lbfgs_and_newton_reach_the_same_minimum(monkeypatch, l2):
    X, y = noisy(4000, 20, 6)
    with monkeypatch.context() as patch:
        patch.delattr(fits, "newton")
        quick = fit_softmax(X, y, l2=l2)
    monkeypatch.setattr(fits, "lbfgs", lambda objective, start: Outcome(start, converged=False))
    exact = fit_softmax(X, y, l2=l2)
    assert largest_gradient(exact, X, y, l2) < 1e-10
    assert_allclose(quick.W, exact.W, atol=1e-4)


@pytest.mark.sweep
def test_lbfgs_does_not_miss_a_rare_feature_that_separates():
    X, y = noisy(4000, 20, 6)
    with pytest.raises(NoEstimateError, match="in part"):
        fit_softmax(np.c_[X, np.arange(len(y)) == 7], y)


def test_a_small_problem_sent_to_lbfgs_is_found_separable_too(monkeypatch):
    monkeypatch.setattr(fits, "_CHEAP_HESSIAN", 0)
    X, y = noisy(200, 3, 3)
    with pytest.raises(NoEstimateError, match="in part"):
        fit_softmax(np.c_[X, np.arange(len(y)) == 7], y)
