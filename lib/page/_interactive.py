"""Interactive figures: a script from `figures/`, the kit that runs it, and a still picture."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lib.page import _edition
from lib.page._html import HERE, publish


def interactive(name: str, *, caption: str, **data: object) -> None:
    """Display the figure `figures/NAME.js`, which receives `data` as plain numbers and lists.

    A folder `figures` beside the notebook is searched before the library's own.
    """
    program = script(name)
    payload = json.dumps(data, default=lambda value: np.asarray(value).tolist(), allow_nan=False)
    payload = payload.replace("<", "\\u003c")
    still = "" if _edition.STUDENT_PACK else evaluate(name, f"still(figure, {payload})")
    publish(
        "interactive.html",
        f"Interactive figure: {caption}",
        name=name,
        caption=caption,
        program=program,
        payload=payload,
        still=still,
    )


def script(name: str) -> str:
    """The kit, followed by the named figure."""
    paths = [*sorted(HERE.glob("figures/*.js")), *sorted(Path.cwd().glob("figures/*.js"))]
    figures = {path.stem: path for path in paths}
    if name not in figures:
        raise ValueError(f"No figure is called {name!r}. There are: {', '.join(figures)}.")
    kit = [HERE / "kit" / f"{part}.js" for part in ("maths", "panel", "controls")]
    return "\n".join(path.read_text(encoding="utf-8") for path in [*kit, figures[name]])


def evaluate(name: str, expression: str) -> Any:
    """The value of a JavaScript expression in the figure's scope, computed without a browser."""
    from py_mini_racer import MiniRacer  # not in the student pack

    with MiniRacer() as engine:
        return json.loads(str(engine.eval(f"{script(name)}\nJSON.stringify({expression})")))
