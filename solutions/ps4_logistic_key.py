"""The key of ps4_logistic: references, cases and known mistakes."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import lib
from autograde.key import UNCHANGED, Array, Case, exercise

VALUES, EDGES, STABLE = "values", "edge cases", "numerical stability"
CHAPTER = "08_logistic_regression"

TOLERANCE = {"rtol": 1e-4, "atol": 1e-5}

SUM_NOT_MEAN = "This is the sum over the samples; the exercise asks for the mean."
PENALISED_BIAS = "The bias is being penalised. The penalty applies to the weights only."
NO_BIAS = "The logits leave out the bias."
SATURATED_LOG = (
    "For large logits the loss is `nan`. Look for a step that becomes infinite there, such as the "
    "logarithm of a sigmoid that has rounded to 0 or 1. Work from the logit, without forming the "
    "probability."
)
INFINITE_LOSS = (
    "For a large logit the loss is infinite, although it should be about the size of the logit. An "
    "exponential overflows or rounds to 0 before its logarithm is taken. The two have to be "
    "computed as one step."
)
CAPPED_LOSS = (
    "A confident mistake costs far too little: a wrong logit of 1000 should cost about 1000. "
    "Clipping, or adding a tiny number inside the logarithm, caps that cost and gives a different "
    "loss."
)


def labels(rng: Generator, n: int) -> Array:
    """n labels, of which fewer than half are 1, unless n is below 3."""
    ones = rng.integers(2, (n + 1) // 2) if n > 4 else 1
    return rng.permutation(np.arange(n) < ones).astype(int)


def problem(rng: Generator, n: int = 6, d: int = 3) -> tuple[Array, float, Array, Array]:
    """Weights, a bias, inputs and labels. No logit is so large that an epsilon would matter."""
    w = (rng.uniform(0.4, 1.4, d) * rng.choice([-1, 1]) * (-1) ** np.arange(d)).round(3)
    b = round(float(rng.choice([-1, 1]) * rng.uniform(0.3, 1)), 3)
    z = 6 * (rng.permutation(n) + rng.uniform(0.1, 0.9, n)) / n - 3
    return w, b, with_logits(rng, w, b, z), labels(rng, n)


def with_logits(rng: Generator, w: Array, b: float, z: Array) -> Array:
    """Random inputs whose logits are `z`, to about three decimals."""
    X = rng.normal(size=(len(z), len(w)))
    return (X + np.outer(z - X @ w - b, w / (w @ w))).round(3)


def confident(rng: Generator) -> tuple[Array, float, Array, Array]:
    """Logits of up to ±1000, right and wrong for each class."""
    a, b, c = rng.uniform(9, 9.9, 3).round(3)
    X = np.array([[a], [9.995], [-10.005], [-b], [c]])
    return np.array([100.0]), 0.5, X, np.array([1, 0, 1, 0, 0])


def strength(rng: Generator) -> float:
    return round(rng.uniform(0.1, 0.9), 3)


# 1. The sigmoid


@exercise(
    aspects={VALUES: 1, STABLE: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-formula-overflows",
    forbidden=["lib.sigmoid", "lib.predict_proba", "scipy.expit", "scipy.logistic.cdf", "sklearn"],
)
def sigmoid(z: Array) -> Array:
    return np.exp(-np.logaddexp(0, -z))


@sigmoid.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "moderate logits", np.append(rng.uniform(0, 4, 4) * [1, -1, 1, -1], 0))
    yield Case(VALUES, "logits near zero", rng.uniform(0.1, 0.9, 2) * [1, -1])
    yield Case(VALUES, "a two-dimensional array", rng.normal(size=(2, 3)).round(3))
    yield Case(VALUES, "an array of integers", rng.integers(1, 6, 3) * [1, -1, 1])
    yield Case(STABLE, "logits of about ±1000", np.append(rng.uniform(750, 950), [1000, -1000]))
    tiny = np.append(rng.uniform([-60, -200], [-45, -100]), -300)
    yield Case(STABLE, "very negative logits", tiny, atol=0)


sigmoid.slip(
    "This falls as the logit rises. Check the sign in the exponent.", {"0, -z": "0, z"}, cost=0.45
)
sigmoid.slip(
    "For a large positive logit the result is `nan`. Look for an exponential that overflows there: "
    "infinity over infinity is `nan`, and so is infinity times 0.",
    {"np.exp(-np.logaddexp(0, -z))": "np.exp(z) / (1 + np.exp(z))"},
)
sigmoid.slip(
    "Tiny probabilities come out as exactly 0. Look for a step that loses them, such as a cut-off "
    "or the subtraction of two numbers near 1.",
    {"np.exp(-np.logaddexp(0, -z))": "1 - 1 / (1 + np.exp(z))"},
)
sigmoid.slip(
    "Integer logits give integer results, so the probabilities are cut off to 0. An array made to "
    "look like `z` inherits its type.",
    {"np.exp(-np.logaddexp(0, -z))": "np.exp(-np.logaddexp(0, -z)).astype(z.dtype)"},
    cost=0.2,
)
sigmoid.slip(
    "The results are above 1, so they are not probabilities: this is the denominator alone. "
    "Division comes before addition, unless brackets say otherwise.",
    {"np.exp(-np.logaddexp(0, -z))": "1 / 1 + np.exp(-z)"},
    cost=0.5,
)
sigmoid.slip(
    "A negative logit gives the same result as the positive one. If you work with the absolute "
    "value, the two signs need different formulas.",
    {"0, -z": "0, -np.abs(z)"},
    cost=0.45,
)
sigmoid.slip(
    "This is the softmax, which makes all the entries sum to 1. The sigmoid treats each entry by "
    "itself.",
    {"np.exp(-np.logaddexp(0, -z))": "np.exp(z) / np.exp(z).sum()"},
    cost=0.75,
)
sigmoid.slip(
    "A two-dimensional array comes back flattened. The result should have the shape of `z`.",
    {"0, -z": "0, -z.ravel()"},
    cost=0.2,
)
sigmoid.slip(
    "A whole array is used as one condition, as in an `if`. Its entries may have different signs, "
    "so the choice has to be made entry by entry.",
    {
        "np.exp(-np.logaddexp(0, -z))": (
            "1 / (1 + np.exp(-z)) if z >= 0 else np.exp(z) / (1 + np.exp(z))"
        )
    },
    cost=0.45,
)
sigmoid.slip(
    "The caller's `z` is changed. `*=` and assigning to entries write into the existing array.",
    {"return np.exp(-np.logaddexp(0, -z))": "z *= -1\n    return 1 / (1 + np.exp(z))"},
)


@sigmoid.alternative
def _(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))  # warns of an overflow, yet every value is right


@sigmoid.alternative
def _(z: Array) -> Array:
    p = np.empty(z.shape)
    for i in np.ndindex(z.shape):
        p[i] = 1 / (1 + np.exp(-z[i])) if z[i] > 0 else np.exp(z[i]) / (1 + np.exp(z[i]))
    return p


@sigmoid.oracle
def _(z: Array) -> Array:
    from scipy.special import expit

    return expit(z)


# 2. The loss


@exercise(
    aspects={VALUES: 1.75, STABLE: 1, UNCHANGED: 0.25},
    section=f"{CHAPTER}#from-likelihood-to-loss",
    forbidden=["lib.loss", "lib.cross_entropy", "lib.negative_log_likelihood", "sklearn"],
)
def logistic_loss(w: Array, b: float, X: Array, y: Array, l2: float) -> float:
    z = X @ w + b
    losses = np.logaddexp(0, z) - y * z
    return np.mean(losses) + l2 * np.sum(w**2)


def uncapped(loss: Any, *arguments: object) -> object:
    # Each choice of epsilon caps the loss at another height, so all of them get the same name.
    return "a positive number below 100" if np.ndim(loss) == 0 and 0 < loss < 100 else loss


@logistic_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a small problem with no penalty", *problem(rng), 0.0)
    yield Case(VALUES, "as many samples as features", *problem(rng, 4, 4), 0.0)
    yield Case(VALUES, "a small problem with a penalty", *problem(rng, 5, 3), strength(rng))
    yield Case(VALUES, "a strong penalty", *problem(rng, 7, 2), 1 + strength(rng))
    label = "confident mistakes, with logits of about ±1000"
    yield Case(STABLE, label, *confident(rng), 0.0, measure=uncapped)


TEXTBOOK = "p = {}\n    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)"
STABLE_LOSSES = "losses = np.logaddexp(0, z) - y * z"

logistic_loss.slip(SUM_NOT_MEAN, {"np.mean": "np.sum"}, cost=0.3)
logistic_loss.slip(
    "The first term has the wrong sign: this is the log-likelihood, and the loss is its negative.",
    {"np.mean": "-np.mean"},
    cost=0.4,
)
logistic_loss.slip(PENALISED_BIAS, {"np.sum(w**2)": "(np.sum(w**2) + b**2)"}, cost=0.2)
logistic_loss.slip(
    "The penalty uses the length of `w`. It should use the squared length.",
    {"np.sum(w**2)": "np.linalg.norm(w)"},
    cost=0.25,
)
logistic_loss.slip(
    "The penalty is half of what it should be. Some books write λ/2, but this course does not.",
    {"l2 *": "l2 / 2 *"},
    cost=0.2,
)
logistic_loss.slip(SATURATED_LOG, {STABLE_LOSSES: TEXTBOOK.format("1 / (1 + np.exp(-z))")})
logistic_loss.slip(INFINITE_LOSS, {"np.logaddexp(0, z)": "np.log(1 + np.exp(z))"})
logistic_loss.slip(
    CAPPED_LOSS, {STABLE_LOSSES: TEXTBOOK.format("np.clip(1 / (1 + np.exp(-z)), 1e-15, 1 - 1e-15)")}
)
logistic_loss.slip(
    "This is the formula for labels −1 and +1, but `y` holds 0 and 1, so class 0 costs the same "
    "whatever its logit.",
    {"np.logaddexp(0, z) - y * z": "np.logaddexp(0, -y * z)"},
    cost=0.5,
)
logistic_loss.slip(
    "The penalty is missing: `l2` has no effect.", {" + l2 * np.sum(w**2)": ""}, cost=0.3
)
logistic_loss.slip(
    "The penalty is divided by the number of samples. It stands outside the mean.",
    {"l2 *": "l2 / len(y) *"},
    cost=0.2,
)
logistic_loss.slip(
    "The penalty is divided by 2n, as some courses do. Here it is multiplied by λ and nothing "
    "else.",
    {"l2 *": "l2 / (2 * len(y)) *"},
    cost=0.25,
)
logistic_loss.slip(
    "Only the samples of class 1 cost anything. A sample of class 0 has a term of its own.",
    {"np.logaddexp(0, z) - y * z": "y * np.logaddexp(0, -z)"},
    cost=0.55,
)
logistic_loss.slip(
    "The two classes are swapped: each sample is charged for the probability of the label that it "
    "does not have.",
    {"y * z": "(1 - y) * z"},
    cost=0.45,
)
logistic_loss.slip(
    "Every label is paired with every logit. A column of shape (n, 1) and an array of shape (n,) "
    "combine into an n by n table, so check the shapes.",
    {"y * z": "y[:, None] * z"},
    cost=0.45,
)
logistic_loss.slip(
    "The result has one entry for each sample. The loss is a single number.",
    {"np.mean(losses)": "losses"},
    cost=0.45,
)
logistic_loss.slip(NO_BIAS, {" + b": ""}, cost=0.35)


@logistic_loss.alternative
def _(w: Array, b: float, X: Array, y: Array, l2: float) -> float:
    total = 0.0
    for x, label in zip(X[::-1], y[::-1], strict=True):
        margin = (x.dot(w) + b) * (1 if label else -1)
        total += max(0, -margin) + np.log1p(np.exp(-abs(margin)))
    return total / len(y) + l2 * w.dot(w)


@logistic_loss.alternative
def _(w: Array, b: float, X: Array, y: Array, l2: float) -> float:
    from scipy.special import log_expit

    z = X @ w + b
    return -(y @ log_expit(z) + (1 - y) @ log_expit(-z)) / len(y) + l2 * np.linalg.norm(w) ** 2


@logistic_loss.oracle
def _(w: Array, b: float, X: Array, y: Array, l2: float) -> float:
    from sklearn.metrics import log_loss

    return log_loss(y, 1 / (1 + np.exp(-X @ w - b))) + l2 * w @ w


# 3. The gradient


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#the-gradient",
    forbidden=["lib.gradient", "lib.numerical_gradient", "scipy.approx_fprime", "sklearn"],
    returns=["grad_w", "grad_b"],
)
def logistic_gradient(w: Array, b: float, X: Array, y: Array, l2: float) -> tuple[Array, float]:
    errors = lib.logistic.sigmoid(X @ w + b) - y
    return errors @ X / len(y) + 2 * l2 * w, errors.mean()


@logistic_gradient.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(VALUES, "a small problem with no penalty", *problem(rng), 0.0)
    yield Case(VALUES, "as many samples as features", *problem(rng, 4, 4), 0.0)
    yield Case(VALUES, "a small problem with a penalty", *problem(rng, 5, 3), strength(rng))
    yield Case(VALUES, "a strong penalty", *problem(rng, 7, 2), 1 + strength(rng))
    yield Case(EDGES, "a single sample", *problem(rng, 1, 3), strength(rng))
    yield Case(EDGES, "a single feature", *problem(rng, 5, 1), 0.0)


logistic_gradient.slip(SUM_NOT_MEAN, {" / len(y)": "", "errors.mean()": "errors.sum()"}, cost=0.3)
logistic_gradient.slip(
    "The residual has the wrong sign, so this is the gradient of the log-likelihood. The loss has "
    "prediction minus truth.",
    {"lib.logistic.sigmoid(X @ w + b) - y": "y - lib.logistic.sigmoid(X @ w + b)"},
    cost=0.45,
)
logistic_gradient.slip(
    "The penalty's gradient lacks a factor. What is the derivative of a square?",
    {"2 * l2": "l2"},
    cost=0.2,
)
logistic_gradient.slip(PENALISED_BIAS, {"errors.mean()": "errors.mean() + 2 * l2 * b"}, cost=0.2)
logistic_gradient.slip(
    "The derivative in `b` is a sum over the samples. The loss is a mean, and so is its "
    "derivative.",
    {"errors.mean()": "errors.sum()"},
    cost=0.2,
)
logistic_gradient.slip(
    "The residual uses the logit. It should use the probability.",
    {"lib.logistic.sigmoid(X @ w + b)": "X @ w + b"},
    cost=0.6,
)
logistic_gradient.slip(
    "The penalty's part of the gradient is missing: `l2` has no effect.",
    {" + 2 * l2 * w": ""},
    cost=0.3,
)
logistic_gradient.slip(
    "The penalty's gradient is divided by the number of samples. The penalty stands outside the "
    "mean.",
    {"2 * l2 * w": "2 * l2 * w / len(y)"},
    cost=0.2,
)
logistic_gradient.slip(
    "This is the gradient of a penalty that is divided by 2n, as in some courses. Differentiate "
    "the penalty of exercise 2.",
    {"2 * l2 * w": "l2 * w / len(y)"},
    cost=0.25,
)
logistic_gradient.slip(
    "The penalty itself is added to every entry of the gradient. It has to be differentiated, for "
    "each weight in turn.",
    {"2 * l2 * w": "l2 * (w @ w)"},
    cost=0.35,
)
logistic_gradient.slip(
    "The residual is multiplied by the slope of the sigmoid. In the cross-entropy, the derivative "
    "of the logarithm cancels that factor.",
    {
        "errors = lib.logistic.sigmoid(X @ w + b) - y": (
            "p = lib.logistic.sigmoid(X @ w + b)\n    errors = (p - y) * p * (1 - p)"
        )
    },
    cost=0.55,
)
logistic_gradient.slip(
    "The residual uses the predicted label, 0 or 1. The loss depends on the probability.",
    {"lib.logistic.sigmoid(X @ w + b)": "(X @ w + b > 0)"},
    cost=0.6,
)
logistic_gradient.slip(
    "`grad_b` is an array with one entry. It should be a single number.",
    {"errors.mean()": "errors.mean(keepdims=True)"},
    cost=0.1,
)


@logistic_gradient.alternative
def _(w: Array, b: float, X: Array, y: Array, l2: float) -> list[object]:
    grad_w, grad_b = 2 * l2 * w, 0.0
    for x, label in zip(X, y, strict=True):
        share = (1 / (1 + np.exp(-x @ w - b)) - label) / len(y)
        grad_w, grad_b = grad_w + share * x, grad_b + share
    return [list(grad_w), grad_b]


@logistic_gradient.alternative
def _(w: Array, b: float, X: Array, y: Array, l2: float) -> tuple[Array, float]:
    s, A = 2 * y - 1, np.column_stack([X, np.ones(len(y))])
    g = np.mean(-(s / (1 + np.exp(s * (A @ np.append(w, b)))))[:, None] * A, axis=0)
    return g[:-1] + 2 * l2 * w, g[-1]


@logistic_gradient.oracle
def _(w: Array, b: float, X: Array, y: Array, l2: float) -> tuple[Array, float]:
    g = lib.gradcheck.numerical_gradient(
        lambda v: lib.logistic.loss(v[:-1], v[-1], X, y, l2=l2), np.append(w, b)
    )
    return g[:-1], g[-1]


# 4. Decisions


@exercise(
    aspects={VALUES: 1.25, EDGES: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#still-a-linear-classifier",
    forbidden=["lib.predict", "sklearn"],
)
def predict(w: Array, b: float, X: Array, threshold: float) -> Array:
    p = lib.logistic.sigmoid(X @ w + b)
    return (p > threshold).astype(int)


@predict.cases
def _(rng: Generator) -> Iterator[Case]:
    thresholds = {
        "of 0.5": 0.5,
        "above 0.5": round(rng.uniform(0.75, 0.85), 2),
        "below 0.5": round(rng.uniform(0.25, 0.35), 2),
        "near 1": round(rng.uniform(0.98, 0.99), 3),
        "near 0": round(rng.uniform(0.01, 0.02), 3),
    }
    for where, threshold in thresholds.items():
        w, b, _, _ = problem(rng, d=2)
        # Logits just beside each place where a wrong rule would cut.
        cut = math.log(threshold / (1 - threshold))
        z = np.append([cut - 0.05, cut + 0.05, 0.2, -0.2, cut - 0.2], rng.uniform(-5, 5, 9))
        z[np.abs(z - cut) < 0.02] += 0.1
        X = with_logits(rng, w, b, rng.permutation(z))
        yield Case(VALUES, f"a threshold {where}", w, b, X, threshold)
    X = rng.permutation(np.arange(16) % 3)[:, None].astype(float)
    yield Case(EDGES, "probabilities that equal the threshold", np.array([2.0]), -2.0, X, 0.5)


predict.slip(
    "The threshold is being compared with the logit. It is a probability.",
    {"lib.logistic.sigmoid(X @ w + b)": "X @ w + b"},
    cost=0.5,
)
predict.slip("A probability that equals the threshold should give class 0.", {"p >": "p >="})
predict.slip(
    "The cut is always at 0.5: `threshold` is not used.", {"> threshold": "> 0.5"}, cost=0.45
)
predict.slip(NO_BIAS, {" + b": ""}, cost=0.35)
predict.slip(
    "These are the labels −1 and +1. The exercise asks for 0 and 1.",
    {"(p > threshold).astype(int)": "np.where(p > threshold, 1, -1)"},
    cost=0.25,
)
predict.slip(
    "These are the probabilities. The exercise asks for a decision, 0 or 1, for each.",
    {"(p > threshold).astype(int)": "p"},
    cost=0.65,
)
predict.slip(
    "A threshold below 0.5 acts as 0.5. Look for a second condition that a sample must meet to get "
    "the label 1.",
    {"> threshold": "> max(threshold, 0.5)"},
    cost=0.4,
)
predict.slip(
    "The threshold is applied to the probability of class 0, so raising it gives more labels of 1. "
    "It should give fewer.",
    {"> threshold": "> 1 - threshold"},
    cost=0.45,
)
predict.slip(
    "The logit is compared with the logarithm of the threshold. The inverse of the sigmoid is the "
    "logarithm of the odds.",
    {"p > threshold": "X @ w + b > np.log(threshold)"},
    cost=0.4,
)
predict.slip(
    "The labels are in a column, of shape (n, 1). They should have the shape (n,).",
    {".astype(int)": ".astype(int)[:, None]"},
    cost=0.2,
)
predict.slip(
    "A probability that equals the threshold is left as it is. It should become the label 0.",
    {"(p > threshold).astype(int)": "np.where(p == threshold, p, p > threshold)"},
)


@predict.alternative
def _(w: Array, b: float, X: Array, threshold: float) -> Array:
    return X @ w + b > np.log(threshold / (1 - threshold))


@predict.alternative
def _(w: Array, b: float, X: Array, threshold: float) -> list[int]:
    return [1 if 1 / (1 + np.exp(-(x @ w + b))) > threshold else 0 for x in X]


# 5. Class weights


@exercise(
    aspects={VALUES: 2.75, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#from-likelihood-to-loss",
    transfer=True,
    forbidden=["sklearn"],
    returns=["loss", "grad_w", "grad_b"],
)
def balanced_loss(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    z = X @ w + b
    counts = np.bincount(y, minlength=2)
    shares = 1 / (2 * counts[y])
    pulls = shares * (lib.logistic.sigmoid(z) - y)
    return shares @ (np.logaddexp(0, z) - y * z), pulls @ X, pulls.sum()


def uncapped_parts(result: Any, *arguments: object) -> dict[str, object]:
    loss, grad_w, grad_b = result
    if np.ndim(loss) == 0 and 0 < loss < 100:  # as in `uncapped`
        loss = "a positive number below 100"
    return {"loss": loss, "grad_w": grad_w, "grad_b": grad_b}


@balanced_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    w, b, X, _ = problem(rng, 9, 3)
    yield Case(VALUES, "a rare class 1", w, b, X, rng.permutation(np.arange(9) < 2).astype(int))
    w, b, X, y = problem(rng, 5, 2)
    yield Case(VALUES, "a rare class 0", w, b, X, 1 - y)
    yield Case(EDGES, "a class with a single sample", *problem(rng, 3, 3))
    yield Case(STABLE, "logits of about ±1000", *confident(rng), measure=uncapped_parts)


balanced_loss.slip(
    "Every sample counts the same, as in the ordinary mean loss. A sample of the rare class should "
    "count for more.",
    {"1 / (2 * counts[y])": "np.full(len(y), 1 / len(y))"},
    cost=0.75,
)
balanced_loss.slip(
    "The result is twice too large: the two classes' means are added, not averaged.",
    {"2 * counts[y]": "counts[y]"},
    cost=0.2,
)
balanced_loss.slip(
    "Each sample's term is divided by the size of the other class. Use the size of its own.",
    {"counts[y]": "counts[1 - y]"},
    cost=0.45,
)
balanced_loss.slip(
    "The gradient is that of the unweighted loss. The factor in front of a sample's loss also "
    "stands in front of its gradient.",
    {"shares * (lib.logistic.sigmoid(z) - y)": "(lib.logistic.sigmoid(z) - y) / len(y)"},
    cost=0.45,
)
balanced_loss.slip(
    "The result is n times too small. The factors for the classes already average over the "
    "samples, so there is no further division.",
    {"2 * counts[y]": "2 * counts[y] * len(y)"},
    cost=0.3,
)
balanced_loss.slip(
    INFINITE_LOSS,
    {"(np.logaddexp(0, z) - y * z)": "-np.log(lib.logistic.sigmoid((2 * y - 1) * z))"},
)
balanced_loss.slip(
    "The result is n times too large. Add up the factors of all the samples: they should come to "
    "1.",
    {"1 / (2 * counts[y])": "len(y) / (2 * counts[y])"},
    cost=0.3,
)
balanced_loss.slip(
    "Each class is summed, not averaged, so the larger class still has the larger say.",
    {"1 / (2 * counts[y])": "np.full(len(y), 0.5)"},
    cost=0.5,
)
balanced_loss.slip(
    "Class 1 is scaled up to the size of class 0, and the total is then divided by n. The samples' "
    "factors no longer add up to 1.",
    {"1 / (2 * counts[y])": "counts[0] / counts[y] / len(y)"},
    cost=0.35,
)
balanced_loss.slip(
    "A sample counts in proportion to the size of its class, which favours the common class still "
    "more.",
    {"1 / (2 * counts[y])": "counts[y] / len(y) ** 2"},
    cost=0.55,
)
balanced_loss.slip(
    "The residual has the wrong sign, so the gradient points downhill. It should point the way in "
    "which the loss rises.",
    {"pulls = shares": "pulls = -shares"},
    cost=0.4,
)
balanced_loss.slip(
    SATURATED_LOG,
    {
        "return shares @ (np.logaddexp(0, z) - y * z)": (
            "p = lib.logistic.sigmoid(z)\n"
            "    return -shares @ (y * np.log(p) + (1 - y) * np.log(1 - p))"
        )
    },
)
balanced_loss.slip(
    CAPPED_LOSS,
    {"(np.logaddexp(0, z) - y * z)": "np.minimum(np.logaddexp(0, z) - y * z, -np.log(1e-12))"},
)


@balanced_loss.alternative
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    parts = [(w, b, X[y == k], y[y == k]) for k in (0, 1)]
    (w0, b0), (w1, b1) = (lib.logistic.gradient(*part) for part in parts)
    return sum(lib.logistic.loss(*part) for part in parts) / 2, (w0 + w1) / 2, (b0 + b1) / 2


@balanced_loss.alternative
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    z, weights = X @ w + b, np.where(y == 1, 1 - y.mean(), y.mean())
    slopes = lib.losses.cross_entropy_slope(z, y)
    return (
        float(np.average(lib.losses.cross_entropy(z, y), weights=weights)),
        np.average(slopes[:, None] * X, axis=0, weights=weights),
        float(np.average(slopes, weights=weights)),
    )


# 6. Naive Bayes: the estimates


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section="06_generative_discriminative#naive-bayes-for-words",
    transfer=True,
    forbidden=["sklearn"],
    returns=["prior", "mu"],
)
def fit_naive_bayes(X: Array, y: Array, alpha: float) -> tuple[float, Array]:
    H = np.column_stack([1 - y, y])
    ones, sizes = H.T @ X, H.sum(axis=0)[:, None]
    return y.mean(), (ones + alpha) / (sizes + 2 * alpha)


@fit_naive_bayes.cases
def _(rng: Generator) -> Iterator[Case]:
    def words(n: int, d: int) -> tuple[Array, Array]:
        return rng.integers(2, size=(n, d)), labels(rng, n)

    yield Case(VALUES, "a small table of words", *words(int(rng.integers(7, 12)), 3), 1.0)
    yield Case(VALUES, "a fractional alpha", *words(int(rng.integers(7, 12)), 5), strength(rng))
    X, y = words(int(rng.integers(7, 12)), 4)
    yield Case(VALUES, "a common class 1 and an alpha above 1", X, 1 - y, 2 + strength(rng))
    X, y = words(8, 4)
    X[:, 0], X[y == 1, 1] = 1, 0
    yield Case(EDGES, "words that always or never occur", X, y, strength(rng))
    yield Case(EDGES, "an `alpha` of 0", X[::-1], y[::-1], 0.0)


fit_naive_bayes.slip(
    "The denominator adds `alpha` once. There are imagined emails with the word and as many "
    "without it, and both kinds belong to the class.",
    {"2 * alpha": "alpha"},
    cost=0.25,
)
fit_naive_bayes.slip(
    "The denominator adds `alpha` once for each word. Each word is a coin of its own, with two "
    "outcomes.",
    {"2 * alpha": "X.shape[1] * alpha"},
    cost=0.3,
)
fit_naive_bayes.slip(
    "The counts are divided by the number of all emails. A probability given the class needs the "
    "number of emails in that class.",
    {"sizes + 2": "len(y) + 2"},
    cost=0.5,
)
fit_naive_bayes.slip(
    "The rows are swapped: row 0 belongs to class 0.", {"[1 - y, y]": "[y, 1 - y]"}, cost=0.3
)
fit_naive_bayes.slip(
    "The prior is smoothed too. The exercise asks for the plain share of class 1.",
    {"y.mean()": "(y.sum() + alpha) / (len(y) + 2 * alpha)"},
    cost=0.15,
)
fit_naive_bayes.slip(
    "`mu` holds the plain shares: `alpha` has no effect. The imagined emails count like real ones.",
    {"(ones + alpha) / (sizes + 2 * alpha)": "ones / sizes"},
    cost=0.45,
)
fit_naive_bayes.slip(
    "The imagined emails are added to the count of the word, but not to the size of the class.",
    {" + 2 * alpha": ""},
    cost=0.35,
)
fit_naive_bayes.slip(
    "Each row of `mu` sums to 1, as in multinomial naive Bayes. Here each word is present or "
    "absent by itself, so count emails, not words.",
    {"(sizes + 2 * alpha)": "(ones + alpha).sum(axis=1, keepdims=True)"},
    cost=0.6,
)
fit_naive_bayes.slip(
    "One email of each kind is imagined, whatever `alpha` is.",
    {"ones + alpha": "ones + 1", "2 * alpha": "2"},
    cost=0.25,
)
fit_naive_bayes.slip(
    "`mu` has a row for each word. It should have a row for each class.",
    {"(ones + alpha) / (sizes + 2 * alpha)": "((ones + alpha) / (sizes + 2 * alpha)).T"},
    cost=0.2,
)
fit_naive_bayes.slip(
    "`prior` holds the shares of both classes. It should be a single number, that of class 1.",
    {"y.mean()": "H.mean(axis=0)"},
    cost=0.15,
)
fit_naive_bayes.slip(
    "`prior` is the share of class 0. The exercise asks for that of class 1.",
    {"y.mean()": "1 - y.mean()"},
    cost=0.2,
)


@fit_naive_bayes.alternative
def _(X: Array, y: Array, alpha: float) -> tuple[float, list[list[float]]]:
    fit = lib.distributions.Categorical.fit
    mu = [[fit(word[y == k], 2, smoothing=alpha).mu[1] for word in X.T] for k in (0, 1)]
    return sum(y) / len(y), mu


@fit_naive_bayes.alternative
def _(X: Array, y: Array, alpha: float) -> tuple[float, Array]:
    counts = np.full((2, X.shape[1], 2), alpha)
    for row, label in zip(X, y, strict=True):
        counts[label, np.arange(len(row)), row] += 1
    return np.count_nonzero(y) / y.size, counts[..., 1] / counts.sum(axis=2)


@fit_naive_bayes.oracle
def _(X: Array, y: Array, alpha: float) -> tuple[float, Array]:
    from sklearn.naive_bayes import BernoulliNB

    model = BernoulliNB(alpha=alpha).fit(X, y)
    return np.exp(model.class_log_prior_[1]), np.exp(model.feature_log_prob_)


# 7. Naive Bayes: the boundary


@exercise(
    aspects={VALUES: 3, STABLE: 0.5, UNCHANGED: 0.5},
    section="06_generative_discriminative#naive-bayes-for-words",
    transfer=True,
    returns=["w", "b"],
)
def naive_bayes_weights(prior: float, mu: Array) -> tuple[Array, float]:
    present = np.log(mu[1] / mu[0])
    absent = np.log((1 - mu[1]) / (1 - mu[0]))
    return present - absent, np.log(prior / (1 - prior)) + absent.sum()


@naive_bayes_weights.cases
def _(rng: Generator) -> Iterator[Case]:
    # An epsilon in each logarithm adds up in `b`, which may itself be near 0.
    for d, least in {3: 0.1, 2: 0.1, 5: 0.6}.items():
        prior, mu = round(least + rng.uniform(0, 0.3), 3), rng.uniform(0.05, 0.95, (2, d)).round(3)
        yield Case(VALUES, f"{d} words", prior, mu, atol=1e-4)
    mu = rng.uniform([[0.6], [0.65]], [[0.9], [0.95]], (2, 1000))
    yield Case(STABLE, "a thousand words", strength(rng), mu, atol=1e-4)


naive_bayes_weights.slip(
    "Only the words that occur are counted. A word that is absent is evidence too, through the "
    "factor with the exponent 1 − x.",
    {"present - absent": "present", " + absent.sum()": ""},
    cost=0.6,
)
naive_bayes_weights.slip(
    "The weights lack a part. When a word appears, the evidence of its absence goes away too.",
    {"present - absent": "present"},
    cost=0.35,
)
naive_bayes_weights.slip(
    "The bias holds only the prior. Set every word to 0 in the log-odds and see what remains.",
    {" + absent.sum()": ""},
    cost=0.35,
)
naive_bayes_weights.slip(
    "The bias ignores the prior.", {"np.log(prior / (1 - prior)) + ": ""}, cost=0.25
)
naive_bayes_weights.slip(
    "The bias has the log of the prior. The log-odds compare the priors of both classes.",
    {"prior / (1 - prior)": "prior"},
    cost=0.2,
)
naive_bayes_weights.slip(
    "With a thousand words the bias is `nan`. Look for a product of hundreds of probabilities, "
    "which rounds to 0. Take the logarithms first, then add.",
    {"absent.sum()": "np.log(np.prod(1 - mu[1]) / np.prod(1 - mu[0]))"},
)
naive_bayes_weights.slip(
    "The sign is reversed: these are the log-odds of class 0 against class 1. Row 1 of `mu` and "
    "`prior` belong to class 1.",
    {"present = ": "prior, mu = 1 - prior, mu[::-1]\n    present = "},
    cost=0.4,
)
naive_bayes_weights.slip(
    "The weights are ratios of odds, with no logarithm. The evidence of the words adds up only "
    "once you take one.",
    {"present - absent": "np.exp(present - absent)"},
    cost=0.4,
)
naive_bayes_weights.slip(
    "The weights use only the probabilities of class 1. A word is evidence only so far as the two "
    "classes differ in it.",
    {"present - absent": "np.log(mu[1] / (1 - mu[1]))"},
    cost=0.45,
)
naive_bayes_weights.slip(
    "The weights are differences of probabilities. Bayes' rule compares the classes by a ratio, "
    "and the log-odds take its logarithm.",
    {"present - absent": "mu[1] - mu[0]"},
    cost=0.5,
)
naive_bayes_weights.slip(
    "The bias has one entry for each word. It is a single number, to which every word contributes.",
    {"absent.sum()": "absent"},
    cost=0.3,
)
naive_bayes_weights.slip(
    "The bias collects the evidence of the words being present. It is the log-odds of an email "
    "that has none of them.",
    {"absent.sum()": "present.sum()"},
    cost=0.35,
)
naive_bayes_weights.slip(
    "The caller's `mu` is changed. `-=`, `/=` and assigning to a row write into the existing "
    "array.",
    {"return present": "mu /= 1 - mu\n    return present"},
)


@naive_bayes_weights.alternative
def _(prior: float, mu: Array) -> tuple[Array, float]:
    def log_odds(x: Array) -> float:
        joint = np.log([1 - prior, prior]) + np.log(np.where(x, mu, 1 - mu)).sum(axis=1)
        return joint[1] - joint[0]

    b = log_odds(np.zeros(mu.shape[1]))
    return np.array([log_odds(x) - b for x in np.eye(mu.shape[1])]), b


@naive_bayes_weights.alternative
def _(prior: float, mu: Array) -> tuple[Array, float]:
    from scipy.special import logit

    return logit(mu[1]) - logit(mu[0]), logit(prior) + np.diff(np.log1p(-mu).sum(axis=1)).item()


# 8. Poisson regression


@exercise(
    aspects={VALUES: 2.75, EDGES: 0.5, STABLE: 0.5, UNCHANGED: 0.25},
    section=f"{CHAPTER}#the-gradient",
    transfer=True,
    forbidden=["scipy.poisson", "sklearn", "statsmodels"],
    returns=["loss", "grad_w", "grad_b"],
)
def poisson_loss(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    z = X @ w + b
    rates = np.exp(z)
    errors = rates - y
    return np.mean(rates - y * z), errors @ X / len(y), errors.mean()


@poisson_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    # The loss may be near 0, where an epsilon in a logarithm would exceed the usual tolerance.
    case = partial(Case, atol=1e-4)
    w, b, X, _ = problem(rng)
    counts = rng.permutation(np.append(rng.integers(6, size=3), [0, 1, 3]))
    yield case(VALUES, "small counts", w / 2, b / 2, X, counts)
    w, b, X, _ = problem(rng, 4, 2)
    yield case(VALUES, "larger counts", w / 2, b / 2 + 2.5, X, rng.integers(5, 19, 4))
    w, b, X, _ = problem(rng, 3, 3)
    yield case(EDGES, "counts that are all zero", w / 2, b / 2, X, np.zeros(3, dtype=int))
    X = np.array([[-0.999], [-0.9], [0.002], [0.001]])
    counts = np.array([rng.integers(1, 6), 0, rng.integers(6), 3])
    yield case(STABLE, "a z of about -1000", np.array([1000.0]), b, X, counts)


poisson_loss.slip(
    SUM_NOT_MEAN, {"np.mean": "np.sum", " / len(y)": "", "errors.mean()": "errors.sum()"}, cost=0.3
)
poisson_loss.slip(
    "The loss includes the term log(y!). It does not depend on the parameters, and the exercise "
    "asks you to leave it out.",
    {"y * z": "y * z + [np.log(np.arange(1, k + 1)).sum() for k in y]"},
    cost=0.15,
)
poisson_loss.slip(
    "The loss has the wrong sign: it is the log-likelihood.",
    {"rates - y * z": "y * z - rates"},
    cost=0.3,
)
poisson_loss.slip(
    "The gradient has an extra factor of the rate. Differentiate the loss in z, term by term: only "
    "one of its two terms contains an exponential.",
    {"errors = rates - y": "errors = (rates - y) * rates"},
    cost=0.4,
)
poisson_loss.slip(
    "For a very negative z the loss is `nan`. The rate rounds to 0 there, so look for a step that "
    "takes its logarithm or divides by it. You know the logarithm of the rate without computing "
    "it.",
    {"y * z": "y * np.log(rates)"},
)
poisson_loss.slip(
    "The residual in the gradient has the wrong sign. Where a rate is above its count, raising it "
    "should raise the loss.",
    {"errors = rates - y": "errors = y - rates"},
    cost=0.4,
)
poisson_loss.slip(
    "The rate is taken to be the sigmoid of z. A rate may be any positive number: look again at "
    "how this model defines it.",
    {"np.exp(z)": "lib.logistic.sigmoid(z)"},
    cost=0.65,
)
poisson_loss.slip(
    "The gradient uses the derivative in the rate. The parameters act through z, so the chain rule "
    "needs one more factor.",
    {"errors = rates - y": "errors = 1 - y / rates"},
    cost=0.45,
)
poisson_loss.slip(
    "The gradient compares the count with z, as linear regression would. Differentiate the "
    "exponential in the loss.",
    {"errors = rates - y": "errors = z - y"},
    cost=0.5,
)
poisson_loss.slip(
    "The gradient compares the count with a sigmoid, as in logistic regression. Derive it afresh "
    "from this model's loss.",
    {"errors = rates - y": "errors = lib.logistic.sigmoid(z) - y"},
    cost=0.5,
)
poisson_loss.slip(
    "In the loss, the count multiplies the rate itself. Take the logarithm of the power in the "
    "numerator again.",
    {"y * z": "y * rates"},
    cost=0.35,
)
poisson_loss.slip(
    "The loss has only the term with the count. The other factor of the numerator depends on the "
    "parameters too.",
    {"rates - y * z": "-y * z"},
    cost=0.35,
)
poisson_loss.slip("z leaves out the bias.", {" + b": ""}, cost=0.35)


@poisson_loss.alternative
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    n, loss, grad_w, grad_b = len(y), 0.0, np.zeros(len(w)), 0.0
    for x, count in zip(X, y, strict=True):
        z = sum(x * w) + b
        loss += np.exp(z) - count * z
        grad_w += (np.exp(z) - count) * x
        grad_b += np.exp(z) - count
    return loss / n, grad_w / n, grad_b / n


@poisson_loss.alternative
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    A, theta = np.column_stack([np.ones(len(y)), X]), np.append(b, w)
    expected, observed = np.exp(A @ theta) @ A / len(y), y @ A / len(y)
    return expected[0] - observed @ theta, (expected - observed)[1:], expected[0] - observed[0]


@poisson_loss.oracle
def _(w: Array, b: float, X: Array, y: Array) -> tuple[float, Array, float]:
    from scipy.special import gammaln
    from statsmodels.discrete.discrete_model import Poisson

    model, theta = Poisson(y, np.column_stack([X, np.ones(len(y))])), np.append(w, b)
    g = -model.score(theta) / len(y)
    return -model.loglike(theta) / len(y) - gammaln(y + 1).mean(), g[:-1], g[-1]


# 9. Recalibration


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#walking-downhill",
    transfer=True,
    forbidden=["sklearn.calibration"],
    returns=["a", "c"],
)
def recalibrate(z: Array, y: Array, eta: float, steps: int) -> tuple[float, float]:
    a, c = 1.0, 0.0
    for _ in range(steps):
        errors = lib.logistic.sigmoid(a * z + c) - y
        a, c = a - eta * (errors @ z) / len(y), c - eta * errors.mean()
    return a, c


@recalibrate.cases
def _(rng: Generator) -> Iterator[Case]:
    def logits(n: int) -> tuple[Array, Array]:
        z = 10 * (rng.permutation(n) + rng.uniform(0.1, 0.9, n)) / n - 4
        return z.round(3), labels(rng, n)

    yield Case(VALUES, "three steps", *logits(6), round(rng.uniform(0.25, 0.45), 3), 3)
    yield Case(VALUES, "twenty steps", *logits(9), round(rng.uniform(0.03, 0.09), 3), 20)
    yield Case(EDGES, "a run of 0 steps", *logits(4), 0.1, 0)
    yield Case(EDGES, "one step", *logits(4), strength(rng), 1)


recalibrate.slip(
    "The slope starts at 0, which throws the model's logits away. Start from the correction that "
    "changes nothing.",
    {"1.0, 0.0": "0.0, 0.0"},
    cost=0.3,
)
recalibrate.slip(
    "The steps go uphill. Subtract the gradient.",
    {"a - eta": "a + eta", "c - eta": "c + eta"},
    cost=0.45,
)
recalibrate.slip(SUM_NOT_MEAN, {" / len(y)": "", "errors.mean()": "errors.sum()"}, cost=0.3)
recalibrate.slip(
    "The derivative in `c` is computed after `a` has already moved. Both derivatives belong to the "
    "same point.",
    {"errors.mean()": "np.mean(lib.logistic.sigmoid((a - eta * errors @ z / len(y)) * z + c) - y)"},
    cost=0.25,
)
recalibrate.slip(
    "The result is that of one step fewer than was asked for. Count the updates, and check that "
    "what you return comes after the last one.",
    {"range(steps)": "range(1, steps)"},
    cost=0.2,
)
recalibrate.slip(
    "Every step uses the gradient at the starting point. The probabilities have to be computed "
    "afresh from the current `a` and `c`.",
    {"a * z + c": "z"},
    cost=0.55,
)
recalibrate.slip(
    "`a` and `c` get the same derivative. In the corrected logit one of them multiplies z, and the "
    "chain rule shows it.",
    {"(errors @ z)": "errors.sum()"},
    cost=0.45,
)
recalibrate.slip(
    "The derivative in `a` uses the corrected logits as the feature. Differentiate the corrected "
    "logit in `a` and see what is left.",
    {"(errors @ z)": "(errors @ (a * z + c))"},
    cost=0.4,
)
recalibrate.slip(
    "Each step corrects logits that were corrected already. `a` and `c` always apply to the "
    "original `z`.",
    {
        "errors = lib.logistic.sigmoid(a * z + c)": (
            "z = a * z + c\n        errors = lib.logistic.sigmoid(z)"
        )
    },
    cost=0.45,
)
recalibrate.slip(
    "The residual uses the corrected logit. It should use the probability.",
    {"lib.logistic.sigmoid(a * z + c)": "a * z + c"},
    cost=0.6,
)
recalibrate.slip(
    "Only one step is taken. Check that the loop runs to its end, and that each step starts from "
    "the one before.",
    {"range(steps)": "range(min(steps, 1))"},
    cost=0.45,
)
recalibrate.slip(
    "The caller's `z` is changed. `*=` and `+=` write into the existing array.",
    {"return a, c": "z *= a\n    return a, c"},
)


@recalibrate.alternative
def _(z: Array, y: Array, eta: float, steps: int) -> Array:
    def gradient(theta: Array) -> Array:
        return np.append(*lib.logistic.gradient(theta[:1], theta[1], z[:, None], y))

    return lib.optimize.gradient_descent(gradient, [1, 0], eta=eta, steps=steps).final


@recalibrate.alternative
def _(z: Array, y: Array, eta: float, steps: int) -> tuple[float, float]:
    a, c = 1.0, 0.0
    while steps > 0:
        pulls = [yi - 1 / (1 + np.exp(-a * zi - c)) for zi, yi in zip(z, y, strict=True)]
        a += eta / len(y) * sum(pulls * z)
        c += eta / len(y) * sum(pulls)
        steps -= 1
    return a, c


# 10. A changed base rate


@exercise(
    aspects={VALUES: 2, EDGES: 0.5, UNCHANGED: 0.5},
    section=f"{CHAPTER}#what-a-weight-means",
    transfer=True,
)
def change_prior(p: Array, old: float, new: float) -> Array:
    for_one = p * new / old
    for_zero = (1 - p) * (1 - new) / (1 - old)
    return for_one / (for_one + for_zero)


@change_prior.cases
def _(rng: Generator) -> Iterator[Case]:
    old, new = round(rng.uniform(0.25, 0.45), 3), round(rng.uniform(0.05, 0.2), 3)
    p = rng.permutation(rng.uniform([0.02, 0.2, 0.55, 0.95], [0.05, 0.45, 0.8, 0.98])).round(3)
    yield Case(VALUES, "a class that becomes rarer", p, old, new)
    yield Case(VALUES, "a class that becomes common", 1 - p, old, round(1 - new, 3))
    yield Case(VALUES, "a class that was the common one", p[:3], round(1 - old, 3), 0.5)
    yield Case(EDGES, "probabilities of exactly 0 and 1", np.array([0, strength(rng), 1]), old, new)
    yield Case(
        EDGES, "exactly 0 and 1, as the class grows", np.array([1, strength(rng), 0]), old, 0.6
    )


change_prior.slip(
    "The probability of class 1 is rescaled but never normalised. The two classes must still sum "
    "to 1.",
    {"for_one / (for_one + for_zero)": "for_one"},
    cost=0.6,
)
change_prior.slip(
    "Only class 1 gets its new prior. When one class becomes rarer, the other becomes more common.",
    {" * (1 - new) / (1 - old)": ""},
    cost=0.45,
)
change_prior.slip(
    "The new prior is multiplied in, but the old one is still inside `p`. Divide it out.",
    {"new / old": "new", " / (1 - old)": ""},
    cost=0.55,
)
change_prior.slip(
    "The correction goes the wrong way: `old` and `new` are swapped.",
    {"new / old": "old / new", "(1 - new) / (1 - old)": "(1 - old) / (1 - new)"},
    cost=0.4,
)
change_prior.slip(
    "A probability of exactly 1 comes out as `nan`. Its odds are infinite, and infinity over "
    "infinity is `nan`, so look for a step that divides by 1 − p or takes its logarithm.",
    {"for_one / (for_one + for_zero)": "for_one / for_zero / (1 + for_one / for_zero)"},
)
change_prior.slip(
    "The change in the prior is added to the probabilities. In Bayes' rule the prior is a factor.",
    {"for_one / (for_one + for_zero)": "p + new - old"},
    cost=0.8,
)
change_prior.slip(
    "These are the new odds. The exercise asks for probabilities.",
    {"for_one / (for_one + for_zero)": "for_one / for_zero"},
    cost=0.4,
)
change_prior.slip(
    "These are the new log-odds. The exercise asks for probabilities.",
    {"for_one / (for_one + for_zero)": "np.log(for_one / for_zero)"},
    cost=0.4,
)
change_prior.slip(
    "The probabilities are made to sum to 1 over the emails. It is the two classes of each email "
    "that must sum to 1.",
    {"for_one / (for_one + for_zero)": "for_one / for_one.sum()"},
    cost=0.6,
)
change_prior.slip(
    "The probability of class 1 is rescaled and then cut off at 1. A result above 1 is the sign of "
    "a missing denominator.",
    {"for_one / (for_one + for_zero)": "np.minimum(for_one, 1)"},
    cost=0.6,
)
change_prior.slip(
    "The factor that belongs to the odds is applied to the probability itself.",
    {"for_one / (for_one + for_zero)": "for_one * (1 - old) / (1 - new)"},
    cost=0.55,
)
change_prior.slip(
    "The caller's `p` is changed. `*=` and assigning to entries write into the existing array.",
    {
        "return for_one / (for_one + for_zero)": (
            "p[:] = for_one / (for_one + for_zero)\n    return p"
        )
    },
)


@change_prior.alternative
def _(p: Array, old: float, new: float) -> Array:
    from scipy.special import expit, logit

    return expit(logit(p) - logit(old) + logit(new))


@change_prior.alternative
def _(p: Array, old: float, new: float) -> list[float]:
    return [lib.tables.bayes([1 - new, new], [(1 - q) / (1 - old), q / old])[1] for q in p]


# Mutants of the model solutions that no allowed input can tell from the original (model-labelled).
EQUIVALENT_MUTANTS = {
    "sigmoid: return np.where(z > 0, 1 / (1 + e), e / (1 + e))": "both branches give 1/2 at 0",
}
