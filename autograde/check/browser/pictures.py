"""The plots that a cell draws. Where Matplotlib cannot be had, drawing does nothing.

An experiment prints and draws by turns, and a question may be about its curves. So it runs to its
end, and each curve that has a label is given in numbers.
"""

import base64
import io
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from typing import Any

import numpy as np

_POINTS = 7  # of a curve
_calls: list[tuple[tuple[Any, ...], dict[str, Any]]] = []  # with their keywords


def take() -> list[str]:
    """Each open figure as a PNG in base64. They are closed."""
    pyplot, pictures = sys.modules.get("matplotlib.pyplot"), []
    if pyplot and not isinstance(pyplot, _Nothing):
        for number in pyplot.get_fignums():
            image = io.BytesIO()
            pyplot.figure(number).savefig(image, format="png", dpi=150, facecolor="white")
            pictures.append(base64.b64encode(image.getvalue()).decode())
        pyplot.close("all")
    return pictures


def left_out() -> list[str] | None:
    """The curves that were drawn in vain since the last call. None if nothing was."""
    if not _calls:
        return None
    names = {key: text for _, keywords in _calls for key, text in keywords.items()}
    axes = f"{names.get('xlabel', 'x')} → {names.get('ylabel', 'y')}"
    curves = [_curve(arguments, keywords.get("label")) for arguments, keywords in _calls]
    _calls.clear()
    return [axes, *filter(None, curves)] if any(curves) else []


def _curve(arguments: tuple[Any, ...], label: object) -> str:
    try:
        x, y = np.array(arguments[:2], dtype=float).reshape(2, -1)
    except (TypeError, ValueError):
        return ""
    if not label or len(arguments) < 2 or not len(x):
        return ""
    chosen = np.unique(np.linspace(0, len(x) - 1, _POINTS).round().astype(int))
    return f"{label}: " + ", ".join(f"{x[i]:.3g}→{y[i]:.4g}" for i in chosen)


def do_without_matplotlib() -> None:
    finder: Any = _Importer()
    sys.meta_path.insert(0, finder)


class _Nothing:
    """Stands for every module, function and object of Matplotlib's."""

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **keywords: object) -> "_Nothing":
        _calls.append((arguments, keywords))
        return self

    def __getitem__(self, key: object) -> "_Nothing":
        return self

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Iterator["_Nothing"]:
        return iter((self, self))  # for `fig, ax = plt.subplots()`

    def __repr__(self) -> str:
        return "<no plot>"


class _Importer:
    def find_spec(self, name: str, *where: object) -> ModuleSpec | None:
        loader: Any = self
        is_ours = name.partition(".")[0] == "matplotlib"
        return ModuleSpec(name, loader, is_package=True) if is_ours else None

    def create_module(self, spec: ModuleSpec) -> _Nothing:
        return _Nothing()

    def exec_module(self, module: object) -> None:
        pass
