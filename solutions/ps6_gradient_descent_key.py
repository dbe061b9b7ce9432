"""The key of ps6_gradient_descent: references, cases and known mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import lib
from autograde.key import UNCHANGED, Array, Case, exercise

VALUES, EDGES, STABLE, RANDOM = "values", "edge cases", "numerical stability", "randomness"
DESCENT, STOCHASTIC = "11_gradient_descent", "12_stochastic_descent"
TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}

Gradient = Callable[[Array], Array]
Loss = Callable[[Array], float]
BatchGradient = Callable[[Array, Array], Array]
Batcher = Callable[[int, int, Generator], list[Array]]

UPHILL = "The steps go uphill. The gradient points the way in which the loss rises."
START_OVERWRITTEN = (
    "The caller's `start` is changed. Assigning an array to another name does not copy it, and "
    "`-=` writes into it."
)


def quadratic_gradient(theta: Array, A: Array, c: Array) -> Array:
    return A @ theta - c


def quartic_gradient(theta: Array, centre: Array) -> Array:
    return (theta - centre) ** 3


def signs(rng: Generator, *shape: int) -> Array:
    return rng.choice([-1.0, 1.0], shape)


def sizeable(rng: Generator, *shape: int) -> Array:
    """Numbers of either sign, from 0.5 to 1.5 in size."""
    return (signs(rng, *shape) * rng.uniform(0.5, 1.5, shape)).round(2)


def curvature(rng: Generator, m: int) -> Array:
    """A symmetric matrix with no zeros. For m up to 3, its eigenvalues lie from 0.7 to 3.3."""
    coupling = np.triu(signs(rng, m, m) * rng.uniform(0.2, 0.4, (m, m)), 1)
    return (coupling + coupling.T + np.diag(rng.uniform(1.5, 2.5, m))).round(2)


def bowl(rng: Generator, m: int, scale: float = 1.0) -> tuple[Gradient, Array]:
    """The gradient of a quadratic, and a start at which none of its entries is near zero."""
    A, start = curvature(rng, m), sizeable(rng, m)
    c = (A @ start - sizeable(rng, m)).round(2)
    return partial(quadratic_gradient, A=scale * A, c=scale * c), start


def quartic(rng: Generator, m: int) -> tuple[Gradient, Array]:
    """The gradient of a sum of fourth powers, and a start about 1 away from its minimum."""
    start = sizeable(rng, m)
    centre = (start + signs(rng, m) * rng.uniform(0.8, 1.1, m)).round(2)
    return partial(quartic_gradient, centre=centre), start


def step_size(rng: Generator) -> float:
    """A step size at which plain descent never overshoots on a `bowl` or a `quartic`."""
    return round(rng.uniform(0.1, 0.25), 3)


def walk(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    return lib.optimize.gradient_descent(gradient, start, eta=eta, steps=steps).points


# 1. The path of gradient descent


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{DESCENT}#the-algorithm",
    forbidden=["lib.optimize"],
)
def descend(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    theta = start.copy()
    points = [start.copy()]
    for _ in range(steps):
        theta -= eta * gradient(theta)
        points.append(theta.copy())
    return np.array(points)


@descend.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a quadratic loss", *bowl(rng, 2), step_size(rng), 4)
    yield Case(VALUES, "a loss that is not quadratic", *quartic(rng, 3), step_size(rng), 2)
    yield Case(VALUES, "a step size above 1", *bowl(rng, 2, 0.1), 1 + 4 * step_size(rng), 3)
    yield Case(EDGES, "a run of 0 steps", *bowl(rng, 2), step_size(rng), 0)
    start = sizeable(rng, 2)
    at_rest = partial(quartic_gradient, centre=start)
    yield Case(EDGES, "a start at the minimum", at_rest, start, step_size(rng), 3)
    yield Case(EDGES, "a single parameter", *bowl(rng, 1), step_size(rng), 3)


descend.slip(UPHILL, {"-=": "+="}, cost=0.45)
descend.slip(
    "The path leaves out the start, which is its row 0.", {"[start.copy()]": "[]"}, cost=0.25
)
descend.slip(
    "The path is one row short: the last point is missing. The start does not count as a step.",
    {"range(steps)": "range(steps - 1)"},
    cost=0.25,
)
descend.slip(
    "Every row after the start is the last point. The list holds one array many times over, and "
    "`-=` keeps changing that array.",
    {"append(theta.copy())": "append(theta)"},
    cost=0.4,
)
descend.slip(
    "Every row is the last point, even the first. The list does not copy what you put into it, so "
    "each step has to make a new array.",
    {"[start.copy()]": "[theta]", "append(theta.copy())": "append(theta)"},
    cost=0.45,
)
descend.slip(
    "Every step uses the gradient at the start. Compute it afresh at each point.",
    {"gradient(theta)": "gradient(start)"},
    cost=0.55,
)
descend.slip(
    "The parameters move one after another, so the later ones see a point that has already "
    "changed. One step moves them all, from one gradient.",
    {
        "theta -= eta * gradient(theta)": (
            "for j in range(len(theta)):\n            theta[j] -= eta * gradient(theta)[j]"
        )
    },
    cost=0.4,
)
descend.slip(START_OVERWRITTEN, {"theta = start.copy()": "theta = start"})
descend.slip(
    "Only the last point comes back. The exercise asks for every point visited, one in each row.",
    {"np.array(points)": "theta"},
    cost=0.5,
)
descend.slip(
    "The start comes twice, and the last point is missing. Look at whether a point is recorded "
    "before its step or after it.",
    {"np.array(points)": "np.array([start, *points[:-1]])"},
    cost=0.3,
)
descend.slip(
    "The points are in the columns. Each should be a row.",
    {"np.array(points)": "np.array(points).T"},
    cost=0.25,
)
descend.slip(
    "The points are joined into one long vector, as `np.append` does when it is given no axis. "
    "Each should be a row.",
    {"np.array(points)": "np.concatenate(points)"},
    cost=0.3,
)
descend.slip(
    "Every step sets out from the start. Each should set out from the point that the last one "
    "reached.",
    {"theta -= eta": "theta = start - eta"},
    cost=0.55,
)
descend.slip(
    "Every step has the length `eta`. A step is proportional to the gradient, so it shortens as "
    "the ground flattens.",
    {"gradient(theta)": "gradient(theta) / np.linalg.norm(gradient(theta))"},
    cost=0.55,
)


@descend.alternative
def _(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    path = np.tile(start, (steps + 1, 1))
    for t in range(steps):
        path[t + 1] = path[t] - eta * gradient(path[t])
    return path


@descend.alternative
def _(gradient: Gradient, start: Array, eta: float, steps: int) -> list[Array]:
    from itertools import accumulate

    return list(accumulate([eta] * steps, lambda at, size: at - size * gradient(at), initial=start))


@descend.oracle
def _(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    return lib.optimize.gradient_descent(gradient, start, eta=eta, steps=steps).points


# 2. When to stop


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{DESCENT}#when-to-stop",
    forbidden=["lib.optimize"],
    returns={"theta": 2, "taken": 1, "converged": 1},
)
def descend_until(
    gradient: Gradient, start: Array, eta: float, tolerance: float, budget: int
) -> tuple[Array, int, bool]:
    theta = start.copy()
    for t in range(budget + 1):
        g = gradient(theta)
        small = bool(np.linalg.norm(g) < tolerance)
        if small or t == budget:
            break
        theta -= eta * g
    return theta, t, small


@descend_until.cases
def _(rng: Generator) -> Iterator[Case]:
    def ending(steps: int) -> tuple[Gradient, Array, float, float]:
        """A run whose gradient falls below the tolerance after `steps` steps, with room to spare.

        One step earlier, every single entry of the gradient is already below the tolerance.
        """
        while True:
            (gradient, start), eta = bowl(rng, 3), step_size(rng) / 2
            before, after = (gradient(point) for point in walk(gradient, start, eta, steps)[-2:])
            tolerance = round(float(np.linalg.norm(before) + np.linalg.norm(after)) / 2, 4)
            if np.abs(before).max() < 0.95 * tolerance < 0.6:
                return gradient, start, eta, tolerance

    def patient(steps: int) -> tuple[Gradient, Array, float, float]:
        """As `ending`, but with a small tolerance, and a first gradient of mixed signs."""
        while True:
            (gradient, start), eta = bowl(rng, 2), step_size(rng) / 2
            lengths = [np.linalg.norm(gradient(at)) for at in walk(gradient, start, eta, steps)]
            tolerance = round(float(np.mean(lengths[-2:])), 6)
            if gradient(start).prod() < 0 and 0.002 < tolerance < 0.02:
                return gradient, start, eta, tolerance

    yield Case(VALUES, "a run that meets the tolerance", *ending(int(rng.integers(6, 10))), 50)
    yield Case(VALUES, "a small tolerance", *patient(int(rng.integers(25, 35))), 60)
    start = sizeable(rng, 2)
    negative = partial(quartic_gradient, centre=start + np.array([0.9, 1.1]))
    yield Case(VALUES, "a run that spends its budget", negative, start, step_size(rng), 1e-4, 5)
    positive = partial(quartic_gradient, centre=start - np.array([1.1, 0.9]))
    yield Case(VALUES, "a budget of one step", positive, start, step_size(rng), 1e-4, 1)
    yield Case(EDGES, "a start that already meets the tolerance", *bowl(rng, 2), 0.1, 3.0, 10)
    yield Case(EDGES, "a run that meets the tolerance with its last step", *ending(7), 7)
    yield Case(EDGES, "a budget of 0", *bowl(rng, 2), 0.1, 0.01, 0)
    yield Case(EDGES, "a budget of 0 and a start that will do", *bowl(rng, 2), 0.1, 3.0, 0)
    yield Case(EDGES, "a single parameter", *bowl(rng, 1), step_size(rng), 1e-6, 3)
    # Halving is exact, so after two steps the gradient's length is exactly the tolerance.
    unit = float(rng.integers(1, 30))
    halving = partial(quadratic_gradient, A=np.eye(2), c=np.zeros(2))
    start = unit * np.array([12, -16])
    yield Case(EDGES, "a gradient as long as the tolerance", halving, start, 0.5, 5 * unit, 10)


LENGTH = "np.linalg.norm(g)"

descend_until.slip(
    "The rule tests the length of the step. A small step size makes every step short, however far "
    "the minimum is. Test the gradient itself.",
    {LENGTH: "np.linalg.norm(eta * g)"},
    cost=0.45,
)
descend_until.slip(
    "The squared length of the gradient is compared with the tolerance. Use the length.",
    {LENGTH: "g @ g"},
    cost=0.25,
)
descend_until.slip(
    "The entries of the gradient are tested one by one. They can all be below the tolerance while "
    "the Euclidean length is not.",
    {LENGTH: "np.abs(g).max()"},
    cost=0.3,
)
descend_until.slip(
    "The entries of the gradient are compared with their signs, so a steep negative slope counts "
    "as small. Test the gradient's length.",
    {LENGTH: "g.max()"},
    cost=0.45,
)
descend_until.slip(
    "The run stops at a gradient whose length equals the tolerance. It should go on until the "
    "length is strictly below.",
    {"< tolerance": "<= tolerance"},
)
descend_until.slip(
    "The run ends unconverged, with budget to spare, at a gradient whose length equals the "
    "tolerance. That length is not below the tolerance, so the run should go on.",
    {"if small or": f"if {LENGTH} <= tolerance or"},
)
descend_until.slip(
    "The point reached by the last step of the budget is never tested. It may meet the tolerance.",
    {"t, small": "t, small and t < budget"},
)
descend_until.slip(
    "The start is never tested. If it meets the tolerance, no step is needed.",
    {"if small or": "if (small and t > 0) or"},
)
descend_until.slip(
    "One more step is taken after the gradient has met the tolerance. Either the test comes after "
    "the step, or it looks at the gradient of the point before.",
    {"return theta, t,": "return theta - small * eta * g, t + small,"},
    cost=0.3,
)
descend_until.slip(START_OVERWRITTEN, {"start.copy()": "start"})
descend_until.slip(
    "The run stops as if the gradient were measured by adding up its entries or their sizes. The "
    "exercise uses the Euclidean length.",
    {LENGTH: "np.abs(g).sum()"},
    cost=0.25,
)
descend_until.slip(
    "The run spends its whole budget, even when it has met the tolerance on the way. It should "
    "end at the first point that does.",
    {"small or ": ""},
    cost=0.6,
)
descend_until.slip(
    "`taken` is one too high, as if it counted the points visited. The start is not a step.",
    {"theta, t, small": "theta, t + 1, small"},
    cost=0.2,
)
descend_until.slip(
    "`converged` is true even when the budget ends first. It should say whether the last point "
    "meets the tolerance.",
    {"theta, t, small": "theta, t, True"},
    cost=0.25,
)
descend_until.slip(
    "A run that never meets the tolerance takes one step more than its budget.",
    {"budget + 1": "budget + 2", "t == budget": "t > budget"},
    cost=0.25,
)


@descend_until.alternative
def _(
    gradient: Gradient, start: Array, eta: float, tolerance: float, budget: int
) -> tuple[Array, int, bool]:
    points = [start]
    for _ in range(budget):
        points.append(points[-1] - eta * gradient(points[-1]))
    met = [t for t, point in enumerate(points) if np.sum(gradient(point) ** 2) < tolerance**2]
    return (points[met[0]], met[0], True) if met else (points[-1], budget, False)


@descend_until.alternative
def _(gradient: Gradient, start: Array, eta: float, tolerance: float, budget: int) -> list[object]:
    import math

    left = budget
    while math.hypot(*gradient(start)) >= tolerance:
        if not left:
            return [start, budget, False]
        start, left = start - gradient(start) * eta, left - 1
    return [start, budget - left, True]


@descend_until.oracle
def _(
    gradient: Gradient, start: Array, eta: float, tolerance: float, budget: int
) -> tuple[Array, int, bool]:
    stop = lib.optimize.small_gradient(tolerance)
    path = lib.optimize.gradient_descent(gradient, start, eta=eta, steps=budget, stop=stop)
    return path.final, len(path.points) - 1, path.reason == "stopped"


# 3. The batches of an epoch


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, RANDOM: 1},
    section=f"{STOCHASTIC}#epochs",
    forbidden=["lib.optimize", "sklearn.gen_batches"],
)
def epoch_batches(n: int, batch_size: int, rng: Generator) -> list[Array]:
    order = rng.permutation(n)
    firsts = range(0, n, batch_size)
    return [order[i : i + batch_size] for i in firsts]


def describe_epoch(batches: list[Array], n: int, *_: object) -> dict[str, object]:
    rows = [row for batch in batches for row in batch]
    return {
        "the sizes of the batches": np.array([len(batch) for batch in batches]),
        "the row numbers are integers": np.array(rows).dtype.kind in "iu" or not rows,
        "the row numbers lie from 0 to n - 1": all(0 <= row < n for row in rows),
        "some row occurs twice": len(np.unique(rows)) < len(rows),
        "every row occurs exactly once": sorted(rows) == list(range(n)),
    }


def four_epochs(f: Batcher, n: int, batch_size: int, rng: Generator) -> list[Array]:
    seed = int(rng.integers(2**31))
    first, same, other = (np.random.default_rng(s) for s in (seed, seed, seed + 1))
    return [np.concatenate(list(f(n, batch_size, g))) for g in (first, first, same, other)]


def compare_epochs(orders: list[Array], *_: object) -> dict[str, object]:
    first, second, same, other = orders
    return {
        "rows in an epoch": len(first),
        "the rows are out of order": not np.array_equal(first, np.sort(first)),
        "a second call with one generator gives another epoch": not np.array_equal(first, second),
        "the same seed gives the same epoch": np.array_equal(first, same),
        "another seed gives another epoch": not np.array_equal(first, other),
    }


def many_epochs(f: Batcher, n: int, batch_size: int, rng: Generator) -> Array:
    batch_of_row = np.full((150, n), -1)
    for epoch in batch_of_row:
        for number, batch in enumerate(f(n, batch_size, rng)):
            epoch[np.asarray(batch, dtype=int)] = number
    return batch_of_row


def describe_mixing(batch_of_row: Array, *_: object) -> dict[str, object]:
    together = batch_of_row[:, :, None] == batch_of_row[:, None, :]
    return {
        "rows that were in the first batch at least once": (batch_of_row == 0).any(axis=0).sum(),
        "every two rows shared a batch at least once": together.any(axis=0).all(),
    }


@epoch_batches.cases
def _(rng: Generator) -> Iterator[Case]:
    for label, full, extra in [("one row left over", 3, 1), ("two rows left over", 4, 2)]:
        size = int(rng.integers(6, 20))
        yield Case(VALUES, label, full * size + extra, size, rng, measure=describe_epoch)
    size = int(rng.integers(8, 20))
    for label, n, batch_size in [
        ("a batch size that divides n", 3 * size, size),
        ("a batch size above n", size, size + 3),
        ("a batch size of n", size, size),
        ("a batch size of 1", size, 1),
        ("a single row", 1, size),
    ]:
        yield Case(EDGES, label, n, batch_size, rng, measure=describe_epoch)
    n = 4 * int(rng.integers(8, 30))
    yield Case(RANDOM, "repeated calls", n, 4, rng, via=four_epochs, measure=compare_epochs)
    # Two rows share a batch with a chance of at least 1/4, and 0.75 ** 150 is below 1e-18.
    size = int(rng.integers(3, 7))
    yield Case(RANDOM, "150 epochs", 3 * size, size, rng, via=many_epochs, measure=describe_mixing)


ORDER, CUT = "rng.permutation(n)", "[order[i : i + batch_size] for i in firsts]"

epoch_batches.slip(
    "The rows that do not fill a batch are dropped. They make a last, smaller batch.",
    {"0, n,": "0, n - batch_size + 1,"},
    cost=0.35,
)
epoch_batches.slip(
    "When the batch size divides n, there is an empty batch at the end. Its mean gradient would "
    "be `nan`.",
    {"0, n,": "0, n + 1,"},
)
epoch_batches.slip(
    "The rows are spread evenly over the batches. Every batch but the last should have exactly "
    "`batch_size` rows.",
    {CUT: "np.array_split(order, len(firsts))"},
    cost=0.35,
)
epoch_batches.slip(
    "Some rows occur twice and others not at all, as when they are drawn independently. An epoch "
    "uses each row exactly once.",
    {ORDER: "rng.choice(n, n)"},
    cost=0.55,
)
epoch_batches.slip(
    "The rows are never shuffled. If you do shuffle, note that `rng.permutation` returns a new "
    "array and leaves its argument as it was.",
    {ORDER: "np.arange(n)"},
    cost=0.45,
)
epoch_batches.slip(
    "Every call gives the same epoch, whatever `rng` is, as when a function sets a fixed seed of "
    "its own. Draw from `rng`.",
    {ORDER: "np.random.default_rng(0).permutation(n)"},
    cost=0.35,
)
epoch_batches.slip(
    "The shuffle does not come from `rng`, so the caller cannot repeat a run by repeating its "
    "seed.",
    {ORDER: "np.random.permutation(n)"},
    cost=0.3,
)
epoch_batches.slip(
    "The batches come in a random order, but each always holds the same rows. Shuffle the rows "
    "before you cut them into batches.",
    {ORDER: "np.arange(n)", "in firsts": "in rng.permutation(firsts)"},
    cost=0.35,
)
epoch_batches.slip(
    "There are `batch_size` batches. That argument is the number of rows in a batch, whereas "
    "`np.array_split`, for one, takes the number of pieces.",
    {CUT: "np.array_split(order, batch_size)"},
    cost=0.5,
)
epoch_batches.slip(
    "The rows that are left over are shared among the full batches. They make a last, smaller "
    "batch of their own.",
    {CUT: "np.array_split(order, max(n // batch_size, 1))"},
    cost=0.4,
)
epoch_batches.slip(
    "The rows that are left over are added to the last full batch. They make a smaller batch of "
    "their own.",
    {CUT: "np.split(order, firsts[1 : n // batch_size])"},
    cost=0.3,
)
epoch_batches.slip(
    "Even the last batch is full, so some rows occur twice. The last batch holds only what the "
    "others have left.",
    {"order[i : i + batch_size]": "np.resize(np.roll(order, -i), batch_size)"},
    cost=0.45,
)
epoch_batches.slip(
    "Some row numbers lie outside the range from 0 to n − 1. Rows are counted from 0.",
    {ORDER: "rng.permutation(n) + 1"},
    cost=0.25,
)
epoch_batches.slip(
    "The rows are shuffled only within their batches, so each batch always holds the same rows. "
    "Shuffle before you cut.",
    {
        ORDER: "np.arange(n)",
        "order[i : i + batch_size]": "rng.permutation(order[i : i + batch_size])",
    },
    cost=0.35,
)


@epoch_batches.alternative
def _(n: int, batch_size: int, rng: Generator) -> Iterator[list[int]]:
    rows = list(range(n))
    rng.shuffle(rows)
    while rows:
        yield rows[:batch_size]
        rows = rows[batch_size:]


@epoch_batches.alternative
def _(n: int, batch_size: int, rng: Generator) -> list[Array]:
    left, batches = np.arange(n), []
    while len(left):
        batches.append(np.sort(rng.choice(left, min(batch_size, len(left)), replace=False)))
        left = np.setdiff1d(left, batches[-1])
    return batches


@epoch_batches.alternative
def _(n: int, batch_size: int, rng: Generator) -> list[Array]:
    return np.split(np.argsort(rng.random(n)), np.arange(batch_size, n, batch_size))


@epoch_batches.oracle
def _(n: int, batch_size: int, rng: Generator) -> list[Array]:
    from sklearn.utils import gen_batches

    order = rng.choice(n, n, replace=False)
    return [order[part] for part in gen_batches(n, batch_size)]


# 4. A schedule


@exercise(
    aspects={VALUES: 1.5, UNCHANGED: 0.5},
    section=f"{STOCHASTIC}#shrinking-the-steps",
    forbidden=["lib.optimize"],
)
def scheduled_descent(
    gradient: BatchGradient, start: Array, epochs: list[list[Array]], eta: float, delay: float
) -> Array:
    theta, t = start.copy(), 0
    for batches in epochs:
        for rows in batches:
            t += 1
            size = eta / (1 + (t - 1) / delay)
            theta -= size * gradient(theta, rows)
    return theta


def least_squares_gradient(theta: Array, rows: Array, X: Array, y: Array) -> Array:
    return 2 * (X[rows] @ theta - y[rows]) @ X[rows] / len(rows)


@scheduled_descent.cases
def _(rng: Generator) -> Iterator[Case]:
    for label, n, m, size, count, delays in [
        ("one epoch", 6, 2, 2, 1, (1.5, 4)),
        ("three epochs", 5, 2, 3, 3, (1.5, 4)),
        ("a single parameter and a delay below 1", 4, 1, 2, 2, (0.3, 0.8)),
    ]:
        gradient = partial(least_squares_gradient, X=sizeable(rng, n, m), y=3 * sizeable(rng, n))
        epochs = [list(lib.optimize.minibatches(n, size, rng)) for _ in range(count)]
        epochs[-1].append(rng.permutation(n)[:size])  # so that the epochs differ in length
        delay = round(rng.uniform(*delays), 2)
        yield Case(VALUES, label, gradient, sizeable(rng, m), epochs, step_size(rng), delay)


scheduled_descent.slip(
    "The schedule starts again in every epoch. The steps are counted through the whole run.",
    {"for rows in batches:": "t = 0\n        for rows in batches:"},
    cost=0.35,
)
scheduled_descent.slip(
    "The step size changes once an epoch. In this schedule, t counts steps.",
    {"for rows in batches:\n            t += 1": "t += 1\n        for rows in batches:"},
    cost=0.4,
)
scheduled_descent.slip(
    "The count of steps is one too low, so the first step is larger than `eta`. It has t = 1.",
    {"(t - 1)": "(t - 2)"},
    cost=0.25,
)
scheduled_descent.slip(
    "The count of steps is one too high, so the first step is already smaller than `eta`.",
    {"(t - 1)": "t"},
    cost=0.25,
)
scheduled_descent.slip(
    "Each step size is computed from the one before, so the reductions pile up. The formula always "
    "starts from the original `eta`.",
    {"size = eta": "size = eta = eta"},
    cost=0.35,
)
scheduled_descent.slip(
    "The gradient is divided by the size of the batch, but it is a mean already.",
    {"gradient(theta, rows)": "gradient(theta, rows) / len(rows)"},
    cost=0.3,
)
scheduled_descent.slip(START_OVERWRITTEN, {"start.copy()": "start"})
scheduled_descent.slip(UPHILL, {"theta -=": "theta +="}, cost=0.45)
scheduled_descent.slip(
    "Every step has the size `eta`. Check that the count of steps advances, and that the step "
    "uses the size that you computed.",
    {"eta / (1 + (t - 1) / delay)": "eta"},
    cost=0.6,
)
scheduled_descent.slip(
    "Only the first epoch is run. Look at where the function returns.",
    {"in epochs": "in epochs[:1]"},
    cost=0.5,
)
scheduled_descent.slip(
    "The parameters go back to `start` in every epoch. An epoch carries on from where the last "
    "one ended.",
    {"for rows in batches:": "theta = start.copy()\n        for rows in batches:"},
    cost=0.5,
)
scheduled_descent.slip(
    "There is one step for each epoch, on all its rows together. Each batch makes a step of its "
    "own.",
    {"in batches": "in [np.concatenate(batches)]"},
    cost=0.6,
)
scheduled_descent.slip(
    "Every gradient is measured at the start. Measure it afresh at each point.",
    {"gradient(theta,": "gradient(start,"},
    cost=0.55,
)


@scheduled_descent.alternative
def _(
    gradient: BatchGradient, start: Array, epochs: list[list[Array]], eta: float, delay: float
) -> Array:
    from itertools import chain

    for done, rows in enumerate(chain(*epochs)):
        start = start - eta * delay / (delay + done) * gradient(start, rows)
    return start


@scheduled_descent.alternative
def _(
    gradient: BatchGradient, start: Array, epochs: list[list[Array]], eta: float, delay: float
) -> Array:
    sizes = list(eta / (1 + np.arange(sum(map(len, epochs))) / delay))
    moved = np.zeros(len(start))
    for epoch in epochs:
        for batch in epoch:
            moved += sizes.pop(0) * gradient(start - moved, batch)
    return start - moved


# 5. Nesterov's momentum


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{DESCENT}#momentum",
    transfer=True,
)
def nesterov(gradient: Gradient, start: Array, eta: float, beta: float, steps: int) -> Array:
    theta, v = start.copy(), np.zeros(len(start))
    for _ in range(steps):
        ahead = theta - eta * beta * v
        v = beta * v + gradient(ahead)
        theta -= eta * v
    return theta


@nesterov.cases
def _(rng: Generator) -> Iterator[Case]:
    beta = round(rng.uniform(0.6, 0.9), 2)
    yield Case(VALUES, "a beta of 0", *bowl(rng, 2), step_size(rng), 0.0, 3)
    yield Case(VALUES, "two steps on a quadratic loss", *bowl(rng, 2), step_size(rng), beta, 2)
    yield Case(VALUES, "a loss that is not quadratic", *quartic(rng, 3), step_size(rng), beta, 6)
    yield Case(EDGES, "a beta close to 1", *bowl(rng, 2), step_size(rng), 0.99, 4)
    yield Case(EDGES, "a single parameter and a small beta", *bowl(rng, 1), 0.1, beta / 4, 3)
    yield Case(EDGES, "a run of 0 steps", *bowl(rng, 2), step_size(rng), beta, 0)


nesterov.slip(
    "This is the momentum of chapter 11, which measures the gradient at the current point.",
    {"gradient(ahead)": "gradient(theta)"},
    cost=0.65,
)
nesterov.slip(
    "The gradient is measured behind the current point. In this course the parameters move against "
    "the velocity.",
    {"theta - eta": "theta + eta"},
    cost=0.35,
)
nesterov.slip(
    "The look ahead ignores the step size. The velocity is a sum of gradients, not yet a move.",
    {"eta * beta * v": "beta * v"},
    cost=0.35,
)
nesterov.slip(
    "The look ahead repeats the whole of the last move, but only part of the old velocity survives "
    "into this step.",
    {"eta * beta * v": "eta * v"},
    cost=0.35,
)
nesterov.slip(
    "The step starts from the look-ahead point, so the old velocity moves the parameters twice. "
    "That point is only where the gradient is measured.",
    {"theta -= eta * v": "theta = ahead - eta * v"},
    cost=0.5,
)
nesterov.slip(
    "This is the next look-ahead point, which some libraries keep in place of the parameters. "
    "Return the parameters themselves.",
    {"return theta": "return theta - eta * beta * v"},
    cost=0.45,
)
nesterov.slip(
    "The velocity is an average of the gradients, as in Adam. Here it is a fading sum.",
    {"+ gradient": "+ (1 - beta) * gradient"},
    cost=0.35,
)
nesterov.slip(START_OVERWRITTEN, {"start.copy()": "start"})
nesterov.slip(
    "This is plain gradient descent: no velocity survives from one step to the next. Look at "
    "where the velocity is set to zero, and where it is stored.",
    {"        ahead = ": "        v = 0 * v\n        ahead = "},
    cost=0.75,
)
nesterov.slip(
    "The look ahead is a plain gradient step. The look-ahead point is known before any new "
    "gradient is measured, from the old velocity alone.",
    {"eta * beta * v": "eta * gradient(theta)"},
    cost=0.6,
)
nesterov.slip(
    "The step size is applied twice, in the velocity and again in the move. In this course the "
    "velocity is a sum of gradients.",
    {"+ gradient": "+ eta * gradient"},
    cost=0.4,
)
nesterov.slip(
    "The look ahead is that of books whose velocity is itself a move, but the velocity here is a "
    "sum of gradients. Work the point out from the two equations of the prompt.",
    {"theta - eta * beta * v": "theta + beta * v"},
    cost=0.35,
)
nesterov.slip(
    "The parameters move with the old velocity, so the first step goes nowhere. Each move uses "
    "the velocity that includes this step's gradient.",
    {
        "v = beta * v + gradient(ahead)": "old, v = v, beta * v + gradient(ahead)",
        "theta -= eta * v": "theta -= eta * old",
    },
    cost=0.45,
)
nesterov.slip(
    "The velocity sets out equal to `start`. It starts from zero.",
    {"np.zeros(len(start))": "start.copy()"},
    cost=0.4,
)


@nesterov.mistake(
    "Every point visited comes back. This exercise asks for the last one only.", cost=0.25
)
def _(gradient: Gradient, start: Array, eta: float, beta: float, steps: int) -> Array:
    path, v = [start], np.zeros(len(start))
    for _ in range(steps):
        v = beta * v + gradient(path[-1] - eta * beta * v)
        path.append(path[-1] - eta * v)
    return np.array(path)


@nesterov.alternative
def _(gradient: Gradient, start: Array, eta: float, beta: float, steps: int) -> Array:
    previous = current = start
    for _ in range(steps):
        guess = current + beta * (current - previous)
        previous, current = current, guess - eta * gradient(guess)
    return current


@nesterov.alternative
def _(gradient: Gradient, start: Array, eta: float, beta: float, steps: int) -> Array:
    move = 0 * start
    for _ in range(steps):
        move *= beta
        move -= eta * gradient(start + move)
        start = start + move
    return start


@nesterov.oracle
def _(gradient: Gradient, start: Array, eta: float, beta: float, steps: int) -> Array:
    # The form that libraries use, which follows the look-ahead point and not the parameters. It is
    # written out because scikit-learn has it only in a private module.
    ahead, move = start, np.zeros(len(start))
    for _ in range(steps):
        plain = -eta * gradient(ahead)
        move = beta * move + plain
        ahead = ahead + beta * move + plain
    return ahead - beta * move


# 6. AdaGrad


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{STOCHASTIC}#adam",
    transfer=True,
)
def adagrad(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    theta, squares = start.copy(), np.zeros(len(start))
    for _ in range(steps):
        g = gradient(theta)
        squares = squares + g**2
        r = np.sqrt(squares)
        theta -= eta * g / np.where(r > 0, r, 1)
    return theta


@adagrad.cases
def _(rng: Generator) -> Iterator[Case]:
    # The loose tolerance lets a customary epsilon pass, inside the root or outside it.
    loose = partial(Case, atol=1e-4)
    yield loose(VALUES, "two steps on a quadratic loss", *bowl(rng, 2), step_size(rng), 2)
    yield loose(VALUES, "a loss that is not quadratic", *quartic(rng, 3), step_size(rng), 6)
    yield loose(VALUES, "steps that overshoot", *bowl(rng, 2), 2 + step_size(rng), 3)
    A = 4 * curvature(rng, 3)
    A[2, :2] = A[:2, 2] = 0
    idle = partial(quadratic_gradient, A=A, c=4 * sizeable(rng, 3) * [1, 0, 0])
    yield loose(STABLE, "derivatives that are 0 at first or always", idle, np.zeros(3), 0.2, 3)
    yield loose(STABLE, "a loss a thousand times as steep", *bowl(rng, 2, 1000), step_size(rng), 3)
    yield loose(EDGES, "a run of 0 steps", *bowl(rng, 2), step_size(rng), 0)
    yield loose(EDGES, "a single parameter", *bowl(rng, 1, 0.5), step_size(rng), 3)


GUARDED = "np.where(r > 0, r, 1)"

adagrad.slip(
    "The scale is the sum of the squared derivatives. The square root is missing.",
    {"np.sqrt(squares)": "squares"},
    cost=0.4,
)
adagrad.slip(
    "The scale uses only the latest gradient, so every move has the size `eta`. It should remember "
    "all the gradients so far.",
    {"squares + g**2": "g**2"},
    cost=0.55,
)
adagrad.slip(
    "All the parameters share one scale. Each needs its own, from its own derivatives.",
    {"g**2": "g @ g"},
    cost=0.5,
)
adagrad.slip(
    "The derivatives are added first and squared afterwards. Each should be squared before it is "
    "added.",
    {"squares + g**2": "squares + g", "np.sqrt(squares)": "np.abs(squares)"},
    cost=0.45,
)
adagrad.slip(
    "The scale uses the mean of the squares, much as Adam does. AdaGrad uses their sum, so that "
    "its steps shrink by themselves.",
    {"for _ in": "for t in", "np.sqrt(squares)": "np.sqrt(squares / (t + 1))"},
    cost=0.4,
)
adagrad.slip(
    "The moves are too short. Differentiate the quadratic term again: its factor of 2 cancels.",
    {"eta * g": "eta / 2 * g"},
    cost=0.25,
)
adagrad.slip(
    "The result holds `nan` when a parameter's derivatives have all been 0. Look for a division "
    "by a scale of 0: such a parameter should stay where it is.",
    {GUARDED: "r"},
)
adagrad.slip(START_OVERWRITTEN, {"start.copy()": "start"})
adagrad.slip(
    "This is plain gradient descent. The charge for moving parameter j has the factor r_j, which "
    "stays in the derivative.",
    {GUARDED: "1"},
    cost=0.8,
)
adagrad.slip(
    "The move is multiplied by the scale, so steep slopes give longer moves. A higher charge "
    "should shorten a move.",
    {f"/ {GUARDED}": "* r"},
    cost=0.55,
)
adagrad.slip(
    "The scale adds up the sizes of the derivatives. It should be their Euclidean length.",
    {"g**2": "np.abs(g)", "np.sqrt(squares)": "squares"},
    cost=0.4,
)
adagrad.slip(
    "The square root is stored back in the running total, so older gradients have their root "
    "taken again and again. Keep the total apart from the scale.",
    {"r = np.sqrt": "r = squares = np.sqrt"},
    cost=0.4,
)
adagrad.slip(
    "The scale leaves out the current gradient, so the first step goes nowhere. Bring the scale "
    "up to date before you move.",
    {"np.sqrt(squares)": "np.sqrt(squares - g**2)", GUARDED: "np.where(r > 0, r, np.inf)"},
    cost=0.4,
)
adagrad.slip(
    "The running total starts from 1. Before the first step, no slope has been met.",
    {"np.zeros": "np.ones"},
    cost=0.3,
)
adagrad.slip(
    "When one parameter's scale is 0, no parameter moves. Only that one should stay where it is.",
    {"eta * g": "r.all() * eta * g"},
)


@adagrad.alternative
def _(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    theta, history = np.array(start), []
    for _ in range(steps):
        history.append(gradient(theta))
        for j, seen in enumerate(np.transpose(history)):
            if seen.any():
                theta[j] -= eta * seen[-1] / np.linalg.norm(seen)
    return theta


@adagrad.alternative
def _(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    total = np.full(len(start), 1e-6)
    for _ in range(steps):
        total += gradient(start) ** 2
        start = start - eta / np.sqrt(total) * gradient(start)
    return start


@adagrad.alternative
def _(gradient: Gradient, start: Array, eta: float, steps: int) -> Array:
    def rule(g: Array, memory: tuple[Array, Array], t: int) -> tuple[Array, tuple[Array, Array]]:
        r = np.hypot(memory[0], g)
        return np.nan_to_num(g / r), (r, r)

    return lib.optimize.gradient_descent(gradient, start, eta=eta, steps=steps, rule=rule).final


# 7. Clipping


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{STOCHASTIC}#mini-batches",
    transfer=True,
)
def clipped_mean(G: Array, limit: float) -> Array:
    lengths = np.linalg.norm(G, axis=1, keepdims=True)
    clipped = G * (limit / np.maximum(lengths, limit))
    return clipped.mean(axis=0)


@clipped_mean.cases
def _(rng: Generator) -> Iterator[Case]:
    def gradients(m: int, *lengths: float, size: float = 1) -> tuple[Array, float]:
        """Rows whose lengths are about these multiples of the limit, and the limit."""
        G, limit = sizeable(rng, len(lengths), m), round(size * rng.uniform(1.8, 3), 2)
        G *= limit * (rng.permutation(lengths) / np.linalg.norm(G, axis=1))[:, None]
        return G.round(3), limit

    yield Case(VALUES, "gradients that are all short enough", *gradients(2, 0.2, 0.5, 0.9))
    yield Case(VALUES, "long and short gradients", *gradients(2, 0.3, 0.8, 1.2, 6))
    yield Case(VALUES, "as many samples as parameters", *gradients(3, 0.5, 2, 4))
    yield Case(VALUES, "a limit below 1", *gradients(3, 0.7, 1.2, 1.5, 1000, size=0.2))
    yield Case(EDGES, "a gradient of zero", *gradients(2, 0, 0.5, 3))
    yield Case(EDGES, "a single sample", *gradients(3, 2))
    yield Case(EDGES, "a single parameter", *gradients(1, 0.4, 2, 5))


CLIPPED = "G * (limit / np.maximum(lengths, limit))"

clipped_mean.slip(
    "Each entry is clipped on its own. That gives the nearest point of a cube, which can still be "
    "longer than the limit. The allowed vectors form a ball.",
    {CLIPPED: "np.clip(G, -limit, limit)"},
    cost=0.65,
)
clipped_mean.slip(
    "The mean is clipped, by which time a wild sample has already set its direction. Clip each "
    "sample's gradient first.",
    {"lengths = ": "G = G.mean(axis=0, keepdims=True)\n    lengths = "},
    cost=0.6,
)
clipped_mean.slip(
    "Short gradients are stretched to the limit. A vector that is short enough is its own nearest "
    "allowed vector.",
    {"np.maximum(lengths, limit)": "lengths"},
    cost=0.5,
)
clipped_mean.slip(
    "One length is computed for the whole array. Each row has a length of its own.",
    {"G, axis=1, keepdims=True": "G"},
    cost=0.5,
)
clipped_mean.slip(
    "The lengths are those of the columns. A sample's gradient is a row.",
    {"axis=1": "axis=0"},
    cost=0.45,
)
clipped_mean.slip(
    "Long gradients are cut to the length 1, whatever the limit is.",
    {CLIPPED: "G / np.where(lengths > limit, lengths, 1)"},
    cost=0.35,
)
clipped_mean.slip(
    "The result is `nan` when a gradient is zero. Look for a division by that gradient's length: "
    "it needs no clipping.",
    {CLIPPED: "G / lengths * np.minimum(lengths, limit)"},
)
clipped_mean.slip(
    "The caller's `G` is changed. A row of an array is a view of it, and `*=` writes through.",
    {f"clipped = {CLIPPED}": "G *= limit / np.maximum(lengths, limit)\n    clipped = G"},
)
clipped_mean.slip(
    "This is the plain mean: no row is changed. If you clip in a loop, note that assigning to the "
    "loop's variable does not alter the array.",
    {CLIPPED: "G"},
    cost=0.85,
)
clipped_mean.slip(
    "Long gradients are left out of the mean. Each should be replaced by the nearest allowed "
    "vector, and still count.",
    {CLIPPED: "G[lengths[:, 0] <= limit]"},
    cost=0.7,
)
clipped_mean.slip(
    "Long gradients are replaced by zero. That is an allowed vector, but not the nearest one.",
    {CLIPPED: "G * (lengths <= limit)"},
    cost=0.65,
)
clipped_mean.slip(
    "A row's length is taken to be the sum of the sizes of its entries. The exercise uses the "
    "Euclidean length.",
    {"np.linalg.norm(G, axis=1, keepdims=True)": "np.abs(G).sum(axis=1, keepdims=True)"},
    cost=0.35,
)
clipped_mean.slip(
    "A row's squared length is used as its length. The square root is missing.",
    {"keepdims=True)": "keepdims=True) ** 2"},
    cost=0.35,
)
clipped_mean.slip(
    "The replacements come back as they are, one in each row. The exercise asks for their mean.",
    {"clipped.mean(axis=0)": "clipped"},
    cost=0.35,
)


@clipped_mean.alternative
def _(G: Array, limit: float) -> Array:
    total = np.zeros(G.shape[1])
    for g in G:
        total += g if g @ g <= limit**2 else limit * g / np.sqrt(g @ g)
    return total / len(G)


@clipped_mean.alternative
def _(G: Array, limit: float) -> Array:
    return np.minimum(1, limit / (np.sqrt((G**2).sum(axis=1)) + 1e-12)) @ G / len(G)


@clipped_mean.oracle
def _(G: Array, limit: float) -> Array:
    from sklearn.preprocessing import normalize

    directions, lengths = normalize(G, return_norm=True)
    return np.clip(lengths, 0, limit) @ directions / len(G)


# 8. The noise of a batch without replacement


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{STOCHASTIC}#mini-batches",
    transfer=True,
)
def batch_noise(G: Array, batch_size: int) -> float:
    n = len(G)
    errors = G - G.mean(axis=0)
    spread = np.sum(errors**2) / n
    correction = (n - batch_size) / max(n - 1, 1)
    return spread / batch_size * correction


@batch_noise.cases
def _(rng: Generator) -> Iterator[Case]:
    def gradients(n: int, m: int) -> Array:
        return (rng.normal(size=(n, m)) + sizeable(rng, m)).round(2)

    yield Case(VALUES, "two rows out of five", gradients(5, 2), 2)
    yield Case(VALUES, "three rows out of four", gradients(4, 4), 3)
    yield Case(VALUES, "many rows", gradients(60, 3), int(rng.integers(15, 30)))
    yield Case(EDGES, "a batch of one row", gradients(4, 2), 1)
    yield Case(EDGES, "a batch of all the rows", gradients(4, 2), 4)
    yield Case(EDGES, "a single sample", gradients(1, 3), 1)
    yield Case(EDGES, "a single parameter", gradients(5, 1), 3)


batch_noise.slip(
    "This is the noise of independent draws. Without replacement the errors of two draws are "
    "correlated: a batch of all the rows has no noise at all.",
    {" * correction": ""},
    cost=0.65,
)
batch_noise.slip(
    "A batch of one row is an independent draw, and must give the chapter's answer exactly. Once "
    "a row has been drawn, how many are left for another draw?",
    {"max(n - 1, 1)": "n"},
    cost=0.25,
)
batch_noise.slip(
    "The result is slightly too large, as when the rows' variance is divided by n − 1. These rows "
    "are the whole population, so their variance is a plain mean.",
    {"**2) / n": "**2) / max(n - 1, 1)"},
    cost=0.2,
)
batch_noise.slip(
    "The squared errors are averaged over the parameters. A squared length adds them.",
    {"np.sum(errors**2) / n": "np.mean(errors**2)"},
    cost=0.3,
)
batch_noise.slip(
    "The errors are measured from the mean of all the entries. The full gradient is a vector, with "
    "one mean for each parameter.",
    {"axis=0": ""},
    cost=0.4,
)
batch_noise.slip(
    "This is the square root of the answer. The exercise asks for the expected squared length.",
    {"spread / batch_size * correction": "np.sqrt(spread / batch_size * correction)"},
    cost=0.25,
)
batch_noise.slip(
    "With a single sample the result is `nan`. Look for a division by 0: the batch is then the "
    "whole data set.",
    {"max(n - 1, 1)": "np.float64(n - 1)"},
)
batch_noise.slip(
    "The caller's `G` is changed, as when the mean is subtracted in place. An operator such as "
    "`-=` writes into the array itself.",
    {"errors = G - G.mean(axis=0)": "G -= G.mean(axis=0)\n    errors = G"},
)
batch_noise.slip(
    "The rows themselves are squared. An error is a row's difference from the full gradient.",
    {"G - G.mean(axis=0)": "G"},
    cost=0.5,
)
batch_noise.slip(
    "The terms for two different draws have the wrong sign. If one row errs in some direction, "
    "which way must the others err on average?",
    {"(n - batch_size)": "(n + batch_size - 2)"},
    cost=0.4,
)
batch_noise.slip(
    "The terms for two different draws are counted only half as often as they occur. The double "
    "sum has each pair in both orders.",
    {"(n - batch_size) / max(n - 1, 1)": "1 - (batch_size - 1) / 2 / max(n - 1, 1)"},
    cost=0.3,
)
batch_noise.slip(
    "This is the squared error of the batch's *sum*. The exercise asks for that of its mean.",
    {"spread / batch_size": "spread * batch_size"},
    cost=0.35,
)
batch_noise.slip(
    "This uses the variance of the rows' lengths. Two rows of equal length can point different "
    "ways, so take the differences of the vectors first.",
    {"np.sum(errors**2) / n": "np.linalg.norm(G, axis=1).var()"},
    cost=0.55,
)
batch_noise.slip(
    "There is one number for each parameter. A squared length adds them.",
    {"np.sum(errors**2)": "np.sum(errors**2, axis=0)"},
    cost=0.3,
)
batch_noise.slip(
    "This is the squared error of one batch, the first rows of `G`. The exercise asks for its "
    "mean over all possible batches.",
    {"spread / batch_size * correction": "np.sum(errors[:batch_size].mean(axis=0) ** 2)"},
    cost=0.8,
)
batch_noise.slip(
    "With a single sample your code divides by 0. The batch is then the whole data set, so treat "
    "that case first.",
    {"max(n - 1, 1)": "(n - 1)"},
)


@batch_noise.alternative
def _(G: Array, batch_size: int) -> float:
    if batch_size == len(G):
        return 0.0
    return np.trace(np.atleast_2d(np.cov(G.T))) * (1 / batch_size - 1 / len(G))


@batch_noise.alternative
def _(G: Array, batch_size: int) -> float:
    n, total = len(G), 0.0
    errors = G - sum(G) / n
    for i, j in np.ndindex(n, n):
        both_drawn = batch_size / n * (1 if i == j else (batch_size - 1) / (n - 1))
        total += both_drawn * float(errors[i] @ errors[j])
    return total / batch_size**2


@batch_noise.oracle
def _(G: Array, batch_size: int) -> float:
    from scipy.stats import multivariate_hypergeom

    # The covariance of the counts, each 0 or 1, with which the rows are drawn.
    C = multivariate_hypergeom(np.ones(len(G), dtype=int), batch_size).cov()
    return np.trace(G.T @ C @ G) / batch_size**2


# 9. Early stopping


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{DESCENT}#when-to-stop",
    transfer=True,
    returns=["theta", "best", "taken"],
)
def early_stopping(
    gradient: Gradient, validation_loss: Loss, start: Array, eta: float, patience: int, budget: int
) -> tuple[Array, int, int]:
    theta, t, waited = start.copy(), 0, 0
    best, best_t, lowest = start.copy(), 0, validation_loss(start)
    while t < budget and waited < patience:
        theta -= eta * gradient(theta)
        t, waited, loss = t + 1, waited + 1, validation_loss(theta)
        if loss < lowest:
            best, best_t, lowest, waited = theta.copy(), t, loss, 0
    return best, best_t, t


def constant_gradient(theta: Array, g: Array) -> Array:
    return g.copy()


def listed_loss(theta: Array, losses: Array) -> float:
    """The first parameter is 0 at the start and grows by 1 in every step."""
    return float(np.interp(theta[0], np.arange(len(losses)), losses))


def squared_distance(theta: Array, target: Array) -> float:
    return float(np.sum((theta - target) ** 2))


@early_stopping.cases
def _(rng: Generator) -> Iterator[Case]:
    def run(*levels: int) -> tuple[Gradient, Loss, Array, float]:
        """A run whose validation losses, step by step, are in the same order as `levels`."""
        losses = np.cumsum(rng.uniform(0.1, 0.5, 10)).round(2)[list(levels)]
        slope, height = sizeable(rng, 2)
        gradient = partial(constant_gradient, g=np.array([-2, slope]))
        return gradient, partial(listed_loss, losses=losses), np.array([0, height]), 0.5

    (gradient, start), eta = bowl(rng, 2), step_size(rng)
    target = walk(gradient, start, eta, int(rng.integers(2, 5)))[-1].round(4)
    loss = partial(squared_distance, target=target)
    yield Case(VALUES, "a loss that falls and then rises", gradient, loss, start, eta, 2, 20)
    yield Case(VALUES, "a loss with setbacks", *run(9, 6, 7, 8, 2, 5, 4, 3, 1, 0), 3, 9)
    yield Case(EDGES, "a loss that only equals the lowest", *run(9, 4, 4, 4, 2, 1), 2, 5)
    yield Case(EDGES, "a start that is never beaten", *run(1, 5, 3, 4, 6, 7), 3, 5)
    yield Case(EDGES, "a budget that ends first", *run(9, 7, 5, 6, 2, 1), 4, 3)
    yield Case(EDGES, "a patience of 1", *run(9, 7, 8, 2, 1), 1, 4)
    yield Case(EDGES, "a budget of 0", *run(5, 4, 3), 2, 0)
    yield Case(EDGES, "an improvement in the last step", *run(9, 7, 8, 2, 1), 2, 3)


early_stopping.slip(
    "These are the last parameters, not the best. If you did save the best, later steps have "
    "changed that very array: `-=` makes no new one.",
    {"return best,": "return theta,"},
    cost=0.35,
)
early_stopping.slip(
    "Setbacks are counted over the whole run. A new lowest loss restores the patience in full.",
    {"t, loss, 0": "t, loss, waited - 1"},
    cost=0.35,
)
early_stopping.slip(
    "Each loss is compared with the one before it. An improvement has to beat the lowest so far.",
    {"    return best": "        lowest = loss\n    return best"},
    cost=0.45,
)
early_stopping.slip(
    "The run goes on for one step too long. It ends as soon as `patience` steps in a row have "
    "brought no improvement.",
    {"waited < patience": "waited <= patience"},
    cost=0.25,
)
early_stopping.slip(
    "A loss that only equals the lowest counts as an improvement. It must be strictly lower.",
    {"loss < lowest": "loss <= lowest"},
)
early_stopping.slip(
    "The first step always counts as an improvement. The start has a validation loss too, and it "
    "may be the lowest of all.",
    {"validation_loss(start)": "np.inf"},
)
early_stopping.slip(START_OVERWRITTEN, {"waited = start.copy()": "waited = start"})
early_stopping.slip(
    "The run ends at the first step that is not an improvement. It should allow for `patience` of "
    "them in a row.",
    {"waited < patience": "waited < 1"},
    cost=0.6,
)
early_stopping.slip(
    "The run always spends its whole budget. It should end as soon as `patience` steps in a row "
    "have brought no improvement.",
    {" and waited < patience": ""},
    cost=0.55,
)
early_stopping.slip(
    "`best` is one too low. The start is step 0, so the first step has the number 1.",
    {"best, best_t, t\n": "best, max(best_t - 1, 0), t\n"},
    cost=0.2,
)
early_stopping.slip(
    "`best` is the lowest loss. It should be the number of the step that reached that loss.",
    {"return best, best_t,": "return best, lowest,"},
    cost=0.25,
)
early_stopping.slip(
    "`taken` counts only as far as the best point. The steps after it were taken too.",
    {"best, best_t, t\n": "best, best_t, best_t\n"},
    cost=0.25,
)
early_stopping.slip(
    "A step that is not an improvement is undone, so the run tries the same step again. Descent "
    "carries on from the new point, whatever its loss.",
    {"theta -= eta * gradient(theta)": "theta = best - eta * gradient(best)"},
    cost=0.55,
)


@early_stopping.alternative
def _(
    gradient: Gradient, validation_loss: Loss, start: Array, eta: float, patience: int, budget: int
) -> tuple[Array, Any, int]:
    points = lib.optimize.gradient_descent(gradient, start, eta=eta, steps=budget).points
    losses = [validation_loss(point) for point in points]
    for t in range(budget + 1):
        best = np.argmin(losses[: t + 1])
        if t - best == patience:
            break
    return points[best], best, t


@early_stopping.alternative
def _(
    gradient: Gradient, validation_loss: Loss, start: Array, eta: float, patience: int, budget: int
) -> tuple[Array, int, int]:
    record, deadline = (validation_loss(start), 0, start), patience
    for t in range(1, budget + 1):
        start = start - eta * gradient(start)
        record = min(record, (validation_loss(start), t, start))
        deadline = record[1] + patience
        if t == deadline:
            break
    return record[2], record[1], min(deadline, budget)


# 10. A proximal step


@exercise(
    aspects={VALUES: 3, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{DESCENT}#one-problem-behind-many-models",
    transfer=True,
    returns={"new_w": 3, "new_b": 1},
)
def proximal_step(
    w: Array, b: float, grad_w: Array, grad_b: float, eta: float, l1: float
) -> tuple[Array, float]:
    u = w - eta * grad_w
    new_w = np.sign(u) * np.maximum(np.abs(u) - eta * l1, 0)
    return new_w, b - eta * grad_b


@proximal_step.cases
def _(rng: Generator) -> Iterator[Case]:
    def step(*landings: float, size: float = 1) -> tuple[Array, float, Array, float, float, float]:
        """A plain step takes the weights to about these multiples of eta * l1."""
        eta, l1 = 2 * step_size(rng), round(rng.uniform(1.2, 1.8), 2)
        w = size * np.abs(sizeable(rng, len(landings))) * (-1) ** np.arange(len(landings))
        u = eta * l1 * np.array(landings) * rng.uniform(0.9, 1.1, len(w))
        b, grad_b = sizeable(rng, 2).tolist()
        return w, b, ((w - u) / eta).round(2), grad_b, eta, l1

    yield Case(VALUES, "no penalty", *step(0.5, -3)[:-1], 0.0)
    yield Case(VALUES, "weights that stay well away from zero", *step(3, -7))
    yield Case(VALUES, "weights that come near zero or cross it", *step(0.6, 0.4, -2, -0.7, 1.4))
    yield Case(VALUES, "weights that start near zero", *step(2, 0.5, size=0.1))
    yield Case(EDGES, "weights that become exactly zero", *step(0.3, -0.8, 2), atol=0)
    w, b, _, grad_b, eta, l1 = step(0, 0, 0, 0)
    grad_w = (l1 * np.array([0.5, -2, 3, 0])).round(2)
    yield Case(EDGES, "weights that start at zero", np.zeros(4), b, grad_w, grad_b, eta, l1)
    w, b, grad_w, grad_b, eta, l1 = step(-3)
    yield Case(EDGES, "a single weight and a long step", w, b, grad_w / 8, grad_b, 8 * eta, l1 / 8)


SHRUNK = "np.sign(u) * np.maximum(np.abs(u) - eta * l1, 0)"

proximal_step.slip(
    "This is a plain gradient step, with the penalty's slope taken at the old weights. It jumps "
    "over the corner at 0. Minimise the given expression, whose penalty is on the new weights.",
    {SHRUNK: "u - eta * l1 * np.sign(w)"},
    cost=0.65,
)
proximal_step.slip(
    "Your penalty pulls by the same amount whatever the step size is. A tiny step must change the "
    "weights only a little.",
    {"eta * l1": "l1"},
    cost=0.3,
)
proximal_step.slip(
    "Small weights become 0, but the others feel no penalty. Away from 0 the absolute value has a "
    "slope, which belongs in the derivative.",
    {SHRUNK: "np.where(np.abs(u) > eta * l1, u, 0)"},
    cost=0.55,
)
proximal_step.slip(
    "The penalty pushes small weights through 0 and out on the other side. A solution that assumed "
    "a positive weight is valid only if it comes out positive. What if neither sign works?",
    {SHRUNK: "u - eta * l1 * np.sign(u)"},
    cost=0.5,
)
proximal_step.slip(
    "No weight comes out negative: the signs have been lost. Look at the case of a negative new "
    "weight.",
    {"np.sign(u) * ": ""},
    cost=0.35,
)
proximal_step.slip(
    "Each weight keeps its old sign. A strong gradient can carry a weight across 0, or away from "
    "it.",
    {"np.sign(u)": "np.sign(w)"},
    cost=0.4,
)
proximal_step.slip(
    "The penalty acts on the old weights, and the gradient step follows, so no weight ends at 0. "
    "In the given expression, the penalty is on the new weights.",
    {SHRUNK: "np.sign(w) * np.maximum(np.abs(w) - eta * l1, 0) - eta * grad_w"},
    cost=0.55,
)
proximal_step.slip(
    "The bias is being penalised. The penalty applies to the weights only.",
    {"b - eta * grad_b": "np.sign(b - eta * grad_b) * max(abs(b - eta * grad_b) - eta * l1, 0)"},
    cost=0.25,
)
proximal_step.slip(
    "The caller's `w` is changed. An operator such as `-=` writes into the array that it is given.",
    {"u = w - eta * grad_w": "w -= eta * grad_w\n    u = w"},
)
proximal_step.slip(
    "The weights take a plain gradient step, whatever `l1` is. The penalty is part of the "
    "expression to minimise.",
    {SHRUNK: "u"},
    cost=0.75,
)
proximal_step.slip(
    "The weights are shrunk, but `grad_w` is not used. The slope of the smooth part belongs in "
    "each weight's derivative.",
    {"w - eta * grad_w": "w"},
    cost=0.65,
)
proximal_step.slip(
    "Only the case of a positive new weight is solved, and all the others become 0. A new weight "
    "may be negative too.",
    {SHRUNK: "np.maximum(u - eta * l1, 0)"},
    cost=0.45,
)
proximal_step.slip(
    "A weight that would cross 0 is always stopped there. The sign to assume is that of the new "
    "weight, which need not be the old one's.",
    {SHRUNK: "np.sign(w) * np.maximum(np.sign(w) * u - eta * l1, 0)"},
    cost=0.45,
)
proximal_step.slip(
    "The weights are shrunk together, according to the length of the whole vector. This penalty "
    "has a separate term for each weight.",
    {SHRUNK: "u * max(1 - eta * l1 / np.linalg.norm(u), 0)"},
    cost=0.6,
)
proximal_step.slip(
    "The bias comes back as it was given. It has no penalty, but it does have a slope.",
    {"b - eta * grad_b": "b"},
    cost=0.25,
)


@proximal_step.alternative
def _(
    w: Array, b: float, grad_w: Array, grad_b: float, eta: float, l1: float
) -> tuple[list[float], float]:
    new_w = []
    for old, g in zip(w, grad_w, strict=True):
        tries = np.array([0, old - eta * (g + l1), old - eta * (g - l1)])
        costs = g * tries + (tries - old) ** 2 / (2 * eta) + l1 * np.abs(tries)
        new_w.append(tries[costs.argmin()])
    return new_w, b - eta * grad_b


@proximal_step.alternative
def _(
    w: Array, b: float, grad_w: Array, grad_b: float, eta: float, l1: float
) -> tuple[Array, float]:
    pull = w / eta - grad_w
    return eta * (pull - np.clip(pull, -l1, l1)), b - grad_b * eta


@proximal_step.oracle
def _(
    w: Array, b: float, grad_w: Array, grad_b: float, eta: float, l1: float
) -> tuple[Array, float]:
    from sklearn.linear_model import Lasso

    lasso = Lasso(alpha=eta * l1 / len(w), fit_intercept=False)
    return lasso.fit(np.eye(len(w)), w - eta * grad_w).coef_, b - eta * grad_b
