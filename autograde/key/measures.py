"""Measures for results that are right in several ways. Each brings a result to a standard form.

They ship as source text, so each stands alone and uses only `np`. Where one has to choose an order
or a sign, it goes by a sum with irregular weights: by the first or the largest entry, rounding
would decide between entries that tie.
"""

from typing import Any

import numpy as np


def any_order(result: Any, *_: object) -> dict[str, Any]:
    """The same items, or the same rows, as often but in any order."""

    def leaves(item: Any) -> list[Any]:
        if isinstance(item, dict):
            item = sorted(item.items(), key=repr)
        is_nested = isinstance(item, list | tuple | np.ndarray)
        return [leaf for inner in item for leaf in leaves(inner)] if is_nested else [item]

    def place(item: Any) -> tuple[list[str], float]:
        texts, total = [], 0.0
        for i, leaf in enumerate(leaves(item), 1):
            is_number = not isinstance(leaf, str | None) and np.isfinite(float(leaf))
            texts.append("" if is_number else f"={leaf}")
            total += (2 + np.sin(i**2)) * leaf if is_number else 0
        return texts, total

    if isinstance(result, str | dict):
        raise TypeError("not a collection of items")
    items = np.asarray(result) if hasattr(result, "__array__") else result
    return {"the sorted result": sorted(items, key=place)}


def up_to_sign(result: Any, *_: object, axis: int = 0) -> dict[str, Any]:
    """A vector or its negative. In a matrix, each column has a sign of its own; or each row."""
    x = np.asarray(result) * 1.0
    weights = 2 + np.sin(np.arange(1, x.shape[axis] + 1) ** 2) if x.ndim else 1
    total = np.expand_dims(np.tensordot(weights, x, (0, axis)), axis) if x.ndim else x
    return {"the result, up to sign": np.where(total < 0, -x, x)}


def up_to_scale(result: Any, *_: object) -> dict[str, Any]:
    """An array, times any one positive factor."""
    x = np.asarray(result) * 1.0
    return {"the result, over its largest size": x / (np.max(np.abs(x), initial=0) or 1)}


def up_to_relabelling(result: Any, *_: object) -> dict[str, Any]:
    """A label for each item, where only the groups count and not what they are called."""
    numbers: dict[Any, int] = {}
    groups = [numbers.setdefault(label, len(numbers)) for label in np.asarray(result).tolist()]
    return {"the groups, numbered as they appear": " ".join(map(str, groups))}


def same_span(result: Any, *_: object, axis: int = 0) -> dict[str, Any]:
    """A vector, or as many columns (or rows), that span the same subspace."""
    x = np.asarray(result) * 1.0
    if x.ndim not in (1, 2) or not np.isfinite(x).all():  # LAPACK can hang on `inf`
        raise ValueError("not a finite vector or matrix")
    basis = x[:, None] if x.ndim == 1 else np.moveaxis(x, axis, 0)
    if len(basis) > 700:  # the projection would be too large to check
        raise ValueError("too many dimensions")
    sizes = np.max(np.abs(basis), axis=0, initial=0)
    u, s, _v = np.linalg.svd(basis / np.where(sizes > 0, sizes, 1), full_matrices=False)
    u = u[:, s > 1e-6 * s.max(initial=0)]
    return {"shape": str(x.shape), "the projection onto the span": u @ u.T}
