"""The losses in whitened coordinates, against `lib`'s own and against finite differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lib import logistic, softmax
from lib._solver.objectives import LogisticObjective, SoftmaxObjective
from lib._solver.whitening import whiten
from lib.gradcheck import gradient_error
from tests.lib.solver.problems import noisy

X, y = noisy(K=3)
DESIGN = whiten(X, 0.1, 0.25)
LOGISTIC, SOFTMAX = LogisticObjective(DESIGN, y % 2), SoftmaxObjective(DESIGN, y, 3)
V = np.random.default_rng(1).normal(size=6)


def test_the_logistic_objective_is_the_logistic_loss():
    W, b = DESIGN.weights(V[None, :3])
    assert_allclose(LOGISTIC.at(V[:3]).value, logistic.loss(W[:, 0], b[0], X, y % 2, l2=0.1))


def test_the_softmax_objective_is_the_softmax_loss():
    W, b = DESIGN.weights(SOFTMAX.coordinates(V))
    assert_allclose(SOFTMAX.at(V).value, softmax.loss(W, b, X, y, l2=0.1))


@pytest.mark.parametrize(("objective", "v"), [(LOGISTIC, V[:3]), (SOFTMAX, V)])
def test_derivatives(objective, v):
    u = v[::-1]
    assert gradient_error(lambda v: objective.at(v).value, objective.at(v).gradient, v) < 1e-7
    assert (
        gradient_error(lambda v: objective.at(v).gradient @ u, objective.hessian(v) @ u, v) < 1e-7
    )
