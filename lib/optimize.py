"""Gradient descent and its variants (chapters 11 and 12).

The parameters `theta` are one array of any shape. Steps are counted from t = 1.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lib import _checks as checks
from lib._checks import Array
from lib._descent import Gradient, Loss, Memory, Rule, Schedule, Stop
from lib._descent import plain as _plain
from lib._guards import guarded
from lib._guards import optimize as guards


@dataclass(frozen=True, eq=False)
class Path:
    """The `points` visited, with the start first, and the `reason` why the run ended.

    "stopped" means that the stopping rule held, "budget" that the steps ran out, and
    "diverged" that the next point would not have been finite.
    """

    points: Array
    reason: Literal["stopped", "budget", "diverged"]

    def __post_init__(self) -> None:
        checks.freeze_fields(self, "points")

    @property
    def final(self) -> Array:
        """The last point."""
        return self.points[-1]


@guarded(guards.inverse_time)
def inverse_time(eta: float, *, delay: float = 1.0, power: float = 1.0) -> Schedule:
    """The schedule η / (1 + (t - 1) / delay)^power. With the defaults it is η / t."""
    return lambda t: eta / (1 + (t - 1) / delay) ** power


def step_decay(eta: float, *, factor: float, every: int) -> Schedule:
    """The schedule that starts at η and is multiplied by `factor` after each `every` steps."""
    eta, factor = checks.positive(eta, "eta"), checks.positive(factor, "factor")
    every = checks.count(every, "every")
    return lambda t: eta * factor ** ((t - 1) // every)


def small_gradient(tolerance: float) -> Stop:
    """Stop when the norm of the gradient is below `tolerance`."""
    return lambda previous, theta, g: bool(np.linalg.norm(g) < tolerance)


def small_step(tolerance: float) -> Stop:
    """Stop when the last step was shorter than `tolerance`."""
    return lambda previous, theta, g: bool(np.linalg.norm(theta - previous) < tolerance)


def small_change(loss: Loss, tolerance: float) -> Stop:
    """Stop when the last step changed `loss` by less than `tolerance`."""
    return lambda previous, theta, g: bool(abs(loss(theta) - loss(previous)) < tolerance)


@guarded(guards.momentum)
def momentum(beta: float = 0.9) -> Rule:
    """Step against the velocity v = β v + g, a fading sum of past gradients."""

    def rule(g: Array, memory: Memory, t: int) -> tuple[Array, Memory]:
        v = beta * memory[0] + g
        return v, (v, memory[1])

    return rule


@guarded(guards.adam)
def adam(beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8) -> Rule:
    """Step against the average gradient, divided by its root mean square in each coordinate."""

    def rule(g: Array, memory: Memory, t: int) -> tuple[Array, Memory]:
        m = beta1 * memory[0] + (1 - beta1) * g
        v = beta2 * memory[1] + (1 - beta2) * g**2
        m_hat, v_hat = m / (1 - beta1**t), v / (1 - beta2**t)
        return m_hat / (np.sqrt(v_hat) + epsilon), (m, v)

    return rule


@guarded(guards.gradient_descent)
@np.errstate(over="ignore", invalid="ignore")  # divergence is reported in the Path
def gradient_descent(
    gradient: Gradient,
    start: Array,
    *,
    eta: float | Schedule,
    steps: int,
    rule: Rule = _plain,
    stop: Stop | None = None,
) -> Path:
    """Take up to `steps` steps of size `eta` against `gradient(theta)`."""
    schedule, theta, memory = _schedule(eta), start, _empty_memory(start)
    points, g = [theta], gradient(theta)
    for t in range(1, steps + 1):
        direction, memory = rule(g, memory, t)
        theta = theta - schedule(t) * direction
        if not np.isfinite(theta).all():
            return Path(np.array(points), "diverged")
        points.append(theta)
        g = gradient(theta)
        if stop is not None and stop(points[-2], theta, g):
            return Path(np.array(points), "stopped")
    return Path(np.array(points), "budget")


@guarded(guards.minibatches)
def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> Iterator[Array]:
    """One epoch: the rows 0 to n - 1, shuffled and cut into batches. The last may be smaller."""
    order = rng.permutation(n)
    return (order[first : first + batch_size] for first in range(0, n, batch_size))


@guarded(guards.stochastic_descent)
@np.errstate(over="ignore", invalid="ignore")
def stochastic_descent(
    gradient: Callable[[Array, Array], Array],
    start: Array,
    *,
    n: int,
    batch_size: int,
    eta: float | Schedule,
    epochs: int,
    rng: np.random.Generator,
    rule: Rule = _plain,
) -> Path:
    """Take one step per mini-batch; `gradient(theta, rows)` is the mean over those of n rows."""
    schedule, theta, memory = _schedule(eta), start, _empty_memory(start)
    points = [theta]
    for _ in range(epochs):
        for rows in minibatches(n, batch_size, rng):
            t = len(points)
            direction, memory = rule(gradient(theta, rows), memory, t)
            theta = theta - schedule(t) * direction
            if not np.isfinite(theta).all():
                return Path(np.array(points), "diverged")
            points.append(theta)
    return Path(np.array(points), "budget")


@guarded(guards.backtrack)
def backtrack(loss: Loss, theta: Array, g: Array, direction: Array, *, eta: float = 1.0) -> float:
    """Halve `eta` until the step `theta - eta * direction` lowers the loss enough.

    Enough is a quarter of what the gradient `g` promises. Returns 0 if no step does.
    """
    here, slope = loss(theta), np.sum(g * direction)
    for _ in range(60):
        if loss(theta - eta * direction) <= here - eta * slope / 4:
            return eta
        eta /= 2
    return 0.0


@guarded(guards.newton)
def newton(
    loss: Loss,
    gradient: Gradient,
    hessian: Callable[[Array], Array],
    start: Array,
    *,
    steps: int = 50,
    tolerance: float = 1e-8,
) -> Path:
    """Newton's method with backtracking, for `theta`, (m,). Stops at a small gradient."""
    theta, points = start, [start]
    while not np.linalg.norm(g := gradient(theta)) < tolerance:
        if not np.isfinite(g).all():
            return Path(np.array(points), "diverged")
        if len(points) > steps:
            return Path(np.array(points), "budget")
        direction = np.linalg.solve(hessian(theta), g)
        theta = theta - backtrack(loss, theta, g, direction) * direction
        points.append(theta)
    return Path(np.array(points), "stopped")


def _schedule(eta: float | Schedule) -> Schedule:
    return eta if callable(eta) else inverse_time(eta, power=0)


def _empty_memory(theta: Array) -> Memory:
    return np.zeros_like(theta), np.zeros_like(theta)
