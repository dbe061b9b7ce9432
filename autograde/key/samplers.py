"""Measures for a function that returns independent random draws.

Each tests the draws against a distribution that the key states, and reports in words, so that two
right samplers give the same report under any seeds. A test counts the draws in a set of known
probability p. If their share is q, the Chernoff bound puts the chance of so large a gap below
exp(-n KL(q, p)), whatever n and p are. A test fails once that is below 1e-13.

The functions that end up in a measure ship as source text, so they use only `np` and their
arguments.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograde.check.plain import Encoded, decode
from autograde.errors import CourseError

Measure = Callable[..., dict[str, str]]

_LEVELS = np.array([0, 0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999, 1])


def frequencies(probabilities: Sequence[float] | Mapping[Any, float]) -> Measure:
    """Draws of 0, 1, 2, ... with these probabilities, or of the keys of a dict."""
    if not isinstance(probabilities, Mapping):
        probabilities = dict(enumerate(probabilities))
    p = np.array(list(probabilities.values()), dtype=float)
    if p.ndim != 1 or not (p >= 0).all() or not abs(p.sum() - 1) < 1e-6:
        raise CourseError("The probabilities of `frequencies` must be 0 or more, and add up to 1.")
    tests = {"excess": _excess, "order": _order}
    return partial(_draws_of_values, values=list(probabilities), p=p / p.sum(), **tests)


def distribution(quantile: Callable[[Any], ArrayLike]) -> Measure:
    """Draws of one number, by their quantile function, such as `scipy.stats.expon(scale=2).ppf`."""
    edges = np.asarray(quantile(_LEVELS), dtype=float)
    if edges.shape != _LEVELS.shape or not (edges[1:] >= edges[:-1]).all():
        raise CourseError(
            "`distribution` takes a quantile function: from an array of probabilities, 0 and 1 "
            "included, to as many values that never fall."
        )
    return _by_quantiles({"the draws": np.ones(1)}, edges[None])


def normal(mean: ArrayLike, covariance: ArrayLike) -> Measure:
    """Gaussian draws, one to a row. With a number for the mean, `covariance` is the variance."""
    mu, sigma = np.atleast_1d(mean), np.atleast_2d(covariance)
    if mu.ndim != 1 or sigma.shape != (len(mu), len(mu)) or not _is_covariance(sigma):
        raise CourseError(
            "`normal` takes a mean of d numbers, and a d by d covariance matrix that is symmetric "
            "and has no negative eigenvalue."
        )
    directions = _directions(sigma)
    z = np.array([NormalDist().inv_cdf(level) for level in _LEVELS[1:-1]])
    inner = [w @ mu + z * np.sqrt(max(w @ sigma @ w, 0)) for w in directions.values()]
    return _by_quantiles(directions, np.array([[-np.inf, *row, np.inf] for row in inner]))


def complaint(measure: Encoded, report: Encoded) -> str:
    """What one of these measures holds against the reference's own draws, if anything."""
    if not measure or measure["name"] not in ("_draws_of_values", "_draws_of_numbers"):
        return ""
    found = decode(report) or {}
    reports = [one for one in found.values() if isinstance(one, dict)] or [found]
    faults = (
        f"{k}: {v}" for one in reports for k, v in one.items() if k != "shape" and v != "right"
    )
    return next(faults, "")


def _is_covariance(sigma: Any) -> bool:
    is_symmetric = np.isfinite(sigma).all() and np.allclose(sigma, sigma.T)
    return bool(is_symmetric and np.linalg.eigvalsh(sigma).min() >= -1e-9 * np.abs(sigma).max())


def _directions(sigma: Any) -> dict[str, Any]:
    """Each coordinate, and the sum and difference of each two, which tell their covariance."""
    if len(sigma) == 1:
        return {"the draws": np.ones(1)}
    deviations = np.sqrt(np.abs(np.diag(sigma)))
    axes = np.diag(1 / np.where(deviations > 0, deviations, 1))
    directions = {f"column {i}": axis for i, axis in enumerate(axes)}
    for i, j in combinations(range(len(sigma)), 2):
        directions[f"the scaled sum of columns {i} and {j}"] = axes[i] + axes[j]
        directions[f"the scaled difference of columns {i} and {j}"] = axes[i] - axes[j]
    return directions


def _by_quantiles(directions: Mapping[str, Any], edges: Any) -> Measure:
    """`edges` has a row of quantiles for each direction. Its slack allows for float32."""
    slack = 1e-6 * np.ptp(edges[:, 3:-3], axis=1).max() + 2e-7 * np.abs(edges)
    slack[np.isinf(edges)] = 0
    return partial(
        _draws_of_numbers,
        directions=dict(directions),
        levels=_LEVELS,
        low=edges - slack,
        high=edges + slack,
        excess=_excess,
        order=_order,
    )


def _draws_of_values(
    result: Any, *_: object, values: list[Any], p: Any, excess: Any, order: Any
) -> dict[str, str]:
    place = {value: i for i, value in enumerate(values)}
    draws = result if isinstance(result, list | tuple) else np.asarray(result).tolist()
    x = np.array([place.get(tuple(d) if isinstance(d, list) else d, -1) for d in draws])
    report = {"shape": str(np.shape(result))}
    for i, value in enumerate(values):
        rare, common = excess(x != i, 1 - p[i]), excess(x == i, p[i])
        report[f"the share of {value}"] = "too low" if rare else "too high" if common else "right"
    report["the share of other values"] = "above 0" if (x < 0).any() else "right"
    return report | {"the order": order(x, excess)}


def _draws_of_numbers(
    result: Any,
    *_: object,
    directions: dict[str, Any],
    levels: Any,
    low: Any,
    high: Any,
    excess: Any,
    order: Any,
) -> dict[str, str]:
    """For any distribution, P(X < quantile) <= level and P(X > quantile) <= 1 - level."""
    draws = np.asarray(result) * 1.0
    rows = draws.reshape(len(draws), -1)
    if not np.isfinite(rows).all():
        raise ValueError("not finite")
    report = {"shape": str(draws.shape)}
    parts = {"low end": levels < 0.5, "median": levels == 0.5, "high end": levels > 0.5}
    for (name, direction), lows, highs in zip(directions.items(), low, high, strict=True):
        x = rows @ direction
        down = np.array([excess(x < edge, p) for edge, p in zip(lows, levels, strict=True)])
        up = np.array([excess(x > edge, 1 - p) for edge, p in zip(highs, levels, strict=True)])
        for part, where in parts.items():
            a, b = down[where].max(), up[where].max()
            report[f"the {part} of {name}"] = "too low" if a > b else "too high" if b else "right"
    return report | {"the order": order(rows @ next(iter(directions.values())), excess)}


def _excess(events: Any, p: float) -> float:
    """0, unless more of the events happened than chance explains. Then it tells how surely."""
    q = np.mean(events) if len(events) else 0
    if q <= p:
        return 0.0
    if p <= 0:
        return np.inf
    divergence = q * np.log(q / p) + ((1 - q) * np.log((1 - q) / (1 - p)) if q < 1 else 0)
    surprise = len(events) * divergence
    return surprise if surprise > 13 * np.log(10) else 0.0


def _order(x: Any, excess: Any) -> str:
    """An independent draw is as likely to be nearer to the next one as to a distant one."""
    m = len(x) // 3
    first, second, distant = x[0 : 2 * m : 2], x[1 : 2 * m : 2], x[2 * m : 3 * m]
    gaps = np.abs(first - second) - np.abs(first - distant)
    is_nearer = gaps[gaps != 0] < 0
    return "not random" if excess(is_nearer, 0.5) or excess(~is_nearer, 0.5) else "right"
