"""Values as JSON. Nothing that comes back from a student's process is ever unpickled or run."""

import base64
import numbers
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from autograde.check.tables import decode_table, encode_table, is_table

Encoded = Any  # a value as `encode` gives it: fit for `json.dumps`

MAX_ENTRIES = 500_000
_CHARACTERS_PER_ENTRY = 8
_ENTRIES_PER_COLUMN = 200  # of a table, since each takes long to rebuild
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}


class Other(str):
    """Stands for a value that is not plain data, and describes it."""


def encode(value: object) -> Encoded:
    """`value` as something that `json.dumps` accepts."""
    budget = MAX_ENTRIES

    def walk(value: Any, depth: int) -> Any:
        nonlocal budget
        budget -= value.size + 1 if isinstance(value, np.ndarray) else 1
        if budget < 0 or depth > 10:
            raise OverflowError
        if isinstance(value, Other):
            return {"other": value[:200]}
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            budget -= len(value) // _CHARACTERS_PER_ENTRY
            if budget < 0:
                raise OverflowError
            return str.__str__(value)  # a plain string, also for NumPy's own kind
        if isinstance(value, float):  # by far the commonest, and the next tests are slow
            return float(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**63 else float(value)
        if isinstance(value, numbers.Real):
            return float(value)
        if hasattr(value, "__array__"):
            if not isinstance(value, np.ndarray) and is_table(value):
                budget -= _ENTRIES_PER_COLUMN * (value.shape[1] if value.ndim == 2 else 1)
                return encode_table(value, partial(walk, depth=depth + 1))
            array = np.asarray(value)
            if array.ndim == 0 and array.dtype.kind in _DTYPES:
                return array.item()
            if array.dtype.kind not in _DTYPES:
                return walk(array.tolist(), depth + 1)
            data = base64.b64encode(array.astype(_DTYPES[array.dtype.kind]).tobytes()).decode()
            return {"array": data, "kind": array.dtype.kind, "shape": array.shape}
        if isinstance(value, Mapping):
            if all(isinstance(key, str) for key in value):
                return {"dict": {str(key): walk(item, depth + 1) for key, item in value.items()}}
            return {"pairs": [walk([_as_key(key), value[key]], depth) for key in value]}
        if isinstance(value, set | frozenset):
            return walk(_in_order(value), depth)
        if isinstance(value, Iterable):
            items = [walk(item, depth + 1) for item in value]
            return {"tuple": items} if isinstance(value, tuple) else items
        return {"other": f"an object of type {type(value).__name__[:80]}"}

    try:
        return walk(value, 0)
    except OverflowError:
        return {"other": "a result too large to check"}


def _as_key(key: object) -> object:
    """A key that is no plain data goes by its text."""
    if isinstance(key, tuple):
        return tuple(map(_as_key, key))
    return key if key is None or isinstance(key, numbers.Real | np.bool_) else str(key)


def _in_order(items: Iterable[Any]) -> list[Any]:
    """The order of a set changes from one process to the next."""
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def decode(tree: Encoded) -> Any:
    """The inverse of `encode`. Safe on anything, and raises on what `encode` cannot have made."""
    if isinstance(tree, list):
        return [decode(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if "array" in tree:
        data = np.frombuffer(base64.b64decode(tree["array"]), _DTYPES[tree["kind"]])
        return data.reshape(tree["shape"]).copy()
    if "tuple" in tree:
        return tuple(decode(item) for item in tree["tuple"])
    if "dict" in tree:
        return {key: decode(item) for key, item in tree["dict"].items()}
    if "pairs" in tree:
        return dict(decode(tree["pairs"]))
    if "table" in tree:
        return decode_table(tree, decode)
    return Other(tree["other"])


def other_in(tree: Encoded) -> str:
    """The description of the first thing in `tree` that is not plain data, if there is one."""
    if isinstance(tree, dict):
        if "other" in tree:
            return tree["other"]
        tree = list(tree.get("dict", tree).values())
    return next(filter(None, map(other_in, tree)), "") if isinstance(tree, list) else ""


def in_format_1(tree: Encoded) -> Encoded:
    """The value as format 1 of the checks file held it: without labels, and with texts cut short.

    Its dicts had only strings for keys.
    """
    if isinstance(tree, str):
        return tree[:1000]
    if isinstance(tree, list):
        return list(map(in_format_1, tree))
    if not isinstance(tree, dict):
        return tree
    if "table" in tree:
        return in_format_1(encode(np.asarray(decode(tree))))
    if "pairs" in tree:
        return {"dict": {str(decode(key)): in_format_1(item) for key, item in tree["pairs"]}}
    if "tuple" in tree:
        return {"tuple": in_format_1(tree["tuple"])}
    for tag in {"dict", "bound"} & set(tree):
        return tree | {tag: {key: in_format_1(item) for key, item in tree[tag].items()}}
    return tree


def build(tree: Encoded) -> Any:
    """A fresh argument for a case. It may be a function, so `tree` must come from the key."""
    if isinstance(tree, dict) and "generator" in tree:
        return np.random.default_rng(tree["generator"])
    if isinstance(tree, dict) and "function" in tree:
        bound = {name: build(value) for name, value in tree["bound"].items()}
        return partial(define(tree["function"], tree["name"]), **bound)
    return decode(tree)


@lru_cache(maxsize=1024)
def define(source: str, name: str) -> Callable[..., Any]:
    """The function that `source` defines, with NumPy in scope as `np`."""
    namespace: dict[str, Any] = {"np": np}
    exec(compile(source, "<key>", "exec"), namespace)
    return namespace[name]
