"""The guards of `lib.optimize`. A gradient or a Hessian is checked each time it is computed."""

import itertools
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as check
from lib._checks import Array
from lib._descent import Gradient, Loss, Rule, Schedule, Stop, plain
from lib._guards import Arguments
from lib.errors import SingularError


def inverse_time(eta: float, *, delay: float = 1.0, power: float = 1.0) -> Arguments:
    return {
        "eta": check.positive(eta, "eta"),
        "delay": check.positive(delay, "delay"),
        "power": check.non_negative(power, "power"),
    }


def momentum(beta: float = 0.9) -> Arguments:
    return {"beta": _decay(beta, "beta")}


def adam(beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8) -> Arguments:
    return {"beta1": _decay(beta1, "beta1"), "beta2": _decay(beta2, "beta2"), "epsilon": epsilon}


def gradient_descent(
    gradient: Gradient,
    start: ArrayLike,
    *,
    eta: float | Schedule,
    steps: int,
    rule: Rule = plain,
    stop: Stop | None = None,
) -> Arguments:
    return {
        "gradient": _shaped_like_theta(gradient),
        "start": check.numbers(start, "start"),
        "eta": _step_size(eta),
        "steps": check.count(steps, "steps", least=0),
        "rule": rule,
        "stop": stop,
    }


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> Arguments:
    n, batch_size = check.count(n, "n"), check.count(batch_size, "batch_size")
    return {"n": n, "batch_size": batch_size, "rng": rng}


def stochastic_descent(
    gradient: Callable[[Array, Array], Array],
    start: ArrayLike,
    *,
    n: int,
    batch_size: int,
    eta: float | Schedule,
    epochs: int,
    rng: np.random.Generator,
    rule: Rule = plain,
) -> Arguments:
    return {
        "gradient": _shaped_like_theta(gradient),
        "start": check.numbers(start, "start"),
        "n": n,
        "batch_size": batch_size,
        "eta": _step_size(eta),
        "epochs": check.count(epochs, "epochs", least=0),
        "rng": rng,
        "rule": rule,
    }


def backtrack(
    loss: Loss, theta: Array, g: Array, direction: Array, *, eta: float = 1.0
) -> Arguments:
    if np.sum(g * direction) < 0:
        raise ValueError("A step against direction leads uphill, so no step size can help.")
    return {"loss": loss, "theta": theta, "g": g, "direction": direction, "eta": eta}


def newton(
    loss: Loss,
    gradient: Gradient,
    hessian: Callable[[Array], Array],
    start: ArrayLike,
    *,
    steps: int = 50,
    tolerance: float = 1e-8,
) -> Arguments:
    return {
        "loss": loss,
        "gradient": _shaped_like_theta(gradient),
        "hessian": _positive_definite(hessian),
        "start": check.numbers(start, "start", 1),
        "steps": steps,
        "tolerance": tolerance,
    }


def _decay(rate: float, name: str) -> float:
    if not 0 <= rate < 1:
        raise ValueError(f"{name} must be at least 0 and below 1, but is {rate}.")
    return rate


def _step_size(eta: float | Schedule) -> float | Schedule:
    return eta if callable(eta) else check.positive(eta, "eta")


def _shaped_like_theta(gradient: Callable[..., Array]) -> Callable[..., Array]:
    def checked(theta: Array, *rows: Array) -> Array:
        g = np.asarray(gradient(theta, *rows))
        if g.shape != theta.shape:
            raise ValueError(
                f"The gradient has shape {g.shape}, but theta has shape {theta.shape}."
            )
        return g

    return checked


def _positive_definite(hessian: Callable[[Array], Array]) -> Callable[[Array], Array]:
    steps = itertools.count(1)  # Newton's method computes one Hessian a step

    def checked(theta: Array) -> Array:
        step, H = next(steps), hessian(theta)
        if np.linalg.eigvalsh(H)[0] <= 0:
            raise SingularError(
                f"The Hessian at step {step} is singular or not positive definite, so "
                "Newton's step need not lead downhill. Add a penalty or use gradient descent."
            )
        return H

    return checked
