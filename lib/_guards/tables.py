"""The guards of `lib.tables`."""

import numpy as np
from numpy.typing import ArrayLike

from lib import _checks as check
from lib._checks import Array
from lib._guards import Arguments


def marginal(joint: ArrayLike, keep: int) -> Arguments:
    return {"joint": check.distribution(joint, "joint"), "keep": keep}


def product_rule(prior: ArrayLike, likelihood: ArrayLike) -> Arguments:
    prior = check.distribution(prior, "prior", 1)
    likelihood = check.distribution(likelihood, "likelihood", 2, axis=1)
    _require_one_per_value(prior, likelihood)
    return {"prior": prior, "likelihood": likelihood}


def bayes(prior: ArrayLike, likelihood: ArrayLike) -> Arguments:
    prior = check.distribution(prior, "prior", 1)
    likelihood = check.numbers(likelihood, "likelihood", 1)
    _require_one_per_value(prior, likelihood)
    check.non_negative(likelihood.min(), "Each likelihood")
    if not np.any(likelihood * prior):
        raise ValueError("The observation has probability 0, so there is no posterior.")
    return {"prior": prior, "likelihood": likelihood}


def _require_one_per_value(prior: Array, likelihood: Array) -> None:
    if len(prior) != len(likelihood):
        raise ValueError(f"prior covers {len(prior)} values, but likelihood {len(likelihood)}.")
