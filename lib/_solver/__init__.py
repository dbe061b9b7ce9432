"""The numerical work behind `fit_logistic` and `fit_softmax`. This is not course material.

`fits` has the steps of each fit, and is the place to start. Both fits run in whitened
coordinates, so the units of the features do not matter. Arrays here have the samples on the last
axis, which makes the sums over classes fast.
"""

from lib._solver.fits import solve_logistic, solve_softmax

__all__ = ["solve_logistic", "solve_softmax"]
