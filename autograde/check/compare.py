"""Whether two results agree, and how to show one to a person."""

from os.path import commonprefix
from typing import Any

import numpy as np

from autograde.check.plain import Other
from autograde.check.tables import Table, cells_of, columns_of, is_table

_BRIEF = 20  # characters of a value that is better shown whole than by its first wrong entry
_LONG_TEXT = 70  # characters, beyond which a difference is hard to spot


def difference(expected: Any, got: Any, rtol: float, atol: float) -> str | None:
    """How `got` differs from `expected`, or None if they agree.

    Lists, tuples and arrays stand in for each other, as do integers and floats. Shapes must match.
    The labels of a table count only where a table is expected.
    """
    if isinstance(expected, dict):
        if not isinstance(got, dict) or set(got) != set(expected):
            return f"it should be a dict with the keys {_keys(expected, got)}"
        parts = [(key, expected[key], got[key]) for key in expected]
        for key, wanted, found in parts:
            if len(describe(wanted)) < _BRIEF and difference(wanted, found, rtol, atol):
                return f"{key} is {describe(found)} but should be {describe(wanted)}"
    elif isinstance(expected, list | tuple):
        got = np.asarray(got) if is_table(got) else got
        if not (isinstance(got, list | tuple) or np.ndim(got)) or len(got) != len(expected):
            return f"it should be a {type(expected).__name__} of {len(expected)} items"
        parts = [(f"item {i}", item, got[i]) for i, item in enumerate(expected)]
    elif expected is None or isinstance(expected, str):
        return _text_difference(expected, got)
    elif not isinstance(expected, float | np.ndarray) and is_table(expected):
        return _table_difference(expected, got, rtol, atol)
    else:
        return _numeric_difference(np.asarray(expected, dtype=float), got, rtol, atol)
    for where, wanted, found in parts:
        if reason := difference(wanted, found, rtol, atol):
            return f"in {where}, {reason}"
    return None


def _keys(expected: dict[Any, Any], got: Any) -> str:
    """The keys 1 and "1" must not look the same."""
    if isinstance(got, dict) and set(map(str, got)) == set(map(str, expected)):
        return f"{describe(list(expected))}, not {describe(list(got))}"
    return ", ".join(map(str, expected))


def _text_difference(expected: str | None, got: Any) -> str | None:
    if type(got) is type(expected) and got == expected:
        return None
    if expected and type(got) is str and len(expected) > _LONG_TEXT:
        return f"it differs from index {len(commonprefix([expected, got]))} on"
    return "it differs"


def _table_difference(expected: Table, got: Any, rtol: float, atol: float) -> str | None:
    """Labels and values count, in their order. Dtypes and the names of the axes do not."""
    if not is_table(got) or got.ndim != expected.ndim:
        return f"it should be a {type(expected).__name__}"
    if got.shape != expected.shape:
        return f"it has shape {got.shape} but should have shape {expected.shape}"
    for name, wanted, found in zip(("index", "columns"), expected.axes, got.axes, strict=False):
        if difference(cells_of(wanted), cells_of(found), 1e-12, 0):
            return f"its {name} should be {describe(wanted.tolist())}"
    for wanted, found in zip(columns_of(expected), columns_of(got), strict=True):
        if reason := difference(_comparable(wanted), _comparable(found), rtol, atol):
            return f"in column {wanted.name}, {reason}" if expected.ndim == 2 else reason
    return None


def _comparable(column: Any) -> Any:
    """A gap is the same as `nan`, whatever the column's dtype."""
    cells = cells_of(column)
    return [np.nan if cell is None else cell for cell in cells] if type(cells) is list else cells


def numbers(value: Any) -> Any:
    """`value` as an array of floats, or None if it is not a block of real numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def entries(value: Any) -> Any:
    """Every number in `value`, however it is nested, as a flat array."""
    if (array := numbers(value)) is not None:
        return array.ravel()
    if is_table(value):
        value = [_comparable(column) for column in columns_of(value)]
    items = list(value.values()) if isinstance(value, dict) else value
    inner = map(entries, items) if isinstance(items, list | tuple) else ()
    return np.concatenate([np.empty(0), *inner])


def _numeric_difference(expected: Any, got: Any, rtol: float, atol: float) -> str | None:
    if isinstance(got, float) and expected.ndim == 0 and abs(got - float(expected)) <= atol:
        return None
    if got is None:
        return "it is None; is a `return` missing?"
    if isinstance(got, str):
        return f"it is {describe(got)}, where real numbers belong"
    try:
        got = np.asarray(got)
    except ValueError:
        return "its parts have different shapes"
    if got.dtype.kind not in "biuf":
        return "it is not made of real numbers"
    if got.shape != expected.shape:
        wanted = f"have shape {expected.shape}" if expected.ndim else "be a single number"
        return f"it has shape {got.shape} but should {wanted}"
    with np.errstate(all="ignore"):
        near = np.abs(got - expected) <= atol + rtol * np.abs(expected)
    wrong = ~np.where(np.isfinite(expected), near, (got == expected) | _both_nan(got, expected))
    if not wrong.any():
        return None
    at = tuple(np.argwhere(wrong)[0].tolist())
    where = f"entry {list(at)}" if at else "the value"
    return f"{where} is {got[at]:.10g} but should be {expected[at]:.10g}"


def _both_nan(a: Any, b: Any) -> Any:
    return np.isnan(a) & np.isnan(b)


def describe(value: Any) -> str:
    """A short text for a decoded value."""
    if isinstance(value, np.ndarray):
        digits: Any = {"float_kind": lambda v: f"{v:.15g}" if abs(v) > 1e4 else f"{v:.7g}"}
        text = np.array2string(value, 70, threshold=60, separator=", ", formatter=digits)
    elif isinstance(value, list | tuple):
        items = ", ".join(describe(item) for item in value[:8])
        if len(value) > 8:
            items += ", ..."
        text = f"({items})" if isinstance(value, tuple) else f"[{items}]"
    elif isinstance(value, dict):
        text = "\n".join(f"{key}: {describe(item)}" for key, item in value.items())
    elif isinstance(value, float):
        text = f"{value:.10g}"
    else:
        text = str(value) if isinstance(value, Other) else repr(value)
    return text if len(text) < 1500 else text[:1500] + " ..."
