"""The key of ps1_probability: references, cases and known mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import lib
from autograde.key import UNCHANGED, Array, Case, exercise

VALUES, EDGES, STABLE = "values", "edge cases", "numerical stability"
RULES, EXPECTATIONS, DISTRIBUTIONS = "01_probability", "02_expectations", "03_distributions"

TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}

Function = Callable[..., Any]

BIASED_VARIANCE = (
    "The standard error is too small. The sample variance divides the sum of squares by "
    "one less than the number of values, which is not what NumPy does by default."
)


def table(rng: Generator, *shape: int) -> Array:
    """A distribution of the given shape, in whole thousandths and with no zeros."""
    size = int(np.prod(shape))
    shares = rng.permutation(size) + rng.uniform(1, 1.5, size)
    return (1 + rng.multinomial(1000 - size, shares / shares.sum())).reshape(shape) / 1000


def rows(rng: Generator, K: int, M: int) -> Array:
    """K distributions over M values, one a row."""
    return np.array([table(rng, M) for _ in range(K)])


def spaced(rng: Generator, n: int, low: float, high: float) -> Array:
    """n numbers from an interval, in random order and never close together."""
    return (low + (high - low) * (rng.permutation(n) + rng.uniform(0.2, 0.8, n)) / n).round(3)


def gaussian(rng: Generator, d: int) -> tuple[Array, Array]:
    """A mean and a well-conditioned covariance, with unequal variances and no zeros."""
    upper = np.triu(rng.uniform(0.3, 0.7, (d, d)) * rng.choice([-1, 1], (d, d)), 1)
    covariance = np.diag(spaced(rng, d, d + 0.5, 2 * d + 2)) + (upper + upper.T).round(2)
    return spaced(rng, d, 1, 5), covariance


def growth(x: Array, rate: float) -> Array:
    return np.exp(rate * x)


def parabola(x: Array, centre: float) -> Array:
    return (x - centre) ** 2


# 1. The sum rule

MANY = "any number of variables"


@exercise(
    aspects={VALUES: 0.75, MANY: 1, UNCHANGED: 0.25},
    section=f"{RULES}#the-sum-rule",
    forbidden=["lib.marginal", "scipy.margins"],
)
def marginal(joint: Array, keep: int) -> Array:
    return np.moveaxis(joint, keep, 0).reshape(joint.shape[keep], -1).sum(axis=1)


@marginal.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "the rows of a 2 by 3 table", table(rng, 2, 3), 0)
    yield Case(VALUES, "the columns of a 2 by 3 table", table(rng, 2, 3), 1)
    yield Case(VALUES, "a square table", table(rng, 3, 3), 1)
    for keep in range(3):
        yield Case(MANY, f"axis {keep} of three", table(rng, 2, 3, 2), keep)
    yield Case(MANY, "four variables, one with a single value", table(rng, 2, 2, 1, 3), 2)
    yield Case(MANY, "a single variable", table(rng, 4), 0)


@marginal.mistake(
    "This sums over the axis `keep`, and so removes the very variable that should stay. The axis "
    "that you name in a NumPy sum is the one that disappears.",
    cost=0.7,
)
def _(joint: Array, keep: int) -> Array:
    return joint.sum(axis=keep)


@marginal.mistake(
    "With more than two variables, or only one, this still sums over exactly one axis. Every axis "
    "other than `keep` has to go, however many there are."
)
def _(joint: Array, keep: int) -> Array:
    return joint.sum(axis=1 - keep)


@marginal.mistake(
    "This chooses between rows and columns, which covers only tables of two variables. In general "
    "there may be several axes to sum over, or none."
)
def _(joint: Array, keep: int) -> Array:
    return joint.sum(axis=1 if keep == 0 else 0)


marginal.slip(
    "The entries are averaged, so the result does not sum to 1. The probabilities of outcomes that "
    "exclude each other add up.",
    {".sum(": ".mean("},
    cost=0.4,
)
marginal.slip(
    "This is one slice of the table, in which the other variables are held at their first value. A "
    "marginal takes in every value that they can have.",
    {".sum(axis=1)": "[:, 0]"},
    cost=0.7,
)
marginal.slip(
    "The entries are added in the order in which they are stored, whichever axis is kept. "
    "Reshaping an array does not move its axes.",
    {"np.moveaxis(joint, keep, 0)": "joint"},
    cost=0.45,
)
marginal.slip(
    "The result is the single number 1, the total of the whole table. There should be one "
    "probability for each value of the variable on axis `keep`.",
    {".sum(axis=1)": ".sum()"},
    cost=0.7,
)
marginal.slip(
    "When the variable that you keep has a single value, its axis is lost too. `squeeze` removes "
    "every axis of length 1.",
    {".sum(axis=1)": ".sum(axis=1).squeeze()"},
)


@marginal.mistake(
    "The axes that were summed over are still there, with length 1. The result should have a "
    "single axis.",
    cost=0.2,
)
def _(joint: Array, keep: int) -> Array:
    return joint.sum(axis=tuple(a for a in range(joint.ndim) if a != keep), keepdims=True)


@marginal.mistake(
    "`keep` is used as an index, which picks out one value of the first variable. It is the number "
    "of an axis.",
    cost=0.8,
)
def _(joint: Array, keep: int) -> Array:
    return joint[keep]


@marginal.mistake(
    "Each sum removes an axis, and the axes after it then get new numbers. A loop that goes on "
    "using the old numbers sums over the wrong axis, or over one that is gone."
)
def _(joint: Array, keep: int) -> Array:
    for axis in range(joint.ndim):
        if axis != keep:
            joint = joint.sum(axis=axis)
    return joint


@marginal.alternative
def _(joint: Array, keep: int) -> list[float]:
    p = [0.0] * joint.shape[keep]
    for index, probability in np.ndenumerate(joint):
        p[index[keep]] += probability
    return p


@marginal.alternative
def _(joint: Array, keep: int) -> Array:
    return np.einsum(joint, list(range(joint.ndim)), [keep])


@marginal.oracle
def _(joint: Array, keep: int) -> Array:
    from scipy.stats.contingency import margins

    return margins(joint)[keep].ravel()


# 2. Conditioning


@exercise(
    aspects={VALUES: 1, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{RULES}#conditioning",
    forbidden=["lib.conditional"],
)
def conditional(joint: Array, given: int) -> Array:
    totals = joint.sum(axis=1 - given, keepdims=True)
    if not totals.all():
        raise ValueError("A value has probability 0.")
    return joint / totals


@conditional.cases
def _(rng: Generator) -> Iterator[Case]:
    for given, name in enumerate(["row", "column"]):
        yield Case(VALUES, f"a square table, given the {name}", table(rng, 3, 3), given)
        yield Case(VALUES, f"a 2 by 3 table, given the {name}", table(rng, 2, 3), given)
    joint = np.insert(table(rng, 3, 2), rng.integers(3), 0, axis=1)
    yield Case(EDGES, "a column of zeros, given the row", joint, 0)
    yield Case(EDGES, "a column of zeros, given the column", joint, 1, raises=True)
    yield Case(EDGES, "a row of zeros, given the row", joint.T, 0, raises=True)
    yield Case(EDGES, "a row of zeros, given the column", joint.T, 1)
    lone_zero = np.insert(table(rng, 5), rng.integers(6), 0).reshape(2, 3)
    yield Case(EDGES, "a table with one entry of zero", lone_zero, 1)
    yield Case(EDGES, "a table with a single row", table(rng, 1, 3), 0)


conditional.slip(
    "This conditions on the other variable. With `given` = 0 the row is known, so it is each row "
    "that must sum to 1.",
    {"1 - given": "given"},
    cost=0.45,
)
conditional.slip(
    "The result is still the joint table, whose grand total is 1, so dividing by that total "
    "changes nothing. Once a value is given, only the outcomes with that value remain possible.",
    {"axis=1 - given, ": ""},
    cost=0.75,
)
conditional.slip(
    "The totals of the rows are being applied to the columns. NumPy lines up a one-dimensional "
    "array with the last axis of a table, so check the shape of what you divide by.",
    {", keepdims=True": ""},
    cost=0.4,
)
conditional.slip(
    "Given the column, the result comes out transposed. It should keep the layout of `joint`.",
    {"joint / totals": "(joint / totals).T if given else joint / totals"},
    cost=0.25,
)
conditional.slip(
    "Where a value of the given variable has probability 0, the result holds `nan` and no error is "
    "raised. NumPy does not raise one for 0/0: you have to look for that case and raise the "
    "`ValueError` yourself.",
    {"not totals.all()": "False"},
)
conditional.slip(
    "Any zero in the table raises the error. A zero entry is harmless: the trouble is a value of "
    "the given variable whose whole probability is 0.",
    {"totals.all()": "joint.all()"},
)
conditional.slip(
    "The caller's table is overwritten. Both `/=` and assigning to a row write into the existing "
    "array.",
    {"return joint / totals": "joint /= totals\n    return joint"},
)
conditional.slip(
    "Each row is made to sum to 1, whatever `given` is. When `given` is 1, it is the column that "
    "is known.",
    {"1 - given": "1"},
    cost=0.45,
)
conditional.slip(
    "Each column is made to sum to 1, whatever `given` is. When `given` is 0, it is the row that "
    "is known.",
    {"1 - given": "0"},
    cost=0.45,
)
conditional.slip(
    "The table is divided by the marginals of both variables. Only one of the two is given.",
    {"joint / totals": "joint / totals / joint.sum(axis=given, keepdims=True)"},
    cost=0.65,
)
conditional.slip(
    "The error is also raised when a value of the other variable has probability 0. Only the given "
    "variable is divided by.",
    {"not totals.all()": "not (totals.all() and joint.sum(axis=given).all())"},
)
conditional.slip(
    "A value of probability 0 gets a row or column of zeros, which is not a distribution. The "
    "exercise asks for a `ValueError` there.",
    {
        'raise ValueError("A value has probability 0.")': (
            "totals = np.where(totals > 0, totals, 1)"
        )
    },
)
conditional.slip(
    "The `ValueError` is handed back as if it were the result. An error has to be raised.",
    {"raise ValueError": "return ValueError"},
)


@conditional.alternative
def _(joint: Array, given: int) -> Array:
    result = []
    for line in joint.T if given else joint:
        if sum(line) == 0:
            raise ValueError
        result.append([p / sum(line) for p in line])
    return np.transpose(result) if given else np.array(result)


@conditional.alternative
def _(joint: Array, given: int) -> Array:
    p = lib.tables.marginal(joint, given)
    if min(p) <= 0:
        raise ValueError("impossible")
    return joint @ np.diag(1 / p) if given else np.diag(1 / p) @ joint


@conditional.oracle
def _(joint: Array, given: int) -> Array:
    from sklearn.preprocessing import normalize

    return normalize(joint, norm="l1", axis=1 - given)


# 3. Bayes' rule


@exercise(
    aspects={VALUES: 1, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{RULES}#bayes-rule",
    forbidden=["lib.bayes"],
)
def bayes(prior: Array, likelihood: Array, observed: int) -> Array:
    joint = prior * likelihood[:, observed]
    evidence = joint.sum()
    if evidence == 0:
        raise ValueError("The observation is impossible.")
    return joint / evidence


@bayes.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a square table", table(rng, 3), rows(rng, 3, 3), 1)
    yield Case(VALUES, "four hypotheses and two observations", table(rng, 4), rows(rng, 4, 2), 0)
    rare = round(rng.uniform(0.001, 0.02), 4)
    yield Case(VALUES, "a rare hypothesis", np.array([1 - rare, rare]), rows(rng, 2, 4), 3)
    prior, likelihood = np.append(table(rng, 3), 0), rows(rng, 4, 2)
    likelihood[0] = [0, 1]
    yield Case(EDGES, "zeros in the prior and in the likelihood", prior, likelihood, 0)
    likelihood = np.array([[0, 1], table(rng, 2)])
    yield Case(EDGES, "an impossible observation", np.array([1.0, 0]), likelihood, 0, raises=True)
    likelihood = np.insert(rows(rng, 2, 2), 0, 0, axis=1)
    yield Case(
        EDGES, "a possible observation beside an impossible one", table(rng, 2), likelihood, 1
    )


bayes.slip(
    "This is the joint probability of each hypothesis and the observation. It does not sum to 1: "
    "the denominator of Bayes' rule is missing.",
    {"joint / evidence": "joint"},
    cost=0.5,
)
bayes.slip(
    "The prior is ignored, as though all hypotheses were equally probable. A rare hypothesis needs "
    "more evidence than a common one.",
    {"prior * ": ""},
    cost=0.6,
)
bayes.slip(
    "This takes a row of `likelihood`. A row belongs to one hypothesis, and you need the "
    "probability of one observation under every hypothesis.",
    {"[:, observed]": "[observed]"},
    cost=0.45,
)
bayes.slip(
    "The denominator adds up the likelihoods alone. The probability of the observation also "
    "depends on how probable each hypothesis is.",
    {"joint.sum()": "likelihood[:, observed].sum()"},
    cost=0.55,
)
bayes.slip(
    "For an impossible observation the result is `nan`, as 0/0 is in NumPy. It should raise "
    "`ValueError`, also when only a hypothesis with a prior of 0 could have produced it.",
    {"evidence == 0": "False"},
)
bayes.slip(
    "An argument is overwritten on the way. Assigning an array or a slice of it to a new name "
    "makes no copy, and `*=` then changes the original.",
    {"joint = prior * ": "joint = prior\n    joint *= "},
)
bayes.slip(
    "This is the likelihood: the probability of the observation given each hypothesis. The "
    "posterior is conditioned the other way round.",
    {"joint / evidence": "likelihood[:, observed]"},
    cost=0.8,
)
bayes.slip(
    "The denominator is the plain mean of the likelihoods. That is the probability of the "
    "observation only if all hypotheses are equally probable.",
    {"joint.sum()": "likelihood[:, observed].mean()"},
    cost=0.5,
)
bayes.slip(
    "This is a table with a posterior for every possible observation. The exercise asks for the "
    "one that belongs to `observed`.",
    {"joint / evidence": "prior[:, None] * likelihood / (prior @ likelihood)"},
    cost=0.35,
)
bayes.slip(
    "This is the probability of the observation, a single number. The exercise asks for the "
    "probability of each hypothesis, given that observation.",
    {"joint / evidence": "evidence"},
    cost=0.7,
)
bayes.slip(
    "The error is raised as soon as one hypothesis is ruled out. The observation is impossible "
    "only if they all are.",
    {"evidence == 0": "not joint.all()"},
)
bayes.slip(
    "For an impossible observation the result is all zeros, which is not a distribution. The "
    "exercise asks for a `ValueError` there.",
    {'raise ValueError("The observation is impossible.")': "return joint"},
)


@bayes.alternative
def _(prior: Array, likelihood: Array, observed: int) -> list[float]:
    terms = [p * row[observed] for p, row in zip(prior, likelihood, strict=True)]
    if not any(terms):
        raise ValueError
    return [term / sum(terms) for term in terms]


@bayes.alternative
def _(prior: Array, likelihood: Array, observed: int) -> Array:
    joint = lib.tables.product_rule(prior, likelihood)
    evidence = lib.tables.marginal(joint, 1)[observed]
    if evidence <= 0:
        raise ValueError
    return joint[:, observed] / evidence


# 4. Monte Carlo


@exercise(
    aspects={VALUES: 1.25, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{EXPECTATIONS}#an-error-bar-from-the-sample-itself",
    forbidden=["lib.estimate", "lib.running_estimate", "lib.importance_estimate", "scipy.sem"],
    returns=["estimate", "standard_error"],
)
def monte_carlo(f: Function, x: Array) -> tuple[float, float]:
    values = f(x)
    n = len(values)
    variance = np.sum((values - values.mean()) ** 2) / (n - 1)
    return values.sum() / n, np.sqrt(variance / n)


def shifted(x: Array, shift: float) -> Array:
    return x + shift


def estimate_and_error(result: Any, f: Function, x: Array) -> dict[str, object]:
    # Rounding noise differs from one program to the next, so all of it gets the same name.
    estimate, error = result
    is_noise = np.ndim(error) == 0 and not 0 < error < np.ptp(f(x))
    return {"estimate": estimate, "standard_error": "0, nan or far too big" if is_noise else error}


@monte_carlo.cases
def _(rng: Generator) -> Iterator[Case]:
    f = partial(growth, rate=round(rng.uniform(0.5, 1), 2))
    yield Case(VALUES, "six draws", f, spaced(rng, 6, -1, 3))
    yield Case(VALUES, "two draws", partial(parabola, centre=-1.0), spaced(rng, 2, 0, 3))
    yield Case(
        STABLE,
        "values above 10,000,000,000 that differ by about 1",
        partial(shifted, shift=round(rng.uniform(1, 3), 3) * 1e10),
        spaced(rng, 5, 0, 3),
        measure=estimate_and_error,
    )


monte_carlo.slip(
    "The estimate is f at the mean of the draws. That equals the mean of f only when f is a "
    "straight line.",
    {"values.sum() / n": "f(np.mean(x))"},
    cost=0.4,
)
monte_carlo.slip(
    "`standard_error` is the standard deviation of one value. A mean of many values scatters less "
    "than that.",
    {"variance / n": "variance"},
    cost=0.45,
)
monte_carlo.slip(
    "The standard error falls like 1/n here. It is the variance of a mean that does so, and the "
    "standard error is its square root.",
    {"np.sqrt(variance / n)": "np.sqrt(variance) / n"},
    cost=0.35,
)
monte_carlo.slip(
    "`standard_error` is the variance of the estimate. A standard error has the same units as the "
    "estimate itself.",
    {"np.sqrt(variance / n)": "variance / n"},
    cost=0.35,
)
monte_carlo.slip(BIASED_VARIANCE, {"(n - 1)": "n"}, cost=0.2)
monte_carlo.slip(
    "The standard error measures the spread of the draws `x`. What is averaged is f at the draws, "
    "so that is the spread that counts.",
    {"(values - values.mean())": "(x - x.mean())"},
    cost=0.45,
)
monte_carlo.slip(
    "For huge values that are close together, the standard error comes out as 0, `nan` or far too "
    "big: their differences are lost to rounding. The usual cause is squaring them before the mean "
    "is subtracted.",
    {"np.sum((values - values.mean()) ** 2)": "n * (np.mean(values**2) - values.mean() ** 2)"},
)
monte_carlo.slip(
    "The draws themselves are used where the values of `f` belong. The expectation is that of "
    "f(x), not of x.",
    {"f(x)": "x"},
    cost=0.65,
)
monte_carlo.slip(
    "Each value of `f` is multiplied by its draw. The draws already occur as often as their "
    "probability says, so the values need no weights.",
    {"f(x)": "x * f(x)"},
    cost=0.6,
)
monte_carlo.slip(
    "The estimate is the sum of the values, which grows with the number of draws. An expectation "
    "is estimated by an average.",
    {"values.sum() / n": "values.sum()"},
    cost=0.35,
)
monte_carlo.slip(
    "`standard_error` is the spread of the values, with the divisor n. The exercise asks how much "
    "their mean scatters, and for the sample variance.",
    {"(n - 1)": "n", "variance / n": "variance"},
    cost=0.55,
)
monte_carlo.slip(
    "The standard error is too large, because n − 1 is used twice. It belongs in the sample "
    "variance, but the estimate is still a mean of n values.",
    {"variance / n": "variance / (n - 1)"},
    cost=0.2,
)
monte_carlo.slip(
    "The standard error is built from the variance where the standard deviation belongs. Check its "
    "units against those of the estimate.",
    {"np.sqrt(variance / n)": "variance / np.sqrt(n)"},
    cost=0.35,
)


@monte_carlo.alternative
def _(f: Function, x: Array) -> tuple[float, float]:
    mean = squares = 0.0
    for count, draw in enumerate(x, 1):
        step = f(draw) - mean
        mean += step / count
        squares += step * (f(draw) - mean)
    return mean, (squares / len(x) / (len(x) - 1)) ** 0.5


@monte_carlo.alternative
def _(f: Function, x: Array) -> Array:
    import statistics

    values = f(x).tolist()
    return np.array([statistics.fmean(values), statistics.stdev(values) / len(values) ** 0.5])


@monte_carlo.oracle
def _(f: Function, x: Array) -> tuple[float, float]:
    from scipy.stats import sem, tmean

    return tmean(f(x)), sem(f(x))


# 5. The Gaussian log-density


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{DISTRIBUTIONS}#the-multivariate-gaussian",
    forbidden=["lib.MultivariateGaussian.log_prob", "scipy.multivariate_normal", "sklearn"],
)
def gaussian_log_density(X: Array, mean: Array, covariance: Array) -> Array:
    offsets = X - mean
    squares = np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1)
    log_det = np.linalg.slogdet(covariance)[1]
    constant = len(mean) * np.log(2 * np.pi)
    return -(squares + log_det + constant) / 2


@gaussian_log_density.cases
def _(rng: Generator) -> Iterator[Case]:
    def problem(n: int, d: int, distance: float = 0) -> tuple[Array, Array, Array]:
        mean, covariance = gaussian(rng, d)
        offsets = np.column_stack([spaced(rng, n, -4, 4) for _ in range(d)])
        offsets[0] = spaced(rng, d, 0.5, 1.5)  # so that one density is far from 0
        return (mean + offsets + distance).round(2), mean, covariance

    yield Case(VALUES, "four points in two dimensions", *problem(4, 2))
    yield Case(VALUES, "three points in three dimensions", *problem(3, 3))
    yield Case(VALUES, "two points in five dimensions", *problem(2, 5))
    yield Case(EDGES, "a single point", *problem(1, 3))
    yield Case(EDGES, "a single dimension", *problem(3, 1))
    # The values are near -100,000, where the usual tolerance would hide the constant terms.
    yield Case(STABLE, "points far from the mean", *problem(3, 2, distance=500), rtol=1e-6)


gaussian_log_density.slip(
    "This is only the exponent. Without the factor in front, the density does not integrate to 1.",
    {" + log_det + constant": ""},
    cost=0.55,
)
gaussian_log_density.slip(
    "The factor 2π is counted once. Each of the d dimensions brings its own.",
    {"len(mean) * ": ""},
    cost=0.25,
)
gaussian_log_density.slip(
    "The factor 2π is counted once for each row of `X`. Its power is the number of dimensions, not "
    "the number of points.",
    {"len(mean)": "len(X)"},
    cost=0.25,
)
gaussian_log_density.slip(
    "The determinant counts twice as much as it should. In the density it stands under a square "
    "root.",
    {"+ log_det": "+ 2 * log_det"},
    cost=0.25,
)
gaussian_log_density.slip(
    "The determinant counts half as much as it should. That of the Cholesky factor is already the "
    "square root of that of the covariance.",
    {"+ log_det": "+ log_det / 2"},
    cost=0.25,
)
gaussian_log_density.slip(
    "The distance uses the covariance where it needs the inverse. A larger variance should make "
    "the same offset less surprising.",
    {"np.linalg.inv(covariance)": "covariance"},
    cost=0.5,
)
gaussian_log_density.slip(
    "This takes the reciprocal of each entry of the covariance, which is not its inverse as a "
    "matrix.",
    {"np.linalg.inv(covariance)": "(1 / covariance)"},
    cost=0.45,
)
gaussian_log_density.slip(
    "The Cholesky factor is transposed, so the distance belongs to another covariance. Only a "
    "diagonal covariance would hide the difference.",
    {
        "offsets @ np.linalg.inv(covariance) * offsets": (
            "(offsets @ np.linalg.inv(np.linalg.cholesky(covariance))) ** 2"
        )
    },
    cost=0.35,
)
gaussian_log_density.slip(
    "Far from the mean the result is minus infinity, the logarithm of a density that has rounded "
    "to 0. Take the logarithm on paper, so that the code needs no exponential.",
    {
        "-(squares + log_det + constant) / 2": (
            "np.log(np.exp(-squares / 2) / np.sqrt(np.exp(constant) * np.linalg.det(covariance)))"
        )
    },
)
gaussian_log_density.slip(
    "The caller's own `X` is changed. `-=` writes into the existing array.",
    {"offsets = X - mean": "X -= mean\n    offsets = X"},
)
gaussian_log_density.slip(
    "The distances are measured from the origin. The Gaussian is centred on `mean`.",
    {"X - mean": "X"},
    cost=0.4,
)
gaussian_log_density.slip(
    "This is the density. The exercise asks for its logarithm.",
    {"-(squares + log_det + constant) / 2": "np.exp(-(squares + log_det + constant) / 2)"},
    cost=0.5,
)
gaussian_log_density.slip(
    "Only the diagonal of the covariance is used, as if the coordinates were independent. The "
    "other entries affect both the distance and the determinant.",
    {"offsets = X - mean": "offsets, covariance = X - mean, np.diag(np.diag(covariance))"},
    cost=0.6,
)
gaussian_log_density.slip(
    "The determinant enters as it is. Taking the logarithm of the density takes that of every "
    "factor.",
    {"np.linalg.slogdet(covariance)[1]": "np.linalg.det(covariance)"},
    cost=0.4,
)
gaussian_log_density.slip(
    "The result has an entry for every pair of rows. The formula is written for one point, and "
    "each row should meet only itself.",
    {
        "np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1)": (
            "offsets @ np.linalg.inv(covariance) @ offsets.T"
        )
    },
    cost=0.45,
)
gaussian_log_density.slip(
    "The log-densities are added up to one number. The exercise asks for one for each row of `X`.",
    {"-(squares + log_det + constant) / 2": "-np.sum(squares + log_det + constant) / 2"},
    cost=0.3,
)
gaussian_log_density.slip(
    "The squared distance counts twice as much as it should. Look at the factor in the exponent of "
    "the density.",
    {"(squares +": "(2 * squares +"},
    cost=0.25,
)


@gaussian_log_density.alternative
def _(X: Array, mean: Array, covariance: Array) -> Array:
    variances, axes = np.linalg.eigh(covariance)
    along = zip(variances, ((X - mean) @ axes).T, strict=True)
    return np.sum([lib.distributions.Gaussian(0, v).log_prob(z) for v, z in along], axis=0)


@gaussian_log_density.alternative
def _(X: Array, mean: Array, covariance: Array) -> list[float]:
    constant = np.linalg.slogdet(2 * np.pi * covariance).logabsdet
    return [-0.5 * (constant + (x - mean) @ np.linalg.solve(covariance, x - mean)) for x in X]


@gaussian_log_density.alternative
def _(X: Array, mean: Array, covariance: Array) -> Array:
    scale = np.sqrt((2 * np.pi) ** len(mean) * np.linalg.det(covariance))
    return -np.diag((X - mean) @ np.linalg.inv(covariance) @ (X - mean).T) / 2 - np.log(scale)


@gaussian_log_density.oracle
def _(X: Array, mean: Array, covariance: Array) -> Array:
    from scipy.stats import multivariate_normal

    return multivariate_normal(mean, covariance).logpdf(X)


# 6. Many observations


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{RULES}#bayes-rule",
    transfer=True,
    returns=["posterior", "prediction"],
)
def learn_and_predict(prior: Array, likelihood: Array, observations: Array) -> tuple[Array, Array]:
    evidence = np.log(likelihood[:, observations]).sum(axis=1)
    scores = np.log(prior) + evidence
    weights = np.exp(scores - scores.max())
    posterior = weights / weights.sum()
    return posterior, posterior @ likelihood


@learn_and_predict.cases
def _(rng: Generator) -> Iterator[Case]:
    def dice(K: int, M: int) -> tuple[Array, Array]:
        return table(rng, K), rows(rng, K, M)

    # A sequence is improbable, so an epsilon beside its probability weighs more than elsewhere.
    case = partial(Case, rtol=2e-3)
    faces = rng.permutation(3)
    yield case(VALUES, "five rolls of one of two dice", *dice(2, 3), faces[[0, 1, 0, 2, 1]])
    yield case(VALUES, "as many dice as faces", *dice(3, 3), faces[[2, 0, 2, 0]])
    yield case(VALUES, "two rolls of one of four dice", *dice(4, 2), rng.permutation(2))
    yield case(EDGES, "an empty list of observations", *dice(2, 3), np.zeros(0, dtype=int))
    prior, likelihood = dice(3, 3)
    likelihood[0], likelihood[1] = np.append(0, table(rng, 2)), np.append(table(rng, 2), 0)
    rolls = np.array([1, 0, 1])
    yield case(EDGES, "dice with impossible faces", prior, likelihood, rolls, atol=1e-4)
    # The dice are alike and the counts lie between them, so even this many rolls leave a doubt.
    alike = np.array([0.4, 0.35, 0.25]) + np.outer([1, -1], [1, 0, -1]) * rng.uniform(0.01, 0.015)
    lean = rng.choice([-1, 1]) * rng.integers(3, 8)
    rolls = rng.permutation(np.repeat([0, 1, 2], [480 + lean, 420, 300 - lean]))
    # In float32, a sum of 1,200 logarithms is off by about 0.01.
    yield case(STABLE, "1,200 rolls", table(rng, 2), alike, rolls, atol=0.02)
    # No fixed factor suits both these dice and those.
    loaded = np.array([0.9, 0.05, 0.05]) + np.outer([1, -1], [0, 1, -1]) * rng.uniform(0.004, 0.006)
    rolls = rng.permutation(np.repeat([0, 1, 2], [1080, 60 + lean // 2, 60 - lean // 2]))
    yield case(
        STABLE, "1,200 rolls of heavily loaded dice", table(rng, 2), loaded, rolls, atol=0.02
    )


learn_and_predict.slip(
    "Only the last observation counts, because every update starts from the original prior. What "
    "you believe after one roll is what you bring to the next.",
    {"observations]": "observations[-1:]]"},
    cost=0.55,
)
learn_and_predict.slip(
    "The prior is multiplied in once for every observation. The die is chosen only once.",
    {"np.log(prior)": "max(len(observations), 1) * np.log(prior)"},
    cost=0.45,
)
learn_and_predict.slip(
    "The prior is ignored, as though every die were equally likely to be chosen.",
    {"np.log(prior) + ": ""},
    cost=0.4,
)
learn_and_predict.slip(
    "The probabilities of the observations are added. You need the probability that all of them "
    "occur, not that one of them does.",
    {
        "np.log(likelihood[:, observations]).sum(axis=1)": (
            "np.log(likelihood[:, observations].sum(axis=1))"
        )
    },
    cost=0.65,
)
learn_and_predict.slip(
    "The prediction still uses the prior. The rolls are independent only given the die: while it "
    "is unknown, earlier rolls do tell you about the next.",
    {"posterior @": "prior @"},
    cost=0.35,
)
learn_and_predict.slip(
    "The prediction uses only the most probable die. The others are still possible, and each "
    "should have its say.",
    {"posterior @ likelihood": "likelihood[posterior.argmax()]"},
    cost=0.3,
)
learn_and_predict.slip(
    "After very many rolls the result is `nan`. The probability of so long a sequence rounds to 0 "
    "under every die, so look for a step that forms it. Only the ratios between the dice matter.",
    {" - scores.max()": ""},
)
learn_and_predict.slip(
    "When a die has a face of probability 0, the result is `nan`. Follow that 0 through your code: "
    "0 times log 0 is `nan`, and so is 0/0. A face that was never rolled should have no effect at "
    "all.",
    {
        "np.log(likelihood[:, observations]).sum(axis=1)": (
            "(np.log(likelihood) * np.bincount(observations, minlength=likelihood.shape[1])).sum(1)"
        )
    },
)
learn_and_predict.slip(
    "The caller's prior is overwritten. A new name for an array is not a copy, and `*=` changes "
    "the original.",
    {"return posterior,": "prior[:] = posterior\n    return posterior,"},
)
learn_and_predict.slip(
    "The result is built on the joint probability of each die and the rolls, so it does not sum to "
    "1. The denominator of Bayes' rule is missing.",
    {"weights / weights.sum()": "np.exp(scores)"},
    cost=0.4,
)
learn_and_predict.slip(
    "Only the first roll counts. If you update in a loop, check that it runs to the end before the "
    "function returns.",
    {"observations]": "observations[:1]]"},
    cost=0.5,
)
learn_and_predict.slip(
    "A face counts once, however often it was rolled. Every roll is evidence of its own.",
    {"observations]": "np.unique(observations)]"},
    cost=0.5,
)
learn_and_predict.slip(
    "The logarithms are divided by their sum, as if they were probabilities. Bayes' rule "
    "normalises the probabilities themselves.",
    {"np.exp(scores - scores.max())": "scores"},
    cost=0.55,
)
learn_and_predict.slip(
    "In the prediction, every die counts the same. The rolls have made some dice more probable "
    "than others.",
    {"posterior @ likelihood": "likelihood.mean(axis=0)"},
    cost=0.35,
)
learn_and_predict.slip(
    "The prediction is the share of each face among the rolls so far. It makes no use of what you "
    "know about the dice.",
    {"posterior @ likelihood": ("np.mean(observations[:, None] == range(likelihood.shape[1]), 0)")},
    cost=0.4,
)


@learn_and_predict.alternative
def _(prior: Array, likelihood: Array, observations: Array) -> tuple[Array, Array]:
    for y in observations:
        prior = lib.tables.bayes(prior, likelihood[:, y])
    return prior, lib.tables.marginal(lib.tables.product_rule(prior, likelihood), 1)


@learn_and_predict.alternative
def _(prior: Array, likelihood: Array, observations: Array) -> tuple[Array, Array]:
    from scipy.special import softmax, xlogy

    counts = [np.sum(observations == m) for m in range(likelihood.shape[1])]
    posterior = softmax(np.log(prior) + xlogy(counts, likelihood).sum(axis=1))
    return posterior, np.average(likelihood, axis=0, weights=posterior)


@learn_and_predict.oracle
def _(prior: Array, likelihood: Array, observations: Array) -> tuple[Array, Array]:
    from scipy.stats import multinomial

    def probability(rolls: Array) -> Array:
        counts = np.bincount(rolls, minlength=likelihood.shape[1])
        orders = multinomial.pmf(counts, len(rolls), np.ones(len(counts)) / len(counts))
        masses = np.array([multinomial.pmf(counts, len(rolls), row) for row in likelihood])
        return prior * masses / orders / len(counts) ** len(rolls)

    seen = probability(observations)
    longer = [probability(np.append(observations, m)).sum() for m in range(likelihood.shape[1])]
    return seen / seen.sum(), np.array(longer) / seen.sum()


# 7. Conditional independence


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5}, section=f"{RULES}#independence", transfer=True
)
def impose_independence(joint: Array) -> Array:
    xz, yz, z = joint.sum(axis=1), joint.sum(axis=0), joint.sum(axis=(0, 1))
    divisor = np.where(z > 0, z, 1)
    return xz[:, None] * yz[None] / divisor


@impose_independence.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a 2 by 2 by 2 table", table(rng, 2, 2, 2))
    yield Case(VALUES, "a 2 by 3 by 4 table", table(rng, 2, 3, 4))
    yield Case(VALUES, "a 4 by 2 by 3 table", table(rng, 4, 2, 3))
    joint = np.insert(table(rng, 2, 2, 2), [0, 1], 0, axis=2)
    yield Case(EDGES, "values of z with probability 0", joint)
    yield Case(EDGES, "a value of x with probability 0", np.insert(table(rng, 2, 2, 2), 1, 0, 0))
    yield Case(EDGES, "a z with a single value", table(rng, 3, 2, 1))


impose_independence.slip(
    "This makes all three variables independent. Both x and y should still depend on z just as "
    "they did.",
    {"xz[:, None] * yz[None] / divisor": "np.einsum('i,j,k->ijk', xz.sum(1), yz.sum(1), z)"},
    cost=0.7,
)
impose_independence.slip(
    "The table sums to less than 1. Each of the two marginal tables already contains the "
    "probability of z, so their product counts it twice.",
    {" / divisor": ""},
    cost=0.5,
)
impose_independence.slip(
    "This is the distribution of x and y given z: each slice sums to 1. The exercise asks for the "
    "joint distribution of all three.",
    {"/ divisor": "/ divisor**2"},
    cost=0.4,
)
impose_independence.slip(
    "The table is scaled as a whole to sum to 1, which changes the distribution of z. Each value "
    "of z needs a correction of its own.",
    {"np.where(z > 0, z, 1)": "np.sum(z**2)"},
    cost=0.5,
)
impose_independence.slip(
    "The axes of x and y are swapped. Remember that summing over an axis leaves the other "
    "variables.",
    {"xz[:, None] * yz[None]": "yz[:, None] * xz[None]"},
    cost=0.3,
)
impose_independence.slip(
    "When a value of z has probability 0, the result holds `nan`, which is what NumPy makes of "
    "0/0. What never happens in `joint` should never happen in the result.",
    {"np.where(z > 0, z, 1)": "z"},
)
impose_independence.slip(
    "The caller's `joint` is overwritten. Fill a new array.",
    {"return xz": "joint[:] = xz", "/ divisor": "/ divisor\n    return joint"},
)
impose_independence.slip(
    "This makes z independent of x and y, and leaves those two as dependent as they were. It is x "
    "and y that should be independent, within each value of z.",
    {"xz[:, None] * yz[None] / divisor": "joint.sum(axis=2, keepdims=True) * z"},
    cost=0.7,
)
impose_independence.slip(
    "The result has no axis for z: it is the product of the marginals of x and y. Their "
    "independence should hold within each value of z.",
    {"xz[:, None] * yz[None] / divisor": "np.outer(xz.sum(axis=1), yz.sum(axis=1))"},
    cost=0.75,
)
impose_independence.slip(
    "Every value of z gets the same total probability. Each should keep the probability that it "
    "has in `joint`.",
    {"/ divisor": "/ divisor**2 / len(z)"},
    cost=0.45,
)
impose_independence.slip(
    "The axis of z comes first. The result should have the layout of `joint`, with z last.",
    {"xz[:, None] * yz[None] / divisor": "np.moveaxis(xz[:, None] * yz[None] / divisor, 2, 0)"},
    cost=0.25,
)
impose_independence.slip(
    "This conditions on x, the variable on the first axis. The given variable is z, on the last.",
    {
        "xz[:, None] * yz[None] / divisor": (
            "joint.sum(2)[:, :, None] * (xz / xz.sum(1)[:, None])[:, None]"
        )
    },
    cost=0.5,
)
impose_independence.slip(
    "The result is built from p(x | z) and the plain marginal of y, so y no longer depends on z. "
    "It should keep its marginal p(y, z).",
    {"xz[:, None] * yz[None] / divisor": "xz[:, None] * yz.sum(axis=1)[:, None]"},
    cost=0.55,
)


@impose_independence.alternative
def _(joint: Array) -> Array:
    q = np.zeros_like(joint)
    for i, j, k in np.ndindex(joint.shape):
        if total := joint[:, :, k].sum():
            q[i, j, k] = (joint[i, :, k].sum() / total) * (joint[:, j, k].sum() / total) * total
    return q


@impose_independence.alternative
def _(joint: Array) -> Array:
    return np.nan_to_num(np.einsum("iak,bjk->ijk", joint, joint) / np.einsum("ijk->k", joint))


@impose_independence.oracle
def _(joint: Array) -> Array:
    from scipy.stats.contingency import expected_freq

    return np.dstack([expected_freq(joint[:, :, k]) for k in range(joint.shape[2])])


# 8. Antithetic variates


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{EXPECTATIONS}#how-wrong-is-it",
    transfer=True,
    returns=["estimate", "standard_error"],
)
def antithetic(f: Function, x: Array, low: float, high: float) -> tuple[float, float]:
    mirrored = low + high - x
    pairs = (f(x) + f(mirrored)) / 2
    error = pairs.std(ddof=1) / np.sqrt(len(x))
    width = high - low
    return width * pairs.mean(), width * error


@antithetic.cases
def _(rng: Generator) -> Iterator[Case]:
    f = partial(growth, rate=round(rng.uniform(0.6, 1), 2))
    low, high = round(rng.uniform(0.3, 0.9), 1), round(rng.uniform(3, 4), 1)
    yield Case(VALUES, "five draws", f, spaced(rng, 5, low, high), low, high)
    yield Case(VALUES, "the interval from 0 to 1", f, spaced(rng, 6, 0, 1), 0.0, 1.0)
    yield Case(EDGES, "two draws below zero", f, spaced(rng, 2, -1.5, -low), -high, -low)
    yield Case(EDGES, "an interval around zero", f, spaced(rng, 4, -low, high), -low, high)
    symmetric = partial(parabola, centre=(low + high) / 2)
    yield Case(EDGES, "a symmetric function", symmetric, spaced(rng, 5, low, 2.5), low, high)


antithetic.slip(
    "The draws are mirrored as if the interval ran from 0 to 1. The mirror stands at the midpoint "
    "of the interval that you are given.",
    {"low + high - x": "1 - x"},
    cost=0.35,
)
antithetic.slip(
    "The mirror images are right only when `low` is 0. Test your formula at the ends: each should "
    "map to the other.",
    {"low + high - x": "high - x"},
    cost=0.3,
)
antithetic.slip(
    "This belongs to the mean height of f, not to the area under it. The uniform density is 1 only "
    "on an interval of length 1.",
    {"high - low": "1"},
    cost=0.35,
)
antithetic.slip(
    "The standard error is that of the mean height of f, not of the integral. Scaling an estimate "
    "scales its error too.",
    {"width * error": "error"},
    cost=0.25,
)
antithetic.slip(
    "The result is twice too large, as when the two values of a pair are added and not averaged.",
    {" / 2": ""},
    cost=0.25,
)
antithetic.slip(
    "The standard error treats all 2n values as independent, but a draw fixes its mirror image. "
    "Which quantities are independent of each other?",
    {"pairs.std": "f(np.append(x, mirrored)).std", "len(x)": "2 * len(x)"},
    cost=0.4,
)
antithetic.slip(
    "The standard error is too small by a factor of √2. Count the independent quantities: there "
    "are not 2n of them.",
    {"len(x)": "2 * len(x)"},
    cost=0.25,
)
antithetic.slip(BIASED_VARIANCE, {"ddof=1": ""}, cost=0.2)
antithetic.slip(
    "The caller's `x` is changed. Put the mirror images in a new array.",
    {"width = high - low": "x[:] = mirrored\n    width = high - low"},
)
antithetic.slip(
    "The draws are mirrored about 0, which can take them out of the interval. The mirror stands at "
    "its midpoint.",
    {"low + high - x": "-x"},
    cost=0.4,
)
antithetic.slip(
    "The mirror image is taken to be the distance from the draw to the midpoint. It should lie "
    "that far beyond the midpoint, on the other side.",
    {"low + high - x": "(low + high) / 2 - x"},
    cost=0.35,
)
antithetic.slip(
    "Only the n draws are used, so this is plain Monte Carlo. `f` is needed at their mirror images "
    "too.",
    {"low + high - x": "x"},
    cost=0.7,
)
antithetic.slip(
    "This works only on the interval from 0 to 1. Both the mirror images and the size of the "
    "integral depend on `low` and `high`.",
    {"low + high - x": "1 - x", "high - low": "1"},
    cost=0.55,
)
antithetic.slip(
    "The standard error uses the spread of all 2n values of `f`. What matters is how much the mean "
    "of a pair varies, which may be far less.",
    {"pairs.std": "f(np.append(x, mirrored)).std"},
    cost=0.35,
)
antithetic.slip(
    "The variances of the draws' values and of their mirror images' are simply added. The two are "
    "correlated, so the variance of their sum has another term.",
    {"pairs.std(ddof=1)": "np.sqrt(f(x).var(ddof=1) + f(mirrored).var(ddof=1)) / 2"},
    cost=0.4,
)


@antithetic.alternative
def _(f: Function, x: Array, low: float, high: float) -> tuple[float, float]:
    middle, half = (low + high) / 2, (high - low) / 2
    result = lib.montecarlo.estimate([half * (f(middle + t) + f(middle - t)) for t in x - middle])
    return result.value, result.standard_error


@antithetic.alternative
def _(f: Function, x: Array, low: float, high: float) -> tuple[float, float]:
    both = (high - low) * np.array([f(x), f(high - (x - low))])
    return both.mean(), np.sqrt(np.cov(both).sum() / 4 / len(x))


@antithetic.oracle
def _(f: Function, x: Array, low: float, high: float) -> tuple[float, float]:
    from scipy.stats import sem, uniform

    q = uniform(low, high - low)
    pairs = np.mean([f(x), f(q.isf(q.cdf(x)))], axis=0) / q.pdf(x)
    return pairs.mean(), sem(pairs)


# 9. Sampling from a ring

RANDOMNESS = "randomness"


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, RANDOMNESS: 0.5},
    section=f"{EXPECTATIONS}#drawing-samples",
    transfer=True,
)
def sample_ring(inner: float, outer: float, n: int, rng: Generator) -> Array:
    u, v = rng.random((2, n))
    radius = np.sqrt(inner**2 + u * (outer**2 - inner**2))
    angle = 2 * np.pi * v
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def shares(result: Any, inner: float, outer: float, n: int, rng: Generator) -> dict[str, object]:
    shape = np.shape(result)
    points = np.asarray(result, dtype=float) if shape == (n, 2) else np.zeros((n, 2))
    distance, angle = np.hypot(*points.T), np.arctan2(points[:, 1], points[:, 0])
    near, above = distance < (inner + outer) / 2, points[:, 1] > 0
    in_hole, beyond = distance < 0.999 * inner, distance > 1.001 * outer
    found = {
        "share in the hole": np.mean(in_hole),
        "share beyond the outer edge": np.mean(beyond),
        "share nearer to the inner edge than to the outer": np.mean(near),
        "share above the origin": np.mean(above),
        "share to the right of the origin": np.mean(points[:, 0] > 0),
        "share with coordinates of the same sign": np.mean(np.sin(2 * angle) > 0),
        "share nearer to an axis than to a diagonal": np.mean(np.cos(4 * angle) > 0),
        "share both above the origin and nearer to the inner edge": np.mean(near & above),
        "share on the same side as the point before": np.mean(above[1:] == above[:-1]),
        "every point is in the ring": np.all(np.isfinite(distance) & ~in_hole & ~beyond),
    }
    return {"shape": shape} | (found if shape == (n, 2) else dict.fromkeys(found, "not measured"))


def placed(result: Any, inner: float, outer: float, n: int, rng: Generator) -> dict[str, object]:
    distance = np.linalg.norm(result, axis=-1)
    inside = np.all((distance >= 0.999 * inner) & (distance <= 1.001 * outer))
    return {"shape": np.shape(result), "every point is in the ring": inside}


def often(f: Function, inner: float, outer: float, n: int, rng: Generator) -> dict[str, object]:
    # One call for one point would let a method that sometimes fails pass by luck.
    results = [np.array(f(inner, outer, n, rng), dtype=float) for _ in range(60)]
    distance = np.concatenate([np.hypot(*r.T) if r.shape == (n, 2) else [np.nan] for r in results])
    inside = np.all((distance >= 0.999 * inner) & (distance <= 1.001 * outer))
    shapes = sorted({r.shape for r in results})
    return {"shapes in 60 calls": shapes, "every point is in the ring": inside}


def repeated(f: Function, inner: float, outer: float, n: int, rng: Generator) -> dict[str, object]:
    seed = rng.integers(2**32)
    one, twin, other = (np.random.default_rng(s) for s in (seed, seed, seed + 1))
    first, same, different, second = (
        np.array(f(inner, outer, n, g)) for g in (one, twin, other, one)
    )
    return {
        "shape": first.shape,
        "the same seed gives the same points": np.array_equal(first, same),
        "another seed gives other points": not np.array_equal(first, different),
        "a second call with the same generator gives other points": not np.array_equal(
            first, second
        ),
    }


@sample_ring.cases
def _(rng: Generator) -> Iterator[Case]:
    outer = round(rng.uniform(4, 9), 1)
    for hole, inner in {
        "narrow": round(outer * rng.uniform(0.2, 0.25), 2),
        "wide": outer / 2,
    }.items():
        # The difference of two shares of 12,000 points has a standard error of at most 0.0065.
        n = 12_000 + int(rng.integers(100))
        label = f"about 12,000 points on a ring with a {hole} hole"
        yield Case(VALUES, label, inner, outer, n, rng, rtol=0, atol=0.06, measure=shares)
    yield Case(EDGES, "a single point", outer / 2, outer, 1, rng, via=often)
    small, n = round(rng.uniform(0.1, 0.6), 2), int(rng.integers(100, 300))
    yield Case(EDGES, "a small disc with no hole", 0.0, small, n, rng, measure=placed)
    yield Case(RANDOMNESS, "repeated calls", outer / 3, outer, n // 2, rng, via=repeated)


RADIUS = "np.sqrt(inner**2 + u * (outer**2 - inner**2))"

sample_ring.slip(
    "Every distance from the origin is equally likely, so the points crowd towards the inner edge. "
    "A thin band further out has more area, and must receive more points.",
    {RADIUS: "inner + u * (outer - inner)"},
    cost=0.55,
)
sample_ring.slip(
    "Too few points lie near the inner edge, as when the rule for a full disc is shifted outwards. "
    "A band at the inner edge does not have zero area.",
    {RADIUS: "inner + np.sqrt(u) * (outer - inner)"},
    cost=0.4,
)
sample_ring.slip(
    "The points fill the whole disc, including the hole.", {RADIUS: "outer * np.sqrt(u)"}, cost=0.45
)
sample_ring.slip(
    "All the points lie in the upper half. The angles cover only half of a turn.",
    {"2 * np.pi": "np.pi"},
    cost=0.3,
)
sample_ring.slip(
    "The points lie on a spiral, because one random number sets both the distance and the angle. "
    "The two must be independent.",
    {"np.pi * v": "np.pi * u"},
    cost=0.45,
)
sample_ring.slip(
    "The directions favour the diagonals, as those of points in a square do: its corners reach "
    "further than its sides.",
    {"2 * np.pi * v": "np.arctan2(*rng.uniform(-1, 1, (2, n)))"},
    cost=0.4,
)
sample_ring.slip(
    "The points are in columns. Each point should be a row.",
    {"np.column_stack": "np.array"},
    cost=0.2,
)
sample_ring.slip(
    "The same seed gives different points, so some of the randomness does not come from `rng`. Use "
    "neither the functions of `np.random` nor a generator of your own.",
    {"rng.random": "np.random.random"},
)
sample_ring.slip(
    "Every call gives the same points, whichever `rng` it is given. Draw from that `rng`, and set "
    "no seed of your own.",
    {"rng.random": "np.random.default_rng(0).random"},
)
sample_ring.slip(
    "Most points lie beyond the outer edge. Check whether the number that you draw is a distance "
    "or its square.",
    {"np.sqrt(inner": "(inner"},
    cost=0.4,
)
sample_ring.slip(
    "The points lie too near the origin, as when the distance is the square root of a number "
    "between `inner` and `outer`. Test your formula at the two ends of the range that you draw "
    "from.",
    {RADIUS: "np.sqrt(inner + u * (outer - inner))"},
    cost=0.45,
)
sample_ring.slip(
    "The two coordinates of a point use different angles, so its distance from the origin is no "
    "longer the one that you drew.",
    {"np.sin(angle)": "np.sin(rng.permutation(angle))"},
    cost=0.45,
)
sample_ring.slip(
    "The rows hold a distance and an angle. The exercise asks for Cartesian coordinates.",
    {"radius * np.cos(angle), radius * np.sin(angle)": "radius, angle"},
    cost=0.35,
)


@sample_ring.mistake(
    "The points fill the square around the ring, with its corners and the hole.", cost=0.8
)
def _(inner: float, outer: float, n: int, rng: Generator) -> Array:
    return rng.uniform(-outer, outer, (n, 2))


@sample_ring.mistake(
    "Each coordinate lies between `inner` and `outer`, which gives a square in one quadrant. Those "
    "limits are for the distance from the origin.",
    cost=0.8,
)
def _(inner: float, outer: float, n: int, rng: Generator) -> Array:
    return rng.uniform(inner, outer, (n, 2))


@sample_ring.alternative
def _(inner: float, outer: float, n: int, rng: Generator) -> Array:
    points: list[tuple[float, float]] = []
    while len(points) < n:
        a, b = outer * (2 * rng.random() - 1), outer * (2 * rng.random() - 1)
        if inner**2 <= a * a + b * b <= outer**2:
            points.append((a, b))
    return np.array(points)


@sample_ring.alternative
def _(inner: float, outer: float, n: int, rng: Generator) -> Array:
    directions = rng.standard_normal((n, 2))
    distances = np.zeros(0)
    while len(distances) < n:
        proposed = rng.triangular(0, outer, outer, n)
        distances = np.append(distances, proposed[proposed >= inner])
    return directions * (distances[:n] / np.linalg.norm(directions, axis=1))[:, None]


# 10. The moments of a mixture


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{EXPECTATIONS}#total-variance-and-covariance",
    transfer=True,
    returns=["mean", "covariance"],
)
def mixture_moments(weights: Array, means: Array, covariances: Array) -> tuple[Array, Array]:
    mean = weights @ means
    offsets = means - mean
    within = np.tensordot(weights, covariances, 1)
    between = (weights * offsets.T) @ offsets
    return mean, within + between


def moments(result: Any, weights: Array, means: Array, covariances: Array) -> dict[str, object]:
    # Rounding noise differs from one program to the next, so all of it gets the same name.
    mean, covariance = result
    if np.shape(covariance) == covariances.shape[1:]:
        variances = np.diag(covariance)
        if not np.all((variances > 0) & (variances < 100)):
            covariance = "0, negative or far too big"
    return {"mean": mean, "covariance": covariance}


@mixture_moments.cases
def _(rng: Generator) -> Iterator[Case]:
    def groups(K: int, d: int) -> tuple[Array, Array, Array]:
        means = np.column_stack([spaced(rng, K, 0, 6) for _ in range(d)])
        return table(rng, K), means, np.array([gaussian(rng, d)[1] for _ in range(K)])

    yield Case(VALUES, "three groups in two dimensions", *groups(3, 2))
    yield Case(VALUES, "two groups in two dimensions", *groups(2, 2))
    yield Case(VALUES, "two groups in three dimensions", *groups(2, 3))
    yield Case(EDGES, "a single group", *groups(1, 3))
    yield Case(EDGES, "a single dimension", *groups(3, 1))
    yield Case(EDGES, "a weight of 0", np.append(table(rng, 2), 0), *groups(3, 2)[1:])
    weights, means, covariances = groups(4, 3)
    far = weights, means + round(rng.uniform(1, 3), 3) * 1e10, covariances
    yield Case(
        STABLE,
        "means above 10,000,000,000 that differ by about 1",
        *far,
        rtol=1e-3,
        atol=1e-3,
        measure=moments,
    )


mixture_moments.slip(
    "The covariance holds only the spread within the groups. Even if every group were a single "
    "point, the mixture would still vary.",
    {"within + between": "within"},
    cost=0.55,
)
mixture_moments.slip(
    "The covariance holds only the spread of the groups' means. A draw also varies around the mean "
    "of its group.",
    {"within + between": "between"},
    cost=0.5,
)
mixture_moments.slip(
    "This is the covariance of a weighted sum of one draw from every group. A draw from a mixture "
    "comes from one group alone, so nothing averages out.",
    {"tensordot(weights": "tensordot(weights**2", "within + between": "within"},
    cost=0.6,
)
mixture_moments.slip(
    "In the spread of the means, every group counts the same. A rare group should count for less.",
    {"(weights * offsets.T)": "offsets.T / len(weights)"},
    cost=0.3,
)
mixture_moments.slip(
    "The matrix is a second moment around the origin. A covariance is measured around the mean.",
    {"means - mean": "means"},
    cost=0.4,
)
mixture_moments.slip(
    "One number is added to every entry of the covariance. For a one-dimensional array, `v @ v.T` "
    "is the inner product, and a covariance needs the outer product.",
    {"(weights * offsets.T) @ offsets": "np.sum(weights @ offsets**2)"},
    cost=0.35,
)
mixture_moments.slip(
    "For huge means that are close together, a variance comes out as 0, negative or far too big: "
    "their differences are lost to rounding. The usual cause is multiplying the means before "
    "anything is subtracted from them.",
    {"within + between": ("within + (weights * means.T) @ means - np.outer(mean, mean)")},
)
mixture_moments.slip(
    "The caller's arrays are changed. `-=` and `+=` write into the existing array, also through a "
    "slice of it.",
    {"offsets = means - mean": "means -= mean\n    offsets = means"},
)
mixture_moments.slip(
    "The mean of the mixture is taken to be the plain average of the groups' means. A rare group "
    "should count for less.",
    {"weights @ means": "means.mean(axis=0)"},
    cost=0.35,
)
mixture_moments.slip(
    "In the spread within the groups, every group counts the same. A bird is more likely to come "
    "from a common species.",
    {"np.tensordot(weights, covariances, 1)": "covariances.mean(axis=0)"},
    cost=0.3,
)
mixture_moments.slip(
    "The spread of the groups' means is a plain sum over the groups. It is an expectation, so each "
    "group counts by its probability.",
    {"(weights * offsets.T)": "offsets.T"},
    cost=0.35,
)
mixture_moments.slip(
    "The spread of the groups' means is their sample covariance, as `np.cov` gives it. The means "
    "are not a sample: each has a known probability.",
    {"(weights * offsets.T) @ offsets": "np.cov(means.T)"},
    cost=0.4,
)
mixture_moments.slip(
    "The spread of the means reaches only the diagonal. Species that differ in two measurements at "
    "once also make those measurements covary.",
    {"(weights * offsets.T) @ offsets": "np.diag(weights @ offsets**2)"},
    cost=0.35,
)
mixture_moments.slip(
    "The same vector of squares is added to every row of the covariance. The spread of the means "
    "is a matrix, with a product for each pair of measurements.",
    {"(weights * offsets.T) @ offsets": "weights @ offsets**2"},
    cost=0.35,
)


@mixture_moments.alternative
def _(weights: Array, means: Array, covariances: Array) -> tuple[Array, Array]:
    covariance = np.zeros(covariances.shape[1:])
    for j, k in np.ndindex(len(weights), len(weights)):
        gap = means[j] - means[k]
        covariance += weights[j] * weights[k] * (covariances[j] + np.outer(gap, gap) / 2)
    return np.average(means, axis=0, weights=weights), covariance


@mixture_moments.alternative
def _(weights: Array, means: Array, covariances: Array) -> tuple[Array, Array]:
    near = means - means[0]
    first = np.einsum("k,ki->i", weights, near)
    second = np.einsum("k,kij->ij", weights, covariances + near[:, :, None] * near[:, None])
    return means[0] + first, second - np.outer(first, first)


@mixture_moments.oracle
def _(weights: Array, means: Array, covariances: Array) -> tuple[Array, Array]:
    from statsmodels.stats.weightstats import DescrStatsW

    # Each group is replaced by 2d points that have exactly its mean and covariance.
    d = means.shape[1]
    steps = np.sqrt(d) * np.linalg.cholesky(covariances).transpose(0, 2, 1)
    points = means[:, None] + np.concatenate([steps, -steps], axis=1)
    summary = DescrStatsW(points.reshape(-1, d), np.repeat(weights, 2 * d))
    return summary.mean, summary.cov


# 11. Conditioning on a total


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{DISTRIBUTIONS}#marginals-and-conditionals",
    transfer=True,
    returns=["new_mean", "new_covariance"],
)
def given_total(
    mean: Array, covariance: Array, reading: float, noise: float
) -> tuple[Array, Array]:
    link = covariance.sum(axis=1)
    gain = link / (covariance.sum() + noise)
    surprise = reading - mean.sum()
    return mean + gain * surprise, covariance - np.outer(gain, link)


@given_total.cases
def _(rng: Generator) -> Iterator[Case]:
    def weighing(d: int) -> tuple[Array, Array, float]:
        mean, covariance = gaussian(rng, d)
        return mean, covariance, round(mean.sum() + rng.choice([-1, 1]) * rng.uniform(0.5, 1.5), 2)

    yield Case(VALUES, "two birds", *weighing(2), round(rng.uniform(0.2, 0.7), 2))
    yield Case(VALUES, "three birds", *weighing(3), round(rng.uniform(1.5, 3), 2))
    yield Case(EDGES, "a scale with no noise", *weighing(3), 0.0)
    yield Case(EDGES, "a single bird", *weighing(1), round(rng.uniform(0.2, 0.7), 2))


given_total.slip(
    "The masses are treated as independent. The entries off the diagonal affect both how much the "
    "reading varies and how each mass varies with it.",
    {"covariance.sum(axis=1)": "np.diag(covariance)", "covariance.sum()": "np.trace(covariance)"},
    cost=0.55,
)
given_total.slip(
    "The variance of the reading leaves out the covariances between the masses. Variances simply "
    "add only when the terms are uncorrelated.",
    {"covariance.sum()": "np.trace(covariance)"},
    cost=0.35,
)
given_total.slip(
    "The scale is trusted completely: its noise is missing from the variance of the reading.",
    {" + noise": ""},
    cost=0.35,
)
given_total.slip(
    "`noise` is squared, but it is a variance already.", {"noise": "noise**2"}, cost=0.2
)
given_total.slip(
    "The mean moves in proportion to the whole reading. A reading that is just what you expected "
    "should not move it at all.",
    {" - mean.sum()": ""},
    cost=0.35,
)
given_total.slip(
    "The covariance is that from before the weighing. The reading removes some of the uncertainty.",
    {" - np.outer(gain, link)": ""},
    cost=0.5,
)
given_total.slip(
    "One number is subtracted from every entry of the covariance. Between one-dimensional arrays, "
    "`@` is the inner product, whatever you transpose.",
    {"np.outer(gain, link)": "gain @ link"},
    cost=0.3,
)
given_total.slip(
    "The caller's arguments are overwritten: `+=` and `-=` change the existing array.",
    {"return mean + gain * surprise,": "mean += gain * surprise\n    return mean,"},
)
given_total.slip(
    "The surprise in the reading is shared equally among the birds. A bird whose mass varies more "
    "with the reading should take more of it.",
    {"gain * surprise": "surprise / len(mean)"},
    cost=0.45,
)
given_total.slip(
    "The means are rescaled so that they add up to the reading. How far each moves should depend "
    "on the covariances and on the noise.",
    {"mean + gain * surprise": "mean * reading / mean.sum()"},
    cost=0.5,
)
given_total.slip(
    "The covariance of a mass with the reading is taken to be its own variance. The reading also "
    "holds the other masses, with which it is correlated.",
    {"covariance.sum(axis=1)": "np.diag(covariance)"},
    cost=0.4,
)
given_total.slip(
    "The noise is counted once for each bird. There is one weighing, with one error.",
    {" + noise": " + len(mean) * noise"},
    cost=0.3,
)
given_total.slip(
    "The noise enters the covariance of each mass with the reading. The error of the scale is "
    "independent of the masses.",
    {"covariance.sum(axis=1)": "covariance.sum(axis=1) + noise"},
    cost=0.35,
)
given_total.slip(
    "What is subtracted from the covariance is divided by the variance of the reading twice. Check "
    "its units against those of a covariance.",
    {"np.outer(gain, link)": "np.outer(gain, gain)"},
    cost=0.3,
)


@given_total.mistake(
    "The code divides by zero when `noise` is 0. The new covariance then has no inverse, so work "
    "with the covariances of the masses and the reading, not with their inverses."
)
def _(mean: Array, covariance: Array, reading: float, noise: float) -> tuple[Array, Array]:
    precision = np.linalg.inv(covariance)
    new = np.linalg.inv(precision + 1 / noise)
    return new @ (precision @ mean + reading / noise), new


@given_total.alternative
def _(mean: Array, covariance: Array, reading: float, noise: float) -> tuple[Array, Array]:
    A = np.ones((1, len(mean)))
    G = covariance @ A.T @ np.linalg.inv(A @ covariance @ A.T + noise)
    rest = np.eye(len(mean)) - G @ A
    return rest @ mean + G[:, 0] * reading, rest @ covariance @ rest.T + noise * G @ G.T


@given_total.alternative
def _(mean: Array, covariance: Array, reading: float, noise: float) -> tuple[Array, Array]:
    # The reading is one more coordinate. Inverting the bordered precision matrix conditions on it.
    d, precision = len(mean), np.linalg.inv(covariance)
    inverse = np.linalg.inv(np.block([[precision, np.ones((d, 1))], [np.ones(d), -noise]]))
    return (inverse @ np.append(precision @ mean, reading))[:d], inverse[:d, :d]


@given_total.oracle
def _(mean: Array, covariance: Array, reading: float, noise: float) -> tuple[Array, Array]:
    from scipy.linalg import block_diag
    from statsmodels.regression.linear_model import GLS

    design = np.vstack([np.eye(len(mean)), np.ones(len(mean))])
    fit = GLS(np.append(mean, reading), design, sigma=block_diag(covariance, noise)).fit()
    return fit.params, fit.normalized_cov_params


# Mutants of the model solutions that no allowed input can tell from the original (model-labelled).
EQUIVALENT_MUTANTS = {
    "impose_independence: p_yz = joint.sum(axis=0)": "broadcasting restores the first axis",
    "impose_independence: p_yz = joint.sum(axis=0, keepdims=False)": "likewise",
    "given_total: cov_xr = covariance.sum(axis=0)": "a covariance matrix is symmetric",
}
