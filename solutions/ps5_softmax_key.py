"""The key of ps5_softmax: references, cases and known mistakes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import lib
from autograde.key import UNCHANGED, Array, Case, exercise

TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}
COARSE = 1e-3  # the atol for logits near 1000, of which float32 holds four decimal places

VALUES, EDGES, STABLE = "values", "edge cases", "numerical stability"
CHAPTER = "10_softmax"
FINITE_DIFFERENCES = ["lib.numerical_gradient", "scipy.approx_fprime", "scipy.differentiate"]

SUM_NOT_MEAN = "This is the sum over the samples; the exercise asks for the mean."
PENALISED_BIAS = "The biases are being penalised. The penalty applies to the weights only."
LOG_OF_SOFTMAX = (
    "When a class trails by far, the result is not finite. Look for the logarithm of a "
    "probability, which can underflow to 0 however carefully it is computed. Log-probabilities do "
    "not underflow."
)
WRONG_AXIS = (
    "The softmax runs down the columns, across the samples. It is the classes of one sample, along "
    "a row, whose probabilities sum to 1."
)
CLASSES_FROM_LABELS = (
    "It goes wrong when the last classes do not occur in `y`. Check where the number of classes "
    "comes from: the labels cannot tell you it, but the shape of another argument can."
)
GRADIENT_NOT_AVERAGED = (
    "`grad_Z` is n times too large. The loss is a mean, so each row of logits has only its share "
    "of the effect."
)
GRADIENT_NEGATED = (
    "`grad_Z` has the wrong sign. Where raising a logit lowers the loss, the derivative is "
    "negative."
)
LOSS_NOT_AVERAGED = "`loss` is the sum over the samples; the exercise asks for the mean."
LOSS_NEGATED = (
    "`loss` has the wrong sign. A logarithm of a probability is never positive, and a loss is "
    "never negative."
)
NAN_AT_1000 = (
    "For logits as large as 1000, the result has `nan`. Look for an exponential that overflows or "
    "underflows, and then meets a division or a product. You may use the stable softmax in `lib`."
)
BIAS_LEFT_OUT = "The logits leave out the biases `b`."
IN_PLACE = (
    "The function changes an array that it was given. An operator such as `-=`, or assigning to "
    "entries, writes into the caller's array, and giving that array another name does not copy "
    "it."
)


def logits(rng: Generator, n: int, K: int) -> Array:
    """Rows that are spread over -2 to 2, so that no probability is tiny and no two are alike."""
    places = rng.permuted(np.tile(np.arange(K), (n, 1)), axis=1) + rng.uniform(0.1, 0.9, (n, K))
    return (4 * places / K - 2).round(3)


def labels(rng: Generator, n: int, K: int) -> Array:
    """Labels that cover the first n classes, and all K of them if n allows."""
    return rng.permutation(np.arange(n) % K)


def problem(rng: Generator, n: int, d: int, K: int) -> tuple[Array, Array, Array, Array]:
    """Weights, biases, inputs and labels. No number is near 0, and no probability is tiny."""
    while True:
        W, b, X = (
            (rng.choice([-1, 1], shape) * rng.uniform(0.2, 1.3, shape)).round(3)
            for shape in [(d, K), (K,), (n, d)]
        )
        spreads = np.ptp(X @ W + b, axis=1)
        if W.min() < 0 < W.max() and np.ptp(b) > 0.3 and 0.3 < spreads.min() <= spreads.max() < 4:
            return W, b, X, labels(rng, n, K)


def confident(rng: Generator) -> tuple[Array, Array, Array, Array]:
    """Logits of about 1000, 0 and -1000, with right and wrong labels."""
    X = (np.array([[1], [1], [-1], [-1]]) * rng.uniform(9.7, 10, (4, 1))).round(3)
    return np.array([[100.0, 0, -100]]), logits(rng, 1, 3)[0], X, np.array([0, 2, 1, 2])


def subsets(rng: Generator, n: int, K: int) -> Array:
    """Booleans with at least two true and one false in each row, and a true in each column."""
    while True:
        rows = np.array([rng.permutation(K) < 2 + i % (K - 2) for i in range(n)])
        if rows.any(axis=0).all():
            return rows


def strength(rng: Generator) -> float:
    return round(rng.uniform(0.1, 0.4), 3)


def capped(result: Any, *arguments: object) -> Any:
    # Every epsilon caps the loss at a different height, so all of them get the same name.
    return "between 5 and 100" if isinstance(result, float) and 5 < result < 100 else result


# 1. Log-probabilities


@exercise(
    aspects={VALUES: 1.5, STABLE: 1, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-formula-overflows",
    forbidden=[
        "lib.softmax",
        "scipy.log_softmax",
        "scipy.softmax",
        "scipy.logsumexp",
        "sklearn.softmax",
    ],
)
def log_softmax(Z: Array) -> Array:
    S = Z - Z.max(axis=1, keepdims=True)
    totals = np.exp(S).sum(axis=1, keepdims=True)
    return S - np.log(totals)


@log_softmax.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "two samples and four classes", logits(rng, 2, 4))
    yield Case(VALUES, "as many samples as classes", logits(rng, 3, 3) + [[0], [3], [-3]])
    yield Case(VALUES, "a single sample", logits(rng, 1, 3))
    yield Case(VALUES, "equal logits", np.tile(logits(rng, 3, 2), 2))
    yield Case(STABLE, "logits near 1000", logits(rng, 2, 3) + 1000, atol=COARSE)
    apart = np.array([[1000], [-1000]])
    yield Case(STABLE, "rows that are 2000 apart", logits(rng, 2, 3) + apart, atol=COARSE)
    gaps = np.array([[0, -900, 0], [-900, 0, -900]])
    yield Case(STABLE, "gaps of about 900 within a row", logits(rng, 2, 3) + gaps, atol=COARSE)
    gaps = np.array([[1000, -1000, 1000], [-1000, 1000, -1000]])
    yield Case(STABLE, "gaps of about 2000 within a row", logits(rng, 2, 3) + gaps, atol=COARSE)


SHIFT, RESULT = "Z - Z.max(axis=1, keepdims=True)", "S - np.log(totals)"

log_softmax.slip(WRONG_AXIS, {"max(axis=1": "max(axis=0", "sum(axis=1": "sum(axis=0"}, cost=0.55)
log_softmax.slip(
    "The sum runs over the whole array, so all the samples share one unit of probability. Each "
    "row needs a total of its own.",
    {"sum(axis=1, keepdims=True)": "sum()"},
    cost=0.5,
)
log_softmax.slip(
    "The whole array is treated as one long row of logits. Each sample has a softmax of its own.",
    {SHIFT: "Z - Z.max()", "sum(axis=1, keepdims=True)": "sum()"},
    cost=0.55,
)
log_softmax.slip(
    "The rows' totals have shape (n,), and NumPy lines such an array up with the columns. Each "
    "has to meet its own row.",
    {"sum(axis=1, keepdims=True)": "sum(axis=1)"},
    cost=0.35,
)
log_softmax.slip(
    "The rows' largest logits have shape (n,), and NumPy lines such an array up with the columns. "
    "Each has to be subtracted from its own row.",
    {SHIFT: "Z - Z.max(axis=1)"},
    cost=0.35,
)
log_softmax.slip(
    "Both the largest logits and the totals have shape (n,), and NumPy lines such arrays up with "
    "the columns. Each entry has to meet its own row.",
    {SHIFT: "Z - Z.max(axis=1)", "sum(axis=1, keepdims=True)": "sum(axis=1)"},
    cost=0.4,
)
log_softmax.slip(
    "The logits are shifted inside the sum but not outside it. A shift cancels only if it is made "
    "in both places.",
    {"return S": "return Z"},
    cost=0.45,
)
log_softmax.slip(
    "The logits are shifted outside the sum but not inside it. A shift cancels only if it is made "
    "in both places.",
    {"np.exp(S)": "np.exp(Z)"},
    cost=0.45,
)
log_softmax.slip(
    "These are the probabilities. The exercise asks for their logarithms.",
    {RESULT: "np.exp(S) / totals"},
    cost=0.5,
)
log_softmax.slip(
    "The result has the wrong sign. The logarithm of a probability is never positive.",
    {RESULT: "np.log(totals) - S"},
    cost=0.35,
)
log_softmax.slip(
    "The total of the exponentials is subtracted as it is. Take the logarithm of the fraction on "
    "paper: what becomes of its denominator?",
    {"np.log(totals)": "totals"},
    cost=0.45,
)
log_softmax.slip(
    "One logarithm is divided by another. That is not the logarithm of a quotient.",
    {RESULT: "S / np.log(totals)"},
    cost=0.55,
)
log_softmax.slip(
    "The logarithm of the sum of exponentials is taken to be the sum of the logits. A logarithm "
    "does not pass through a sum.",
    {RESULT: "Z - Z.sum(axis=1, keepdims=True)"},
    cost=0.7,
)
log_softmax.slip(
    "The logits are only shifted, so the exponentials of a row do not sum to 1. The softmax also "
    "has a denominator.",
    {RESULT: "S"},
    cost=0.7,
)
log_softmax.slip(
    "For logits near 1000 the result is infinite, as it is when an exponential overflows. Adding "
    "one number to a whole row changes no probability, and you can use that freedom.",
    {SHIFT: "Z"},
)
log_softmax.slip(
    "For logits near 1000 the result is `nan`. Look for exponentials that overflow: infinity "
    "divided by infinity has no value. Chapter 10 shows how to keep them small.",
    {SHIFT: "Z", RESULT: "np.log(np.exp(S) / totals)"},
)
log_softmax.slip(
    "A row of very negative logits comes out infinite, because all its exponentials underflow. "
    "Check that every row, low or high, gets a shift that suits that row.",
    {SHIFT: "Z - Z.max()"},
)
log_softmax.slip(
    "A row whose logits are about 2000 apart comes out infinite. Check your shift: it must leave "
    "no exponent large and positive.",
    {SHIFT: "Z - Z.mean(axis=1, keepdims=True)"},
)
log_softmax.slip(LOG_OF_SOFTMAX, {RESULT: "np.log(np.exp(S) / totals)"})
log_softmax.slip(IN_PLACE, {f"S = {SHIFT}": "Z -= Z.max(axis=1, keepdims=True)\n    S = Z"})


@log_softmax.alternative
def _(Z: Array) -> Array:
    return Z - np.logaddexp.reduce(Z, axis=1)[:, None]


@log_softmax.alternative
def _(Z: Array) -> list[list[float]]:
    import math

    rows = []
    for z in Z.tolist():
        total = max(z) + math.log(sum(math.exp(value - max(z)) for value in z))
        rows.append([value - total for value in z])
    return rows


@log_softmax.oracle
def _(Z: Array) -> Array:
    from scipy import special

    return special.log_softmax(Z, axis=1)


# 2. The loss


@exercise(
    aspects={VALUES: 1.75, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#from-likelihood-to-loss",
    forbidden=["lib.loss", "lib.negative_log_likelihood", "sklearn.log_loss"],
)
def softmax_loss(W: Array, b: Array, X: Array, y: Array, l2: float) -> float:
    log_P = lib.softmax.log_softmax(X @ W + b)
    losses = -log_P[np.arange(len(y)), y]
    return np.mean(losses) + l2 * np.sum(W**2)


@softmax_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a small problem with no penalty", *problem(rng, 5, 2, 3), 0.0)
    yield Case(VALUES, "a small problem with a penalty", *problem(rng, 4, 2, 3), strength(rng))
    yield Case(VALUES, "a strong penalty", *problem(rng, 5, 3, 3), 1 + strength(rng))
    yield Case(EDGES, "classes that do not occur in y", *problem(rng, 2, 3, 4), 0.0)
    yield Case(EDGES, "a single sample", *problem(rng, 1, 2, 3), 0.0)
    yield Case(EDGES, "two classes and a single feature", *problem(rng, 3, 1, 2), 0.0)
    label = "confident mistakes, with logits of about ±1000"
    yield Case(STABLE, label, *confident(rng), 0.0, measure=capped)


LOG_P, PICKED = "lib.softmax.log_softmax(X @ W + b)", "log_P[np.arange(len(y)), y]"
SQUARES = "np.sum(W**2)"

softmax_loss.slip(SUM_NOT_MEAN, {"np.mean": "np.sum"}, cost=0.3)
softmax_loss.slip(
    "The first term has the wrong sign: this is the log-likelihood, and the loss is its negative.",
    {"-log_P": "log_P"},
    cost=0.4,
)
softmax_loss.slip(
    "Every label's column is taken from every row, as happens with a colon for the rows, which "
    "makes an n by n table. Each row should give only the entry of its own label.",
    {PICKED: "log_P[:, y]"},
    cost=0.5,
)
softmax_loss.slip(
    "The first term is K times too small. The mean runs over all n times K entries, but there are "
    "only n samples.",
    {PICKED: "log_P * np.eye(len(b))[y]"},
    cost=0.3,
)
softmax_loss.slip(
    "The loss uses the class that the model rates highest, so the labels have no effect. It "
    "should use each sample's true class.",
    {PICKED: "log_P.max(axis=1)"},
    cost=0.65,
)
softmax_loss.slip(
    "The loss averages the log-probabilities of all the classes, so the labels have no effect. "
    "Only each sample's true class should count.",
    {PICKED: "log_P"},
    cost=0.7,
)
softmax_loss.slip(
    "The first term averages probabilities. It should average their logarithms.",
    {LOG_P: "lib.softmax.softmax(X @ W + b)"},
    cost=0.5,
)
softmax_loss.slip(
    "The logits are used as if they were log-probabilities. They have not been through the "
    "softmax.",
    {LOG_P: "X @ W + b"},
    cost=0.7,
)
softmax_loss.slip(
    "The softmax is applied twice. `log_softmax` takes logits, not probabilities.",
    {LOG_P: "lib.softmax.log_softmax(lib.softmax.softmax(X @ W + b))"},
    cost=0.45,
)
softmax_loss.slip(WRONG_AXIS, {LOG_P: "lib.softmax.log_softmax((X @ W + b).T).T"}, cost=0.5)
softmax_loss.slip(BIAS_LEFT_OUT, {" + b": ""}, cost=0.3)
softmax_loss.slip(PENALISED_BIAS, {SQUARES: "(np.sum(W**2) + np.sum(b**2))"}, cost=0.25)
softmax_loss.slip("The penalty is missing: `l2` has no effect.", {SQUARES: "0"}, cost=0.35)
softmax_loss.slip(
    "The penalty is half of what it should be. Some books put a half in front of it, but this "
    "formula has none.",
    {SQUARES: "np.sum(W**2) / 2"},
    cost=0.2,
)
softmax_loss.slip(
    "The penalty is divided by the number of samples. Only the first term is a mean.",
    {SQUARES: "np.sum(W**2) / len(y)"},
    cost=0.25,
)
softmax_loss.slip(
    "The penalty averages the squared weights. The formula adds them up.",
    {SQUARES: "np.mean(W**2)"},
    cost=0.25,
)
softmax_loss.slip(
    "The penalty uses the length of the weights, where the formula has the square of that length.",
    {SQUARES: "np.linalg.norm(W)"},
    cost=0.25,
)
softmax_loss.slip(
    "The weights are added up and then squared, so those of opposite sign cancel in the penalty.",
    {SQUARES: "np.sum(W) ** 2"},
    cost=0.3,
)
softmax_loss.slip(LOG_OF_SOFTMAX, {LOG_P: "np.log(lib.softmax.softmax(X @ W + b))"})
softmax_loss.slip(
    "Confident mistakes cost far too little: a true class that trails by 2000 should cost about "
    "2000. Look for clipping, or a small number added to a probability, either of which caps the "
    "loss.",
    {LOG_P: "np.log(np.maximum(lib.softmax.softmax(X @ W + b), 1e-15))"},
)
softmax_loss.slip(
    "NAN_AT_1000",
    {LOG_P: "np.log(np.exp(X @ W + b) / np.exp(X @ W + b).sum(axis=1, keepdims=True))"},
)
softmax_loss.slip(CLASSES_FROM_LABELS, {PICKED: "np.sum(np.eye(y.max() + 1)[y] * log_P, axis=1)"})


@softmax_loss.alternative
def _(W: Array, b: Array, X: Array, y: Array, l2: float) -> float:
    from scipy.special import logsumexp

    total = sum(logsumexp(x @ W + b) - x @ W[:, k] - b[k] for x, k in zip(X, y, strict=True))
    return total / len(y) + l2 * np.linalg.norm(W) ** 2


@softmax_loss.alternative
def _(W: Array, b: Array, X: Array, y: Array, l2: float) -> float:
    H = lib.distributions.one_hot(y, W.shape[1])
    return l2 * np.trace(W.T @ W) - np.sum(H * lib.softmax.log_softmax(X @ W + b)) / len(X)


@softmax_loss.oracle
def _(W: Array, b: Array, X: Array, y: Array, l2: float) -> float:
    from scipy.special import softmax
    from sklearn.metrics import log_loss

    return log_loss(y, softmax(X @ W + b, axis=1)) + l2 * np.sum(W * W)


# 3. The gradient


@exercise(
    aspects={VALUES: 1.75, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#the-gradient",
    forbidden=["lib.gradient", *FINITE_DIFFERENCES],
    returns=["grad_W", "grad_b"],
)
def softmax_gradient(W: Array, b: Array, X: Array, y: Array, l2: float) -> tuple[Array, Array]:
    Z = X @ W + b
    P, H = lib.softmax.softmax(Z), np.eye(len(b))[y]
    R = P - H
    return X.T @ R / len(y) + 2 * l2 * W, R.mean(axis=0)


@softmax_gradient.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a small problem with no penalty", *problem(rng, 5, 2, 3), 0.0)
    yield Case(VALUES, "a small problem with a penalty", *problem(rng, 4, 2, 3), strength(rng))
    yield Case(VALUES, "a strong penalty", *problem(rng, 3, 3, 3), 1 + strength(rng))
    yield Case(EDGES, "classes that do not occur in y", *problem(rng, 2, 3, 4), 0.0)
    yield Case(EDGES, "a single sample and a single feature", *problem(rng, 1, 1, 3), 0.0)
    yield Case(EDGES, "two classes", *problem(rng, 3, 4, 2), 0.0)
    yield Case(STABLE, "logits of about ±1000", *confident(rng), 0.0, atol=COARSE)


softmax_gradient.slip(SUM_NOT_MEAN, {" / len(y)": "", "R.mean": "R.sum"}, cost=0.3)
softmax_gradient.slip(
    "In `grad_W`, the samples' contributions are added up. The loss is their mean.",
    {" / len(y)": ""},
    cost=0.25,
)
softmax_gradient.slip(
    "`grad_b` is a sum over the samples. The loss is their mean.", {"R.mean": "R.sum"}, cost=0.2
)
softmax_gradient.slip(
    "The residuals have the wrong sign, so they give the gradient of the log-likelihood. The loss "
    "is its negative.",
    {"P - H": "H - P"},
    cost=0.4,
)
softmax_gradient.slip(
    "The penalty's gradient lacks a factor. What is the derivative of a square?",
    {"2 * l2": "l2"},
    cost=0.2,
)
softmax_gradient.slip(
    "`grad_W` leaves out the penalty: `l2` has no effect on it.", {" + 2 * l2 * W": ""}, cost=0.3
)
softmax_gradient.slip(
    "The penalty's gradient is divided by the number of samples. Only the first term of the loss "
    "is a mean.",
    {"l2 * W": "l2 * W / len(y)"},
    cost=0.25,
)
softmax_gradient.slip(
    "Every weight gets the same number from the penalty. The derivative in one weight involves "
    "that weight alone.",
    {"l2 * W": "l2 * W.sum()"},
    cost=0.3,
)
softmax_gradient.slip(
    "The penalty itself is added to `grad_W`, where its derivative belongs.",
    {"2 * l2 * W": "l2 * np.sum(W**2)"},
    cost=0.35,
)
softmax_gradient.slip(PENALISED_BIAS, {"R.mean(axis=0)": "R.mean(axis=0) + 2 * l2 * b"}, cost=0.2)
softmax_gradient.slip(
    "`grad_b` is all zeros, with an entry for each sample, and it needs one for each class. If "
    "you average the residuals, check the axis: along a row they always add up to 0.",
    {"axis=0": "axis=1"},
    cost=0.35,
)
softmax_gradient.slip(
    "`grad_b` has a row for each sample. The samples share the biases, so their contributions "
    "have to be combined.",
    {"R.mean(axis=0)": "R / len(y)"},
    cost=0.3,
)
softmax_gradient.slip(
    "Only the true class of each sample has a residual. The other logits are in the softmax's "
    "denominator, so they affect the loss too.",
    {"P - H": "(P - 1) * H"},
    cost=0.6,
)
softmax_gradient.slip(
    "Every row has 1 subtracted in the column of every label, as happens with a colon for the "
    "rows. Pair each row with its own label.",
    {"R = P - H": "R = P\n    R[:, y] -= 1"},
    cost=0.5,
)
softmax_gradient.slip(
    "The labels' numbers are subtracted from the probabilities. A label names a column, and its "
    "size means nothing.",
    {"P - H": "P - y[:, None]"},
    cost=0.6,
)
softmax_gradient.slip(
    "The residuals are formed from the logits, which have not been through the softmax.",
    {"P - H": "Z - H"},
    cost=0.65,
)
softmax_gradient.slip(
    "The residuals are formed from log-probabilities. They need the probabilities themselves.",
    {"softmax.softmax": "softmax.log_softmax"},
    cost=0.45,
)
softmax_gradient.slip(
    "The residuals are formed from the predicted classes. The loss depends on the probabilities, "
    "and so does its gradient.",
    {"P - H": "np.eye(len(b))[Z.argmax(axis=1)] - H"},
    cost=0.65,
)
softmax_gradient.slip(WRONG_AXIS, {"softmax(Z)": "softmax(Z.T).T"}, cost=0.5)
softmax_gradient.slip(BIAS_LEFT_OUT, {"W + b": "W"}, cost=0.3)
softmax_gradient.slip(CLASSES_FROM_LABELS, {"len(b)": "y.max() + 1"})
softmax_gradient.slip(
    "NAN_AT_1000", {"lib.softmax.softmax(Z)": "np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)"}
)


@softmax_gradient.alternative
def _(W: Array, b: Array, X: Array, y: Array, l2: float) -> list[Array]:
    grad_W, grad_b = 2 * l2 * W, np.zeros(len(b))
    for x, k in zip(X, y, strict=True):
        r = lib.softmax.softmax(x @ W + b)
        r[k] -= 1
        grad_W += np.outer(x, r) / len(y)
        grad_b += r / len(y)
    return [grad_W, grad_b]


@softmax_gradient.alternative
def _(W: Array, b: Array, X: Array, y: Array, l2: float) -> tuple[Array, Array]:
    from scipy.special import softmax

    A = np.column_stack([X, np.ones(len(y))])
    observed = np.column_stack([A[y == k].sum(axis=0) for k in range(len(b))])
    G = (A.T @ softmax(A @ np.vstack([W, b]), axis=1) - observed) / len(y)
    return G[:-1] + 2 * l2 * W, G[-1]


@softmax_gradient.oracle
def _(W: Array, b: Array, X: Array, y: Array, l2: float) -> tuple[Array, Array]:
    G = lib.gradcheck.numerical_gradient(
        lambda V: lib.softmax.loss(V[:-1], V[-1], X, y, l2=l2), np.vstack([W, b])
    )
    return G[:-1], G[-1]


# 4. Label smoothing


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#from-likelihood-to-loss",
    transfer=True,
    forbidden=FINITE_DIFFERENCES,
    returns=["loss", "grad_Z"],
)
def smoothed_loss(Z: Array, y: Array, epsilon: float) -> tuple[float, Array]:
    n, K = Z.shape
    H = np.eye(K)[y]
    Q = (1 - epsilon) * H + epsilon / K
    log_P = lib.softmax.log_softmax(Z)
    return -np.sum(Q * log_P) / n, (np.exp(log_P) - Q) / n


@smoothed_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "three classes", logits(rng, 4, 3), labels(rng, 4, 3), strength(rng))
    yield Case(VALUES, "four classes", logits(rng, 4, 4), labels(rng, 4, 4), strength(rng))
    Z, y = logits(rng, 5, 3), labels(rng, 5, 3)
    yield Case(VALUES, "an epsilon above one half", Z, y, 0.5 + strength(rng))
    yield Case(EDGES, "an epsilon of 0", logits(rng, 4, 3), labels(rng, 4, 3), 0.0)
    yield Case(EDGES, "an epsilon of 1", logits(rng, 3, 2), labels(rng, 3, 2), 1.0)
    Z, y = logits(rng, 2, 4), labels(rng, 2, 4)
    yield Case(EDGES, "classes that do not occur in y", Z, y, strength(rng))
    yield Case(EDGES, "a single sample", logits(rng, 1, 3), np.array([2]), strength(rng))
    W, b, X, y = confident(rng)
    yield Case(STABLE, "logits of about ±1000", X @ W + b, y, strength(rng), atol=COARSE)


TARGETS, LOSS = "(1 - epsilon) * H + epsilon / K", "-np.sum(Q * log_P) / n"

smoothed_loss.slip(
    "The doubt is shared among the wrong classes only. The random label is drawn from all K "
    "classes, so it may also be the recorded one.",
    {TARGETS: "(1 - epsilon) * H + epsilon * (1 - H) / (K - 1)"},
    cost=0.3,
)
smoothed_loss.slip(
    "The probabilities of a sample's label sum to less than 1. The recorded class can be reached "
    "in two ways: by being kept, and by being drawn.",
    {TARGETS: "np.where(H, 1 - epsilon, epsilon / K)"},
    cost=0.35,
)
smoothed_loss.slip(
    "The probabilities of a sample's label sum to more than 1. The classes have to share "
    "`epsilon` between them.",
    {"epsilon / K": "epsilon"},
    cost=0.4,
)
smoothed_loss.slip(
    "The recorded class keeps its full weight although the label may be replaced, so the "
    "probabilities of a sample's label sum to more than 1.",
    {"(1 - epsilon) * H": "H"},
    cost=0.4,
)
smoothed_loss.slip(
    "The random class gets its full weight, whatever `epsilon` is. It is drawn only when the "
    "label is not kept.",
    {"epsilon / K": "1 / K"},
    cost=0.4,
)
smoothed_loss.slip(
    "The label is kept with probability `epsilon`. That is the probability that it is replaced.",
    {TARGETS: "epsilon * H + (1 - epsilon) / K"},
    cost=0.35,
)
smoothed_loss.slip(
    "`epsilon` is divided by the number of samples. It is the classes that share it.",
    {"epsilon / K": "epsilon / n"},
    cost=0.35,
)
smoothed_loss.slip("There is no smoothing: `epsilon` has no effect.", {TARGETS: "H"}, cost=0.8)
smoothed_loss.slip(
    "The loss counts only the case in which the label is kept. The expectation also has a term "
    "for each class that could replace it.",
    {LOSS: "-(1 - epsilon) * np.sum(H * log_P) / n"},
    cost=0.4,
)
smoothed_loss.slip(
    "The loss smooths the probability of the label, and then takes its logarithm. The exercise "
    "asks for the expectation of the cross-entropy, in which the logarithm comes first.",
    {LOSS: "-np.mean(np.log(np.sum(Q * np.exp(log_P), axis=1)))"},
    cost=0.4,
)
smoothed_loss.slip(
    "`grad_Z` is the gradient of the loss without smoothing. Differentiate the smoothed loss.",
    {"np.exp(log_P) - Q": "np.exp(log_P) - H"},
    cost=0.4,
)
smoothed_loss.slip(
    "`grad_Z` is formed from log-probabilities. Differentiating the log-sum-exp gives the "
    "probabilities themselves.",
    {"np.exp(log_P) - Q": "log_P - Q"},
    cost=0.35,
)
smoothed_loss.slip(
    "`grad_Z` is the derivative in the log-probabilities. The chain rule has one more link, since "
    "each logit moves all the log-probabilities of its row.",
    {"np.exp(log_P) - Q": "-Q"},
    cost=0.45,
)
smoothed_loss.slip(GRADIENT_NOT_AVERAGED, {"- Q) / n": "- Q)"}, cost=0.25)
smoothed_loss.slip(GRADIENT_NEGATED, {"np.exp(log_P) - Q": "Q - np.exp(log_P)"}, cost=0.3)
smoothed_loss.slip(LOSS_NOT_AVERAGED, {LOSS: "-np.sum(Q * log_P)"}, cost=0.2)
smoothed_loss.slip(LOSS_NEGATED, {"-np.sum": "np.sum"}, cost=0.25)
smoothed_loss.slip(
    "The loss is K times too small. Add over the classes, and average over the samples only.",
    {LOSS: "-np.mean(Q * log_P)"},
    cost=0.25,
)
smoothed_loss.slip(CLASSES_FROM_LABELS, {"n, K = Z.shape": "n, K = len(y), y.max() + 1"})
smoothed_loss.slip(LOG_OF_SOFTMAX, {"lib.softmax.log_softmax(Z)": "np.log(lib.softmax.softmax(Z))"})


@smoothed_loss.alternative
def _(Z: Array, y: Array, epsilon: float) -> tuple[float, Array]:
    n, K = Z.shape
    loss, grad = 0.0, np.zeros((n, K))
    for i, k in np.ndindex(n, K):
        chance = epsilon / K + (1 - epsilon) * (k == y[i])
        log_p = lib.softmax.log_softmax(Z[i])
        loss -= chance * log_p[k]
        grad[i] += chance * np.exp(log_p)
        grad[i, k] -= chance
    return loss / n, grad / n


@smoothed_loss.alternative
def _(Z: Array, y: Array, epsilon: float) -> tuple[float, Array]:
    from scipy.special import logsumexp, softmax

    rows = np.arange(len(y))
    grad = softmax(Z, axis=1) - epsilon / Z.shape[1]
    grad[rows, y] -= 1 - epsilon
    losses = logsumexp(Z, axis=1) - (1 - epsilon) * Z[rows, y] - epsilon * Z.mean(axis=1)
    return losses.mean(), grad / len(y)


@smoothed_loss.oracle
def _(Z: Array, y: Array, epsilon: float) -> tuple[float, Array]:
    from scipy.special import softmax
    from sklearn.metrics import log_loss

    def loss(Z: Array) -> float:
        P = softmax(Z, axis=1)
        return (1 - epsilon) * log_loss(y, P) - epsilon * np.log(P).mean()

    return loss(Z), lib.gradcheck.numerical_gradient(loss, Z)


# 5. Masked classes


@exercise(
    aspects={VALUES: 1.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#only-differences-matter",
    transfer=True,
)
def masked_softmax(Z: Array, allowed: Array) -> Array:
    if not allowed.any(axis=1).all():
        raise ValueError("A row allows no class.")
    S = np.where(allowed, Z, -np.inf)
    E = np.exp(S - S.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


@masked_softmax.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "three samples and four classes", logits(rng, 3, 4), subsets(rng, 3, 4))
    yield Case(VALUES, "as many samples as classes", logits(rng, 3, 3), subsets(rng, 3, 3))
    allowed = np.array([rng.permutation(4) < count for count in (1, 4, 2)])
    yield Case(EDGES, "rows that allow one class or all of them", logits(rng, 3, 4), allowed)
    allowed = np.tile(rng.permutation(3) < 2, (2, 1))
    yield Case(EDGES, "a class that no row allows", logits(rng, 2, 3), allowed)
    allowed = np.array([rng.permutation(3) < count for count in (2, 0, 3)])
    yield Case(EDGES, "a row that allows no class", logits(rng, 3, 3), allowed, raises=True)
    allowed = subsets(rng, 2, 4)
    Z = logits(rng, 2, 4) + np.where(allowed, -1000, 1000)
    yield Case(STABLE, "excluded classes that lead by about 2000", Z, allowed, atol=COARSE)
    # At this lead the exponential overflows, but that of its negative is not yet 0. So the case
    # tells infinity times 0 from 0 / 0, which both give `nan` on the case above.
    Z = logits(rng, 2, 4) + np.where(allowed, 0, 716)
    yield Case(STABLE, "excluded classes that lead by about 700", Z, allowed, atol=COARSE)
    Z = logits(rng, 2, 4) + np.array([[1000], [-1000]])
    yield Case(STABLE, "logits of about ±1000", Z, subsets(rng, 2, 4), atol=COARSE)


MASKED, POWERS = "np.where(allowed, Z, -np.inf)", "np.exp(S - S.max(axis=1, keepdims=True))"
RESULT = "E / E.sum(axis=1, keepdims=True)"

masked_softmax.slip(
    "The logits of the excluded classes are set to 0, but a logit of 0 is an ordinary score, and "
    "its class still gets some probability.",
    {MASKED: "Z * allowed"},
    cost=0.6,
)
masked_softmax.slip(
    "The excluded classes get 0 in the end, but each still adds to the denominator as a logit of "
    "0 would, so a row sums to less than 1.",
    {RESULT: "lib.softmax.softmax(Z * allowed) * allowed"},
    cost=0.55,
)
masked_softmax.slip(
    "The excluded classes get 0, but the others keep their old probabilities, so a row sums to "
    "less than 1. Conditioning also divides by the probability of what you were told.",
    {RESULT: "lib.softmax.softmax(Z) * allowed"},
    cost=0.55,
)
masked_softmax.slip(
    "The probabilities are divided by that of the event, but the excluded classes keep theirs, so "
    "a row sums to more than 1.",
    {RESULT: "np.exp(Z) / np.sum(np.exp(Z) * allowed, axis=1, keepdims=True)"},
    cost=0.5,
)
masked_softmax.slip(
    "The mask is the wrong way round. `True` marks a class that is still possible.",
    {"Z, -np.inf": "-np.inf, Z"},
    cost=0.4,
)
masked_softmax.slip(
    "`allowed` has no effect on the probabilities: this is the plain softmax.",
    {MASKED: "Z"},
    cost=0.85,
)
masked_softmax.slip(
    "The allowed classes get equal shares of what the excluded ones lose. Conditioning keeps the "
    "ratios between the allowed classes.",
    {
        f"return {RESULT}": (
            "P = lib.softmax.softmax(Z)\n"
            "    lost = np.sum(P * ~allowed, axis=1) / allowed.sum(axis=1)\n"
            "    return (P + lost[:, None]) * allowed"
        )
    },
    cost=0.65,
)
masked_softmax.slip(
    "The softmax is applied twice, the second time to probabilities. It takes logits, so it is no "
    "way to make probabilities sum to 1.",
    {MASKED: "np.where(allowed, lib.softmax.softmax(Z), -np.inf)"},
    cost=0.55,
)
masked_softmax.slip(
    "These are log-probabilities. The exercise asks for the probabilities.",
    {RESULT: "lib.softmax.log_softmax(S)"},
    cost=0.3,
)
# A `nan` on ordinary inputs says nothing about the rest of an answer, so it earns nothing.
masked_softmax.slip(
    "Every entry is `nan`, even for ordinary logits. Find the first line that makes one. Infinity "
    "times 0 is `nan`, also where the 0 is a `False` in a mask, and so are infinity minus "
    "infinity and 0 / 0.",
    {MASKED: "Z - np.inf * ~allowed"},
    cost=1,
)
masked_softmax.slip(
    "The logits that reach the softmax of `lib` are not all usable numbers. Print them. Infinity "
    "times 0 is `nan`, also where the 0 is a `False` in a mask.",
    {MASKED: "Z - np.inf * ~allowed", RESULT: "lib.softmax.softmax(S)"},
    cost=1,
)
masked_softmax.slip(
    "The result is `nan` when an excluded class leads by about 2000. Look for 0 / 0, or infinity "
    "times 0. Does an excluded class have a say in the shift, or in a first softmax? That can "
    "make all the allowed classes underflow.",
    {POWERS: "lib.softmax.softmax(Z) * allowed"},
)
masked_softmax.slip(
    "The result is `nan` when an excluded class leads by 700 or more. Look first for infinity "
    "times 0: the exponential of such a lead overflows, and multiplying by the mask afterwards "
    "cannot remove it. If nothing is infinite, look for 0 / 0.",
    {POWERS: "np.exp(Z - S.max(axis=1, keepdims=True)) * allowed"},
)
masked_softmax.slip(
    "An excluded class that leads by far gets `nan` where it should get 0. Look for infinity "
    "times 0, which is `nan`: a mask cannot remove an exponential that has overflowed.",
    {RESULT: "allowed * np.exp(Z - np.logaddexp.reduce(S, axis=1, keepdims=True))"},
)
masked_softmax.slip(
    "The result is `nan` when the allowed logits are near 1000 or -1000. Their exponentials "
    "overflow or underflow unless they get the same care as in any softmax.",
    {POWERS: "np.exp(S)"},
)
masked_softmax.slip(
    "The result is `nan` whenever a logit is very large, allowed or not. Look for an exponential "
    "that overflows: infinity times 0 is `nan`, and so is infinity divided by infinity.",
    {POWERS: "np.exp(Z) * allowed"},
)
masked_softmax.slip(
    "A row is `nan` when its allowed logits are near -1000. Look for 0 / 0, and at the shift that "
    "such a row gets: it has to bring one allowed logit up to about 0.",
    {"S.max(": "(Z * allowed).max("},
)
masked_softmax.slip(
    "When an excluded class leads by far, a row comes back as all zeros. Check whether the "
    "allowed classes underflow before they are divided by their total. A small number in the "
    "denominator hides that, and does not mend it.",
    {
        POWERS: "lib.softmax.softmax(Z) * allowed",
        "E.sum(axis=1, keepdims=True)": "(E.sum(axis=1, keepdims=True) + 1e-12)",
    },
)
masked_softmax.slip(
    "When the allowed logits are near -1000, the excluded classes get some probability. A logit "
    "that is merely low does not rule a class out.",
    {"-np.inf": "-1000"},
)
masked_softmax.slip(
    "A row that allows no class comes back as `nan`. No distribution fits it, so the function "
    "should raise `ValueError`, whatever the other rows hold.",
    {"allowed.any(axis=1).all()": "allowed.any()"},
)
masked_softmax.slip(IN_PLACE, {f"S = {MASKED}": "S = Z\n    S[~allowed] = -np.inf"})


@masked_softmax.alternative
def _(Z: Array, allowed: Array) -> Array:
    P = np.zeros(Z.shape)
    for i, keep in enumerate(allowed):
        if keep.sum() == 0:
            raise ValueError(f"row {i}")
        P[i, keep] = lib.softmax.softmax(Z[i, keep])
    return P


@masked_softmax.alternative
def _(Z: Array, allowed: Array) -> Array:
    from scipy.special import softmax

    if allowed.sum(axis=1).min() < 1:
        raise ValueError
    return softmax(Z - 1e9 * ~allowed, axis=1)


@masked_softmax.oracle
def _(Z: Array, allowed: Array) -> Array:
    from scipy.special import logsumexp

    return allowed * np.exp(Z - logsumexp(Z, axis=1, b=allowed, keepdims=True))


# 6. Labels that are sets


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-gradient",
    transfer=True,
    forbidden=FINITE_DIFFERENCES,
    returns=["loss", "grad_Z"],
)
def candidate_loss(Z: Array, candidates: Array) -> tuple[float, Array]:
    log_P = lib.softmax.log_softmax(Z)
    inside = np.where(candidates, log_P, -np.inf)
    log_mass = np.logaddexp.reduce(inside, axis=1)
    Q = lib.softmax.softmax(inside)
    return -float(np.mean(log_mass)), (np.exp(log_P) - Q) / len(Z)


@candidate_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "three samples and four classes", logits(rng, 3, 4), subsets(rng, 3, 4))
    yield Case(VALUES, "as many samples as classes", logits(rng, 3, 3), subsets(rng, 3, 3))
    one_each = np.eye(3, dtype=bool)[labels(rng, 4, 3)]
    yield Case(EDGES, "one candidate for each sample", logits(rng, 4, 3), one_each)
    candidates = np.array([rng.permutation(3) < count for count in (3, 2)])
    yield Case(EDGES, "a sample with every class as a candidate", logits(rng, 2, 3), candidates)
    yield Case(EDGES, "a single sample", logits(rng, 1, 3), candidates[1:])
    candidates = subsets(rng, 2, 4)
    Z = logits(rng, 2, 4) + np.where(candidates, -1000, 1000) * np.array([[1], [-1]])
    yield Case(STABLE, "candidates that trail or lead by about 2000", Z, candidates, atol=COARSE)


LOG_MASS, SHARES = "np.logaddexp.reduce(inside, axis=1)", "lib.softmax.softmax(inside)"
EVEN_SHARES = "candidates / candidates.sum(axis=1, keepdims=True)"

candidate_loss.slip(
    "The candidates' log-probabilities are added, which multiplies their probabilities. The true "
    "class is one candidate or another, not all of them at once.",
    {
        LOG_MASS: "np.sum(log_P * candidates, axis=1)",
        SHARES: "candidates",
        "np.exp(log_P)": "np.exp(log_P) * Q.sum(axis=1, keepdims=True)",
    },
    cost=0.7,
)
candidate_loss.slip(
    "This treats the loss as the mean of the candidates' losses, which asks the model to rate "
    "them all equally. The label says only that one of them is right. Find the probability of "
    "that event first.",
    {LOG_MASS: f"np.sum(log_P * {EVEN_SHARES}, axis=1)", SHARES: EVEN_SHARES},
    cost=0.65,
)
candidate_loss.slip(
    "Only the best candidate of each sample counts. The true class may be any of them, so each "
    "adds to the likelihood.",
    {LOG_MASS: "inside.max(axis=1)", SHARES: "np.eye(Z.shape[1])[inside.argmax(axis=1)]"},
    cost=0.65,
)
candidate_loss.slip(
    "The classes that are no candidates enter the candidates' sum with a logit of 0. That is an "
    "ordinary score, which does not rule a class out.",
    {"np.where(candidates, log_P, -np.inf)": "log_P - Z * ~candidates"},
    cost=0.5,
)
candidate_loss.slip(
    "The candidates' probabilities are averaged. The likelihood is the probability that any one "
    "of them is the true class.",
    {LOG_MASS: f"{LOG_MASS} - np.log(candidates.sum(axis=1))"},
    cost=0.3,
)
candidate_loss.slip(
    "The samples' likelihoods are averaged before the logarithm is taken. The loss is a mean of "
    "logarithms.",
    {"np.mean(log_mass)": "np.log(np.mean(np.exp(log_mass)))"},
    cost=0.35,
)
candidate_loss.slip(
    "`grad_Z` treats all of a sample's candidates alike. Their logits do not have equal effects "
    "on the loss: apply the chain rule to the logarithm of the sum.",
    {SHARES: EVEN_SHARES},
    cost=0.4,
)
candidate_loss.slip(
    "`grad_Z` treats every candidate as a true class in full. Adding one number to a row of "
    "logits changes nothing, so each row of the gradient must sum to 0.",
    {SHARES: "candidates"},
    cost=0.45,
)
candidate_loss.slip(
    "`grad_Z` is 0 for every candidate, although raising a candidate's logit lowers the loss. "
    "Check the derivative of the logarithm of the candidates' sum.",
    {SHARES: "np.exp(inside)"},
    cost=0.4,
)
candidate_loss.slip(
    "`grad_Z` is 0 for the classes that are no candidates. Their logits are in the softmax's "
    "denominator, so they affect the loss too.",
    {"(np.exp(log_P) - Q)": "(np.exp(inside) - Q)"},
    cost=0.35,
)
candidate_loss.slip(GRADIENT_NOT_AVERAGED, {" / len(Z)": ""}, cost=0.25)
candidate_loss.slip(GRADIENT_NEGATED, {"np.exp(log_P) - Q": "Q - np.exp(log_P)"}, cost=0.3)
candidate_loss.slip(LOSS_NOT_AVERAGED, {"np.mean": "np.sum"}, cost=0.2)
candidate_loss.slip(LOSS_NEGATED, {"-float": "float"}, cost=0.25)
candidate_loss.slip(
    "When all the candidates trail by far, the result is not finite. Check whether their "
    "probabilities underflow, so that their sum is 0. Its logarithm is an ordinary number, which "
    "you can reach without forming the sum.",
    {
        LOG_MASS: "np.log(np.exp(inside).sum(axis=1))",
        SHARES: "np.exp(inside) / np.exp(inside).sum(axis=1, keepdims=True)",
    },
)
candidate_loss.slip(
    "`grad_Z` has `nan` for a class that is no candidate and leads by far. Look for infinity "
    "times 0, which is `nan`: a mask cannot remove an exponential that has overflowed.",
    {SHARES: "candidates * np.exp(log_P - log_mass[:, None])"},
)
candidate_loss.slip(
    "`grad_Z` has a row of `nan` when all of a sample's candidates trail by far. Look for 0 / 0 "
    "after their probabilities underflow, or for infinity times 0 after an exponential overflows.",
    {SHARES: "np.exp(inside) / np.exp(inside).sum(axis=1, keepdims=True)"},
)
candidate_loss.slip(
    IN_PLACE, {f"Q = {SHARES}": "Z[~candidates] = -np.inf\n    Q = lib.softmax.softmax(Z)"}
)


@candidate_loss.alternative
def _(Z: Array, candidates: Array) -> tuple[float, Array]:
    from scipy.special import logsumexp, softmax

    loss, grad = 0.0, softmax(Z, axis=1)
    for i, keep in enumerate(candidates):
        loss += logsumexp(Z[i]) - logsumexp(Z[i, keep])
        grad[i, keep] -= softmax(Z[i, keep])
    return loss / len(Z), grad / len(Z)


@candidate_loss.alternative
def _(Z: Array, candidates: Array) -> tuple[float, Array]:
    def parts(S: Array) -> tuple[Array, Array]:
        top = S.max(axis=1, keepdims=True)
        total = np.exp(S - top).sum(axis=1, keepdims=True)
        return top + np.log(total), np.exp(S - top) / total

    (whole, P), (part, Q) = parts(Z), parts(Z + np.log(candidates.astype(float)))
    return float(np.mean(whole - part)), P / len(Z) - Q / len(Z)


@candidate_loss.oracle
def _(Z: Array, candidates: Array) -> tuple[float, Array]:
    from scipy.special import softmax

    def loss(Z: Array) -> float:
        return -np.log(np.sum(softmax(Z, axis=1) * candidates, axis=1)).mean()

    return loss(Z), lib.gradcheck.numerical_gradient(loss, Z)


# 7. Fitting a temperature


@exercise(
    aspects={VALUES: 2.5, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#temperature",
    transfer=True,
    forbidden=FINITE_DIFFERENCES,
)
def fit_temperature(Z: Array, y: Array, eta: float, steps: int) -> float:
    H, u = np.eye(Z.shape[1])[y], 0.0
    for _ in range(steps):
        S = Z / np.exp(u)
        slopes = np.sum((H - lib.softmax.softmax(S)) * S, axis=1)
        u = u - eta * np.mean(slopes)
    return np.exp(u)


@fit_temperature.cases
def _(rng: Generator) -> Iterator[Case]:
    def scored(n: int, K: int, lead: float) -> tuple[Array, Array]:
        """Logits whose true class gets a bonus. At ±3 it always comes first, or last."""
        y = labels(rng, n, K)
        return (rng.uniform(-1, 1, (n, K)) + lead * np.eye(K)[y]).round(3), y

    yield Case(VALUES, "a model that is too sure", *scored(4, 3, -3), strength(rng), 3)
    yield Case(VALUES, "a model that is too modest", *scored(4, 4, 3), strength(rng), 5)
    yield Case(VALUES, "twenty steps", *scored(6, 3, 1), strength(rng), 20)
    yield Case(EDGES, "a run of 0 steps", *scored(4, 3, 1), 0.1, 0)
    yield Case(EDGES, "a single step", *scored(3, 2, -3), 1.0, 1)
    yield Case(EDGES, "a single sample", *scored(1, 3, -3), strength(rng), 2)
    Z, y = scored(4, 3, -3)
    # The slope multiplies any rounding of the probabilities by 1000.
    yield Case(STABLE, "logits near 1000", Z + 1000, y, strength(rng), 3, rtol=5e-3)


STEP = "u - eta * np.mean(slopes)"

fit_temperature.slip(
    "This is u, the logarithm of the temperature. The exercise asks for the temperature.",
    {"return np.exp(u)": "return u"},
    cost=0.25,
)
fit_temperature.slip(
    "The steps go uphill. Check the signs in the chain rule: when u grows, the scaled logits "
    "shrink.",
    {"u - eta": "u + eta"},
    cost=0.45,
)
fit_temperature.slip(
    "The steps use the derivative in T, but they move u. The chain rule has one more link.",
    {"* S, axis": "* S / np.exp(u), axis"},
    cost=0.4,
)
fit_temperature.slip(
    "The derivative has the original logits where the scaled ones belong. The rate at which a "
    "scaled logit changes with u itself depends on the temperature.",
    {"* S, axis": "* Z, axis"},
    cost=0.35,
)
fit_temperature.slip(
    "The probabilities stay those of the original logits. Each step needs the probabilities at "
    "the current temperature.",
    {"softmax(S)": "softmax(Z)"},
    cost=0.45,
)
fit_temperature.slip(
    "Every step uses the derivative at T = 1. It has to be worked out again after each step.",
    {"Z / np.exp(u)": "Z"},
    cost=0.5,
)
fit_temperature.slip(
    "The logits are divided by the temperature again at every step, so the divisions pile up. "
    "Each step should start from the original logits.",
    {"S = Z": "S = Z = Z"},
    cost=0.4,
)
fit_temperature.slip(
    "The derivative covers the true class's logit only. The temperature also acts on every logit "
    "in the softmax's denominator.",
    {"(H - lib.softmax.softmax(S))": "H"},
    cost=0.6,
)
fit_temperature.slip(
    "Only the true class of each sample has a residual. The temperature moves the other logits "
    "too, and they affect the loss.",
    {"* S, axis": "* H * S, axis"},
    cost=0.55,
)
fit_temperature.slip(
    "The descent moves T itself. It should move u, by the derivative in u.",
    {STEP: "np.log(np.exp(u) - eta * np.mean(slopes) / np.exp(u))"},
    cost=0.45,
)
fit_temperature.slip(
    "The derivative in u is subtracted from T. It is u that should move, and T follows from it.",
    {STEP: "np.log(np.exp(u) - eta * np.mean(slopes))"},
    cost=0.4,
)
fit_temperature.slip(
    "The steps use the sum of the samples' derivatives, but the loss is their mean.",
    {"np.mean": "np.sum"},
    cost=0.3,
)
fit_temperature.slip(
    "The derivative is K times too small. Add over the classes, and average over the samples only.",
    {"np.sum": "np.mean"},
    cost=0.3,
)
fit_temperature.slip("The step size is 1, whatever `eta` is.", {"eta * ": ""}, cost=0.3)
fit_temperature.slip(
    "The result is that of one step fewer than was asked for. Count the updates, and check that "
    "what you return comes after the last one.",
    {"range(steps)": "range(steps - 1)"},
    cost=0.2,
)
fit_temperature.slip(
    "The descent takes one step too many.", {"range(steps)": "range(steps + 1)"}, cost=0.2
)
fit_temperature.slip(
    "The descent starts at u = 1. It is the temperature that should start at 1.",
    {"0.0": "1.0"},
    cost=0.25,
)
fit_temperature.slip(
    "This is the reciprocal of the temperature, as you get if the logits are multiplied by T. A "
    "high temperature should flatten the probabilities.",
    {"return np.exp(u)": "return np.exp(-u)"},
    cost=0.35,
)
fit_temperature.slip(
    "NAN_AT_1000", {"lib.softmax.softmax(S)": "np.exp(S) / np.exp(S).sum(axis=1, keepdims=True)"}
)


@fit_temperature.alternative
def _(Z: Array, y: Array, eta: float, steps: int) -> float:
    T = 1.0
    for _ in range(steps):
        surplus = 0.0
        for z, k in zip(Z, y, strict=True):
            surplus += np.average(z, weights=np.exp((z - max(z)) / T)) - z[k]
        T *= np.exp(eta * surplus / (T * len(y)))
    return T


@fit_temperature.alternative
def _(Z: Array, y: Array, eta: float, steps: int) -> float:
    def slope(u: Array) -> Array:
        W = np.exp(-u) * np.eye(Z.shape[1])
        return np.array(-np.sum(W * lib.softmax.gradient(W, np.zeros(len(W)), Z, y)[0]))

    return float(np.exp(lib.optimize.gradient_descent(slope, 0.0, eta=eta, steps=steps).final))


@fit_temperature.oracle
def _(Z: Array, y: Array, eta: float, steps: int) -> float:
    from scipy import special

    def loss(u: float) -> float:
        return -special.log_softmax(Z / np.exp(u), axis=1)[np.arange(len(y)), y].mean()

    u = 0.0
    for _ in range(steps):
        u -= eta * (loss(u + 1e-5) - loss(u - 1e-5)) / 2e-5
    return np.exp(u)


# 8. A reference class


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#only-differences-matter",
    transfer=True,
    forbidden=[*FINITE_DIFFERENCES, "statsmodels.MNLogit"],
    returns=["loss", "grad_V", "grad_c"],
)
def reference_loss(V: Array, c: Array, X: Array, y: Array, r: int) -> tuple[float, Array, Array]:
    log_P = lib.softmax.log_softmax(np.insert(X @ V + c, r, 0, axis=1))
    H = np.eye(len(c) + 1)[y]
    R = np.delete(np.exp(log_P) - H, r, axis=1)
    return -np.sum(H * log_P) / len(y), X.T @ R / len(y), R.mean(axis=0)


@reference_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    def reduced(n: int, d: int, K: int) -> tuple[Array, Array, Array, Array]:
        W, b, X, y = problem(rng, n, d, K)
        return W[:, 1:], b[1:], X, y

    yield Case(VALUES, "the first class as the reference", *reduced(5, 3, 3), 0)
    for r in (1, 2):
        yield Case(VALUES, "a middle class as the reference", *reduced(5, 2, 4), r)
    yield Case(VALUES, "the last class as the reference", *reduced(4, 2, 3), 2)
    for r in (0, 1):
        yield Case(EDGES, "two classes", *reduced(4, 2, 2), r)
    yield Case(EDGES, "a reference class that does not occur in y", *reduced(2, 2, 3), 2)
    yield Case(EDGES, "a single sample, of the reference class", *reduced(1, 2, 3), 0)


LOG_FULL = "lib.softmax.log_softmax(np.insert(X @ V + c, r, 0, axis=1))"
RESIDUALS = "np.delete(np.exp(log_P) - H, r, axis=1)"

reference_loss.slip(
    "The reference class is always class 0. It should be class `r`.",
    {"c, r, 0": "c, 0, 0", "H, r,": "H, 0,"},
    cost=0.45,
)
reference_loss.slip(
    "The reference class is always the last one. It should be class `r`.",
    {"c, r, 0": "c, len(c), 0", "H, r,": "H, -1,"},
    cost=0.45,
)
reference_loss.slip(
    "The reference class has the logit 1. Its logit is 0, and it is the exponential of that logit "
    "that is 1.",
    {"r, 0, axis": "r, 1, axis"},
    cost=0.35,
)
reference_loss.slip(
    "The gradients include the reference class. It has no parameters, so they should have the "
    "shapes of `V` and `c`.",
    {RESIDUALS: "np.exp(log_P) - H"},
    cost=0.3,
)
reference_loss.slip(
    "The gradients always leave out the first class. The class without parameters is class `r`.",
    {"H, r,": "H, 0,"},
    cost=0.3,
)
reference_loss.slip(
    "The gradients always leave out the last class. The class without parameters is class `r`.",
    {"H, r,": "H, -1,"},
    cost=0.3,
)
reference_loss.slip(
    "The gradient of the reference class has been subtracted from the others. That subtraction "
    "converts parameters, not gradients. Which logits does one column of `V` move?",
    {"np.exp(log_P) - H, r": "np.exp(log_P) - H - (np.exp(log_P) - H)[:, [r]], r"},
    cost=0.4,
)
reference_loss.slip(
    "In the gradients, the probabilities are shared among K − 1 classes only. The reference class "
    "has no parameters, yet it still takes its share.",
    {RESIDUALS: "lib.softmax.softmax(X @ V + c) - np.delete(H, r, axis=1)"},
    cost=0.4,
)
reference_loss.slip(
    "The softmax runs over K − 1 classes, and the reference class is left out altogether. A logit "
    "of 0 still gives a class a probability.",
    {LOG_FULL: "np.insert(lib.softmax.log_softmax(X @ V + c), r, 0, axis=1)"},
    cost=0.7,
)
reference_loss.slip(
    "The samples of the reference class add nothing to the gradients. Their loss depends on the "
    "other classes' logits, through the softmax's denominator.",
    {RESIDUALS: f"{RESIDUALS} * (y != r)[:, None]"},
    cost=0.4,
)
reference_loss.slip(
    "The samples of the reference class add nothing to the loss. Their logit is 0, but their "
    "log-probability is not.",
    {"H * log_P": "H * log_P * (y != r)[:, None]"},
    cost=0.3,
)
reference_loss.slip(
    "The gradients are sums over the samples, but the loss is a mean.",
    {"R / len(y)": "R", "R.mean": "R.sum"},
    cost=0.25,
)
reference_loss.slip(
    "`grad_c` is a sum over the samples, but the loss is a mean.", {"R.mean": "R.sum"}, cost=0.15
)
reference_loss.slip(
    "The gradients have the wrong sign, so they are those of the log-likelihood. The loss is its "
    "negative.",
    {"np.exp(log_P) - H": "H - np.exp(log_P)"},
    cost=0.35,
)
reference_loss.slip(LOSS_NOT_AVERAGED, {"log_P) / len(y)": "log_P)"}, cost=0.2)
reference_loss.slip(LOSS_NEGATED, {"-np.sum": "np.sum"}, cost=0.2)


@reference_loss.alternative
def _(V: Array, c: Array, X: Array, y: Array, r: int) -> tuple[float, Array, Array]:
    free = np.arange(len(c) + 1) != r
    W, b = np.zeros((len(V), len(free))), np.zeros(len(free))
    W[:, free], b[free] = V, c
    grad_W, grad_b = lib.softmax.gradient(W, b, X, y)
    return lib.softmax.loss(W, b, X, y), grad_W[:, free], grad_b[free]


@reference_loss.alternative
def _(V: Array, c: Array, X: Array, y: Array, r: int) -> tuple[float, Array, Array]:
    loss, grad_V, grad_c = 0.0, np.zeros(V.shape), np.zeros(len(c))
    for x, k in zip(X, y, strict=True):
        z = x @ V + c
        total = 1 + np.exp(z).sum()
        loss, residual = loss + np.log(total), np.exp(z) / total
        if k != r:
            column = k if k < r else k - 1
            loss -= z[column]
            residual[column] -= 1
        grad_V, grad_c = grad_V + np.outer(x, residual), grad_c + residual
    return loss / len(y), grad_V / len(y), grad_c / len(y)


@reference_loss.oracle
def _(V: Array, c: Array, X: Array, y: Array, r: int) -> tuple[float, Array, Array]:
    from statsmodels.discrete.discrete_model import MNLogit

    # Its reference is always class 0.
    model = MNLogit(np.where(y == r, 0, y + (y < r)), np.column_stack([X, np.ones(len(y))]))
    theta = np.vstack([V, c])
    G = -model.score(theta.ravel("F")).reshape(theta.shape, order="F") / len(y)
    return -model.loglike(theta.ravel("F")) / len(y), G[:-1], G[-1]


# 9. The distance to another decision


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-boundaries-are-straight",
    transfer=True,
)
def boundary_distance(W: Array, b: Array, X: Array) -> Array:
    Z = X @ W + b
    winners = Z.argmax(axis=1)
    leads = Z.max(axis=1, keepdims=True) - Z
    lengths = np.linalg.norm(W.T[winners, None] - W.T, axis=2)
    distances = leads / lengths
    distances[np.arange(len(X)), winners] = np.inf
    return distances.min(axis=1)


@boundary_distance.cases
def _(rng: Generator) -> Iterator[Case]:
    def classifier(n: int, d: int, K: int) -> tuple[Array, Array, Array, Array]:
        """Weight vectors that are well apart, biases, inputs, and the vectors' distances."""
        while True:
            W, b, X, _ = problem(rng, n, d, K)
            apart = np.linalg.norm(W.T[:, None] - W.T, axis=2)
            if np.min(apart + np.eye(K)) > 0.3:
                return W, b, X, apart

    while True:
        W, b, X, _ = classifier(5, 2, 3)
        if len(set(np.argmax(X @ W + b, axis=1))) == 3:  # every class wins somewhere
            break
    yield Case(VALUES, "three classes", W, b, X)
    while True:
        W, b, X, apart = classifier(3, 3, 4)
        z = X[0] @ W + b
        first, second, third, _ = np.argsort(-z)
        near, far = ((z[first] - z[k]) / apart[first, k] for k in (third, second))
        between_losers = (z[second] - z[third]) / apart[second, third]
        if between_losers + 0.1 < near < far - 0.1:
            break
    yield Case(VALUES, "an input whose nearest rival is not the runner-up", W, b, X)
    yield Case(EDGES, "two classes and a single input", *classifier(1, 4, 2)[:3])
    yield Case(EDGES, "a single feature", *classifier(4, 1, 2)[:3])
    W, X = classifier(1, 2, 3)[0], np.zeros((1, 2))
    yield Case(EDGES, "an input on a boundary", W, rng.permutation([1.0, 1.0, 0.0]), X)


LENGTHS, NEAREST = "np.linalg.norm(W.T[winners, None] - W.T, axis=2)", "distances.min(axis=1)"

boundary_distance.slip(
    "This is the lead of the largest logit, which is not yet a distance. Doubling `W` and `b` "
    "would double it, although no boundary would move.",
    {"leads / lengths": "leads"},
    cost=0.7,
)
boundary_distance.slip(
    "This is the lead of the largest probability, which is not a distance. The exercise asks how "
    "far the input has to move.",
    {NEAREST: "np.diff(np.sort(lib.softmax.softmax(Z)))[:, -1]"},
    cost=0.8,
)
boundary_distance.slip(
    "Only the class with the second largest logit is tried. A class that is further behind may "
    "catch up faster as the input moves.",
    {NEAREST: "distances[np.arange(len(X)), np.argsort(Z, axis=1)[:, -2]]"},
    cost=0.35,
)
boundary_distance.slip(
    "Every pair of classes is tried, but a tie between two classes that both trail changes no "
    "decision.",
    {
        f"return {NEAREST}": (
            "j, k = np.triu_indices(len(b), 1)\n"
            "    gaps = np.abs(Z[:, j] - Z[:, k]) / np.linalg.norm(W[:, j] - W[:, k], axis=0)\n"
            "    return gaps.min(axis=1)"
        )
    },
    cost=0.4,
)
boundary_distance.slip(
    "This is the distance to the farthest rival. The decision is in doubt as soon as any one of "
    "them ties.",
    {"np.inf": "-np.inf", "distances.min": "distances.max"},
    cost=0.4,
)
boundary_distance.slip(
    "This is the distance to the place where the winner's logit is 0, but nothing happens there. "
    "A decision changes where two logits are equal.",
    {NEAREST: "np.abs(Z.max(axis=1)) / np.linalg.norm(W, axis=0)[winners]"},
    cost=0.7,
)
boundary_distance.slip(
    "Each lead is measured against the winner's weight vector alone. When the input moves, the "
    "rival's logit changes too.",
    {LENGTHS: "np.linalg.norm(W, axis=0)[winners, None]"},
    cost=0.5,
)
boundary_distance.slip(
    "Each lead is measured against the rival's weight vector alone. When the input moves, the "
    "winner's logit changes too.",
    {LENGTHS: "np.linalg.norm(W, axis=0)"},
    cost=0.5,
)
boundary_distance.slip(
    "Every lead is measured against the size of the whole matrix `W`. How fast a lead shrinks "
    "depends only on the two classes concerned.",
    {LENGTHS: "np.linalg.norm(W)"},
    cost=0.55,
)
boundary_distance.slip(
    "The length of a vector is taken as the sum of its absolute entries. The exercise asks for "
    "Euclidean lengths.",
    {"axis=2": "ord=1, axis=2"},
    cost=0.3,
)
boundary_distance.slip(
    "A squared length stands where a length belongs. Doubling `W` and `b` moves no boundary, so "
    "it must leave your result as it is.",
    {"leads / lengths": "leads / lengths**2"},
    cost=0.35,
)
boundary_distance.slip(BIAS_LEFT_OUT, {" + b": ""}, cost=0.35)
boundary_distance.slip(
    "Every distance is `nan`. Find the first line that makes one. Comparing the winner with "
    "itself, for one, gives 0 / 0, and only the other classes are rivals.",
    {"    distances[np.arange(len(X)), winners] = np.inf\n": ""},
    cost=1,
)
boundary_distance.slip(
    "A rival that ties with the winner is skipped, although such an input is on a boundary "
    "already. Look at how you tell the winner from its rivals.",
    {"np.arange(len(X)), winners": "leads == 0"},
)


@boundary_distance.alternative
def _(W: Array, b: Array, X: Array) -> list[float]:
    found = []
    for x in X:
        k = np.argsort(x @ W + b)[-1]
        planes = [(W[:, k] - W[:, j], b[k] - b[j]) for j in range(len(b)) if j != k]
        found.append(min(abs(w @ x + offset) / np.sqrt(w @ w) for w, offset in planes))
    return found


@boundary_distance.alternative
def _(W: Array, b: Array, X: Array) -> Array:
    from scipy.spatial.distance import cdist

    log_P = lib.softmax.log_softmax(X @ W + b)
    log_odds = log_P.max(axis=1)[:, None] - log_P
    return np.nanmin(log_odds / cdist(W.T, W.T)[log_P.argmax(axis=1)], axis=1)


@boundary_distance.oracle
def _(W: Array, b: Array, X: Array) -> list[float]:
    from scipy.linalg import lstsq

    def shortest_move(z: Array, j: int) -> float:
        """The least-norm solution of the equation that makes class j tie with the winner."""
        k = z.argmax()
        return float(np.linalg.norm(lstsq([W[:, j] - W[:, k]], [z[k] - z[j]])[0]))

    return [min(shortest_move(z, j) for j in np.argsort(z)[:-1]) for z in X @ W + b]
