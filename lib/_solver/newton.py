"""Newton's method, which also finds out whether there is a minimum to reach."""

import numpy as np

from lib._checks import Array
from lib._solver import separation
from lib._solver.line_search import line_search
from lib._solver.objectives import Objective
from lib.errors import ConvergenceError

_MOST_STEPS = 200


def newton(objective: Objective, start: Array) -> Array:
    """The minimum. Raises `NoEstimateError` if there is none."""
    point = objective.at(start)
    minimum_exists = objective.design.penalised
    for _ in range(_MOST_STEPS):
        separation.refuse_separating_point(objective, point.v)
        H = objective.hessian(point.v)
        step = _step(H, point.gradient)
        decrease = -point.gradient @ step
        if not minimum_exists:
            separation.refuse_separating_step(objective, step)
            if decrease < 1e-11:
                separation.require_minimum(objective, H, point.gradient)
                minimum_exists = True
        if minimum_exists and decrease < 1e-11 * point.value and _is_short(objective, step):
            return point.v + step
        if objective.design.penalised and abs(decrease) < 1e-14 * point.value:
            # A faint penalty leaves directions in which the loss is flat to rounding.
            return point.v
        point = line_search(objective, point, step)
    raise ConvergenceError(
        f"The fit did not converge in {_MOST_STEPS} Newton steps: the classes are nearly "
        "separable, or the features nearly dependent. Raise l2."
    )


def _step(H: Array, g: Array) -> Array:
    damping = 1e-15 * np.trace(H) / len(g)  # keeps a singular Hessian solvable
    return -np.linalg.solve(H + damping * np.eye(len(g)), g)


def _is_short(objective: Objective, step: Array) -> bool:
    return bool(np.abs(objective.margins(step)).max() < 0.1)
