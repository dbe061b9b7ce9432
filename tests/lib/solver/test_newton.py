"""Problems small enough for Newton's method."""

import pytest

from lib.errors import ConvergenceError
from lib.logistic import fit_logistic
from lib.softmax import fit_softmax
from tests.lib.solver.problems import both, largest_gradient, noisy, small_problems


@pytest.mark.parametrize(("fit", "K"), [(fit_logistic, 2), (fit_softmax, 2), (fit_softmax, 4)])
@pytest.mark.parametrize("scale", [1, pytest.param(1e4, marks=pytest.mark.sweep), 1e8])
def test_a_penalised_fit_converges_in_any_units(fit, K, scale):
    for X, y in small_problems(12, K, "grid"):
        model = fit(X * scale, y, l2=1e-3)
        weights = model.w if fit is fit_logistic else model.W
        unscaled = type(model)(weights * scale, model.b)
        assert largest_gradient(unscaled, X, y, 1e-3 / scale**2) < 1e-6


@both
def test_a_solver_that_makes_no_progress_says_so(fit, monkeypatch):
    monkeypatch.setattr("lib._solver.newton.line_search", lambda objective, start, step: start)
    with pytest.raises(ConvergenceError, match="did not converge"):
        fit(*noisy())
