"""Coordinates in which the features are uncorrelated and of equal spread, and the way back."""

from dataclasses import dataclass

import numpy as np

from lib._checks import Array
from lib.errors import SingularError


@dataclass(frozen=True)
class Design:
    """Whitened features and a row of ones, `A`, (m, n), with the way back to weights."""

    A: Array
    centre: Array  # (d,)
    T: Array  # (d, m - 1): weights = T @ coordinates
    penalty: Array  # (m, m): the Hessian of the penalty
    penalised: bool

    def weights(self, V: Array) -> tuple[Array, Array]:
        """Weights (d, K) and biases (K,) from coordinates (K, m)."""
        d, rank = self.T.shape
        if rank < d and not self.penalised:
            raise SingularError(
                f"The problem is singular: the {d} columns of X vary in only {rank} independent "
                "directions, so many weights fit equally well. Remove constant and redundant "
                "columns, or add a penalty, such as l2=1e-3."
            )
        W = self.T @ V[:, :-1].T
        return W, V[:, -1] - self.centre @ W


def whiten(X: Array, l2: float, curvature: float) -> Design:
    """Coordinates in which `curvature * covariance + 2 * l2` is a multiple of the identity."""
    centred, centre = _centred(X)
    T = _whitening_matrix(centred, centre, l2, curvature)
    return _design(centred, centre, T, l2)


def whiten_despite_outliers(X: Array, l2: float, curvature: float) -> Design:
    """As `whiten`, with the centre and the covariance that `X` has once far rows are pulled in."""
    centred, centre = _centred(_pull_in_outliers(X))
    T = _whitening_matrix(centred, centre, l2, curvature)
    return _design(X - centre, centre, T, l2)


def _centred(X: Array) -> tuple[Array, Array]:
    """`X` less its mean row, and that row."""
    centred = X - X[0]  # makes a constant column exactly zero
    offset = np.ones(len(X)) @ centred / len(X)
    centred -= offset
    return centred, X[0] + offset


def _whitening_matrix(centred: Array, centre: Array, l2: float, curvature: float) -> Array:
    """The matrix (d, rank) that whitens the rows, without the directions in which none varies."""
    n, d = centred.shape
    ridge = 2 * l2 / curvature
    gram = centred.T @ centred / n + ridge * np.eye(d)
    scale = np.sqrt(np.where(np.diag(gram) > 0, np.diag(gram), 1))
    variances, axes = np.linalg.eigh(gram / np.outer(scale, scale))
    if d > 0 and variances[0] < 1e-9:  # the Gram matrix has lost too many digits
        stacked = np.vstack([centred / np.sqrt(n), np.sqrt(ridge) * np.eye(d)]) / scale
        _, spreads, rows = np.linalg.svd(stacked, full_matrices=False)
        noise = 1e-12
        if l2 == 0:
            noise += 1e-15 * np.abs(rows) @ (np.abs(centre) / scale)  # the rounding in X itself
        varies = spreads > noise
        variances, axes = spreads[varies] ** 2, rows[varies].T
    return axes / np.sqrt(variances) / scale[:, None]


def _design(centred: Array, centre: Array, T: Array, l2: float) -> Design:
    A = np.ones((T.shape[1] + 1, len(centred)))
    np.matmul(T.T, centred.T, out=A[:-1])
    penalty = np.pad(2 * l2 * T.T @ T, (0, 1))  # none on the bias
    return Design(A, centre, T, penalty, penalised=l2 > 0)


def _pull_in_outliers(X: Array) -> Array:
    """`X` with its far rows pulled in towards a central row, which keeps its rank."""
    distances = np.abs(X - np.median(X, axis=0))
    typical = [_typical_distance(column) for column in distances.T]
    remoteness = np.max(distances / typical, axis=1, initial=1)
    central = X[remoteness.argmin()]
    return central + (X - central) / np.maximum(remoteness / 10, 1)[:, None]


def _typical_distance(distances: Array) -> float:
    if not distances.any():
        return 1.0
    return float(np.median(distances[distances > 0]))
