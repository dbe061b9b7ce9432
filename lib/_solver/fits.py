"""The steps of each fit: whiten, minimise, and return to the original units.

Whitening squeezes the other samples together if one is far away. So a fit that does not converge
is tried once more, in coordinates that outliers have not set.
"""

import numpy as np

from lib._checks import Array
from lib._solver import separation
from lib._solver.lbfgs import lbfgs
from lib._solver.line_search import line_search
from lib._solver.newton import newton
from lib._solver.objectives import LogisticObjective, SoftmaxObjective
from lib._solver.whitening import Design, whiten, whiten_despite_outliers
from lib.errors import ConvergenceError

_CHEAP_HESSIAN = 3e7  # multiplications: up to this, a Hessian costs less than the steps it saves


def solve_logistic(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    """The weights (d,) and the bias that minimise the logistic loss."""
    curvature = 0.25
    try:
        return _logistic_weights(whiten(X, l2, curvature), y)
    except ConvergenceError:
        return _logistic_weights(whiten_despite_outliers(X, l2, curvature), y)


def solve_softmax(X: Array, y: Array, K: int, l2: float) -> tuple[Array, Array]:
    """The weights (d, K) and the biases (K,) that minimise the softmax loss."""
    curvature = 0.1 / K
    try:
        return _softmax_weights(whiten(X, l2, curvature), y, K)
    except ConvergenceError:
        return _softmax_weights(whiten_despite_outliers(X, l2, curvature), y, K)


def _logistic_weights(design: Design, y: Array) -> tuple[Array, float]:
    objective = LogisticObjective(design, y)
    log_odds = np.log(y.mean() / (1 - y.mean()))
    bias_only = objective.at(np.append(np.zeros(len(design.A) - 1), log_odds))
    # Whitening makes the first Hessian nearly I / 4, so the first step need not compute it.
    start = line_search(objective, bias_only, -4 * bias_only.gradient)
    W, b = design.weights(newton(objective, start.v)[None, :])
    return W[:, 0], float(b[0])


def _softmax_weights(design: Design, y: Array, K: int) -> tuple[Array, Array]:
    objective = SoftmaxObjective(design, y, K)
    return design.weights(objective.coordinates(_softmax_minimum(objective)))


def _softmax_minimum(objective: SoftmaxObjective) -> Array:
    m, n = objective.design.A.shape
    start = np.zeros((objective.K - 1) * m)
    if n * len(start) ** 2 <= _CHEAP_HESSIAN:
        return newton(objective, start)
    outcome = lbfgs(objective, start)
    if outcome.converged and _surely_has_minimum(objective, outcome.v):
        return outcome.v
    return newton(objective, outcome.v)


def _surely_has_minimum(objective: SoftmaxObjective, v: Array) -> bool:
    if objective.design.penalised:
        return True
    # Any part of the Hessian will do for the proof, and a part is cheap.
    m, n = objective.design.A.shape
    part = objective.hessian(v, every=max(1, n // (50 * m)))
    return separation.proves_minimum(objective, part, objective.at(v).gradient)
