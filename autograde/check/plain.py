"""Values as JSON. Nothing that comes back from a student's process is ever unpickled or run."""

import base64
import numbers
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

Encoded = Any  # a value as `encode` gives it: fit for `json.dumps`

MAX_ENTRIES = 500_000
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
        if value is None or isinstance(value, bool | str):
            return value[:1000] if isinstance(value, str) else value
        if isinstance(value, float):  # by far the commonest, and the next tests are slow
            return float(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**63 else float(value)
        if isinstance(value, numbers.Real):
            return float(value)
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            if array.ndim == 0 and array.dtype.kind in _DTYPES:
                return array.item()
            if array.dtype.kind not in _DTYPES:
                return walk(array.tolist(), depth + 1)
            data = base64.b64encode(array.astype(_DTYPES[array.dtype.kind]).tobytes()).decode()
            return {"array": data, "kind": array.dtype.kind, "shape": array.shape}
        if isinstance(value, Mapping):
            return {"dict": {str(key): walk(item, depth + 1) for key, item in value.items()}}
        if isinstance(value, Iterable):
            items = [walk(item, depth + 1) for item in value]
            return {"tuple": items} if isinstance(value, tuple) else items
        return {"other": f"an object of type {type(value).__name__[:80]}"}

    try:
        return walk(value, 0)
    except OverflowError:
        return {"other": "a result too large to check"}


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
    return Other(tree["other"])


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
