"""The plots that a cell draws. Where Matplotlib cannot be had, drawing does nothing.

An experiment prints and draws by turns, and its numbers are worth having without the plot.
"""

import base64
import io
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from typing import Any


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


def were_left_out() -> bool:
    """Whether anything was drawn in vain since the last call."""
    calls, _Nothing.calls = _Nothing.calls, 0
    return calls > 0


def do_without_matplotlib() -> None:
    finder: Any = _Importer()
    sys.meta_path.insert(0, finder)


class _Nothing:
    """Stands for every module, function and object of Matplotlib's."""

    calls = 0

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **keywords: object) -> "_Nothing":
        _Nothing.calls += 1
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
