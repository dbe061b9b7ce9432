"""How far to go along a step."""

from lib._checks import Array
from lib._solver.objectives import Objective, Point


def line_search(objective: Objective, start: Point, step: Array) -> Point:
    """Halve `step` until it lowers the objective enough. Returns `start` if no step does."""
    rounding = 1e-15 * abs(start.value)
    for _ in range(60):
        trial = objective.at(start.v + step)
        if trial.value <= start.value + 1e-4 * start.gradient @ step + rounding:
            return trial
        step = step / 2
    return start
