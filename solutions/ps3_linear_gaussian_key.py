"""The key of ps3_linear_gaussian: references, cases and known mistakes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

import lib
from autograde.key import UNCHANGED, Array, Case, exercise

VALUES, EDGES, STABLE = "values", "edge cases", "numerical stability"
CHAPTER = "05_linear_gaussian"
PACKAGES = ["sklearn", "statsmodels"]
TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}

CENTRED_IN_PLACE = (
    "The data are centred in place, so the caller's arrays have lost their means. An operator "
    "such as `-=` changes the array itself."
)
NO_BIAS = (
    "The fit is made with no bias, which forces it through the origin. `X` has no column of ones, "
    "so the bias needs a step of its own."
)
NOT_CENTRED = (
    "The data are not centred, so the weights are those of a line through the origin. They have "
    "to be fitted with the bias free to move."
)
INPUTS_NOT_CENTRED = (
    "The targets are centred, but the inputs are not. The bias drops out of the problem only when "
    "the inputs are measured from their means."
)
BIAS_OF_ZERO = (
    "The bias is 0, as it always is for centred data. The exercise asks for the bias of the data "
    "as they were given."
)
PENALTY_UNUSED = (
    "The result is that of plain least squares, whatever `l2` is. Follow the penalty through your "
    "derivation."
)
GRAND_MEAN = (
    "One mean is taken over the whole of `X`. Each column has a mean of its own: check the axis."
)
PENALISED_BIAS = (
    "The bias is being penalised, as the weight of a column of ones. The penalty applies to `w` "
    "only, so that adding a constant to every target changes no weight."
)
PENALTY_WITHOUT_N = (
    "The penalty is n times too weak. This is the fit for the *sum* of the squared errors plus "
    "the penalty, but this course adds the penalty to their *mean*."
)
PENALISED_BIAS_WITHOUT_N = (
    "There are two things to mend. The bias is being penalised, and the penalty is added to the "
    "*sum* of the squared errors where this course adds it to their *mean*."
)
PENALTY_EVERYWHERE = (
    "The penalty is added to every entry of a matrix, since a number is broadcast. The gradient "
    "of the penalty in one weight involves no other weight."
)


def inputs(rng: Generator, n: int, d: int) -> Array:
    """Columns with different means, which are well conditioned even beside a column of ones."""
    while True:
        X = (rng.normal(size=(n, d)) + np.linspace(1, -2, d)).round(2)
        if np.linalg.cond(np.column_stack([X, np.ones(n)])) < 30:
            return X


def problem(rng: Generator, n: int, d: int) -> tuple[Array, Array]:
    """Inputs, and noisy targets with a clear bias."""
    X = inputs(rng, n, d)
    return X, (X @ signed(rng, d) + rng.uniform(3, 6) + rng.normal(size=n)).round(2)


def signed(rng: Generator, d: int) -> Array:
    """Numbers of either sign that stay away from zero."""
    return (rng.choice([-1, 1], d) * rng.uniform(0.5, 2, d)).round(2)


def strength(rng: Generator) -> float:
    return round(rng.uniform(0.2, 0.8), 3)


def belief(rng: Generator, m: int) -> tuple[Array, Array, float]:
    """A mean, a diagonally dominant covariance with no zeros, and a noise variance far from 1."""
    upper = np.triu(signed(rng, m * m).reshape(m, m) / 4, 1)
    covariance = upper + upper.T + np.diag(rng.uniform(2, 4, m))
    return signed(rng, m), covariance.round(2), round(rng.uniform(1.5, 3), 2)


# 1. Least squares


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#solving-for-the-line",
    forbidden=["lib.fit_linear_gaussian", "scipy.linregress", *PACKAGES],
    returns=["w", "b"],
)
def least_squares(X: Array, y: Array) -> tuple[Array, float]:
    x_bar, y_bar = X.mean(axis=0), y.mean()
    A, t = X - x_bar, y - y_bar
    w = np.linalg.lstsq(A, t, rcond=None)[0]
    return w, y_bar - np.sum(x_bar * w)


@least_squares.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "two features", *problem(rng, 6, 2))
    yield Case(VALUES, "three features", *problem(rng, 8, 3))
    yield Case(EDGES, "a single feature", *problem(rng, 5, 1))
    yield Case(EDGES, "just enough samples", *problem(rng, 3, 2))
    X, y = problem(rng, 8, 2)
    yield Case(STABLE, "one feature a thousand times as large as another", X * [1000, 1], y)


LSTSQ = "np.linalg.lstsq(A, t, rcond=None)[0]"

least_squares.slip(NO_BIAS, {"X.mean(axis=0), y.mean()": "np.zeros(X.shape[1]), 0.0"}, cost=0.6)
least_squares.slip(
    "The bias is the mean target. That is the line's height at the mean input, and `b` is its "
    "height at the origin.",
    {" - np.sum(x_bar * w)": ""},
    cost=0.3,
)
least_squares.slip(
    "The bias has a wrong sign in it. Check that your line passes through the mean of the data.",
    {"y_bar - np.sum": "y_bar + np.sum"},
    cost=0.25,
)
least_squares.slip(GRAND_MEAN, {"X.mean(axis=0)": "X.mean()"}, cost=0.4)
least_squares.slip(
    "Each weight is fitted as if its column were the only one. The columns are correlated, so "
    "their weights have to be solved for together.",
    {LSTSQ: "t @ A / np.sum(A**2, axis=0)"},
    cost=0.65,
)
least_squares.slip(
    CENTRED_IN_PLACE, {"A, t = X - x_bar, y - y_bar": "X -= x_bar; A, t = X, y - y_bar"}
)
least_squares.slip(NOT_CENTRED, {"X - x_bar, y - y_bar": "X, y"}, cost=0.5)
least_squares.slip(INPUTS_NOT_CENTRED, {"X - x_bar, y - y_bar": "X, y - y_bar"}, cost=0.45)
least_squares.slip(BIAS_OF_ZERO, {"y_bar - np.sum(x_bar * w)": "0.0"}, cost=0.3)
least_squares.slip(
    "The weights are those of standardised columns. Convert them back to the units of `X`.",
    {"X - x_bar,": "(X - x_bar) / X.std(axis=0),"},
    cost=0.4,
)
least_squares.slip(
    "Two covariances are combined, but one divides by n and the other by n − 1, as `np.cov` does "
    "by default.",
    {LSTSQ: f"{LSTSQ} * (len(y) - 1) / len(y)"},
    cost=0.25,
)
least_squares.slip(
    "The bias has an entry for each feature. It is one number, to which all the features "
    "contribute together.",
    {"np.sum(x_bar * w)": "x_bar * w"},
    cost=0.3,
)
least_squares.slip(
    "The results have an extra axis, as when `y` is made into a column. `w` should have shape "
    "(d,), and `b` be a single number.",
    {"w, y_bar - np.sum(x_bar * w)": "w[:, None], y_bar - x_bar @ w[:, None]"},
    cost=0.25,
)


@least_squares.mistake(
    "The column of ones comes first, but the bias is read from the end of the solution. The "
    "solution's entries are in the order of the columns.",
    cost=0.35,
)
def _(X: Array, y: Array) -> tuple[Array, float]:
    theta = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y, rcond=None)[0]
    return theta[:-1], theta[-1]


@least_squares.mistake(
    "The column of ones comes last, but the bias is read from the front of the solution. The "
    "solution's entries are in the order of the columns.",
    cost=0.35,
)
def _(X: Array, y: Array) -> tuple[Array, float]:
    theta = np.linalg.lstsq(np.column_stack([X, np.ones(len(y))]), y, rcond=None)[0]
    return theta[1:], theta[0]


@least_squares.alternative
def _(X: Array, y: Array) -> tuple[Array, float]:
    Q, R = np.linalg.qr(np.column_stack([np.ones(len(y)), X]))
    theta = np.linalg.inv(R) @ Q.T @ y
    return theta[1:], theta[0]


@least_squares.alternative
def _(X: Array, y: Array) -> list[object]:
    *w, b = np.linalg.pinv(np.column_stack([X, np.ones(len(y))])) @ y
    return [w, b]


@least_squares.alternative
def _(X: Array, y: Array) -> tuple[Array, float]:
    from scipy.linalg import lstsq

    w = lstsq((X - X.mean(axis=0)) / X.std(axis=0), y)[0] / X.std(axis=0)
    return w, np.mean(y - X @ w)


@least_squares.alternative
def _(X: Array, y: Array) -> tuple[Array, float]:
    A = X - X.mean(axis=0)
    w = np.linalg.inv(A.T @ A) @ A.T @ y
    return w, np.mean(y - X @ w)


@least_squares.oracle
def _(X: Array, y: Array) -> tuple[Array, float]:
    from sklearn.linear_model import LinearRegression

    model = LinearRegression().fit(X, y)
    return model.coef_, model.intercept_


# 2. The noise


@exercise(
    aspects={VALUES: 1.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#how-large-is-the-noise",
    forbidden=PACKAGES,
    returns=["variance", "log_likelihood"],
)
def fit_noise(w: Array, b: float, X: Array, y: Array) -> tuple[float, float]:
    r = X @ w + b - y
    v = np.mean(r**2)
    terms = -np.log(2 * np.pi * v) / 2 - r**2 / (2 * v)
    return v, terms.sum()


@fit_noise.cases
def _(rng: Generator) -> Iterator[Case]:
    def line(n: int, d: int, size: float = 1) -> tuple[Array, float, Array, Array]:
        """Residuals that differ, whose mean is far from 0 and whose mean square is far from 1."""
        w, b = signed(rng, d), float(signed(rng, 1)[0])
        X = rng.normal(size=(n, d)).round(2)
        noise = rng.permutation(np.linspace(-1, 3, n)) * size * rng.uniform(1.5, 3)
        return w, b, X, (X @ w + b + noise).round(2)

    yield Case(VALUES, "a line that is not the best one", *line(6, 2))
    yield Case(VALUES, "a single feature", *line(5, 1))
    yield Case(VALUES, "a variance below 1", *line(7, 3, size=0.18))
    yield Case(STABLE, "a thousand samples", *line(1000, 1))


fit_noise.slip(
    "The variance divides by n − 1. The maximum-likelihood estimate makes no such correction.",
    {"np.mean(r**2)": "r @ r / (len(y) - 1)"},
    cost=0.25,
)
fit_noise.slip(
    "The variance subtracts the number of parameters from n. That removes the estimate's bias, "
    "but the result no longer maximises the likelihood.",
    {"np.mean(r**2)": "r @ r / (len(y) - len(w) - 1)"},
    cost=0.25,
)
fit_noise.slip(
    "The residuals are measured from their own mean, as `np.var` does. The model's noise has mean "
    "0, and only the best line's residuals are sure to average 0.",
    {"np.mean(r**2)": "np.var(r)"},
    cost=0.3,
)
fit_noise.slip(
    "The first number is the standard deviation. The exercise asks for the variance.",
    {"return v,": "return np.sqrt(v),"},
    cost=0.25,
)
fit_noise.slip(
    "The log-likelihood counts the normalising constant once. Every sample brings its own.",
    {"-np.log(2 * np.pi * v) / 2": "-np.log(2 * np.pi * v) / 2 / len(y)"},
    cost=0.3,
)
fit_noise.slip(
    "The log-likelihood holds only the normalising constants. The exponents do not vanish at the "
    "best variance, even though their sum is simple.",
    {" - r**2 / (2 * v)": ""},
    cost=0.3,
)
fit_noise.slip(
    "The log-likelihood leaves out the factor 2π of the normalising constant. The exercise asks "
    "for every constant.",
    {"2 * np.pi * v": "v"},
    cost=0.2,
)
fit_noise.slip(
    "The second number is a mean over the samples. The log-likelihood is their sum.",
    {"terms.sum()": "terms.mean()"},
    cost=0.25,
)
fit_noise.slip(
    "The second number has the wrong sign. The exercise asks for the log-likelihood, not for a "
    "loss.",
    {"terms.sum()": "-terms.sum()"},
    cost=0.25,
)
fit_noise.slip(
    "The density takes the variance for a standard deviation, and squares it.",
    {"np.pi * v": "np.pi * v**2", "(2 * v)": "(2 * v**2)"},
    cost=0.25,
)
fit_noise.slip(
    "The log-likelihood of a thousand samples is infinite, as when a product of that many factors "
    "leaves the range of floats. Take the logarithms first, then add.",
    {"terms.sum()": "np.log(np.prod(np.exp(terms)))"},
)
fit_noise.slip(
    "The caller's `y` is overwritten along the way. An operator such as `-=` changes the array "
    "itself.",
    {"r = X @ w + b - y": "y -= X @ w + b; r = y"},
)
fit_noise.slip(
    "The residuals leave out the bias, which is part of every prediction.",
    {"X @ w + b - y": "X @ w - y"},
    cost=0.35,
)
fit_noise.slip(
    "The line is fitted afresh. The exercise holds `w` and `b` fixed, even when they are not the "
    "best.",
    {"X @ w + b - y": "lib.regression.fit_linear_gaussian(X, y).predict(X) - y"},
    cost=0.5,
)
fit_noise.slip(
    "This is the variance of the targets. The noise is only what the line leaves unexplained.",
    {"np.mean(r**2)": "np.var(y)"},
    cost=0.55,
)
fit_noise.slip(
    "The variance is the sum of the squared residuals, so it grows with the number of samples.",
    {"np.mean(r**2)": "r @ r"},
    cost=0.35,
)
fit_noise.slip(
    "The normalising constant has lost its square root. What does a square root become under a "
    "logarithm?",
    {"np.pi * v) / 2": "np.pi * v)"},
    cost=0.25,
)
fit_noise.slip(
    "The normalising constant has the standard deviation where it needs the variance. Look at "
    "what stands under the square root in the density.",
    {"np.pi * v": "np.pi * np.sqrt(v)"},
    cost=0.25,
)
fit_noise.slip(
    "The log-likelihood is that for a noise variance of 1. It should be taken at the variance "
    "that you found.",
    {"2 * np.pi * v": "2 * np.pi", "(2 * v)": "2"},
    cost=0.35,
)


@fit_noise.alternative
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, float]:
    variance = sum((target - b - x.dot(w)) ** 2 for x, target in zip(X, y, strict=True)) / len(y)
    return variance, -len(y) * np.log(np.sqrt(2 * np.pi * np.e * variance))


@fit_noise.alternative
def _(w: Array, b: float, X: Array, y: Array) -> Array:
    noise = y - X @ w - b
    variance = noise.var() + noise.mean() ** 2
    return np.array([variance, lib.distributions.Gaussian(0, variance).log_prob(noise).sum()])


@fit_noise.oracle
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, float]:
    from scipy.stats import norm

    _, scale = norm.fit(y - X @ w - b, floc=0)
    return scale**2, norm.logpdf(y, X @ w + b, scale).sum()


# 3. Ridge


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#ridge-regression",
    forbidden=["lib.fit_linear_gaussian", *PACKAGES],
    returns=["w", "b"],
)
def ridge(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    n, d = X.shape
    x_bar, y_bar = X.mean(axis=0), y.mean()
    A, t = X - x_bar, y - y_bar
    w = np.linalg.solve(A.T @ A + n * l2 * np.eye(d), A.T @ t)
    return w, y_bar - np.sum(x_bar * w)


@ridge.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "no penalty", *problem(rng, 5, 2), 0.0)
    yield Case(VALUES, "a mild penalty", *problem(rng, 6, 2), strength(rng))
    yield Case(VALUES, "a strong penalty", *problem(rng, 7, 3), 2 + strength(rng))
    yield Case(EDGES, "a huge penalty", *problem(rng, 5, 2), 1000 * strength(rng))
    yield Case(EDGES, "a single feature", *problem(rng, 4, 1), strength(rng))
    yield Case(EDGES, "more features than samples", *problem(rng, 3, 4), strength(rng))
    X, y = problem(rng, 5, 2)
    X[:, 1] = 2
    yield Case(EDGES, "a constant column", X, y, strength(rng))


ridge.slip(PENALTY_WITHOUT_N, {"n * l2": "l2"}, cost=0.3)
ridge.slip(PENALTY_EVERYWHERE, {" * np.eye(d)": ""}, cost=0.35)
ridge.slip(
    "The penalty is twice too strong. Differentiating brings a factor 2 to the squared errors as "
    "well as to the penalty.",
    {"n * l2": "2 * n * l2"},
    cost=0.25,
)
ridge.slip(
    "The strength of the penalty has been squared. If you add rows to the data, remember that "
    "least squares will square whatever you put in them.",
    {"n * l2": "(n * l2) ** 2"},
    cost=0.25,
)
ridge.slip(NOT_CENTRED, {"X - x_bar, y - y_bar": "X, y"}, cost=0.5)
ridge.slip(INPUTS_NOT_CENTRED, {"X - x_bar, y - y_bar": "X, y - y_bar"}, cost=0.45)
ridge.slip(
    "The bias is that of the centred inputs. Convert it back to the inputs as they were given.",
    {" - np.sum(x_bar * w)": ""},
    cost=0.3,
)
ridge.slip(CENTRED_IN_PLACE, {"A, t = X - x_bar, y - y_bar": "X -= x_bar; A, t = X, y - y_bar"})
ridge.slip(
    PENALTY_UNUSED, {"np.linalg.solve(A.T @ A + n * l2 * np.eye(d), A.T @ t)": LSTSQ}, cost=0.75
)
ridge.slip(NO_BIAS, {"X.mean(axis=0), y.mean()": "np.zeros(d), 0.0"}, cost=0.55)
ridge.slip(BIAS_OF_ZERO, {"y_bar - np.sum(x_bar * w)": "0.0"}, cost=0.3)
ridge.slip(GRAND_MEAN, {"X.mean(axis=0)": "X.mean()"}, cost=0.4)
ridge.slip(
    "The penalty is divided by n. In this loss the factor 1/n belongs to the squared errors alone.",
    {"n * l2": "l2 / n"},
    cost=0.3,
)
ridge.slip(
    "The penalty is scaled by each column's spread, as when the columns are standardised first. "
    "The loss penalises the weights of `X` as it is given.",
    {"np.eye(d)": "np.diag(X.var(axis=0))"},
    cost=0.35,
)
ridge.slip(
    "The matrix on the left of the equations is a mean over the samples, but the vector on the "
    "right is a sum. Whatever you divide one side by, divide the other by too.",
    {"A.T @ A + n * l2": "A.T @ A / n + l2"},
    cost=0.4,
)


@ridge.mistake(PENALISED_BIAS, cost=0.4)
def _(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    A = np.column_stack([X, np.ones(len(y))])
    theta = np.linalg.solve(A.T @ A + len(y) * l2 * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


@ridge.mistake(PENALISED_BIAS_WITHOUT_N, cost=0.55)
def _(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    A = np.column_stack([X, np.ones(len(y))])
    theta = np.linalg.solve(A.T @ A + l2 * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


@ridge.mistake(
    "The least-squares weights are all shrunk by one factor. The penalty shrinks some directions "
    "more than others, so it has to enter the equations before you solve them.",
    cost=0.7,
)
def _(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=None)[0] / (1 + l2)
    return w, np.mean(y - X @ w)


@ridge.alternative
def _(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    n, d = X.shape
    A = np.column_stack([np.ones(n), X])
    theta = np.linalg.inv(A.T @ A / n + np.diag([0] + [l2] * d)) @ A.T @ y / n
    return theta[1:], theta[0]


@ridge.alternative
def _(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    n, d = X.shape
    A = np.block([[X, np.ones((n, 1))], [np.sqrt(n * l2) * np.eye(d), np.zeros((d, 1))]])
    theta = np.linalg.lstsq(A, np.append(y, np.zeros(d)), rcond=None)[0]
    return theta[:d], theta[d]


@ridge.oracle
def _(X: Array, y: Array, l2: float) -> tuple[Array, float]:
    from sklearn.linear_model import Ridge

    model = Ridge(alpha=len(y) * l2).fit(X, y)
    return model.coef_, model.intercept_


# 4. Unequal noise


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#from-likelihood-to-least-squares",
    transfer=True,
    forbidden=PACKAGES,
    returns=["w", "b"],
)
def fit_unequal_noise(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    trust = 1 / variances
    x_bar, y_bar = trust @ X / trust.sum(), trust @ y / trust.sum()
    A, t = X - x_bar, y - y_bar
    w = np.linalg.solve((A.T * trust) @ A, (A.T * trust) @ t)
    return w, y_bar - x_bar @ w


@fit_unequal_noise.cases
def _(rng: Generator) -> Iterator[Case]:
    def spread(n: int) -> Array:
        return rng.permutation(np.geomspace(0.3, 6, n) * rng.uniform(0.8, 1.2, n)).round(2)

    # Unequal weights worsen the conditioning, and float32 has to pass.
    loose = partial(Case, atol=1e-3)
    yield loose(VALUES, "equal variances", *problem(rng, 5, 2), np.full(5, strength(rng)))
    yield loose(VALUES, "two features", *problem(rng, 6, 2), spread(6))
    yield loose(VALUES, "three features", *problem(rng, 8, 3), spread(8))
    yield loose(EDGES, "a single feature", *problem(rng, 5, 1), spread(5))
    yield loose(EDGES, "just enough samples", *problem(rng, 3, 2), spread(3))
    X, y = problem(rng, 5, 2)
    X, y = np.vstack([X, signed(rng, 2)]), np.append(y, 500)
    yield loose(EDGES, "a wild target with a huge variance", X, y, np.append(spread(5), 1e6))


fit_unequal_noise.slip(
    "This is ordinary least squares. The variances differ, so they cannot be taken out of the "
    "log-likelihood's sum as one common factor.",
    {"1 / variances": "np.ones(len(y))"},
    cost=0.75,
)
fit_unequal_noise.slip(
    "The noisiest samples count the most. They should count the least.",
    {"1 / variances": "variances"},
    cost=0.5,
)
fit_unequal_noise.slip(
    "Noisy samples are discounted too little. Look at what stands beside the *squared* residual "
    "in the Gaussian's exponent.",
    {"1 / variances": "1 / np.sqrt(variances)"},
    cost=0.4,
)
fit_unequal_noise.slip(
    "Noisy samples are discounted too much, as if `variances` held standard deviations. If you "
    "rescale a row, remember that least squares will square the factor.",
    {"1 / variances": "1 / variances**2"},
    cost=0.35,
)
fit_unequal_noise.slip(
    "The data are centred on their plain means, but this line need not pass through those. Set "
    "the derivative in `b` to zero again, for the new loss.",
    {"trust @ X / trust.sum(), trust @ y / trust.sum()": "X.mean(axis=0), y.mean()"},
    cost=0.4,
)
fit_unequal_noise.slip(
    "The bias lets every sample count the same. Set the derivative in `b` to zero again, for the "
    "new loss.",
    {"y_bar - x_bar @ w": "np.mean(y - X @ w)"},
    cost=0.3,
)
fit_unequal_noise.slip(
    "The caller's data are rescaled or centred in place. An operator such as `/=` or `-=` changes "
    "the array itself.",
    {"A, t = X - x_bar, y - y_bar": "X -= x_bar; A, t = X, y - y_bar"},
)
fit_unequal_noise.slip(
    NO_BIAS,
    {"trust @ X / trust.sum(), trust @ y / trust.sum()": "np.zeros(X.shape[1]), 0.0"},
    cost=0.5,
)
fit_unequal_noise.slip(
    "The weighted means are divided by n. Test your means on equal values: the mean of several 5s "
    "must be 5, however much each counts.",
    {"X / trust.sum()": "X / len(y)", "y / trust.sum()": "y / len(y)"},
    cost=0.35,
)
fit_unequal_noise.slip(
    "The variances are used in the means, but not in the equations for the weights. They multiply "
    "every term of the loss.",
    {"(A.T * trust) @ A, (A.T * trust) @ t": "A.T @ A, A.T @ t"},
    cost=0.55,
)
fit_unequal_noise.slip(
    "The bias is the weighted mean of the targets. That is the line's height at the weighted mean "
    "input, and `b` is its height at the origin.",
    {"y_bar - x_bar @ w": "y_bar"},
    cost=0.3,
)


@fit_unequal_noise.mistake(
    "The inputs and targets are rescaled, but the bias is then fitted as usual. The bias is part "
    "of each residual, so whatever multiplies the residual multiplies the bias too.",
    cost=0.45,
)
def _(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    sd = np.sqrt(variances)
    model = lib.regression.fit_linear_gaussian(X / sd[:, None], y / sd)
    return model.w, model.b


@fit_unequal_noise.mistake(
    "Only the targets are rescaled, so the line is fitted to other data. The variance divides a "
    "whole squared residual, prediction and target alike.",
    cost=0.7,
)
def _(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    model = lib.regression.fit_linear_gaussian(X, y / variances)
    return model.w, model.b


@fit_unequal_noise.mistake(
    "The variances enter the matrix of the normal equations, but not their right-hand side. Both "
    "come from the same gradient.",
    cost=0.5,
)
def _(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    A = np.column_stack([X, np.ones(len(y))])
    theta = np.linalg.solve((A.T / variances) @ A, A.T @ y)
    return theta[:-1], theta[-1]


@fit_unequal_noise.alternative
def _(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    sd = np.sqrt(variances)
    A = np.column_stack([X, np.ones(len(y))]) / sd[:, None]
    theta = lib.regression.fit_linear_gaussian(A, y / sd, bias=False).w
    return theta[:-1], theta[-1]


@fit_unequal_noise.alternative
def _(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    left, right = np.zeros((X.shape[1] + 1,) * 2), np.zeros(X.shape[1] + 1)
    for x, target, variance in zip(X, y, variances, strict=True):
        row = np.append(1, x)
        left += np.outer(row, row) / variance
        right += row * target / variance
    theta = np.linalg.inv(left) @ right
    return theta[1:], theta[0]


@fit_unequal_noise.oracle
def _(X: Array, y: Array, variances: Array) -> tuple[Array, float]:
    from statsmodels.regression.linear_model import GLS

    theta = GLS(y, np.column_stack([X, np.ones(len(y))]), sigma=np.diag(variances)).fit().params
    return theta[:-1], theta[-1]


# 5. Several outputs


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#solving-for-the-line",
    transfer=True,
    forbidden=PACKAGES,
    returns=["W", "b", "Sigma"],
)
def fit_several_outputs(X: Array, Y: Array) -> tuple[Array, Array, Array]:
    x_bar, y_bar = X.mean(axis=0), Y.mean(axis=0)
    A, T = X - x_bar, Y - y_bar
    W = np.linalg.solve(A.T @ A, A.T @ T)
    R = A @ W - T
    return W, y_bar - x_bar @ W, R.T @ R / len(Y)


@fit_several_outputs.cases
def _(rng: Generator) -> Iterator[Case]:
    def outputs(n: int, d: int, K: int) -> tuple[Array, Array]:
        # Drawn together, so that no target is nearly determined by the other columns.
        table = inputs(rng, n, d + K)
        X, noise = table[:, :d].copy(), table[:, d:]
        return X, (X @ signed(rng, d * K).reshape(d, K) + noise + 3).round(2)

    yield Case(VALUES, "two features and three outputs", *outputs(8, 2, 3))
    yield Case(VALUES, "as many outputs as features", *outputs(7, 2, 2))
    yield Case(EDGES, "a single output", *outputs(5, 2, 1))
    yield Case(EDGES, "a single feature", *outputs(5, 1, 2))


COVARIANCE = "R.T @ R / len(Y)"

fit_several_outputs.slip(
    "The covariance divides by n − 1, as `np.cov` does by default. The maximum-likelihood "
    "estimate makes no such correction.",
    {COVARIANCE: "np.cov(R.T)"},
    cost=0.2,
)
fit_several_outputs.slip(
    "The covariance subtracts the number of parameters from n. That removes the estimate's bias, "
    "but the result no longer maximises the likelihood.",
    {COVARIANCE: "R.T @ R / (len(Y) - len(W) - 1)"},
    cost=0.2,
)
fit_several_outputs.slip(
    "The covariance has zeros off its diagonal. The noise in one output may be correlated with "
    "the noise in another.",
    {COVARIANCE: "np.diag(np.mean(R**2, axis=0))"},
    cost=0.3,
)
fit_several_outputs.slip(
    "This is the covariance of the targets. Part of their spread is explained by the inputs, and "
    "that part is not noise.",
    {COVARIANCE: "T.T @ T / len(Y)"},
    cost=0.35,
)
fit_several_outputs.slip(
    "The covariance is n times too large: it is a sum over the samples.",
    {COVARIANCE: "R.T @ R"},
    cost=0.25,
)
fit_several_outputs.slip(
    "The covariance has a row for each sample. It should have one for each output.",
    {COVARIANCE: "R @ R.T / len(Y)"},
    cost=0.3,
)
fit_several_outputs.slip(
    "With a single output the covariance comes back as a bare number, as it does from `np.cov`. "
    "It should still be a matrix, of shape (1, 1).",
    {COVARIANCE: "np.cov(R.T, bias=True)"},
)
fit_several_outputs.slip(
    "`W` is transposed. It should have a row for each feature and a column for each output.",
    {"return W,": "return W.T,"},
    cost=0.25,
)
fit_several_outputs.slip(
    "One mean is taken over the whole of `Y`. Each output has a mean of its own: check the axis.",
    {"Y.mean(axis=0)": "Y.mean()"},
    cost=0.35,
)
fit_several_outputs.slip(
    CENTRED_IN_PLACE, {"A, T = X - x_bar, Y - y_bar": "Y -= y_bar; A, T = X - x_bar, Y"}
)
fit_several_outputs.slip(
    NO_BIAS,
    {"X.mean(axis=0), Y.mean(axis=0)": "np.zeros(X.shape[1]), np.zeros(Y.shape[1])"},
    cost=0.55,
)
fit_several_outputs.slip(GRAND_MEAN, {"X.mean(axis=0)": "X.mean()"}, cost=0.4)
fit_several_outputs.slip(
    "The biases are the mean targets. Those are the predictions at the mean input, and `b` holds "
    "the predictions at the origin.",
    {"y_bar - x_bar @ W": "y_bar"},
    cost=0.2,
)
fit_several_outputs.slip(
    "The residuals in the covariance leave out the bias, which is part of every prediction.",
    {"A @ W - T": "X @ W - Y"},
    cost=0.3,
)
fit_several_outputs.slip(
    "All the outputs are given one common variance. Each has its own, and each pair has a "
    "covariance.",
    {COVARIANCE: "np.mean(R**2) * np.eye(Y.shape[1])"},
    cost=0.35,
)
fit_several_outputs.slip(
    "The covariance divides by the number of entries of `Y`. Each of its entries is a mean over "
    "the samples only.",
    {COVARIANCE: "R.T @ R / Y.size"},
    cost=0.2,
)
fit_several_outputs.slip(
    "This is the correlation matrix of the residuals. A covariance keeps the units of the outputs.",
    {COVARIANCE: "np.corrcoef(R.T)"},
    cost=0.3,
)


@fit_several_outputs.alternative
def _(X: Array, Y: Array) -> tuple[Array, list[float], Array]:
    models = [lib.regression.fit_linear_gaussian(X, y) for y in Y.T]
    noise = Y - np.column_stack([model.predict(X) for model in models])
    covariance = lib.distributions.MultivariateGaussian.fit(noise).covariance
    return np.column_stack([model.w for model in models]), [m.b for m in models], covariance


@fit_several_outputs.alternative
def _(X: Array, Y: Array) -> tuple[Array, Array, Array]:
    d, joint = X.shape[1], np.cov(np.hstack([X, Y]).T, bias=True)
    W = np.linalg.inv(joint[:d, :d]) @ joint[:d, d:]
    return W, np.mean(Y - X @ W, axis=0), joint[d:, d:] - joint[d:, :d] @ W


@fit_several_outputs.oracle
def _(X: Array, Y: Array) -> tuple[Array, Array, Array]:
    from sklearn.covariance import empirical_covariance
    from sklearn.linear_model import LinearRegression

    model = LinearRegression().fit(X, Y)
    return model.coef_.T, model.intercept_, empirical_covariance(Y - model.predict(X))


# 6. The hat matrix


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#ridge-regression",
    transfer=True,
    forbidden=PACKAGES,
)
def hat_matrix(X: Array, l2: float) -> Array:
    n, d = X.shape
    A = X - X.mean(axis=0)
    return A @ np.linalg.inv(A.T @ A + n * l2 * np.eye(d)) @ A.T + 1 / n


@hat_matrix.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "no penalty", inputs(rng, 5, 2), 0.0)
    yield Case(VALUES, "a mild penalty", inputs(rng, 4, 2), strength(rng))
    yield Case(VALUES, "a strong penalty", inputs(rng, 5, 3), 2 + strength(rng))
    yield Case(EDGES, "a huge penalty", inputs(rng, 4, 2), 1000 * strength(rng))
    yield Case(EDGES, "a single feature", inputs(rng, 4, 1), strength(rng))
    yield Case(EDGES, "more features than samples", inputs(rng, 3, 4), strength(rng))
    X = inputs(rng, 4, 2)
    X[:, 1] = 2
    yield Case(EDGES, "a constant column", X, strength(rng))


hat_matrix.slip(
    "This matrix gives the predictions minus the mean target. That mean depends on `y` too, so it "
    "has to be part of the matrix.",
    {" + 1 / n": ""},
    cost=0.4,
)
hat_matrix.slip(
    "This is the matrix of a fit with no bias. If every target is 1, ridge predicts 1 everywhere: "
    "test your matrix on that.",
    {"X - X.mean(axis=0)": "X", " + 1 / n": ""},
    cost=0.55,
)
hat_matrix.slip(
    "The bias's part adds the sum of the targets to each prediction, where it should add their "
    "mean.",
    {"1 / n": "1"},
    cost=0.3,
)
hat_matrix.slip(
    "The bias's part is on the diagonal only. Through the mean, every target affects every "
    "prediction.",
    {"1 / n": "np.eye(n) / n"},
    cost=0.35,
)
hat_matrix.slip(PENALTY_WITHOUT_N, {"n * l2": "l2"}, cost=0.3)
hat_matrix.slip(PENALTY_EVERYWHERE, {" * np.eye(d)": ""}, cost=0.35)
hat_matrix.slip(GRAND_MEAN, {"X.mean(axis=0)": "X.mean()"}, cost=0.4)
hat_matrix.slip(CENTRED_IN_PLACE, {"A = X - X.mean(axis=0)": "X -= X.mean(axis=0); A = X"})
hat_matrix.slip(
    PENALTY_UNUSED,
    {"np.linalg.inv(A.T @ A + n * l2 * np.eye(d))": "np.linalg.pinv(A.T @ A)"},
    cost=0.6,
)
hat_matrix.slip(
    "The mean target is added to a fit whose inputs are not centred. Ridge's weights come from "
    "the centred inputs.",
    {"X - X.mean(axis=0)": "X"},
    cost=0.45,
)
hat_matrix.slip(
    "The weights multiply the inputs as given, and then the mean target is added as if it were "
    "the bias. Ridge's bias has a second term.",
    {"return A @": "return X @"},
    cost=0.35,
)
hat_matrix.slip(
    "This matrix turns the targets into the weights. The hat matrix goes one step further, to the "
    "predictions.",
    {"return A @": "return", " + 1 / n": ""},
    cost=0.6,
)
hat_matrix.slip(
    "There are two things to mend. This is the matrix of a fit with no bias, and its penalty is "
    "added to the *sum* of the squared errors where this course adds it to their *mean*.",
    {"X - X.mean(axis=0)": "X", " + 1 / n": "", "n * l2": "l2"},
    cost=0.65,
)


@hat_matrix.mistake(PENALISED_BIAS, cost=0.4)
def _(X: Array, l2: float) -> Array:
    A = np.column_stack([X, np.ones(len(X))])
    return A @ np.linalg.solve(A.T @ A + len(X) * l2 * np.eye(A.shape[1]), A.T)


@hat_matrix.mistake(PENALISED_BIAS_WITHOUT_N, cost=0.55)
def _(X: Array, l2: float) -> Array:
    A = np.column_stack([X, np.ones(len(X))])
    return A @ np.linalg.solve(A.T @ A + l2 * np.eye(A.shape[1]), A.T)


@hat_matrix.alternative
def _(X: Array, l2: float) -> Array:
    fits = [lib.regression.fit_linear_gaussian(X, y, l2=l2) for y in np.eye(len(X))]
    return np.column_stack([fit.predict(X) for fit in fits])


@hat_matrix.alternative
def _(X: Array, l2: float) -> Array:
    n, d = X.shape
    A = np.column_stack([np.ones(n), X])
    return A @ np.linalg.inv(A.T @ A / n + np.diag([0] + [l2] * d)) @ A.T / n


@hat_matrix.alternative
def _(X: Array, l2: float) -> Array:
    U, s, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return (U * s**2 / (s**2 + len(X) * l2)) @ U.T + np.full((len(X), len(X)), 1 / len(X))


@hat_matrix.oracle
def _(X: Array, l2: float) -> Array:
    from sklearn.linear_model import Ridge

    return Ridge(alpha=len(X) * l2).fit(X, np.eye(len(X))).predict(X)


# 7. Leaving one out


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#too-many-features",
    transfer=True,
    forbidden=PACKAGES,
)
def leave_one_out(M: Array, y: Array) -> Array:
    own = M.diagonal()
    return (M @ y - y) / (1 - own)


@leave_one_out.cases
def _(rng: Generator) -> Iterator[Case]:
    def fitted(n: int, d: int, l2: float) -> tuple[Array, Array]:
        """A hat matrix whose diagonal stays well below 1, and targets."""
        while True:
            X, y = problem(rng, n, d)
            fits = [lib.regression.fit_linear_gaussian(X, unit, l2=l2) for unit in np.eye(n)]
            M = np.column_stack([fit.predict(X) for fit in fits])
            if M.diagonal().max() < 0.9:
                return M, y

    yield Case(VALUES, "a fit with no penalty", *fitted(7, 2, 0))
    yield Case(VALUES, "four samples", *fitted(4, 2, strength(rng)))
    yield Case(VALUES, "six samples", *fitted(6, 3, strength(rng)))
    yield Case(EDGES, "two samples", *fitted(2, 1, strength(rng)))
    yield Case(EDGES, "a fit that predicts the mean", np.full((4, 4), 1 / 4), problem(rng, 4, 1)[1])


leave_one_out.slip(
    "These are the training residuals. Each target still has a say in its own prediction.",
    {" / (1 - own)": ""},
    cost=0.8,
)
leave_one_out.slip(
    "The signs are reversed. In this course a residual is prediction minus truth.",
    {"M @ y - y": "y - M @ y"},
    cost=0.25,
)
leave_one_out.slip(
    "Dropping a target's term from its own prediction sets that target to 0, and a target of 0 "
    "still pulls on the fit. Which value would not pull at all?",
    {"(M @ y - y) / (1 - own)": "M @ y - own * y - y"},
    cost=0.65,
)
leave_one_out.slip(
    "These are smaller than the training residuals. A fit that has not seen a sample misses it by "
    "more, so check the last step of your algebra.",
    {" / (1 - own)": " * (1 - own)"},
    cost=0.45,
)
leave_one_out.slip(
    "These are the left-out predictions. The exercise asks for their residuals.",
    {"(1 - own)": "(1 - own) + y"},
    cost=0.25,
)
leave_one_out.slip(
    "The result is a matrix, because all of `M` is broadcast against a vector. Only one entry of "
    "each row ties a prediction to its own target.",
    {"M.diagonal()": "M"},
    cost=0.5,
)
leave_one_out.slip(
    "The target is replaced by the prediction of the *full* fit, which has seen it. It should be "
    "replaced by the left-out prediction, so the unknown stands on both sides of your equation.",
    {" / (1 - own)": " * (1 + own)"},
    cost=0.55,
)
leave_one_out.slip(
    "Every residual is enlarged by the same factor, from the mean of the diagonal. Each target "
    "has its own say in its own prediction.",
    {"M.diagonal()": "M.diagonal().mean()"},
    cost=0.5,
)
leave_one_out.slip(
    "The correction has a square root in it, as that of a standardised residual does. Your "
    "equation for the left-out prediction is linear, so no root can arise.",
    {"(1 - own)": "np.sqrt(1 - own)"},
    cost=0.45,
)
leave_one_out.slip(
    "The whole prediction is scaled up, with the sample's own target still in it. Check what "
    "remains on each side when you collect the unknown.",
    {"(M @ y - y) / (1 - own)": "M @ y / (1 - own) - y"},
    cost=0.5,
)
leave_one_out.slip(
    "The other targets are scaled up as if each sample had a say of 1/n in its own prediction. "
    "That holds only for a fit that predicts the mean.",
    {"(M @ y - y) / (1 - own)": "(M @ y - own * y) / (1 - 1 / len(y)) - y"},
    cost=0.65,
)
leave_one_out.slip(
    "This is one number, the mean squared left-out residual. The exercise asks for each residual, "
    "with its sign.",
    {"(M @ y - y) / (1 - own)": "np.mean(((M @ y - y) / (1 - own)) ** 2)"},
    cost=0.35,
)
leave_one_out.slip(
    "These are the training residuals, as truth minus prediction. Each target still has a say in "
    "its own prediction, and this course takes prediction minus truth.",
    {"(M @ y - y) / (1 - own)": "y - M @ y"},
    cost=0.8,
)


@leave_one_out.mistake(
    "The caller's `M` or `y` is overwritten along the way. Assigning to entries, as "
    "`np.fill_diagonal` does, changes the array itself."
)
def _(M: Array, y: Array) -> Array:
    np.fill_diagonal(M, 0)
    return M @ y / M.sum(axis=1) - y


@leave_one_out.alternative
def _(M: Array, y: Array) -> list[float]:
    return [np.average(np.delete(y, i), weights=np.delete(M[i], i)) - y[i] for i in range(len(y))]


@leave_one_out.alternative
def _(M: Array, y: Array) -> Array:
    to_residuals = np.eye(len(y)) - M
    return np.linalg.solve(np.diag(np.diag(to_residuals)), -to_residuals @ y)


@leave_one_out.oracle
def _(M: Array, y: Array) -> list[float]:
    from scipy.optimize import brentq

    def residual(shift: float, i: int) -> float:
        moved = y + shift * np.eye(len(y))[i]
        return M[i] @ moved - moved[i]

    return [brentq(residual, -1e4, 1e4, args=(i,)) for i in range(len(y))]


# 8. The posterior


@exercise(
    aspects={VALUES: 3, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-posterior-over-lines",
    transfer=True,
    forbidden=PACKAGES,
    returns=["mean", "covariance"],
)
def posterior(
    mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array
) -> tuple[Array, Array]:
    before = np.linalg.inv(Sigma)
    seen = Phi.T / variance
    after = before + seen @ Phi
    centre = np.linalg.solve(after, before @ mu + seen @ y)
    return centre, np.linalg.inv(after)


@posterior.cases
def _(rng: Generator) -> Iterator[Case]:
    standard = np.zeros(2), np.eye(2)
    yield Case(VALUES, "a standard Gaussian prior", *standard, strength(rng), *problem(rng, 4, 2))
    yield Case(VALUES, "two weights", *belief(rng, 2), *problem(rng, 5, 2))
    yield Case(VALUES, "as many samples as weights", *belief(rng, 3), *problem(rng, 3, 3))
    yield Case(EDGES, "one sample for three weights", *belief(rng, 3), *problem(rng, 1, 3))
    yield Case(EDGES, "a single weight", *belief(rng, 1), *problem(rng, 4, 1))


posterior.slip(
    "The mean is that for a prior centred on zero. Multiply out the prior's exponent: it has a "
    "term that is linear in the weights too.",
    {"before @ mu + ": ""},
    cost=0.3,
)
posterior.slip(
    "The second result is the inverse of the covariance. Look at which of the two stands in a "
    "Gaussian's exponent.",
    {"np.linalg.inv(after)": "after"},
    cost=0.3,
)
posterior.slip(
    "A wider prior pulls harder here, when it should pull less. Look at how `Sigma` enters the "
    "prior's exponent.",
    {"np.linalg.inv(Sigma)": "Sigma"},
    cost=0.45,
)
posterior.slip(
    "`Sigma` is inverted entry by entry. That is not the inverse of a matrix.",
    {"np.linalg.inv(Sigma)": "1 / Sigma"},
    cost=0.4,
)
posterior.slip(
    "The noise variance is not used. Noisier data should move the belief less.",
    {" / variance": ""},
    cost=0.4,
)
posterior.slip(
    "`variance` is squared, as if it were a standard deviation.",
    {"/ variance": "/ variance**2"},
    cost=0.25,
)
posterior.slip(
    "All the samples together count as much as one. The log-likelihood is a sum over the samples, "
    "not a mean.",
    {"/ variance": "/ variance / len(y)"},
    cost=0.35,
)
posterior.slip(
    "In the mean, the targets are not weighed against the noise. The noise variance affects every "
    "term of the log-likelihood's exponent.",
    {"seen @ y": "Phi.T @ y"},
    cost=0.3,
)
posterior.slip(
    "The caller's prior is overwritten along the way. An operator such as `+=` changes the array "
    "itself.",
    {"return centre,": "mu[:] = centre; return centre,"},
)
posterior.slip(
    "Only the diagonal of `Sigma` is used. The prior also says how the weights vary together.",
    {"np.linalg.inv(Sigma)": "np.diag(1 / np.diag(Sigma))"},
    cost=0.4,
)
posterior.slip(
    "The first result is the coefficient of the linear term. In a Gaussian's exponent, that is "
    "not yet the mean.",
    {"np.linalg.solve(after, before @ mu + seen @ y)": "before @ mu + seen @ y"},
    cost=0.35,
)
posterior.slip(
    "The prior mean enters the linear term on its own. In the prior's exponent it is multiplied "
    "by a matrix.",
    {"before @ mu": "mu"},
    cost=0.3,
)
posterior.slip(
    "The prior mean is added in full to the posterior mean. With enough data its influence must "
    "fade.",
    {"np.linalg.solve(after, before @ mu + seen @ y)": "mu + np.linalg.solve(after, seen @ y)"},
    cost=0.35,
)
posterior.slip(
    "The data count half as much as they should. The prior's exponent has a factor of one half, "
    "just as the likelihood's has.",
    {"/ variance": "/ (2 * variance)"},
    cost=0.25,
)
posterior.slip(
    "The features are centred, as for a fit with a separate bias. This model has none.",
    {"    before = ": "    Phi = Phi - Phi.mean(axis=0)\n    before = "},
    cost=0.45,
)


@posterior.mistake(
    "The prior is not used: this is what least squares alone says about the weights. The "
    "log-posterior has the prior's terms as well.",
    cost=0.75,
)
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> tuple[Array, Array]:
    inverse = np.linalg.pinv(Phi.T @ Phi)
    return inverse @ Phi.T @ y, variance * inverse


@posterior.alternative
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> tuple[Array, Array]:
    for phi, target in zip(Phi, y, strict=True):
        gain = Sigma @ phi / (phi @ Sigma @ phi + variance)
        mu, Sigma = mu + gain * (target - phi @ mu), Sigma - np.outer(gain, phi @ Sigma)
    return mu, Sigma


@posterior.alternative
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> tuple[Array, Array]:
    n, m = Phi.shape
    both = np.vstack([np.eye(m), Phi])
    covariance = both @ Sigma @ both.T + np.diag([0] * m + [variance] * n)
    joint = lib.distributions.MultivariateGaussian(both @ mu, covariance)
    given = joint.conditional(list(range(m, m + n)), y)
    return given.mean, given.covariance


@posterior.oracle
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> tuple[Array, Array]:
    from scipy.linalg import block_diag
    from statsmodels.regression.linear_model import GLS

    # The prior counts as one more noisy measurement of each weight.
    noise = block_diag(Sigma, variance * np.eye(len(y)))
    fit = GLS(np.append(mu, y), np.vstack([np.eye(len(mu)), Phi]), sigma=noise).fit()
    return fit.params, fit.normalized_cov_params


# 9. The predictive density


@exercise(
    aspects={VALUES: 2.25, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#the-posterior-over-lines",
    transfer=True,
    forbidden=PACKAGES,
)
def log_predictive(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> Array:
    doubt = np.diag(Phi @ Sigma @ Phi.T)
    v = doubt + variance
    logs = -np.log(2 * np.pi * v) / 2 - (y - Phi @ mu) ** 2 / (2 * v)
    return logs


@log_predictive.cases
def _(rng: Generator) -> Iterator[Case]:
    def new(n: int, m: int) -> tuple[Array, Array, float, Array, Array]:
        mu, Sigma, variance = belief(rng, m)
        Phi = signed(rng, n * m).reshape(n, m)
        return mu, Sigma, variance, Phi, (Phi @ mu + 1.5 * signed(rng, n)).round(2)

    mu, _, _, Phi, y = new(3, 2)
    narrow = np.diag(rng.uniform(0.02, 0.05, 2).round(3))
    yield Case(VALUES, "independent weights", mu, narrow, strength(rng) / 2, Phi, y)
    yield Case(VALUES, "two weights", *new(4, 2))
    yield Case(VALUES, "as many samples as weights", *new(3, 3))
    yield Case(EDGES, "a single sample", *new(1, 3))
    yield Case(EDGES, "a single weight", *new(3, 1))
    mu, Sigma, *rest = new(3, 2)
    yield Case(EDGES, "weights that are known exactly", mu, np.zeros_like(Sigma), *rest)
    # One target is near, since the tolerance on a far one would hide a wrong constant.
    *rest, Phi, y = new(4, 2)
    y[1:] += 1500 * signed(rng, 3)
    yield Case(STABLE, "targets hundreds of standard deviations away", *rest, Phi, y)


log_predictive.slip(
    "The noise is left out. Even with the weights known exactly, a target would scatter around "
    "its prediction.",
    {"doubt + variance": "doubt"},
    cost=0.5,
)
log_predictive.slip(
    "The weights are treated as exact: `Sigma` is not used. Doubt about them widens the "
    "distribution of the target.",
    {"doubt + variance": "variance"},
    cost=0.7,
)
log_predictive.slip(
    "Only the diagonal of `Sigma` is used. The weights are correlated, so their errors can add up "
    "or cancel in a prediction.",
    {"np.diag(Phi @ Sigma @ Phi.T)": "Phi**2 @ np.diag(Sigma)"},
    cost=0.4,
)
log_predictive.slip(
    "Two standard deviations are added. That is not how the spreads of independent terms combine.",
    {"doubt + variance": "(np.sqrt(doubt) + np.sqrt(variance)) ** 2"},
    cost=0.35,
)
log_predictive.slip(
    "The target's variance is used as its standard deviation. `scipy.stats.norm`, for one, "
    "expects a standard deviation.",
    {"doubt + variance": "(doubt + variance) ** 2"},
    cost=0.3,
)
log_predictive.slip(
    "The result is a matrix with an entry for each pair of samples. Each target is judged on its "
    "own, so only its own variance matters.",
    {"np.diag(Phi @ Sigma @ Phi.T)": "Phi @ Sigma @ Phi.T"},
    cost=0.4,
)
log_predictive.slip(
    "The factor 2π of the normalising constant is left out. The exercise asks for every constant.",
    {"2 * np.pi * v": "v"},
    cost=0.2,
)
log_predictive.slip(
    "The log-densities are added up. The exercise asks for one for each sample.",
    {"return logs": "return logs.sum()"},
    cost=0.25,
)
log_predictive.slip(
    "For a target far from its prediction the result is infinite, as when the density underflows "
    "to 0 before its logarithm is taken. Take the logarithm on paper, not in the code.",
    {"return logs": "return np.log(np.exp(logs))"},
)
log_predictive.slip(
    "`variance` is squared, as if it were the noise's standard deviation.",
    {"doubt + variance": "doubt + variance**2"},
    cost=0.25,
)
log_predictive.slip(
    "The doubt about the weights is in the exponent, but not in the normalising constant. A wider "
    "density has to be lower.",
    {"np.pi * v": "np.pi * variance"},
    cost=0.35,
)
log_predictive.slip(
    "Every sample gets the same variance, from the diagonal of `Sigma`. How much the doubt about "
    "a weight matters depends on the feature that it multiplies.",
    {"np.diag(Phi @ Sigma @ Phi.T)": "np.trace(Sigma)"},
    cost=0.55,
)
log_predictive.slip(
    "The inverse of `Sigma` is used, so more doubt about the weights gives a narrower prediction. "
    "The variance of a sum is built from covariances.",
    {"Phi @ Sigma @": "Phi @ np.linalg.inv(Sigma) @"},
    cost=0.45,
)
log_predictive.slip(
    "The normalising constant is left out. It depends on the variance, and so differs from sample "
    "to sample.",
    {"-np.log(2 * np.pi * v) / 2 - ": "-"},
    cost=0.45,
)
log_predictive.slip(
    "These are the densities. The exercise asks for their logarithms.",
    {"return logs": "return np.exp(logs)"},
    cost=0.35,
)


@log_predictive.alternative
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> list[float]:
    Gaussian = lib.distributions.Gaussian
    return [
        Gaussian(phi @ mu, phi @ Sigma @ phi + variance).log_prob([target])[0]
        for phi, target in zip(Phi, y, strict=True)
    ]


@log_predictive.alternative
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> Array:
    spreads, axes = np.linalg.eigh(Sigma)
    sd = np.sqrt((Phi @ axes) ** 2 @ spreads + variance)
    return -0.5 * ((Phi @ mu - y) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi))


@log_predictive.oracle
def _(mu: Array, Sigma: Array, variance: float, Phi: Array, y: Array) -> Array:
    from scipy.stats import norm
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    process = GaussianProcessRegressor(kernels.DotProduct(0) + kernels.WhiteKernel(variance))
    _, sd = process.predict(Phi @ np.linalg.cholesky(Sigma), return_std=True)
    return norm.logpdf(y, Phi @ mu, sd)


# Mutants of the model solutions that no allowed input can tell from the original (model-labelled).
CONSTANT = "centred columns are perpendicular to any constant that is added to the targets"
EQUIVALENT_MUTANTS = {
    "ridge: X_c, y_c = (X - x_mean, y + y_mean)": CONSTANT,
    "fit_several_outputs: W = np.linalg.solve(X_c.T @ X_c, X_c.T @ (Y + y_mean))": CONSTANT,
    "least_squares: w = np.linalg.solve(R, Q.T @ (y + y_mean))": CONSTANT,
}
