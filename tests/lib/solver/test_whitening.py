"""Units, outliers and dependent columns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lib.errors import SingularError
from tests.lib.solver.problems import both, noisy


@both
@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-8, 0), (1e8, 0), ([1e-8, 1e8], 0), (1, 1e9), (1, [-1e9, 0])]
)
def test_units_do_not_matter(fit, scale, offset):
    X, y = noisy()
    moved = X * scale + offset
    assert_allclose(fit(moved, y).predict_proba(moved), fit(X, y).predict_proba(X), atol=1e-6)


@both
@pytest.mark.parametrize("distance", [1e3, 1e6, pytest.param(1e8, marks=pytest.mark.sweep), 1e9])
@pytest.mark.parametrize("direction", [pytest.param([0, 1], marks=pytest.mark.sweep), [1, -1]])
def test_an_outlier_on_its_own_side_changes_nothing(fit, distance, direction):
    X, y = noisy()
    clean, far = fit(X, y), distance * np.array([direction])
    model = fit(np.r_[far, X], np.r_[clean.predict(far), y])
    assert_allclose(model.predict_proba(X), clean.predict_proba(X), atol=1e-6)


@both
@pytest.mark.parametrize("distance", [1e3, 1e6, 1e9])
def test_an_outlier_on_the_wrong_side_removes_the_weight_of_its_feature(fit, distance):
    X, y = noisy()
    far = np.array([[0, distance]])
    model = fit(np.r_[far, X], np.r_[1 - fit(X, y).predict(far), y])
    expected = fit(X[:, :1], y).predict_proba(X[:, :1])
    assert_allclose(model.predict_proba(X), expected, atol=1e-6 + 20 / distance)


@both
@pytest.mark.parametrize("offset", [0, 2000, 1e6, 1e9])
def test_dependent_columns_need_a_penalty(fit, offset):
    X, y = noisy()
    x = X[:, 0] + offset
    for extra in (x, 1.8 * x + 32, np.full(len(x), 0.1)):
        with pytest.raises(SingularError, match="singular"):
            fit(np.c_[x, extra], y)


@both
def test_a_penalty_shares_the_weight_between_copies(fit):
    X, y = noisy()
    twice = np.c_[X, X, np.ones(len(y))]
    expected = fit(X, y, l2=0.05).predict_proba(X)
    assert_allclose(fit(twice, y, l2=0.1).predict_proba(twice), expected, atol=1e-9)
