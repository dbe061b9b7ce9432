"""The DataFrame and the Series of pandas, which is imported only once such a value occurs."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

Table = Any  # a DataFrame or a Series

# A dtype comes from a student's process, so only these are passed on to pandas.
_KNOWN_DTYPE = re.compile(
    r"bool(ean)?|(u?int|U?Int)(8|16|32|64)|[fF]loat(32|64)|str(ing)?|period\[[\w-]+\]"
    r"|(datetime|timedelta)64\[[mun]?s(, (?!dateutil)[\w/+:-]+)?\]"
)


def is_table(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def columns_of(table: Table) -> list[Any]:
    """Each column as a Series. A Series is its own only column."""
    return [table] if table.ndim == 1 else [column for _, column in table.items()]


def cells_of(column: Any) -> Any:
    """A column's or an index's values: an array of numbers, or a list with None for a gap."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    if getattr(column, "nlevels", 1) > 1:
        levels = (cells_of(column.get_level_values(i)) for i in range(column.nlevels))
        return list(zip(*levels, strict=True))
    pandas = sys.modules["pandas"]
    times = pandas.Timestamp | pandas.Timedelta | pandas.Period | pandas.Interval
    return [
        None if is_gap else str(cell) if isinstance(cell, times) else cell
        for cell, is_gap in zip(column, column.isna(), strict=True)
    ]


def encode_table(table: Table, encode: Callable[[Any], Any]) -> dict[str, Any]:
    def column(values: Any) -> dict[str, Any]:
        tree = {"dtype": str(values.dtype), "cells": encode(cells_of(values))}
        if tree["dtype"] == "category":
            tree |= {"of": column(values.dtype.categories), "ordered": bool(values.dtype.ordered)}
        return tree

    def axis(index: Any) -> list[dict[str, Any]]:
        levels = map(index.get_level_values, range(index.nlevels))
        return [column(level) | {"name": encode(level.name)} for level in levels]

    tree = {"table": list(map(column, columns_of(table))), "axes": list(map(axis, table.axes))}
    return tree | {"name": encode(table.name if table.ndim == 1 else None)}


def decode_table(tree: Mapping[str, Any], decode: Callable[[Any], Any]) -> Table:
    import pandas

    def column(tree: Mapping[str, Any]) -> Any:
        cells = pandas.Series(list(decode(tree["cells"])), dtype=object)
        if tree["dtype"] == "category":
            kinds = column(tree["of"])
            dtype = pandas.CategoricalDtype(kinds, bool(tree["ordered"]))
            is_time = kinds.dtype.kind in "mM"
            return (cells.astype(kinds.dtype) if is_time else cells).astype(dtype)
        return cells.astype(tree["dtype"]) if _KNOWN_DTYPE.fullmatch(tree["dtype"]) else cells

    def axis(trees: list[Any]) -> Any:
        levels = [pandas.Index(column(one), name=decode(one["name"])) for one in trees]
        return levels[0] if len(levels) == 1 else pandas.MultiIndex.from_arrays(levels)

    columns, axes = list(map(column, tree["table"])), list(map(axis, tree["axes"]))
    if len(axes) == 1:
        table = columns[0].set_axis(axes[0])
        table.name = decode(tree["name"])
        return table
    table = pandas.DataFrame(dict(enumerate(columns)), index=range(len(axes[0])))
    return table.set_axis(axes[0], axis=0).set_axis(axes[1], axis=1)
