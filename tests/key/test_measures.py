"""The ready-made measures, run from their source text as a student's pack runs them."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from autograde.check.compare import difference
from autograde.check.plain import decode, encode
from autograde.check.suite import Call, Outcome
from autograde.check.trial import measured
from autograde.errors import CourseError
from autograde.key import (
    any_order,
    distribution,
    frequencies,
    normal,
    same_span,
    samplers,
    up_to_relabelling,
    up_to_scale,
    up_to_sign,
)
from autograde.key.source import encode_argument
from tests.key.support import MANUALS_KEY, key_of

A = np.random.default_rng(0).normal(size=(5, 2))
N = 20_000


def agree(measure, one, other):
    shipped = encode_argument(measure)
    a, b = (measured(shipped, Call({}), Outcome(encode(result))) for result in (one, other))
    assert not a.error
    return not b.error and difference(decode(a.value), decode(b.value), 1e-6, 1e-9) is None


@pytest.mark.parametrize(
    ("measure", "result", "same", "others"),
    [
        (any_order, [1, 2, 2], np.array([2.0, 1, 2]), [[1, 1, 2], [1, 2], 5, "122"]),
        (any_order, A, A[::-1].tolist(), [A[:, ::-1], A.T]),
        (any_order, [[1, 5], [1 + 1e-12, 3]], [[1, 3], [1 + 1e-12, 5]], [[[1, 3], [1, 3]]]),
        (any_order, [("a", 1), ("b", np.nan)], [["b", np.nan], ["a", 1.0]], [[("a", 1), ("b", 1)]]),
        (any_order, [[1], [2, 3]], ([2, 3], [1]), [[[1, 2], [3]]]),
        (up_to_sign, [1, -1], [-1 + 1e-12, 1], [[1, 1], [2, -2], [[1], [-1]]]),
        (up_to_sign, A, A * [1, -1], [A * [[1], [-1], [1], [1], [1]], A[:, ::-1]]),
        (partial(up_to_sign, axis=1), A.T, (A * [1, -1]).T, [A.T * [1, -1, 1, 1, 1]]),
        (up_to_sign, 2.0, -2, [3, "2"]),
        (up_to_scale, A, 1e-30 * A, [-A, A * [1, 2], 0 * A, A + np.inf]),
        (up_to_relabelling, [0, 0, 1, 2], ["b", "b", "c", "a"], [[0, 0, 1, 1], [0, 1, 1, 2], [0]]),
        (same_span, A, A @ [[1, 2e-9], [3, 4e-9]], [A[:, [0, 0]], A[::-1], A[:, :1], A + np.inf]),
        (same_span, A[:, 0], -3 * A[:, 0], [A[:, 1], 0 * A[:, 0]]),
        (partial(same_span, axis=1), A.T, A.T[::-1], [A]),
    ],
)
def test_results_that_are_right_in_several_ways(measure, result, same, others):
    assert agree(measure, result, same)
    assert not any(agree(measure, result, other) for other in others)


def of(law):
    return lambda rng, n=N: law.rvs(size=n, random_state=rng)


def gaussian(covariance, mean=(1, -2)):
    return of(stats.multivariate_normal(mean, covariance, allow_singular=True))


def die(*p):
    return lambda rng, n=N: rng.choice(len(p), size=n, p=p)


SIGMA = np.array([[4, 1.2], [1.2, 1]])
RIGHT = {
    "die": (frequencies([0.5, 0.499, 0.001, 0]), die(0.5, 0.499, 0.001, 0)),
    "words": (frequencies({"H": 0.5, "T": 0.5}), lambda rng, n: rng.choice(["H", "T"], n)),
    "exponential": (distribution(stats.expon(scale=2).ppf), of(stats.expon(scale=2))),
    "Cauchy": (distribution(stats.cauchy().ppf), of(stats.cauchy())),
    "Poisson": (distribution(stats.poisson(0.3).ppf), of(stats.poisson(0.3))),
    "float32": (distribution(lambda q: q / 10), lambda rng, n: rng.random(n, "f") / 10),
    "normal": (normal(3, 4), of(stats.norm(3, 2))),
    "correlated": (normal([1, -2], SIGMA), gaussian(SIGMA)),
    "singular": (normal([1, -2], np.ones((2, 2))), gaussian(np.ones((2, 2)))),
}
WRONG = {
    "a probability": (frequencies([0.5, 0.5]), die(0.46, 0.54)),
    "a rare face": (frequencies([0.99, 0.01]), die(1, 0)),
    "from 1": (frequencies([0.5, 0.5]), lambda rng: rng.integers(1, 3, N)),
    "in turn": (frequencies([0.5, 0.5]), lambda rng: np.arange(N) % 2),
    "mean": (normal(0, 1), of(stats.norm(0.1))),
    "wider": (normal(0, 1), of(stats.norm(0, 1.1))),
    "narrower": (normal(0, 1), of(stats.norm(0, 0.9))),
    "same moments": (normal(0, 2), of(stats.laplace())),
    "sorted": (normal(0, 1), lambda rng: np.sort(rng.normal(size=N))),
    "repeated": (normal(0, 1), lambda rng: np.repeat(rng.normal(size=N // 2), 2)),
    "rate for scale": (distribution(stats.expon(scale=1.1).ppf), of(stats.expon(scale=1 / 1.1))),
    "out of range": (distribution(stats.uniform().ppf), of(stats.uniform(0, 1.002))),
    "correlation": (normal([1, -2], SIGMA), gaussian([[4, 0.9], [0.9, 1]])),
}
SEEDS = [3, pytest.param(300, marks=pytest.mark.sweep)]


def complaints(measure, results):
    shipped = encode_argument(measure)
    reports = [measured(shipped, Call({}), Outcome(encode(result))) for result in results]
    assert not any(report.error for report in reports)
    return [samplers.complaint(shipped, report.value) for report in reports]


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("name", RIGHT)
def test_no_false_alarms(name, seeds):
    measure, sampler = RIGHT[name]
    draws = (sampler(np.random.default_rng(s), [2, 200, N][s % 3]) for s in range(seeds))
    assert not any(complaints(measure, draws))


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("name", WRONG)
def test_power(name, seeds):
    measure, sampler = WRONG[name]
    found = complaints(measure, (sampler(np.random.default_rng(s)) for s in range(seeds)))
    assert np.mean(np.array(found) != "") >= 0.99


@pytest.mark.parametrize(("n", "p"), [(60, 0.5), (2000, 0.001), (2000, 0.3), (5000, 0.99)])
def test_the_bound_against_the_binomial_distribution(n, p):
    first = next(k for k in range(n + 1) if samplers._excess(np.arange(n) < k, p))
    assert 1e-18 < stats.binom.sf(first - 1, n, p) < 1e-13


def test_the_number_of_draws_counts():
    draws = np.random.default_rng(0).normal(size=N + 1)
    assert agree(normal(0, 1), draws[1:], draws[:-1])
    assert not any(agree(normal(0, 1), draws[1:], one) for one in (draws, draws[1:, None], [], 0.5))


def test_a_measure_that_the_reference_fails_is_refused(tmp_path):
    key = key_of(tmp_path, MANUALS_KEY.replace("frequencies(p)", "frequencies(p[::-1])"))
    with pytest.raises(CourseError, match="draws that do not fit the distribution"):
        key.hidden("roll")


@pytest.mark.parametrize(
    "make",
    [
        lambda: frequencies([0.5, 0.6]),
        lambda: distribution(stats.norm.pdf),
        lambda: normal([0, 0], [1, 1]),
        lambda: normal([0, 0], [[1, 2], [2, 1]]),
    ],
)
def test_what_is_no_distribution_is_refused(make):
    with pytest.raises(CourseError):
        make()
