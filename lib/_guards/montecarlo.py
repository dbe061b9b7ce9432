"""The guards of `lib.montecarlo`."""

from numpy.typing import ArrayLike

from lib import _checks as check
from lib._guards import Arguments


def estimate(values: ArrayLike) -> Arguments:
    values = check.numbers(values, "values", 1)
    check.count(len(values), "The number of values", least=2)
    return {"values": values}


def importance_estimate(values: ArrayLike, log_p: ArrayLike, log_q: ArrayLike) -> Arguments:
    values = check.numbers(values, "values", 1)
    log_p = check.numbers(log_p, "log_p", 1, inf=True)
    log_q = check.numbers(log_q, "log_q", 1)
    check.same_length(values=values, log_p=log_p, log_q=log_q)
    return {"values": values, "log_p": log_p, "log_q": log_q}
