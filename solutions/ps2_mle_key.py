"""The key of ps2_mle: references, cases and known mistakes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import lib
from autograde.key import UNCHANGED, Array, Case, exercise

TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}

VALUES, EDGES, STABLE = "values", "edge cases", "numerical stability"
CHAPTER = "04_maximum_likelihood"
FITTERS = ["scipy.fit", "scipy.optimize", "sklearn", "statsmodels"]
FAR = "values above 10,000,000,000 that look equal in print but differ by about 1"

MEAN_NOT_SUM = (
    "The log-likelihood is averaged over the samples. It is the logarithm of the probability of "
    "all the data, which makes it a sum."
)
NEGATED = "The log-likelihood has the wrong sign. Its negative is a loss, which is not asked for."
UNDERFLOW = (
    "With a thousand samples or more, the log-likelihood is minus infinity. That happens when a "
    "product of many small factors rounds to 0, so check whether one is formed before the "
    "logarithm is taken."
)
CANCELLATION = (
    "For values around 10,000,000,000 the variance is far off. Look for a step whose small error "
    "matters at that size, such as subtracting the square of the mean from the mean of the "
    "squares, using 32-bit floats, or adding a small number to a denominator."
)
IN_PLACE = (
    "The function changes an array that it was given. Operators such as `-=` and `/=`, the method "
    "`sort`, and assigning to entries all write into the caller's array."
)
NOT_ADDED = (
    "The log-likelihood has an entry for each sample. The exercise asks for a single number, for "
    "all the data together."
)
NOT_LOGGED = "`log_likelihood` is the likelihood itself. The exercise asks for its logarithm."


def spaced(rng: Generator, n: int, low: float, high: float) -> Array:
    """n numbers from an interval, in random order and never close together."""
    return (low + (high - low) * (rng.permutation(n) + rng.uniform(0.2, 0.8, n)) / n).round(3)


def skewed(rng: Generator, n: int) -> Array:
    """n distinct positive numbers, out of order, whose mean is well above their median."""
    x = np.sort(np.exp(spaced(rng, n, 0, 3))).round(2)
    return np.append(rng.permutation(x[1:]), x[0])


def tosses(rng: Generator, ones: int, zeros: int) -> Array:
    return rng.permutation(np.repeat([1, 0], [ones, zeros]))


def huge(rng: Generator) -> float:
    return round(rng.uniform(1, 3), 3) * 1e10


def mean_and_variance(result: Any, x: Array, *rest: Array) -> dict[str, object]:
    # Rounding noise differs from one program to the next, so all of it gets the same name.
    mean, variance = result[0], result[1]
    possible = 0 < variance < np.ptp(x) ** 2
    return {
        "number of results": len(result),
        "mean": mean,
        "variance": variance if possible else "not positive, or far too big",
    }


# 1. The coin


@exercise(
    aspects={VALUES: 1.25, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#the-coin",
    forbidden=["lib.Bernoulli.fit", "lib.Categorical.fit", *FITTERS],
    returns=["mu", "log_likelihood"],
)
def fit_bernoulli(x: Array) -> tuple[float, float]:
    mu = x.mean()
    logs = np.log(np.where(x == 1, mu, 1 - mu))
    return mu, logs.sum()


@fit_bernoulli.cases
def _(rng: Generator) -> Iterator[Case]:
    def count(low: int, high: int) -> int:
        return int(rng.integers(low, high))

    yield Case(VALUES, "mostly zeros", tosses(rng, count(2, 6), count(7, 20)))
    yield Case(VALUES, "mostly ones", tosses(rng, count(7, 20), count(2, 6)))
    # So few tosses that the likelihood itself can be told from 0.
    yield Case(VALUES, "a handful of tosses", tosses(rng, 2, count(3, 8)))
    yield Case(EDGES, "ones only", tosses(rng, count(2, 9), 0))
    yield Case(EDGES, "zeros only", tosses(rng, 0, count(2, 9)))
    yield Case(EDGES, "a single zero", tosses(rng, 0, 1))
    yield Case(EDGES, "a single one among zeros", tosses(rng, 1, count(120, 180)))
    yield Case(STABLE, "thousands of tosses", tosses(rng, count(700, 900), count(1200, 1500)))


fit_bernoulli.slip(MEAN_NOT_SUM, {"logs.sum()": "logs.mean()"}, cost=0.25)
fit_bernoulli.slip(NEGATED, {"logs.sum()": "-logs.sum()"}, cost=0.25)
fit_bernoulli.slip(NOT_ADDED, {"logs.sum()": "logs"}, cost=0.3)
fit_bernoulli.slip(NOT_LOGGED, {"logs.sum()": "np.exp(logs.sum())"}, cost=0.35)
fit_bernoulli.slip(
    "Only the ones count towards the log-likelihood. Each zero has a probability too.",
    {"1 - mu": "1"},
    cost=0.4,
)
fit_bernoulli.slip(
    "In the log-likelihood, the ones get the probability of a zero, and the zeros that of a one.",
    {"mu, 1 - mu": "1 - mu, mu"},
    cost=0.35,
)
fit_bernoulli.slip(
    "The log-likelihood counts each of the two outcomes once. Every toss contributes a term, so "
    "it matters how often each outcome occurred.",
    {"logs.sum()": "np.log(mu) + np.log(1 - mu)"},
    cost=0.4,
)
fit_bernoulli.slip(
    "The probabilities of the tosses are added before the logarithm is taken. How do the "
    "probabilities of independent events combine?",
    {"logs.sum()": "np.log(np.exp(logs).sum())"},
    cost=0.45,
)
fit_bernoulli.slip(
    "The log-likelihood adds up the probabilities of the tosses, with no logarithm. Start from "
    "the probability of the whole sequence.",
    {"logs.sum()": "np.exp(logs).sum()"},
    cost=0.45,
)
fit_bernoulli.slip(
    "The log-likelihood uses logarithms to base 2. The exercise asks for the natural logarithm.",
    {"np.log(": "np.log2("},
    cost=0.2,
)
fit_bernoulli.slip(
    "The log-likelihood uses logarithms to base 10. The exercise asks for the natural logarithm.",
    {"np.log(": "np.log10("},
    cost=0.2,
)
fit_bernoulli.slip(
    "The log-likelihood is that of a fair coin. It should be taken at the estimate.",
    {"mu, 1 - mu": "0.5, 0.5"},
    cost=0.4,
)
fit_bernoulli.slip(
    "`mu` is the share of zeros. It should estimate the probability of a 1.",
    {"return mu": "return 1 - mu"},
    cost=0.35,
)
fit_bernoulli.slip(
    "The estimate is smoothed with an imaginary toss of each kind. This exercise asks for plain "
    "maximum likelihood.",
    {"x.mean()": "(x.sum() + 1) / (len(x) + 2)"},
    cost=0.45,
)
fit_bernoulli.slip(
    "The log-likelihood includes a binomial coefficient, which counts every order of the tosses. "
    "The data are one sequence, in the order given.",
    {
        "return mu, logs.sum()": (
            "import math\n    return mu, logs.sum() + math.log(math.comb(len(x), int(x.sum())))"
        )
    },
    cost=0.25,
)
fit_bernoulli.slip(
    "When all tosses are alike, the log-likelihood is `nan`. Look for 0 times log 0, or 0 / 0: "
    "floating point has no value for either. An outcome that never occurred should contribute "
    "nothing.",
    {"np.log(np.where(x == 1, mu, 1 - mu))": "x * np.log(mu) + (1 - x) * np.log(1 - mu)"},
)
fit_bernoulli.slip(
    "When all tosses are alike, the log-likelihood is minus infinity, which says that the data "
    "are impossible. How probable are they under your estimate?",
    {"logs.sum()": "logs.sum() if 0 < mu < 1 else -np.inf"},
)
fit_bernoulli.slip(UNDERFLOW, {"logs.sum()": "np.log(np.prod(np.exp(logs)))"})


@fit_bernoulli.alternative
def _(x: Array) -> tuple[float, float]:
    import math

    counts = [list(x).count(value) for value in (0, 1)]
    return counts[1] / len(x), sum(c * math.log(c / len(x)) for c in counts if c)


@fit_bernoulli.alternative
def _(x: Array) -> list[float]:
    from scipy.special import entr

    mu = np.count_nonzero(x) / x.size
    return [mu, -x.size * (entr(mu) + entr(1 - mu))]


@fit_bernoulli.oracle
def _(x: Array) -> tuple[float, float]:
    from scipy.stats import bernoulli, binomtest

    mu = binomtest(int(x.sum()), len(x)).statistic
    return mu, bernoulli.logpmf(x, mu).sum()


# 2. The die


@exercise(
    aspects={VALUES: 1.25, EDGES: 1, UNCHANGED: 0.25},
    section=f"{CHAPTER}#what-was-never-seen",
    forbidden=["lib.Categorical.fit", *FITTERS],
)
def fit_categorical(x: Array, K: int, alpha: float) -> Array:
    counts = np.bincount(x, minlength=K)
    return (counts + alpha) / (len(x) + K * alpha)


@fit_categorical.cases
def _(rng: Generator) -> Iterator[Case]:
    def rolls(*faces: int) -> Array:
        return rng.permutation(np.repeat(faces, 1 + rng.choice(6, len(faces), replace=False)))

    alpha = round(rng.uniform(0.1, 0.45), 3)
    yield Case(VALUES, "no smoothing", rolls(0, 1, 2), 3, 0.0)
    yield Case(VALUES, "a fractional alpha", rolls(0, 1, 2, 3), 4, alpha)
    yield Case(VALUES, "an alpha above 1", rolls(0, 1, 2, 3, 4), 5, 2 + alpha)
    yield Case(EDGES, "a last value that never occurs", rolls(0, 1, 2), 4, alpha)
    yield Case(EDGES, "a middle value that never occurs", rolls(0, 2, 3), 4, 0.0)
    yield Case(EDGES, "a first value that never occurs", rolls(1, 2), 3, alpha)
    yield Case(EDGES, "an empty sample", np.zeros(0, dtype=int), int(rng.integers(2, 7)), 1 + alpha)


SMOOTHED = "(counts + alpha) / (len(x) + K * alpha)"

fit_categorical.slip(
    "The denominator adds `alpha` once, so the result sums to more than 1. Every value gets "
    "imaginary samples of its own.",
    {"K * alpha": "alpha"},
    cost=0.35,
)
fit_categorical.slip(
    "The imaginary samples are added to the counts but not to their total, so the result sums to "
    "more than 1.",
    {" + K * alpha": ""},
    cost=0.4,
)
fit_categorical.slip(
    "The imaginary samples are added to the total but not to the counts, so the result sums to "
    "less than 1.",
    {"counts + alpha": "counts"},
    cost=0.4,
)
fit_categorical.slip(
    "The total grows by K, whatever `alpha` is, so the result does not sum to 1. How many "
    "imaginary samples are there in all?",
    {"K * alpha": "K"},
    cost=0.35,
)
fit_categorical.slip(
    "The total grows by `alpha` for each sample. The imaginary samples belong to the values, "
    "however much data there is.",
    {"K * alpha": "len(x) * alpha"},
    cost=0.4,
)
fit_categorical.slip(
    "There is no smoothing: `alpha` has no effect.", {SMOOTHED: "counts / len(x)"}, cost=0.6
)
fit_categorical.slip(
    "Every value gets one imaginary sample, whatever `alpha` is.",
    {SMOOTHED: "(counts + 1) / (len(x) + K)"},
    cost=0.4,
)
fit_categorical.slip(
    "The values share `alpha` imaginary samples between them. Each should get that many.",
    {SMOOTHED: "(counts + alpha / K) / (len(x) + alpha)"},
    cost=0.35,
)
fit_categorical.slip(
    "`alpha` is added to the shares of the values. It is a number of samples, so it belongs with "
    "the counts.",
    {SMOOTHED: "(counts / len(x) + alpha) / (1 + K * alpha)"},
    cost=0.5,
)
fit_categorical.slip(
    "These are the smoothed counts. Probabilities have to sum to 1.",
    {SMOOTHED: "counts + alpha"},
    cost=0.55,
)
fit_categorical.slip(
    "The result stops at the largest value that occurs in `x`. It needs an entry for each of the "
    "K values, seen or not.",
    {", minlength=K": ""},
)
fit_categorical.slip(
    "The result stops at the largest value that occurs in `x`, and the values up to there share "
    "all the probability. Each of the K values needs an entry, seen or not.",
    {", minlength=K": "", "(len(x) + K * alpha)": "np.sum(counts + alpha)"},
)
fit_categorical.slip(
    "Values that never occur are left out, so later entries move to the wrong place. Each of the "
    "K values needs an entry, and a tool such as `np.unique` lists only what it finds.",
    {"np.bincount(x, minlength=K)": "np.unique(x, return_counts=True)[1]"},
)
fit_categorical.slip(
    "The fraction of `alpha` is lost. Check whether a float is stored in an array of integers, "
    "which cuts it off.",
    {"counts + alpha": "counts + int(alpha)", "K * alpha": "K * int(alpha)"},
    cost=0.3,
)


@fit_categorical.alternative
def _(x: Array, K: int, alpha: float) -> list[float]:
    counts = [alpha] * K
    for value in x:
        counts[value] += 1
    return [count / sum(counts) for count in counts]


@fit_categorical.alternative
def _(x: Array, K: int, alpha: float) -> Array:
    H = np.vstack([lib.distributions.one_hot(x, K), np.eye(K)])
    return np.average(H, axis=0, weights=[1] * len(x) + [alpha] * K)


@fit_categorical.oracle
def _(x: Array, K: int, alpha: float) -> Array:
    from sklearn.naive_bayes import CategoricalNB

    model = CategoricalNB(alpha=alpha, min_categories=K).fit(x[:, None], np.zeros(len(x)))
    return np.exp(model.feature_log_prob_[0][0])


# 3. The Gaussian


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-gaussian",
    forbidden=["lib.Gaussian.fit", "lib.MultivariateGaussian.fit", *FITTERS],
    returns=["mean", "variance", "log_likelihood"],
)
def fit_gaussian(x: Array) -> tuple[float, float, float]:
    if np.ptp(x) == 0:
        raise ValueError("All values are equal.")
    n, mean = len(x), x.mean()
    squares = (x - mean) ** 2
    variance = squares.sum() / n
    total = -n / 2 * np.log(2 * np.pi * variance) - np.sum(squares) / (2 * variance)
    return mean, variance, total


@fit_gaussian.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "three values", spaced(rng, 3, 0, 20))
    yield Case(VALUES, "values close together", spaced(rng, 7, -1.2, -0.8))
    yield Case(EDGES, "two values", spaced(rng, 2, 0, 20))
    yield Case(EDGES, "some values that repeat", spaced(rng, 2, 0, 20)[[0, 0, 1, 0]])
    yield Case(EDGES, "a single value", spaced(rng, 1, 1, 9), raises=True)
    # Quarters have an exact mean, so a test for a variance of 0 is as good as any other.
    yield Case(EDGES, "equal values", np.full(4, rng.integers(1, 40) / 4), raises=True)
    yield Case(STABLE, FAR, huge(rng) + spaced(rng, 5, 0, 4), measure=mean_and_variance)
    yield Case(STABLE, "a thousand values", rng.normal(50, 10, 1000).round(1))


DISTANCES = "np.sum(squares) / (2 * variance)"

fit_gaussian.slip(
    "The variance divides by n − 1. That estimate is unbiased, but it is not the one with the "
    "highest likelihood.",
    {"squares.sum() / n": "squares.sum() / (n - 1)"},
    cost=0.25,
)
fit_gaussian.slip(
    "The variance divides by n − 1, which does not give the highest likelihood. A short form of "
    "the log-likelihood holds only at the maximum, so mend the variance first.",
    {"squares.sum() / n": "squares.sum() / (n - 1)", DISTANCES: "n / 2"},
    cost=0.25,
)
fit_gaussian.slip(
    "`variance` is the standard deviation. The exercise asks for the variance.",
    {"return mean, variance": "return mean, np.sqrt(variance)"},
    cost=0.25,
)
fit_gaussian.slip(
    "The variance is n times too large: the squared distances are added up but not averaged.",
    {"squares.sum() / n": "squares.sum()"},
    cost=0.4,
)
fit_gaussian.slip(
    "The variance is the mean of the squares, which measures the spread around 0. It should "
    "measure the spread around the mean.",
    {"squares.sum() / n": "np.mean(x**2)"},
    cost=0.5,
)
fit_gaussian.slip(
    "The logarithm of the density's constant is counted once. Every sample has a density, and "
    "each density has that constant.",
    {"-n / 2": "-1 / 2"},
    cost=0.25,
)
fit_gaussian.slip(
    "The logarithm of the density's constant is counted n² times: it already has its factor n "
    "when it is summed over the samples.",
    {"-n / 2": "-n * n / 2"},
    cost=0.25,
)
fit_gaussian.slip(
    "The logarithm of the density's constant counts twice as much as it should. The constant has "
    "a square root: what does a logarithm make of that?",
    {"-n / 2": "-n"},
    cost=0.2,
)
fit_gaussian.slip(
    "The log-likelihood leaves out the factor 2π. That does not move the maximum, but it changes "
    "the value there.",
    {"2 * np.pi * ": ""},
    cost=0.2,
)
fit_gaussian.slip(
    "In the density's constant, the standard deviation stands where the variance belongs. Check "
    "which of the two is under the square root.",
    {"np.pi * variance": "np.pi * np.sqrt(variance)"},
    cost=0.25,
)
fit_gaussian.slip(
    "The log-likelihood is that of a Gaussian whose standard deviation is your variance. Check "
    "which of the two your formula or function expects.",
    {"np.pi * variance": "np.pi * variance**2", "(2 * variance)": "(2 * variance**2)"},
    cost=0.25,
)
fit_gaussian.slip(
    "The log-likelihood is too large by n / 2, as if the density had no exponent. At the "
    "estimates that term becomes simple, but it does not vanish.",
    {DISTANCES: "0"},
    cost=0.3,
)
fit_gaussian.slip(
    "The log-likelihood is too small by n / 2. Compare the exponent in your density with the "
    "book's, factor by factor.",
    {"(2 * variance)": "variance"},
    cost=0.2,
)
fit_gaussian.slip(
    "In the log-likelihood, the squared distances are not divided by the variance. Look at the "
    "exponent of the density.",
    {"(2 * variance)": "2"},
    cost=0.3,
)
fit_gaussian.slip(MEAN_NOT_SUM, {"variance, total": "variance, total / n"}, cost=0.2)
fit_gaussian.slip(NEGATED, {"variance, total": "variance, -total"}, cost=0.2)
fit_gaussian.slip(NOT_LOGGED, {"variance, total": "variance, np.exp(total)"}, cost=0.3)
fit_gaussian.slip(UNDERFLOW, {"variance, total": "variance, np.log(np.exp(total))"})
fit_gaussian.slip(
    "Equal values should raise `ValueError`. The likelihood then grows without bound as the "
    "variance shrinks, so there is no estimate to return.",
    {"np.ptp(x) == 0": "False"},
)
fit_gaussian.slip(
    "Several equal values should raise `ValueError`, just as a single value does. They have no "
    "spread either.",
    {"np.ptp(x) == 0": "len(x) < 2"},
)
fit_gaussian.slip(CANCELLATION, {"squares.sum() / n": "np.mean(x**2) - mean**2"})
fit_gaussian.slip(IN_PLACE, {"squares = (x - mean) ** 2": "x -= mean\n    squares = x**2"})


@fit_gaussian.alternative
def _(x: Array) -> tuple[float, float, float]:
    # The constructor refuses a variance of 0.
    bell = lib.distributions.Gaussian(np.mean(x).item(), np.var(x).item())
    return bell.mean, bell.variance, bell.log_prob(x).sum()


@fit_gaussian.alternative
def _(x: Array) -> tuple[float, float, float]:
    if len(set(x)) < 2:
        raise ValueError
    mean = variance = 0.0
    for count, value in enumerate(x, 1):
        step = value - mean
        mean += step / count
        variance += step * (value - mean) / len(x)
    return mean, variance, -len(x) * np.log(np.sqrt(2 * np.pi * np.e * variance))


@fit_gaussian.oracle
def _(x: Array) -> tuple[float, float, float]:
    from scipy.stats import norm

    mean, sigma = norm.fit(x)
    return mean, sigma**2, norm.logpdf(x, mean, sigma).sum()


# 4. The multivariate Gaussian


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-variance",
    forbidden=["lib.MultivariateGaussian.fit", *FITTERS],
    returns=["mean", "covariance"],
)
def fit_multivariate_gaussian(X: Array) -> tuple[Array, Array]:
    mean = X.mean(axis=0)
    centred = X - mean
    covariance = centred.T @ centred / len(X)
    return mean, covariance


@fit_multivariate_gaussian.cases
def _(rng: Generator) -> Iterator[Case]:
    def samples(n: int, d: int) -> Array:
        """Features of different sizes. The second falls as the first rises."""
        X = np.column_stack([spaced(rng, n, j - 1, 4 + 3 * j) for j in range(d)])
        X[:, 1:2] -= 3 * X[:, :1]
        return X.round(3)

    yield Case(VALUES, "five samples in two dimensions", samples(5, 2))
    yield Case(VALUES, "six samples in three dimensions", samples(6, 3))
    yield Case(EDGES, "a single dimension", samples(4, 1))


COVARIANCE = "centred.T @ centred / len(X)"

fit_multivariate_gaussian.slip(
    "The covariance divides by n − 1, as `np.cov` does by default. That is not the estimate with "
    "the highest likelihood.",
    {"len(X)": "(len(X) - 1)"},
    cost=0.25,
)
fit_multivariate_gaussian.slip(
    "The covariance has a row and a column for each sample. It should have them for each feature. "
    "Beware that `np.cov` expects the features in rows.",
    {COVARIANCE: "np.cov(X, bias=True)"},
    cost=0.4,
)
fit_multivariate_gaussian.slip(
    "The covariance is what `np.cov` gives by default: it takes each row for a feature, and "
    "divides by one less than the number of samples. Neither suits this exercise.",
    {COVARIANCE: "np.cov(X)"},
    cost=0.55,
)
fit_multivariate_gaussian.slip(
    "The product is the wrong way round: it compares samples with samples, and has the shape (n, "
    "n).",
    {"centred.T @ centred": "centred @ centred.T"},
    cost=0.45,
)
fit_multivariate_gaussian.slip(
    "The mean is not subtracted, so the matrix is a second moment around the origin.",
    {"X - mean": "X"},
    cost=0.5,
)
fit_multivariate_gaussian.slip(
    "The outer products are summed but not averaged.", {" / len(X)": ""}, cost=0.35
)
fit_multivariate_gaussian.slip(
    "The covariance divides by the number of features. It is an average over the samples.",
    {"len(X)": "X.shape[1]"},
    cost=0.35,
)
fit_multivariate_gaussian.slip(
    "The covariance has the variances on its diagonal and zeros elsewhere. The other entries "
    "should say how two features vary together.",
    {COVARIANCE: "np.diag(X.var(axis=0))"},
    cost=0.55,
)
fit_multivariate_gaussian.slip(
    "`covariance` is a vector of variances. It should be a matrix, with an entry for each pair of "
    "features.",
    {COVARIANCE: "X.var(axis=0)"},
    cost=0.6,
)
fit_multivariate_gaussian.slip(
    "`covariance` is the matrix of correlations, which has lost the features' units. Its diagonal "
    "should hold their variances.",
    {COVARIANCE: "np.corrcoef(X.T)"},
    cost=0.5,
)
fit_multivariate_gaussian.slip(
    "Every entry of the covariance is the same number. A vector of shape (d,) times its own "
    "transpose is an inner product, since `.T` does nothing to it. Each sample should give a "
    "matrix.",
    {COVARIANCE: "np.full((len(mean), len(mean)), np.sum(centred**2) / len(X))"},
    cost=0.45,
)
fit_multivariate_gaussian.slip(
    "The mean is a single number, taken over all the entries. Each feature needs a mean of its "
    "own.",
    {"X.mean(axis=0)": "X.mean()"},
    cost=0.5,
)
fit_multivariate_gaussian.slip(
    "With a single feature the covariance comes back as a bare number, as it does from `np.cov`. "
    "It should still be a matrix.",
    {"mean, covariance": "mean, covariance.squeeze()"},
)
fit_multivariate_gaussian.slip(IN_PLACE, {"centred = X - mean": "X -= mean\n    centred = X"})


@fit_multivariate_gaussian.alternative
def _(X: Array) -> tuple[Array, Array]:
    return np.mean(X, axis=0), np.atleast_2d(np.cov(X, rowvar=False, ddof=0))


@fit_multivariate_gaussian.alternative
def _(X: Array) -> tuple[Array, Array]:
    mean = np.ones(len(X)) @ X / len(X)
    return mean, np.mean([np.outer(x, x) for x in X], axis=0) - np.outer(mean, mean)


@fit_multivariate_gaussian.oracle
def _(X: Array) -> tuple[Array, Array]:
    from sklearn.covariance import EmpiricalCovariance

    model = EmpiricalCovariance().fit(X)
    return model.location_, model.covariance_


# 5. Counts


@exercise(
    aspects={VALUES: 2.75, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#the-coin",
    transfer=True,
    forbidden=FITTERS,
    returns=["rate", "log_likelihood"],
)
def fit_poisson(counts: Array, hours: Array) -> tuple[float, float]:
    from scipy.special import gammaln, xlogy

    rate = counts.sum() / hours.sum()
    expected = rate * hours
    logs = xlogy(counts, expected) - expected - gammaln(counts + 1)
    return rate, logs.sum()


@fit_poisson.cases
def _(rng: Generator) -> Iterator[Case]:
    hours = spaced(rng, 4, 0.5, 5)
    counts = np.ceil(2 * hours).astype(int) + rng.permutation(4)
    yield Case(VALUES, "four watches", counts, hours)
    # The longest watch sees the fewest birds, so the watches' own rates differ widely.
    few = np.sort(rng.choice(np.arange(2, 8), 3, replace=False))[::-1]
    yield Case(VALUES, "three watches", few, np.sort(spaced(rng, 3, 2, 5)))
    yield Case(EDGES, "counts that are all zero", np.zeros(3, dtype=int), spaced(rng, 3, 0.5, 3))
    yield Case(EDGES, "a zero among the counts", np.append(0, few[1:]), spaced(rng, 3, 2, 4))
    yield Case(EDGES, "a single watch", few[:1], spaced(rng, 1, 2, 6))
    hours = np.sort(spaced(rng, 3, 200, 800))
    counts = (rng.uniform(5.2, 5.8) * hours + [40, 0, -40]).astype(int)
    # Terms of about 20,000 nearly cancel, which leaves float32 with two decimal places.
    yield Case(STABLE, "counts in the thousands", counts, hours, atol=0.02)


RATE = "counts.sum() / hours.sum()"

fit_poisson.slip(
    "The rate is the mean count of a watch, whatever its length. It should be in birds an hour.",
    {RATE: "counts.mean()"},
    cost=0.6,
)
fit_poisson.slip(
    "The rate is the plain average of the watches' own rates, which gives a short watch as much "
    "say as a long one. Differentiate the log-likelihood of all the watches together.",
    {RATE: "np.mean(counts / hours)"},
    cost=0.5,
)
fit_poisson.slip(
    "The rate is the sum of the watches' own rates, so it would grow with every further watch. "
    "Differentiate the log-likelihood of all the watches together.",
    {RATE: "np.sum(counts / hours)"},
    cost=0.6,
)
fit_poisson.slip(
    "The rate is in hours a bird. It should be in birds an hour.",
    {RATE: "hours.sum() / counts.sum()"},
    cost=0.45,
)
fit_poisson.slip(
    "The rate is an average of the counts, weighted by the hours, so its unit is birds. It should "
    "be in birds an hour.",
    {RATE: "counts @ hours / hours.sum()"},
    cost=0.6,
)
fit_poisson.slip(
    "The log-likelihood leaves out the factorials. They do not move the maximum, but they belong "
    "to the probability of the data.",
    {" - gammaln(counts + 1)": ""},
    cost=0.25,
)
fit_poisson.slip(
    "The factorials are off by one: `gammaln(k)` is the logarithm of (k − 1)!.",
    {"counts + 1": "counts"},
    cost=0.2,
)
fit_poisson.slip(
    "The log-likelihood takes the logarithm of `gammaln`, which is a logarithm already.",
    {"gammaln(counts + 1)": "np.log(gammaln(counts + 1))"},
    cost=0.25,
)
fit_poisson.slip(
    "The log-likelihood treats every watch as one hour long.", {"rate * hours": "rate"}, cost=0.35
)
fit_poisson.slip(
    "In the log-likelihood, the rate alone is raised to the count. The length of the watch is "
    "inside that power too: it does not move the maximum, but it changes the value there.",
    {"xlogy(counts, expected)": "xlogy(counts, rate)"},
    cost=0.25,
)
fit_poisson.slip(
    "In the log-likelihood, the exponential factor ignores the length of the watch.",
    {"- expected": "- rate"},
    cost=0.25,
)
fit_poisson.slip(
    "The log-likelihood leaves out the exponential factor of each probability.",
    {" - expected": ""},
    cost=0.3,
)
fit_poisson.slip(
    "The log-likelihood is that of the total count, as if there had been one long watch. The data "
    "are the counts of the separate watches.",
    {"expected = rate * hours": "counts, expected = counts.sum(), rate * hours.sum()"},
    cost=0.35,
)
fit_poisson.slip(MEAN_NOT_SUM, {"logs.sum()": "logs.mean()"}, cost=0.2)
fit_poisson.slip(NEGATED, {"logs.sum()": "-logs.sum()"}, cost=0.2)
fit_poisson.slip(NOT_ADDED, {"logs.sum()": "logs"}, cost=0.25)
fit_poisson.slip(
    "With no birds at all, the log-likelihood is `nan`. Look for 0 times log 0, or 0 / 0: "
    "floating point has no value for either. How probable is a count of 0 when the rate is 0?",
    {"xlogy(counts, expected)": "counts * np.log(expected)"},
)
fit_poisson.slip(
    "For counts in the thousands, the log-likelihood is `nan`. A power or a factorial of such a "
    "count overflows, so check that your code forms neither. Take the logarithm on paper.",
    {
        "import gammaln": "import factorial",
        "xlogy(counts, expected) - expected - gammaln(counts + 1)": (
            "np.log(expected**counts * np.exp(-expected) / factorial(counts))"
        ),
    },
)
fit_poisson.slip(
    "For counts in the thousands, the log-likelihood is minus infinity. Look for a number that "
    "overflows or underflows before its logarithm is taken, such as a factorial.",
    {"import gammaln": "import factorial", "gammaln(counts + 1)": "np.log(factorial(counts))"},
)


@fit_poisson.alternative
def _(counts: Array, hours: Array) -> tuple[float, float]:
    import math

    rate, total = np.average(counts / hours, weights=hours), 0.0
    for count, length in zip(counts, hours, strict=True):
        total += sum(math.log(rate * length / k) for k in range(1, count + 1)) - rate * length
    return rate, total


@fit_poisson.alternative
def _(counts: Array, hours: Array) -> tuple[float, float]:
    from scipy.stats import poisson

    rate = counts.mean() / hours.mean()
    return rate, poisson.logpmf(counts, rate * hours).sum()


@fit_poisson.oracle
def _(counts: Array, hours: Array) -> tuple[float, float]:
    from statsmodels.api import GLM, families

    fit = GLM(counts, np.ones(len(counts)), families.Poisson(), exposure=hours).fit(tol=1e-12)
    return np.exp(fit.params[0]), fit.llf


# 6. The Laplace distribution


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-mean",
    transfer=True,
    forbidden=FITTERS,
    returns=["m", "s"],
)
def fit_laplace(x: Array) -> tuple[float, float]:
    centre = float(np.median(x))
    distances = np.abs(x - centre)
    return centre, distances.mean()


@fit_laplace.cases
def _(rng: Generator) -> Iterator[Case]:
    # The orders are fixed, so that the middle of the array never holds the middle value.
    yield Case(VALUES, "five values", np.sort(skewed(rng, 5))[[3, 0, 4, 2, 1]])
    x = np.append(round(rng.uniform(-90, -50), 1), np.sort(spaced(rng, 6, -5, 2)))
    yield Case(VALUES, "seven values with an outlier", x[[2, 6, 3, 5, 1, 4, 0]])
    yield Case(EDGES, "an even number of values", np.sort(skewed(rng, 6))[[3, 0, 5, 4, 1, 2]])
    yield Case(EDGES, "two values", skewed(rng, 2))
    yield Case(EDGES, "repeated values", np.repeat(np.sort(skewed(rng, 3)), [4, 1, 2]))


WIDTH = "distances.mean()"

fit_laplace.slip(
    "The centre is the mean, which minimises a sum of squares. This log-likelihood has absolute "
    "values: when the centre moves a little, what does each sample gain or lose?",
    {"np.median": "np.mean"},
    cost=0.6,
)
fit_laplace.slip(
    "The centre is halfway between the smallest and the largest value, so it ignores all the "
    "others. When the centre moves a little, what does each sample gain or lose?",
    {"np.median(x)": "(x.min() + x.max()) / 2"},
    cost=0.65,
)
fit_laplace.slip(
    "The centre is the entry in the middle of the array as it was given, but `x` is in no "
    "particular order.",
    {"np.median(x)": "(x[len(x) // 2] + x[(len(x) - 1) // 2]) / 2"},
    cost=0.4,
)
fit_laplace.slip(
    "The width is measured around the mean. Both parameters belong to the same fit.",
    {"x - centre": "x - x.mean()"},
    cost=0.3,
)
fit_laplace.slip(
    "The width is measured around 0. In the density, distances are taken from the centre.",
    {"x - centre": "x"},
    cost=0.4,
)
fit_laplace.slip(
    "In the width, the samples on the two sides of the centre cancel. Look at how the density "
    "measures a distance.",
    {"np.abs(x - centre)": "x - centre"},
    cost=0.35,
)
fit_laplace.slip(
    "The width is a root of a mean of squares, as for a Gaussian. There are no squares in this "
    "density.",
    {WIDTH: "np.sqrt(np.mean(distances**2))"},
    cost=0.4,
)
fit_laplace.slip(
    "The width is the standard deviation, which is the estimate for a Gaussian. Derive the one "
    "for this density.",
    {WIDTH: "x.std()"},
    cost=0.45,
)
fit_laplace.slip(
    "The width is chosen so that the distribution has the variance of the data. That is another "
    "method, and here it does not maximise the likelihood.",
    {WIDTH: "np.sqrt(x.var() / 2)"},
    cost=0.4,
)
fit_laplace.slip(
    "The width is the median of the distances. The log-likelihood is smooth in the width, so set "
    "its derivative to zero.",
    {WIDTH: "np.median(distances)"},
    cost=0.4,
)
fit_laplace.slip(
    "The width is n times too large. The factor in front of the density occurs once for each "
    "sample.",
    {WIDTH: "distances.sum()"},
    cost=0.3,
)
fit_laplace.slip(
    "The width is half of what it should be. What does the 2 in front of the density contribute "
    "to the derivative of the logarithm?",
    {WIDTH: "distances.mean() / 2"},
    cost=0.25,
)
fit_laplace.slip(
    "The width divides by n − 1. A maximum-likelihood estimate has no correction for bias.",
    {WIDTH: "distances.sum() / (len(x) - 1)"},
    cost=0.2,
)
fit_laplace.slip(
    "With an even number of values, the centre is the upper end of the interval of best centres. "
    "The exercise asks for its midpoint.",
    {"np.median(x)": "np.sort(x)[len(x) // 2]"},
)
fit_laplace.slip(
    "With an even number of values, the centre is the lower end of the interval of best centres. "
    "The exercise asks for its midpoint.",
    {"np.median(x)": "np.sort(x)[(len(x) - 1) // 2]"},
)
fit_laplace.slip(IN_PLACE, {"centre = float": "x.sort()\n    centre = float"})


@fit_laplace.alternative
def _(x: Array) -> tuple[float, float]:
    ordered, half = sorted(x), len(x) // 2
    return (ordered[half] + ordered[~half]) / 2, (sum(ordered[-half:]) - sum(ordered[:half])) / len(
        x
    )


@fit_laplace.alternative
def _(x: Array) -> tuple[float, float]:
    costs = np.abs(x[:, None] - x).mean(axis=1)
    best = x[costs < costs.min() + 1e-9]
    return (best.min() + best.max()) / 2, costs.min()


@fit_laplace.oracle
def _(x: Array) -> tuple[float, float]:
    from scipy.stats import laplace

    return laplace.fit(x)


# 7. Censored data


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#when-a-reading-is-only-a-range",
    transfer=True,
    forbidden=FITTERS,
)
def fit_censored(x: Array, exact: Array) -> float:
    if not exact.any():
        raise ValueError("No reading is exact.")
    return exact.sum() / x.sum()


@fit_censored.cases
def _(rng: Generator) -> Iterator[Case]:
    x = skewed(rng, 7) + 1
    full = np.sort(x)[-2].round(2)
    yield Case(
        VALUES, "one gauge that overflows twice", np.minimum(x, full).round(2), x < full - 0.005
    )
    # The smallest reading is censored and the largest exact, so only the flags tell them apart.
    order = rng.permutation(5)
    x, exact = np.sort(spaced(rng, 5, 0.2, 1.4)), np.array([False, True, False, False, True])
    yield Case(VALUES, "gauges of several sizes", x[order], exact[order])
    yield Case(EDGES, "readings that are all exact", spaced(rng, 4, 2, 9), np.full(4, True))
    yield Case(EDGES, "a single exact reading", spaced(rng, 4, 2, 9), np.arange(4) == 2)
    yield Case(
        EDGES,
        "readings that are all censored",
        spaced(rng, 3, 2, 9),
        np.full(3, False),
        raises=True,
    )


ESTIMATE = "exact.sum() / x.sum()"

fit_censored.slip(
    "Every reading is treated as exact. On a day of overflow, the likelihood needs the "
    "probability of at least that much rain, not the density at that amount.",
    {ESTIMATE: "len(x) / x.sum()"},
    cost=0.65,
)
fit_censored.slip(
    "The days of overflow are thrown away. They tell you that the amount was large, and without "
    "them the rain looks lighter than it is.",
    {"x.sum()": "x[exact].sum()"},
    cost=0.6,
)
fit_censored.slip(
    "This is the mean amount of the fitted distribution. The exercise asks for the rate.",
    {ESTIMATE: "x.sum() / exact.sum()"},
    cost=0.35,
)
fit_censored.slip(
    "This is the mean of all the readings. The exercise asks for a rate, and a day of overflow "
    "does not count in the same way as an exact one.",
    {ESTIMATE: "x.mean()"},
    cost=0.8,
)
fit_censored.slip(
    "This is the mean of the exact readings. The exercise asks for a rate, and the days of "
    "overflow have something to say about it too.",
    {ESTIMATE: "x[exact].mean()"},
    cost=0.8,
)
fit_censored.slip(
    "The flags are read the wrong way round: `exact` is true where the gauge did not overflow.",
    {"exact.sum()": "(~exact).sum()"},
    cost=0.4,
)
fit_censored.slip(
    "The days of overflow are counted, but their readings are ignored. The probability of an "
    "overflow depends on the size of the gauge.",
    {ESTIMATE: "len(x) / x[exact].sum()"},
    cost=0.6,
)
fit_censored.slip(
    "Only the readings of the days of overflow are added up. The density of an exact day depends "
    "on its reading too.",
    {"x.sum()": "x[~exact].sum()"},
    cost=0.55,
)
fit_censored.slip(
    "The readings of the days of overflow enter with the wrong sign. Check the integral: a larger "
    "gauge must be less likely to overflow.",
    {"x.sum()": "(x[exact].sum() - x[~exact].sum())"},
    cost=0.45,
)
fit_censored.slip(
    "The rate is n times too small. Check whether a mean stands where the derivation has a sum.",
    {"exact.sum()": "exact.mean()"},
    cost=0.35,
)
fit_censored.slip(
    "With no exact reading, the likelihood keeps rising as the rate falls towards 0, and a rate "
    "of 0 is no distribution. That should raise `ValueError`.",
    {"not exact.any()": "False"},
)
fit_censored.slip(
    IN_PLACE, {f"return {ESTIMATE}": f"rate = {ESTIMATE}\n    x[~exact] = 0\n    return rate"}
)


@fit_censored.alternative
def _(x: Array, exact: Array) -> float:
    if True not in list(exact):
        raise ValueError
    return 1 / (np.mean(x[exact]) + sum(x[~exact]) / len(x[exact]))


@fit_censored.alternative
def _(x: Array, exact: Array) -> float:
    if np.count_nonzero(exact) == 0:
        raise lib.errors.NoEstimateError("The likelihood has no maximum.")
    mean = 1.0
    for _ in range(200):  # fill in the expected overflow, fit again, and repeat
        mean = float(np.mean(np.where(exact, x, x + mean)))
    return 1 / mean


@fit_censored.oracle
def _(x: Array, exact: Array) -> float:
    from scipy.optimize import minimize_scalar
    from scipy.stats import expon

    def loss(rate: float) -> float:
        return -np.where(exact, expon.logpdf(x, 0, 1 / rate), expon.logsf(x, 0, 1 / rate)).sum()

    return minimize_scalar(loss, bounds=(0.001, 2), options={"xatol": 1e-12}).x


# 8. Weighted samples


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-variance",
    transfer=True,
    forbidden=FITTERS,
    returns=["mean", "variance"],
)
def fit_weighted_gaussian(x: Array, weights: Array) -> tuple[float, float]:
    total = weights.sum()
    mean = weights @ x / total
    variance = weights @ (x - mean) ** 2 / total
    return mean, variance


@fit_weighted_gaussian.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "weights above 1", spaced(rng, 4, 0, 12), spaced(rng, 4, 1, 6))
    # The larger values have the larger weights, which moves the mean well away from the plain one.
    x, weights = np.sort(spaced(rng, 5, -3, 9)), np.sort(spaced(rng, 5, 0, 1))
    yield Case(VALUES, "weights below 1", x, weights)
    x, weights = spaced(rng, 3, 0, 9), spaced(rng, 3, 1, 4)
    with_outlier = np.insert(x, 1, 500), np.insert(weights, 1, 0)
    yield Case(EDGES, "an outlier with a weight of 0", *with_outlier)
    yield Case(EDGES, "weights that sum to less than 1", x, spaced(rng, 3, 0.05, 0.3))
    far = huge(rng) + np.sort(spaced(rng, 5, 0, 4)), np.sort(spaced(rng, 5, 1, 3))
    yield Case(STABLE, FAR, *far, measure=mean_and_variance)


VARIANCE = "weights @ (x - mean) ** 2 / total"

fit_weighted_gaussian.slip(
    "The weighted sums are divided by the number of samples. Doubling every weight only doubles "
    "the objective, so it should leave the estimates as they are.",
    {"weights.sum()": "len(x)"},
    cost=0.5,
)
fit_weighted_gaussian.slip(
    "The weights are taken to sum to 1, but they can have any total.",
    {"weights.sum()": "1"},
    cost=0.5,
)
fit_weighted_gaussian.slip(
    "The weights have no effect: this is the ordinary fit, in which every sample counts the same.",
    {"total = weights.sum()": "weights, total = np.ones(len(x)), len(x)"},
    cost=0.8,
)
fit_weighted_gaussian.slip(
    "The values are multiplied by their weights and then fitted as ordinary data. A weight says "
    "how much a sample counts, and does not change its value.",
    {"total = weights.sum()": "x, weights, total = x * weights, np.ones(len(x)), len(x)"},
    cost=0.75,
)
fit_weighted_gaussian.slip(
    "The variance is measured around the unweighted mean. Both parameters belong to the same fit.",
    {"x - mean": "x - x.mean()"},
    cost=0.3,
)
fit_weighted_gaussian.slip(
    "In the variance, every sample counts the same. The weight multiplies the whole log-density "
    "of a sample.",
    {VARIANCE: "np.mean((x - mean) ** 2)"},
    cost=0.4,
)
fit_weighted_gaussian.slip(
    "The variance is that of the unweighted data. The weights belong in both estimates.",
    {VARIANCE: "x.var()"},
    cost=0.45,
)
fit_weighted_gaussian.slip(
    "The variance divides by the number of samples. The weight multiplies the whole log-density "
    "of a sample, including the term with the logarithm of the variance.",
    {"** 2 / total": "** 2 / len(x)"},
    cost=0.35,
)
fit_weighted_gaussian.slip(
    "The variance is a weighted sum that is never averaged. Doubling every weight should leave it "
    "as it is.",
    {"** 2 / total": "** 2"},
    cost=0.35,
)
fit_weighted_gaussian.slip(
    "The variance is divided by the total weight twice. Doubling every weight should leave it as "
    "it is.",
    {"** 2 / total": "** 2 / total**2"},
    cost=0.35,
)
fit_weighted_gaussian.slip(
    "In the variance, the weights are squared along with the distances.",
    {"weights @ (x - mean)": "weights**2 @ (x - mean)"},
    cost=0.35,
)
fit_weighted_gaussian.slip(
    "In the variance, each value is multiplied by its weight before the mean is subtracted. A "
    "weight says how much a sample counts, and does not move it.",
    {"weights @ (x - mean) ** 2": "np.sum((weights * x - mean) ** 2)"},
    cost=0.4,
)
fit_weighted_gaussian.slip(
    "The variance has a correction for bias, as `np.cov` makes by default. The maximum of the "
    "objective has none.",
    {VARIANCE: "np.cov(x, aweights=weights)"},
    cost=0.25,
)
fit_weighted_gaussian.slip(
    "The variance divides by one less than the total weight, as an unbiased estimate would. The "
    "maximum of the objective has no such correction.",
    {"** 2 / total": "** 2 / (total - 1)"},
    cost=0.3,
)
fit_weighted_gaussian.slip(
    "`variance` is the standard deviation. The exercise asks for the variance.",
    {"return mean, variance": "return mean, np.sqrt(variance)"},
    cost=0.25,
)
fit_weighted_gaussian.slip(CANCELLATION, {VARIANCE: "weights @ x**2 / total - mean**2"})
fit_weighted_gaussian.slip(
    IN_PLACE, {"total = weights.sum()": "weights /= weights.sum()\n    total = 1"}
)


@fit_weighted_gaussian.alternative
def _(x: Array, weights: Array) -> tuple[float, float]:
    return float(np.average(x, weights=weights)), np.cov(x, aweights=weights, ddof=0).item()


@fit_weighted_gaussian.alternative
def _(x: Array, weights: Array) -> tuple[float, float]:
    p = weights / sum(weights)
    gaps = [p[i] * p[j] * (x[i] - x[j]) ** 2 for i in range(len(x)) for j in range(i)]
    return sum(p * x), sum(gaps)


@fit_weighted_gaussian.oracle
def _(x: Array, weights: Array) -> tuple[float, float]:
    from statsmodels.stats.weightstats import DescrStatsW

    summary = DescrStatsW(x, weights)
    return summary.mean, summary.var


# 9. A coin seen through a faulty sensor


@exercise(
    aspects={VALUES: 1.75, EDGES: 1, UNCHANGED: 0.25},
    section=f"{CHAPTER}#the-coin",
    transfer=True,
    forbidden=FITTERS,
)
def fit_noisy_coin(x: Array, false_alarm: float, miss: float) -> float:
    share = x.mean()
    mu = (share - false_alarm) / (1 - miss - false_alarm)
    return min(max(mu, 0), 1)


@fit_noisy_coin.cases
def _(rng: Generator) -> Iterator[Case]:
    low, high = round(rng.uniform(0.08, 0.13), 3), round(rng.uniform(0.2, 0.27), 3)
    yield Case(VALUES, "a sensor that often misses", tosses(rng, 5, 7), low, high)
    yield Case(VALUES, "a sensor with many false alarms", tosses(rng, 9, 4), high, low)
    yield Case(VALUES, "a sensor that misses most wet days", tosses(rng, 2, 7), low, high + 0.4)
    yield Case(VALUES, "a sensor that fires on most dry days", tosses(rng, 7, 2), high + 0.4, low)
    yield Case(EDGES, "very few alarms", tosses(rng, 1, 9), high, low)
    yield Case(EDGES, "very many alarms", tosses(rng, 9, 1), low, high)
    yield Case(EDGES, "an alarm on every day", tosses(rng, 4, 0), low, high)
    yield Case(EDGES, "a sensor with no false alarms", tosses(rng, 3, 5), 0.0, high)
    yield Case(EDGES, "a sensor that never misses", tosses(rng, 5, 3), high, 0.0)
    yield Case(EDGES, "a perfect sensor that never fires", tosses(rng, 0, 4), 0.0, 0.0)


CORRECTED = "(share - false_alarm) / (1 - miss - false_alarm)"

fit_noisy_coin.slip(
    "This is the share of alarms, which estimates how often the sensor fires. It fires on some "
    "dry days and stays silent on some wet ones.",
    {CORRECTED: "share"},
    cost=0.8,
)
fit_noisy_coin.slip(
    "The two kinds of error are swapped. A false alarm happens on a dry day, and a miss on a wet "
    "one.",
    {"share - false_alarm": "share - miss"},
    cost=0.4,
)
fit_noisy_coin.slip(
    "False alarms are counted as though they could happen on any day. Only a dry day can have "
    "one, so their share depends on μ too.",
    {"1 - miss - false_alarm": "1 - miss"},
    cost=0.45,
)
fit_noisy_coin.slip(
    "The misses have no effect on the estimate. On a wet day the sensor does not always fire.",
    {"1 - miss - false_alarm": "1 - false_alarm"},
    cost=0.5,
)
fit_noisy_coin.slip(
    "The false alarms have no effect on the estimate. An alarm can come from a dry day too.",
    {CORRECTED: "share / (1 - miss)"},
    cost=0.55,
)
fit_noisy_coin.slip(
    "`miss` is used as the probability that the sensor fires on a wet day. It is the probability "
    "that it stays silent.",
    {"1 - miss - false_alarm": "miss - false_alarm"},
    cost=0.4,
)
fit_noisy_coin.slip(
    "The error rates are simply added to and taken from the share of alarms. Each applies to one "
    "kind of day only, so its effect depends on μ.",
    {CORRECTED: "share - false_alarm + miss"},
    cost=0.65,
)
fit_noisy_coin.slip(
    "The false alarms are taken off the share of alarms, and nothing more is done. Write the "
    "probability of an alarm in terms of μ and both error rates.",
    {CORRECTED: "share - false_alarm"},
    cost=0.65,
)
fit_noisy_coin.slip(
    "This is the estimate for a dry day. The exercise asks for the probability of a wet one.",
    {CORRECTED: f"1 - {CORRECTED}"},
    cost=0.4,
)
fit_noisy_coin.slip(
    "The sensor's errors are applied to the share of alarms a second time. That formula leads "
    "from the weather to the alarms, and you need to go the other way.",
    {CORRECTED: "share * (1 - miss) + (1 - share) * false_alarm"},
    cost=0.65,
)
fit_noisy_coin.slip(
    "The estimate can fall below 0 or rise above 1. When the derivative has no zero among the "
    "allowed values, where is the likelihood highest?",
    {"min(max(mu, 0), 1)": "mu"},
)
fit_noisy_coin.slip(
    "With very many alarms the estimate rises above 1, which is no probability.",
    {"min(max(mu, 0), 1)": "max(mu, 0)"},
)
fit_noisy_coin.slip(
    "With very few alarms the estimate falls below 0, which is no probability.",
    {"min(max(mu, 0), 1)": "min(mu, 1)"},
)


@fit_noisy_coin.alternative
def _(x: Array, false_alarm: float, miss: float) -> float:
    return float(np.interp(sum(x) / len(x), [false_alarm, 1 - miss], [0, 1]))


@fit_noisy_coin.alternative
def _(x: Array, false_alarm: float, miss: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(45):  # bisect on the sign of the derivative
        mu = (low + high) / 2
        q = mu * (1 - miss) + (1 - mu) * false_alarm
        low, high = (mu, high) if np.sum(x / q - (1 - x) / (1 - q)) > 0 else (low, mu)
    return low


@fit_noisy_coin.oracle
def _(x: Array, false_alarm: float, miss: float) -> float:
    from scipy.optimize import minimize_scalar
    from scipy.stats import bernoulli

    def loss(mu: float) -> float:
        return -np.log(
            mu * bernoulli.pmf(x, 1 - miss) + (1 - mu) * bernoulli.pmf(x, false_alarm)
        ).sum()

    return minimize_scalar(loss, bounds=(0, 1), options={"xatol": 1e-12}).x


# 10. The Pareto distribution


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#exercises",
    transfer=True,
    forbidden=FITTERS,
    returns=["c", "a"],
)
def fit_pareto(x: Array) -> tuple[float, float]:
    if np.ptp(x) == 0:
        raise ValueError("All values are equal.")
    start = x.min()
    total = np.log(x / start).sum()
    return start, len(x) / total


@fit_pareto.cases
def _(rng: Generator) -> Iterator[Case]:
    # The smallest value is in the middle of one array, and at the end of the other.
    yield Case(VALUES, "five values", (np.sort(skewed(rng, 5)) + 1).round(2)[[3, 1, 0, 4, 2]])
    yield Case(VALUES, "values below 1", (skewed(rng, 4) / 25).round(4))
    yield Case(EDGES, "a smallest value that occurs twice", np.sort(skewed(rng, 3))[[1, 0, 2, 0]])
    # The logarithms of two equal values have an exact mean, so any test for equality will do.
    yield Case(EDGES, "equal values", np.repeat(spaced(rng, 1, 2, 9), 2), raises=True)
    yield Case(EDGES, "a single value", spaced(rng, 1, 2, 9), raises=True)
    sizes = rng.uniform(20, 90) * (1 + rng.pareto(1.5, 2000))
    yield Case(STABLE, "2,000 values", sizes.round(2))


TOTAL, EXPONENT = "np.log(x / start).sum()", "len(x) / total"

fit_pareto.slip(
    "The exponent ignores the start. The start also occurs in the numerator of the density, "
    "raised to the exponent.",
    {"x / start": "x"},
    cost=0.45,
)
fit_pareto.slip(
    "In the exponent, the logarithm of the start is counted once. Every sample's density has the "
    "start in its numerator.",
    {TOTAL: "np.log(x).sum() - np.log(start)"},
    cost=0.35,
)
fit_pareto.slip(
    "`a` is the reciprocal of the exponent. Values that crowd near the start should give a large "
    "exponent.",
    {EXPONENT: "total / len(x)"},
    cost=0.35,
)
fit_pareto.slip(
    "The exponent is n times too small. Each sample brings its own factor in front of the density.",
    {EXPONENT: "1 / total"},
    cost=0.35,
)
fit_pareto.slip(
    "The exponent is too large by 1. It is the power of x in the density that is one more than "
    "the parameter.",
    {EXPONENT: "1 + len(x) / total"},
    cost=0.3,
)
fit_pareto.slip(
    "The exponent is too small by 1. Differentiate again: what becomes of the 1 in the power of x?",
    {EXPONENT: "len(x) / total - 1"},
    cost=0.3,
)
fit_pareto.slip(
    "The exponent has the wrong sign. It has to be positive, so check the signs of the logarithms "
    "in your derivative.",
    {EXPONENT: "-len(x) / total"},
    cost=0.35,
)
fit_pareto.slip(
    "The exponent counts n − 1 samples. The smallest sample has a density like any other, and "
    "maximum likelihood makes no correction for bias.",
    {EXPONENT: "(len(x) - 1) / total"},
    cost=0.25,
)
fit_pareto.slip(
    "The exponent is chosen so that the distribution has the mean of the data. That is another "
    "method, and here it does not maximise the likelihood.",
    {EXPONENT: "x.mean() / (x.mean() - start)"},
    cost=0.55,
)
fit_pareto.slip(
    "The exponent comes from the logarithm of a sum. The logarithm of the likelihood is a sum of "
    "logarithms, which is not the same.",
    {TOTAL: "np.log(np.sum(x / start))"},
    cost=0.45,
)
fit_pareto.slip(
    "The exponent comes from the plain distances to the start, as the rate of an exponential "
    "density would. Take the logarithm of this density again.",
    {TOTAL: "np.sum(x - start)"},
    cost=0.55,
)
fit_pareto.slip(
    "The start is the largest value, which makes every other sample impossible. Where is the "
    "density 0?",
    {"x.min()": "x.max()"},
    cost=0.55,
)
fit_pareto.slip(
    "The start is the mean of the data, which makes some samples impossible. Where is the density "
    "0?",
    {"x.min()": "x.mean()"},
    cost=0.65,
)
fit_pareto.slip(
    "The start is the first entry of `x`, but the values are in no particular order.",
    {"x.min()": "x[0]"},
    cost=0.4,
)
fit_pareto.slip(
    "Equal values should raise `ValueError`. The likelihood then grows without bound with the "
    "exponent, so there is no estimate to return.",
    {"np.ptp(x) == 0": "False"},
)
fit_pareto.slip(
    "Several equal values should raise `ValueError`, just as a single value does. They have no "
    "spread either.",
    {"np.ptp(x) == 0": "len(x) < 2"},
)
fit_pareto.slip(
    "With thousands of values, the exponent comes out as 0. Look for a number that overflows, "
    "such as a product that is formed before its logarithm is taken.",
    {TOTAL: "np.log(np.prod(x / start))"},
)
fit_pareto.slip(IN_PLACE, {"total = np.log(x / start)": "x /= start\n    total = np.log(x)"})


@fit_pareto.alternative
def _(x: Array) -> tuple[float, float]:
    import math

    gap = sum(math.log(value) for value in x) / len(x) - math.log(min(x))
    if gap <= 0:
        raise ValueError
    return min(x), 1 / gap


@fit_pareto.alternative
def _(x: Array) -> tuple[float, float]:
    from scipy.stats import gmean

    distinct = np.unique(x)
    if len(distinct) == 1:
        raise ValueError("no estimate")
    return distinct[0], 1 / np.log(gmean(x) / distinct[0])


@fit_pareto.oracle
def _(x: Array) -> tuple[float, float]:
    from scipy.stats import pareto

    exponent, _, start = pareto.fit(x, floc=0)
    return start, exponent
