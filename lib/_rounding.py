"""Arithmetic arranged so that rounding errors do not pass for structure in the data."""

import numpy as np

from lib._checks import Array


def column_means(X: Array) -> Array:
    """`X.mean(axis=0)`, but exact for a constant column, whose deviations are then zero."""
    return X[0] + np.mean(X - X[0], axis=0)
