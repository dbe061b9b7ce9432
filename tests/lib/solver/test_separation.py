"""Whether an estimate exists, against a linear programme."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq, linprog
from scipy.special import expit

from lib import data
from lib._solver.objectives import LogisticObjective, SoftmaxObjective
from lib._solver.separation import is_separable
from lib._solver.whitening import whiten
from lib.errors import NoEstimateError
from lib.logistic import fit_logistic
from lib.softmax import fit_softmax
from tests.lib.solver.problems import both, largest_gradient, small_problems


def estimate_exists(X, y):
    """Stiemke's lemma: nothing separates exactly if positive weights balance all the margins."""
    identity, A = np.eye(y.max() + 1), np.c_[X, np.ones(len(y))]
    pairs = [(i, k) for i in range(len(y)) for k in range(len(identity)) if k != y[i]]
    M = np.array([np.outer(identity[y[i]] - identity[k], A[i]).ravel() for i, k in pairs])
    status = linprog(np.zeros(len(M)), A_eq=M.T, b_eq=np.zeros(M.shape[1]), bounds=(1, None)).status
    assert status in (0, 2)
    return status == 0


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("normal", marks=pytest.mark.sweep),
        pytest.param("binary", marks=pytest.mark.sweep),
        "grid",
    ],
)
@pytest.mark.parametrize(("fit", "K"), [(fit_logistic, 2), (fit_softmax, 2), (fit_softmax, 3)])
def test_verdict_agrees_with_a_linear_programme(fit, K, kind):
    verdicts = []
    for X, y in small_problems(40, K, kind):
        verdicts.append(estimate_exists(X, y))
        if verdicts[-1]:
            assert largest_gradient(fit(X, y), X, y) < 1e-8
        else:
            with pytest.raises(NoEstimateError, match="separable.*l2="):
                fit(X, y)
    assert 3 <= sum(verdicts) <= 37


@pytest.mark.parametrize("K", [2, 3])
def test_the_last_resort_programme_agrees_with_its_dual(K):
    for X, y in small_problems(20, K, "grid"):
        design = whiten(X.astype(float), 0.0, 0.25)
        objectives = [SoftmaxObjective(design, y, K)]
        objectives += [LogisticObjective(design, y)] if K == 2 else []
        assert {is_separable(each) for each in objectives} == {not estimate_exists(X, y)}


@both
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-8, 0), (1e8, 0), (1, 1e9)])
@pytest.mark.parametrize(("x", "words"), [([0, 1, 2, 3], "separable,"), ([0, 1, 1, 3], "in part")])
def test_complete_and_quasi_complete_separation(fit, scale, offset, x, words):
    with pytest.raises(NoEstimateError, match=words):
        fit(np.c_[x] * scale + offset, [0, 0, 1, 1])


def test_separation_in_real_data():
    digits, penguins = data.digits(), data.penguins()
    pair = digits.rows(np.isin(digits.y, [3, 8]))
    for fit, X, y in [
        (fit_logistic, pair.X, pair.y == 8),
        (fit_softmax, digits.X, digits.y),
        (fit_softmax, penguins.X[:, 1:3], penguins.y),
    ]:
        with pytest.raises(NoEstimateError):
            fit(X, y)


@both
@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-8])
def test_a_tiny_overlap_has_an_estimate(fit, gap):
    x = np.array([-gap, 1, 2, 3])  # class 1; class 0 is its mirror image, so the bias is 0
    w = brentq(lambda w: x @ expit(-w * x), 0, 100)
    model = fit(np.c_[np.r_[-x, x]], np.repeat([0, 1], 4))
    assert_allclose(model.w if fit is fit_logistic else np.diff(model.W), w, rtol=1e-5)
