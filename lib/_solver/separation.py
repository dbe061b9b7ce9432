"""Whether a loss without a penalty has a minimum, which it lacks if the classes are separable.

Classes that overlap by less than about 1e-10 of a feature's range count as separable.
"""

import numpy as np

from lib._checks import Array
from lib._solver.objectives import Objective
from lib.errors import ConvergenceError, NoEstimateError

_NO_ESTIMATE = (
    "No maximum-likelihood estimate exists: the classes are linearly separable{how}, so the loss "
    "keeps falling as the weights grow without bound. Add a penalty, such as l2=1e-3."
)
_PARTLY = " in part (a hyperplane splits some samples off and leaves none on the wrong side)"


def refuse_separating_point(objective: Objective, v: Array) -> None:
    """Raise `NoEstimateError` if there is no penalty and `v` classifies every sample rightly."""
    if not objective.design.penalised and objective.margins(v).min() > 1e-9:
        raise NoEstimateError(_NO_ESTIMATE.format(how=""))


def refuse_separating_step(objective: Objective, step: Array) -> None:
    """Raise `NoEstimateError` if `step` raises a margin and lowers none."""
    gains = objective.margins(step)
    if gains.max() > 0.1 and gains.min() > -1e-10 * gains.max():
        refuse_separating_point(objective, step)
        raise NoEstimateError(_NO_ESTIMATE.format(how=_PARTLY))


def require_minimum(objective: Objective, H: Array, g: Array) -> None:
    """Settle the question at a point where the loss has all but stopped falling."""
    if not proves_minimum(objective, H, g) and is_separable(objective):
        raise NoEstimateError(_NO_ESTIMATE.format(how=_PARTLY))


def proves_minimum(objective: Objective, H: Array, g: Array) -> bool:
    """Whether a Newton step shows that the unpenalised loss has a minimum.

    A minimum exists exactly if some strictly positive probabilities make the gradient zero. The
    probabilities after the step, to first order, do make it zero, and they stay positive if no
    margin moves by as much as 1/2.
    """
    if np.linalg.eigvalsh(H)[0] < 1e-11:
        return False
    moves = objective.margins(np.linalg.solve(H, g))
    return bool(np.abs(moves).max() < 0.25)


def is_separable(objective: Objective) -> bool:
    """Whether some direction raises a margin and lowers none. Slow, so kept for unclear cases."""
    from scipy.optimize import linprog  # slow to import, and rarely needed

    M = objective.margin_matrix()
    total = np.asarray(M.sum(axis=0)).ravel()
    best = linprog(-total, A_ub=-M, b_ub=np.zeros(M.shape[0]), bounds=(-1, 1))
    if not best.success:
        raise ConvergenceError("The classes are separable or very nearly so. Set l2 above 0.")
    gains = M @ best.x
    return bool(gains.max() > 1e-6 and gains.min() > -1e-10)
