"""Limited-memory BFGS, for problems whose Hessian is dear.

SciPy's version calls a second copy of BLAS, whose threads then compete with NumPy's.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib._checks import Array
from lib._solver import separation
from lib._solver.line_search import line_search
from lib._solver.objectives import Objective

_MOST_STEPS = 600
_MOVES_REMEMBERED = 20
_STEPS_BETWEEN_CHECKS = 20  # for separation


@dataclass(frozen=True)
class Outcome:
    """The last point, and whether the gradient vanishes there."""

    v: Array
    converged: bool


@dataclass(frozen=True)
class _Move:
    """A step that was taken, how it changed the gradient, and the product of the two."""

    step: Array
    change: Array
    curvature: float


def lbfgs(objective: Objective, start: Array) -> Outcome:
    """Descend from `start`. Raises `NoEstimateError` on meeting a point that separates."""
    point = objective.at(start)
    moves: deque[_Move] = deque(maxlen=_MOVES_REMEMBERED)
    for t in range(1, _MOST_STEPS + 1):
        if np.linalg.norm(point.gradient) < 1e-7:
            return Outcome(point.v, converged=True)
        reached = line_search(objective, point, _next_step(point.gradient, moves))
        step, change = reached.v - point.v, reached.gradient - point.gradient
        curvature = float(step @ change)
        if curvature <= 0:
            break
        moves.append(_Move(step, change, curvature))
        point = reached
        if t % _STEPS_BETWEEN_CHECKS == 0:
            separation.refuse_separating_point(objective, point.v)
    return Outcome(point.v, converged=False)


def _next_step(g: Array, moves: Sequence[_Move]) -> Array:
    """The two-loop recursion: Newton's step, for the Hessian that the past moves suggest."""
    if not moves:
        return -4 * g
    step, shares = -g, []
    for move in reversed(moves):
        share = move.step @ step / move.curvature
        step = step - share * move.change
        shares.append(share)
    latest = moves[-1]
    step = step * (latest.curvature / (latest.change @ latest.change))
    for move, share in zip(moves, reversed(shares), strict=True):
        step = step + (share - move.change @ step / move.curvature) * move.step
    return step
